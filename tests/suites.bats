#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
load servers

TOKEN=CLAUDE_CODE_OAUTH_TOKEN=made-up-token-0123456789

# enter_study PATH [AGENT]: the study that init writes for a tool, with the scripted model.
enter_study() {
	exits 0 init study --from "$1"
	cd study || return
	edit study.yaml "s|^agent: .*|agent: {${2:-kind: claude, model: claude-sonnet-5, base_url: '$MODEL'}}|"
	WITH=("$TOKEN")
}

# The lines CASE|SETUP|GRADER|PASSED|SCORED, and CASE|SETUP|SCORE, of the runs that did not fail.
our_verdicts() {
	sql "SELECT question, setup, entry, found, weight > 0 FROM grades JOIN findings USING (mark)
		WHERE grade != 'failed' AND (weight > 0 OR setup = 'tool');
		SELECT question, setup, printf('%.4f', coalesce(share, 1.0 * m.facts_found / m.facts))
		FROM grades g JOIN marks m ON m.id = g.mark WHERE g.grade != 'failed'" | sort
}

# plugin_eval PLUGIN: the same lines from the real command.
plugin_eval() {
	clean_env
	"${CLEAN[@]}" ANTHROPIC_API_KEY=made-up-key-0123456789 "ANTHROPIC_BASE_URL=$MODEL" \
		CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 claude plugin eval "$1" --no-publish \
		--trust-plugin --scaffold --allow-tools Write --model claude-sonnet-5 \
		--judge-model claude-sonnet-5 --runs 1 --threshold 0 --output-dir "$PWD/out" \
		--json result.json </dev/null >eval.log 2>&1 || fail "$(<eval.log)"
	jq -r '.cases[] | .name as $case | (["with", "tool"], ["without", "none"]) as [$arm, $setup] |
		.arms[$arm][0] | select(.error == null) | "\($case)|\($setup)|" + (.score | tostring),
		(.graders[] | "\($case)|\($setup)|\(.name)|\(if .passed then 1 else 0 end)|\(if .scored == false then 0 else 1 end)")' \
		result.json | awk -F '|' -v OFS='|' 'NF == 3 { $3 = sprintf("%.4f", $3) } 1' | sort
}

@test "the verdicts and scores are those of claude plugin eval, but a run that failed is failed" {
	local theirs
	need_tool claude
	cp -R "$ROOT/tests/fixtures/harbour" .
	start_model <harbour/script.yaml
	theirs=$(plugin_eval harbour)
	same "$(wc -l <<<"$theirs" | tr -d ' ')" 32
	same "$(jq -c '[.cases[] | select(.name == "stuck") | .arms[][0].score]' result.json)" '[1,1]'

	enter_study harbour
	exits 0 sweep --jobs 2
	has "$stderr" 'judge --pending'
	exits 0 judge --pending
	same "$(our_verdicts)" "$theirs"
	same "$(sql "SELECT DISTINCT outcome, grade FROM grades JOIN all_runs r ON r.id = run WHERE r.question = 'stuck'")" \
		'turn_limit|failed'

	# An edited grader marks again, and reruns nothing.
	edit ../harbour/evals/today/graders/ends-there.md 's/noon)\$/noon)/'
	exits 0 sweep
	exits 0 results --json
	same "$(json '[.data.runs.all, .data.splits.dev.setups.tool.right, .data.caveats[].kind]')" '[6,1,"scripted","model_labelled"]'
	exits 0 paper
	has "$(<paper/study/report.md)" '| tool | harbour (plugin) | harbour | 2.1.0 |'
	has "$(<paper/study/report.md)" 'stuck: seconds 300; turns 2; tools Read, Glob'
	exits 0 publish ../public
	exits 0 --study ../public paper --check
}

# add_case NAME GRADER [MORE]
add_case() {
	put "plugin/evals/$1/case.yaml" "schema_version: '1.1'\nname: $1\nexecution: {prompt: Say $1.}\ngraders: [{name: g, $2}]\n${3:-}"
}

# A plugin whose study runs `cat` or the like in place of an agent.
plain_study() {
	put study.yaml "format: 1\nname: s\nagent: {kind: command, command: [bash, -c, '$1']}\nsetups: [{name: a}]\nquestions: [{from: plugin${2:+, $2}}]"
}

@test "what is not supported is named case by case, and a fault is refused before any run" {
	add_case fine 'type: regex, pattern: hello'
	add_case resumed 'type: regex, pattern: a' 'context: {history_file: old.jsonl}'
	add_case mocked 'type: regex, pattern: a'
	put plugin/evals/mocked/mocks/server/tool.md result
	add_case compared 'type: baseline, baseline_file: old.jsonl, criteria: Good.'
	add_case behind 'type: regex, pattern: "(?<=a+)b"'
	plain_study 'echo hello'
	exits 0 sweep
	has "$stderr" "resumed is left out: 'history_file' is not supported"
	has "$stderr" 'mocked is left out: mocks are not supported'
	has "$stderr" "compared is left out: its grader 'g': the type 'baseline' is not supported"
	has "$stderr" "behind is left out: its grader 'g': PCRE2 would read its lookbehind otherwise"
	exits 0 results --json
	same "$(json '[.data.splits.dev.setups.a.right, (.data.left_out | length)]')" '[1,4]'

	add_case bad 'type: regex, pattern: "(?i)a", match: not_contains'
	add_case misspelt 'type: regex, patern: a'
	exits 2 sweep
	has "$stderr" 'bad/case.yaml:4: the pattern is not valid in JavaScript'
	has "$stderr" "misspelt/case.yaml:4"
}

