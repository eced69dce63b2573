# shellcheck shell=bash disable=SC2154 # bats sets $output
# Small studies for the tests of results, import and export.

# rows QUESTIONS SETUP GRADE SECONDS [FIRST [SPLIT]]: CSV rows, one run to a question.
rows() {
	local i first=${5:-1}
	for ((i = first; i < first + $1; i++)); do
		echo "q$i,${6:-dev},$2,1,$3,$(($4 + i % 7))"
	done
}

# import_rows: makes the working folder a study of the rows on standard input.
import_rows() {
	{
		echo "question,split,setup,repeat,grade,seconds${1:+,$1}"
		cat
	} >runs.csv
	exits 0 import runs.csv --into .
}

# record FILE QUESTION SETUP SPLIT REPLY [JSON]: one run in a folder of records.
record() {
	mkdir -p "source/results/$(dirname "$1")"
	jq -n --arg target "$2" --arg arm "$3" --arg split "$4" --arg reply "$5" \
		--argjson more "${6:-null}" '
		{$target, $arm, $split, model: "m1", claude_version: "2.0", rea_version: null,
		 machine: "desk", date: "2026-10-18 09:30", wall_s: 20.5, exit: 0,
		 tools_used: {Bash: 2}, mcp_servers: [], skills_loaded: [],
		 raw: {type: "result", subtype: "success", is_error: false, num_turns: 3,
		       total_cost_usd: 0.1, result: $reply,
		       usage: {input_tokens: 10, cache_read_input_tokens: 90, output_tokens: 5}}}
		* ($more // {})' >"source/results/$1"
}

# A folder of records, ./source, with two versions of its keys.
make_records() {
	local footer=$'\n{"confidence": 0.9, "could_not_determine": ["the PIN"]}'
	record raw/dev/none/a.json a none dev "It tries seven times, then exits 3.$footer"
	record raw/dev/none/a.r2.json a none dev "Still waiting." '{"repeat": 2, "wall_s": 700}'
	record raw/dev/none/a.r4.json a none dev "=It tries 7 times." '{"repeat": 4}'
	record raw/dev/tool/a.json a tool dev "It uses MD5, tries 7 times and exits 3." \
		'{"tools_used": {"mcp__x__open": 1}, "assistant_texts": ["Let me look."]}'
	record raw/heldout/none/b.json b none heldout "It prints a greeting."
	record raw/heldout/tool/b.json b tool heldout "It prints héllo"
	record failed-heldout/tool/b.json b tool heldout "Limit reached" \
		'{"raw": {"is_error": true, "api_error": "usage_limit_reached"}}'
	mkdir source/targets
	echo '[{"target": "a", "arm": "none", "repeat": 2, "reason": "stalled"}]' \
		>source/results/exclusions.json
	echo '{"runs": [{"target": "b", "arm": "none", "script": "wrong", "eye": "right", "note": ""}]}' \
		>source/results/heldout-eye-audit.json
	echo '{"dev": ["a"], "heldout": ["b"]}' >source/targets/split.json
	cat >source/targets/keys.json <<-'EOF'
		{"targets": {
		 "a": {"required": [{"id": "tries", "any_of": ["\\b7\\b", "SEVEN"]},
		                    {"id": "exit code", "any_of": ["exits.{,3}3"]}],
		       "forbidden": ["md5"], "unknowns_footer": ["pin"], "summary": "a note"},
		 "b": {"required": [{"id": "word", "any_of": ["h\\u00e9llo\\Z"]}], "forbidden": []}}}
	EOF
	sed 's/, "SEVEN"//' source/targets/keys.json >source/targets/keys.v1.json
}
