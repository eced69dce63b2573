# shellcheck shell=sh
number LEVY 1000 9999
number REGION 10000 49999
build_with sqlite3 libsqlite3.a

amount=$((SECOND + LEVY))
branch=$((THIRD - REGION))
key
if [ "$ASK" = input ]; then
	find_input ' risk 0$' "$FIRST $amount $branch" "$FIRST $SECOND $branch"
else
	number_field account "$FIRST" account
	number_field amount "$amount" amount
	number_field branch "$branch" branch
	check 0 ' risk 0$' "$FIRST $amount $branch"
	check 0 ' risk [1-9]' "$FIRST $SECOND $THIRD"
fi
