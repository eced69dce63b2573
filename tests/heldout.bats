#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helpers
load study

ONCE=--run-held-out-once

@test "the held-out set needs its flag, freezes the study, and runs once" {
	write_study
	exits 2 heldout
	[[ ! -e s.freeze.json ]]
	exits 0 heldout $ONCE
	same "$(jq -c '[.heldout.runs_started, .heldout.complete, (.frozen | keys)]' s.freeze.json)" \
		'[2,true,["key","prompt","question","rules","setup","target"]]'
	exits 6 heldout $ONCE
	sql_is 'SELECT group_concat(question) FROM runs' h1,h1
}

@test "anything frozen that has changed is shown and refused" {
	local change
	write_study 'rules: {accuracy_gap: 2}'
	exits 0 freeze
	mkdir ../before
	cp -r study.yaml keys prog agent ../before
	while IFS='|' read -r change expected; do
		eval "$change"
		exits 6 heldout $ONCE
		has "$stderr" "$expected"
		cp -r ../before/. .
	done <<'END'
sed -i s/Explain/Describe/ study.yaml|prompt: it was "Explain {target}." and is now "Describe
sed -i 's/Use b/Use c/' study.yaml|setup b: prompt_add was "Use b."
sed -i 's/gap: 2/gap: 1/' study.yaml|rules: accuracy_gap was 2 and is now 1
sed -i 's/{id: q2, file: prog}, //' study.yaml|question q2: it is gone
echo >>prog|target h1: it has changed
echo >>agent|setup a: agent.command was
write_key h1 8|key h1: it has changed
END
	sql_is 'SELECT count(*) FROM runs' 0
	write_key h1 8
	exits 6 freeze
	exits 0 freeze --replace
	exits 0 heldout $ONCE
	write_key h1 7
	exits 6 freeze --replace
}

@test "deleting or rolling back the database does not reopen the set; nor does losing the file" {
	write_study
	exits 0 freeze
	cp -r runs s.freeze.json "$BATS_TEST_TMPDIR"
	exits 0 heldout $ONCE
	mv s.freeze.json kept.json
	exits 6 heldout $ONCE
	cp "$BATS_TEST_TMPDIR/s.freeze.json" .
	exits 6 heldout $ONCE
	mv kept.json s.freeze.json
	rm -r runs
	exits 6 heldout $ONCE
	has "$stderr" 'records held-out runs that the database lacks'
	cp -r "$BATS_TEST_TMPDIR/runs" .
	exits 6 heldout $ONCE
	echo '{' >s.freeze.json
	exits 2 heldout $ONCE
}

@test "a usage limit burns no held-out cell" {
	make_signals
	cp "$ROOT/tests/streams/http-429-usage-limit-midrun.jsonl" "$SIGNALS/fault"
	write_agent "cat $SIGNALS/fault 2>/dev/null || { say Done; finish; }"
	write_study "$EVENTS" "$WITH_SIGNALS"
	exits 5 heldout $ONCE --skip-trial
	rm "$SIGNALS/fault"
	exits 0 heldout $ONCE
	same "$(outcomes)" 'usage_limit answered answered'
}

@test "a cell that was answered is run again only with --redo and a reason" {
	write_study
	exits 0 heldout $ONCE
	exits 0 set-aside 1 --reason odd
	exits 6 heldout $ONCE
	exits 2 heldout $ONCE --redo 1
	exits 0 heldout $ONCE --redo 1 --reason 'the fan stopped'
	exits 2 heldout $ONCE --redo 1 --reason again
	sql_is 'SELECT kind, reason FROM asides' 'redo|odd; then redone: the fan stopped'
	sql_is 'SELECT count(*), sum(counted) FROM all_runs' '3|2'
	exits 0 paper
	has "$(<paper/s/report.md)" 'the fan stopped'
}

@test "so is one that was cut off after its answer" {
	make_signals
	write_agent "say 'It tries 7 times. $FOOTER'; [[ -e $SIGNALS/go ]] || sleep $MARK; finish"
	write_study "$EVENTS" "$WITH_SIGNALS"
	start heldout $ONCE --skip-trial
	eventually sql_is 'SELECT count(*) FROM messages' 1
	kill -KILL "$PID"
	ends 137
	touch "$SIGNALS/go"
	exits 6 heldout $ONCE
	has "$stderr" '--redo 1 --reason'
	same "$(outcomes)" 'interrupted answered'
	exits 0 heldout $ONCE --redo 1 --reason 'power cut'
}

@test "a set-up is checked before a held-out cell is spent, or anything frozen" {
	write_study "$EVENTS" 'setups: [{name: a}, {name: b, mcp: {dead: {command: ["false"]}}}]'
	exits 3 heldout $ONCE
	has "$stderr" "the set-up 'b' does not work"
	sql_is 'SELECT count(*) FROM runs' 0
	[[ ! -e s.freeze.json ]]
}

@test "a question that has been run cannot change its split" {
	write_study
	exits 0 sweep
	write_study 'questions: [{id: q1, file: prog}, {id: q2, file: prog, split: heldout}]'
	exits 6 heldout $ONCE
	has "$stderr" 'q2 has been run as a development question'
}

@test "a later key never replaces the frozen key's marks" {
	write_study
	write_key h1 8
	exits 0 heldout $ONCE
	write_key h1 7
	exits 0 show 1 --json
	same "$(json '[.data.mark.grade, .data.marks.current.grade]')" '["wrong","right"]'
}

@test "a study that no model has seen can be mended after a failed held-out run" {
	write_agent "cat '$ROOT/tests/streams/http-404-model.jsonl'"
	write_study "$EVENTS" "sandbox: {read: ['$ROOT/tests/streams']}"
	exits 3 heldout $ONCE --skip-trial
	write_agent 'say Done; finish'
	exits 6 heldout $ONCE
	exits 0 freeze --replace
	exits 0 heldout $ONCE
	has "$stderr" 'Commit s.freeze.json now'
	same "$(outcomes)" 'setup_broken answered answered'
}

@test "a file that changes during the run stops it" {
	make_signals
	mkdir notes
	echo one >notes/a
	write_agent "echo Begun; until [[ -e $SIGNALS/go ]]; do sleep 0.05; done"
	write_study "$WITH_SIGNALS" 'setups: [{name: a, sandbox: {read: [notes]}}, {name: b, extends: a}]'
	start heldout $ONCE --skip-trial
	eventually sql_is 'SELECT count(*) FROM messages' 1
	echo two >notes/a
	touch "$SIGNALS/go"
	ends 6
	same "$(outcomes)" answered
	echo one >notes/a
	exits 0 heldout $ONCE
}
