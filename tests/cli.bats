#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helpers
load study

@test "every command has help with an example" {
	local command count=0
	exits 0 --help
	while read -r command; do
		# shellcheck disable=SC2086
		exits 0 $command --help
		has "$output" $'Example:\n  reastudy '
		has "${output#*Example:}" "$command"
		count=$((count + 1))
	done < <(sed -n '/^Options/q; s/^  \([a-z][a-z -]*[a-z]\)  .*/\1/p' <<<"$output" | sed 's/  .*//')
	((count > 20))
}

@test "a mistyped command or option suggests the nearest" {
	exits 2 swep
	has "$stderr" "did you mean 'sweep'"
	exits 2 keys chek
	has "$stderr" "did you mean 'keys check'"
	exits 2 sweep --repeat 3
	has "$stderr" 'did you mean --repeats'
	exits 2 sweep --jobs 0
	exits 2 sweep --jobs
	exits 2 sweep extra
	exits 2
}

@test "--json prints one object, for errors too" {
	exits 2 --json sweep
	same "$(json '[.format, .command, .ok, .error.code]')" '[1,"sweep",false,2]'
	exits 2 nonsense --json
	same "$(json .ok)" false
	exits 0 --version --json
	same "$(json '.data.version | test("^[0-9.]+$")')" true
}

@test "a bad study file gets exit 2 with file, line and cause, and nothing runs" {
	local field expected
	while IFS='|' read -r field expected; do
		write_study "$field"
		exits 2 sweep
		has "$stderr" "study.yaml:$(wc -l <study.yaml): "
		has "$stderr" "$expected"
		[[ ! -e runs/s.sqlite ]]
	done <<'END'
limit: {seconds: 5}|unknown field 'limit' in the study; the nearest known is 'limits'
limits: {seconds: 5, seconds: 6}|'seconds' is repeated
limits: {seconds: "1,5"}|must be a number, such as 1.5, not '1,5'
limits: {turns: -1}|must be from 1 to
format: 2|the newest that this version reads
name: ../x|must be a name
name: “s”|curly quotes
prompt:|must be text, but is empty
agent: {kind: clod}|one of claude, command, codex, api
agent: {kind: claude}|needs 'model'
agent: {kind: claude, model: m, effort: hgih}|'effort' must be one of
agent: {kind: command, command: sh agent}|write it as a list
agent: {kind: command, command: [x], tools: [Bash]}|has no effect
setups: []|from 1 to
setups: [{name: a}, {name: A}]|is repeated
setups: [{name: a, extends: b}, {name: b}]|no earlier set-up
setups: [{name: a, watch: ["("]}]|bad pattern
setups: [{name: a, mcp: {m: {}}}]|either 'command' or 'url'
questions: [{id: q, file: prog, split: test}]|one of dev, heldout
questions: [{id: q, file: prog, target: t}]|not both
extends: study.yaml|circle
extends: none.yaml|names no file
seed: *none|no earlier anchor
END
}

@test "a study file reads the same however an editor saved it" {
	local convert
	write_agent 'printf %s "$1"'
	write_study 'setups: [{name: no}, {name: 1e3}, {name: café}]' $'prompt: |\n  It’s “naïve”\t😀\n  {target}'
	exits 0 sweep
	sql_is 'SELECT DISTINCT setup FROM runs ORDER BY 1' $'1e3\ncafé\nno'
	cp study.yaml clean
	for convert in "printf '\\357\\273\\277'; cat" "sed 's/\$/\\r/'" "tr '\\n' '\\r'" 'iconv -f UTF-8 -t UTF-16' \
		"printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE" "sed 's/\$/\\r/' | iconv -f UTF-8 -t UTF-16"; do
		(eval "$convert") <clean >study.yaml
		exits 0 sweep --json
		same "$(json .data.started)" 0
	done
	printf 'format: 1\nname: caf\351\n' >study.yaml
	exits 2 plan
	has "$stderr" 'study.yaml:2: byte 0xE9 is not UTF-8'
	printf 'limits:\n\tseconds: 1\n' >study.yaml
	exits 2 plan
	has "$stderr" 'not tabs'
	printf 'format:\302\2401\nname: s\n' >study.yaml
	exits 2 plan
	has "$stderr" 'no-break space'
	printf '```yaml\nformat: 1\n```\n' >study.yaml
	exits 2 plan
	has "$stderr" Markdown
}

@test "each limit on a file gives a quick, clear message in little memory" {
	local i
	refused() {
		clean_env
		run bash -c "ulimit -t 10; [[ -n '${SANITIZE:-}' ]] || ulimit -v 500000; exec \"\$@\"" \
			bash "${CLEAN[@]}" "$REASTUDY" plan
		same "$status" 2
		has "$output" "$1"
	}
	head -c 5000000 /dev/zero | tr '\0' '#' >study.yaml
	refused 'limit of 4 MiB'
	head -c 1000000 /dev/zero | tr '\0' '[' >study.yaml
	refused 'limit of 32 levels'
	echo 'a0: &a0 [x, x, x, x, x, x, x, x, x]' >study.yaml
	for i in {1..20}; do
		echo "a$i: &a$i [$(printf "*a$((i - 1)), %.0s" {1..8})x]"
	done >>study.yaml
	refused 'with its aliases expanded'
	ln -sf /dev/zero study.yaml
	refused 'limit of 4 MiB'
}

@test "a database of another program or a later version is refused, untouched" {
	write_study
	mkdir runs
	sqlite3 runs/s.sqlite 'CREATE TABLE theirs (x)'
	cp runs/s.sqlite before
	exits 2 sweep
	has "$stderr" 'not a reastudy database'
	cmp before runs/s.sqlite
	rm runs/s.sqlite
	exits 0 sweep
	sql 'PRAGMA user_version = 99'
	exits 2 runs
	has "$stderr" 'upgrade reastudy'
}

@test "the starter study runs from init to paper, and its keys are sound" {
	exits 0 init 'my study'
	exits 2 init 'my study'
	exits 2 init other --template control
	has "$stderr" "the nearest is 'controls'"
	cd 'my study'
	exits 0 doctor
	exits 0 keys check
	lacks "$output$stderr" 'warning:'
	exits 0 sweep --repeats 3
	exits 0 heldout --run-held-out-once
	exits 0 paper
	has "$(<paper/mine/report.md)" control
}
