#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
load helpers
load report_helpers

setup() {
	enter_scratch
	make_records
	exits 0 import source --into .
}

@test "the CSV imports again with the same results" {
	exits 0 results --json
	filter='.data.splits | del(.. | .right_first_key?, .doubtful?)'
	expected=$(json "$filter")
	reastudy export >runs.csv
	exits 0 import runs.csv --into again
	lacks "$stderr" warning
	echo "$PUBLISHED_RULES" >>again/study.yaml
	exits 0 --study again results --json
	same "$(json "$filter")" "$expected"
}

@test "a reply is never a formula" {
	exits 0 export
	has "$output" "\"'=It tries 7 times.\""
}

@test "controls and scripted runs keep their labels through a CSV" {
	reastudy export --public | awk 'NR == 3 { sub(/,imported,/, ",control,") }
		NR == 5 { sub(/,imported,/, ",scripted,") } 1' >runs.csv
	exits 0 import runs.csv --into again
	exits 0 --study again results --json
	same "$(json '.data.runs | [.control, .scripted, .imported]')" '[1,1,5]'
}

@test "JSON Lines has every run, counted or not, with its steps" {
	exits 0 export --format jsonl
	same "$(json -s '[length, (map(select(.counted)) | length)]')" '[7,5]'
	same "$(json 'select(.used_tool) | [.grade, .tools, [.steps[].kind]]')" \
		'["wrong",{"Bash":2,"mcp__x__open":1},["call","call","call","text","text"]]'
}

@test "a trajectory folds each result into the step that made the call" {
	sql "DELETE FROM steps WHERE run = 2;
	     INSERT INTO steps (run, seq, at_ms, kind, message, call, tool, is_error, text) VALUES
	     (2, 1, 0, 'prompt', NULL, NULL, NULL, 0, 'Explain.'),
	     (2, 2, 1500, 'thinking', 'm1', NULL, NULL, 0, 'Hm.'),
	     (2, 3, 1600, 'call', 'm1', 'c1', 'Bash', 0, '{\"command\": \"ls\"}'),
	     (2, 4, 1700, 'result', NULL, 'c1', NULL, 0, 'target'),
	     (2, 5, 1800, 'call', 'm1', 'c2', 'Bash', 0, 'not JSON'),
	     (2, 6, 2000, 'text', 'm2', NULL, NULL, 0, 'Done.'),
	     (2, 7, 2100, 'result', NULL, 'c2', NULL, 1, 'late'),
	     (2, 8, 2200, 'result', NULL, 'c9', NULL, 0, 'stray')"
	exits 0 export --format atif --into out
	output=$(<out/atif/2.json)
	same "$(json '[.schema_version, [.steps[] | .step_id, .source, .message]]')" \
		'["ATIF-v1.7",[1,"user","Explain.",2,"agent","",3,"agent","Done.",4,"system",""]]'
	same "$(json '.steps[1] | [.timestamp, .reasoning_content, .tool_calls[].arguments,
		(.observation.results[] | .source_call_id, .content), .extra.failed_tool_call_ids]')" \
		'["2026-10-18T09:30:01.500Z","Hm.",{"command":"ls"},{"input":"not JSON"},"c1","target","c2","late",["c2"]]'
	same "$(json '.final_metrics | [.total_prompt_tokens, .total_cached_tokens, .total_steps]')" '[100,90,4]'
}

@test "a public export has no reply, transcript, key or host" {
	exits 0 export --into private
	exits 0 export --into public --public
	same "$(echo public/*)" "public/runs.csv public/runs.jsonl"
	for secret in "seven times" "Let me look" SEVEN "Limit reached" desk; do
		grep -rq "$secret" private
		run -1 grep -r "$secret" public
	done
	exits 2 export --into private --public
	has "$stderr" "private is not empty"
	exits 2 export --public --format atif
}

@test "bad options are refused, and a missing key only warns" {
	exits 2 export --format xml
	has "$stderr" "not 'xml'"
	exits 2 export --format keys
	rm keys/a.yaml
	exits 0 export
	has "$stderr" warning
}

@test "a private export holds the keys made from a seed, but not the seed" {
	mkdir seeded && cd seeded
	cat >study.yaml <<-EOF
		extends: $ROOT/hard-controls.yaml
		setups: [{name: strings}]
		questions: [{id: tally-clean, target: tally-clean, ask: {line_weight: a, word_weight: b, undocumented: c}}]
	EOF
	exits 0 build --seed 918273645546372
	exits 0 sweep --no-sandbox
	exits 0 export --into out
	[[ -s out/keys/tally-clean.v1.yaml ]]
	grep -rq 918273645546372 runs
	run -1 grep -r 918273645546372 out
}

@test "a model's path is cut to its name in a public export and in the paper" {
	printf 'question,setup,repeat,grade,model\nq,a,1,right,/home/some one/models/7b.gguf\n' >local.csv
	exits 0 import local.csv --into local
	exits 0 --study local export --public --into public
	exits 0 --study local paper
	has "$(<public/runs.csv)" .../7b.gguf
	has "$(cat local/paper/*/report.md)" .../7b.gguf
	same "$(grep -rl 'some one' public local/paper/*/{numbers.json,report.*,claims.md})" ''
}
