#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
load study

ONCE=--run-held-out-once

@test "a pack has no keys and no sources, runs alone, and merges once" {
	exits 0 init home
	exits 0 --study home pack away
	same "$(cd away && find . -type f | sort | xargs)" "./control.sh ./mine.freeze.json ./pack.json \
./runs/targets/lockout/build.json ./runs/targets/lockout/target \
./runs/targets/postage/build.json ./runs/targets/postage/target ./study.yaml"
	exits 6 --study home heldout $ONCE
	mv home elsewhere
	exits 0 --study away sweep --repeats 2
	exits 0 --study away heldout $ONCE
	exits 6 --study away heldout $ONCE
	mv elsewhere home
	exits 0 --study home merge away/runs/mine.sqlite --json
	same "$(json '.data.files[0].added')" 6
	exits 0 --study home merge away --json
	same "$(json '.data.files[0] | [.added, .known]')" '[0,6]'
	exits 0 --study home sweep --json
	same "$(json .data.started)" 0
	exits 6 --study home heldout $ONCE
	exits 0 --study home results
	has "$output" '6 runs scored'
}

@test "a pack carries the study's files from wherever they lie" {
	mkdir -p ../outer/skill
	echo 'A skill.' >../outer/skill/SKILL.md
	write_agent 'cat ~/skills/skill/SKILL.md; printf %s "$1"'
	write_study 'setups: [{name: "no", skills: [../outer/skill]}, {name: 1e3}]' \
		$'prompt: |\n  Two: lines # and “more”\n   {target}'
	printf 'format: 1\nname: t\nextends: study.yaml\n' >t.yaml
	exits 0 --study t.yaml pack ../away
	mv ../outer ../gone
	exits 0 --study ../away sweep
	mv ../gone ../outer
	exits 0 --study t.yaml merge ../away
	sql_is "SELECT DISTINCT answer FROM counted_runs WHERE setup = 'no'" \
		$'A skill.\nTwo: lines # and “more”\n /task/target'
}

@test "a second attempt at the held-out set is refused" {
	write_study
	exits 0 pack ../one
	cp -r ../one ../two
	exits 0 pack ../three --json
	same "$(json .data.heldout)" false
	exits 6 --study ../three heldout $ONCE
	exits 0 --study ../one heldout $ONCE
	exits 0 --study ../two heldout $ONCE
	exits 0 merge ../one
	exits 6 merge ../two
	has "$stderr" 'second attempt'
	sql_is 'SELECT count(*) FROM runs' 2
}

@test "a pack refuses another system, and merge refuses another study" {
	write_study
	exits 0 pack ../away --dev-only
	exits 2 pack ../away
	sed -i 's/Use b/Use c/' ../away/study.yaml
	exits 0 --study ../away sweep
	exits 6 merge ../away
	has "$stderr" 'b: prompt was'
	sed -i 's/^name: s/name: other/' ../away/study.yaml
	exits 3 --study ../away sweep
	echo text >not.sqlite
	exits 2 merge not.sqlite
	exits 2 merge missing.sqlite
	sql_is 'SELECT count(*) FROM runs' 0
	sed -i 's/^name: other/name: s/' ../away/study.yaml
	sed -i 's/"Linux /"Plan9 /' ../away/pack.json
	exits 6 --study ../away sweep
	exits 0 heldout $ONCE
	write_study 'name: twin'
	exits 6 merge runs/s.sqlite
	has "$stderr" "holds the study 's'"
}

@test "a cell run on both machines is counted once" {
	write_study
	exits 0 pack ../away --dev-only
	exits 0 --study ../away sweep
	exits 0 sweep --setup a
	exits 0 merge ../away
	sql_is "SELECT count(*), sum(counted), sum(aside IS 'duplicate') FROM all_runs" '6|4|2'
}

