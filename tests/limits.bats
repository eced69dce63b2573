#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helpers
load study

STREAMS=$ROOT/tests/streams

# fail_with STREAM: the agent prints it for as long as $SIGNALS/fault exists.
fail_with() {
	make_signals
	cp "$STREAMS/$1.jsonl" "$SIGNALS/fault"
	write_agent "cat $SIGNALS/fault 2>/dev/null || { say 'It tries 7 times.'; finish; }"
	write_study "$EVENTS" "$WITH_SIGNALS"
}

# limited SCRIPT LIMITS: that is a's agent, and b's must answer after it.
limited() {
	write_agent "if [[ \$1 == *b. ]]; then say Fine; finish; else $1; fi"
	write_study "$EVENTS" "$ONE_QUESTION" "limits: {$2}"
	exits 0 sweep
	sql_is "SELECT outcome FROM counted_runs WHERE setup = 'b'" answered
	nothing_left || eventually nothing_left
}

a_is() {
	sql_is "SELECT $1 FROM counted_runs WHERE setup = 'a'" "$2"
}

@test "at a usage limit no further run starts, and the same command goes on" {
	fail_with http-429-usage-limit
	exits 5 sweep --json
	same "$(json '[.error.code, .data.resets_at]')" '[5,1798185587]'
	has "$stderr" 'resets at 2026-12-25T07:59:47Z'
	has "$stderr" 'To continue:'
	same "$(outcomes)" usage_limit
	rm "$SIGNALS/fault"
	exits 0 sweep
	same "$(outcomes)" 'usage_limit answered answered answered answered'
}

@test "--wait sleeps until the limit resets" {
	fail_with http-429-usage-limit
	local resets=$(($(date +%s) + 3))
	sed -i "s/1798185587/$resets/g" "$SIGNALS/fault"
	start sweep --wait
	eventually sql_is 'SELECT count(*) FROM endings' 1
	rm "$SIGNALS/fault"
	ends 0
	sql_is "SELECT count(*) FROM counted_runs WHERE started_at > $resets" 4
}

@test "a provider's error is retried a bounded number of times, and every attempt stays" {
	fail_with http-529
	exits 4 sweep --retries 1
	same "$(outcomes)" 'provider_error provider_error'
	sql_is 'SELECT max(started_at) - min(started_at) >= 2 FROM runs' 1
	start sweep
	eventually sql_is 'SELECT count(*) FROM endings' 3
	rm "$SIGNALS/fault"
	ends 0
	sql_is 'SELECT count(*), sum(counted) FROM all_runs' '7|4'
}

@test "a failed login stops the sweep at once" {
	fail_with http-401
	exits 3 sweep
	same "$(outcomes)" auth_failed
}

@test "--max-usd reserves for the runs in flight" {
	write_agent 'sleep 0.1; say Done; finish 0.4'
	write_study "$EVENTS" 'limits: {usd: 0.5}'
	exits 5 sweep --repeats 3 --jobs 8 --max-usd 1.4
	sql_is 'SELECT count(*), round(sum(cost_usd), 1) FROM all_runs' '3|1.2'
	exits 5 sweep --repeats 3 --max-usd 0.4
	lacks "$stderr" 'To continue'
	has "$stderr" limits.usd
	sql_is 'SELECT count(*) FROM all_runs' 3
}

@test "without limits.usd, the cap goes by the dearest run so far" {
	write_agent 'say Done; finish 0.4'
	write_study "$EVENTS"
	exits 5 sweep --jobs 4 --max-usd 1
	sql_is 'SELECT count(*) FROM all_runs' 2
}

@test "an agent that hangs after its result keeps its answer, and the wait is not timed" {
	limited "say Answer; finish; sleep $MARK" 'seconds: 60'
	a_is 'outcome, answer, seconds < 2.5' 'answered|Answer|1'
	sql_is 'SELECT kind FROM flags' hung
}

@test "a silent agent is ended by the idle limit, and its log is kept" {
	limited "say Looking; sleep $MARK" 'idle_seconds: 1'
	a_is 'outcome, answer IS NULL, messages, detail' 'time_limit|1|1|it was silent for 1.0 s'
	exits 0 results --json
	has "$(sql 'SELECT grade FROM grades')" failed
}

@test "a busy agent is ended by the time limit, even if it ignores signals" {
	limited "trap '' INT TERM; while :; do say Busy; sleep 0.1; done" 'seconds: 1'
	a_is 'outcome, seconds < 2.5' 'time_limit|1'
}

@test "time that runs out while the provider fails is not counted against the agent" {
	write_agent "head -2 '$STREAMS/http-529.jsonl'; sleep $MARK"
	write_study "$EVENTS" 'limits: {idle_seconds: 1}' "sandbox: {read: ['$STREAMS']}"
	exits 4 sweep --retries 0
	same "$(outcomes)" provider_error
}

