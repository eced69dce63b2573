#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
# `publish`, and what `paper --check` derives again.
load helpers
load study
load report_helpers

ONCE=--run-held-out-once

# finished_study [AGENT [FIELD]...]: in ./mine, which becomes the working folder.
finished_study() {
	mkdir mine && cd mine || return
	write_agent 'echo thinking >&2; say "It tries 7 times."; finish 0.25'
	write_study "${1:-$EVENTS}" "${@:2}"
	exits 0 sweep
	exits 0 heldout $ONCE
	exits 0 paper
	HELD=$(sql "SELECT min(id) FROM runs WHERE split = 'heldout'")
}

# tampered SQL RUN WORDS: a copy of the working folder with that edit fails the check, even after
# `paper` has been run again.
tampered() {
	rm -rf ../copy && cp -r . ../copy
	sqlite3 ../copy/runs/s.sqlite "SELECT 'DROP TRIGGER ' || name || ';' FROM sqlite_master WHERE type = 'trigger'" >../drop.sql
	sqlite3 -bail ../copy/runs/s.sqlite '.read ../drop.sql' "$1"
	reastudy --study ../copy paper >/dev/null 2>&1 || true
	exits 1 --study ../copy paper --check
	has "$stderr" "the first run that differs is run $2"
	has "$output" "$3"
}

@test "the check derives outcomes from messages, and marks from answers and keys" {
	finished_study
	exits 0 paper --check --json
	same "$(json '.data.derived | [.outcomes, .marks, .digests]')" '[6,6,2]'
	tampered "UPDATE marks SET grade = 'wrong' WHERE run >= 3" 3 "which give right"
	tampered "UPDATE marks SET grade = 'wrong', facts_found = 0 WHERE run = 2;
		UPDATE findings SET found = 0 WHERE mark IN (SELECT id FROM marks WHERE run = 2)" 2 "which give right"
	tampered "UPDATE marks SET marker = 1, grade = 'wrong'" 1 "does not follow from its answer"
	tampered "UPDATE marks SET key = NULL, grade = 'wrong' WHERE run = 4" 4 "no key of its question"
	tampered "UPDATE endings SET answer = answer || ' Yes.' WHERE run = 2" 2 "its answer does not follow"
	tampered "UPDATE endings SET cost_usd = 0.01 WHERE run = 2" 2 "its cost does not follow"
	tampered "UPDATE endings SET seconds = 0.001 WHERE run = 2" 2 "its time does not follow"
	tampered "UPDATE endings SET counted = 0 WHERE run = 2" 2 "whether it counts"
	tampered "UPDATE runs SET setup = 'c' WHERE id = 1" 1 "not what it was given"
	tampered "UPDATE shapes SET shape = replace(shape, 'Explain', 'Describe')" 1 "its fingerprint"
	tampered "UPDATE key_versions SET content = content || ' ' WHERE question = 'h1'" "$HELD" "changed in the store"
	tampered "UPDATE messages SET line = 'other' WHERE run = $HELD AND stream = 'stderr'" "$HELD" "s.freeze.json took its digest"
	tampered "UPDATE frozen SET content = '{}' WHERE kind = 'question' AND name = 'h1'" "$HELD" "the frozen question h1"
}

@test "a newer marker is told from an edit, and a held-out mark stays as it was" {
	finished_study
	sql "DROP TRIGGER fix_marks; UPDATE marks SET marker = 1;
		UPDATE marks SET grade = 'wrong', facts_found = 0 WHERE run = $HELD;
		UPDATE findings SET found = 0 WHERE mark IN (SELECT id FROM marks WHERE run = $HELD)"
	exits 1 paper --check
	has "$output" "run $HELD: edition 1 of the marker gave wrong"
	has "$stderr" "a newer marker"
	lacks "$stderr" edit
	exits 0 paper
	exits 0 paper --check --json
	same "$(json '.data.other_marker | map(.run)')" "[$HELD]"
}

@test "publishing is refused while a held-out set is unspent" {
	write_study
	exits 0 sweep
	exits 6 publish public
	has "$stderr" "the held-out set is unspent"
	exits 0 freeze
	exits 6 publish public
	printf '%s\n' 'format: 1' 'extends: study.yaml' 'name: c' 'agent: {kind: command, control: true, command: [./agent]}' >c.yaml
	exits 0 --study c.yaml heldout $ONCE
	exits 6 --study c.yaml publish public
	has "$stderr" "study.yaml has begun"
	[[ ! -e public ]]
}

