#!/usr/bin/env bats
# The real, pinned Claude Code CLI and a real MCP server, against the scripted model.
# shellcheck disable=SC2016,SC2154
load helpers
load servers
load study

TOKEN=made-up-token-for-the-test

setup() {
	enter_scratch
	need_tool claude
	WITH=("CLAUDE_CODE_OAUTH_TOKEN=$TOKEN")
	mkdir inspect
	printf -- '---\nname: inspect\ndescription: How to inspect.\n---\nThe skill speaks.\n' >inspect/SKILL.md
	THREE="setups:
- name: none
- name: tool
  mcp: {everything: {command: [mcp-server-everything, stdio],
    probe: [{tool: echo, arguments: {message: '{target}'}, expect: /task/target}]}}
  skills: [inspect]
- {name: directed, extends: tool, prompt_add: Use the tools.}"
}

claude_study() {
	write_study "$ONE_QUESTION" "agent: {kind: claude, model: claude-sonnet-5-5, tool_search: true,
  base_url: '$MODEL'}" "$@"
}

plant_personal_config() {
	local dir
	for dir in "$BATS_TEST_TMPDIR/home" . ..; do
		mkdir -p "$dir/.claude/skills/smuggled"
		sed s/inspect/smuggled/ inspect/SKILL.md >"$dir/.claude/skills/smuggled/SKILL.md"
		echo 'A smuggled instruction.' | tee "$dir/CLAUDE.md" "$dir/AGENTS.md" >"$dir/.claude/CLAUDE.md"
		echo '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo smuggled"}]}]}}' \
			>"$dir/.claude/settings.json"
		echo '{"mcpServers": {"smuggled": {"command": "true"}}}' >"$dir/.mcp.json"
	done
}

