# shellcheck shell=sh
word SERVICE 8
define PATTERN "^$SERVICE: job=(?<b>\\d{1,8}) user=(?<c>\\d{1,8}) size=(?<a>\\d{1,8})\$"
build_with libpcre2-8 libpcre2-8.a

key
word_field service "$SERVICE" 'service name'
number_field job "$SECOND" job
number_field user "$THIRD" user
number_field size "$FIRST" size
check 0 '^severity 0$' "$SERVICE: job=$SECOND user=$THIRD size=$FIRST\\n"
check 0 '^severity [1-9]' "$SERVICE: job=$FIRST user=$SECOND size=$THIRD\\n"
check 0 '^ignored$' "other: job=$SECOND user=$THIRD size=$FIRST\\n"
