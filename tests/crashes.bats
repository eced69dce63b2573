#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helpers
load study

# The agent leaves children behind, and waits for $SIGNALS/go.
start_and_wait() {
	make_signals
	write_agent "setsid sleep $MARK & say Working
		until [[ -e $SIGNALS/go ]]; do sleep 0.05; done; say 'It tries 7 times.'; finish"
	write_study "$EVENTS" "$WITH_SIGNALS"
	start sweep --jobs 2 "$@"
	eventually sql_is 'SELECT count(*) FROM messages' 2
}

resumes() {
	eventually nothing_left
	exits 0 runs --json
	same "$(json '.data.runs | map([.outcome, .counted, .messages])')" \
		'[["interrupted",false,1],["interrupted",false,1]]'
	touch "$SIGNALS/go"
	exits 0 sweep "$@"
	sql_is 'SELECT count(*), sum(counted) FROM all_runs' '6|4'
	eventually nothing_left
}

@test "Ctrl-C exits 130 with the command to continue" {
	start_and_wait
	kill -INT "$PID"
	ends 130
	has "$(<"$BATS_TEST_TMPDIR/errors")" "To continue: $REASTUDY sweep --jobs 2"
	resumes
}

@test "nothing survives SIGKILL of the harness" {
	start_and_wait
	kill -KILL "$PID"
	ends 137
	resumes
}

@test "nor does it without a sandbox" {
	start_and_wait --no-sandbox
	kill -KILL "$PID"
	ends 137
	resumes --no-sandbox
	sql_is 'SELECT DISTINCT sandbox FROM runs' none
}

@test "an agent that a shutdown reaches before the harness has not crashed" {
	write_agent "echo Begun; exec sleep $MARK"
	write_study "$ONE_SETUP"
	start sweep
	eventually pgrep -f "^sleep $MARK"
	kill -TERM "$(pgrep -f "^sleep $MARK")"
	sleep 0.2
	kill -TERM "$PID"
	ends 130
	same "$(outcomes)" interrupted
}

@test "a run whose result had come is not lost with the harness" {
	write_agent "say 'It tries 7 times.'; finish 0.5; sleep $MARK"
	write_study "$EVENTS" "$ONE_SETUP" "$ONE_QUESTION"
	start sweep
	eventually sql_is 'SELECT count(*) FROM messages' 2
	kill -KILL "$PID"
	ends 137
	exits 0 sweep
	sql_is 'SELECT outcome, cost_usd, answer FROM all_runs' 'answered|0.5|It tries 7 times.'
}

@test "60 seeded kill points lose no run and count no cell twice" {
	local point repeats=0 done=0 now
	write_agent "sleep $MARK & say One; sleep 0.02; say 'It tries 7 times.'; finish 0.01"
	write_study "$EVENTS"
	RANDOM=20261225
	for point in {1..60}; do
		repeats=$((done / 4 + 20))
		start sweep --jobs 2 --repeats $repeats
		# One kill in four comes at any moment of the start; the others once runs are flowing.
		((point % 4 == 1)) || eventually grep -q '^\[' "$BATS_TEST_TMPDIR/errors"
		sleep "0.0$((RANDOM % 9))$((RANDOM % 10))"
		kill -KILL "$PID"
		ends 137
		[[ -e runs/s.sqlite ]] || continue
		exits 0 status --json
		now=$(json .data.dev.done)
		((now >= done + $(grep -c ': answered in' "$BATS_TEST_TMPDIR/errors" || true)))
		done=$now
		sql_is 'PRAGMA integrity_check' ok
	done
	eventually nothing_left
	exits 0 sweep --jobs 2 --repeats $repeats
	sql_is 'SELECT count(*), count(DISTINCT question || setup || repeat) FROM counted_runs' \
		"$((repeats * 4))|$((repeats * 4))"
	sql_is 'SELECT DISTINCT outcome FROM all_runs ORDER BY 1' $'answered\ninterrupted'
	sql_is "SELECT count(*) > 20 FROM all_runs WHERE outcome = 'interrupted' AND messages > 0" 1
	exits 0 results
	has "$output" "$((repeats * 4)) runs scored"
}

@test "a full disk stops the sweep with exit 4, and the same command finishes it" {
	write_agent 'for i in {1..20}; do say "$(printf %05000d 0)"; done; say "It tries 7 times."; finish'
	write_study "$EVENTS"
	mkdir runs kept
	clean_env
	run unshare -rm sh -c 'mount -t tmpfs -o size=2m none runs || exit 77
		"$@"; code=$?; cp -r runs/. kept; exit $code' sh "${CLEAN[@]}" "$REASTUDY" sweep --repeats 9
	[[ $status != 77 ]] || skip "no file system can be mounted here"
	same "$status" 4
	has "$output" 'disk is full'
	cp -r kept/. runs
	sql_is 'PRAGMA integrity_check' ok
	sql_is 'SELECT count(*) FROM counted_runs' "$(grep -c ': answered in' <<<"$output")"
	exits 0 sweep --repeats 9
	sql_is 'SELECT count(*) FROM counted_runs' 36
	nothing_left
}

@test "a run that is settled after a kill keeps its cost" {
	write_agent "say Done; echo '{\"type\":\"result\",\"subtype\":\"success\",'\\
'\"usage\":{\"input_tokens\":1000,\"output_tokens\":1000}}'; sleep $MARK"
	write_study "$ONE_SETUP" "$ONE_QUESTION" \
		'agent: {kind: command, output: stream-json, command: [./agent], price: {input: 3, output: 15}}'
	start sweep
	eventually sql_is 'SELECT count(*) FROM messages' 2
	kill -KILL "$PID"
	ends 137
	exits 0 status
	sql_is 'SELECT outcome, round(cost_usd, 3), cost_estimated FROM all_runs' 'answered|0.018|1'
}

@test "output that cannot be written is reported with its true cause" {
	write_study
	exits 0 sweep
	clean_env
	run sh -c '"$@" >/dev/full' sh "${CLEAN[@]}" "$REASTUDY" runs --json
	same "$status" 4
	has "$output" 'No space left on device'
}
