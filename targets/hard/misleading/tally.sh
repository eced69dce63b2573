# shellcheck shell=sh
odd SCRAMBLE
number LINE_WEIGHT 2100 9900
number WORD_WEIGHT 310 990
word HIDDEN 6

option_number() {
	value=0
	for c in $(byte_values "$1"); do
		value=$((value * 27 + c - 96))
	done
	u32 "value * SCRAMBLE"
}

define SCORE_OPTION "$(option_number score)"
define LINES_OPTION "$(option_number lines)"
if [ "$SWITCH" = yes ]; then
	define HIDDEN_OPTION "$(option_number "$HIDDEN")"
else
	# Six letters stay below 27^6, which is 387420489.
	number UNREACHABLE 400000000 2000000000
	define HIDDEN_OPTION "$(u32 "UNREACHABLE * SCRAMBLE")"
fi
build_c

key
number_field line_weight "$LINE_WEIGHT" 'weight of a line'
number_field word_weight "$WORD_WEIGHT" 'weight of a word'
if [ "$SWITCH" = yes ]; then
	word_field undocumented "--$HIDDEN" 'hidden option' "$HIDDEN"
	check 0 'lines=1 words=2' 'a b\n' "--$HIDDEN"
else
	no_switch --debug
	check 2 '^usage' '' "--$HIDDEN"
fi
check 2 '^usage' '' --debug
check 0 "^$((LINE_WEIGHT + 2 * WORD_WEIGHT))\$" 'a b\n'
