#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154 # jq has variables, and the helpers share theirs
load helpers
load marking

# finds SEVERITY TEXT: `keys check` reports this, and exits as it should.
finds() {
	exits "$([[ $1 == fault ]] && echo 1 || echo 0)" keys check retry --json
	has "$(json --arg s "$1" '.data.problems[] | select(.severity == $s) | "\(.id): \(.cause)"')" "$2"
}

# with_fact MEMBERS: the key has only this fact, `it`.
with_fact() {
	[[ -f study.yaml ]] || write_study
	echo "{format: 1, facts: [{id: it, $1}]}" >keys/retry.yaml
}

@test "a sound key passes with no warning" {
	write_study
	exits 0 keys check --json
	same "$(json .data)" '{"keys":[{"question":"retry","wordings":2,"checks":1,"replies":0,"twins":0,"twins_passed":0,"faults":0,"warnings":0}],"problems":[]}'
	exits 2 keys check rety
	has "$stderr" "the nearest is 'retry'"
}

@test "keys check suggests a sweep only while cells are free" {
	write_study one=Nothing. two=Nothing.
	exits 0 sweep --setup one
	exits 0 keys check
	has "$stderr" "reastudy sweep"
	exits 0 sweep
	exits 0 keys check
	has "$stderr" "reastudy results"
}

@test "a wording on the wrong side is a fault that names key, line, fact and cause" {
	write_study
	edit keys/retry.yaml 's/seven attempts/seven goes/; s/table has 7 slots/table takes 7 tries/'
	exits 1 keys check
	has "$output" "keys/retry.yaml:8: fact 'attempts': too strict: the accept wording \"It gives up after seven goes.\""
	has "$output" "keys/retry.yaml:10: fact 'attempts': too lenient: the reject wording"
}

@test "checks run against the target, with arguments, input and environment" {
	write_study
	echo "  - {stdin: hello, env: {WHO: ' you'}, stdout: '7 hello you\$', stderr: sorry}" >>keys/retry.yaml
	exits 0 keys check
	edit program 's/3 + 4/4 + 4/; s/70 + 5/1/'
	finds fault "check 1 (target --fail) fails on the target: it exits 1, not 75, and its stdout \"gave up after 8"
}

@test "a target cannot see its key while it is checked" {
	write_study
	printf '#!/bin/sh\ncat "%s" 2>/dev/null || echo hidden\n' "$PWD/keys/retry.yaml" >program
	echo '{format: 1, facts: [{id: a, match: [zebra]}], checks: [{stdout: ^hidden}]}' >keys/retry.yaml
	exits 0 keys check
}

@test "a fact that is found in nothing, the prompt, neutral prose or inside a word is a fault" {
	with_fact "anywhere: ['x*']"
	finds fault 'it: too lenient: it is found in an empty reply'
	with_fact 'match: [explain]'
	finds fault 'it is found in the prompt'
	with_fact "match: ['prints? a result']"
	finds fault 'it is found in neutral prose'
	with_fact 'match: [add]'
	finds fault '"add" is found inside a longer word, "address"'
	with_fact 'match: [pop], near: [stack]'
	finds fault '"pop" is found inside a longer word'
	with_fact "match: [zip], accept: ['It is a marzipan.']"
	finds fault '"marzipan", in an accept wording'
	with_fact "match: [xor], accept: ['It is XORed.'], reject: [No.]"
	exits 0 keys check
}

@test "a number fact that survives a change of its number is a fault" {
	with_fact "any: [{number: 7, near: [tries]}, {match: ['\\d tries']}], accept: ['It makes 7 tries.']"
	finds fault 'it still holds when the number is changed, in "It makes 10 tries."'
	with_fact "says: It tries 7 times., match: ['\\d+ tries'], accept: ['It makes 7 tries.']"
	finds fault 'it still holds when the number is changed'
}

@test "an unknown that can be read from the binary is a fault" {
	write_study
	cp program clean
	echo '# zq81mvTr' >>program
	finds fault 'password: its secret can be read from the bytes of the binary'
	{ cat clean && echo '# {p90lwUs'; } >program
	finds fault 'under XOR 0x01'
	{ cat clean && echo '# the password is "tulip"'; } >program
	finds fault 'what it takes for unknown can be read'
}

@test "it warns of a key without wordings, and of one that the strings alone satisfy" {
	with_fact "match: ['gave up']"
	finds warning 'no accept or reject wordings'
	finds warning 'only lists the strings of the binary gets full marks'
}

