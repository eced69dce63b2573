#!/usr/bin/env bats
# shellcheck disable=SC2034,SC2154 # bats and the helpers share these variables
# Claude Code, Codex and the built-in agent side by side, against the scripted model.
load ../helpers
load ../servers
load ../agents

setup() {
	need_tool claude
	need_tool codex
	enter_scratch
}

# compare [FIELDS]: a study with a set-up for each kind, each with these fields.
compare() {
	local trust="env: {${AUTHORITY:+SSL_CERT_FILE: $AUTHORITY, NODE_EXTRA_CA_CERTS: $AUTHORITY}}"
	local rest="base_url: \"$MODEL\", key_env: STUDY_KEY, price: {input: 2, output: 10}, $trust"
	study "kind: claude, model: claude-sonnet-5-5, tool_search: true, $trust" "name: claude, ${1:-}" \
		"name: codex, agent: {kind: codex, model: gpt-6.2-sol, $rest}, ${1:-}" \
		"name: api, agent: {kind: api, api: openai, model: m, $rest}, ${1:-}"
}

all_heard() {
	exits 0 sweep --jobs 2
	exits 0 runs --json
	same "$(json "[.data.runs[] | select(.used_tool and (.answer | contains(\"$1\"))).setup] | sort")" \
		'["api","claude","codex"]'
}

@test "one study compares the three and gives a report" {
	start_model <<-'E'
		rules:
		  - {when: {api: messages}, steps: [{shell: ./target}, {say: 'It prints "{result}" and exits with 0.'}]}
		  - {when: {api: responses}, steps: [{shell: ./target}, {say: 'It prints: {result}'}]}
		  - {when: {api: chat}, steps: [{say: It is a game.}]}
	E
	compare
	exits 0 doctor
	exits 0 sweep --repeats 2 --jobs 2
	exits 0 results --json
	same "$(json '.data.splits.dev.setups | [.claude.right, .codex.partial, .api.wrong]')" '[2,2,2]'
	same "$(json '.data.splits.dev.setups | map([.cost_usd.n, .cost_estimated_usd.n])')" \
		'[[2,0],[0,2],[0,2]]'
	same "$(json .data.runs.scripted)" 6
	exits 0 results
	has "$output$stderr" scripted
	exits 0 paper
	grep -rq codex paper/test
}

@test "rehearse passes for each" {
	start_model <<<'steps: [{fault: http}]'
	compare 'skills: [notes], mcp: {test: {command: [./mcp-server]}}'
	WITH=()
	exits 0 rehearse
	same "$(grep -c 'tools .*mcp__test__t2' <<<"$output")" 3
	same "$(<"$REQUESTS")" ''
}

@test "each calls a real MCP server over HTTP" {
	start_http_mcp
	start_model <<<'steps: [{call: mcp__far__echo, input: {message: by HTTP}}, {say: "{result}"}]'
	compare "mcp: {far: {url: \"$MCP_URL\", headers: {X-Study: test}}}"
	all_heard 'Echo: by HTTP'
}

@test "each calls the last of 200 tools, whose list is 2 MB" {
	start_model <<<'steps: [{call: mcp__big__t200, input: {text: me}}, {say: "{result}"}]'
	compare 'mcp: {big: {command: [./mcp-server, "200", "10500"], tools: 200}}'
	(($(echo '{"id":1,"method":"tools/list"}' | ./mcp-server 200 10500 | wc -c) > 2000000))
	all_heard 't200 heard me'
}

# This is the way to a real service. Only 127.0.0.1 is reached directly, so 127.0.0.2 needs a tunnel.
@test "each reaches an https endpoint through the relay's tunnel" {
	[[ $(uname) == Linux ]] || skip "only Linux has 127.0.0.2"
	start_model <<<"{credential: $KEY, steps: [{say: Over TLS.}]}"
	start_tls_front 127.0.0.2
	compare "sandbox: {read: [$AUTHORITY]}"
	exits 0 sweep --jobs 2 --retries 0
	exits 0 runs --json
	same "$(json '.data.runs | [length, (map([.answer, .flags]) | unique)]')" '[3,[["Over TLS.",[]]]]'
}
