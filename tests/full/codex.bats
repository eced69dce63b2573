#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# The real Codex CLI, in the sandbox, against the scripted model.
load ../helpers
load ../servers
load ../agents

# Codex calls the tools of this model from JavaScript, and those of gpt-5.5 directly.
CODEX='kind: codex, model: gpt-6.2-sol'

setup() {
	need_tool codex
	enter_scratch
}

@test "each set-up gets its own tools" {
	check_setups "$CODEX"
	same "$(last_run .cli_version)" "$(jq -r '.devDependencies["@openai/codex"]' "$ROOT/tests/tools/package.json")"
	same "$(jq -sc 'map(.deferred[], .request.reasoning.effort) | unique' "$REQUESTS")" '["medium"]'
}

@test "with tool search, a server's tools are loaded on demand" {
	check_setups 'kind: codex, model: gpt-5.5, tool_search: true'
	has "$(<"$REQUESTS")" tool_search_output
	has "$(<"$REQUESTS")" 'notes/SKILL.md)'
}

@test "instructions and an addition to the system prompt reach the model" {
	start_model <<<"steps: [{say: '{system} {prompt}'}]"
	echo 'Rule one.' >rules.md
	study "$CODEX" 'name: told, instructions: rules.md, system_prompt_add: Be terse.'
	exits 0 sweep
	has "$(last_run .answer)" 'Rule one.'
	has "$(last_run .answer)" 'Be terse.'
}

@test "faults get their outcomes" {
	check_outcomes "$CODEX"
}

@test "the key is out of the shell's environment and of every command line" {
	check_key_is_hidden "$CODEX"
}

@test "the operator's own instructions, skills and settings never show" {
	local home=$BATS_TEST_TMPDIR/home
	start_model <<<'steps: [{say: hi}]'
	study "$CODEX"
	mkdir -p "$home"/{.codex,.agents/skills/planted}
	printf -- '---\nname: planted\ndescription: planted\n---\n' >"$home/.agents/skills/planted/SKILL.md"
	echo 'developer_instructions = "planted"' >"$home/.codex/config.toml"
	echo planted | tee AGENTS.md >"$home/.codex/AGENTS.md"
	exits 0 sweep
	lacks "$(<"$REQUESTS")" planted
	lacks "$(<"$REQUESTS")" '/SKILL.md)'
	same "$(last_run .flags)" '[]'
}

@test "a server that passes the probe and then fails to start breaks the set-up" {
	start_model <<<'steps: [{say: hi}]'
	cat >fickle <<-'E'
		#!/bin/sh
		read -r hello
		case $hello in *codex*) exit 1 ;; esac
		{ echo "$hello" && cat; } | "$1"
	E
	chmod +x fickle
	study "$CODEX" 'name: broken, mcp: {test: {command: [./fickle, ./mcp-server]}}'
	exits 3 sweep
	same "$(last_run .outcome)" setup_broken
	same "$(<"$REQUESTS")" ''
}
