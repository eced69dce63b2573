#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# The scripted model, as a client sees it on the wire.
load helpers
load servers

# post PATH BODY [CURL_OPTION...]: leaves the body in $output and the headers in a file.
post() {
	run curl -s --noproxy '*' -m 20 -D headers "$MODEL$1" -d "$(jq -nc "$2")" "${@:3}"
}

# ask PROMPT REPLIES [MORE]: a conversation that already holds so many replies.
ask() {
	post /v1/messages "{model: \"m\", messages: [{role: \"user\", content: \"$1\"},
		(range($2) | {role: \"assistant\", content: \"x\"}, {role: \"user\", content:
			[{type: \"tool_result\", content: \"result \\(.)\"}]})], ${3:-}}"
}

http_status() {
	awk 'NR == 1 { print $2 }' headers
}

@test "the step follows from the conversation alone, and the last one repeats" {
	start_model <<<'steps: [{shell: ls}, {say: second}, {say: "{result} of {results}"}]'
	ask hello 1
	same "$(json '.content[0].text')" second
	ask hello 0
	same "$(json '[.stop_reason, .content[0].name, .content[0].input]')" \
		'["tool_use","Bash",{"command":"ls"}]'
	has "$(json .id)" msg_scripted
	ask hello 3
	same "$(json '.content[0].text')" $'result 2 of result 0\nresult 1\nresult 2'
	same "$(jq -sc 'map(.step)' "$REQUESTS")" '[2,1,3]'
}

@test "what a step captures from the results goes into its calls" {
	start_model <<<'steps: [{say: a}, {capture: "result (?<n>.)", shell: "echo {n} {m}"}]'
	ask hello 1
	same "$(json '.content[0].input.command')" 'echo 0 {m}'
}

@test "rules are chosen by prompt and tools, and none fitting is an error" {
	start_model <<-'E'
		rules:
		  - {when: {prompt: ^one, tool: ^mcp__}, steps: [{say: both}]}
		  - {when: {prompt: ^one}, steps: [{say: prompt}]}
	E
	ask one 0 'tools: [{name: "Bash"}, {name: "mcp__a__b"}]'
	same "$(json '.content[0].text')" both
	ask one 0
	same "$(json '.content[0].text')" prompt
	ask two 0
	same "$(http_status) $(json .error.message)" '400 no rule of the script fits this request'
}

@test "an optional call is left out where it is not offered, and searched for where deferred" {
	start_model <<<'steps: [{call: mcp__a__b, optional: true}, {say: done}]'
	ask hello 0
	same "$(json '.content[0].text')" 'done'
	ask hello 0 'tools: [{name: "mcp__a__b", defer_loading: true}]'
	same "$(json '.content[0] | [.name, .input.query]')" '["ToolSearch","select:mcp__a__b"]'
}

@test "a fault fires only as often as the script says" {
	local seen=()
	start_model <<<'steps: [{fault: http, status: 529, retry_after: 7, after: 1, times: 2}, {say: ok}]'
	for _ in 1 2 3 4; do
		ask hello 0
		seen+=("$(http_status)/$(grep -ci '^retry-after: 7' headers || true)")
	done
	same "${seen[*]}" '200/0 529/1 529/1 200/0'
}

@test "a cut stream breaks off, and a stalled one holds up nobody else" {
	start_model <<-'E'
		rules:
		  - {when: {prompt: cut}, steps: [{fault: cut}]}
		  - {when: {prompt: stall}, steps: [{fault: stall}]}
		steps: [{say: fine}]
	E
	background stalled curl -sN "$MODEL/v1/messages" \
		-d '{"stream": true, "messages": [{"role": "user", "content": "stall"}]}'
	eventually grep -q content_block_start stalled
	ask cut 0 'stream: true'
	same "$status" 18 # curl: the transfer ended early
	lacks "$output" message_stop
	ask other 0 'stream: true'
	has "$output" 'event: message_stop'
	kill -0 "${SERVERS[1]}"
	kill "${SERVERS[0]}"
	wait "${SERVERS[0]}"
}

@test "the same script plays in OpenAI's two dialects" {
	start_model <<<'steps: [{call: mcp__a__b, input: {n: 1}}, {say: "saw {result}"}]'
	post /chat/completions '{messages: [{role: "user", content: "hi"}]}'
	same "$(json '.choices[0].message.tool_calls[0].function')" \
		'{"name":"mcp__a__b","arguments":"{\"n\":1}"}'
	post /v1/chat/completions \
		'{stream: true, messages: [{role: "assistant"}, {role: "tool", content: "it"}]}'
	has "$output" '"content":"saw it"'
	has "$output" 'data: [DONE]'
	post /v1/responses '{input: "hi"}'
	same "$(json '.output[1] | [.type, .namespace, .name]')" '["function_call","mcp__a","b"]'
	post /v1/responses '{input: [{type: "function_call"}, {type: "function_call_output", output: "it"}]}'
	same "$(json '.output[1].content[0].text')" 'saw it'
}

@test "a credential is checked if the script names one, and is never logged" {
	start_model <<<'{credential: made-up, steps: [{say: hi}]}'
	post /v1/messages '{}' -H 'x-api-key: other'
	same "$(http_status) $(json .error.type)" '401 authentication_error'
	post /v1/messages '{}' -H 'Authorization: Bearer made-up'
	same "$(http_status)" 200
	lacks "$(<"$REQUESTS")" made-up
}

@test "requests of the wrong shape do no harm" {
	local path
	start_model <<<'steps: [{say: hi}]'
	for path in messages responses chat/completions; do
		post "/v1/$path" '[1]'
		same "$(http_status)" 400
		post "/v1/$path" '[null, 1, {role: 2, content: [3], tools: [4], type: "x_call"}] |
			{model: 1, system: ., messages: ., input: ., tools: .}'
		same "$(http_status)" 200
	done
}

@test "a bad script is refused with its line" {
	refused() {
		printf 'steps:\n  - %s\n' "$1" >bad.yaml
		exits 2 scripted-model bad.yaml
		has "$stderr" "bad.yaml:2: $2"
	}
	refused '{falt: cut}' "unknown field 'falt' in a step; the nearest known is 'fault'"
	refused '{fault: cut, times: 1}' 'the last step must always play'
	refused '{call: a, shell: b}' 'a call needs exactly one of'
	refused '{fault: http, status: 200}' "'status' must be from 400 to 599"
}
