# shellcheck shell=bash disable=SC2034,SC2154 # bats and the test files share these variables
# A small study whose agent is a shell script, for the tests of running.

# write_study [FIELD: VALUE]...: q1 and q2 for development and h1 held out, under the set-ups a and
# b. Each argument replaces the top-level field of its name.
write_study() {
	local field given
	local fields=(
		'format: 1' 'name: s' 'prompt: Explain {target}.'
		'agent: {kind: command, command: [./agent, "{prompt}"]}'
		'setups: [{name: a}, {name: b, prompt_add: Use b.}]'
		'questions: [{id: q1, file: prog}, {id: q2, file: prog}, {id: h1, file: prog, split: heldout, prompt_add: Take care.}]'
	)
	for field in "${fields[@]}"; do
		for given; do
			[[ ${given%%:*} != "${field%%:*}" ]] || continue 2
		done
		echo "$field"
	done >study.yaml
	printf '%s\n' "$@" >>study.yaml
	mkdir -p keys
	[[ -e prog ]] || cp /bin/true prog
	[[ -e agent ]] || write_agent 'echo It tries 7 times.'
	for field in q1 q2 h1; do
		[[ -e keys/$field.yaml ]] || write_key "$field" 7
	done
}

write_key() {
	echo "{format: 1, facts: [{id: tries, number: $2, near: [times]}]}" >"keys/$1.yaml"
}

# write_agent SCRIPT: it may call `say TEXT` and `finish [COST]`, which print events.
write_agent() {
	cat >agent <<'END'
#!/bin/bash
say() { printf '{"type":"assistant","message":{"id":"m%s","content":[{"type":"text","text":"%s"}]}}\n' $((++n)) "$1"; }
finish() { printf '{"type":"result","subtype":"success","total_cost_usd":%s}\n' "${1:-null}"; }
END
	printf '%s\n' "$1" >>agent
	chmod +x agent
}

EVENTS='agent: {kind: command, output: stream-json, command: [./agent, "{prompt}"]}'
ONE_SETUP='setups: [{name: a}]'
ONE_QUESTION='questions: [{id: q1, file: prog}]'
FOOTER='{\"confidence\": 0.9, \"could_not_determine\": []}'

# Shows a folder to agents, as $SIGNALS, so that a test can change what they do. Its name keeps it
# out of the fingerprint.
make_signals() {
	SIGNALS=$BATS_TEST_TMPDIR/signals/__pycache__
	mkdir -p "$SIGNALS"
	WITH_SIGNALS="sandbox: {read: ['${SIGNALS%/*}']}"
}

# start ARG...: runs reastudy in the background, as process $PID, with its errors in ./errors.
start() {
	clean_env
	"${CLEAN[@]}" "$REASTUDY" "$@" >/dev/null 2>"$BATS_TEST_TMPDIR/errors" 3>&- &
	PID=$!
}

# ends CODE: waits for $PID.
ends() {
	local code=0
	wait "$PID" || code=$?
	[[ $code == "$1" ]] || fail "it exited $code, not $1:" "$(<"$BATS_TEST_TMPDIR/errors")"
}

# sql_is QUERY VALUE
sql_is() {
	local files=(runs/*.sqlite)
	[[ -e ${files[0]} ]] && same "$(sql "$1")" "$2"
}

outcomes() {
	sql "SELECT group_concat(outcome, ' ') FROM (SELECT outcome FROM all_runs ORDER BY id)"
}

# A number that no other process has in its arguments; agents sleep for it.
MARK=$((900000 + $$))

nothing_left() {
	! pgrep -f "^sleep $MARK" >/dev/null && [[ -z $(ls -A "$BATS_TEST_TMPDIR/tmp") ]]
}
