#!/usr/bin/env bats
# The generator of the hard targets. tests/full/hard.bats builds and runs the whole study.
# shellcheck disable=SC2034 # the helpers read $WITH
load helpers

setup() {
	enter_scratch
	cp -R "$ROOT"/{study.yaml,hard.yaml,targets} .
}

# only TARGET...: a study of those targets' main questions.
only() {
	local target
	printf '%s\n' 'format: 1' 'extends: study.yaml' 'name: some' 'questions:' >some.yaml
	for target; do
		echo "  - {id: $target, target: $target, split: dev, prompt_add: rate class surcharge cap permit}" >>some.yaml
	done
}

# built SEED: builds afresh, and prints a digest of each binary, key and solution.
built() {
	rm -rf runs
	exits 0 --study some.yaml build --seed "$1"
	find runs/targets -type f \( -name target -o -path '*/out/*' \) | sort | xargs cksum
}

# block LANGUAGE N: the Nth block in that language under "Adding a target" in the manual.
block() {
	sed -n '/^## Adding a target/,$p' "$ROOT/docs/hard.md" |
		awk -v fence="\`\`\`$1" -v n="$2" '/^```/ { on = $0 == fence && ++seen == n; next } on'
}

@test "a third of at least 30 questions is held out, on targets of their own" {
	local flat dev heldout
	flat=$(sed -n '/^questions:/,$p' hard.yaml | grep -oE '(target|split): [a-z-]+' | cut -d' ' -f2 | paste - -)
	dev=$(grep -c 'dev$' <<<"$flat")
	heldout=$(grep -c 'heldout$' <<<"$flat")
	((dev + heldout >= 30 && dev == 2 * heldout))
	same "$(sort -u <<<"$flat" | cut -f1 | uniq -d)" ''
}

@test "one seed gives the same bytes, and another changes every file" {
	only packed-parking tally-clean vault-weak
	built 1 >first
	built 1 >again
	built 2 >other
	same "$(cat again)" "$(cat first)"
	same "$(wc -l <other)" "$(wc -l <first)"
	same "$(sort first other | uniq -d)" ''
}

@test "the key of one seed does not fit the target of another" {
	only machine-parking
	built 1
	cp runs/targets/machine-parking/out/keys/machine-parking.yaml old.yaml
	built 2
	exits 0 --study some.yaml keys check
	cp old.yaml runs/targets/machine-parking/out/keys/machine-parking.yaml
	exits 1 --study some.yaml keys check
}

@test "encrypted strings are not in the binary" {
	only veiled-console
	built 1
	local word words
	words=$(sed -n "s/^    says: '.* is \([a-z]*\)\.'/\1/p" runs/targets/*/out/keys/*)
	same "$(wc -w <<<"$words" | tr -d ' ')" 4
	for word in $words pump; do
		lacks "$(strings runs/targets/veiled-console/target)" "$word"
	done
}

@test "a missing static library leaves its question out" {
	only large-ledger
	WITH=("PKG_CONFIG_LIBDIR=$PWD")
	run reastudy --study some.yaml build
	has "$output" 'the static library libsqlite3.a is not installed'
	[[ ! -e runs/targets/large-ledger/target ]]
}

@test "the manual's example of a new target builds, and its keys pass" {
	block c 1 >targets/hard/misleading/toll.c.in
	block sh 1 >targets/hard/misleading/toll.sh
	block yaml 1 >>targets/hard/catalog.yaml
	{
		sed '/^questions:/q' hard.yaml
		block yaml 2 | sed 's/\*find-input/Leave input.txt./'
	} >some.yaml
	exits 0 --study some.yaml build --seed 3
	exits 0 --study some.yaml keys check
	[[ -f runs/targets/road-toll/out/keys/road-toll-input.yaml ]]
}
