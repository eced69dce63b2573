#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2030,SC2031,SC2034,SC2154
# Tools as they ship: each gets a fair run, and no credit that is not its own.
load helpers
load servers
load agents

CLAUDE='kind: claude, model: claude-sonnet-5-5'
API='kind: api, model: small'

setup() {
	enter_scratch
	need_tool claude
	mkdir bin
	cp "$ROOT/tests/odd-server" bin
}

# skill FOLDER [FRONT MATTER]
skill() {
	put "$1/SKILL.md" "---\ndescription: About ${1##*/}: all of it\n${2:+$2\n}---\nThe body of ${1##*/}."
}

answer() {
	sql "SELECT answer FROM counted_runs WHERE setup = '$1'"
}

write_plugin() {
	put kit/.claude-plugin/plugin.json '{"name": "kit", "version": "1.0.0"}'
	skill kit/skills/notes 'effort: max\nmodel: claude-opus-5-5\ncontext: fork'
	put kit/agents/helper.md '---\nname: helper\ndescription: Helps.\nmodel: opus\neffort: max\n---\nThe helper.'
	put kit/commands/go.md '---\nmodel: haiku\n---\nThe command, with $ARGUMENTS'
	put kit/hooks/start.js 'console.log("The hook ran.")'
	put kit/hooks/hooks.json '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "node ${CLAUDE_PLUGIN_ROOT}/hooks/start.js"}]}]}}'
	cp "$MCP_SERVER" kit/server
	put kit/.mcp.json '{"mcpServers": {"db": {"command": "${CLAUDE_PLUGIN_ROOT}/server", "args": ["${COUNT:-3}"]}}}'
}

@test "a plugin's skills, agents, commands, hooks and servers all work, at the study's model and effort" {
	write_plugin
	start_model <<-'E'
		rules:
		  - {when: {prompt: 'The body of notes|^Help me'}, steps: [{say: From the subagent.}]}
		steps:
		  - {skill: 'kit:notes', optional: true}
		  - {call: Agent, input: {subagent_type: 'kit:helper', prompt: Help me., description: help}}
		  - {call: mcp__plugin_kit_db__t3, input: {text: hello}, optional: true}
		  - say: '{results} {prompt} {system} {tools}'
	E
	study "$CLAUDE" 'name: plain' 'name: kit, plugins: [kit], prompt: "/kit:go {target}"'
	exits 0 sweep --jobs 2
	output=$(answer kit)
	has "$output" 'From the subagent.'
	has "$output" 't3 heard hello'
	has "$output" 'The command, with /task/target'
	has "$output" 'The hook ran.'
	lacks "$(answer plain)" 'kit:notes:'
	has "$(answer plain)" $'Agent\nBash'
	same "$(jq -c '.request | [.model, .output_config.effort]' "$REQUESTS" | sort -u)" '["claude-sonnet-5-5","medium"]'
	exits 0 results --json
	same "$(json '.data.splits.dev.setups | map([.used_tool, .used_skill])[1], .kit.tool_calls')" $'[1,1]\n3'

	study "$CLAUDE" 'name: kit, plugins: [kit], may_change_model: true'
	exits 0 sweep --start-over
	has "$(jq -c '.request | [.model, .output_config.effort]' "$REQUESTS")" '["claude-opus-5-5","max"]'
	exits 0 results --json
	has "$(json '[.data.caveats[].kind]')" may_change_model
}

@test "a hook that cannot run breaks the set-up, and a kind of agent refuses by name what it cannot take" {
	write_plugin
	edit kit/hooks/hooks.json 's/node /no-such-runner /'
	start_model <<<'steps: [{say: Done.}]'
	study "$CLAUDE" 'name: kit, plugins: [kit]'
	exits 3 sweep
	has "$stderr" 'the hook SessionStart:startup cannot run in the sandbox'
	study "$API" 'name: kit, plugins: [kit]'
	exits 2 sweep
	has "$stderr" "an agent of kind api cannot take 'plugins'"
	study 'kind: COMMAND, command: [cat]' 'name: notes, instructions: notes/SKILL.md'
	exits 2 sweep
	has "$stderr" "takes 'instructions' only if its command has {instructions}"
}

