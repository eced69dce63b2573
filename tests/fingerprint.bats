#!/usr/bin/env bats
# Whatever shapes a run is in its fingerprint, the tool's own code included.
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
load study

# is_noticed TEXT: a second repeat is refused, with TEXT, and nothing is run.
is_noticed() {
	local before
	before=$(sql 'SELECT count(*) FROM runs')
	exits 6 sweep --repeats 9
	has "$stderr" "$1"
	sql_is 'SELECT count(*) FROM runs' "$before"
}

@test "absolute paths that name different things are different runs" {
	write_study 'agent: {kind: command, command: [./agent, /models/7b.gguf], env: {MODE: /fast}}'
	exits 0 sweep
	sed -i s/7b/70b/ study.yaml
	is_noticed 70b.gguf
	sed -i 's/70b/7b/; s/fast/slow/' study.yaml
	is_noticed /slow
}

@test "a plain value in the study file is no secret, whatever its name" {
	write_agent 'echo It makes 7 attempts.'
	write_study "$ONE_SETUP" "$ONE_QUESTION" 'agent: {kind: command, command: [./agent], env: {SORT_KEY: attempts}}'
	exits 0 sweep
	sql_is 'SELECT answer FROM all_runs' 'It makes 7 attempts.'
	sed -i 's/attempts/duration/' study.yaml
	is_noticed SORT_KEY
}

@test "code that changes in sandbox.read is noticed, and can be accepted in the open" {
	mkdir lib
	echo one >lib/module.py
	write_study 'setups: [{name: a}, {name: b, sandbox: {read: [lib]}}]'
	exits 0 sweep
	mkdir lib/__pycache__
	touch lib/module.py lib/__pycache__/module.pyc
	exits 0 sweep
	echo two >lib/module.py
	is_noticed 'b: sandbox.read 1 (lib)'
	exits 0 sweep --repeats 2 --accept-version
	exits 0 results --json
	has "$(json '.data.caveats[] | select(.kind == "cli_version").text')" '(lib)'
}

@test "code that changes in a server's Python environment is noticed" {
	local packages=env/lib/python3/site-packages
	mkdir -p env/bin $packages
	echo 'home = /usr/bin' >env/pyvenv.cfg
	cp "$ROOT/tests/mcp-server" $packages/tool
	printf '#!/bin/sh\nexec sh %s\n' "$PWD/$packages/tool" >env/bin/python3
	chmod +x env/bin/python3
	write_study 'setups: [{name: a}, {name: b, mcp: {mine: {command: [env/bin/python3, -m, tool]}}}]'
	exits 0 sweep
	echo '# edited' >>$packages/tool
	is_noticed 'b: mcp.mine.'
	exits 0 sweep --start-over
	sql_is 'SELECT setup, count(*) FROM runs GROUP BY 1' $'a|2\nb|4'
}

@test "a folder behind a variable may move, is read only once, and may not change" {
	local tools=$BATS_TEST_TMPDIR/tools
	mkdir -p "$tools"/{first,next}
	truncate -s 600M "$tools/first/big.jar"
	echo 11 >"$tools/first/version"
	write_study 'sandbox: {read: ["${TOOL_HOME}"]}'
	WITH=("TOOL_HOME=$tools/first")
	sleep 3 # a file's hash is kept only once the file has settled
	exits 0 sweep
	has "$stderr" Read
	exits 0 sweep --repeats 2
	lacks "$stderr" Read
	mv "$tools/first" "$tools/moved"
	WITH=("TOOL_HOME=$tools/moved")
	exits 0 sweep --repeats 3
	echo 12 >"$tools/next/version"
	WITH=("TOOL_HOME=$tools/next")
	is_noticed TOOL_HOME
}

released_study() {
	cp -R "$ROOT/tests/fixtures/format-1-paths/." .
	mkdir tool
	echo 1 >tool/version
	WITH=("TOOL_HOME=$PWD/tool")
	cd home || return
}

@test "a released study with sandbox.read and absolute paths goes on, with nothing rerun" {
	released_study
	exits 0 sweep --json
	same "$(json .data.started)" 0
	exits 0 sweep --repeats 3 --json
	same "$(json .data.started)" 2
	exits 0 heldout --run-held-out-once
	exits 0 results --json
	same "$(json '[.data.runs.scored, (.data.caveats | map(.kind) - ["ceiling"])]')" '[8,[]]'
}

@test "it adopts today's contents, so a change from then on is noticed" {
	released_study
	exits 0 sweep
	echo more >>data/table
	is_noticed '(data)'
}

@test "a question that it ran cannot be held out under another name" {
	released_study
	rm old.freeze.json
	sed -i 's/q1, file: first/q2, file: second/; s/h1, file: second/h1, file: first/' study.yaml
	cp keys/q1.yaml keys/q2.yaml
	exits 6 freeze --replace
	has "$stderr" 'h1 was run as the development question q1'
}

@test "its pack goes on too, and merges" {
	[[ $(uname -sm) == 'Linux x86_64' ]] || skip "the pack is for another system"
	released_study
	exits 0 --study ../away sweep --repeats 4 --json
	same "$(json .data.started)" 2
	exits 0 merge ../away
	sql_is 'SELECT count(*) FROM counted_runs' 8
}
