#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# The report describes what was run, whatever has been edited since.
load helpers
load study
load report_helpers

ONCE=--run-held-out-once

caveat() {
	exits 0 results --json
	json -r ".data.caveats[] | select(.kind == \"$1\") | .text"
}

report() {
	exits 0 paper
	cat paper/s/report.md
}

# read_all ANSWER: kim gives that answer to whatever is left.
read_all() {
	rm -f sheet.csv
	exits 0 review --all --reader kim --export sheet.csv
	edit sheet.csv "s/,,\$/,$1,/; s/,,"$'\r'"\$/,$1,/"
	exits 0 review --import sheet.csv --reader kim
}

@test "the prompts and limits are those that the runs got" {
	write_study 'limits: {seconds: 44}'
	exits 0 sweep
	same "$(caveat study_changed)" ""
	write_study 'limits: {seconds: 77}' 'prompt: Never sent.' 'setups: [{name: a}, {name: b, prompt_add: Never added.}]'
	has "$(caveat study_changed)" "the limits of a"
	has "$(caveat study_changed)" "the prompt of q1 and others"
	text=$(report)
	lacks "$text$(cat paper/s/numbers.json)" Never
	has "$text" '> Explain {target}.'
	has "$text" 'Added to the prompt: “Use b.”'
	has "$text" '| limits.seconds | 44 | all |'
}

@test "where held-out runs had other words, each prompt is given whole" {
	write_study
	exits 0 heldout $ONCE --skip-trial
	edit study.yaml 's/Use b./Prefer b./'
	exits 0 sweep
	text=$(report)
	has "$text" $'The prompt of h1, under b, was:\n\n> Explain {target}.\n> \n> Take care.\n> Use b.'
	has "$text" $'The prompt of q1 and q2, under b, was:\n\n> Explain {target}.\n> \n> Prefer b.'
}

@test "once frozen, the baseline, the clusters and the questions stay" {
	write_study 'rules: {primary: {setup: b}}'
	exits 0 sweep
	exits 0 heldout $ONCE
	write_study 'setups: [{name: b, prompt_add: Use b.}]' \
		'questions: [{id: q1, file: prog, cluster: x}, {id: q2, file: prog, cluster: y}]'
	has "$(caveat study_changed)" "the baseline; the set-up a is gone; the question h1 is gone; the cluster of q1"
	exits 0 results --json
	same "$(json '.data | [.baseline, .runs.scored, .splits.heldout.accuracy_comparisons[0].standing]')" '["a",6,"primary"]'
	write_study 'rules: {primary: {setup: b}}'
	edit study.yaml 's/id: h1,/& cluster: x,/'
	exits 6 freeze
	has "$stderr" "cluster h1: it is new"
}

@test "each tool is named with its version and digest, and no credential is shown" {
	mkdir -p v1/tally v2/tally
	echo one >v1/tally/SKILL.md
	printf '%s\r\n' --- 'name: counter' 'metadata: {version: 2.10}' --- two >v2/tally/SKILL.md
	cp "$ROOT/tests/mcp-server" server
	write_study 'agent: {kind: command, command: [./agent, --api-key, sk4f9a8b7c6d5e4f3a2b]}' \
		'setups: [{name: a, skills: [v1/tally]}, {name: b, skills: [v2/tally], mcp: {rea: {command: [./server]}}}]'
	exits 0 sweep
	text=$(report)
	same "$(jq -c '[.tools[] | [.setup, .name, .calls_itself[0].name]]' paper/s/numbers.json)" \
		"[[\"a\",\"tally\",null],[\"b\",\"rea\",$(sql "SELECT json_quote(name) FROM servers WHERE server = 'rea' LIMIT 1")],[\"b\",\"tally\",\"counter\"]]"
	same "$(jq '[.tools[].digest | select(length == 16)] | unique | length' paper/s/numbers.json)" 3
	has "$text" "| $(sql "SELECT name || ' | ' || version FROM servers WHERE server = 'rea' LIMIT 1") |"
	has "$text" "| b | tally (skill) | counter | 2.10 |"
	lacks "$(cat paper/s/*)" sk4f9a8b
	same "$(caveat study_changed)" ""
	echo three >v2/tally/SKILL.md
	has "$(caveat study_changed)" "now: the skills of b."
}

@test "a key marks only runs of the target that it describes" {
	write_study "$ONE_SETUP"
	exits 0 sweep
	cp prog old && echo changed >>prog
	write_key q1 8
	has "$(caveat study_changed)" "The key of q1 has changed together with its target"
	sql_is "SELECT group_concat(grade) FROM grades" right,right
	rm prog
	exits 0 results
	sql_is "SELECT group_concat(grade) FROM grades" right,right
	mv old prog
	same "$(caveat study_changed)" ""
	sql_is "SELECT grade FROM grades WHERE question = 'q1'" wrong
}

@test "nor does it mark them when only the sources have changed so far" {
	exits 0 init .
	printf '#!/bin/sh\necho "It accepts at most 2300. The base price is 185."\n' >control.sh
	exits 0 sweep
	edit targets/postage/main.c s/185/190/g
	edit keys/postage.yaml s/185/190/g
	has "$(caveat study_changed)" "the target of postage"
	sql_is "SELECT DISTINCT grade FROM grades" right
}

