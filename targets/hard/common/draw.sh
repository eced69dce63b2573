# Draws from SEED. Each function sets and exports the variable NAME, for scripts and templates.
# shellcheck shell=sh

define() {
	export "$1=$2"
}

# number NAME LOW HIGH
number() {
	define "$1" "$(./vary numbers "$1" 1 "$2" "$3")"
}

# odd NAME: a multiplier that can be undone, small enough for the shell to multiply by.
odd() {
	define "$1" $(($(./vary numbers "$1" 1 100000000 1000000000) * 2 + 1))
}

# mask NAME: any 32 bits but a small number.
mask() {
	number "$1" 0x10000000 0xffffffff
}

# word NAME LENGTH: letters that can be pronounced.
word() {
	define "$1" "$(./vary text "$1" "$2" bdfgjkmpqvxz aeiou)"
}

# secret NAME LENGTH: about five bits a character.
secret() {
	define "$1" "$(./vary text "$1" "$2" abcdefghijkmnpqrstuvwxyz23456789)"
}

# pick NAME CHOICE...
pick() {
	pick_name=$1
	shift "$(./vary numbers "$1" 1 1 $(($# - 1)))"
	define "$pick_name" "$1"
}

# u32 EXPRESSION: its value as a target's unsigned arithmetic has it.
u32() {
	echo $((($1) & 0xffffffff))
}

# rotate VALUE BITS: to the left, within 32 bits.
rotate() {
	u32 "$1 << $2 | $1 >> (32 - $2)"
}

# byte_values TEXT
byte_values() {
	printf %s "$1" | od -An -v -tu1
}

# The next two print test inputs. NAME gives each input its own stream.

# some_number NAME LOW HIGH
some_number() {
	./vary numbers "$1" 1 "$2" "$3"
}

# some_text NAME LEAST_LENGTH MOST_LENGTH [ALPHABET]
some_text() {
	./vary text "$1" "$(some_number "$1 length" "$2" "$3")" "${4:-abcdefghijklmnopqrstuvwxyz   }"
}
