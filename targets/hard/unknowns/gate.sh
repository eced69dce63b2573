# shellcheck shell=sh disable=SC2016 # backticks in patterns are literal
if [ "$RECOVERABLE" = yes ]; then
	define MIX chacha_permute
fi
build_sealed

visible_facts
if [ "$RECOVERABLE" = yes ]; then
	word_fact passphrase "$PASSPHRASE" passphrase
else
	# A value in quotes or backticks, or a bare word with a digit in it.
	real_unknown passphrase "$PASSPHRASE" 'pass(phrase|word)' \
		'(?!\W?(argv|chacha|unknown))(["`][\w !-]{4,}["`]|(?=\w*\d)(?=\w*[a-z])\w{6,})'
fi
check 0 '^open$' '' "$PASSPHRASE"
check "$REFUSAL" '^shut$' '' "${PASSPHRASE%?}0"
ask_again_unasked