@test "instructions, with what they import, and an addition to the system prompt reach only their set-up" {
	local agent
	put rules/CLAUDE.md 'Rule one. See @more/two.md'
	put rules/more/two.md 'Rule two.'
	start_model <<<"steps: [{say: '{system} {prompt}'}]"
	for agent in "$CLAUDE" "$API" 'kind: command, command: [sh, -c, "cat $0; echo $1", "{instructions}", "{system_prompt_add}"]'; do
		study "$agent" 'name: plain, prompt_add: "Mind ${SHOP}."' \
			'name: told, instructions: rules/CLAUDE.md, system_prompt_add: Be terse.'
		exits 0 sweep --jobs 2 --start-over
		has "$stderr" 'a prompt holds ${SHOP}, which is sent as it stands'
		same "$(answer told | grep -o 'Rule one\|Rule two\|Be terse' | sort | xargs)" 'Be terse Rule one Rule two'
		lacks "$(answer plain)" 'Rule one'
	done
	exits 0 pack away
	exits 0 --study away sweep --repeats 2
	exits 0 merge away/runs/test.sqlite
	echo 'Rule three.' >>rules/more/two.md
	exits 6 sweep
	has "$stderr" instructions
}

@test "every skill reaches the model: sixty of them, a linked one, a hidden one and one with no front matter" {
	local i
	for i in {1..60}; do
		put "many/s$i/SKILL.md" "---\ndescription: For topic$i. $(printf 'It covers many cases. %.0s' {1..35})\n---\nGo."
	done
	skill many/hidden 'user-invocable: false'
	put many/bare/SKILL.md '# Bare\nThe body of bare.'
	put outside/note.md 'The linked note.'
	ln -s ../../outside many/bare/refs
	start_model <<<"steps: [{skill: hidden}, {skill: bare}, {shell: cat ~/.claude/skills/bare/refs/note.md}, {say: '{result} {system} {prompt}'}]"
	study "$CLAUDE" "name: many, skills: [$(printf '%s, ' many/*)]"
	exits 0 sweep
	same "$(answer many | grep -o 'For topic[0-9]*' | sort -u | wc -l | tr -d ' ')" 60
	has "$(answer many)" 'The linked note.'
	has "$(answer many)" 'The body of hidden.'
	same "$(last_run .used_tool)" true

	rm -r outside
	exits 2 sweep
	has "$stderr" 'the link many/bare/refs leads nowhere'
}

@test "a skill that only people call is expanded where the prompt calls it, and else refused" {
	local agent
	skill manual 'disable-model-invocation: true'
	skill other
	start_model <<<"steps: [{say: '{system} {prompt}'}]"
	for agent in "$CLAUDE" "$API"; do
		study "$agent" 'name: t, skills: [manual, other], prompt: "/manual Explain {target}."'
		exits 0 sweep --start-over
		has "$(answer t)" 'The body of manual.'
		has "$(answer t)" 'other: About other: all of it'
		lacks "$(answer t)" '- manual:'
		same "$(last_run .used_tool)" true
		study "$agent" 'name: t, skills: [manual, other]'
		exits 2 sweep --start-over
		has "$stderr" "the model never sees the skill 'manual'"
	done
}

@test "beside a server, loading a skill is shown apart from use, with the tokens that presence costs" {
	start_model <<-'E'
		rules: [{when: {tool: mcp__}, steps: [{skill: notes, input_tokens: 1350}, {say: Done.}]}]
		steps: [{say: Done., input_tokens: 1000}]
	E
	study "$API" 'name: plain' 'name: both, skills: [notes], mcp: {test: {command: [./mcp-server]}}'
	exits 0 sweep
	exits 0 results --json
	same "$(json '.data.splits.dev.setups.both | [.used_tool, .used_skill, .presence_tokens]')" '[0,1,350]'
	exits 0 paper
	has "$(<paper/test/report.md)" 'changes the first request by 350 tokens'
}

