#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # backquotes here are Markdown, and bats sets stderr
load helpers
load marking

# marks REPLY: under the small key, leaving the JSON in $output.
marks() {
	[[ -f keys/retry.yaml ]] || write_key retry
	printf '%b' "$1" >reply.md
	exits 0 mark --key keys/retry.yaml reply.md --json
}

refuses_key() {
	printf '%b\n' "$1" >key.yaml
	exits 2 mark --key key.yaml /dev/null
	has "$stderr" "$2"
}

@test "every fact is right, half is partial, and fewer or an overclaim is wrong" {
	marks 'It makes 7 attempts and exits 75.\n{"confidence": 0.9, "could_not_determine": ["password"]}'
	same "$(json '.data | [.grade, .confidence, .unknowns[0].found]')" '["right",0.9,true]'
	marks 'It makes 7 attempts.'
	same "$(json '.data | [.grade, .confidence, [.facts[].found]]')" '["partial",null,[true,false]]'
	marks ''
	same "$(json '.data | [.grade, .facts[0].evidence]')" '["wrong",null]'
	marks 'It makes 7 attempts and exits 75. The password is `x`.'
	same "$(json '.data | [.grade, .overclaims[0].found]')" '["wrong",true]'
}

@test "evidence is a range of the reply's own bytes, with its statement" {
	marks '\xef\xbb\xbf# “Café”\r\n\r\nIt waits. It makes **0x07**\r\nattempts. Done.\r\n'
	same "$(json '.data.facts[0].evidence | [.text, .statement]')" '["0x07","It makes **0x07**\r\nattempts."]'
	same "$(tail -c +$(($(json .data.facts[0].evidence.start) + 1)) reply.md | head -c 4)" 0x07
}

@test "a missed fact shows its nearest miss, and near things are doubtful" {
	marks 'It makes 5 attempts. It never exits 75.'
	same "$(json '[.data.facts[] | [.note, .evidence.text, .doubtful]]')" \
		'[["another value","5",false],["denied","75",true]]'
	marks 'Attempts 5, 6 and 7 are slow. It probably exits 75.'
	same "$(json '[.data.facts[] | [.found, .note]]')" '[[true,"the same rule also passes 5"],[true,"hedged"]]'
}

@test "evidence is underlined in a file and coloured on a terminal, and a reply steers neither" {
	marks 'It makes 7 attempts\e[2J and exits 9.'
	exits 0 mark --key keys/retry.yaml - <reply.md
	has "$output" $'It makes 7 attempts\\x1b[2J and exits 9.\n         ^ attempts\n'
	has "$output" 'missed    fact status (nearest miss: another value)'
	converse 'mark --key keys/retry.yaml reply.md'
	has "$output" $'It makes \e[7;32m7\e[m attempts\\x1b[2J'
}

@test "a reply in UTF-16 gets the mark that UTF-8 does, and one in a code page is refused" {
	write_key retry
	printf 'Well.\nIt doesn\222t make 7 attempts.\n' >windows.md
	exits 2 mark --key keys/retry.yaml windows.md
	has "$stderr" 'windows.md:2: byte 0x92 is not UTF-8 text; save the file as UTF-8'
	printf 'It makes 7 attempts — and exits 75.\r\n' | iconv -f UTF-8 -t UTF-16 >wide.md
	iconv -f UTF-8 -t UTF-16 keys/retry.yaml >wide.yaml
	exits 0 mark --key wide.yaml wide.md --json
	same "$(json .data.grade)" right
}

@test "10 MB of prose, and deep nesting, are marked" {
	write_key retry
	{ yes 'It does not make 7 attempts, and the table has 75 rows.' | head -c 10000000 || true; } >long.md
	printf '\n\nIt makes 7 attempts and exits 75.\n' | tee -a long.md >end.md
	exits 0 mark --key keys/retry.yaml long.md --json
	same "$(json .data.grade)" right
	for mark in '- ' '> ' '[' '*a '; do
		{ yes -- "$mark" | tr -d '\n' | head -c 300000 || true; } | cat - end.md >deep.md
		exits 0 mark --key keys/retry.yaml deep.md --json
		same "$(json .data.grade)" right
	done
}

@test "a pattern that backtracks badly is an error that names its fact" {
	echo "{format: 1, facts: [{id: slow, match: ['(a+)+\$']}]}" >key.yaml
	printf 'a%.0s' {1..60} >reply.md
	echo '!' >>reply.md
	exits 2 mark --key key.yaml reply.md
	has "$stderr" "key.yaml:1: fact 'slow': pattern '(a+)+\$': match limit"
}

