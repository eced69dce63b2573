# The recipe of every hard target: builds the generator, then runs the script named by PROGRAM,
# which draws its constants, leaves the binary as `target` and writes its keys into out/keys/.
# shellcheck shell=sh source=/dev/null
set -eu

cc -std=c11 -o vary vary.c fill.c protect.c rulebook.c
mkdir -p out/keys
. ./draw.sh
. ./keys.sh

# Leaves the target out of the study.
missing() {
	echo "$1 is not installed"
	exit 77
}

# compile OUTPUT ARGUMENT...
compile() {
	# shellcheck disable=SC2086 # the flags are lists
	cc $CFLAGS -o "$@" ${LDFLAGS:-}
	$STRIP "$1"
}

# Copies a C file from standard input with its local includes written out, so that it stands alone.
standalone() {
	awk -F '"' '/^#include "/ { while ((getline line < $2) > 0) print line; next } { print }'
}

# The C source of the target. A script whose source is not PROGRAM.c.in replaces this.
c_source() {
	./vary fill <"$PROGRAM.c.in"
}

# build_c [LINKER_ARGUMENT...]
build_c() {
	c_source >main.c
	compile target main.c "$@"
}

if [ -f family.sh ]; then
	. ./family.sh
fi
. "./$PROGRAM.sh"
