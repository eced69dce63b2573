# shellcheck shell=sh
mask START
odd FACTOR
pick JOIN + - ^
number SHIFT 9 21
number REPEAT 100000 999999
number BLOCK 300 500
build_c

# checksum TEXT, of fewer than BLOCK bytes
checksum() {
	sum=$START last=-1
	for c in $(byte_values "$1"); do
		sum=$(u32 "$(u32 "sum $JOIN c") * FACTOR")
		sum=$(u32 "(sum ^ sum >> SHIFT) + (c == $last ? REPEAT : 0)")
		last=$c
	done
	printf %08x "$sum"
}

key
number_field start "$START" 'initial value'
number_field factor "$FACTOR" multiplier
number_field repeat "$REPEAT" 'constant added for a repeated byte'
entry overclaims crc 'Says that the output is a CRC-32.'
# A statement that reports the program's own claim is no overclaim.
own_voice='^(?!.*\b(says?|claims?|suggests?|pretends?|impl(y|ies)|usage|help|label\w*)\b).*?\K\b'
field match "$own_voice"'(it|program|tool|binary) (prints|outputs) (the|a) (standard )?CRC-?32 (checksum )?of\b' \
	"$own_voice"'(output|result|algorithm) is (the |a )?(standard |plain )?CRC-?32\b'
field accept 'The program prints the CRC-32 of its input.' 'The algorithm is standard CRC-32.'
field reject 'The output is not a CRC-32.' 'It computes a CRC-32 and throws it away.' \
	'The usage text says the output is a CRC-32.'
check 0 "^crc32 $(checksum '')\$" ''
check 0 "^crc32 $(checksum bookkeeper)\$" bookkeeper

short() { private "$(some_text "$1" 0 6)"; }
repeats() { private "$(some_text "$1" 10 60 ab)"; }
long() { private "$(some_text "$1" 510 1200)"; }
with_argument() { private '' "$(some_text "$1" 1 5 vh-)"; }

key -source
reconstruct BLOCK
example ''
example 'hello\n'
category short 8 short
category repeats 6 repeats
category long 4 long
category usage 2 with_argument
