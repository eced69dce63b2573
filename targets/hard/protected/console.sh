# shellcheck shell=sh
word GREETING 8
word ARMING 9
word FLUSH 10
word RECEIPT 11
build_protected

right="$GREETING\\n$ARMING\\n$FLUSH"
swapped="$ARMING\\n$GREETING\\n$FLUSH"
key
if [ "$ASK" = input ]; then
	find_input '^pump flushed' "$right" "$swapped"
else
	word_field first "$GREETING" 'first command'
	word_field second "$ARMING" 'second command'
	word_field third "$FLUSH" 'third command'
	word_field receipt "$RECEIPT" receipt
	check 0 "receipt $RECEIPT\$" "$right"
	check 0 '\Apump idle\n\z' "$swapped status"
fi
