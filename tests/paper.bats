#!/usr/bin/env bats
# shellcheck disable=SC2034,SC2154 # the helpers share these variables
load helpers
load study
load paper_helpers

OUT=paper/imported

# claim N: that claim's lines in the only ledger.
claim() {
	awk -v start="### C$1. " '/^#/ { inside = index($0, start) == 1 } inside' paper/*/claims.md
}

# accuracy_runs FIRST SECOND: 15 questions, on which each of two set-ups always gets one grade.
accuracy_runs() {
	echo question,split,setup,repeat,grade
	printf "q%d,dev,s1,1,$1\n" {1..15}
	printf "q%d,dev,s2,1,$2\n" {1..15}
}

@test "the published study's runs give its numbers and verdicts" {
	need_shared
	enter_import <"$SHARED/published-study/runs.csv"
	printf '%s\n' 'report: {directed: [rea-directed]}' "$PUBLISHED_RULES" >>study.yaml
	exits 0 paper
	has "$(claim 1)" "153 of 155 runs"
	has "$(claim 6)" "*rea*: 44 of 45"
	has "$(claim 6)" "by script only"
	has "$(claim 7)" "After reading 18 of the 18: *none* 5 of 6"
	has "$(claim 11)" "harder 7 of 21, build-info 3 of 3, easy 1 of 21"
	has "$(claim 12)" "*rea-directed*: 45 of 45"
	has "$(claim 13)" "*rea* was slower than *none*: a mean of 37.0"
	has "$(claim 13)" "higher on 13 and lower on 2 of 15 questions, which meets the study's rule"
	has "$(claim 14)" "higher on 9 and lower on 1 of 15 questions, which does not meet the study's rule"
	has "$(claim 18)" "mean seconds 85.4"
	has "$(claim 26)" "3 of 18 runs read"
}

@test "the four files are written and named, and every claim has its four parts" {
	enter_import < <(made_up_runs 3 8 2)
	exits 0 paper
	same "$output" "$(printf "$OUT/%s\n" numbers.json report.md claims.md report.html)"
	same "$stderr" ""
	for n in {1..32}; do
		same "$n $(claim "$n" | grep -cE '^- \*\*(Value|Runs|Verified|Limit):')" "$n 4"
	done
	same "$(grep -o 'src="[a-z]*:[a-z]*' $OUT/report.html | uniq -c | tr -d ' ')" '8src="data:image'
	exits 0 paper --json
	same "$(json .data.report)" "$(pwd -P)/$OUT/report.html"
	exits 0 results --json
	local rounded='.splits.dev.comparisons | walk(if type == "number" then . * 1e4 | round else . end)'
	same "$(jq -c "$rounded" $OUT/numbers.json)" "$(json ".data | $rounded")"
}

@test "the words follow the verdict whichever way it falls" {
	(enter_import < <(made_up_runs 2 20 1 0.5) && exits 0 paper)
	has "$(cat made/$OUT/report.md)" "*s2* was faster than *s1*"
	has "$(cat made/$OUT/report.md)" "*s2* took fewer turns than *s1*"
	has "$(cat made/$OUT/report.md)" "*s2* was cheaper than *s1*"
	same "$(cat made/$OUT/*.md | grep -cE 'slower|costlier|more turns')" 0
	rm -r made
	enter_import < <(made_up_runs 2 20 1 1)
	exits 0 paper
	has "$(claim 13)" "No clear difference in seconds"
	same "$(cat $OUT/*.md | grep -cE 'slower|faster|costlier|cheaper|(more|less) accurate than')" 0
}

@test "a loss of accuracy is called one, and the study's rule or the test is named" {
	enter_import < <(accuracy_runs right wrong)
	echo "$PUBLISHED_RULES" >>study.yaml
	exits 0 paper
	has "$(claim 8)" "*s2* was less accurate than *s1*: −100.0 points"
	has "$(claim 8)" "provisional"
	has "$(claim 13)" "No data"
	sed -i.old '/^rules:/,$d' study.yaml
	exits 0 paper
	has "$(cat $OUT/report.md)" "| < 0.001 | lower |"
	lacks "$(claim 8)" "the rule"
}

@test "a study with no runs, or one set-up, says what it has no data for" {
	recorded_study
	rm -r runs
	exits 0 paper
	has "$stderr" "no scored runs"
	has "$(cat paper/recorded/report.md)" "No run has been scored"
	for n in 3 4 {6..22} {26..31}; do has "$(claim "$n")" "No data"; done
	enter_import < <(made_up_runs 1 3 1)
	exits 0 paper
	has "$(cat $OUT/report.md)" "With one set-up there is nothing to compare."
	has "$(claim 7)" "No data: there are no held-out runs."
}

@test "controls, scripted and unsandboxed runs, redos and changed keys are all told" {
	recorded_study
	exits 0 results
	sed -i.old '/pause/d' keys/retry.yaml
	exits 0 paper
	for file in paper/recorded/{report.md,claims.md,report.html}; do
		has "$(cat "$file")" "came from control agents"
		has "$(cat "$file")" "came from the scripted model"
		has "$(cat "$file")" "had no sandbox"
	done
	local report
	report=$(cat paper/recorded/report.md)
	has "$report" "| 5 | retry | with_tool | dev | 2 | redone |"
	has "$report" "| 6 | other | with_tool | dev | 2 | usage_limit |"
	has "$report" "Scored runs that had no sandbox: 2."
	has "$report" "| retry | 2 | "
	has "$(claim 4)" "not as the set-up says in 1 (run 3)"
	has "$(claim 5)" "with a denied call 1 (run 2)"
	has "$(claim 23)" "Changes of a key 1; grades that changed 1 (run 1)"
	has "$(claim 24)" "At the time limit 1 (run 4)"
}

@test "names and reasons stay text in the report" {
	recorded_study
	exits 0 paper
	local escaped
	escaped=$(sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g' <<<"$HOSTILE")
	has "$(cat paper/recorded/report.html)" "<h1>$escaped</h1>"
	has "$(cat paper/recorded/report.html)" ">redone</td>"$'\n'"<td data-column=\"Reason\">$escaped</td>"
	lacks "$(cat paper/recorded/report.html)" "<img src=x"
}

@test "the same store gives the same bytes in another folder, locale and time zone" {
	mkdir first && cd first
	recorded_study
	exits 0 paper
	has "$(cat paper/recorded/report.md)" "made on 2026-10-20 (UTC)"
	cp -R . "../second's folder" && cd "../second's folder"
	rm -r paper figures
	abroad
	exits 0 paper
	diff -r paper ../first/paper
	diff -r figures ../first/figures
}

@test "--check finds missing, edited and stale files, and writes nothing" {
	write_study 'name: recorded'
	exits 0 sweep
	exits 1 paper --check
	has "$output" "paper/recorded/report.md is missing"
	[[ ! -e paper && ! -e figures ]]
	exits 0 paper
	exits 0 paper --check
	sed -i.old '2s/^/edited/' paper/recorded/claims.md
	exits 1 paper --check
	same "$output" "paper/recorded/claims.md is stale or was edited, from line 2"
	exits 0 paper
	sql "INSERT INTO asides VALUES (1, 'set_aside', 'odd', 0)"
	exits 1 paper --check --json
	has "$(json '.data.faults[].path')" figures/recorded/2-accuracy.svg
}

@test "an edited template is used; an unknown name fails it, and a typed figure warns" {
	enter_import < <(made_up_runs 2 4 1)
	exits 0 paper --templates
	has "$output" paper/report.md
	echo 'We had {{ splits.dev.setups.s1.n }} runs, and 75% were right.' >paper/record.md
	exits 0 paper
	has "$(cat $OUT/report.md)" "We had 3 runs"
	exits 0 paper --check
	has "$stderr" "paper/record.md:1: 75% is typed into the template"
	echo '{{ splits.dev.setups.s1.rihgt }}' >>paper/record.md
	exits 2 paper
	has "$stderr" "paper/record.md:2: unknown name 'rihgt' in splits.dev.setups.s1; the nearest is 'right'"
	has "$(cat $OUT/report.md)" "We had 3 runs"
}

@test "a template's own picture goes into the page, and a remote one is refused" {
	enter_import < <(made_up_runs 2 1 1)
	mkdir paper
	printf picture >paper/logo.png
	echo '![logo](../logo.png)' >paper/record.md
	exits 0 paper
	has "$(cat $OUT/report.html)" 'src="data:image/png;base64,cGljdHVyZQ=="'
	echo '![logo](https://example.org/logo.png)' >paper/record.md
	exits 2 paper
	has "$stderr" "not a local SVG, PNG or JPEG file"
}

@test "the report mapping is checked, and second-hand figures are marked" {
	enter_import < <(made_up_runs 2 1 1)
	cp study.yaml plain.yaml
	with_report() { { cat plain.yaml && echo "report: $1"; } >study.yaml; }
	with_report '{titel: T}'
	exits 2 paper
	has "$stderr" "'title'"
	with_report '{directed: [s3]}'
	exits 2 paper
	has "$stderr" "directed names 's3'"
	with_report '{second_hand: [{subject: Speed, says: It took 3 s.}]}'
	exits 2 paper
	has "$stderr" "source"
	with_report '{title: Mine, second_hand: [{subject: Speed, says: It took 3 s., source: a blog}]}'
	exits 0 paper
	has "$(claim 28)" "**Value (second-hand):** Speed. It took 3 s."
	has "$(claim 29)" "No data"

	printf 'format: 1\nextends: study.yaml\nname: heir\n' >heir.yaml
	exits 0 --study heir.yaml paper
	same "$(head -n 1 paper/heir/report.md)" "# Study report: heir"
}

@test "answers that are run reach the report and the viewer" {
	mkdir keys
	printf '#!/bin/sh\ngrep -q sesame && echo open\n' >lock && chmod +x lock
	echo "{format: 1, submission: {kind: input, stdout: open}}" >keys/unlock.yaml
	cat >study.yaml <<-'EOF'
		format: 1
		name: locks
		prompt: Open {target}.
		agent: {kind: command, control: true, command: [sh, -c, 'echo sesame >input.txt; echo done']}
		setups:
		  - name: knows
		  - name: guesses
		    agent: {kind: command, control: true, command: [sh, -c, 'echo barley >input.txt; echo done']}
		questions: [{id: unlock, file: lock, split: dev, submit: input.txt}]
	EOF
	exits 0 sweep --repeats 1
	exits 0 paper
	has "$(cat paper/locks/report.md)" "A pass covers the tested inputs only."
	has "$(cat paper/locks/report.md)" "| knows | pass | 1 |"
	has "$(cat paper/locks/report.md)" "| guesses | not reached | 1 |"
	exits 0 view
	has "$(cat paper/locks/viewer.html)" '"Submission: not reached: '
	has "$(cat paper/locks/viewer.html)" '"name":"input.txt","bytes":null,"text":"barley\n"}'
}

@test "estimates, model labels, stray runs and equivalence are each called what they are" {
	enter_import < <(made_up_runs 2 200 1 1 | sed 's/partial$/right/')
	sed -i.old '/^rules:/,$d; /id: "q1"/d' study.yaml
	echo 'rules: {equivalence_margin: 0.2}' >>study.yaml
	sql "DROP TRIGGER fix_endings; UPDATE endings SET cost_estimated = 1;
		INSERT INTO readings (run, kind, reader, grade) VALUES (3, 'judge', 'a-model', 'wrong');
		INSERT INTO flags VALUES (3, 'model_changed', 'another replied');
		INSERT INTO journal VALUES (9, 0, 'prepared', 's2', 'tool 1.2'), (10, 0, 'freeze', 'f', '');
		INSERT INTO frozen VALUES (10, 'rules', 'rules', 'f', '{\"equivalence_margin\": 0.2}')"
	exits 0 paper
	has "$(claim 3)" "another model answered: 1 (run 3)"
	has "$(claim 8)" "*s2* was as accurate as *s1*, within the frozen margin of 20.0%"
	has "$(claim 15)" "No clear difference in estimated cost"
	has "$(claim 26)" "No data: no person has read"
	has "$(claim 32)" "Prepared for *s2*: tool 1.2"
	has "$(cat $OUT/report.md)" "model-labelled, which changes no grade: the same grade on 0 of 1"
	has "$(cat $OUT/report.md)" "no longer in the study file: 1–2."
	has "$(svg_texts figures/imported/6-cost.svg)" "estimated from the study's price"
}

summary() {
	sed -n '/^## Summary/,/^## Method/p' paper/*/report.md
}

