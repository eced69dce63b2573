#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# The api agent against a real llama-server, in both dialects: `make test-llama`. The model is far too
# small to be right, so these check the exchange and not the answer.
load ../helpers
load ../servers
load ../agents

start_llama() {
	local server=$TOOLS/optional/llama/bin/llama-server log=$BATS_TEST_TMPDIR/llama
	[[ -x $server ]] || skip "llama-server is not installed; run make test-llama"
	background "$log" "$server" --model "${LLAMA_MODEL:-$TOOLS/optional/model.gguf}" --alias small \
		--host 127.0.0.1 --port 0 --api-key "$KEY" --threads 1 --parallel 1 --temp 0 "$@"
	eventually grep -q 'listening on http' "$log" "$log.err"
	MODEL=$(grep -oh 'http://127.0.0.1:[1-9][0-9]*' "$log" "$log.err" | tail -n 1)
	eventually curl -fs --noproxy '*' -o /dev/null "$MODEL/health"
}

# sweep_each AGENT FILTER EXPECTED: sweeps once in each dialect, and checks the run.
sweep_each() {
	local api
	for api in openai anthropic; do
		enter_folder
		LIMITS='seconds: 300, turns: 2' study "kind: api, api: $api, model: small, $1" \
			"name: plain, prompt: \"${PROMPT:-What is the capital of France?}\""
		exits 0 sweep
		last_run '{outcome, detail, turns, input_tokens, output_tokens, answer}' | sed 's/^/# /' >&3
		same "$(last_run "$2")" "$3"
	done
}

@test "a real model's answer and tokens are recorded" {
	start_llama --ctx-size 2048
	sweep_each 'max_tokens: 400, tools: []' \
		'[.outcome, .source, .output_tokens > 0, (.answer | contains("Paris")), .flags]' \
		'["answered","agent",true,true,[]]'
}

@test "max_tokens is honoured" {
	start_llama --ctx-size 2048
	sweep_each 'max_tokens: 2' '[.outcome, .output_tokens]' '["no_answer",2]'
}

@test "a prompt that overflows the context is no answer" {
	start_llama --ctx-size 256
	PROMPT=$(seq -s ' ' 500) sweep_each 'max_tokens: 10' '[.outcome, (.detail | contains("context"))]' \
		'["no_answer",true]'
}

# A model this small never calls a tool, so the scripted one supplies the first turn.
@test "a conversation with calls and their results is accepted" {
	local api path scripted
	start_model <<<'steps: [{say: Looking., shell: ./target}, {say: Done.}]'
	scripted=$MODEL
	start_llama --ctx-size 2048
	for api in openai:chat/completions anthropic:messages; do
		enter_folder
		path=/v1/${api#*:}
		MODEL=$scripted study "kind: api, api: ${api%:*}, model: small, max_tokens: 5" \
			'name: tools, skills: [notes], mcp: {test: {command: [./mcp-server]}}'
		exits 0 sweep
		jq -sc last.request "$REQUESTS" >request.json
		has "$(<request.json)" 'the target ran'
		curl -fsS --noproxy '*' -H "Authorization: Bearer $KEY" -d @request.json "$MODEL$path"
	done
}
