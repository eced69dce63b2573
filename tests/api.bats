#!/usr/bin/env bats
# shellcheck disable=SC2034,SC2154 # bats and the helpers share these variables
# The built-in agent, in the sandbox, against the scripted model.
load helpers
load servers
load agents

ANTHROPIC='kind: api, model: m'
OPENAI='kind: api, api: openai, model: m'

@test "with the Messages API, each set-up gets its own tools" {
	check_setups "$ANTHROPIC, effort: low, max_tokens: 99"
	same "$(jq -sc 'last.request | [.max_tokens, .output_config, .messages[1].content[0].signature]' \
		"$REQUESTS")" '[99,{"effort":"low"},"scripted"]'
}

@test "with chat completions, each set-up gets its own tools" {
	check_setups "$OPENAI, effort: low, max_tokens: 99"
	same "$(jq -sc 'last.request | [.max_tokens, .reasoning_effort, .messages[:4][].role,
		.messages[2].tool_calls[0].id == .messages[3].tool_call_id]' "$REQUESTS")" \
		'[99,"low","system","user","assistant","tool",true]'
}

@test "faults of the Messages API get their outcomes" {
	check_outcomes "$ANTHROPIC"
}

@test "faults of chat completions get their outcomes" {
	check_outcomes "$OPENAI"
}

@test "the key is out of the shell's reach" {
	check_key_is_hidden "$ANTHROPIC"
}

@test "Retry-After is obeyed, and a long one pauses the sweep" {
	ends "$OPENAI" '{fault: http, status: 429, retry_after: 2, times: 1}, {say: ok}' answered
	same "$(jq -s '.[1].time - .[0].time >= 2' "$REQUESTS")" true
	ends "$OPENAI" '{fault: http, status: 429, retry_after: 3600}' usage_limit
	same "$(jq -s length "$REQUESTS")" 1
}

@test "a service that hangs or talks nonsense is not the agent's failure" {
	LIMITS='idle_seconds: 2' ends "$ANTHROPIC" '{fault: hang, times: 1}, {say: ok}' answered
	ends "$ANTHROPIC" '{fault: garbage}' provider_error
}

@test "the price enforces the limit on cost" {
	LIMITS='usd: 0.25' ends "$ANTHROPIC, price: {input: 1000, output: 0}" '{shell: "true"}' cost_limit
	same "$(last_run '[.turns, .cost_usd]')" '[3,0.3]'
}

@test "a run that is stopped still reports its tokens" {
	LIMITS='seconds: 1.5' ends "$ANTHROPIC" '{shell: sleep 100}' time_limit
	same "$(last_run '[.input_tokens, .cost_usd]')" '[100,null]'
}

@test "the model is told of each call that fails, and the run goes on" {
	ends "$OPENAI" '{calls: [{shell: "printf \"a\\0\\377\"; exit 3"}, {shell: seq 100000},
		{call: Bash, input: {command: sleep 9, seconds: 0.1}}, {call: Bash}, {call: Nope},
		{skill: nope}]}, {say: "{result}"}' answered
	output=$(last_run .answer)
	has "$output" $'Exit code 3\na\xef\xbf\xbd\xef\xbf\xbd\n1\n2\n'
	has "$output" 'bytes are left out'
	has "$output" $'100000\n\nStopped by the limit on time'
	has "$output" "Bash needs 'command'"
	has "$output" "no tool named 'Nope'"
	has "$output" "no skill named 'nope'"
}

@test "arguments that are no JSON come back as an error" {
	local reply='{choices: [{message: {tool_calls: [{id: "c", function: {name: "Bash", arguments: "{oops"}}]}}]}'
	ends "$OPENAI" "{fault: garbage, times: 1, message: '$(jq -nc "$reply")'}, {say: '{result}'}" answered
	same "$(last_run .answer)" 'The arguments are not a JSON object.'
}

@test "a server that cannot start breaks the set-up before the model is asked" {
	start_model <<<'steps: [{say: hi}]'
	study "$ANTHROPIC" 'name: broken, mcp: {test: {command: [sh, -c, exit 1]}}'
	exits 3 sweep
	has "$stderr" "MCP server 'test'"
	same "$(<"$REQUESTS")" ''
}

@test "the usual key is never sent to a study's own endpoint" {
	start_model <<<"{credential: $KEY, steps: [{say: hi}]}"
	study "$OPENAI, tools: []"
	sed -i.old 's/, key_env: STUDY_KEY//' study.yaml
	WITH=("OPENAI_API_KEY=$KEY")
	exits 3 sweep
	same "$(last_run .outcome) $(jq -c .request.tools "$REQUESTS")" 'auth_failed null'
}

@test "a closing remark that hides the answer makes the mark doubtful" {
	ends "$ANTHROPIC" '{say: The target ran and exits with 0., shell: "true"}, {say: Done.}' answered
	exits 0 results
	same "$(sql 'SELECT grade, doubtful FROM grades')" 'wrong|1'
	has "$(sql 'SELECT note FROM evidence')" 'the message before the last'
	has "$(sql 'SELECT pcre2 FROM marks')" 10.
}
