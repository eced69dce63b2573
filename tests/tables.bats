#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
load study
load tasks

# An agent that answers with what the prompt has between < and >.
ECHO='a=v=${1#*<}; echo "{\"answer\": ${v%%>*}}"'

# many_rows COUNT
many_rows() {
	echo prompt,answer
	seq "$1" | sed 's/.*/Say <&>.,&/'
}

versions() {
	reastudy results >/dev/null 2>&1
	sql 'SELECT group_concat(question || substr(fingerprint, 1, 8)) FROM (SELECT * FROM current_keys ORDER BY question)'
}

@test "a table of each format is the same study, with no key files" {
	local format first
	put q.csv 'Notes,Question,Expected\r\nx,"Say, please: <7>",7\r\n,"Say <""Oslo"">",oslo\r\n,Say <3>,4\r'
	put q.tsv 'prompt\tanswer\nSay, please: <7>\t7\nSay <"Oslo">\toslo\nSay <3>\t4'
	put q.jsonl '{"input": "Say, please: <7>", "answer": 7}\n\n{"input": "Say <\\"Oslo\\">", "answer": "oslo"}\n{"input": "Say <3>", "answer": "4"}'
	jq -s '{rows: .}' q.jsonl >q.json
	put q.yaml '- {prompt: "Say, please: <7>", answer: 7}\n- {prompt: Say <"Oslo">, answer: oslo}\n- {prompt: Say <3>, answer: 4}'
	for format in csv tsv jsonl json yaml; do
		task_study "{from: q.$format}" "$ECHO"
		exits 0 sweep
		sql_is 'SELECT count(*), sum(grade = "right") FROM grades' '3|2'
		same "$(versions)" "${first:=$(versions)}"
	done
	[[ ! -e keys ]]
}

@test "an answer is read for what it is: a number, text, a set, a date or an unknown" {
	cat >q.csv <<-'E'
		id,prompt,answer,within
		hex,"<""0x10"">",16,
		code,<7>,007,
		huge,<9007199254740992>,9007199254740993,
		same,<9007199254740993>,9007199254740993,
		near,<3.145>,3.14,0.01
		far,<3.16>,3.14,0.01
		share,<104>,100,5%
		money,<1250.5>,"$1,250.50",
		date,"<""2025-03-14"">",14/03/2025,
		set,"<[""b"", ""A""]>","[""a"", ""b""]",
		subset,"<[""a""]>","[""a"", ""b""]",
		yes,<true>,Yes,
		unknown,<null>,null,
		guess,<5>,null,
	E
	task_study '{from: q.csv}' "$ECHO"
	exits 0 sweep
	same "$(grades question)" 'code=wrong date=right far=wrong guess=wrong hex=right huge=wrong money=right near=right same=right set=right share=right subset=wrong unknown=right yes=right'
	sql_is 'SELECT question FROM grades WHERE overclaims' guess
}

@test "every faulty row is named with its line and cause, and nothing runs" {
	cat >q.csv <<-'E'
		prompt,answer,split,within
		One?,1,,
		Two?,,,
		,3,,
		One?,4,,
		When?,03/04/2025,,
		Long?,1.23457E+15,,
		Broken?,#REF!,,
		Split?,1,later,
		Word?,one,,2
	E
	task_study '{from: q.csv}'
	exits 2 sweep
	has "$stderr" 'q.csv has 8 faulty rows'
	has "$stderr" 'q.csv:3: the row has no answer'
	has "$stderr" 'q.csv:4: the row has no prompt'
	has "$stderr" 'q.csv:5: the prompt is repeated; it is also on line 2'
	has "$stderr" 'q.csv:6: the date 03/04/2025 could be read in two ways'
	has "$stderr" 'q.csv:7: a spreadsheet has rounded'
	has "$stderr" "q.csv:8: the answer #REF! is a spreadsheet's error"
	has "$stderr" "q.csv:9: 'split' must be dev or heldout"
	has "$stderr" "q.csv:10: 'within' goes with an answer that is a number"
	[[ ! -e runs/s.sqlite ]]

	put q.jsonl '{"prompt": "One?", "answer": 1}\n{"prompt": "Two?", "answer": }'
	task_study '{from: q.jsonl}'
	exits 2 plan
	has "$stderr" q.jsonl:2:
	put q.csv 'Frage;Antwort\n<2.5>;2,5'
	task_study '{from: q.csv}'
	exits 2 plan
	has "$stderr" prompt
	task_study '{from: q.csv, columns: {prompt: Frage, answer: Antwort}}' "$ECHO"
	exits 0 sweep
	same "$(grades)" a=right
}

