#!/usr/bin/env bats
# shellcheck disable=SC2154
load helpers

@test "model-written replies are right under their own key, and under no other" {
	local reply key count=0
	for reply in "$ROOT"/tests/replies/tuning/a/[tp][0-9][0-9].md; do
		for key in "$ROOT"/keys/*.yaml; do
			output=$(reastudy mark --key "$key" "$reply" --json)
			if [[ ${key##*/} == "$(basename "$reply" .md).yaml" ]]; then
				same "$reply $(json .data.grade)" "$reply right"
				count=$((count + 1))
			else
				lacks "$key $reply: $(json .data.grade)" ': right'
			fi
		done
	done
	same "$count" 14
}

@test "the manual's figures on unseen replies are those that the marker gets" {
	local kind count pass unflagged flagged page
	page=$(sed 's/ ([0-9.]*%)//g' "$ROOT/docs/marking.md")
	REASTUDY=$REASTUDY "$ROOT/scripts/marking-figures" "$ROOT/tests/replies/unseen" >figures 2>/dev/null
	same "$(wc -l <figures | xargs)" 7
	while IFS=$'\t' read -r kind count pass unflagged flagged; do
		[[ $kind == kind ]] || has "$page" " | $count | $pass | $unflagged | $flagged |"
	done <figures
}
