#!/usr/bin/env bats
# shellcheck disable=SC2034,SC2154 # bats and the helpers share these variables
# Whatever server of the official SDKs Claude Code can use, the probe and `api` can too.
load helpers
load servers
load agents

install_sdk_server() {
	need_tool claude
	ln -s "$TOOLS/node_modules" .
	cp "$ROOT/tests/sdk-server.mjs" .
}

# all_can_use KIND [FIELDS]: two calls work under both agents, and in the probe before them.
all_can_use() {
	local call='{tool: echo, arguments: {text: probe}, expect: heard probe}' server
	install_sdk_server
	background url node sdk-server.mjs "$1"
	eventually test -s url || fail "$(<url.err)"
	server="mcp: {s: {url: \"$(<url)\", tools: 1, probe: [$call, $call], ${2:-}}}"
	start_model <<<'steps: [{call: mcp__s__echo, input: {text: a}}, {call: mcp__s__echo, input: {text: b}}, {say: "{results}"}]'
	study 'kind: claude, model: claude-sonnet-5-5' "name: cli, $server" \
		"name: own, $server, agent: {kind: api, model: m, base_url: \"$MODEL\"}"
	exits 0 sweep --jobs 2 --retries 0
	exits 0 runs --json
	same "$(json '[.data.runs[] | [.outcome, (.answer | test("heard a.*heard b"; "sp"))]]')" \
		'[["answered",true],["answered",true]]'
}

@test "a server with only the handshake of 2026, over HTTP" {
	all_can_use modern
}

@test "a server with only the handshake of 2026, over standard input" {
	install_sdk_server
	echo '{"mcpServers": {"s": {"command": "node", "args": ["sdk-server.mjs", "modern-stdio"]}},
		"expect": {"s": {"probe": [{"tool": "echo", "arguments": {"text": "x"}}]}}}' >probe.json
	exits 0 mcp-probe probe.json
	same "$(json '.servers[0].calls[0].text')" 'heard x'
}

@test "a server that redirects" {
	all_can_use redirects
}

@test "a server that forgets its session" {
	all_can_use forgets
}

@test "a server that closes a stream before the result" {
	all_can_use resumes
}

@test "a server that asks over GET" {
	all_can_use asks
}

@test "a server with the transport of 2024" {
	all_can_use sse 'type: sse'
}