@test "shards run whole blocks into their own databases, and merge joins them" {
	local share
	write_study
	exits 2 sweep --shard 0/3
	exits 2 sweep --shard 4/3
	for share in 1 2 3; do
		exits 0 sweep --repeats 4 --shard $share/3
		same "$(sqlite3 "runs/s.shard-$share-of-3.sqlite" \
			'SELECT DISTINCT count(*) FROM runs GROUP BY question, repeat')" 2
	done
	[[ ! -e runs/s.sqlite ]]
	exits 0 merge runs/s.shard-*.sqlite
	exits 0 set-aside 1 --reason odd
	for share in 1 2 3; do
		exits 0 sweep --repeats 4 --shard $share/3
	done
	exits 0 merge runs/s.shard-*.sqlite
	exits 0 runs --json
	same "$(json '.data.runs | [length, (map(select(.counted)) | length), .[0].beside, .[0].host]')" \
		"[17,16,0,\"$(uname -n)\"]"
}

@test "runs of a changed study are pooled by no way in" {
	write_study
	exits 0 sweep
	cp -r . ../other
	write_study 'prompt: Another.'
	exits 6 sweep --repeats 2 --shard 1/1
	has "$stderr" 'prompt was'
	exits 6 pack ../away
	exits 6 merge ../other
	exits 0 heldout $ONCE
	has "$stderr" 'another form of the study'
}

@test "a change of the CLI's version is noticed by shards and by merge" {
	make_signals
	echo 1.0.0 >"$SIGNALS/version"
	write_agent "[[ \$1 == --version ]] && exec cat $SIGNALS/version
		echo '{\"type\":\"system\",\"subtype\":\"init\",\"permissionMode\":\"bypassPermissions\"}'; say Hi; finish"
	write_study "$WITH_SIGNALS" 'agent: {kind: claude, model: m-1, tools: [], command: [./agent]}'
	WITH=(ANTHROPIC_API_KEY=made-up-key)
	exits 0 sweep
	exits 0 pack ../away --dev-only
	echo 2.0.0 >"$SIGNALS/version"
	exits 6 sweep --repeats 2 --shard 1/1
	exits 0 --study ../away sweep --repeats 2
	exits 6 merge ../away
	has "$stderr" 'claude 1.0.0 to 2.0.0'
	exits 0 merge ../away --accept-version
}

@test "a copy made in mid-run costs no held-out answer, and cannot reopen the set" {
	make_signals
	write_agent "echo Begun; until [[ -e $SIGNALS/go ]]; do sleep 0.05; done"
	write_study "$WITH_SIGNALS" "$ONE_SETUP"
	exits 0 pack ../away
	cd ../away
	start heldout $ONCE --skip-trial
	eventually sql_is 'SELECT count(*) FROM messages' 1
	sql '.backup ../early.sqlite'
	touch "$SIGNALS/go"
	ends 0
	cd ../work
	exits 0 merge ../early.sqlite
	exits 0 merge ../away ../away
	same "$(outcomes)" 'interrupted answered'
	cp ../early.sqlite ../away/runs/s.sqlite
	exits 6 --study ../away heldout $ONCE
}

@test "a pack takes what prepare needs, but no key through a link, and no set that it cannot run" {
	mkdir tool
	echo one >tool/data
	write_study 'setups: [{name: a, prepare: [cp, -r, tool/., "{tools}"],
  agent: {command: [cat, "{tools}/data"], env: {CACHE: '"$BATS_TEST_TMPDIR/home"'}}}]'
	ln -s ../keys/h1.yaml tool/link
	exits 2 pack ../away
	has "$stderr" 'would expose'
	rm tool/link
	exits 0 freeze --replace
	exits 0 pack ../away
	rmdir "$BATS_TEST_TMPDIR/home"
	exits 0 --study ../away heldout $ONCE
	exits 0 sweep
	echo two >tool/data
	exits 0 sweep --start-over
	sql_is 'SELECT DISTINCT answer FROM counted_runs' two
}
