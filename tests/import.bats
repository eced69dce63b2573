#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr
load helpers
load report_helpers

CLEAN_CSV='question,tier,split,setup,repeat,seconds,turns,cost_usd,confidence,tools,grade,reviewed_grade,named_unknown,set_aside
a,easy,dev,none,1,10.5,3,0.125,0.9,Bash:2,right,,yes,
a,easy,dev,tool,1,700,1,0.25,,Bash:1,,,,stalled
a,easy,dev,tool,2,21,6,1.250,0.8,Bash:1;mcp__x__open:2,partial,right,no,
b,hard,heldout,none,1,12,,,,,failed,,,'

results_of() {
	reastudy import "$1" --into "$1.d" >/dev/null && reastudy --study "$1.d" results --json
}

# refused TEXT MESSAGE: a file of that text is refused, and nothing is left.
refused() {
	printf '%s\n' "$1" >bad.csv
	exits 2 import bad.csv --into new
	has "$stderr" "$2"
	[[ ! -e new ]]
}

@test "the published study's runs give its expected results" {
	need_shared
	exits 0 import "$SHARED/published-study/runs.csv" --into .
	echo "$PUBLISHED_RULES" >>study.yaml
	exits 0 results --json
	# shellcheck disable=SC2016
	same "$(json --slurpfile want "$SHARED/published-study/expected.json" '
		.data as $got | $want[0] | [paths(scalars) as $path
		| getpath($path) as $expected | ($got | getpath($path)) as $value
		| (1e-5 * ($expected | numbers) // null) as $slack
		| {$path, $expected, $value,
		   good: (if $slack then ($value - $expected | fabs) <= $slack else $value == $expected end)}]
		| [length > 250, map(select(.good | not))]')" '[true,[]]'
	same "$(json '.data.splits.dev.setups.rea.by_tier | map_values([.used_tool, .n])')" \
		'{"harder":[7,21],"build-info":[3,3],"easy":[1,21]}'
	same "$(json '[.data.runs.imported, (.data.set_aside | length)]')" '[153,2]'
}

@test "grades stay as given, and the runs are labelled imported" {
	echo "$CLEAN_CSV" >runs.csv
	exits 0 import runs.csv --into . --json
	same "$(json '.data | [.runs, .set_aside, .marked_again]')" '[4,1,0]'
	exits 0 results --json
	same "$(json '.data.splits.dev.setups.tool
		| [.n, .partial, .right_reviewed, .used_tool, .with_unknown, .named_unknown]')" \
		'[1,1,1,1,1,0]'
	same "$(json '.data.splits.heldout.setups.none | [.failed, .wrong, .turns.mean]')" '[1,0,null]'
	same "$(sql 'SELECT DISTINCT source FROM all_runs')" imported
	same "$(sql 'SELECT count(*) FROM tool_calls WHERE watched AND arguments IS NULL')" 2
	exits 0 results
	has "$output" "came by import"
}

@test "a file as spreadsheets save it reads as the clean one" {
	echo "$CLEAN_CSV" >clean.csv
	{
		printf '\xEF\xBB\xBFMy runs;;;\r\n;;;\r\n'
		sed -E 's/(Bash:1;[^,]*)/"\1"/; y/,./;,/; 1s/setup/Set-up/; s/right/Right/; s/$/\r/' clean.csv
		printf ';;;\r\n'
	} >german.csv
	tr , '\t' <clean.csv | iconv -f UTF-8 -t UTF-16 >unicode.csv
	awk -F, -v OFS=, '{ held = $1; $1 = $11; $11 = held; print }' clean.csv >swapped.csv
	expected=$(results_of clean.csv)
	has "$expected" '"total":1.25'
	for file in german unicode swapped; do
		same "$(results_of $file.csv)" "$expected"
	done
}

@test "a bad file is refused with line and cause, and nothing is half imported" {
	refused "${CLEAN_CSV/10.5/ten}" "bad.csv:2: 'seconds' must be a number, not 'ten'"
	refused "${CLEAN_CSV/10.5/-1}" "bad.csv:2: 'seconds' must be a number from 0"
	refused "${CLEAN_CSV/0.9/90}" "bad.csv:2: 'confidence' must be a number from 0 to 1"
	refused "${CLEAN_CSV/partial/good}" "bad.csv:4: 'grade' must be right, partial, wrong or failed"
	refused "${CLEAN_CSV/stalled/}" "bad.csv:3: this run has no grade"
	refused "${CLEAN_CSV/heldout/test}" "bad.csv:5: 'split' must be dev or heldout"
	refused "${CLEAN_CSV/Bash:2/Bash:many}" "bad.csv:2: 'tools' must be NAME:COUNT"
	refused "${CLEAN_CSV/Bash:2/Bash:99999999}" "bad.csv:2: a run may have at most 10000 tool calls"
	refused "${CLEAN_CSV/b,hard/..\/b,hard}" "bad.csv:5: '../b' cannot name a question"
	refused "${CLEAN_CSV/b,hard/a,easy}" "bad.csv:5: the question 'a' has another split at bad.csv:2"
	refused "${CLEAN_CSV/tool,2/Tool,2}" "bad.csv:4: the set-up 'Tool' is also spelt 'tool'"
	refused "${CLEAN_CSV/tool,2/none,1}" "bad.csv:4: repeat 1 of a under none is also at bad.csv:2"
	refused $'question,setup,grade,counted\na,b,right,no' "bad.csv:2: 'counted' disagrees"
	refused "${CLEAN_CSV%%$'\n'*}" "bad.csv:1: no runs follow the header"
	refused "${CLEAN_CSV/,grade,/,mark,}" "bad.csv:1: the header lacks the column 'grade'"
}

@test "a column that is not read gets a warning" {
	echo "${CLEAN_CSV/seconds/secnds}" >runs.csv
	exits 0 import runs.csv --into new
	has "$stderr" "the column 'secnds' is not read; the nearest known one is 'seconds'"
}

@test "import replaces nothing, and needs --into" {
	echo "$CLEAN_CSV" >runs.csv
	exits 2 import runs.csv
	has "$stderr" "--into DIR"
	echo mine >study.yaml
	exits 2 import runs.csv --into .
	same "$(cat study.yaml) $(shopt -s dotglob && echo *)" "mine runs.csv study.yaml"
}

@test "the baseline comes first, and a tier stays text" {
	printf '%s\n' question,setup,grade,tier 'no,tool,right,"}: [""x"" #"' 'no,none,wrong,"}: [""x"" #"' >runs.csv
	exits 0 import runs.csv --into one
	exits 0 --study one results --json
	same "$(json '.data.splits.dev.setups | [keys_unsorted, (.none.by_tier | keys)]')" \
		'[["none","tool"],["}: [\"x\" #"]]'
	exits 0 import runs.csv --into two --baseline tool --name mine
	exits 0 --study two results --json
	same "$(json '.data | [.study, (.splits.dev.setups | keys_unsorted)]')" '["mine",["tool","none"]]'
	exits 2 import runs.csv --into three --baseline other
}

@test "a folder of records is marked again with its own keys, old and new" {
	make_records
	exits 0 import source --into . --json
	same "$(json '.data | [.runs, .set_aside, .uncounted, .marked_again]')" '[7,1,1,5]'
	exits 0 results --json
	same "$(json '.data.splits.dev.setups.none
		| [.n, .right, .partial, .right_first_key, .named_unknown, .confidence.max]')" \
		'[2,1,1,0,1,0.9]'
	same "$(json '.data.splits.dev.setups.tool | [.wrong, .overclaimed, .used_tool]')" '[1,1,1]'
	same "$(json '.data.splits.heldout | [.setups[] | .right, .right_reviewed], .review.too_strict')" \
		$'[0,1,1,1]\n1'
	same "$(json '[.data.uncounted[].outcome, .data.set_aside[].reason]')" '["usage_limit","stalled"]'
}

@test "a bad folder of records is refused by file, and nothing is left" {
	mkdir empty
	exits 2 import empty --into new
	has "$stderr" "holds no results/raw"
	make_records
	cp -R source good
	for fault in 'targets/keys.json|s/md5/md(5/|targets/keys.json: a: forbidden-1' \
		'targets/keys.json|s/"b"/"c"/|has no key for b' \
		'targets/split.json|s/"a"/"b"/|lists b as dev' \
		'results/exclusions.json|s/2/9/|entry 1: there is no record of repeat 9' \
		"results/raw/dev/none/a.json|s/20.5/\"slow\"/|a.json: 'wall_s' must be a number" \
		'results/raw/dev/none/a.json|3q|a.json: this is not valid JSON'; do
		IFS='|' read -r file change message <<<"$fault"
		cp -R good/. source
		edit "source/$file" "$change"
		exits 2 import source --into new
		has "$stderr" "$message"
		[[ ! -e new ]]
	done
}

@test "a table past the limit on rows is refused by name, and nothing is written" {
	{ echo question,setup,grade && yes q,s,right | head -n 500001; } >large.csv
	exits 2 import large.csv --into large
	has "$stderr" 'at most 500000 rows'
	[[ ! -e large ]]
}
