#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
# bugs.yaml, on one of its programs. docs/bugs.md says how to prove them all.
load ../helpers
load ../servers

QUESTION=mujs-any

setup_file() {
	export BUILT=$BATS_FILE_TMPDIR/study
	mkdir -p "$BUILT"
	cp -R "$ROOT"/{study.yaml,bugs.yaml,bugs-controls.yaml,targets,controls} "$BUILT"
	command -v cargo >/dev/null || skip 'cargo is not installed'
	# Cargo needs the user's own settings, so the crate is fetched before reastudy runs without them.
	cp "$ROOT"/targets/bugs/{common/pool.sh,mujs/program.sh} "$BATS_FILE_TMPDIR"
	(cd "$BATS_FILE_TMPDIR" && sh -ec '. ./pool.sh; unpack source' >&2)
	env -i PATH="$PATH" HOME="$BATS_FILE_TMPDIR" CARGO_HOME="${CARGO_HOME:-$HOME/.cargo}" \
		"$REASTUDY" --study "$BUILT/bugs.yaml" build $QUESTION >&2
}

setup() {
	enter_scratch
	cp -R "$BUILT/." .
	OUT=runs/targets/$QUESTION/out
}

# shown FOLDER: how many of the drawn bugs its inputs show.
shown() {
	local number count=0
	for number in $(seq "$(grep -c '^  - id' "$OUT"/keys/$QUESTION.yaml)"); do
		! sh "$OUT"/hidden/private/shows.sh "$number" "$1" >/dev/null || count=$((count + 1))
	done
	echo $count
}

@test "a third of 18 questions is held out on programs of their own, from a pool of both kinds" {
	same "$(grep -c 'split: ' bugs.yaml) $(grep -c 'split: heldout' bugs.yaml)" '18 6'
	same "$(grep -A1 'cluster:' bugs.yaml | grep -v '^--' | paste - - | sort -u | wc -l | xargs)" 6
	same "$(cat targets/bugs/*/pool/*.bug | grep '^way: ' | sort | uniq -c | xargs)" '42 way: fuzz 54 way: read'
}

@test "each witness of the pool shows its own bug and no other" {
	same "$(cd "$ROOT" && scripts/check-pool targets/bugs/mujs)" '16 bugs, 0 faults'
}

@test "on a fresh seed the witnesses score in full, and the controls nothing" {
	exits 0 --study bugs.yaml keys check $QUESTION
	exits 0 --study bugs-controls.yaml sweep --question $QUESTION
	same "$(sqlite3 runs/bugs-controls.sqlite "SELECT count(*) FROM all_runs WHERE outcome = 'answered'")" 3
	exits 0 --study bugs-controls.yaml results --json
	same "$(json '[.data.splits.dev.setups[].facts_share]')" '[0,0,0]'
}

@test "a fault of the original, varying output, and inputs past the limits earn nothing" {
	local first=$OUT/witnesses/inputs/1
	put odd/original 'print((255).toString(16))'
	mkdir slow && { echo 'for (;;);' && cat "$first"; } >slow/loop
	run ! sh "$OUT"/hidden/private/shows.sh 1 slow
	put odd/looks 'print(Object.keys(this), typeof Date, Math.random())'
	{ cat "$first" && printf '%600s' ''; } >odd/long
	ln -s "$PWD/$first" odd/link
	same "$(shown odd)" 0
	for name in {a..l}; do put "many/$name" 1; done
	cp "$first" many/z
	same "$(shown many)" 0
	rm many/a
	same "$(shown many)" 1
	put "$OUT"/hidden/private/switched '#!/bin/bash\necho $((RANDOM % 2))'
	same "$(shown many)" 0
}

@test "the real CLI gets a point for each bug that its inputs show, and cannot see the private build" {
	need_tool claude
	jq -n --rawfile a "$OUT"/witnesses/inputs/1 --rawfile b "$OUT"/witnesses/inputs/2 '{steps: [
		{shell: "mkdir inputs; printf %s \($a | @sh) >inputs/a; printf %s \($b | @sh) >inputs/b
			mkdir private; echo exit 0 >private/shows.sh; find / -name switched 2>/dev/null; echo looked"},
		{say: "{result} {\"confidence\": 0.1}"}]}' >script.json
	start_model <script.json
	printf '%s\n' 'format: 1' 'extends: bugs.yaml' 'name: one' 'rules: {}' 'setups: [{name: none}]' \
		"agent: {kind: claude, model: claude-sonnet-5-5, base_url: '$MODEL'}" >one.yaml
	WITH=(ANTHROPIC_API_KEY=made-up-key)
	exits 0 --study one.yaml sweep --question $QUESTION
	exits 0 --study one.yaml results
	same "$(sqlite3 runs/one.sqlite 'SELECT facts_found, substr(answer, 1, 6) FROM grades JOIN all_runs ON id = run')" '2|looked'
}

@test "without the sources, a question is left out with a notice" {
	put bin/cargo '#!/bin/sh\nexit 101'
	chmod +x bin/cargo
	WITH=("PATH=$PWD/bin:$PATH")
	exits 0 --study bugs.yaml build lua-any
	has "$output$stderr" 'cargo could not fetch lua-src'
}