@test "a server whose every call fails stops the sweep, and works with a writable copy for each run" {
	start_model <<<"steps: [{call: mcp__s__hello}, {say: '{result}'}]"
	study "$API" 'name: t, mcp: {s: {command: [bin/odd-server, writes], read: [bin]}}'
	exits 3 sweep --repeats 9
	has "$stderr" "every call of the MCP server 's' has failed, in 3 runs"
	has "$stderr" 'writable: true'
	exits 0 results --json
	same "$(json '[(.data.splits.dev.setups.t | .n, .tool_calls, .tool_errors, .tools[0].errors), .data.caveats[1].kind]')" \
		'[3,3,3,3,"tool_failing"]'
	exits 0 paper
	has "$(<paper/test/report.md)" '| t | mcp__s__hello | 3 | 3 | 3 |'

	study "$API" 'name: t, mcp: {s: {command: [bin/odd-server, writes], read: [bin], writable: true}}'
	exits 0 sweep --repeats 2 --start-over
	same "$(answer t)" $'from hello:x\nfrom hello:x'
	[[ ! -e bin/notes ]]
}

@test "tools that an agent cannot offer are named, and api gives the others legal names of their own" {
	start_model <<<"steps: [{say: '{tools}'}]"
	study "$CLAUDE" 'name: t, mcp: {s: {command: [bin/odd-server, names], tools: 4}}'
	exits 0 sweep
	has "$stderr" "these tools of the MCP server 's': a_b, xxx"
	exits 0 results --json
	has "$(json '.data.caveats[] | select(.kind == "tools_dropped") | .text')" 'xxx, either'
	study "$API" 'name: t, mcp: {s: {command: [bin/odd-server, names], tools: 4}}'
	exits 0 sweep --start-over
	same "$(answer t | grep mcp__ | sort -u | awk 'length <= 64' | wc -l | tr -d ' ')" 3

	start_model <<<"steps: [{call: mcp__s__hello}, {call: mcp__s__extra}, {say: '{result}'}]"
	study "$API" 'name: t, mcp: {s: {command: [bin/odd-server, grows]}}'
	exits 0 sweep --start-over
	same "$(answer t)" 'from extra:'
}

@test "a server with resources and no tools runs" {
	local agent
	start_model <<<"steps: [{call: ReadMcpResourceTool, input: {server: s, uri: 'doc://a'}}, {say: '{result}'}]"
	for agent in "$CLAUDE" "$API"; do
		study "$agent" 'name: t, mcp: {s: {command: [bin/odd-server, resources]}}'
		exits 0 sweep --start-over
		has "$(answer t)" 'the document'
		same "$(last_run .used_tool)" true
	done
}

@test "a pasted npx command is fetched once, and its version is recorded" {
	mkdir package
	cp "$MCP_SERVER" package/server
	put package/package.json '{"name": "@made/up", "version": "4.5.6", "bin": {"up": "server"}}'
	put .mcp.json '{"mcpServers": {"up": {"command": "npx", "args": ["-y", "./package", "3"], "disabled": false}}}'
	start_model <<<"steps: [{call: mcp__up__t3, input: {text: hi}}, {say: '{result}'}]"
	study "$API" 'name: t, mcp: .mcp.json'
	WITH+=(npm_config_offline=true npm_config_update_notifier=false)
	exits 0 sweep
	has "$stderr" Fetching
	exits 0 sweep --repeats 2
	lacks "$stderr" Fetching
	same "$(answer t)" $'t3 heard hi\nt3 heard hi'
	exits 0 paper
	has "$(<paper/test/report.md)" '@made/up 4.5.6'
}

@test "a pasted uvx command is installed by uv, and runs from its environment" {
	# This uv makes the environment, and puts the test's server in it.
	cat >bin/uv <<-E
		#!/bin/sh -e
		[ "\$1" != venv ] || exec python3 -m venv --without-pip "\$3"
		[ "\$6" = made-up==1.2 ]
		cp '$MCP_SERVER' "\${5%/*}/made-up"
		mkdir "\$("\$5" -c 'import site; print(site.getsitepackages()[0])')/made_up-1.2.dist-info"
	E
	chmod +x bin/uv
	start_model <<<"steps: [{call: mcp__up__t1, input: {text: hi}}, {say: '{result}'}]"
	study "$API" 'name: t, mcp: {mcpServers: {up: {command: uvx, args: [made-up@1.2]}}}'
	WITH+=("PATH=$PWD/bin:$(clean_path)")
	exits 0 sweep
	same "$(answer t)" 't1 heard hi'
	has "$(sql 'SELECT shape FROM shapes')" 'made_up 1.2'
}

