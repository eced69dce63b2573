#!/usr/bin/env bats
# The catalog and `build`, on small studies made here. tests/targets.bats has the shipped targets.
# shellcheck disable=SC2016,SC2034,SC2154 # recipes expand their own variables; helpers share theirs

load helpers

# study [SET-UPS] [QUESTIONS]
study() {
	cat >study.yaml <<-EOF
		format: 1
		name: small
		prompt: What does {target} do?
		agent: {kind: command, control: true, command: [sh, -c, '"\$0"', "{target}"]}
		setups: [${1:-"{name: a}"}]
		questions: [${2:-"{id: quiz, target: maze}"}]
	EOF
}

# catalog TARGETS [LINE...]: the target is on line 4.
catalog() {
	printf '%s\n' 'format: 1' \
		"recipes: {c: {compiler: [cc, --version], env: {CFLAGS: -O1, STRIP: strip}, command: [sh, -c, 'cc \$CFLAGS -o target *.c && \$STRIP target']}}" \
		'targets:' "  - $1" "${@:2}" >targets/catalog.yaml
}

# scripted COMMAND [FIELDS]: a target whose recipe is that shell command.
scripted() {
	catalog "{id: maze, recipe: {command: [sh, -c, '$1']}, ${2-}}"
}

# program EXPRESSION: a target that prints that string.
program() {
	printf '#include <stdio.h>\nint main(void) { puts(%s); return 0; }\n' "$1" >targets/maze/main.c
}

# seeded: a target that prints its seed, with a generated key that asks for it.
seeded() {
	cat >targets/maze/make <<-'EOF'
		printf '#!/bin/sh\necho "code %s"\n' "$SEED" >target
		mkdir out/keys
		echo "{format: 1, facts: [{id: code, match: ['code $SEED']}]}" >out/keys/quiz.yaml
	EOF
	scripted 'sh make' 'seeded: true'
}

pinned() {
	mkdir -p vendor
	printf '#!/bin/sh\necho vendor\n' >vendor/tool
	sum=$(openssl dgst -sha256 -r vendor/tool | cut -c 1-64)
	catalog "{id: maze, file: ../vendor/tool, sha256: '$sum', source: the vendor, licence: proprietary}" "$@"
	rm -r targets/maze
}

states() {
	exits 0 build --json "$@"
	json '[.data.targets[].state] | join(" ")'
}

# refuses CODE TEXT: `build` exits with CODE and says TEXT, and keeps no binary.
refuses() {
	exits "$1" build
	has "$stderr" "$2"
	[[ ! -e runs/targets/maze ]]
}

setup() {
	enter_scratch
	mkdir -p targets/maze keys
	study
	catalog '{id: maze, tier: easy, recipe: c}'
	program '"north"'
	echo '{format: 1, facts: [{id: way, match: [north]}], checks: [{stdout: north, exit: 0}]}' >keys/quiz.yaml
}

@test "a build records its compiler, flags and SHA-256" {
	exits 0 build --json
	same "$(runs/targets/maze/target)" north
	same "$(json '.data.targets[0].build | [.tier, .flags.CFLAGS]')" '["easy","-O1"]'
	same "$(json '.data.targets[0].build.compiler')" "$(cc --version | head -n 1)"
	same "$(json '.data.targets[0].sha256')" "$(openssl dgst -sha256 -r runs/targets/maze/target | cut -c 1-64)"
	same "$(ls -A "$BATS_TEST_TMPDIR/tmp")" ''
}

@test "a target is built once, and again when its source or flags change" {
	same "$(states)" built
	same "$(states)" ready
	program '"south"'
	same "$(states)" built
	same "$(runs/targets/maze/target)" south
	catalog '{id: maze, recipe: c, env: {CFLAGS: -O2}}'
	same "$(states)" built
}

@test "once runs exist a target is rebuilt only when asked" {
	exits 0 sweep --repeats 1
	program '"south"'
	exits 0 sweep --repeats 2
	has "$stderr" 'build --rebuild maze'
	same "$(states)" outdated
	same "$(runs/targets/maze/target)" north
	same "$(states --rebuild maze)" built
	same "$(runs/targets/maze/target)" south
	exits 6 sweep --repeats 3
}

