#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helpers
load study
load report_helpers

# suite RIGHT...: twelve questions with three repeats. The candidate has so many right on the first
# few; all else is right. It costs twice as much.
suite() {
	local q r right
	{
		echo question,setup,repeat,grade,cost_usd
		for q in {1..12}; do
			right=${1:-3} && shift $(($# > 0))
			for r in 1 2 3; do
				echo "q$q,main,$r,right,0.1"
				echo "q$q,candidate,$r,$( ((r <= right)) && echo right || echo wrong),0.2"
			done
		done
	} >runs.csv
	rm -rf study.yaml runs
	exits 0 import runs.csv --into .
}

@test "the gate fails at an exact p of 0.05, and lists what broke" {
	suite 2
	exits 0 gate --setup candidate --json
	same "$(json '.data | [(.p * 1e6 | round), .passed, .worse]')" '[500000,true,[{"question":"q1","against":3,"setup":2}]]'
	suite 0
	exits 1 gate --setup candidate --json
	same "$(json '.data.p * 1e6 | round')" 50000
	suite 0 0 0 0 0
	exits 1 gate --setup candidate --json
	same "$(json '.data.p * 1e10 | round')" 3125
	exits 1 gate --setup candidate
	has "$output" "### Regression: candidate against main"
	same "$(grep -c '^| q[1-5] | 3 of 3 | 0 of 3 |$' <<<"$output")" 5
	exits 0 gate --setup main --against candidate
	has "$output" "| Got better |"
}

@test "it fails past the bound on cost, and needs a cost to go by" {
	suite
	exits 0 gate --setup candidate --max-cost-ratio 2
	exits 1 gate --setup candidate --max-cost-ratio 1.5
	has "$output" "It cost 2.00 times as much, past the bound of 1.5."
	cut -d, -f1-4 runs.csv >free.csv
	exits 0 import free.csv --into free
	exits 6 --study free gate --setup candidate --max-cost-ratio 2
	sed '$s/0.2$//' runs.csv >part.csv
	exits 0 import part.csv --into part
	exits 6 --study part gate --setup candidate --max-cost-ratio 2
}

@test "it gives no verdict on missing or unmarked cells, or on another version" {
	write_study
	exits 2 gate
	exits 2 gate --setup z
	exits 2 gate --setup a
	exits 6 gate --setup b
	exits 0 sweep
	exits 0 gate --setup b
	exits 0 sweep --setup a --repeats 2
	exits 6 gate --setup b
	has "$stderr" "q1 under b has 1 of 2"
	same "$output" ""
	exits 0 sweep --repeats 2
	mv keys/q1.yaml q1.yaml
	exits 6 gate --setup b
	mv q1.yaml keys
	write_agent 'echo It tries 8 times.'
	exits 6 gate --setup b
	has "$stderr" "of another version of the study"
}

# step NAME: runs the commands of that step of the example workflow, as GitHub does.
step() {
	local script
	script=$(awk -v name="      - name: $1" '/^      - / { ours = $0 == name; body = 0 }
		body { print } ours && /run: \|/ { body = 1 }' "$ROOT/examples/pull-request/workflow.yml")
	[[ $script ]]
	env -i PATH="$PWD/bin:$PATH" HOME="$HOME" NUMBER=7 GITHUB_STEP_SUMMARY="$PWD/page.md" bash -e -c "$script"
}

@test "the example workflow keeps main's runs, runs only the candidate and posts the summary" {
	mkdir -p bin skill base/skill
	ln -s "$REASTUDY" bin/reastudy
	printf '#!/bin/sh\necho "$@" >posted\n' >bin/gh && chmod +x bin/gh
	cp -r "$ROOT/examples/pull-request" eval
	exits 0 --study eval keys check
	# In place of a model, an agent that reads its skill aloud.
	edit eval/study.yaml 's|^agent:.*|agent: {kind: command, control: true, command: [cat]}|; s|, usd: 1||
		s|skills: \[\(.*\)\]|agent: {command: [cat, \1/SKILL.md]}|'
	echo 'It tries 7 times, and then exits with 75.' | tee base/skill/SKILL.md >skill/SKILL.md
	step 'Run main'
	mv eval/runs cache
	pull_request() {
		rm -rf eval/runs && cp -r cache eval/runs
		step 'Run the candidate'
		same "$(sqlite3 eval/runs/gate.sqlite "SELECT total(setup = 'main'), count(*) FROM runs")" '3.0|6'
		run step Gate
		step 'Post the summary'
	}
	pull_request
	same "$status" 0
	has "$(cat summary.md)" "### Passed"
	echo 'It tries 3 times.' >skill/SKILL.md
	pull_request
	same "$status" 1
	has "$(cat page.md)" "| retry | 3 of 3 | 0 of 3 |"
	has "$(cat posted)" "pr comment 7 --body-file summary.md"
}
