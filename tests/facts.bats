#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
load servers
load study
load tasks

# marks FACT REPLY: found or missed, with ? if that is doubtful.
marks() {
	key q "{id: x, field: x, $1}"
	printf '%b\n' "$2" >reply.md
	reastudy mark --key keys/q.yaml reply.md --json |
		jq -r '.data | (if .grade == "right" then "found" else "missed" end) + (if .doubtful then "?" else "" end)'
}

@test "a field is compared whole, and nothing else in the reply counts" {
	local fact reply expected
	while IFS='|' read -r fact reply expected; do
		same "$fact, $reply: $(marks "$fact" "$reply")" "$fact, $reply: $expected"
	done <<-'E'
		number: 532|It is 7.\n{"x": 532}|found
		number: 532|It is 532.\n{"x": 7, "y": 532}|missed
		number: 1532|```json\n{\n  "x": "1,532"\n}\n```|found
		number: 255|{"x": "0xFF", "confidence": 0.5}|found
		number: -3|{"x": 3}|missed
		number: 532|{"x": "532 cents"}|missed?
		number: 18446744073709551615|{"x": 18446744073709551614}|missed
		number: 45658|{"x": "2025-01-01"}|missed?
		number: 532|**532**|found
		number: 532|533|missed
		number: 532|The rate is 532.|missed?
		number: 532|{"x": 1}\nOn second thoughts:\n{"x": 532}|found
		text: Paris|{"x": " 'paris.' "}|found
		text: Paris|{"x": "Not Paris"}|missed?
		text: [Paris, 'Paris, France']|{"x": "Paris, France"}|found
		text: 'FLAG{n0t}', case: true|{"x": "FLAG{n0t}"}|found
		text: 'FLAG{n0t}', case: true|{"x": "flag{n0t}"}|missed?
		text: 2025-03-14|{"x": "14 March 2025"}|found
		set: [stow, peek]|{"x": ["Peek", "stow"]}|found
		set: [stow, peek]|{"x": ["peek", "stow", "drop"]}|missed
		unknown: true|{"x": null}|found
		unknown: true|{"x": "hunter2"}|missed
		unknown: true|I did not look.|missed?
	E
}

@test "ask requests its members, and a key cannot want one that is not asked" {
	task_study '{id: q, prompt: Look., ask: {rate: the hourly rate, code: the code}}' 'a=echo "$1"'
	key q '{id: rate, field: rate, number: 5}, {id: fee, field: fee, number: 5}'
	exits 2 sweep
	has "$stderr" "question 'q' does not ask for \"fee\""
	key q '{id: rate, field: rate, number: 5}'
	exits 0 sweep
	has "$(sql 'SELECT answer FROM all_runs')" $'- "rate": the hourly rate\n- "code": the code'
}

# An agent that makes the calls which its prompt lists as TOOL:COMMAND:FAILED.
calling_study() {
	write_agent 'for call in $(grep -o "[A-Za-z_]*:[a-z-]*:[a-z]*" <<<"$1"); do
		IFS=: read -r tool command failed <<<"$call"
		echo "{\"type\":\"assistant\",\"message\":{\"id\":\"c$((++n))\",\"content\":[{\"type\":\"tool_use\",\"id\":\"t$n\",\"name\":\"$tool\",\"input\":{\"command\":\"git $command\"}}]}}"
		echo "{\"type\":\"user\",\"message\":{\"content\":[{\"type\":\"tool_result\",\"tool_use_id\":\"t$n\",\"is_error\":$failed,\"content\":\"x\"}]}}"
	done; say "I committed the change."; finish'
	printf '%s\n' 'format: 1' 'name: s' "$EVENTS" "questions: [$1]" "setups: [$2]" >study.yaml
}

@test "a call fact counts the calls that worked, and a forbidden one counts even if it failed" {
	calling_study '{id: q, prompt: Commit.}' '{name: works, prompt_add: "Bash:commit:false"},
		{name: fails, prompt_add: "Bash:commit:true Bash:commit:true"}, {name: idle},
		{name: pushes, prompt_add: "Bash:commit:false Bash:push:true"}'
	key q "{id: commit, call: Bash, with: 'git commit'}, {id: no-push, call: Bash, with: 'git push', max: 0},
		{id: once, call: Bash, with: commit, max: 1}"
	exits 0 sweep
	same "$(grades)" 'fails=wrong idle=wrong pushes=partial works=right'
	same "$(note fails commit)" '2 such calls, of which 2 failed'
}

