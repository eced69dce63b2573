#!/usr/bin/env bats
# shellcheck disable=SC2034,SC2154 # shared with bats and the helpers
load helpers
load report_helpers

dev() {
	exits 0 results --json
	json ".data.splits.dev | $1"
}

caveats() {
	exits 0 results --json
	json '[.data.caveats[].kind]'
}

# freeze KIND NAME FINGERPRINT CONTENT
freeze() {
	sql "INSERT INTO journal VALUES (NULL, 0, 'freeze', 'f', '');
	     INSERT INTO frozen VALUES (last_insert_rowid(), '$1', '$2', '$3', $4)"
}

# run_of QUESTION SETUP REPEAT HOST SECONDS [SOURCE [SANDBOX]]: a run that hit its time limit.
run_of() {
	sql "INSERT INTO runs (uid, question, split, setup, repeat, source, sandbox, host)
	     VALUES (random(), '$1', 'dev', '$2', $3, '${6:-agent}', '${7:-bubblewrap}', '$4');
	     INSERT INTO endings (run, outcome, counted, seconds, cost_estimated, used_tool, scripted)
	     VALUES (last_insert_rowid(), 'time_limit', 1, $5, 0, 0, 0)"
}

# A study of q1 under none and tool, with a key and no run that counts.
empty_study() {
	import_rows set_aside <<<$'q1,dev,none,1,,1,x\nq1,dev,tool,1,,1,x'
	mkdir keys
	echo '{format: 1, facts: [{id: a, match: [a]}]}' >keys/q1.yaml
}

@test "a study without runs gives empty results and makes no database" {
	empty_study
	rm -r runs
	same "$(dev '[.setups.none | .n, .accuracy, .right_wilson, .seconds.mean], .comparisons')" \
		$'[0,null,null,null]\n[]'
	exits 0 results
	has "$output" "0 runs scored"
	has "$stderr" sweep
	[[ ! -e runs ]]
}

@test "one set-up and one question give no comparison and a wide interval" {
	import_rows < <(rows 1 only right 10)
	same "$(dev '[.comparisons, .accuracy_comparisons, .setups.only.accuracy_interval[0] < 0.03]')" \
		'[[],[],true]'
	exits 0 results
	lacks "$output" nan
	lacks "$output" Differences
}

@test "without rules, verdicts come from the corrected tests, on held-out too" {
	import_rows < <(rows 12 none wrong 10 && rows 12 tool right 20 &&
		rows 6 none right 10 20 heldout && rows 6 tool right 20 20 heldout)
	same "$(dev '[.comparisons[0], .accuracy_comparisons[0] | .verdict, .verdict_by, .holm_p < 0.001]')" \
		'["higher","test",true,"higher","test",true]'
	exits 0 results --json
	same "$(json '.data.splits.heldout.comparisons[0] | [.sign_p, .verdict]')" '[0.03125,"higher"]'
}

@test "with rules, verdicts are the rules', the tests stand beside, and held-out gets none" {
	import_rows < <(rows 5 none right 10 && rows 1 tool right 20 && rows 2 tool wrong 20 2 &&
		rows 1 tool right 20 4 && rows 1 tool right 1 5 &&
		rows 2 none right 10 20 heldout && rows 2 tool wrong 20 20 heldout)
	echo 'rules: {direction_share: 0.8, accuracy_gap: 2}' >>study.yaml
	same "$(dev '[.comparisons[0], .accuracy_comparisons[0] | .verdict, .test_verdict]')" \
		'["higher","no clear difference","lower","no clear difference"]'
	exits 0 results --json
	same "$(json '.data.splits.heldout | [.comparisons[0], .accuracy_comparisons[0] | .verdict]')" \
		'[null,null]'
	exits 0 results
	has "$output" "is provisional"
}

@test "a reading that overturns the script takes away the verdict" {
	import_rows reviewed_grade < <(rows 12 none wrong 10 | sed 's/$/,right/' && rows 12 tool right 10)
	same "$(dev '.accuracy_comparisons[0] | [.difference, .reviewed.difference, .verdict]')" \
		'[1,0,"no clear difference"]'
}