@test "a reading counts only for entries that still say the same" {
	write_study "$ONE_SETUP" "$ONE_QUESTION"
	key() { echo "{format: 1, facts: [$1]}" >keys/q1.yaml; }
	key '{id: tries, says: It tries 7 times., number: 7, near: [attempts]}'
	exits 0 sweep
	read_all y
	key '{id: tries, says: It tries 7 times., number: 7, near: [attempts, goes]}'
	same "$(caveat stale_readings)" ""
	sql_is "SELECT grade, person_grade FROM grades" "wrong|right"
	key '{id: tries, says: It tries 7 times., number: 7, near: [times]}, {id: code, says: It exits 3., number: 3, near: [exits]}'
	has "$(caveat stale_readings)" "a person read 1 run."
	sql_is "SELECT grade, person_grade FROM grades" "partial|"
	exits 0 review --reader kim --sample 0 --export left.csv
	has "$(cat left.csv)" 'It tries 7 times.",y,'
	read_all n
	same "$(caveat stale_readings)" ""
	sql_is "SELECT grade, person_grade FROM grades" "partial|partial"
	key '{id: tries, says: It tries 7 times., number: 8, near: [times]}'
	has "$(caveat stale_readings)" "1 run"
	sql_is "SELECT grade, person_grade FROM grades" "wrong|"
}

@test "a repair gives the first and the repaired figures, each with its base" {
	write_study "$ONE_SETUP"
	echo '{format: 1, facts: [{id: tries, says: It tries 7 times., number: 7, near: [goes]}]}' >keys/q1.yaml
	exits 0 sweep
	read_all y
	edit keys/q1.yaml s/goes/times/
	has "$(report)" "After reading 2 of the 2"
	has "$(cat paper/s/claims.md)" "0 of 2 runs read were graded higher by the reader than by the script as the keys are now, and 1 of 2 than as first marked"
}

@test "under the gap rule, the queue holds every answer that the verdict waits for" {
	write_agent 'echo Nothing.'
	write_study "$PUBLISHED_RULES"
	exits 0 sweep
	exits 0 review --sample 0 --export sheet.csv
	same "$(grep -c '^"*r[0-9a-f]*-1' sheet.csv)" 4
}

@test "an x is refused unless it can only be a tick" {
	write_study "$ONE_SETUP"
	exits 0 sweep
	exits 0 review --all --export sheet.csv
	answer() { awk -F, -v a="$1" -v b="$2" 'NR == 1 { print "item,answer" } NR > 1 { print $1 "," (NR == 2 ? a : b) }' sheet.csv >back.csv; }
	for other in y x; do
		answer $other x
		exits 2 review --import back.csv --reader kim
		has "$stderr" "the x under 'answer' is ambiguous"
	done
	answer n x
	exits 0 review --import back.csv --reader kim
	sql_is "SELECT group_concat(grade) FROM (SELECT grade FROM readings ORDER BY 1)" right,wrong
}

@test "a question that is left out is in no count but its own" {
	write_study "$ONE_SETUP"
	exits 0 sweep --question q1
	sql "INSERT INTO journal (at, kind, subject, detail) VALUES (0, 'left_out', 'q2', 'go is not installed')"
	exits 0 results --json
	same "$(json '.data | [.splits.dev.questions, (.splits.dev.setups.a.by_question | keys), .left_out[0].question]')" '[1,["q1"],"q2"]'
	exits 0 plan --json
	same "$(json '.data | [.dev.cells, .dev.free, .left_out]')" '[1,0,["q2"]]'
}

@test "an imported folder of records gets its prompt, and no invented history" {
	make_records
	edit source/targets/keys.json 's/^{"targets"/{"prompt": "Say what it does.", "targets"/'
	exits 0 import source --into . --name s
	text=$(report && cat paper/s/claims.md)
	has "$text" "> Say what it does."
	for words in "frozen key" "frozen mark" "After the freeze" "were frozen" "a repair"; do
		lacks "$text" "$words"
	done
	lacks "$(sed -n '/^### C21/,/^### C22/p' paper/s/claims.md)" "a person's reading"
	exits 0 paper --check
	has "$output" "imported outcomes, for lack of messages"
}

@test "a study that cannot be written can be read, checked and merged from, but not reviewed" {
	mkdir old new
	cd old && write_study && cp -r ./* ../new
	exits 0 sweep
	exits 0 paper
	exits 0 review --all --export ../sheet.csv
	cd ..
	before=$(find old -type f -exec cksum {} +)
	read_only() { bwrap --dev-bind / / --ro-bind "$PWD/old" "$PWD/old" env -i PATH="$PATH" HOME="$HOME" "$REASTUDY" "$@"; }
	command -v bwrap >/dev/null || skip "it takes bubblewrap to keep root from writing"
	for words in status runs results 'show 1' export 'paper --check' 'publish public' plan; do
		# shellcheck disable=SC2086
		read_only --study old $words >/dev/null || [[ $? == 6 && $words == publish* ]]
	done
	read_only --study new merge old/runs/s.sqlite
	same "$(sqlite3 new/runs/s.sqlite 'SELECT count(*) FROM runs')" 4
	run read_only --study old review --import sheet.csv --reader kim
	has "$output" "cannot write to"
	same "$(find old -type f -exec cksum {} +)" "$before"
}