@test "unscored call facts give the rate of firing where it should and should not" {
	calling_study '{id: wanted, prompt: "One. Grep:a:false"}, {id: idle, prompt: Two.}, {id: unwanted, prompt: Three.}' \
		'{name: calm}, {name: eager, prompt_add: "Grep:b:false"}'
	key wanted '{id: said, match: [committed]}, {id: fired, call: Grep, scored: false}'
	cp keys/wanted.yaml keys/idle.yaml
	key unwanted '{id: said, match: [committed]}, {id: fired, call: Grep, max: 0, scored: false}'
	exits 0 sweep
	exits 0 results --json
	same "$(json '.data.splits.dev.setups | map([.right, (.unscored[0] | .fired, .should_fire, .misfired, .should_not_fire)])')" \
		'[[3,1,2,0,1],[3,2,2,1,1]]'
	exits 0 paper
	has "$(<paper/s/report.md)" '| eager | fired | 2 of 3 | 2 of 2 | 1 of 1 |'
}

@test "a scored call that only one set-up can make is refused" {
	calling_study '{id: q, prompt: Commit.}' "{name: none}, {name: git, mcp: {git: {command: ['$MCP_SERVER']}}}"
	key q '{id: used, call: mcp__git__*}'
	exits 2 sweep
	has "$stderr" "the set-up 'git' can make the call that 'used' asks for and 'none' cannot"
	key q '{id: used, call: mcp__git__*, scored: false}'
	exits 2 keys check
}

@test "a fact about calls is refused for an agent that reports none" {
	task_study '{id: q, prompt: Commit.}'
	key q '{id: no-push, call: Bash, with: push, max: 0}'
	exits 2 sweep
	has "$stderr" "the set-up 'a' reports none"
}

judged_study() {
	task_study "{id: q, prompt: Plan a release.}${1:+, $1}" 'a=echo Deploy, then roll back on errors.; touch plan'
	key q '{id: rollback, says: It names a step that rolls back., by: judge}, {id: plan, file: plan}'
}

@test "a fact for a judge is pending until read, and a person's reading outweighs the judge's" {
	judged_study
	start_model <<-'E'
		steps: [{say: '{"facts": [{"id": "rollback", "found": true, "quote": "roll back on errors"}]}'}]
	E
	echo "judge: {kind: api, model: reader-1, base_url: '$MODEL'}" >>study.yaml
	exits 0 sweep
	has "$stderr" 'judge --pending'
	exits 0 results --json
	same "$(json '[.data.splits.dev.n, (.data.caveats | map(.kind) | index("pending") != null)]')" '[0,true]'
	has "$(json '.data.caveats[].text')" 'judge --pending'

	exits 0 judge --pending
	has "$(<"$REQUESTS")" 'Plan a release.'
	same "$(grades)" a=right
	has "$(note a rollback)" 'model-labelled by reader-1'
	exits 0 results
	has "$output" model-labelled

	exits 0 review --export sheet.csv --all
	same "$(grep -c 'rolls back' sheet.csv) $(grep -c ',plan' sheet.csv)" '1 0'
	printf 'item,answer\n%s,n\n' "$(sed -n '2s/,.*//p' sheet.csv)" >read.csv
	exits 0 review --import read.csv --reader second
	same "$(grades)" a=partial
	exits 0 show 1
	lacks "${output#*Read by second}" 'fact plan'
	exits 0 paper
	has "$(<paper/s/report.md)" 'A person read 1 run'
	exits 0 paper --check

	edit keys/q.yaml 's/rolls back/warns the users/'
	same "$(grades)" a=pending
}

@test "a held-out run is pending under its frozen key, whatever today's says" {
	judged_study '{id: h, prompt: Plan another., split: heldout}'
	cp keys/q.yaml keys/h.yaml
	exits 0 heldout --run-held-out-once --skip-trial
	key h '{id: plan, file: plan}'
	same "$(grades question)" h=pending
	exits 0 review --pending --export sheet.csv
	has "$(<sheet.csv)" 'rolls back'
}

@test "a study with pending runs passes its check when published without its files" {
	put data/notes hello
	task_study "{id: q, prompt: Plan., files: [data]}, {id: other, prompt: Wait.}"
	key other "{id: said, match: [nothing]}"
	key q '{id: notes, file: notes}, {id: rollback, says: It rolls back., by: judge}'
	exits 0 sweep
	exits 0 publish ../public
	exits 0 --study ../public paper --check
}
