#!/usr/bin/env bats
# A study and database of format 1, which every later version must open whole.
# shellcheck disable=SC2154
load helpers

setup() {
	enter_scratch
	cp -R "$ROOT/tests/fixtures/format-1/." .
}

@test "its runs, messages and marks are all there" {
	exits 0 runs --json
	same "$(json '.data.runs | [length, (map(select(.counted)) | length), (map(.messages) | add),
		(map(.cost_usd) | add), .[0].aside_reason]')" '[11,10,44,2.75,"an example"]'
	exits 0 results
	has "$output" '10 runs scored'
	same "$(sql "SELECT split, first_grade, grade, current_grade, count(*) FROM grades
		WHERE setup = 'none' GROUP BY 1, 2, 3, 4")" \
		$'dev|wrong|right|right|2\ndev|wrong|wrong|wrong|2\nheldout|wrong|wrong|right|1'
	exits 0 paper
}

@test "it passes the check and can be published, and an edited answer is found" {
	exits 0 paper
	exits 0 paper --check
	exits 0 publish public
	exits 0 --study public paper --check
	sql "DROP TRIGGER fix_endings; UPDATE endings SET answer = answer || ' Yes.' WHERE run = 3"
	exits 1 paper --check
	has "$output" "run 3: its answer does not follow from its messages"
}

@test "its fingerprints and its freeze still hold" {
	exits 0 sweep --repeats 3 --json
	same "$(json .data.started)" 4
	exits 6 heldout --run-held-out-once
	exits 6 freeze
	same "$(grep -c '^  ' <<<"$stderr")" 2
	has "$stderr" 'key h1: it has changed'
}

@test "every documented view and column is there" {
	local view columns rows count=0
	exits 0 status
	# shellcheck disable=SC2016
	while IFS='|' read -r _ view _ columns _; do
		columns=$(grep -o '`[a-z_]*`' <<<"$columns" | paste -sd,)
		rows=$(sql "SELECT ${columns:-*} FROM $view")
		[[ -n $rows || $view == *readings* ]] # nobody read the runs of that study
		count=$((count + 1))
	done < <(grep '^| `' "$ROOT/docs/store.md")
	same "$count" 9
}
