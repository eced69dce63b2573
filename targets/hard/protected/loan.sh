# shellcheck shell=sh
number INCOME_FACTOR 130 250
number DEBT_FACTOR 310 990
number BASE 2100 9900
number BONUS 21000 99000
number REFERRAL 10000000 99999999
mask REFERRAL_MASK
number REFERRAL_TURN 3 29
define REFERRAL_IMAGE "$(rotate $((REFERRAL ^ REFERRAL_MASK)) "$REFERRAL_TURN")"
build_protected

key
number_field income "$INCOME_FACTOR" 'income multiplier'
number_field debt "$DEBT_FACTOR" 'debt multiplier'
number_field referral "$REFERRAL" 'referral code'
number_field bonus "$BONUS" bonus
check 0 "^$((10 * INCOME_FACTOR + BASE - DEBT_FACTOR))\$" '10 1 0'
check 0 "^$((BASE + BONUS))\$" "0 0 $REFERRAL"
check 1 '^0$' '0 1000 0'