@test "at a ceiling the bound keeps its width, and only a frozen margin gives equivalence" {
	import_rows < <(rows 60 none right 10 && rows 60 tool right 10)
	same "$(dev '.accuracy_comparisons[0] | [.difference_bounds[] * 100 | round]')" \
		'[-6,6]'
	echo 'rules: {equivalence_margin: 0.1}' >>study.yaml
	same "$(caveats)" '["imported","margin_not_frozen","ceiling"]'
	same "$(dev '.accuracy_comparisons[0].verdict')" "no clear difference"
	freeze rules rules f "'{\"equivalence_margin\": 0.05}'"
	same "$(caveats)" '["imported","rules_changed","ceiling"]'
	same "$(dev '.accuracy_comparisons[0].verdict')" "no clear difference"
	freeze rules rules f "'{\"equivalence_margin\": 0.1}'"
	same "$(dev '.accuracy_comparisons[0].verdict')" equivalent
}

@test "missing cells are named, and make no gap" {
	import_rows < <(rows 5 none right 10 && rows 2 tool right 10 && echo q1,dev,none,2,right,10)
	echo 'rules: {accuracy_gap: 2}' >>study.yaml
	same "$(dev '[.setups.tool.missing, (.accuracy_comparisons[0] | .questions, .gap, .verdict)]')" \
		'[4,2,0,"no clear difference"]'
	has "$(caveats)" missing
}

@test "accuracy weighs questions alike, and pass^k needs every repeat" {
	import_rows < <(printf 'q1,dev,none,%s,1\n' 1,right 2,right 3,right 4,wrong &&
		printf 'q2,dev,none,%s,1\n' 1,right 2,failed)
	same "$(dev '.setups.none | [.n, .wrong, .failed, .accuracy, .pass_k]')" '[6,1,1,0.625,[0.625,0.25]]'
}

@test "unreported cost is null, and estimated cost is kept apart" {
	import_rows cost_usd,cost_estimated < <(rows 3 none right 10 &&
		rows 3 a right 10 | sed 's/$/,2,no/' && rows 3 b right 10 | sed 's/$/,5,yes/')
	same "$(dev '[.setups[] | [.cost_usd.total, .cost_estimated_usd.total]]')" \
		'[[null,null],[6,null],[null,15]]'
	same "$(dev '[.comparisons[] | select(.metric | test("cost")) | [.ratio, .verdict]] | unique')" \
		'[[null,"no data"]]'
	exits 0 results
	has "$output" "5.000 estimated"
}

@test "calibration needs enough wrong answers" {
	import_rows confidence < <(rows 10 a right 1 | sed 's/$/,0.9/' &&
		rows 10 b wrong 1 | sed 's/$/,0.5/')
	same "$(dev '.calibration | [(.brier * 100 | round), [.bins[] | .n], .bins[4].right]')" \
		'[13,[0,10,0,0,10],1]'
	same "$(dev '.setups.a.calibration | [.enough, .brier]')" '[false,null]'
	sql "INSERT INTO asides VALUES (20, 'set_aside', 'x', 0)"
	exits 0 results
	has "$output" "Confidence cannot be calibrated"
}

@test "seconds are compared only within a block" {
	empty_study
	run_of q1 none 1 fast 10 && run_of q1 tool 1 fast 20
	run_of q1 none 2 fast 10 && run_of q1 tool 2 slow 500
	run_of q1 tool 3 fast 900
	same "$(dev '[.comparisons[0].ratio, .setups.tool.failed]')" '[2,3]'
}

@test "controls, missing sandboxes, left-out questions and flags are said plainly" {
	empty_study
	sql "INSERT INTO journal VALUES (1000, 0, 'left_out', 'q1', 'go is not installed')"
	exits 0 results
	has "$output" "Question q1 was left out: go is not installed."
	run_of q1 none 1 h 10 control && run_of q1 tool 1 h 20 agent none
	sql "INSERT INTO flags VALUES (4, 'slow', 'ten times' || char(27) || '[2J')"
	same "$(caveats)" '["control","unsandboxed","floor"]'
	exits 0 results
	has "$(tr -s '\n ' ' ' <<<"$output")" "1 of 2 runs (under none) came from control agents"
	has "$output" 'ten times\x1b[2J'
}

@test "runs that the study file no longer has are listed, not pooled" {
	import_rows < <(rows 3 none right 10 && rows 3 tool right 10)
	edit study.yaml '/"tool"/d; /"q2"/d; /"q3"/s/dev/heldout/'
	exits 0 results --json
	same "$(json '.data | [.runs.scored, (.stray | length), .splits.heldout.n]')" '[1,5,0]'
}

