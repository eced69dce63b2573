#!/usr/bin/env bats
# No mount or pack holds a key or another question's files, and no set-up has another's tool.
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
load study

MCP_SERVER=$ROOT/tests/mcp-server

answer_of() {
	sql "SELECT DISTINCT answer FROM counted_runs WHERE setup = '$1'"
}

@test "keys that prepare copies into {tools} stop the sweep, under any name" {
	write_study 'setups: [{name: a}, {name: b, prepare: [cp, keys/h1.yaml, "{tools}/notes.txt"]}]'
	exits 2 sweep
	has "$stderr" notes.txt
	sql_is 'SELECT count(*) FROM runs' 0
}

@test "a key that is a link into a mounted folder reaches no run and no pack" {
	write_study 'sandbox: {read: [data]}'
	mkdir data
	mv keys/h1.yaml data
	ln -s ../data/h1.yaml keys/h1.yaml
	exits 2 sweep
	has "$stderr" h1.yaml
	exits 2 pack ../away
	[[ ! -e ../away ]]
}

@test "a mounted folder shows no other question's program" {
	mkdir bin
	echo 'the open program' >bin/open
	echo 'the sealed program' >bin/sealed
	echo 'a helper' >bin/helper
	write_agent "cat $PWD/bin/*; true"
	write_study "$ONE_SETUP" 'sandbox: {read: [bin]}' \
		'questions: [{id: q1, file: bin/open}, {id: h1, file: bin/sealed, split: heldout}]'
	exits 0 sweep
	same "$(answer_of a)" 'a helper'
}

@test "a server's data is out of the agent's reach, even in a folder that the study shares" {
	mkdir -p data docs/index
	echo 'the rows' >data/shop.db
	echo 'the index' >docs/index/words
	echo 'a shared note' >docs/note
	printf '#!/bin/sh\ngrep -q rows "$1" && grep -q index %s/docs/index/words && exec %s\n' \
		"$PWD" "$PWD/mcp-server" >server
	cp "$MCP_SERVER" .
	chmod +x server
	write_agent "grep -rhs 'the rows\|the index\|shared note' /run ~ /tmp | grep -v grep; true"
	write_study "$ONE_QUESTION" 'sandbox: {read: [docs]}' 'setups: [{name: a}, {name: b,
  mcp: {shop: {command: [./server, data/shop.db], read: [docs/index, mcp-server],
    probe: [{tool: t1, arguments: {text: hi}, expect: heard hi}]}}}]'
	exits 0 sweep
	same "$(answer_of b)" 'a shared note'
}

@test "a tool under /usr is hidden from the set-ups that lack it, but its interpreter is not" {
	write_agent 'mytool </dev/null || echo No tool.; sh -c "echo A shell."'
	write_study "$ONE_QUESTION" 'setups: [{name: a}, {name: b, mcp: {mine: {command: [mytool]}}}]'
	clean_env
	run unshare -rm sh -c 'mount -t tmpfs -o mode=755 none /usr/local/bin || exit 77
		cp "$0" /usr/local/bin/mytool; exec "$@"' \
		"$MCP_SERVER" "${CLEAN[@]}" PATH=/usr/local/bin:/usr/bin:/bin "$REASTUDY" sweep
	[[ $status != 77 ]] || skip "no file system can be mounted here"
	same "$status" 0
	same "$(answer_of a)" $'No tool.\nA shell.'
	has "$(answer_of b)" 'A banner'
}
