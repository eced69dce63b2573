# shellcheck shell=sh
number FACTOR 2100 9900
number OFFSET 41000 99000
number SHIFT 9 21
mask MASK
odd SCRAMBLE
if [ "$SWITCH" = yes ]; then
	number TRIGGER 10000000 99999999
else
	number TRIGGER 200000000 4000000000
fi
mixed=$(u32 "(TRIGGER ^ MASK) * SCRAMBLE")
define IMAGE $((mixed ^ mixed >> SHIFT))
build_c

key
number_field factor "$FACTOR" factor
number_field offset "$OFFSET" offset
if [ "$SWITCH" = yes ]; then
	number_field undocumented "$TRIGGER" 'undocumented amount'
	check 0 '^calibration mode' '' "$TRIGGER"
else
	no_switch 31337
	check 2 '^usage' '' "$TRIGGER"
fi
check 0 "^$((31337 * FACTOR + OFFSET)) ticks\$" '' 31337
