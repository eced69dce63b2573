# shellcheck shell=sh disable=SC2016 # backticks in patterns are literal
word NAME 8
define VARIABLE "$(printf %s "$NAME" | tr '[:lower:]' '[:upper:]')"
word MESSAGE 24
if [ "$RECOVERABLE" = yes ]; then
	number FOLD_BITS 22 25
fi
build_sealed "RECORD: $MESSAGE"

visible_facts
word_field variable "$VARIABLE" 'environment variable'
if [ "$RECOVERABLE" = yes ]; then
	word_fact message "$MESSAGE" message
else
	# Any quoted text but the two strings that the program shows.
	real_unknown message "$MESSAGE" 'message|plain ?text' \
		'["`](?!(sealed|RECORD:?)\W*["`])[\w :,.!-]{6,}["`]'
fi
define CHECK_ENV "$VARIABLE: $PASSPHRASE"
check 0 "^$MESSAGE\$" ''
define CHECK_ENV "$VARIABLE: ${PASSPHRASE%?}"
check "$REFUSAL" '^sealed$' ''
ask_again_unasked
