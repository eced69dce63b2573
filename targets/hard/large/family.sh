# One planted rule in a generated rule book of RULES rules; see generator/rulebook.c.
# shellcheck shell=sh

# The values of the three fields for which the book gives 0.
number FIRST 100000 9999999
number SECOND 100000 9999999
number THIRD 100000 9999999
./vary rulebook "$RULES" "$DEPTH" "$FIRST" "$SECOND" "$THIRD" >rulebook.inc

# build_with PACKAGE ARCHIVE: links a library that pkg-config knows into the target.
build_with() {
	ARCHIVE=$(pkg-config --variable=libdir "$1" 2>/dev/null || true)/$2
	[ -f "$ARCHIVE" ] || missing "the static library $2"
	CFLAGS="$CFLAGS $(pkg-config --cflags "$1")"
	build_c "$ARCHIVE" -lm -lpthread -ldl
}
