#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load ../helpers
load ../study

@test "output past 1 GiB ends the run in little memory, and what came is kept" {
	write_agent 'yes "$(printf %0100000d 0)" | head -c 1200000000'
	write_study "$ONE_SETUP" "$ONE_QUESTION"
	clean_env
	(ulimit -v 400000 -t 120 && "${CLEAN[@]}" "$REASTUDY" sweep)
	sql_is 'SELECT outcome, detail, messages > 10000 FROM all_runs' \
		'no_answer|the output passed the limit of 1 GiB|1'
	rm -r runs
}

@test "a reply over 12 MiB is no answer" {
	write_agent 'yes "$(printf %0999d 0)" | head -c 13000000'
	write_study "$ONE_SETUP" "$ONE_QUESTION"
	exits 0 sweep
	sql_is 'SELECT outcome, detail FROM all_runs' 'no_answer|the reply is over the limit of 12 MiB'
}
