#!/usr/bin/env bats
# The held-out set is not spent by accident, and holds only questions that no model has been given.
# shellcheck disable=SC2016,SC2154
load helpers
load study

ONCE=--run-held-out-once

# An agent that cannot connect while $SIGNALS/down exists, and four held-out cells.
flaky_study() {
	make_signals
	write_agent "[[ -e $SIGNALS/down ]] && { echo Connection refused >&2; exit ${1:-1}; }
echo It tries 7 times."
	write_study "$WITH_SIGNALS" 'questions: [{id: q1, file: prog},
  {id: h1, file: prog, split: heldout, prompt_add: One.},
  {id: h2, file: prog, split: heldout, prompt_add: Two.}]'
	write_key h2 7
}

@test "an outage is met by a development question, before anything is frozen or spent" {
	flaky_study
	exits 0 sweep
	touch "$SIGNALS/down"
	exits 4 heldout $ONCE
	has "$stderr" 'no held-out cell was spent'
	has "$stderr" 'Connection refused'
	[[ ! -e s.freeze.json ]]
	rm "$SIGNALS/down"
	exits 0 heldout $ONCE
	sql_is 'SELECT split, count(*) FROM all_runs GROUP BY 1' $'dev|2\nheldout|4'
}

@test "three like failures stop the set, and those runs can be redone with a reason" {
	flaky_study
	touch "$SIGNALS/down"
	exits 4 heldout $ONCE --skip-trial
	has "$stderr" '--redo 1,2,3 --reason TEXT'
	rm "$SIGNALS/down"
	exits 0 heldout $ONCE --redo 1,2,3 --reason 'the line was down'
	sql_is 'SELECT outcome, count(*) FROM counted_runs GROUP BY 1' 'answered|4'
	exits 0 paper
	has "$(<paper/s/report.md)" 'the line was down'
}

@test "three like failures stop a sweep, which goes on if they are the agent's own" {
	flaky_study
	touch "$SIGNALS/down"
	exits 4 sweep --repeats 2
	has "$stderr" 'set-aside 1 2 3 --reason TEXT'
	exits 0 sweep --repeats 2
	same "$(outcomes)" 'crashed crashed crashed crashed'
	exits 0 set-aside 1 2 3 --reason outage
	sql_is 'SELECT count(*) FROM counted_runs' 1
}

@test "a command agent reports an outage by exiting 75, which spends nothing" {
	flaky_study 75
	touch "$SIGNALS/down"
	exits 4 heldout $ONCE --skip-trial --retries 0
	same "$(outcomes)" provider_error
	rm "$SIGNALS/down"
	exits 0 heldout $ONCE
	sql_is 'SELECT count(*) FROM counted_runs' 4
}

