# shellcheck shell=sh
number ROUNDS 5 11
number X_TURN 3 29
number Z_SHIFT 3 13
number Z_TURN 3 29
odd X_FACTOR
mask Y_MASK
pick X_JOIN add sub xor
pick Z_JOIN add sub xor
mask X
mask Y
mask Z

# join OPERATION A B
join() {
	case $1 in
	add) u32 "$2 + $3" ;;
	sub) u32 "$2 - $3" ;;
	xor) u32 "$2 ^ $3" ;;
	esac
}

x=$X y=$Y z=$Z left=$ROUNDS
while [ "$left" -gt 0 ]; do
	x=$(u32 "$(join "$X_JOIN" "$x" "$(rotate "$y" "$X_TURN")") * X_FACTOR")
	y=$(u32 "y + (z ^ Y_MASK) + left")
	z=$(rotate "$(join "$Z_JOIN" "$z" $((x >> Z_SHIFT)))" "$Z_TURN")
	left=$((left - 1))
done
define X_END "$x"
define Y_END "$y"
define Z_END "$z"
build_protected

key
find_input '^1$' "$X $Y $Z" "$X $Y $((Z ^ 1))"
