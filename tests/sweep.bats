#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helpers
load study

order() {
	sql "SELECT group_concat(question || setup || repeat, ' ') FROM (SELECT * FROM runs ORDER BY id)"
}

@test "a sweep runs each free cell once, and no held-out one" {
	write_study
	exits 0 sweep --repeats 2 --jobs 3 --json
	same "$(json '.data | [.started, .free, .cost_usd]')" '[8,0,null]'
	exits 0 sweep --json
	same "$(json '.data | [.started, .cells]')" '[0,8]'
	exits 0 sweep --repeats 3 --question q2 --setup b
	exits 0 runs --json
	same "$(json '[.data.runs | length, (map(.split) | unique)]')" '[9,["dev"]]'
	same "$(json '.data.runs[8] | [.question, .setup, .repeat, .outcome, .counted, .turns,
		.cost_usd, .messages, .answer]')" '["q2","b",3,"answered",true,null,null,1,"It tries 7 times."]'
	exits 6 sweep --question h1
	exits 2 sweep --setup bb
	has "$stderr" "the nearest is 'b'"
}

@test "cells run in seeded blocks, in the order that plan gives" {
	write_study 'seed: 5'
	exits 0 plan --repeats 6 --json
	local planned
	planned=$(json '.data.dev.order | map(.question + .setup + "\(.repeat)") | join(" ")')
	same "$(json '.data.dev.order | [_nwise(2) | map(.question, .repeat) | unique | length] | max')" 2
	same "$(json '.data.dev.order | [_nwise(2) | .[0].setup] | unique')" '["a","b"]'
	exits 0 sweep --repeats 6
	same "$(order)" "$planned"
	rm -r runs
	write_study 'seed: 6'
	exits 0 sweep --repeats 6
	[[ $(order) != "$planned" ]]
}

@test "additions go where the prompt says, or at its end, and stay text" {
	write_agent 'printf %s "$1"'
	write_study "prompt: 'A {additions} Z {other} \${HOME} \$(id) {target}'" \
		'questions: [{id: q1, file: prog, prompt_add: Q.}]'
	exits 0 sweep --setup b
	sql_is 'SELECT answer FROM counted_runs' $'A Q.\nUse b. Z {other} ${HOME} $(id) /task/target'
	write_study "$ONE_QUESTION"
	exits 0 sweep --setup b --start-over
	sql_is 'SELECT answer FROM counted_runs' $'Explain /task/target.\n\nUse b.'
}

@test "a change is shown and refused, and starting over keeps the old runs apart" {
	write_study
	exits 0 sweep
	write_study 'setups: [{name: a}, {name: b, prompt_add: Use c.}]'
	exits 6 sweep
	has "$stderr" 'since 2 counted runs'
	has "$stderr" 'Use b." and is now'
	exits 0 sweep --start-over
	sql_is "SELECT count(*), sum(counted), sum(aside IS 'start_over') FROM all_runs" '6|4|2'
	sql_is 'SELECT count(DISTINCT fingerprint) FROM runs' 3
}

@test "whatever shapes a run changes its fingerprint" {
	local change
	mkdir skill
	echo one >skill/SKILL.md
	write_study 'setups: [{name: a, skills: [skill]}]'
	exits 0 sweep
	for change in 'echo two >skill/SKILL.md' 'echo >>agent' 'echo >>prog' \
		'echo "limits: {turns: 5}" >>study.yaml' 'sed -i "s/kind: command/&, model: m/" study.yaml' \
		'sed -i "s/kind: command/&, env: {A: b}/" study.yaml' 'sed -i "s/name: a/name: z/" study.yaml'; do
		eval "$change"
		exits 6 sweep
		exits 0 sweep --start-over
	done
}

@test "a shell script that starts with a path is no path" {
	write_study 'agent: {kind: command, command: [sh, -c, /bin/echo one]}'
	exits 0 sweep
	write_study 'agent: {kind: command, command: [sh, -c, /bin/echo two]}'
	exits 6 sweep
}

@test "a new port, path or secret changes no fingerprint" {
	local port
	for port in 4001 4002; do
		mkdir "$BATS_TEST_TMPDIR/$port"
		write_study "sandbox: {read: ['$BATS_TEST_TMPDIR/$port']}" "agent: {kind: command,
  command: [./agent], base_url: 'http://127.0.0.1:$port/v1',
  env: {MY_TOKEN: secret-$port-value, DATA: '$BATS_TEST_TMPDIR/$port'}}"
		exits 0 sweep
		mv "$PWD" "$BATS_TEST_TMPDIR/moved $port"
		cd "$BATS_TEST_TMPDIR/moved $port"
	done
	sql_is 'SELECT count(*) FROM runs' 4
	lacks "$(sql 'SELECT shape FROM shapes')" secret-
}