@test "held-out stands on the frozen key, with today's beside it" {
	make_records
	exits 0 import source --into .
	freeze key b "$(sql "SELECT fingerprint FROM key_versions WHERE question = 'b'")" "readfile('keys/b.yaml')"
	echo '{format: 1, facts: [{id: word, match: [greeting]}]}' >keys/b.yaml
	exits 0 results --json
	same "$(json '[.data.splits.heldout.setups[] | [.right, .right_current_key]]')" '[[0,1],[1,0]]'
	exits 0 results
	has "$output" "frozen key"
}

@test "the judge's marks are model-labelled and change no count" {
	import_rows < <(rows 2 none wrong 10)
	sql "INSERT INTO readings (run, kind, reader, grade) VALUES (1, 'judge', 'm', 'right')"
	same "$(dev '[.setups.none.right_reviewed, .review.n, .judge.too_strict]')" '[0,0,1]'
	exits 0 results
	has "$output" "(model-labelled)"
}

@test "locale and time zone change nothing" {
	make_records
	exits 0 import source --into here
	expected=$(reastudy --study here results && reastudy --study here export)
	abroad
	exits 0 import source --into there
	same "$(reastudy --study there results && reastudy --study there export)" "$expected"
	has "$expected" 2026-10-18T09:30:00Z
}

@test "plan --power tells how many questions a difference needs" {
	import_rows < <(rows 4 none right 10 && rows 4 tool right 10)
	exits 0 plan --power --difference 0.2 --baseline 0.5 --repeats 1 --json
	same "$(json '.data.power | [.tests, .detectable, (.needs[] | .questions_uncorrected)]')" '[1,null,63]'
	exits 0 plan --power
	has "$(tr '\n' ' ' <<<"$output")" "baseline of 100% (measured)"
	exits 2 plan --power --difference 0.9 --baseline 0.5
	has "$stderr" "no accuracy lies 0.9 away"
}

@test "plan --power takes no baseline from control or scripted runs" {
	empty_study
	run_of q1 none 1 h 10 control && run_of q1 none 2 h 10
	sql "DROP TRIGGER fix_endings; UPDATE endings SET scripted = 1 WHERE run = 4"
	exits 0 results
	exits 0 plan --power
	has "$(tr '\n' ' ' <<<"$output")" "baseline of 50% (assumed)"
	has "$stderr" "only control or scripted runs"
	run_of q1 none 3 h 10
	exits 0 results
	exits 0 plan --power --json
	same "$(json '.data.power | [.baseline, .baseline_from]')" '[0,"measured"]'
}

@test "pooled fingerprints and versions of the agent are named" {
	empty_study
	run_of q1 none 1 h 10 && run_of q1 none 2 h 10 && run_of q1 tool 1 h 10 && run_of q1 tool 2 h 10
	sql "DROP TRIGGER fix_runs; UPDATE runs SET fingerprint = setup, cli_version = setup"
	same "$(caveats)" '["floor"]'
	sql "UPDATE runs SET fingerprint = 'other' WHERE id = 4; UPDATE runs SET cli_version = '2.1' WHERE id = 6"
	same "$(caveats)" '["versions","floor","fingerprints"]'
	exits 0 results --json
	has "$(json '.data.caveats[2].text')" "none pools repeats that were not made alike: their fingerprints differ on q1."
	has "$(json '.data.caveats[0].text')" "tool pools runs of 2 versions of the agent: tool, 2.1."
}

@test "a new freeze is told only if a held-out run came before it" {
	empty_study
	sql "INSERT INTO journal VALUES (NULL, 10, 'freeze', 'a', ''), (NULL, 20, 'freeze', 'b', '');
	     INSERT INTO runs (uid, question, split, setup, repeat, source, started_at)
	     VALUES ('u', 'q2', 'heldout', 'none', 1, 'agent', 30)"
	same "$(caveats)" '[]'
	sql "INSERT INTO journal VALUES (NULL, 86400, 'freeze', 'c', '')"
	same "$(caveats)" '["refrozen"]'
	exits 0 paper
	has "$(cat paper/*/report.md)" "frozen anew on 1970-01-02, after 1 held-out run that did not count."
}
