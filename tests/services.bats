#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154 # bats and the helpers share these variables
# Each service of docs/agents.md, as the scripted model imitates it.
load helpers
load servers
load agents

CLAUDE='kind: claude, model: claude-sonnet-5-5'
CHAT='kind: api, api: openai, model: m'

# works SERVICE AGENT: a call and an answer pass, and the key goes to the service and nowhere else.
works() {
	enter_folder
	start_model <<-E
		service: $1
		credential: $KEY
		steps:
		  - {think: Hm., shell: 'env; ps -eww; grep -rs made-up-[k]ey ~ \$TMPDIR; echo looked\$((1+1))'}
		  - {think: So., say: 'The target ran.'}
	E
	MODEL=$MODEL${SUFFIX:-} study "$2"
	exits 0 sweep --retries 0
	same "$(last_run '[.outcome, .answer]')" '["answered","The target ran."]'
	has "$(<"$REQUESTS")" looked2
	lacks "$(<"$REQUESTS")" "$KEY"
}

sent() {
	jq -sc "last.request | $1" "$REQUESTS"
}

@test "Claude Code works behind a gateway that takes a bearer token, with or without /v1" {
	need_tool claude
	works gateway "$CLAUDE"
	SUFFIX=/v1/ works gateway "$CLAUDE"
}

@test "Claude Code works on Bedrock and on Vertex" {
	need_tool claude
	works gateway 'kind: claude, model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0", provider: bedrock, region: us-east-1'
	same "$(sent .anthropic_version)" '"bedrock-2023-05-31"'
	works gateway 'kind: claude, model: claude-sonnet-4-5@20250929, provider: vertex, region: global, project: p'
	same "$(sent .anthropic_version)" '"vertex-2023-10-16"'
}

@test "a variable that sends your own claude elsewhere stops the study, and names the remedy" {
	need_tool claude
	start_model <<<'steps: [{say: hi}]'
	study "$CLAUDE"
	edit study.yaml 's/, key_env: STUDY_KEY//'
	WITH=("ANTHROPIC_AUTH_TOKEN=$KEY")
	exits 3 sweep
	has "$stderr" 'key_env: ANTHROPIC_AUTH_TOKEN'
	edit study.yaml 's/, base_url: "[^"]*"//'
	WITH=(CLAUDE_CODE_USE_BEDROCK=1)
	exits 3 sweep
	has "$stderr" 'provider: bedrock'
	WITH=(CLAUDE_CODE_USE_VERTEX=1)
	exits 3 sweep
	has "$stderr" 'provider: vertex'
	[[ ! -s $REQUESTS ]]
}

@test "every form of a model's name runs, and a subagent has the same model" {
	local name setups=()
	need_tool claude
	start_model <<-E
		rules: [{when: {prompt: ^Help}, steps: [{say: Helped.}]}]
		steps: [{call: Agent, input: {description: d, prompt: Help}}, {say: '{result}'}]
	E
	for name in default best opusplan haiku 'sonnet[1m]' 'claude-sonnet-5-5[1m]'; do
		setups+=("name: m${#setups[@]}, agent: {model: '$name'}")
	done
	study "$CLAUDE, tools: [Agent]" "${setups[@]}"
	exits 0 sweep --jobs 2 --retries 0
	exits 0 runs --json
	same "$(json '[.data.runs[] | [.outcome, (.answer | test("Helped"))]] | unique')" '[["answered",true]]'
	same "$(jq -s 'all(.request.model | startswith("claude-"))' "$REQUESTS")" true
}

@test "OpenAI gets the reply's budget under the name that it asks for" {
	works openai "$CHAT, max_tokens: 99"
	same "$(sent '[.max_tokens, .max_completion_tokens]')" '[null,99]'
}

@test "the Responses API gives each set-up its tools, and each fault its outcome" {
	check_setups 'kind: api, api: responses, model: m'
	same "$(sent '[.store, .input[1].type]')" '[false,"reasoning"]'
	check_outcomes 'kind: api, api: responses, model: m'
}

@test "Gemini gets its signature back, and its hidden reasoning is paid for" {
	works gemini "$CHAT"
	same "$(sent '.messages[2].tool_calls[0].extra_content')" '{"google":{"thought_signature":"c2NyaXB0ZWQ="}}'
	same "$(last_run .output_tokens)" 100
}

@test "Mistral's content in parts is read, and goes back as it came" {
	works mistral "$CHAT"
	same "$(sent '.messages[2].content | map(.type)')" '["thinking","text"]'
}

@test "the reasoning of Groq, vLLM and Ollama is stored and sent back" {
	local service
	for service in groq vllm ollama; do
		works $service "$CHAT, max_tokens: 99"
		same "$(sent '[.max_tokens, .messages[2].reasoning]')" '[99,"Hm."]'
		same "$(sql "SELECT group_concat(text, ' ') FROM steps WHERE kind = 'thinking'")" 'Hm. So.'
	done
}

# small_context SERVICE CONTEXT MAX-TOKENS: a study whose second request has some 6,000 tokens.
small_context() {
	start_model <<<"{service: $1, context: $2, steps: [{shell: seq 2000}, {shell: seq 2000}, {shell: seq 2000}, {say: Done.}]}"
	study "$CHAT, max_tokens: $3"
	run reastudy sweep --retries 0
}

@test "Groq's limit per minute is not held against the agent" {
	small_context groq 2000 99
	same "$(last_run '[.outcome, .counted]')" '["provider_error",false]'
}

@test "a context that Ollama cut without a word gives no counted answer" {
	small_context ollama 4096 99
	same "$(last_run '[.outcome, .counted]')" '["setup_broken",false]'
	has "$output" OLLAMA_CONTEXT_LENGTH
}

@test "a reply budget above vLLM's context spends no cell" {
	small_context vllm 4096 8192
	same "$(last_run '[.outcome, .counted]')" '["setup_broken",false]'
	same "$(jq -s length "$REQUESTS")" 1
}

@test "rehearse finds what OpenAI would refuse, with no key and no request to it" {
	MODEL=unused study "$CHAT" 'name: many, mcp: {s: {command: [./mcp-server, "129"]}}'
	edit study.yaml 's/, base_url: "unused"//'
	WITH=()
	run reastudy rehearse
	has "$output" 'at most 128 tools'
	((status != 0))
	edit study.yaml 's/"129"/"2"/; s/model: m/model: gpt-6/'
	run reastudy rehearse
	has "$output" 'api: responses'
	edit study.yaml 's/"2"/"129"/; s/api: openai/api: responses/'
	exits 0 rehearse
}

@test "a 64-bit number reaches a tool and the store digit for digit, and structured results come back" {
	local api
	for api in anthropic openai responses; do
		enter_folder
		start_model <<<'steps: [{call: mcp__s__hello, input: {at: 18446744071562067969}}, {say: "{result}"}]'
		cp "$ROOT/tests/odd-server" .
		study "kind: api, api: $api, model: m" 'name: s, mcp: {s: {command: [./odd-server, structured]}}'
		exits 0 sweep
		same "$(last_run .answer)" '{"digits":"18446744071562067969"}'
		same "$(sql 'SELECT text FROM steps WHERE watched')" '{"at":18446744071562067969}'
	done
}

@test "the harness's own environment cannot be read from outside" {
	local shown
	WITH=("STUDY_KEY=$KEY")
	start_model <<<'steps: [{say: hi}]'
	shown=$(ps eww -p "${SERVERS[0]}")
	has "$shown" HOME=
	lacks "$shown" "$KEY"
}
