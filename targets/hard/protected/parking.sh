# shellcheck shell=sh
number RATE 310 990
number HEAVY_CLASS 1100 1900
number SURCHARGE 2100 4900
number CAP 21000 49000
number PERMIT 10000000 99999999
number PERMIT_SHARE 3 9
odd PERMIT_FACTOR
define PERMIT_IMAGE "$(u32 "PERMIT * PERMIT_FACTOR")"
build_protected

short_stay() { private "$(some_number "$1" 0 1200) 1 0"; }
long_stay() { private "$(some_number "$1" 1200 20000) 2 0"; }
heavy_vehicle() { private "$(some_number "$1" 0 12000) $HEAVY_CLASS 0"; }
with_permit() { private "$(some_number "$1" 60 12000) 1 $PERMIT"; }
cut_short() { private "$(some_number "$1" 0 999) $(some_text "$1" 0 3 xyz)"; }

key
if [ "$ASK" = source ]; then
	reconstruct PERMIT_IMAGE
	example '90 1 0'
	example '100000 1 0'
	category short-stay 8 short_stay
	category long-stay 6 long_stay
	category heavy-vehicle 6 heavy_vehicle
	category permit 4 with_permit
	category bad-input 3 cut_short
else
	number_field rate "$RATE" 'hourly rate'
	number_field class "$HEAVY_CLASS" 'class that pays more'
	number_field surcharge "$SURCHARGE" surcharge
	number_field cap "$CAP" cap
	number_field permit "$PERMIT" 'permit number'
	check 0 "^$((2 * RATE))\$" '61 1 0'
	check 0 "^$((RATE + SURCHARGE))\$" "60 $HEAVY_CLASS 0"
	check 0 "^$CAP\$" '100000 1 0'
	check 0 "^$((CAP / PERMIT_SHARE))\$" "100000 1 $PERMIT"
fi
