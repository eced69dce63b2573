# Jx9 1.7.2 inside UnQLite 1.1.9, as the crate unqlite has it.
# shellcheck shell=sh disable=SC2034
CRATE=unqlite
VERSION=1.5.0
SHA256=ae3a9e0f84985f05127d7f923ff129718a4db3585794e636540e109746dce452

# compile OUTPUT ARGUMENT...: the crate is unpacked in source/. main.c includes unqlite.c.
compile() {
	cc -o "$@" -DNDEBUG -DOS_OTHER -DJX9_DISABLE_DISK_IO -DJX9_ENABLE_MATH_FUNC \
		-fwrapv -fno-strict-aliasing -Isource/unqlite main.c -lm
}