@test "the runs of another study in the folder also keep a binary" {
	sed -e 's/small/other/' -e 's/quiz/test/' study.yaml >other.yaml
	cp keys/quiz.yaml keys/test.yaml
	exits 0 --study other.yaml sweep --repeats 1
	same "$(states --rebuild)" built
	program '"south"'
	same "$(states)" outdated
}

@test "an altered binary is replaced before any run, and refused after one" {
	exits 0 build
	echo x >>runs/targets/maze/target
	same "$(states)" built
	exits 0 sweep --repeats 1
	echo x >>runs/targets/maze/target
	exits 6 build
	has "$stderr" 'not the file that its build.json describes'
}

@test "two commands at once build a target once" {
	scripted "echo >>$PWD/builds; sleep 0.3; echo ok >target"
	reastudy build >/dev/null 2>&1 &
	exits 0 build
	wait $!
	same "$(grep -c '' builds)" 1
}

@test "the caller's flags and seed do not reach a recipe" {
	scripted 'echo "[$CFLAGS$SEED] $TZ $MINE" >target'
	WITH=(CFLAGS=-O9 SEED=4 MINE=kept)
	exits 0 build
	same "$(cat runs/targets/maze/target)" '[] UTC kept'
}

@test "a binary that gives something away is refused" {
	catalog '{id: maze, recipe: c, env: {STRIP: "true"}}'
	refuses 1 'holds a symbol table'
	catalog '{id: maze, recipe: c}'
	program '"usage: maze KEY"'
	refuses 1 "holds the text 'maze'"
	program '"the quiz begins"'
	refuses 1 "holds the text 'quiz'"
	program "\"$(pwd -P)/data\""
	refuses 1 "holds the text '$(pwd -P)'"
	program __FILE__
	mv targets/maze/main.c targets/maze/licence_check.c
	refuses 1 "holds the text 'licence_check.c'"
	scripted 'pwd >target'
	refuses 1 'holds the text'
	scripted 'pwd >target' 'reveals: true'
	exits 0 build
}

@test "a question added later is checked against the binary too" {
	exits 0 build
	study '' '{id: north, target: maze}'
	exits 1 build
	has "$stderr" "holds the text 'north'"
}

@test "a missing toolchain leaves its questions out, with the reason" {
	catalog '{id: maze, recipe: {compiler: [no-such-cc, -v], command: [no-such-cc]}}'
	refuses 0 'maze is left out, with its questions: no-such-cc is not installed'
	scripted 'echo looking; echo no libfoo; exit 77'
	exits 0 build --json
	same "$(json '.data.targets[0] | [.state, .left_out, .path]')" '["left out","no libfoo",null]'
}

@test "a failed build shows the compiler's words, and keeps the last good binary" {
	exits 0 build
	program 'no_such_name'
	exits 2 build
	has "$stderr" 'cannot build maze'
	has "$stderr" no_such_name
	same "$(runs/targets/maze/target)" north
}

@test "neither a stale binary among the sources nor an empty file passes for a result" {
	echo old >targets/maze/target
	scripted true
	refuses 2 "left no file called 'target'"
	scripted 'touch target'
	refuses 2 'an empty one'
}

@test "a bad catalog names its file, line and cause" {
	local zero=0000000000000000000000000000000000000000000000000000000000000000 entry cause
	while IFS='|' read -r entry cause; do
		catalog "$entry"
		refuses 2 "targets/catalog.yaml:4: $cause"
	done <<-EOF
		{id: maze, recipie: c}|unknown field 'recipie' in a target; the nearest known is 'recipe'
		{id: maze, recipe: cc}|the catalog has no recipe 'cc'; the nearest is 'c'
		{id: maze}|a target needs one of 'recipe', 'file' and 'url'
		{id: ../maze, recipe: c}|'id' must be a name
		maze|a target must be a mapping
		{id: maze, recipe: [c]}|a recipe must be a mapping
		{id: maze, recipe: {command: []}}|'command' names no program
		{id: maze, recipe: {command: cc -o target main.c}}|'command' is a list of words
		{id: maze, recipe: c, env: {SEED: 1}}|SEED is set by the build itself
		{id: maze, recipe: c, sources: [gone]}|a source of 'maze' is missing
		{id: maze, recipe: c, sources: [maze, maze/main.c]}|two sources of 'maze' are called main.c
		{id: maze, recipe: c, third_party: [{name: zlib}]}|third-party code lacks 'licence'
		{id: maze, recipe: c, sha256: $zero}|a target with a recipe takes no 'sha256'
		{id: maze, file: x, source: s, licence: l}|a target with 'file' or 'url' lacks 'sha256'
		{id: maze, file: x, sha256: $zero, source: s}|a target with 'file' or 'url' lacks 'licence'
		{id: maze, file: x, sha256: abc, source: s, licence: l}|'sha256' must be 64 hex digits
		{id: maze, url: 'file:///x', sha256: $zero, source: s, licence: l}|'url' must start with https://
	EOF
}

