# A program in the stack language of generator/stack.h runs on a bytecode machine (FORM=machine) or
# as flattened C (FORM=flat). Without FORM it is a C template. PACKED=yes wraps the result.
# shellcheck shell=sh

if [ -n "${FORM:-}" ]; then
	c_source() {
		case $FORM in
		machine) emitter=bytecode ;;
		flat) emitter=flatten ;;
		esac
		./vary fill <"$PROGRAM.stack" >program.stack
		./vary "$emitter" <program.stack >program.inc
		cat "$FORM.c"
	}
fi

build_protected() {
	build_c
	if [ "${PACKED:-}" = yes ]; then
		mask PACK_KEY
		./vary veil "$PACK_KEY" <target >packed.inc
		./vary fill <unpack.c.in >main.c
		compile target main.c
	fi
}
