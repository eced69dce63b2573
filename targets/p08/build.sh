#!/bin/sh
# Links Jansson's static archive, so that the library's code lies among the program's own.
set -eu

archive=$(pkg-config --variable=libdir jansson 2>/dev/null)/libjansson.a || true
if [ ! -f "$archive" ]; then
	echo "Jansson's static library is missing (Debian: libjansson-dev; Homebrew: jansson)"
	exit 77
fi
# shellcheck disable=SC2046,SC2086 # flags are lists of words
cc $CFLAGS $(pkg-config --cflags jansson) -o target main.c "$archive"
$STRIP target
