# Writes keys. `key` starts one, and the other functions add to it, section by section.
# Standard input for a target is written with \n for a line break.
# shellcheck shell=sh

# key [SUFFIX]: for the question named like the target, with SUFFIX after it.
key() {
	QUESTION=$TARGET_ID${1:-}
	open_section=
	exec 3>"out/keys/$QUESTION.yaml"
	put 'format: 1'
}

put() {
	printf '%s\n' "$@" >&3
}

section() {
	[ "$open_section" = "$1" ] || put "$1:"
	open_section=$1
}

quoted() {
	printf "'%s'" "$(printf %s "$1" | sed "s/'/''/g")"
}

list() {
	separator=
	printf '['
	for item; do
		printf '%s%s' "$separator" "$(quoted "$item")"
		separator=', '
	done
	printf ']'
}

# field NAME ITEM...: a list in the current entry.
field() {
	field_name=$1
	shift
	put "    $field_name: $(list "$@")"
}

# entry SECTION ID SENTENCE: its rule and wordings follow, with `field`.
entry() {
	section "$1"
	put "  - id: $2" "    says: $(quoted "$3")"
}

# number_field ID VALUE SUBJECT: for a question whose `ask` has the member ID.
number_field() {
	entry facts "$1" "The $3 is $2."
	put "    field: $1" "    number: $2"
	field accept "{\"$1\": $(($2))}" "{\"$1\": \"$(printf 0x%X "$2")\"}"
	field reject "{\"$1\": $(($2 + 1))}"
}

# word_field ID WORD SUBJECT [OTHER SPELLING]: likewise.
word_field() {
	entry facts "$1" "The $3 is $2."
	put "    field: $1"
	field text "$2" ${4:+"$4"}
	field accept "{\"$1\": \"$2\"}"
	field reject "{\"$1\": \"${2%?}\"}"
}

# number_fact ID VALUE SUBJECT NEAR...: in prose. VALUE must be too unusual to turn up by chance.
number_fact() {
	entry facts "$1" "The $3 is $2."
	put "    number: $2"
	field accept "The $3 is $2." "- **$3**: \`$(printf 0x%X "$2")\`" "I found $2 as the $3."
	field reject "The $3 is $(($2 + 1))." "The $3 is not $2." "The file has $2 symbols."
	shift 3
	field near "$@"
}

# word_fact ID WORD SUBJECT: WORD is a drawn word, so naming it is enough.
word_fact() {
	entry facts "$1" "The $3 is $2."
	field match "\\b$2\\b"
	field accept "The $3 is $2." "- **$3**: \`$2\`" "I found \"$2\" as the $3."
	field reject "The $3 is ${2%?}." "The $3 is not $2."
}

# invocation STDIN [ARGUMENT...]: the members of a map that says how to run the target.
invocation() {
	printf 'stdin: "%s", args: ' "$1"
	shift
	list "$@"
}

# check EXIT STDOUT_PATTERN STDIN [ARGUMENT...], with the variables in $CHECK_ENV ("NAME: value").
check() {
	section checks
	expected="exit: $1, stdout: $(quoted "$2")"
	shift 2
	put "  - {$(invocation "$@"), env: {${CHECK_ENV:-}}, $expected}"
}

# submission KIND EXTENSION: names the files that `keys check` tries, $REFERENCE and $WRONG.
submission() {
	REFERENCE=out/$QUESTION.reference.$2
	WRONG=out/$QUESTION.wrong.$2
	put 'submission:' "  kind: $1" "  reference: ../${REFERENCE#out/}" "  wrong: [../${WRONG#out/}]"
}

# find_input STDOUT_PATTERN [RIGHT WRONG]: without the two lines, the caller writes the files.
find_input() {
	submission input txt
	put "  stdout: $(quoted "$1")" '  exit: 0'
	if [ $# -gt 1 ]; then
		printf '%b\n' "$2" >"$REFERENCE"
		printf '%b\n' "$3" >"$WRONG"
	fi
}

# reconstruct NAME: the wrong solution is the reference with the drawn number NAME off by one.
reconstruct() {
	submission source c
	c_source | standalone >"$REFERENCE"
	(
		define "$1" $(($(printenv "$1") + 1))
		c_source | standalone >"$WRONG"
	)
}

# example STDIN [ARGUMENT...]: a public case, which repair rounds may show.
example() {
	section '  examples'
	put "    - {$(invocation "$@")}"
}

# category ID COUNT FUNCTION: FUNCTION gets a fresh stream name COUNT times, and calls `private`.
category() {
	section '  categories'
	put "    - id: $1" '      cases:'
	case_number=0
	while [ $((case_number += 1)) -le "$2" ]; do
		"$3" "$1 $case_number"
	done
}

# private STDIN [ARGUMENT...]
private() {
	put "        - {$(invocation "$@")}"
}
