#!/usr/bin/env bats
# shellcheck disable=SC2034,SC2154 # the helpers share these variables
load helpers
load paper_helpers

OUT=figures/imported

@test "eight figures are written, each beside its data" {
	enter_import < <(made_up_runs 3 21 3)
	exits 0 figures --json
	same "$(json '[.data.files[] | sub(".*/"; "")] | length, .[2], .[3]')" \
		$'16\n2-accuracy.dat\n2-accuracy.svg'
	exits 0 results --json
	local right
	right=$(json .data.splits.dev.setups.s2.right)
	has "$(grep '"Development, by script" "s2"' $OUT/2-accuracy.dat)" "\"$right of 48\""
	has "$(svg_texts $OUT/2-accuracy.svg)" "$right of 48"
	same "$(grep -c '^"' $OUT/6-cost.dat)" $((1 + 3 * 21 * 3))
}

@test "a set-up has the same colour in every figure, and each says that the runs are imported" {
	enter_import < <(made_up_runs 3 4 1)
	exits 0 figures
	for figure in "$OUT"/*.svg; do
		grep -q 'rgb(230, 159, *0)' "$figure" || fail "$figure lacks the second set-up's orange"
		has "$(svg_texts "$figure")" "12 scored runs. All imported."
	done
}

@test "PNG and PDF come on request, and are then kept up to date" {
	enter_import < <(made_up_runs 2 2 1)
	exits 0 figures
	[[ ! -e $OUT/1-run.png ]]
	exits 0 figures --png --pdf
	same "$(head -c 4 $OUT/7-effects.png | tail -c 3)$(head -c 4 $OUT/7-effects.pdf)" "PNG%PDF"
	cp $OUT/1-run.png drawn.png
	echo stale >$OUT/1-run.png
	exits 0 paper
	cmp drawn.png $OUT/1-run.png
}

@test "one run of one set-up gives figures that say what they lack" {
	enter_import < <(made_up_runs 1 1 1)
	exits 0 figures
	has "$(svg_texts $OUT/2-accuracy.svg)" "1 of 1"
	has "$(svg_texts $OUT/7-effects.svg)" "No run has the data for this figure."
}

@test "8 set-ups and 200 questions still fit on a page" {
	enter_import < <(made_up_runs 8 200 1)
	exits 0 figures
	for figure in "$OUT"/*.svg; do
		has "$(svg_texts "$figure")" s8
		(($(sed -n 's/.*viewBox="0 0 [0-9]* \([0-9]*\)".*/\1/p' "$figure") < 1200))
	done
	same "$(grep -c '^"' $OUT/4-time-and-turns.dat)" $((1 + 2 * 8 * 200))
}

@test "names stay text in gnuplot" {
	recorded_study
	exits 0 figures
	# A word joiner, which shows as nothing, keeps "&#" from starting an entity.
	has "$(svg_texts figures/recorded/3-tool-use.svg | sed $'s/\xe2\x81\xa0//')" "$HOSTILE"
	lacks "$(cat figures/recorded/3-tool-use.svg)" "<img"
	lacks "$(cat figures/recorded/3-tool-use.svg)" "&#x3c"
	has "$(svg_texts figures/recorded/2-accuracy.svg)" $'bare_hands\n'
}

@test "what the agent did not report is not drawn as zero" {
	recorded_study
	exits 0 figures
	has "$(svg_texts figures/recorded/4-time-and-turns.svg)" "not reported"
	has "$(svg_texts figures/recorded/6-cost.svg)" "No run has the data"
}

@test "the study's own scripts replace the built-in ones, and can add a figure" {
	enter_import < <(made_up_runs 2 2 1)
	exits 0 figures --templates
	has "$output" figures/rows.gp
	sed 's/Share fully right/Correct/' figures/2-accuracy.gp >figures/mine.gp
	cp figures/mine.gp figures/2-accuracy.gp
	cp figures/2-accuracy.dat figures/mine.dat
	exits 0 figures --templates
	same "$output" ""
	exits 0 figures
	has "$(svg_texts $OUT/2-accuracy.svg)" Correct
	cmp $OUT/2-accuracy.svg $OUT/mine.svg

	echo 'plot nonsense(' >figures/mine.gp
	exits 2 figures
	has "$stderr" '"mine.gp" line 1'
}

@test "the user's gnuplot settings are ignored, and a missing gnuplot is named" {
	enter_import < <(made_up_runs 2 2 1)
	echo 'exit status 1' >"$BATS_TEST_TMPDIR/home/.gnuplot"
	exits 0 figures
	WITH=(PATH=/nowhere)
	exits 3 figures
	has "$stderr" "the figures need gnuplot"
}

@test "effort parts set-ups that are all right, and a wrong run is within no budget" {
	enter_import <<-'E'
		question,setup,grade,seconds
		a,quick,right,1
		b,quick,right,3
		a,slow,right,10
		b,slow,right,10
		a,sloppy,wrong,0.1
		b,sloppy,right,2
	E
	exits 0 results --json
	same "$(json '.data.splits.dev.setups | map(.right_within.seconds | map([.budget, .share]))')" \
		'[[[1,0.5],[3,1]],[[10,1]],[[2,0.5]]]'
	exits 0 results
	has "$(grep '^seconds  *quick' <<<"$output" | xargs)" '50% by 2 100% by 3'
	exits 0 figures
	has "$(svg_texts $OUT/8-within-budget.svg)" 'Right within a budget'
	has "$(svg_texts $OUT/8-within-budget.svg)" 'Turns: no data'
}
