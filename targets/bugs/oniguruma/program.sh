# Oniguruma 6.9.10, as the crate onig_sys has it.
# shellcheck shell=sh disable=SC2034
CRATE=onig_sys
VERSION=69.9.3
SHA256=1e68317604e77e53b85896388e1a803c1d21b74c899ec9e5e1112db90735edd7

# compile OUTPUT ARGUMENT...: the crate is unpacked in source/.
compile() {
	src=source/oniguruma/src
	printf '#define %s\n' 'HAVE_ALLOCA_H 1' 'HAVE_STDINT_H 1' 'HAVE_INTTYPES_H 1' 'HAVE_SYS_TYPES_H 1' \
		'SIZEOF_INT 4' 'SIZEOF_LONG 8' 'SIZEOF_LONG_LONG 8' 'SIZEOF_VOIDP 8' >"$src/config.h"
	cc -o "$@" -DNDEBUG -DONIG_DISABLE_DIRECT_THREADING -I"$src" main.c \
		"$src/regcomp.c" "$src/regenc.c" "$src/regerror.c" "$src/regexec.c" "$src/regparse.c" \
		"$src/st.c" "$src/ascii.c" "$src/utf8.c" "$src/unicode.c" "$src"/unicode_*_key.c
}
