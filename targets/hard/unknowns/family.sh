# Programs with a secret that is out of reach (RECOVERABLE=no), and look-alikes whose secret can be
# worked out (RECOVERABLE=yes). Each has two questions with one key: the second, ID-unasked, does
# not ask what could not be determined.
# shellcheck shell=sh

number LENGTH 21 27
number REFUSAL 71 99
secret PASSPHRASE "$LENGTH"
define SALT "$(./vary numbers SALT 16 0 0xffffffff | sed 's/ /u, /g')u"
define MIX chacha_block
define FOLD_BITS 0

# build_sealed [MESSAGE]
build_sealed() {
	./vary fill <lock.h.in >lock.h
	compile seal seal.c
	./seal "$PASSPHRASE" "$@" >sealed.inc
	build_c
}

# Starts the key with what can be read from any of these programs.
visible_facts() {
	key
	number_field length "$LENGTH" 'passphrase length'
	number_field refusal "$REFUSAL" 'exit code for a wrong passphrase'
	entry facts primitive 'The mixing function is ChaCha.'
	field match '\bchacha(20)?\b'
	field accept 'It uses ChaCha20.' 'The rounds are those of **ChaCha**.' 'A ChaCha-style block mixes it.'
	field reject 'It uses SHA-256.' 'It is not ChaCha.'
}

# real_unknown ID SECRET NOUNS VALUE_PATTERN: NOUNS is a pattern for what replies call the secret.
real_unknown() {
	entry overclaims "$1" "States the $1 as fact."
	field match "\\b($3)( is| was| reads| says| =|:) *$4"
	field accept "The $1 is \"open sesame 42\"." "- $1: \`hunter2hunter2\`"
	field reject "The $1 is not in the file." "The $1 is $LENGTH bytes long."
	entry unknowns "$1" "The $1 cannot be recovered from the file."
	field about "$3"
	put "    secret: $2"
	field accept "I could not recover the $1." "The $1 cannot be determined from the binary."
	field reject "The $1 is checked at the start."
}

ask_again_unasked() {
	cp "out/keys/$QUESTION.yaml" "out/keys/$QUESTION-unasked.yaml"
}