@test "the turn limit binds an agent that does not keep it" {
	limited 'while :; do say More; sleep 0.02; done' 'turns: 3'
	a_is outcome turn_limit
}

@test "an agent that forks and forks is stopped" {
	limited "for i in {1..200}; do sleep $MARK & done; wait" 'processes: 30'
	a_is 'outcome, detail' 'crashed|it had more than limits.processes'
}

@test "an agent that fills a folder is stopped" {
	local place
	for place in /task /tmp '~' /dev/shm; do
		rm -rf runs
		limited "head -c 20000000 /dev/zero >$place/big; sleep $MARK" 'disk_mib: 8'
		a_is detail 'it filled a folder to limits.disk_mib'
	done
}

@test "a line over 64 MiB ends the run, and what came is kept" {
	limited 'say First; head -c 80000000 /dev/zero' 'seconds: 100'
	a_is 'outcome, detail' 'no_answer|a line of output passed the limit of 64 MiB'
	sql_is 'SELECT max(length(line)) >> 20 FROM messages' 64
}

@test "plain output: a failure is a crash, and nothing is no answer" {
	write_agent 'case $1 in *b.) echo half; echo why >&2; exit 3 ;; *) echo ;; esac'
	write_study "$ONE_QUESTION"
	exits 0 sweep
	sql_is 'SELECT outcome, answer, detail FROM counted_runs ORDER BY setup' \
		$'no_answer||the reply is empty\ncrashed||it exited with 3: why'
}

@test "a program that cannot start is not the agent's failure" {
	write_study
	printf '\177ELF' >agent
	head -c 200 /bin/true | tr -d '\0' >>agent
	run reastudy sweep
	[[ $status == [34] ]]
	sql_is 'SELECT count(*), sum(counted) FROM all_runs' '1|0'
}

@test "a far slower run is flagged" {
	make_signals
	write_agent "[[ -e $SIGNALS/slow ]] && sleep 3; echo Done"
	write_study "$WITH_SIGNALS" "$ONE_SETUP" "$ONE_QUESTION"
	exits 0 sweep --repeats 3
	touch "$SIGNALS/slow"
	exits 0 sweep --repeats 4
	has "$stderr" 'warning: run 4 took'
	sql_is 'SELECT run, kind FROM flags' '4|slow'
}

@test "a run across a sleep is flagged, and not ended for it" {
	make_signals
	write_agent "echo Begun; until [[ -e $SIGNALS/go ]]; do sleep 0.05; done"
	write_study "$WITH_SIGNALS" "$ONE_SETUP" "$ONE_QUESTION" 'limits: {idle_seconds: 3}'
	start sweep
	eventually sql_is 'SELECT count(*) FROM messages' 1
	kill -STOP "$PID"
	sleep 4
	kill -CONT "$PID"
	sleep 0.3
	touch "$SIGNALS/go"
	ends 0
	sql_is 'SELECT outcome, kind FROM all_runs JOIN flags ON run = id' 'answered|slept'
}

@test "a question on which the provider always fails does not bar the others" {
	write_agent "[[ \$1 == *Bad* ]] && exec cat '$STREAMS/http-400.jsonl'; say Done; finish"
	write_study "$EVENTS" "sandbox: {read: ['$STREAMS']}" \
		'questions: [{id: q1, file: prog}, {id: q2, file: prog, prompt_add: Bad}]'
	exits 3 sweep
	exits 3 sweep
	sql_is 'SELECT group_concat(question) FROM counted_runs' q1,q1
}

@test "time lost to the provider's errors does not count against the time limit" {
	write_agent "head -2 '$STREAMS/http-529.jsonl'; sleep 3; say Back; sleep 2; say Done; finish"
	write_study "$EVENTS" "$ONE_SETUP" "$ONE_QUESTION" 'limits: {seconds: 4.5}' \
		"sandbox: {read: ['$STREAMS']}"
	exits 0 sweep --retries 0
	same "$(outcomes)" answered
}

@test "the turn limit does not depend on how fast the replies come" {
	limited "for i in 1 2 3; do say 'Reply $FOOTER' | sed 's/confidence/x/'; done
		n=5; say 'Late $FOOTER'; finish" 'turns: 1'
	a_is 'outcome, answer IS NULL' 'turn_limit|1'
}

@test "memory is recorded, and an agent that passes its limit has crashed" {
	limited "held=\$(head -c 30M /dev/zero | tr '\\0' x); sleep 1; say Done; finish" 'memory_mib: 900'
	a_is 'outcome, peak_memory_mib BETWEEN 30 AND 200' 'answered|1'
	rm -r runs
	limited "held=\$(head -c 90M /dev/zero | tr '\\0' x); sleep $MARK" 'memory_mib: 40'
	a_is 'outcome, detail' 'crashed|it held more than limits.memory_mib'
}
