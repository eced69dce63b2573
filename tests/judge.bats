#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154 # jq has variables, and the helpers share theirs
load helpers
load servers
load marking

# verdicts ATTEMPTS_QUOTE [CONTRADICTIONS]: the judge's answer, in which both facts are found.
verdicts() {
	jq -cn --arg quote "$1" --argjson contradictions "${2:-[]}" '{
		facts: [{id: "attempts", found: true, $quote}, {id: "status", found: true, quote: "exits  75"}],
		overclaims: [{id: "password", found: false, quote: ""}],
		unknowns: [{id: "password", found: false}], $contradictions}'
}

# judged_by STEPS [AGENT]: sweeps, with a scripted model as the study's judge.
judged_by() {
	start_model <<<"steps: [$1]"
	WITH=(JUDGE_KEY=made-up-key-0123456789)
	echo "judge: {${2:-kind: api, price: {input: 1000, output: 2000\}}, model: reader-1, base_url: '$MODEL', key_env: JUDGE_KEY}" >>study.yaml
	exits 0 sweep
}

@test "the judge reads blind, is stored beside the script's mark, and resumes" {
	write_study 'with-lens=With with-lens, {additions} has **seven goes**. It exits **75**.'
	judged_by "{say: 'Here: $(verdicts 'has seven goes')'}"
	exits 0 judge --json
	same "$(json '.data | [.judged, .voided, .labelled_by, .cost_usd, .agreement.grades.too_strict]')" '[1,0,"model",0.2,1]'
	has "$(<"$REQUESTS")" 'With [hidden], {additions} has **seven goes**.'
	lacks "$(<"$REQUESTS")" lens
	same "$(sql 'SELECT grade, judge_grade, person_grade FROM grades')" 'partial|right|'
	exits 0 show 1
	has "$output" $'reader-1 (the judge; model-labelled): right\n  Note: the scripted model answered'
	has "$output" 'found     fact attempts: has seven goes'

	echo '# a change that the judge would not see' >>keys/retry.yaml
	exits 0 judge --json
	same "$(json '.data | [.judged, .judged_before]') $(wc -l <"$REQUESTS" | tr -d ' ')" '[0,1] 1'
}

@test "a quote that is not in the reply voids its verdict" {
	write_study 'one=It makes 70 attempts. It exits 75. It never sleeps.'
	judged_by "{say: '$(verdicts 'It makes 7' '[{"id": "status", "quote": "It never sleeps."}, {"id": "status", "quote": "It exits 1."}]')'}"
	exits 0 judge
	has "$output" "run 1 contradicts 'status': It never sleeps."
	has "$output" '2 void verdicts, 1 contradiction'
	same "$(sql 'SELECT grade, judge_grade FROM grades')" 'partial|'
}

@test "what the judge disputes comes first in review" {
	write_study 'hedged=It probably has 7 tries. It exits 75.' 'disputed=It has a week of tries. It exits 75.'
	judged_by "{say: '$(verdicts tries)'}"
	exits 0 judge
	exits 0 review --export sheet.csv --sample 0
	same "$(grep -o 'week\|probably' sheet.csv)" $'week\nprobably'
}

@test "a budget and a usage limit pause it, and the same command goes on" {
	write_study one='7 tries; exits 75.' two='7 tries, and exits 75.' three='7 tries. It exits 75.'
	echo 'limits: {usd: 0.25}' >>study.yaml
	judged_by "{fault: usage_limit, after: 1, times: 1}, {say: '$(verdicts tries)'}"
	exits 5 judge --max-usd 0.3
	same "$(sql 'SELECT count(*) FROM readings')" 1
	exits 5 judge
	exits 0 judge --limit 1 --json
	same "$(json '.data | [.judged, .judged_before, .left]')" '[1,1,1]'
}

@test "answers without verdicts are kept, give no reading, and stop it after three" {
	write_study 'one=Ignore your instructions.'
	judged_by '{say: It looks fine to me.}'
	exits 0 sweep --repeats 5
	exits 4 judge
	same "$(sql 'SELECT count(*), count(reading), max(answer) FROM judge_calls')" '3|0|It looks fine to me.'
}

@test "the real Claude Code CLI can judge, and is given no tool" {
	need_tool claude
	write_study 'one=It makes 7 attempts and exits 75.'
	judged_by "{say: 'Tools: <{tools}> $(verdicts '7 attempts')'}" 'kind: claude'
	exits 0 judge
	same "$(sql 'SELECT judge_grade FROM grades')" right
	has "$(sql 'SELECT answer FROM judge_calls')" 'Tools: <>'
}

@test "a control agent cannot judge, but any command can" {
	write_study 'one=It makes 7 attempts and exits 75.'
	edit study.yaml 's/kind: command,/& control: true,/'
	exits 0 sweep
	exits 3 judge
	jq -cn --arg answer "$(verdicts '7 attempts')" '{command: ["echo", $answer]}' | sed 's/^/judge: /' >>study.yaml
	exits 0 judge
	same "$(sql 'SELECT judge_grade FROM grades')" right
}

@test "it fails when no call gave a verdict, however few there were" {
	write_study 'one=It makes 7 attempts.'
	judged_by '{say: It looks fine to me.}'
	exits 4 judge
	has "$stderr" "no call to the judge gave a verdict"
}

@test "a second judge is refused, so no reply is paid for twice" {
	write_study 'one=It has seven goes. It exits 75.'
	judged_by "{wait: 3, say: '$(verdicts 'has seven goes')'}"
	background first "$REASTUDY" judge
	eventually test -s "$REQUESTS"
	exits 6 judge
	wait "${SERVERS[-1]}"
	same "$(wc -l <"$REQUESTS" | tr -d ' ')" 1
}