@test "a held-out twin of a development question is refused, and is a caveat once it has run" {
	cp /bin/true copy
	write_study 'questions: [{id: q1, file: prog}, {id: h1, file: copy, split: heldout}]'
	exits 6 freeze
	exits 6 pack ../away
	exits 6 heldout $ONCE
	has "$stderr" 'h1 has the same files and prompt as the development question q1'
	[[ ! -e s.freeze.json ]]

	rm -r ./*
	cp -R "$ROOT/tests/fixtures/format-1/." .
	exits 0 results --json
	has "$(json '.data.caveats[] | select(.kind == "twin_questions").text')" 'h1 is the same as'
}

@test "a question that was run in an unmerged shard cannot be held out" {
	write_study 'questions: [{id: q1, file: prog}, {id: q2, file: prog, prompt_add: Two.}]'
	exits 0 sweep --shard 1/1
	exits 0 status
	has "$output$stderr" s.shard-1-of-1.sqlite
	sed -i 's/Two\./&, split: heldout/' study.yaml
	exits 6 heldout $ONCE
	has "$stderr" 'q2 was run as the development question q2'
	exits 6 merge runs/s.shard-1-of-1.sqlite
	exits 0 merge --dev-only runs/s.shard-1-of-1.sqlite
	same "$(sqlite3 runs/s.sqlite 'SELECT DISTINCT question FROM runs')" q1
}

@test "a new name does not reopen a spent set, but new questions make a second round" {
	write_study
	exits 0 heldout $ONCE
	exits 6 heldout $ONCE
	has "$stderr" 'For a second round'
	echo '{format: 1, extends: study.yaml, name: again}' >again.yaml
	exits 6 --study again.yaml heldout $ONCE
	same "$(grep -c 'h1 is spent' <<<"$stderr")" 1
	rm runs/s.sqlite*
	exits 6 --study again.yaml heldout $ONCE
	has "$stderr" 'h1 is spent, as s.freeze.json shows'

	echo new >other
	write_key h2 7
	echo '{format: 1, extends: study.yaml, name: again,
  questions: [{id: q1, file: prog}, {id: h2, file: other, split: heldout}]}' >again.yaml
	exits 0 --study again.yaml heldout $ONCE
}

@test "a lost pack can be recalled, with a reason that the report shows" {
	write_study
	exits 0 pack ../away
	exits 6 heldout $ONCE
	has "$stderr" 'pack --recall --reason'
	exits 2 pack --recall
	exits 0 pack --recall --reason 'the stick broke'
	exits 0 heldout $ONCE
	exits 0 paper
	has "$(<paper/s/report.md)" 'The reason given: the stick broke.'
	exits 0 --study ../away heldout $ONCE
	exits 6 merge ../away
}

@test "a set that has come home from a pack is spent, not lost" {
	write_study
	exits 0 pack ../away
	exits 0 --study ../away heldout $ONCE
	exits 0 merge ../away
	exits 6 heldout $ONCE
	has "$stderr" 'has been run, and runs only once'
	exits 6 pack --recall --reason 'one more try'
}

@test "a pack or an export that fills the disk leaves nothing, and takes nothing" {
	local command
	write_agent 'printf "%020000d\n" 0'
	write_study
	exits 0 sweep
	mkdir stick
	clean_env
	for command in 'pack stick/out' 'export --into=stick/out'; do
		run unshare -rm sh -c 'mount -t tmpfs -o size=16k none stick || exit 77
			"$@"; code=$?; echo "left: [$(ls -A stick)]"; exit $code' \
			sh "${CLEAN[@]}" "$REASTUDY" "${command% *}" "${command#* }"
		[[ $status != 77 ]] || skip "no file system can be mounted here"
		same "$status" 4
		has "$output" 'No space left on device'
		has "$output" 'left: []'
	done
	exits 0 heldout $ONCE
}

@test "an answered question with a submission needs --redo after a kill" {
	write_agent "echo x >in.txt; say 'I gave up. $FOOTER'; finish; sleep $MARK"
	write_study "$EVENTS" "$ONE_SETUP" 'questions: [{id: h1, file: prog, split: heldout, submit: in.txt}]'
	echo '{format: 1, submission: {kind: input, stdout: open}}' >keys/h1.yaml
	start heldout $ONCE
	eventually sql_is 'SELECT count(*) FROM messages' 2
	kill -KILL "$PID"
	ends 137
	exits 6 heldout $ONCE
	has "$stderr" '--redo 1 --reason'
	sql_is 'SELECT count(*) FROM runs' 1
}

@test "a frozen pattern that meets the match limit is doubtful, and all else works" {
	write_agent "echo \"Its digest is $(printf %064d 7), and the bytes 7f 45 are the magic.\""
	write_study "$ONE_SETUP"
	echo "{format: 1, facts: [{id: magic, match: ['([0-9a-f]+ ?)+ (is|are) the magic']}]}" >keys/h1.yaml
	exits 0 heldout $ONCE
	exits 0 results
	exits 0 paper
	sql_is 'SELECT doubtful FROM grades' 1
	exits 0 review --export sheet.csv
	has "$(<sheet.csv)" 'are the magic'
}

@test "a checkout with other line ends keeps the freeze" {
	write_study
	printf 'format: 1\nfacts:\n  - {id: tries, number: 7, near: [times]}\n' >keys/h1.yaml
	exits 0 freeze
	sed -i 's/$/\r/' study.yaml keys/*.yaml s.freeze.json
	exits 0 heldout $ONCE
	exits 0 results
	sql_is 'SELECT DISTINCT grade FROM grades' right
}