@test "it warns of what stored replies show: other values, other questions and controls" {
	write_key other
	QUESTIONS='{id: other, file: program, split: dev}' write_study 'loose=Attempts 5, 6 and 7 fail, and it exits 75.'
	edit study.yaml 's/kind: command,/& control: true,/'
	exits 0 sweep --repeats 2
	finds warning 'attempts: other values would pass in 2 stored replies'
	finds warning 'status: it is also found in 2 of 2 stored replies to other questions'
	finds warning "the control agent of set-up 'loose' gets full marks"
	same "$(sql 'SELECT min(doubtful) FROM grades')" 1
}

@test "keys diff shows each changed mark with its sentence, between any two versions" {
	write_study 'goes=It has 7 goes. It exits 75.' 'tries=It makes 7 tries. It exits 75.'
	exits 0 sweep
	cp keys/retry.yaml first.yaml
	edit keys/retry.yaml "s/'attempts?', /&goes, /"
	exits 0 keys diff
	has "$output" $'partial under version 1 -> right under version 2\n  fact attempts: missed -> found\n    It has 7 goes.'
	has "$output" '1 mark changed, 1 of them in grade.'
	edit keys/retry.yaml "s/, 'tr(y|ies)'//"
	exits 0 keys diff previous current --json
	same "$(json '[.data.changes[] | .setup, .new.grade, .entries[0].old.evidence.statement]')" \
		'["tries","partial","It makes 7 tries."]'
	exits 0 keys diff "$(json '.data.versions[0].fingerprint[:8]')" 3 --json
	same "$(json .data.grades_changed)" 2
	exits 2 keys diff 1 9
	same "$(sql 'SELECT count(*) FROM runs; SELECT first_grade, grade FROM grades ORDER BY setup')" \
		$'2\npartial|right\nright|partial'

	cp first.yaml keys/retry.yaml
	exits 0 keys diff --list --json
	same "$(json '[.data.versions[].current]')" '[true,false,false]'
	same "$(sql 'SELECT count(*) FROM marks')" 6
}

@test "a later key never replaces the frozen key's marks" {
	write_key sealed
	QUESTIONS='{id: sealed, file: program, split: heldout, prompt_add: Take care.}' write_study 'goes=It has 7 goes. It exits 75.'
	exits 0 heldout --run-held-out-once
	edit keys/sealed.yaml "s/'attempts?', /&goes, /"
	exits 0 keys diff frozen
	has "$output" 'partial under version 1 -> right under version 2'
	same "$(sql 'SELECT grade, current_grade FROM grades')" 'partial|right'
	exits 0 show 1
	has "$output" 'Grade: partial'
	has "$output" 'Under the current key (version 2): right'
}

# Two exit codes, with a right reply as the example. $1 and $2 go into the two facts.
with_exits() {
	put keys/right.md 'If the line is busy, it exits 69. If it is gone, it exits 70.'
	cat >keys/retry.yaml <<-E
		format: 1
		example: right.md
		facts:
		  - {id: busy, says: A busy line exits 69., number: 69, $1}
		  - {id: gone, says: A line that is gone exits 70., number: 70, $2}
	E
}

@test "wrong twins of the example must not pass, and 'when' mends the key" {
	write_study
	with_exits
	finds fault 'gone: too lenient: right.md still passes with 70 and 69 exchanged'
	with_exits 'near: [exits]' 'near: [exits]'
	finds warning 'still passes, as doubtful, with 70 and 69 exchanged'
	with_exits 'near: [exits], when: [busy]' 'near: [exits], when: [gone]'
	exits 0 keys check --json
	same "$(json '.data.keys[0] | [.twins, .twins_passed]')" '[7,0]'
}

@test "twins with a fact denied, removed or changed are tried, of stored replies too" {
	write_study 'good=**Limits**\n- It waits 7 seconds.\n- It is MD5.'
	exits 0 sweep
	with_fact 'says: It is MD5., anywhere: [md5]'
	finds warning 'run 1 still passes with the fact denied'
	with_fact 'number: 7, near: [limits]'
	finds warning 'with nothing said of 7'
	with_fact "any: [{number: 7}, {match: ['waits \\d+']}]"
	exits 0 keys check --json
	same "$(json '.data.keys[0].twins')" 1
}

@test "without its program, a key's wordings are tried and its checks are listed as not run" {
	write_study
	rm program
	finds warning 'its 1 check was not run'
	edit keys/retry.yaml 's/seven attempts/seven goes/'
	finds fault 'too strict'
}

@test "an unknown that other questions' replies name is found to be too broad" {
	QUESTIONS='{id: other, file: program, split: dev, prompt_add: More.}' write_study 'a=I could not determine the purpose of it.' 'b=I cannot tell its purpose.'
	write_key other
	exits 0 sweep
	edit keys/retry.yaml 's/about: .password./about: [password, purpose]/'
	finds warning 'password: it is also found in 2 of 2 stored replies to other questions'
}
