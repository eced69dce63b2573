#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# The MCP client, through the command that tries a set-up's servers.
load helpers
load servers

# probe CODE SERVER EXPECT: both are jq, in which $test is the test server.
probe() {
	jq -n --arg test "$MCP_SERVER" \
		"{mcpServers: {s: $2}, expect: {s: $3}, seconds: {call: ${CALL_SECONDS:-20}}}" >probe.json
	exits "$1" mcp-probe probe.json
}

# probe_text CODE TEXT [MORE]: has the test server's first tool called with TEXT.
probe_text() {
	probe "$1" "{command: \$test}" "{probe: [{tool: \"t1\", arguments: {text: \"$2\"}, ${3:-}}]}"
}

@test "a real server is greeted, and what one call gives goes into the next" {
	need_tool mcp-server-everything
	probe 0 '{command: "mcp-server-everything"}' '{tools: 16, probe: [
		{tool: "get-sum", arguments: {a: 20, b: 22}, expect: "is (?<sum>\\d+)"},
		{tool: "echo", arguments: {message: "got {sum}"}}]}'
	same "$(json '.servers[0].calls[1].text')" 'Echo: got 42'
}

@test "a real server over HTTP works, and its session is closed" {
	start_http_mcp
	probe 0 "{url: \"$MCP_URL\"}" '{probe: [{tool: "echo", arguments: {message: "far"}}]}'
	same "$(json '.servers[0].calls[0].text')" 'Echo: far'
	eventually grep -q 'session termination' "$BATS_TEST_TMPDIR/mcp-port"
}

@test "a URL that is no MCP server is named as such" {
	start_model <<<'steps: [{say: hi}]'
	probe 1 "{url: \"$MODEL/mcp\"}" '{}'
	has "$(json .error)" 'at initialize: it answered with status 404'
}

@test "200 tools come whole, in one line of 2 MB or in pages" {
	probe 0 "{command: \$test, args: [\"200\", \"10500\"]}" '{tools: 200}'
	probe 0 "{command: \$test, args: [\"200\", \"10\", \"60\"]}" '{tools: 200}'
	same "$(json '.servers[0].tools | [(unique | length), last]')" '[200,"t200"]'
}

@test "a wrong count of tools fails" {
	probe 1 "{command: \$test}" '{tools: 207}'
	same "$(json .error)" "MCP server 's': it has 2 tools, not 207"
}

@test "each way in which a call fails is told apart" {
	probe_text 1 fail
	has "$(json .error)" "probe of 't1': the tool failed: t1 heard fail"
	probe_text 1 refuse
	has "$(json .error)" 'the tool failed: not today'
	probe_text 1 die
	has "$(json .error)" 'it ended with status 9; its last words: out of luck'
	CALL_SECONDS=0.3 probe_text 1 hang
	has "$(json .error)" 'it did not answer in time'
	probe_text 1 hello 'expect: "goodbye"'
	has "$(json .error)" "does not match 'goodbye': t1 heard hello"
	probe 1 "{command: \$test}" '{probe: [{tool: "t22"}]}'
	has "$(json .error)" "no such tool; the nearest is 't2'"
}

@test "a server that cannot start fails, and the others are still tried" {
	jq -n --arg test "$MCP_SERVER" '{mcpServers: {a: {command: "./none"}, b: {command: $test}}}' >p.json
	exits 1 mcp-probe p.json
	same "$(json '[.ok, .servers[].ok]')" '[false,false,true]'
}

@test "a malformed request gets no verdict" {
	echo '{"mcpServers": {"a": {}}}' >probe.json
	exits 2 mcp-probe probe.json
	same "$output" ''
	has "$stderr" "probe.json: 'a' needs either 'command' or 'url'"
}