@test "the summary says what too few questions cannot show, and folds null results" {
	enter_import < <(made_up_runs 3 1 1)
	exits 0 paper
	has "$(summary)" "No test of accuracy can be significant on 1 question; that takes at least 7."
	same "$(summary | grep -c 'No clear')" 1
	has "$(summary)" "for *s2* in accuracy (0.0 points, interval −98 to +98), seconds, turns or cost; nor for *s3* in"
	lacks "$(summary)" "repair"
	has "$(claim 22)" "10 answers that are fully right and 10 that are not, and there are 3 and 0."
	cd .. && rm -r made
	enter_import < <(made_up_runs 2 20 1 0.5)
	exits 0 paper
	has "$(summary)" "*s2* was faster than *s1*"
	same "$(summary | grep -m 1 'No clear' | grep -c seconds)" 0
	lacks "$(summary)" "significant on 15"
}

@test "a repair is told in the summary, with the agreement before it" {
	recorded_study
	exits 0 results
	sql "INSERT INTO readings (id, run, key, kind, reader, grade) SELECT run, run, key, 'person', 'p', 'right' FROM marks WHERE run IN (1, 3);
		INSERT INTO verdicts SELECT run, seq, role, entry, 1, NULL FROM evidence WHERE run IN (1, 3)"
	exits 0 results
	lacks "$output" "As first marked"
	sed -i.old '/pause/d' keys/retry.yaml
	exits 0 paper
	has "$(summary)" "by script: *bare_hands* 2 of 2"
	has "$(summary)" "as first marked they were *bare_hands* 1 of 2"
	has "$(cat paper/*/report.md)" "As first marked: the same grade on 1 of 2, the script too strict on 1 and too lenient on 0 (kappa 0.00)."
	exits 0 results
	has "$output" "As first marked, the script agreed on 1 of 2"
}

