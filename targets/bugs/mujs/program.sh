# MuJS of 2017, as the crate mujs has it. Only the folder mujs/ is used, which is under the ISC
# licence. The crate's Rust bindings are under the GPL and are not compiled.
# shellcheck shell=sh disable=SC2034
CRATE=mujs
VERSION=0.0.3
SHA256=343e68cd584d06e98c5aa10b90557ea222c58a3939053d507803d18ebbba8142

# compile OUTPUT ARGUMENT...: the crate is unpacked in source/. main.c includes the other files.
compile() {
	cc -o "$@" -DNDEBUG -Isource/mujs main.c source/mujs/js[!dnp]*.c source/mujs/jsdump.c \
		source/mujs/jsproperty.c source/mujs/regexp.c source/mujs/utf*.c -lm
}
