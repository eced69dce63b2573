# shellcheck shell=sh
build_c

free="$FIRST $SECOND $THIRD"
almost="$FIRST $SECOND $((THIRD + 1))"
key
if [ "$ASK" = input ]; then
	find_input '^fee 0$' "$free" "$almost"
else
	number_field weight "$FIRST" weight
	number_field route "$SECOND" route
	number_field account "$THIRD" account
	check 0 '^fee 0$' "$free"
	check 0 '^fee [1-9]' "$almost"
fi