@test "the judge's contradictions are counted for each set-up, unless their quote is void" {
	recorded_study
	exits 0 results
	sql "INSERT INTO readings (id, run, key, kind, reader) SELECT run, run, key, 'judge', 'm' FROM marks WHERE run <= 3;
		INSERT INTO verdicts VALUES (1, 1, 'contradiction', 'pause', 1, 'a'),
			(1, 2, 'contradiction', 'pause', 1, 'b'), (2, 1, 'contradiction', 'pause', NULL, 'c')"
	exits 0 results
	has "$(tr '\n' ' ' <<<"$output")" "contradict the key (model-labelled): bare_hands 1 of 2, with_tool 0 of 1."
	exits 0 paper
	local counts="(model-labelled): *bare_hands* 1 of 2, *with_tool* 0 of 1."
	has "$(cat paper/*/report.md)" "$counts"
	has "$(claim 21)" "$counts"
	has "$(claim 21)" "alone: 1 (run 1)"
}

@test "a set-up that adds to the prompt is not called left alone until the author says so" {
	write_study 'name: recorded' 'report: {directed: []}' \
		'setups: [{name: bare_hands}, {name: with_tool, watch: [tool], prompt_add: Use it.}]'
	exits 0 sweep
	exits 0 paper
	lacks "$stderr" directed
	has "$(claim 10)" "*with_tool* (left alone)"
	sed -i.old '/^report:/d' study.yaml
	exits 0 paper
	has "$stderr" "report: {directed: [with_tool]}"
	lacks "$(claim 10)$(claim 11)$(cat figures/recorded/3-tool-use.dat)" with_tool
	has "$(claim 10)" "**Runs:** none"
	has "$(summary)" "(with its own wording of the prompt)"
}

@test "an interval is rounded the same way in results and in the report" {
	enter_import <<<$'question,split,setup,repeat,grade\nq,dev,s1,1,wrong\nq,dev,s2,1,right'
	exits 0 results
	has "$output" "-96 to 100"
	exits 0 paper
	has "$(claim 8)" "interval −96 to +100"
}

@test "a study without tiers has none in its figure or table of tool use" {
	enter_import < <(made_up_runs 2 4 1 | cut -d, -f1,3-)
	exits 0 paper
	has "$(svg_texts figures/imported/3-tool-use.svg)" $'\ns2\n'
	lacks "$(svg_texts figures/imported/3-tool-use.svg)" tier
	lacks "$(cat $OUT/report.md)" untiered
}