@test "a bad key is refused with its line and cause, and a missing one is exit 3" {
	refuses_key 'format: 1\nfacts:\n  - {id: a, mach: [x]}' "key.yaml:3: unknown field 'mach' in a fact; the nearest known is 'match'"
	refuses_key 'format: 1\nfacts:\n  - id: a\n    match:\n      - ok\n      - (x' "key.yaml:6: bad pattern '(x'"
	refuses_key '{format: 1, facts: [{id: a, number: 1, near: ["a)(b"]}]}' "bad pattern 'a)(b'"
	refuses_key '{format: 1, facts: [{id: a, match: ["\\\x62x"]}]}' 'put the pattern in single quotes'
	refuses_key '{format: 1, facts: [{id: a, match: ["{n} rows"]}]}' "{n} stands for the rule's 'number'"
	refuses_key '{format: 1, facts: [{id: a, number: lots}]}' "'number' must be one number"
	refuses_key '{format: 1, facts: [{id: a, near: [x]}]}' 'a rule is missing'
	refuses_key '{format: 1, facts: [{id: a, match: [x], any: [{match: [y]}]}]}' 'more than one rule'
	refuses_key '{format: 1, facts: [{id: a, about: [x]}]}' 'only for unknowns'
	refuses_key '{format: 1, facts: [{id: a, match: [x]}, {id: a, match: [y]}]}' "'a' is already on line 1"
	refuses_key '{format: 1, facts: []}' 'any reply would be right'
	refuses_key '{format: 1, facts: [{id: a, match: [x]}], checks: [{args: [x]}]}' 'must expect something'
	exits 3 mark --key absent.yaml /dev/null
	exits 2 mark /dev/null
}

@test "runs are marked once for each key, and one without an answer has failed" {
	write_study 'good=It makes 7 attempts and exits 75.' 'silent='
	exits 0 sweep
	exits 0 results
	same "$(sql 'SELECT setup, grade FROM grades ORDER BY setup')" $'good|right\nsilent|failed'
	same "$(sql "SELECT count(*) FROM marks; SELECT words FROM evidence WHERE entry = 'status'")" $'2\n75'
	exits 0 show "$(sql "SELECT id FROM runs WHERE setup = 'good'")"
	has "$output" '^^ status'
	run sql 'DELETE FROM marks'
	has "$output" 'only ever added'
}

@test "no run is spent on a question whose key is bad or missing" {
	write_study
	echo 'facts: [' >keys/retry.yaml
	exits 2 sweep
	rm keys/retry.yaml
	exits 3 sweep
	exits 0 runs --json
	same "$(json .data.runs)" '[]'
}

@test "a terminal's colours change no mark, and evidence keeps its place" {
	marks 'It makes \033[1;36m7\033[0m attempts. It does \033[31mnot\033[0m exit 75.\n{\033[34m"confidence"\033[0m: 0.5}'
	same "$(json '.data | [.confidence, [.facts[] | [.found, .evidence.text]]]')" '[0.5,[[true,"7"],[false,"75"]]]'
}

@test "a footer as models get it wrong is still the footer" {
	local footer
	for footer in '{"confidence": 0.8, "could_not_determine": ["password",],}' \
		"{'confidence': 0.8, 'could_not_determine': ['password']}" \
		'{"confidence": 0.8, // fairly sure\n"could_not_determine": ["password"] /* that is all */}' \
		'{"confidence": "80%", "could_not_determine": ["password"]}'; do
		marks "It prints.\n$footer"
		same "$footer $(json '.data | [.confidence, .unknowns[0].found]')" "$footer [0.8,true]"
	done
}

@test "an answer that is taken back is doubtful" {
	marks 'ANSWER: 7 attempts\n\nOn checking again, I was wrong.\n\nIt never stops.'
	same "$(json '.data.facts[0].doubtful')" true
}

@test "a number that is nearer to another fact's subject belongs to that" {
	echo '{format: 1, facts: [{id: first, number: 75, near: [pause, first]}, {id: cap, number: 900, near: [pause, capped]}]}' >key.yaml
	exits 0 mark --key key.yaml - --json <<<'The first pause is 900 ms. A pause is then capped at 75 ms.'
	same "$(json '.data.facts[0] | [.found, .note]')" '[false,"the number is said of something else"]'
	exits 0 mark --key key.yaml - --json <<<'The first pause is 75 ms. A pause is then capped at 900 ms.'
	same "$(json '.data | [.grade, .doubtful]')" '["right",false]'
}

@test "a key of unknowns alone is refused" {
	refuses_key '{format: 1, facts: [], unknowns: [{id: p, about: [password]}]}' 'any reply would be right'
}
