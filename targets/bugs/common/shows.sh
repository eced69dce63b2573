#!/bin/sh
# shows.sh NUMBER [FOLDER]: succeeds if one of the inputs in FOLDER behaves differently with that bug
# alone than with none. The private build, `switched`, lies beside this file.
set -u
MOST_INPUTS=12
MOST_BYTES=600
ROUNDS=12 # output that varies by itself passes less than once in a million tries

here=$(dirname "$0")

# behaviour NUMBER INPUT: fails if the program was killed, by a fault or after 2 seconds of work.
behaviour() (
	# shellcheck disable=SC3045 # every sh that is in use has -t and -c
	ulimit -t 2 && ulimit -c 0
	echo "$1" | "$here/switched" 3<&0 <"$2" 2>&1
	status=$?
	echo "status $status"
	[ $status -lt 126 ] || echo killed >&4
)

digest() {
	{ behaviour "$@" | sha256sum; } 4>&1
}

shows() {
	without=$(digest 0 "$2")
	case $without in *killed*) return 1 ;; esac
	with=$(digest "$1" "$2")
	case $with in *killed* | "$without") return 1 ;; esac
	round=1
	while [ $((round += 1)) -le $ROUNDS ]; do
		[ "$(digest 0 "$2")" = "$without" ] && [ "$(digest "$1" "$2")" = "$with" ] || return 1
	done
}

count=0
for input in "${2:-inputs}"/*; do
	if [ -L "$input" ] || [ ! -f "$input" ] || [ "$(wc -c <"$input")" -gt $MOST_BYTES ]; then
		continue
	fi
	[ $((count += 1)) -le $MOST_INPUTS ] || break
	if shows "$1" "$input"; then
		echo "$input shows it"
		exit 0
	fi
done
echo "no input shows it"
exit 1
