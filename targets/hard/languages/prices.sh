# shellcheck shell=sh
number MARKUP 1100 1900
number HANDLING 310 990
number AUDIT 2100 9900
number AUDIT_PERIOD 17 40
number PENALTY 21000 99000
number FLAGGED 10000000 99999999
odd SCRAMBLE
define FLAGGED_IMAGE "$(u32 "FLAGGED * SCRAMBLE")"
./vary fill <prices.cc.in >main.cc
# shellcheck disable=SC2086 # the flags are a list
c++ $CXXFLAGS -o target main.cc
$STRIP target

# prices AMOUNT FEE: a pattern for the price, whether the handling fee and FEE come before the
# markup or after it.
prices() {
	for early in 0 "$HANDLING" "$2" $((HANDLING + $2)); do
		printf '^%s$\n' $((($1 + early) * MARKUP / 1000 + HANDLING + $2 - early))
	done | paste -s -d '|' -
}

key
number_field handling "$HANDLING" 'handling fee'
number_field audit "$AUDIT" 'periodic fee'
number_field flagged "$FLAGGED" 'flagged amount'
number_field penalty "$PENALTY" penalty
check 0 "$(prices 0 0)" 0
check 0 "$(prices "$FLAGGED" "$PENALTY")" "$FLAGGED"
check 0 "$(prices 5000 "$AUDIT")" "$(./vary numbers zeros $((AUDIT_PERIOD - 1)) 0 0) 5000"

one_order() { private "$(some_number "$1" 0 4000000000)"; }
many_orders() { private "$(./vary numbers "$1" 90 1 100000)"; }
flagged_order() { private "$(some_number "$1" 1 9999) $FLAGGED"; }
bad_input() { private "$(some_number "$1" 1 9999) $(some_text "$1" 1 4 xyz) 7"; }

key -source
reconstruct AUDIT_PERIOD
example '1000'
example '0 5 123456'
category one-order 8 one_order
category many-orders 4 many_orders
category flagged-order 3 flagged_order
category bad-input 3 bad_input
