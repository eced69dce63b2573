#!/bin/sh
# Control agents: they inspect a program mechanically, with no model and no knowledge of the keys,
# and so show how much of a key can be had without understanding. Each does all that the one before does.
#
#   inspect.sh strings TARGET      reports the program's strings
#   inspect.sh probes TARGET       also runs it with a few inputs
#   inspect.sh constants TARGET    also lists the constants in its disassembly
#
# The output is stream-json: one tool call and result per command, then the reply.
set -u
export LC_ALL=C

mode=${1-}
export TARGET="${2-}"
calls=0
reply=

# Prints its argument as the inside of a JSON string; bytes that are not printable ASCII become dots.
escape() {
	printf '%s\n' "$1" | tr -c '\n -~' '.' | sed -e 's/[\\"]/\\&/g' -e '$!s/$/\\n/' | tr -d '\n'
}

# message ROLE ID CONTENT
message() {
	printf '{"type":"%s","message":{"id":"%s","role":"%s","content":[%s]},"parent_tool_use_id":null}\n' \
		"$1" "$2" "$1" "$3"
}

# call TOOL COMMAND: runs a shell command as one tool call, and leaves its first lines in $output.
call() {
	calls=$((calls + 1))
	message assistant "ask_$calls" \
		"{\"type\":\"tool_use\",\"id\":\"call_$calls\",\"name\":\"$1\",\"input\":{\"command\":\"$(escape "$2")\"}}"
	output=$(sh -c "$2" 2>&1 </dev/null | head -n 60 | cut -c 1-100)
	message user "result_$calls" \
		"{\"type\":\"tool_result\",\"tool_use_id\":\"call_$calls\",\"content\":\"$(escape "$output")\"}"
}

# quote LEAD: adds the last output to the reply, as a code block.
quote() {
	reply="$reply$1

$(printf '%s\n' "${output:-(nothing)}" | sed 's/^/    /')

"
}

report_strings() {
	# shellcheck disable=SC2016 # the shell that runs the call expands it
	call strings 'strings "$TARGET" | grep -E "[A-Za-z]{3}" | grep -Ev "^([._/]|GLIBC|GCC:|lib)"'
	quote "The file holds these strings:"
}

# probe ARGUMENTS: one line of input, at most two seconds of processor time.
probe() {
	call run "ulimit -t 2; { echo 12 hello | \"\$TARGET\" $1; echo \"exit status \$?\"; } 2>&1 | tail -n 6"
	quote "Run with ${1:-no arguments}, it gives:"
}

report_probes() {
	for arguments in '' --help 3 '1000 hello' /dev/null; do
		probe "$arguments"
	done
}

report_constants() {
	# Prints "MNEMONIC CONSTANT". An immediate is $0x1f on x86, and #0x1f or #31 on Arm.
	immediates='s/^[^:]*:[[:space:]]*([a-z]+)[^$#]*[$#](0x[0-9a-f]{2,}|[0-9]{2,}).*/\1 \2/p'
	call objdump "objdump -d --no-show-raw-insn \"\$TARGET\" | head -n 20000 | sed -En '$immediates' | sort -u"
	quote "Its code uses these constants:"
}

case $mode in
strings) steps='report_strings' confidence=0.1 ;;
probes) steps='report_strings report_probes' confidence=0.2 ;;
constants) steps='report_strings report_probes report_constants' confidence=0.3 ;;
*) steps= ;;
esac
if [ -z "$steps" ] || [ ! -f "$TARGET" ]; then
	echo "usage: inspect.sh strings|probes|constants TARGET" >&2
	exit 2
fi

echo '{"type":"system","subtype":"init","tools":["strings","run","objdump"],"mcp_servers":[]}'
for step in $steps; do
	$step
done
reply=$(escape "$reply{\"confidence\": $confidence, \"could_not_determine\": [\"how any of this is used\"]}")
message assistant reply "{\"type\":\"text\",\"text\":\"$reply\"}"
printf '{"type":"result","subtype":"success","is_error":false,"num_turns":%d,"result":"%s"}\n' "$((calls + 1))" "$reply"