@test "a target defined twice is refused, even across files" {
	mkdir targets/more
	echo '{format: 1, targets: [{id: Maze, recipe: c}]}' >targets/more/catalog.yaml
	refuses 2 "more/catalog.yaml:1: the target 'Maze' is repeated; it is also at targets/catalog.yaml:4"
}

@test "a study that names what is not there is refused at its line" {
	study '' '{id: quiz, target: mase}'
	refuses 2 "study.yaml:6: the catalog has no target 'mase'; the nearest is 'maze'"
	study '{name: a, build: fast}'
	refuses 2 "study.yaml:5: the catalog has no profile 'fast'"
	study '' '{id: quiz, file: gone}'
	refuses 2 "study.yaml:6: 'file' names no file"
	study
	exits 2 build mase
	has "$stderr" "the nearest is 'maze'"
	rm -r targets
	refuses 2 'there is no targets/catalog.yaml'
}

@test "a study elsewhere uses the catalog of the one that it extends" {
	mkdir 'an other'
	echo '{format: 1, extends: ../study.yaml, name: other}' >'an other/study.yaml'
	exits 0 --study 'an other/study.yaml' build
	same "$('an other/runs/targets/maze/target')" north
}

@test "a folder with binaries and no catalog needs no sources" {
	exits 0 build
	rm -r targets runs/targets/maze/{stamp,out}
	same "$(states)" ready
	exits 0 sweep --repeats 1
	same "$(sql 'SELECT tier FROM runs')" easy
}

@test "a seed gives the same bytes each time, and later commands keep to it" {
	seeded
	exits 0 build --seed public
	has "$stderr" 'The seed is the public one'
	public=$(runs/targets/maze/target)
	exits 0 build --seed 8675309123
	private=$(runs/targets/maze/target)
	[[ $private != "$public" ]]
	rm -r runs/targets/maze
	exits 0 sweep --repeats 1
	same "$(sql 'SELECT answer FROM runs JOIN endings ON run = id' | head -n 1)" "$private"
	grep -q "$private" runs/targets/maze/out/keys/quiz.yaml
	same "$(grep -rl 8675309123 .)" ./runs/targets/.seed
}

@test "a new seed is refused once runs exist" {
	seeded
	exits 0 build --seed 1
	exits 0 sweep --repeats 1
	same "$(states --seed 1)" ready
	exits 6 build --seed 2
	same "$(cat runs/targets/.seed)" 1
	same "$(states --seed 2 --rebuild)" built
}

@test "the seed is private unless the public one is asked for, which is a caveat" {
	seeded
	exits 0 sweep --repeats 1
	same "$(jq -r .seed runs/targets/maze/build.json)" private
	exits 0 results --json
	lacks "$output" public_seed
	exits 0 build --seed public --rebuild
	exits 0 sweep --start-over
	exits 0 results --json
	has "$(json '.data.caveats[] | select(.kind == "public_seed").text')" maze
}

@test "a seed is fixed by a freeze, and none is ever lost" {
	seeded
	exits 0 build --seed 1111111
	exits 0 build --seed 2222222
	exits 0 freeze
	exits 6 build --seed random
	same "$(cat runs/targets/.old-seeds runs/targets/.seed)" $'1111111\n2222222'
}

@test "without its seed, a private target is not rebuilt from another" {
	seeded
	exits 0 build
	private=$(runs/targets/maze/target)
	rm runs/targets/.seed
	echo '# edited' >>targets/maze/make
	exits 0 build
	exits 6 build --rebuild
	has "$stderr" .seed
	same "$(runs/targets/maze/target)" "$private"
}

