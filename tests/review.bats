#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154 # jq has variables, and the helpers share theirs
load helpers
load marking

RIGHT='It makes 7 attempts. It exits 75.'

@test "review hides the set-up, tools and verdict until the reader has answered" {
	write_study "with-lens=I used mcp__lens__open_file, as with-lens and Prism allow.\n$RIGHT"
	exits 0 sweep
	converse 'review --hide prism' '(1/4)' y '(2/4)' y '(3/4)' n '(4/4)' n Note $'fine, caféé\x7f\r'
	same "$status" 0
	local blind=${output%%Saved:*}
	has "$blind" '   1 | I used [hidden], as [hidden] and [hidden] allow.'
	lacks "$blind" lens
	lacks "$blind" right
	has "$output" 'This was run 1 (retry, set-up with-lens, repeat 1), which the script marked right'
	same "$(sql 'SELECT kind, reader, grade, note FROM readings')" 'person|ada|right|fine, café'
}

@test "a reader can go back, skip, stop and resume, and Ctrl-C loses nothing that was saved" {
	write_study "one=$RIGHT"
	exits 0 sweep --repeats 3
	converse review '(1/4)' $'n\e[B' '(2/4)' b '(1/4)' $'yynn\r' 'Reply 2 of 3' s 'Reply 3 of 3' yq
	has "$output" 'ada read 1 now and 0 before; 2 left.'
	converse review 'Reply 1 of 2' $'yynn\r' 'Reply 2 of 2' y '(2/4)' $'\003'
	same "$status" 130
	converse review 'Reply 1 of 1' $'yynn\r'
	same "$(sql 'SELECT count(DISTINCT run), count(*), max(grade), min(grade) FROM readings')" '3|3|right|right'
	converse 'review --reader bo' 'Reply 1 of 3' q
	exits 2 review </dev/null
	has "$stderr" 'needs a terminal'
}

@test "doubtful marks come first, then a sample, in the same order each time" {
	write_study "clear=$RIGHT" 'hedged=It probably makes 7 attempts. It exits 75.'
	exits 0 sweep --repeats 4
	exits 0 review --export a.csv --sample 2
	same "$(grep -o 'It \(probably \)\{0,1\}makes' a.csv | uniq -c | tr -s ' ')" $' 4 It probably makes\n 2 It makes'
	exits 0 review --export b.csv --sample 2
	cmp a.csv b.csv
	exits 0 review --export all.csv --all --json
	same "$(json .data.exported)" 8
	exits 2 review --export a.csv
}

@test "a disagreement becomes a wording in the key, and never changes a mark" {
	write_study 'one=Intro.\n\nIt has seven goes.\n\n| Case | Exit |\n|---|---|\n| made up | 75 |'
	exits 0 sweep
	cp keys/retry.yaml before.yaml
	converse review '(1/4)' $'ynnn\r' 'an accept wording' y 'Which lines' $'3\r' 'a reject wording' y
	same "$(diff before.yaml keys/retry.yaml | grep '^>')" "$(
		cat <<-'E'
			>     accept: ["It has seven goes.", 'It gives up after seven attempts.']
			>     reject: ["| Case | Exit |\n|---|---|\n| made up | 75 |"]
		E
	)"
	exits 1 keys check
	exits 0 results --json
	same "$(sql "SELECT group_concat(found, '') FROM evidence WHERE role = 'fact'")" 0101
}

@test "a held-out disagreement is not offered as a wording" {
	write_key sealed
	QUESTIONS='{id: sealed, file: program, split: heldout, prompt_add: Take care.}' write_study "one=$RIGHT"
	exits 0 heldout --run-held-out-once
	converse review '(1/4)' $'nynn\r'
	same "$status" 0
	has "$output" 'The script differs'
	lacks "$output" 'Save this'
}

# fill SHEET: answers as a careful reader of these tests' one-line replies would.
fill() {
	awk -F , -v OFS=, 'NR == 1 { print; next }
		$2 != "" { reply = $2 }
		{ $(NF - 1) = /at most 7/ ? (reply ~ /7 |seven/ ? "y" : "n") : /up exits 75/ && reply !~ /bogus/ ? "Yes" : "no"; print }' "$1"
}

@test "a sheet survives a spreadsheet, and results counts too strict, too lenient and kappa" {
	write_study "good==1+1 $RIGHT" "also=$RIGHT" 'strict=It has seven goes. It exits 75.' \
		'lenient=It makes 7 attempts. It exits 75 (bogus).' 'half=It exits 75.'
	exits 0 sweep
	exits 0 review --export sheet.csv --all
	has "$(<sheet.csv)" "\"'=1+1 It makes"
	lacks "$(<sheet.csv)" lenient
	echo '# edited since the export' >>keys/retry.yaml
	fill sheet.csv | tr , ';' | { read -r header && echo "$header" && sort -r; } | iconv -f UTF-8 -t UTF-16 >back.csv
	exits 0 review --import back.csv --reader bo --json
	same "$(json '[.data.read, .data.agreement.facts.n]')" '[5,10]'
	exits 0 results --json
	same "$(json '.data.splits.dev.review | [.n, .same, .too_strict, .too_lenient, (.kappa * 600 | round)]')" '[5,3,1,1,100]'
}

@test "a faulty sheet stores nothing, and an unfinished reply is left out" {
	write_study "one=$RIGHT"
	exits 0 sweep --repeats 2
	exits 0 review --export sheet.csv
	fill sheet.csv >full.csv
	sed '$s/,no,/,perhaps,/' full.csv >bad.csv
	exits 2 review --import bad.csv
	has "$stderr" 'bad.csv:9:'
	sed '$s/^r/rr/' full.csv >bad.csv
	exits 2 review --import bad.csv
	has "$stderr" 'no item of this study'
	same "$(sql 'SELECT count(*) FROM readings')" 0
	sed '$d' full.csv >short.csv
	exits 0 review --import short.csv --json
	same "$(json '.data | [.read, .unfinished, .reader]')" '[1,1,"short.csv"]'
}