@test "a published folder passes with only gnuplot, and fails after any change" {
	finished_study
	write_key q1 8
	exits 0 review --all --export sheet.csv
	edit sheet.csv $'s/,,\r*$/,y,/'
	exits 0 review --import sheet.csv --reader kim
	exits 0 publish ../public
	exits 2 publish ../public
	cd ../public && rm -r ../mine
	same "$(echo keys/versions/*)" "keys/versions/h1.v1.yaml keys/versions/q1.v1.yaml keys/versions/q1.v2.yaml keys/versions/q2.v1.yaml"
	has "$(cat README.md paper/s/report.md)" "No check can prove that a model wrote the messages"
	[[ -s paper/s/viewer.html ]]
	mkdir ../bin && ln -s "$(command -v gnuplot)" ../bin
	before=$(find . -type f -exec cksum {} +)
	env -i PATH="$PWD/../bin" "$REASTUDY" paper --check
	same "$(find . -type f -exec cksum {} +)" "$before"
	tampered "UPDATE messages SET line = 'other' WHERE run = 3 AND stream = 'stderr'" 3 "published.json took its digest"
	tampered "DELETE FROM findings WHERE mark IN (SELECT id FROM marks WHERE run = 3); DELETE FROM marks WHERE run = 3" 3 "since it was published"
	tampered "UPDATE readings SET reader = 'lee' WHERE run = 4" 4 "since it was published"
	for file in keys/h1.yaml keys/versions/q1.v1.yaml study.yaml s.freeze.json; do
		cp "$file" ../kept
		echo >>"$file"
		exits 1 paper --check
		has "$output" "$file has changed since it was published"
		cp ../kept "$file"
	done
	rm published.json
	exits 1 paper --check
	has "$output" "published.json is missing"
}

@test "the study's own templates go with it, with what they name and nothing else" {
	finished_study
	exits 0 paper --templates
	mkdir paper/img && echo '<svg/>' >paper/img/x.svg
	echo 'Words of my own.' | tee paper/draft.md >paper/extra.txt
	printf '%s\n' '![x](../img/x.svg)' '{% include "extra.txt" %}' >>paper/report.md
	exits 0 publish ../public
	same "$(cd ../public && echo paper/*)" "paper/extra.txt paper/img paper/report.md paper/s"
	exits 0 --study ../public paper --check
}

@test "an edited key file, or an edited store, is found before publishing too" {
	finished_study
	write_key q2 9
	exits 1 paper --check
	has "$output" "the key file of q2 has changed"
	sql "DROP TRIGGER fix_marks; UPDATE marks SET grade = 'wrong'"
	exits 1 publish ../public
	[[ ! -e ../public ]]
}

@test "no credential, host or local path is published" {
	mkdir data && echo rows >data/table
	secret=sk4f9a8b7c6d5e4f3a2b
	finished_study \
		"agent: {kind: command, command: [./agent, --token, $secret, 'ftp://me:${secret}x@localhost/', -u, 'me:hush', '--in=$PWD/x'],
  env: {MY_KEY: ${secret}y, PGPASSWORD: 'two hush', DB_PASS: hush, OTHER: ghp_$secret, DSN: 'user=me password=hush', J: '{\"token\": \"hush\"}'}}" \
		"sandbox: {read: ['$PWD/data']}"
	sql "DROP TRIGGER fix_runs; UPDATE runs SET host = 'kims-laptop'"
	exits 0 set-aside 1 --reason "see $PWD/notes"
	exits 0 publish ../public
	for private in $secret hush kims-laptop "${PWD%/mine}"; do
		same "$(grep -rlaF "$private" ../public || true)" ""
	done
	exits 0 --study ../public paper --check
	lacks "$(cat ../public/paper/s/report.md)" "has been edited"
}

@test "pictures from another gnuplot are taken as they are, but not their data" {
	finished_study
	mkdir ../bin
	printf '#!/bin/sh\n%s "$@" | sed "s/GNUPLOT [0-9.]*/GNUPLOT 9.9/; s/stroke/ stroke/"\n' "$(command -v gnuplot)" >../bin/gnuplot
	chmod +x ../bin/gnuplot
	WITH=("PATH=$PWD/../bin:/usr/bin:/bin")
	exits 0 paper --check
	has "$stderr" "Another version of gnuplot"
	echo >>figures/s/2-accuracy.dat
	exits 1 paper --check
}