@test "a set-up is prepared once, for itself and those that extend it" {
	write_agent 'cat "$2"/made 2>&1 || true; ls /run /tmp'
	write_study "$ONE_QUESTION" 'setups:
- {name: a, agent: {command: [sh, -c, "find / -name made -not -path \"/usr/*\" 2>/dev/null; echo end"]}}
- {name: b, prepare: [sh, -c, "echo x >>count; echo ready >$0/made", "{tools}"],
   agent: {command: [./agent, "", "{tools}"]}}
- {name: c, extends: b}'
	exits 0 sweep --repeats 2
	exits 0 sweep --repeats 3
	same "$(<count)" x
	sql_is "SELECT DISTINCT setup FROM counted_runs WHERE answer LIKE 'ready%' ORDER BY 1" $'b\nc'
	sql_is "SELECT DISTINCT answer FROM counted_runs WHERE setup = 'a'" end
}

@test "what is missing stops a sweep before any run, and only commands that need it" {
	write_study 'setups: [{name: a}, {name: b, sandbox: {read: ["${GHIDRA}"]}}]'
	exits 3 sweep
	has "$stderr" 'study.yaml:6: the environment variable GHIDRA is not set'
	exits 3 doctor
	has "$output" 'GHIDRA is not set'
	exits 0 sweep --setup a
	exits 0 results
	rm keys/q1.yaml
	exits 3 sweep --setup a --repeats 2
	echo '{format: 1, facts: [{id: x, match: ["("]}]}' >keys/q1.yaml
	exits 2 sweep --setup a --repeats 2
	sql_is 'SELECT count(*) FROM runs' 2
}

@test "set-aside keeps the run and its reason, and frees the cell" {
	write_study
	exits 0 sweep
	exits 2 set-aside 2
	exits 2 set-aside 99 --reason x
	exits 0 set-aside 2 --reason "it's \"odd\"; --"
	exits 2 set-aside 2 --reason again
	exits 0 sweep
	exits 0 runs --json
	same "$(json '.data.runs | [length, .[1].counted, .[1].aside_reason]')" \
		'[5,false,"it'\''s \"odd\"; --"]'
	run sql 'DELETE FROM runs'
	has "$output" 'only ever added'
}

@test "plan estimates time and cost from earlier runs" {
	write_agent 'say Done; finish 0.25'
	write_study "$EVENTS" 'limits: {usd: 2}'
	exits 0 plan --json
	same "$(json '.data.dev | [.free, .cost_usd, .most_usd]')" '[4,null,8]'
	exits 0 sweep
	exits 0 plan --repeats 3 --json
	same "$(json '.data | [.dev.free, .dev.cost_usd, .heldout.cost_usd, .dev.seconds > 0]')" \
		'[8,2,0.5,true]'
}

@test "reading works during a sweep, and a second writer is refused" {
	make_signals
	write_agent "echo early; until [[ -e $SIGNALS/go ]]; do sleep 0.05; done"
	write_study "$WITH_SIGNALS"
	start sweep
	eventually sql_is 'SELECT count(*) FROM messages' 1
	exits 0 status --json
	same "$(json '.data | [.writing, .dev.running, .dev.free]')" '[true,1,4]'
	exits 0 results
	exits 6 sweep
	has "$stderr" "process $PID"
	touch "$SIGNALS/go"
	ends 0
	same "$(outcomes)" 'answered answered answered answered'
}

@test "a terminal gets a bar with time left and cost, and a pipe gets plain lines" {
	write_agent 'sleep 0.2; say Done; finish 0.5'
	write_study "$EVENTS"
	clean_env
	run script -qec "$(printf '%q ' "${CLEAN[@]}" "$REASTUDY" sweep)" /dev/null
	has "$output" '[##########..........] 2/4, 1 running, $1.00 so far, about'
	exits 0 sweep --repeats 2
	has "$stderr" '[4/4] run 8'
	lacks "$stderr" $'\e'
}

@test "an agent's text cannot steer the terminal" {
	write_agent 'printf "\e]0;title\a\e[2J"; printf "\e[31m" >&2; [[ $1 != *b. ]]'
	write_study
	exits 0 sweep
	lacks "$stderr" $'\e'
	for command in 'show 1' 'show 2' 'show 1 --messages' 'show 2 --full' runs; do
		# shellcheck disable=SC2086
		exits 0 $command
		lacks "$output" $'\e'
	done
	exits 0 show 1 --messages
	has "$output" title
}

@test "a key saved as .yml is pointed out" {
	write_study
	mv keys/q1.yaml keys/q1.yml
	exits 3 sweep
	has "$stderr" q1.yml
}
