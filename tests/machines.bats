#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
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
