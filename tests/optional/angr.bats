#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
# examples/angr, with the real Claude Code CLI in the sandbox: `make test-angr`.
load ../helpers
load ../servers

@test "Claude Code gets a target's decompiled code from angr" {
	local python=$TOOLS/optional/python/bin name
	need_tool claude
	[[ -x $python/python3 ]] || skip "Python 3.12 is not installed; run make test-angr"
	start_model <<-'E'
		steps:
		  - {call: mcp__angr__load_binary, input: {binary_path: /task/target}}
		  - call: mcp__angr__get_cfg
		    capture: &id '"project_id": ?"(?<id>\w+)'
		    input: {project_id: '{id}'}
		  - {call: mcp__angr__decompile_function, capture: *id, input: {project_id: '{id}', name: main}}
		  - say: '{result}'
	E
	cat >study.yaml <<-E
		extends: $ROOT/examples/angr/study.yaml
		agent: {kind: claude, model: claude-sonnet-5-5, tool_search: true, base_url: "$MODEL"}
		questions: [{id: t01, target: t01, split: dev}]
	E
	WITH=("PATH=$(clean_path | sed "s|:|:$python:|")" ANTHROPIC_API_KEY=made-up-key)
	for name in PIP_INDEX_URL PIP_CERT SSL_CERT_FILE; do
		[[ -z ${!name:-} ]] || WITH+=("$name=${!name}")
	done
	exits 0 sweep --setup angr
	exits 0 runs --json
	same "$(json '.data.runs[0] | [.outcome, .used_tool]')" '["answered",true]'
	output=$(json '.data.runs[0].answer | fromjson.code')
	has "$output" 'strlen('
	has "$output" '"KRV-"'
}
