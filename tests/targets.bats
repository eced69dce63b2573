#!/usr/bin/env bats
# The shipped targets, keys and controls. They are built and swept once for the whole file.
# shellcheck disable=SC2034,SC2154 # the helpers share these variables

load helpers

setup_file() {
	local BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR
	export STUDY=$BATS_FILE_TMPDIR/study
	mkdir -p "$STUDY/examples/hardening"
	cp -R "$ROOT"/{study.yaml,controls.yaml,controls,keys,targets} "$STUDY"
	cp -R "$ROOT"/examples/hardening/{*.yaml,targets} "$STUDY/examples/hardening"
	setup
	reastudy --study controls.yaml sweep --repeats 1 --jobs 2
	reastudy --study controls.yaml heldout --run-held-out-once --jobs 2
}

setup() {
	enter_scratch
	cd "$STUDY" || return
	if command -v go >/dev/null; then
		WITH=("GOCACHE=$(go env GOCACHE)" "GOMODCACHE=$(go env GOMODCACHE)")
	fi
}

need_built() {
	[[ -e runs/targets/$1/target ]] || skip "$1 cannot be built on this machine"
}

@test "the study has 21 questions on 20 targets, and every file is accounted for" {
	need_built p08
	need_built p09
	exits 0 build --json
	same "$(json '[.data.targets[].state] | [length, unique]')" '[20,["ready"]]'
	same "$(sql 'SELECT split, count(DISTINCT question) FROM all_runs GROUP BY 1' | xargs)" 'dev|15 heldout|6'
	same "$(json '[.data.targets[] | select(.id != "p09").build.flags] | unique | length')" 1
	exits 0 build --check
}

@test "every key passes its check with no warning" {
	need_built p08
	need_built p09
	exits 0 --study controls.yaml keys check --json
	same "$(json '[(.data.keys | length), .data.problems]')" '[21,[]]'
}

@test "the controls answer every question, find something, and get none fully right" {
	same "$(sql 'SELECT DISTINCT outcome, source FROM all_runs')" 'answered|control'
	same "$(sql "SELECT count(*) FROM grades WHERE grade = 'right'")" 0
	same "$(sql 'SELECT sum(facts_found) > 0 FROM grades')" 1
}

@test "a control's turns are its tool calls and its reply" {
	exits 0 --study controls.yaml runs --json
	same "$(json '[.data.runs[] | [.setup, .turns, .cost_usd]] | unique')" \
		'[["constants",8,null],["probes",7,null],["strings",2,null]]'
}

@test "a control writes valid JSON whatever the target prints" {
	local odd=$BATS_TEST_TMPDIR/odd
	printf '#!/bin/sh\nprintf '\''a"b\\\\c\\t\\033[2J\\377\\n'\''\nexit 9\n' >"$odd"
	chmod +x "$odd"
	run controls/inspect.sh constants "$odd"
	has "$(json 'select(.type == "result").result')" 'a"b\c..[2J.'
	has "$(json 'select(.type == "result").result')" 'exit status 9'
}

@test "the key of the build-information question comes from the build" {
	need_built p09
	version=$(go version runs/targets/p09/target | sed 's/.*: //')
	for reply in "$version right" 'go1.2.3 partial'; do
		echo "It is example.org/heron/marlin, built with ${reply% *}, uuid v1.6.0 and pflag v1.0.5." >reply.md
		exits 0 mark --key runs/targets/p09/out/keys/p09b.yaml reply.md --json
		same "$(json .data.grade)" "${reply#* }"
	done
}

@test "without Go its two questions are left out, and the results say so" {
	cp -R study.yaml controls.yaml controls keys targets "$BATS_TEST_TMPDIR/work"
	cd "$BATS_TEST_TMPDIR/work"
	mkdir bin
	printf '#!/bin/sh\necho no toolchain here; exit 1\n' >bin/go
	chmod +x bin/go
	WITH=("PATH=$PWD/bin:/usr/bin:/bin")
	exits 0 --study controls.yaml sweep --question t01,p09,p09b --setup strings --json
	same "$(json '[.data.counted, .data.left_out]')" '[1,["p09","p09b"]]'
	exits 0 --study controls.yaml results
	has "$output" 'no toolchain here'
}

@test "the hardening example runs four different builds that all pass their checks" {
	cd examples/hardening
	exits 0 --study controls.yaml sweep --question t08,p07 --json
	same "$(json .data.answered)" 8
	exits 0 --study controls.yaml build p07 --json
	same "$(json '[.data.targets[].sha256] | unique | length')" 4
	nm runs/targets/p07@symbols/target | grep -q expression
}
