# shellcheck shell=bash disable=SC2034,SC2154 # bats and the test files share these variables
# A small study whose agents say what the test tells them to, for tests that load this after helpers.

write_key() {
	mkdir -p keys
	cat >"keys/$1.yaml" <<-'E'
		format: 1
		facts:
		  # A comment that must survive.
		  - id: attempts
		    says: It tries at most 7 times.
		    number: 7
		    near: ['attempts?', 'tr(y|ies)']
		    accept: ['It gives up after seven attempts.']
		    reject:
		      - The entry table has 7 slots.
		  - id: status
		    says: Giving up exits 75.
		    number: 75
		    near: ['exit\w*']
		overclaims:
		  - {id: password, says: States a password., match: ['password is ["`]\w+']}
		unknowns:
		  - {id: password, says: The password is not in the file., about: [password], secret: zq81mvTr}
		checks:
		  - {args: [--fail], stdout: 'gave up after 7', exit: 75}
	E
}

write_program() {
	cat >program <<-'E'
		#!/bin/sh
		read -r line
		echo "gave up after $((3 + 4)) $line$WHO"
		echo sorry >&2
		exit $((70 + 5))
	E
	chmod +x program
}

# write_study SETUP=REPLY...: questions `retry` (dev) and those in $QUESTIONS. \n is a line break.
write_study() {
	local pair
	write_program
	[[ -f keys/retry.yaml ]] || write_key retry
	cat >study.yaml <<-E
		format: 1
		name: small
		prompt: Explain {target}.
		agent: {kind: command, command: ['true']}
		questions: [{id: retry, file: program, split: dev}${QUESTIONS:+, $QUESTIONS}]
		setups:
	E
	for pair in "${@:-plain=Nothing.}"; do
		jq -cn --arg name "${pair%%=*}" --arg reply "${pair#*=}" \
			'{$name, agent: {command: ["printf", "%b", $reply]}}' | sed 's/^/  - /' >>study.yaml
	done
}

# converse ARGUMENTS [PATTERN KEYS]...: runs reastudy on a pseudo-terminal, typing the keys once
# each pattern has appeared. Leaves the screen in $output and the exit code in $status.
converse() {
	command -v expect >/dev/null || skip 'expect is not installed'
	clean_env
	run "${CLEAN[@]}" LC_ALL=C.UTF-8 TERM=xterm USER=ada expect "$ROOT/tests/converse.exp" "$REASTUDY" "$@"
	output=${output//$'\r'/}
}
