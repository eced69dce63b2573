#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
load study

STREAMS=$ROOT/tests/streams

# replay STREAM [EXIT]: one run of an agent that prints it.
replay() {
	rm -rf runs
	write_study "$ONE_SETUP" "$ONE_QUESTION" "agent: {kind: command, output: stream-json,
  command: [sh, -c, 'cat \"\$0\"; exit ${2:-0}', '$STREAMS/$1.jsonl']}"
	run reastudy sweep --retries 0
}

# as_claude STREAM FIELDS_OF_THE_SETUP [FIELDS_OF_THE_AGENT]: the same, as the claude CLI.
as_claude() {
	rm -rf runs
	mkdir -p own
	touch own/SKILL.md
	write_agent "[[ \$2 == --version ]] && echo '2.1.295 (Claude Code)' || cat \"\$1\""
	write_study "setups: [{name: a, $2}]" "$ONE_QUESTION" "agent: {kind: claude,
  command: [./agent, '$STREAMS/$1.jsonl'], ${3:-$AS_RECORDED}}"
	WITH=(CLAUDE_CODE_OAUTH_TOKEN=made-up-token)
	run reastudy sweep
}

AS_RECORDED='model: claude-sonnet-5-5, tools: [Bash, Read, Edit, Write, Glob, Grep, Skill]'
SERVER="{command: ['$ROOT/tests/mcp-server', '1']}"
MINI="mcp: {mini: $SERVER}"

broken() {
	same "$status" 3
	same "$(outcomes)" setup_broken
	has "$output" "$1"
}

@test "every recorded stream gets its outcome, answer, cost and tool calls" {
	local name code expected count=0
	while IFS=$'\t' read -r name code expected; do
		replay "$name" "$code"
		same "$name: $(sql "SELECT outcome, coalesce(answer, '-'),
			iif(cost_usd IS NULL, '-', printf('%.5f', cost_usd)),
			(SELECT count(*) FROM tool_calls) FROM all_runs")" "$name: ${expected//$'\t'/|}"
		sql 'SELECT line FROM messages ORDER BY seq' | grep -v '"stream_event"' |
			cmp - <(grep -v '"stream_event"' "$STREAMS/$name.jsonl")
		count=$((count + 1))
	done < <(grep -v '^#' "$STREAMS/expected.tsv")
	same "$count" "$(find "$STREAMS" -name '*.jsonl' | wc -l)"
}

@test "usage is counted once, every block is kept, and results join their calls" {
	replay success-bash-mcp
	sql_is 'SELECT turns, output_tokens FROM all_runs' '3|150'
	sql_is "SELECT group_concat(tool || ' ' || is_error) FROM tool_calls" \
		'Bash 0,mcp__everything__echo 0,Bash 1'
	replay subagent
	sql_is 'SELECT output_tokens FROM all_runs' 250
}

@test "denials and retries are flagged" {
	replay permission-denied
	sql_is "SELECT count(*) FROM flags WHERE kind = 'denied'" 4
	replay http-529-recovers
	sql_is 'SELECT kind FROM flags' retried
}

@test "claude's run is checked against its own set-up" {
	as_claude recommended "$MINI, skills: [own]"
	sql_is 'SELECT outcome, used_tool, cli_version FROM all_runs' 'answered|1|2.1.295'
	as_claude recommended "$MINI"
	broken "has the skill 'own'"
	as_claude recommended 'skills: [own]'
	broken "has the MCP server 'mini'"
	as_claude recommended "$MINI, skills: [own]" 'model: claude-sonnet-5-5'
	broken "has the tool 'Edit'"
	as_claude recommended "$MINI, skills: [own]" "$AS_RECORDED, tool_search: true"
	broken "lacks the tool 'ToolSearch'"
	as_claude recommended "$MINI, skills: [own]" "${AS_RECORDED/5-5/5}"
	broken 'model is claude-sonnet-5-5, not claude-sonnet-5'
	as_claude recommended "mcp: {mini: $SERVER, more: $SERVER}"
	broken "lacks the MCP server 'more'"
	as_claude perm-default "$MINI" 'model: claude-opus-5-5'
	broken 'permission mode is auto'
}

@test "the footer picks the answer, and a reply to a notification is none" {
	local again='echo "{\"type\":\"system\",\"subtype\":\"init\"}"'
	write_agent "$again; say 'The answer. $FOOTER'; say 'An afterthought.'; finish; $again; say Stale.; finish"
	write_study "$EVENTS" "$ONE_SETUP" "$ONE_QUESTION"
	exits 0 sweep
	has "$(sql 'SELECT answer FROM all_runs')" 'The answer.'
	write_agent "$again; say Waiting.; finish; $again; say 'Late. $FOOTER'; finish"
	exits 0 sweep --start-over
	has "$(sql 'SELECT answer FROM counted_runs')" Late.
}

@test "a switch of model in mid-run is recorded and flagged" {
	write_agent 'for model in one two; do say Hello | sed "s/\"id\":\"m1/\"model\":\"$model\",&$model/"; done; finish'
	write_study "$EVENTS" "$ONE_SETUP" "$ONE_QUESTION"
	exits 0 sweep
	sql_is "SELECT group_concat(model) FROM steps" one,two
	sql_is 'SELECT kind, detail FROM flags' 'model_changed|two replied in place of one'
}

@test "lines split only at a line feed, and are stored byte for byte" {
	write_agent 'say "$(head -c 5000000 /dev/zero | tr "\0" x)$(printf "\342\200\250")end"
		printf "a\0b\377\r\n\nno end" >&2; finish'
	write_study "$EVENTS" "$ONE_SETUP" "$ONE_QUESTION"
	exits 0 sweep
	sql_is 'SELECT outcome, length(answer), messages FROM all_runs' 'answered|5000004|5'
	sql_is "SELECT group_concat(hex(line)) FROM messages WHERE stream = 'stderr'" \
		610062FF0D,,6E6F20656E64
}