@test "folders, fixtures, variables, tags and limits carry over, also into a pack" {
	add_case look 'type: regex, pattern: "one\\\\ntwo\\\\nthree"' \
		'tags: [quick]\ncontext: {add_dirs: [fixture], scaffold_script: make.sh}'
	put plugin/evals/look/prompt.md '---\nenv: {EVAL_WORD: three}\ntimeout_seconds: 1\n---'
	put plugin/evals/look/fixture/a.txt one
	put plugin/evals/shared/b.txt two
	put plugin/evals/look/make.sh 'cp "$(dirname "$0")/../shared/b.txt" .; ! grep -r "schema[_]version" ~'
	add_case other 'type: regex, pattern: a'
	plain_study 'cat fixture/a.txt b.txt; echo $EVAL_WORD' 'tags: quick'
	exits 0 pack away
	run ! grep -r 'two.*three' away
	exits 0 --study away sweep
	exits 0 merge away/runs/s.sqlite
	same "$(sql 'SELECT question, grade FROM grades')" 'look|right'

	plain_study 'sleep 30' 'tags: quick'
	exits 0 sweep --start-over
	same "$(sql 'SELECT outcome FROM counted_runs')" time_limit
}

@test "the graders are out of the agent's sight, and so is a study inside the plugin" {
	need_tool claude
	cp -R "$ROOT/tests/fixtures/harbour" .
	cd harbour
	start_model <<<"steps: [{shell: 'find -L ~/plugins -type f | sort'}, {say: '{result}'}]"
	enter_study .
	edit study.yaml 's/^    # heldout.*/    tools: [Bash]/'
	exits 0 sweep --question today --setup tool
	same "$(sql 'SELECT answer FROM all_runs' | sed 's|.*/harbour/||')" \
		$'.claude-plugin/plugin.json\nscript.yaml\nskills/tides/SKILL.md'
	echo 'sandbox: {read: [../evals]}' >>study.yaml
	exits 2 sweep --start-over
}

@test "a call of the plugin's own server or skill is never scored against the baseline" {
	put plugin/.mcp.json "{\"db\": {\"command\": \"$MCP_SERVER\"}}"
	put plugin/.claude-plugin/plugin.json '{"name": "shop"}'
	add_case only 'type: tool_used, tool: mcp__plugin_shop_db__t1'
	need_tool claude
	start_model <<<'steps: [{call: mcp__plugin_shop_db__t1, optional: true}, {say: Done.}]'
	enter_study plugin
	exits 0 sweep --jobs 2
	exits 0 results --json
	same "$(json '.data.splits.dev.setups | map([.right, .unscored[0].fired])')" '[[1,0],[1,1]]'
}

@test "a skill's evals.json runs, and its reader is shown the calls and the files" {
	put notes/SKILL.md '---\nname: notes\ndescription: Keeps notes.\n---\nKeep notes.'
	put notes/evals/files/in.txt 'forty-two'
	cat >notes/evals/evals.json <<-'E'
		{"skill_name": "notes", "evals": [
		  {"id": 1, "prompt": "Copy the file.", "files": ["evals/files/in.txt"],
		   "expectations": ["out.txt has the number."], "assertions": [{"id": "brief", "description": "It is brief."}]},
		  {"id": 2, "prompt": "Say hello.", "expected_output": "A greeting."}]}
	E
	start_model <<-'E'
		steps: [{shell: 'cat evals/files/in.txt >out.txt; ls -R ~/skills'}, {say: '{prompt} {result}'}]
	E
	enter_study notes "kind: api, model: small, base_url: '$MODEL'"
	exits 0 sweep --setup tool
	has "$(sql 'SELECT answer FROM all_runs')" 'Input files: evals/files/in.txt'
	lacks "$(sql 'SELECT answer FROM all_runs')" evals.json
	exits 0 review --pending --export sheet.csv
	has "$(<sheet.csv)" $'out.txt, as the run left it]\nforty-two'
	same "$(grep -c 'It is brief\|has the number\|A greeting' sheet.csv)" 3
}

@test "init writes a study for an MCP configuration or an instruction file, and names what is neither" {
	put tool/.mcp.json "{\"mcpServers\": {\"db\": {\"type\": \"stdio\", \"command\": \"$MCP_SERVER\", \"args\": [\"3\"]}}}"
	put tool/CLAUDE.md 'Be brief.'
	exits 0 init one --from tool/.mcp.json
	has "$(<one/study.yaml)" 'mcp: "../tool/.mcp.json"'
	has "$stderr" 'fill in questions.csv'
	exits 0 --study one plan
	exits 0 init two --from tool/CLAUDE.md
	has "$(<two/study.yaml)" 'instructions: "../tool/CLAUDE.md"'
	mkdir empty
	exits 2 init three --from empty
	has "$stderr" 'is no plugin'
	[[ ! -e three ]]
}
