# shellcheck shell=bash disable=SC2034,SC2154 # bats and the test files share these variables
# Studies of one question for real agents, for tests that load this after helpers and servers.

KEY=made-up-key-0123456789

enter_folder() {
	cd "$(mktemp -d "$BATS_TEST_TMPDIR/case.XXXXXX")" || return
}

# study AGENT [SET-UP...]: each is the inside of a YAML mapping. $LIMITS is that of the limits.
study() {
	local agent=$1 setup
	shift
	WITH=("STUDY_KEY=$KEY")
	printf '#!/bin/sh\necho the target ran\n' >program
	chmod +x program
	mkdir -p keys notes
	echo '{format: 1, facts: [{id: output, match: [target ran]}, {id: status, match: [exits with 0]}]}' >keys/q.yaml
	printf -- '---\nname: notes\ndescription: Keeps notes.\n---\nThe body of the skill.\n' >notes/SKILL.md
	cp "$MCP_SERVER" mcp-server
	cat >study.yaml <<-E
		format: 1
		name: test
		prompt: "Explain {target}. {additions}"
		agent: {$agent, base_url: "$MODEL", key_env: STUDY_KEY}
		limits: {${LIMITS:-seconds: 60}}
		questions: [{id: q, file: program, split: dev}]
		setups:
	E
	for setup in "${@:-name: plain}"; do
		echo "  - {$setup}" >>study.yaml
	done
}

# last_run FILTER: applies jq to the newest run.
last_run() {
	reastudy runs --json | jq -cr ".data.runs | last | $1"
}

# ends AGENT STEPS OUTCOME: in a folder of its own, a script of these steps gives that outcome.
ends() {
	enter_folder
	start_model <<<"steps: [$2]"
	study "$1"
	run reastudy sweep --retries 0
	[[ $(last_run .outcome) == "$3" ]] || fail "$1 with $2 is not $3:" "$output" "$(last_run .)"
}

# Each fault gets the outcome that it has with any other agent.
check_outcomes() {
	ends "$1" '{fault: http, status: 401}' auth_failed
	ends "$1" '{fault: http, status: 404}' setup_broken
	ends "$1" '{fault: too_long}' setup_broken
	ends "$1" '{shell: "true"}, {fault: too_long}' no_answer
	ends "$1" '{say: Half a, stop: max_tokens}' no_answer
	ends "$1" '{say: No., stop: refusal}' refused
	ends "$1" '{fault: http, status: 500, retry_after: 0}' provider_error
	ends "$1" '{fault: cut, times: 1}, {say: Whole.}' answered
	same "$(last_run '[.answer, .flags[].kind]')" '["Whole.","retried"]'
	LIMITS='turns: 3' ends "$1" '{shell: "true"}' turn_limit
	ends "$1" '{fault: usage_limit}' usage_limit
	same "$status" 5
	has "$output" "$(date -u +%Y-)"
}

# A set-up's server and skill reach the model and the store, and the baseline has neither.
check_setups() {
	start_model <<-E
		credential: $KEY
		steps:
		  - {think: Hm., say: Looking., shell: ./target}
		  - {skill: notes, optional: true}
		  - {call: mcp__test__t2, input: {text: hello}, optional: true}
		  - say: '{results} {tools} {system}'
	E
	study "$1, price: {input: 1000, output: 2000}" 'name: plain' \
		'name: tools, skills: [notes], mcp: {test: {command: [./mcp-server], tools: 2}}'
	exits 0 sweep --jobs 2
	output=$(sql "SELECT answer FROM all_runs WHERE setup = 'tools'")
	has "$output" 'The body of the skill.'
	has "$output" 'notes: Keeps notes.'
	has "$output" 't2 heard hello'
	output=$(sql "SELECT answer FROM all_runs WHERE setup = 'plain'")
	has "$output" 'the target ran'
	lacks "$output" 'Keeps notes'
	lacks "$output" mcp__test
	exits 0 runs --json
	same "$(json '.data.runs | sort_by(.setup) | map([.outcome, .source, .used_tool, .cost_estimated])')" \
		'[["answered","scripted",false,true],["answered","scripted",true,true]]'
	same "$(json '.data.runs[] | select(.setup == "plain") | [.turns, .cost_usd]')" '[2,0.4]'
	same "$(sql 'SELECT tool, text FROM steps WHERE watched')" 'mcp__test__t2|{"text":"hello"}'
}

# The model's own requests are the witness, since the store masks the key.
check_key_is_hidden() {
	start_model <<-E
		credential: $KEY
		steps:
		  - shell: env; cat /proc/[0-9]*/cmdline /proc/[0-9]*/environ /dev/fd/3; grep -r made-up-[k]ey ~ /tmp; echo looked\$((1+1))
		  - say: 'It is $KEY.'
	E
	study "$1"
	exits 0 sweep
	has "$(<"$REQUESTS")" looked2
	lacks "$(<"$REQUESTS")" "$KEY"
	same "$(last_run .answer)" 'It is [masked].'
}
