# shellcheck shell=sh
mask START
odd FACTOR
number STEPS 20 32
number SHIFT 5 20
number TURN 3 29
build_protected

route='' place=$START
while [ ${#route} -lt "$STEPS" ]; do
	letter=$(((place >> SHIFT) % 26 + 97))
	route=$route$(printf '%b' "\\0$(printf %o "$letter")")
	place=$(rotate "$(u32 "(place + letter) * FACTOR")" "$TURN")
done

key
find_input '^1$' "$route" "${route%?}"
