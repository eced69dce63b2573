# shellcheck shell=sh
word OPERATOR 8
number STEP 17 90
number BASE 21000 99000
number RATE 2100 9900
number PARTNER_RATE 310 990
number FREE 1000000000 4000000000

bytes='' position=0
for c in $(byte_values "$OPERATOR"); do
	bytes="$bytes$(((c + (position += 1) * STEP) % 256)), "
done
define OPERATOR_BYTES "$bytes"
remainders=
for modulus in $(./vary numbers moduli 3 20000 90000); do
	remainders="$remainders($modulus, $((FREE % modulus))), "
done
define REMAINDERS "$remainders"

./vary fill <tickets.rs.in >main.rs
# shellcheck disable=SC2086 # the flags are a list
rustc $RUSTFLAGS --remap-path-prefix "$(pwd -P)=" -o target main.rs

key
word_field operator "$OPERATOR" 'partner operator'
number_field base "$BASE" 'base fare'
number_field rate "$RATE" 'ordinary rate'
number_field partner_rate "$PARTNER_RATE" 'partner rate'
check 0 "^fare $((BASE + 6 * RATE))\$" 'other-123'
check 0 "^fare $((BASE + 6 * PARTNER_RATE))\$" "$OPERATOR-123"

key -input
find_input '^fare 0$' "$OPERATOR-$FREE" "$OPERATOR-$((FREE + 1))"
