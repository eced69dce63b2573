# Lua 5.4.8, as the crate lua-src has it.
# shellcheck shell=sh disable=SC2034
CRATE=lua-src
VERSION=548.1.2
SHA256=bdc4e1aff422ad5f08cffb4719603dcdbc2be2307f4c1510d7aab74b7fa88ca8

# compile OUTPUT ARGUMENT...: the crate is unpacked in source/.
compile() {
	for part in api auxlib baselib code corolib ctype debug 'do' dump func gc lex mathlib mem object \
		opcodes parser state string strlib table tablib tm undump utf8lib vm zio; do
		set -- "$@" "source/lua-5.4.8/l$part.c"
	done
	cc -o "$@" -DNDEBUG '-Dluai_makeseed(L)=0' '-Dl_randomizePivot()=0' -Isource/lua-5.4.8 main.c -lm
}