@test "10,000 rows load at once, and one more is refused" {
	many_rows 10000 >q.csv
	task_study '{from: q.csv, heldout: 0.25}'
	SECONDS=0
	exits 0 status --json
	((SECONDS < 8))
	many_rows 10001 >q.csv
	exits 2 status
	has "$stderr" 'limit of 10000 rows'
}

@test "editing one row marks only its runs again, and keys diff shows it" {
	many_rows 4 >q.csv
	task_study '{from: q.csv}' "$ECHO"
	exits 0 sweep
	exits 0 results
	(head -n 1 q.csv && tail -n +2 q.csv | sort -r | sed 's/,3$/,30/') >edited && mv edited q.csv
	exits 0 keys diff
	has "$output" 'fact answer: found -> missed'
	exits 0 sweep
	sql_is 'SELECT (SELECT count(*) FROM all_runs), count(*) FROM marks' '4|5'
}

@test "a share is held out by id, and rows that come after the set was opened are for development" {
	local heldout="SELECT group_concat(question) FROM (SELECT question FROM all_runs WHERE split = 'heldout' ORDER BY 1)"
	local before
	many_rows 20 >q.csv
	task_study '{from: q.csv, heldout: 0.4}' "$ECHO"
	exits 0 heldout --run-held-out-once --skip-trial
	before=$(sql "$heldout")
	sql_is "SELECT count(*) BETWEEN 3 AND 13 FROM all_runs" 1
	(echo prompt,answer && many_rows 40 | tail -n +2 | sort -r) >q.csv
	exits 0 sweep
	exits 6 heldout --run-held-out-once --skip-trial
	sql_is "$heldout" "$before"
	sql_is 'SELECT count(DISTINCT question), count(*) FROM all_runs' '40|40'

	# The frozen answer stays the one that is reported.
	edit q.csv 's/,[0-9]*$/,-1/'
	exits 0 results
	sql_is "SELECT DISTINCT split, grade, current_grade FROM grades ORDER BY 1" $'dev|wrong|wrong\nheldout|right|wrong'
}

@test "the answers reach no agent and no pack, and a pack's runs are marked at home" {
	put home/data/notes.txt hello
	put home/q.csv 'id,prompt,answer,split\none,"<""zq81mvTr"">",zq81mvTr,dev\ntwo,<1>,73519,heldout'
	(cd home && task_study '{from: q.csv, files: [data]}' "$ECHO")
	exits 0 --study home pack away
	run ! grep -r 73519 away
	exits 0 --study away sweep
	exits 0 --study away heldout --run-held-out-once
	exits 0 --study home merge away/runs/s.sqlite
	cd home
	same "$(grades question)" 'one=right two=wrong'
	exits 0 publish ../public
	exits 0 --study ../public paper --check

	cp q.csv data/copy.csv
	exits 2 sweep
	has "$stderr" copy.csv
}

@test "init starts from a table, and takes its files along" {
	put sheets/a.txt 41
	put sheets/Questions.csv 'Question,Answer,Files\nWhat is in a.txt?,41,a.txt\nAnd two times that?,82,a.txt'
	exits 0 init mine --from sheets/Questions.csv
	has "$output" '2 questions'
	rm -r sheets
	cd mine
	edit study.yaml 's/^agent:.*/agent: {kind: command, command: [cat, a.txt]}/; /heldout/d'
	exits 0 sweep
	sql_is 'SELECT group_concat(answer) FROM all_runs' 41,41
	exits 0 results --json
	same "$(json .data.splits.dev.setups.none.right)" 1

	put bad.csv 'prompt,answer\nOne?,'
	exits 2 init other --from bad.csv
	has "$stderr" bad.csv:2
	[[ ! -e other ]]
}
