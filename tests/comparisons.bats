#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# How set-ups are compared. tests/unit/verdicts.c has the simulations.
load helpers
load study
load report_helpers

# import_csv HEADER: makes the working folder a study of the rows on standard input.
import_csv() {
	{ echo "$1" && cat; } >runs.csv
	exits 0 import runs.csv --into .
}

pairs() {
	exits 0 results --json
	json ".data.splits.dev.accuracy_comparisons | map($1)"
}

# Seven questions on which b and c are right, and a is not.
seven_gains() {
	import_rows < <(rows 7 a wrong 10 && rows 7 b right 10 && rows 7 c right 10 && rows 7 d wrong 10)
}

@test "clusters, missing cells and crashes give the reference's figures" {
	need_shared
	exits 0 import "$SHARED/statistics/runs.csv" --into .
	exits 0 results --json
	same "$(json --slurpfile want "$SHARED/statistics/expected.json" '
		.data.splits.dev as $got | [$want[0].splits.dev | to_entries[] | .key as $list | .value[]
		| . as $row | ($got[$list][] | select(.a == $row.a and .b == $row.b
			and .metric == ($row.metric // "accuracy"))) as $found
		| paths(type != "object" and type != "array") as $path
		| getpath($path) as $expected | ($found | getpath($path)) as $value
		| if $expected | type != "number" then $value == $expected
		  elif $path | index("difference_bounds") then ($value - $expected | fabs) <= 0.003
		  else ($value - $expected | fabs) <= 1e-5 * ($expected | fabs) end]
		| [length > 90, all]')" '[true,true]'
	expected=$(json .data.splits.dev.accuracy_comparisons)
	reastudy export >again.csv
	exits 0 import again.csv --into again
	exits 0 --study again results --json
	same "$(json .data.splits.dev.accuracy_comparisons)" "$expected"
}

@test "only declared pairs are tested, and a primary one is not corrected" {
	seven_gains
	local filter='[.a + .b, .standing, .holm_p, .test_verdict]'
	same "$(pairs "$filter | select(.[0] == (\"ab\", \"bc\"))")" \
		'[["ab","declared",0.046875,"higher"],["bc",null,null,null]]'
	printf '%s\n' 'compare: [[d, c], [a, d]]' 'rules: {primary: {setup: b}}' >>study.yaml
	same "$(pairs "$filter | select(.[1])")" \
		'[["ab","primary",0.015625,"higher"],["ad","secondary",1,"no clear difference"],["dc","secondary",0.03125,"higher"]]'
	exits 0 paper
	has "$(cat paper/*/report.md)" '- **Primary:** *b* was more accurate than *a*: +100.0 points'
	has "$(cat paper/*/report.md)" '- Secondary: *c* was more accurate than *d*'
	has "$(cat paper/*/report.md)" 'No freeze shows that it was chosen before'
}

@test "a bad pair or primary is refused at its line" {
	seven_gains
	cp study.yaml clean
	while IFS='|' read -r field message; do
		{ cat clean && printf '%b\n' "$field"; } >study.yaml
		exits 2 results
		has "$stderr" "$message"
		has "$stderr" "study.yaml:"
	done <<-'E'
		compare: [a, b]|a list of pairs
		compare: [[a, z]]|no set-up 'z'
		compare: [[a, a]]|with itself
		compare: [[a, b], [b, a]]|compared twice
		rules: {primary: {setup: a}}|with itself
		rules: {primary: {setup: b, score: fast}}|score
		compare: [[b, a]]\nrules: {primary: {setup: b, against: a}}|other way round
	E
}

@test "the share of facts can be the primary score" {
	import_csv question,setup,grade,facts,facts_found < <(for q in {1..8}; do
		echo "q$q,none,partial,4,2" && echo "q$q,tool,partial,4,3"
	done)
	same "$(pairs '[.test_verdict, .facts.difference]')" '[["no clear difference",0.25]]'
	echo 'rules: {primary: {setup: tool, against: none, score: facts}}' >>study.yaml
	same "$(pairs '[.test_verdict, .difference, .holm_p, .facts.holm_p]')" '[["higher",0,null,0.0078125]]'
	exits 0 paper
	has "$(cat paper/*/report.md)" 'more accurate than *none*, by the share of facts: +25.0 points'
}

@test "questions of a cluster count once, unless there is only one" {
	seven_gains
	edit study.yaml 's/id: "*q[1-4]"*,/& cluster: one,/'
	same "$(pairs '[.questions, .units]' | jq -c '.[0]')" '[7,4]'
	edit study.yaml 's/id: "*q[5-7]"*,/& cluster: one,/'
	same "$(pairs '[.questions, .units]' | jq -c '.[0]')" '[7,7]'
	exits 0 results
	has "$(tr -s '\n ' ' ' <<<"$output")" "on one, so the results hold for that one target"
}

@test "no sentence has a word that its number contradicts" {
	import_csv question,setup,repeat,grade,seconds < <(
		for r in {1..5}; do echo "a,none,$r,wrong,900" && echo "a,tool,$r,right,11"; done
		for q in b c d; do echo "$q,none,1,right,10" && echo "$q,tool,1,wrong,11"; done
		for q in {1..9}; do echo "q$q,none,1,wrong,10" && echo "q$q,tool,1,wrong,11"; done
	)
	lacks "$(cat study.yaml)" accuracy_gap
	echo "$PUBLISHED_RULES" >>study.yaml
	same "$(pairs '[.verdict, .difference < 0, .test_verdict]')" '[["higher",true,"no clear difference"]]'
	exits 0 paper
	for word in "more accurate" slower faster; do
		lacks "$(grep -hv '^>' paper/*/{report,claims}.md)" "was $word"
	done
	has "$(cat paper/*/report.md)" "A gap of +2 in fully right answers meets the study's rule"
	has "$(cat paper/*/report.md)" "*tool* differed most from *none* on a (100% against 0%), b (0% against 100%)"
}

@test "each figure stands beside those of the same grades" {
	import_csv question,setup,grade,reviewed_grade < <(for q in {1..12}; do
		echo "q$q,none,wrong," && echo "q$q,tool,wrong,right"
	done)
	same "$(pairs '[.difference, .holm_p, .reviewed.difference, .reviewed.holm_p < 0.001, .test_verdict, .qualifier]')" \
		'[[0,1,1,true,"no clear difference","suggestive"]]'
	exits 0 paper
	grep -q '| fully right | 0.0 | .* | 1.00 | 1.00 |' paper/*/report.md
	grep -q '| fully right, after reading | +100.0 | .* | < 0.001 | < 0.001 |' paper/*/report.md
}

@test "names with spaces are read, and a row of totals or units is called one" {
	import_csv Question,Set-up,Grade <<<$'Question 1,with\xc2\xa0tool (v2),right\nQuestion 1,no tool,wrong'
	same "$(pairs '[.a, .b, .differ_most[0].question]')" '[["no-tool","with-tool-v2","Question-1"]]'
	printf 'question,setup,grade,seconds\nq 1,a,right,1\nq-1,b,right,1\n' >twice.csv
	exits 2 import twice.csv --into other
	has "$stderr" "'q-1' is also spelt 'q 1'"
	printf 'question,setup,grade,seconds\nq,a,right,1\nTotal,,,1\n' >totals.csv
	exits 2 import totals.csv --into other
	has "$stderr" "totals.csv:3: this is a row of totals"
	printf 'question,setup,grade,seconds\n,,,s\nq,a,right,1\n' >units.csv
	exits 2 import units.csv --into other
	has "$stderr" "If it holds units"
}

@test "plan --power uses the pairing that it has seen, and says which way is cheaper" {
	import_csv question,setup,repeat,grade < <(for q in {1..30}; do for r in 1 2; do
		grade=$( ((q % 3 == 0 || (q % 3 == 1 && r == 1))) && echo right || echo wrong)
		echo "q$q,none,$r,$grade" && echo "q$q,tool,$r,$grade"
	done; done)
	exits 0 plan --power --difference 0.2 --json
	same "$(json '.data.power | [.baseline, (.correlation * 100 | round), .pairing, .pairing_from, .repeats]')" \
		'[0.5,35,0.95,"measured",2]'
	paired=$(json '.data.power.needs[0].questions')
	exits 0 plan --power --difference 0.2 --pairing 0 --json
	(($(json '.data.power.needs[0].questions') > paired + 20))
	same "$(json '.data.power.needs[0] | [.cheaper, .repeats]')" '["questions",null]'
	exits 0 plan --power --difference 0.2
	has "$output" "more questions is the cheaper way"
}

@test "a primary comparison of three set-ups plans twenty points in at most 260 runs" {
	write_study 'setups: [{name: a}, {name: b}, {name: c}]' 'rules: {primary: {setup: b}}'
	exits 0 plan --power --difference 0.2 --repeats 3 --json
	same "$(json '.data.power | [.tests, (.needs[0] | .runs, .runs_one_repeat)]')" '[1,243,189]'
}

@test "however well questions pair, the plan has enough of them that differ" {
	write_study
	exits 0 plan --power --difference 0.2 --correlation 1 --pairing 1 --repeats 3 --json
	# Six gains and no loss are the fewest that are significant, which 39 questions give 80% of the time.
	same "$(json '.data.power.needs[0].questions | . >= 39 and . <= 45')" true
}

@test "a baseline that is free, or never right, has no ratio" {
	import_csv question,setup,grade,cost_usd < <(for q in {1..8}; do
		echo "q$q,none,wrong,0.1" && echo "q$q,free,right,0" && echo "q$q,tool,right,0.$q"
	done)
	echo 'compare: [[none, tool], [free, tool]]' >>study.yaml
	same "$(pairs 'select(.standing) | .cost_per_right')" '[null,null]'
	exits 0 results --json
	same "$(json '.data.splits.dev.comparisons[] | select(.a == "free" and .metric == "cost_usd") | [.ratio, .test_verdict]')" \
		'[null,"higher"]'
}
