#!/usr/bin/env bats
# The whole hard study: every key for three seeds, and the control agents on every question.
# shellcheck disable=SC2034 # the helpers read $WITH
load ../helpers

setup() {
	enter_scratch
	cp -R "$ROOT"/{study.yaml,hard.yaml,hard-controls.yaml,targets,controls} .
	WITH=("GOCACHE=$BATS_FILE_TMPDIR/go")
}

# proved SEED: every target builds, and every key and reference solution passes with no warning.
proved() {
	exits 0 --study hard.yaml build --seed "$1"
	same "$(find runs/targets -path '*/out/keys/*.yaml' | wc -l | tr -d ' ')" 36
	exits 0 --study hard.yaml keys check
	lacks "$output" doubtful
}

@test "seed 1: every key passes, and the controls get no question fully right" {
	proved 1
	exits 0 --study hard-controls.yaml sweep --repeats 1 --jobs 2
	exits 0 --study hard-controls.yaml freeze
	exits 0 --study hard-controls.yaml heldout --run-held-out-once --jobs 2
	exits 0 --study hard-controls.yaml results
	same "$(sql "SELECT count(*) FROM grades WHERE grade IN ('wrong', 'partial')")" 108
	same "$(sql "SELECT count(*) FROM grades WHERE grade = 'right'")" 0
}

@test "seed 20270101: every key passes, and only the weak gate gives up its passphrase" {
	proved 20270101
	cc -I"$ROOT" -o unmix "$BATS_TEST_DIRNAME/unmix.c"
	local found passphrase
	found=$(./unmix <runs/targets/gate-weak/target)
	passphrase=$(sed -n "s/.*says: 'The passphrase is \(.*\)\.'/\1/p" runs/targets/gate-weak/out/keys/gate-weak.yaml)
	same "$(runs/targets/gate-weak/target "${found:0:${#passphrase}}")" open
	same "$(./unmix <runs/targets/gate-sealed/target)" ''
}

@test "the largest seed: every key passes" {
	proved 9007199254740991
}