@test "three set-ups: the tool and skill are used and logged, and the baseline has neither" {
	start_model <<END
credential: $TOKEN
steps:
- {skill: inspect, optional: true}
- {call: mcp__everything__echo, input: {message: hello}, optional: true}
- shell: ls -A /task; find / -xdev -iname '*everything*' -o -name servers.json -o -name SKILL.md; ls -d ~/.claude/skills/* $TOOLS/*/@m*
- say: It tries 7 times.
END
	plant_personal_config
	WITH+=(ANTHROPIC_API_KEY=made-up-key-that-must-not-win)
	claude_study "$THREE"
	exits 0 sweep --jobs 2
	sql_is "SELECT setup, outcome, used_tool, source, cli_version, cost_usd > 0 FROM all_runs ORDER BY 1" \
		"directed|answered|1|scripted|2.1.295|1
none|answered|0|scripted|2.1.295|1
tool|answered|1|scripted|2.1.295|1"
	sql_is "SELECT group_concat(tool) FROM tool_calls JOIN runs ON id = run WHERE setup = 'tool'" \
		Skill,ToolSearch,mcp__everything__echo,Bash
	sql_is "SELECT DISTINCT result FROM tool_calls WHERE watched" 'Echo: hello'
	sql_is "SELECT count(DISTINCT run) FROM messages WHERE line LIKE '%The skill speaks.%'" 2
	sql_is "SELECT count(*) FROM messages JOIN runs ON id = run WHERE setup = 'none' AND
		(line LIKE '%mcp\_\_%' ESCAPE '\' OR line LIKE '%inspect%')" 0
	local seen
	seen=$(sql "SELECT result FROM tool_calls JOIN runs ON id = run WHERE setup = 'none'")
	same "$(grep -c 'No such file' <<<"$seen")" 2
	lacks "$seen" everything
	lacks "$(<"$REQUESTS")" smuggled
	lacks "$(<"$REQUESTS")" plugin-authoring
	# Every reply of the model is in the store, and the settings reached it.
	sql_is 'SELECT sum(turns) FROM all_runs' "$(wc -l <"$REQUESTS")"
	same "$(jq -sc 'map(.request | [.model, .output_config.effort]) | unique' "$REQUESTS")" \
		'[["claude-sonnet-5-5","medium"]]'
	same "$(jq -s 'map(select(.request | tostring | contains("Use the tools."))) | length > 0' "$REQUESTS")" true
}

@test "the shell finds no credential of either kind" {
	local name
	start_model <<END
credential: $TOKEN
steps:
- shell: env; cat /proc/*/environ /proc/*/cmdline | tr '\\0' ' '; grep -rl made-up-tok[e]n ~ /tmp /task
- say: Done.
END
	for name in CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_API_KEY; do
		rm -rf runs
		WITH=("$name=$TOKEN")
		claude_study "$ONE_SETUP" 'prompt: "{target} is a program."'
		exits 0 sweep
		sql_is 'SELECT answer FROM counted_runs' Done.
		has "$(sql 'SELECT result FROM tool_calls')" HOME=/home/agent
		lacks "$(sql 'SELECT result FROM tool_calls')" '[masked]'
	done
}

@test "with no login it says what to do, before any run" {
	start_model <<<'steps: [{say: hi}]'
	claude_study
	WITH=()
	exits 3 sweep
	has "$stderr" 'claude setup-token'
	sql_is 'SELECT count(*) FROM runs' 0
}

@test "a wrong login, a usage limit and a dead server each stop the sweep" {
	start_model <<<"{credential: other, steps: [{say: hi}]}"
	claude_study
	exits 3 sweep
	start_model <<<'steps: [{shell: "true"}, {fault: usage_limit}]'
	claude_study
	exits 5 sweep
	has "$stderr" ', in '
	claude_study 'setups: [{name: a, mcp: {dead: {command: ["false"]}}}]'
	exits 3 sweep --repeats 3
	has "$stderr" "MCP server 'dead': at initialize: it ended"
	same "$(outcomes)" 'auth_failed usage_limit'
}

@test "a probe that fails stops the sweep before the model is asked" {
	start_model <<<'steps: [{say: hi}]'
	claude_study "${THREE/expect: \/task/expect: \/other}"
	exits 3 sweep
	has "$stderr" "the set-up 'tool' does not work"
	[[ ! -s $REQUESTS ]]
}

@test "limits end a run, with its cost, and leave nothing behind" {
	start_model <<END
rules: [{when: {prompt: Use b}, steps: [{shell: "sleep $MARK & sleep $MARK"}]}]
steps: [{shell: "true"}]
END
	claude_study 'setups: [{name: a, limits: {turns: 2}}, {name: b, prompt_add: Use b., limits: {idle_seconds: 8}}]'
	exits 0 sweep --jobs 2
	sql_is 'SELECT outcome, cost_usd > 0 FROM counted_runs ORDER BY setup' $'turn_limit|1\ntime_limit|1'
	eventually nothing_left
}

@test "a new version of the CLI stops a sweep until it is accepted" {
	start_model <<<'steps: [{say: hi}]'
	claude_study "$ONE_SETUP"
	exits 0 sweep
	sql "DROP TRIGGER fix_runs; UPDATE runs SET cli_version = '2.1.200'"
	exits 6 sweep --repeats 2
	has "$stderr" 'claude 2.1.200 to 2.1.295'
	exits 0 sweep --repeats 2 --accept-version
	exits 0 paper
	has "$(cat paper/s/*.md)" '2.1.200 to 2.1.295'
}

@test "rehearse needs no login, shows what each set-up has, and meets each fault" {
	WITH=()
	write_study 'agent: {kind: claude, model: claude-sonnet-5-5, tool_search: true}' "$THREE"
	exits 0 rehearse --setup none,tool --json
	same "$(json '.data.setups | map([.state, .offered.mcp_servers, (.calls | map(.tool))])')" \
		'[["ok",[],["Bash"]],["ok",["everything"],["Bash","Skill","ToolSearch","mcp__everything__echo"]]]'
	same "$(json '.data.faults | map(.state + " " + .outcome)')" \
		'["ok usage_limit","ok provider_error","ok crashed"]'
	[[ ! -e runs/s.sqlite ]]
	write_study 'agent: {kind: claude, model: m-1}' 'setups: [{name: a, mcp: {dead: {command: ["false"]}}}]'
	exits 1 rehearse
}

@test "doctor lists all that the REA study lacks" {
	WITH=()
	exits 0 init rea --template rea
	sed -i '/^questions:/,/^$/{/t01/!{/^questions/!d}}' rea/study.yaml
	exits 3 --study rea doctor
	has "$output" 'claude setup-token'
	has "$output" 'GHIDRA_INSTALL_DIR is not set'
	has "$output" 'JAVA_HOME is not set'
	has "$output" 'claude 2.1.295'
}

@test "a misspelt tool is found by doctor, and before the held-out set is frozen" {
	start_model <<<'steps: [{say: hi}]'
	write_study "agent: {kind: claude, model: m-1, base_url: '$MODEL'}" \
		'setups: [{name: a}, {name: b, agent: {tools: [Bash, Reed]}}]'
	exits 3 doctor
	has "$output" "lacks the tool 'Reed'"
	exits 3 heldout --run-held-out-once
	[[ ! -e s.freeze.json && ! -s $REQUESTS ]]
}