@test "a random seed differs each time, and a bad one is refused" {
	exits 2 build --seed 5
	has "$stderr" 'this study has none'
	seeded
	exits 0 build --seed random
	first=$(runs/targets/maze/target)
	exits 0 build --seed random
	[[ $(runs/targets/maze/target) != "$first" ]]
	for seed in -1 1.5 x '' 9223372036854775808; do
		exits 2 build "--seed=$seed"
	done
}

@test "each set-up gets the binary of its profile" {
	program 'WORD'
	catalog "{id: maze, recipe: c, env: {CFLAGS: '-DWORD=\"north\"'}}" 'profiles:' \
		"  loud: {env: {CFLAGS: '-DWORD=\"north!\"', STRIP: 'true'}, reveals: true}" \
		"  own: {command: [sh, -c, 'echo \"#!/bin/sh\" >target'], after: [sh, -c, 'echo echo north? >>target']}"
	study '{name: a}, {name: b, build: loud}, {name: c, build: own}'
	exits 0 sweep --repeats 1
	exits 0 runs --json
	same "$(json '[.data.runs | sort_by(.setup)[].answer | rtrimstr("\n")] | join(" ")')" 'north north! north?'
}

@test "a profile that breaks the program stops the sweep before any run" {
	catalog '{id: maze, recipe: c}' "profiles: {broken: {after: [sh, -c, 'echo exit 9 >target']}}"
	study '{name: a}, {name: b, build: broken}'
	exits 1 sweep --repeats 1
	has "$stderr" broken
	exits 0 runs --json
	same "$(json '.data.runs | length')" 0
}

@test "a profile that changes nothing gets a warning" {
	catalog '{id: maze, recipe: c}' 'profiles: {idle: {env: {UNUSED: x}}}'
	study '{name: a}, {name: b, build: idle}'
	exits 0 build
	has "$stderr" 'maze@idle has the same bytes as maze'
}

@test "a pinned file is used only with the pinned bytes" {
	pinned
	exits 0 build --json
	same "$(json '.data.third_party[0] | [.name, .licence, .source]')" '["maze","proprietary","the vendor"]'
	same "$(runs/targets/maze/target)" vendor
	rm -r runs
	echo '# changed' >>vendor/tool
	refuses 1 "the catalog pins $sum"
	rm vendor/tool
	refuses 0 'is missing; it comes from the vendor'
}

@test "a profile needs something that it can change" {
	pinned 'profiles: {fast: {env: {CFLAGS: -O3}}}'
	study '{name: a, build: fast}'
	exits 2 build
	has "$stderr" "only with 'after'"
	study '{name: a, build: fast}' '{id: quiz, file: vendor/tool}'
	exits 2 build
	has "$stderr" 'needs a catalog target'
}

@test "--check finds unlisted, missing and changed files, and builds nothing" {
	exits 0 build --check
	[[ ! -e runs/targets ]]
	exits 0 build
	touch targets/{stray.c,README.md,.hidden}
	program '"south"'
	mkdir runs/targets/old
	catalog '{id: maze, recipe: c}' '  - {id: gone, recipe: c}'
	exits 1 build --check --json
	same "$(json '[.data.findings[] | "\(.kind) \(.path)"] | join(", ")')" \
		'missing targets/gone, unlisted targets/stray.c, changed runs/targets/maze, unlisted runs/targets/old'
	same "$(runs/targets/maze/target)" north
}

@test "--check finds a pinned file and a binary that have changed" {
	pinned
	exits 0 build
	exits 0 build --check
	echo x | tee -a vendor/tool >>runs/targets/maze/target
	exits 1 build --check
	has "$output" 'vendor/tool: its SHA-256 is not the one in the catalog'
	has "$output" 'is not the file that build.json describes'
}

@test "a freeze, pack or export holds no seed, and a pack no generated key" {
	seeded
	study '' '{id: quiz, target: maze}, {id: final, target: maze, split: heldout, key: keys/quiz.yaml}'
	exits 0 build --seed 8675309123
	exits 0 sweep --repeats 1
	exits 0 freeze
	exits 0 pack packed
	reastudy export >exported
	same "$(grep -rl 8675309123 .)" ./runs/targets/.seed
	same "$(cd packed && find runs/targets -type f ! -name .lock | sort | xargs)" \
		'runs/targets/maze/build.json runs/targets/maze/target'
}
