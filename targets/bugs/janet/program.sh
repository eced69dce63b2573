# Janet 1.42.0-dev, as the crate evil-janet has it.
# shellcheck shell=sh disable=SC2034
CRATE=evil-janet
VERSION=1.42.0
SHA256=d04df1d652c839887ca5a9b163fb840bc36c082277977549fe6bd55053e56d0d

# compile OUTPUT ARGUMENT...: the crate is unpacked in source/.
compile() {
	cc -o "$@" -DNDEBUG '-DJANET_EXIT(m)=abort()' '-DJANET_OUT_OF_MEMORY=exit(1)' \
		-DJANET_NO_SOURCEMAPS -DJANET_NO_DOCSTRINGS -DJANET_SINGLE_THREADED -DJANET_REDUCED_OS \
		-DJANET_NO_PROCESSES -DJANET_NO_DYNAMIC_MODULES -DJANET_NO_FFI -DJANET_NO_ASSEMBLER \
		-DJANET_NO_EV -DJANET_NO_NET -DJANET_NO_FILEWATCH -DJANET_NO_CRYPTORAND \
		-Isource/csrc main.c source/csrc/janet.c -lm
}