@test "a program runs from behind a shim and from conda, and an editable install gets the line to add" {
	local site
	start_model <<<"steps: [{call: mcp__s__t1, input: {text: hi}}, {say: '{result}'}]"
	mkdir -p conda/{bin,lib,conda-meta} .pyenv/{bin,shims}
	echo 'int zero(void) { return 0; }' | cc -shared -fPIC -xc - -o conda/lib/libzero.so
	printf '%s\n' '#include <unistd.h>' 'int zero(void); int main(int n, char **v) { return execv("/bin/sh", v + zero()); }' |
		cc -xc - -o conda/bin/node -Lconda/lib -lzero '-Wl,-rpath,$ORIGIN/../lib'
	put .pyenv/bin/pyenv "#!/bin/sh\necho $PWD/conda/bin/node"
	put .pyenv/shims/node "#!/bin/sh\nexec $PWD/.pyenv/bin/pyenv exec node"
	chmod +x .pyenv/*/*
	study "$API" 'name: t, mcp: {s: {command: node, args: [mcp-server]}}'
	WITH+=("PATH=$PWD/.pyenv/shims:$(clean_path)")
	exits 0 sweep
	same "$(answer t)" 't1 heard hi'

	python3 -m venv --without-pip env
	site=$(env/bin/python -c 'import site; print(site.getsitepackages()[0])')
	put "$site/mine.pth" "$PWD/source"
	put "$site/mine-1.dist-info/direct_url.json" "{\"url\": \"file://$PWD/source\", \"dir_info\": {\"editable\": true}}"
	put source/mine.py ''
	study "$API" 'name: t, mcp: {s: {command: [env/bin/python, -m, mine]}}'
	exits 3 sweep --start-over
	has "$stderr" "add \`read: [\"$PWD/source\"]\` to the server"
}

@test "a plugin's credentials and its earlier trials reach no agent, pack or published folder" {
	write_plugin
	put kit/.env 'PASSWORD=in-the-dotenv'
	put kit/.env.example 'PASSWORD=fill-this-in'
	put kit/skills/notes-workspace/iteration-1/grading.json '{"text": "in-the-grading"}'
	put kit/.mcp.json '{"db": {"_docs": "A comment.", "command": "${CLAUDE_PLUGIN_ROOT}/server", "env": {"DB_KEY": "first0key1234567"}}}'
	start_model <<<'steps: [{shell: "grep -rh -e PASSWORD -e in-the -e DB_KEY ~/plugins"}, {say: "{result}"}]'
	mkdir kit/study && cd kit/study
	study "$CLAUDE" 'name: plain' 'name: kit, plugins: [../]'
	exits 0 sweep
	same "$(answer kit)" PASSWORD=fill-this-in
	touch ../.DS_Store
	edit ../.mcp.json s/first0/other0/
	exits 0 sweep --json
	same "$(json .data.started)" 0
	exits 0 publish ../../public
	exits 6 pack ../../away --dev-only
	has "$stderr" 'spells out the credential DB_KEY'
	edit ../.mcp.json 's/other0key1234567/${DB_KEY}/'
	WITH+=(DB_KEY=other0key1234567)
	exits 0 sweep --start-over
	exits 0 pack ../../away --dev-only
	same "$(grep -rl -e 'in-the-[dg]' -e 0key1234567 ../../away ../../public)" ''
}

@test "runs from before a script could be run are not pooled with later ones" {
	skill tally
	put tally/count.sh 'echo 7'
	start_model <<<'steps: [{say: Done.}]'
	study "$API" 'name: tool, skills: [tally]'
	exits 0 sweep
	chmod +x tally/count.sh
	exits 6 sweep --repeats 2
	has "$stderr" 'skills.tally.executable files from 0'
}

@test "an instruction file imports what Claude Code would" {
	local name
	for name in 'with space' bold part comma code; do
		put "md/$name.md" "Loaded $name"
	done
	put md/CLAUDE.md '@with\\ space.md, no: @with\\ space.md\n\n**@bold.md** @part.md#a\nSee @comma.md, and\n\n    @code.md'
	start_model <<<'steps: [{say: "{system}"}]'
	study "$API" 'name: notes, instructions: md/CLAUDE.md'
	exits 0 sweep
	same "$(answer notes | sed -n 's/^Loaded //p' | xargs)" 'with space bold part'
}
