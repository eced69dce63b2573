#!/usr/bin/env bats
# shellcheck disable=SC2154
load helpers

@test "model-written replies are right under their own key, and under no other" {
	local reply key count=0
	for reply in "$ROOT"/tests/replies/[tp][0-9][0-9].md; do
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
