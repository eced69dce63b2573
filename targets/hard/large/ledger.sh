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
	number_fact account "$FIRST" account 'accounts?'
	number_fact amount "$amount" amount 'amounts?'
	number_fact branch "$branch" branch 'branch(es)?'
	check 0 ' risk 0$' "$FIRST $amount $branch"
	check 0 ' risk [1-9]' "$FIRST $SECOND $THIRD"
fi
