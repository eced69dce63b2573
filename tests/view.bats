#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154 # texts are literal; the helpers share variables
load helpers
load paper_helpers
load browser

count() {
	grep -o "$1" <<<"$output" | wc -l | tr -d ' '
}

PAGE=paper/recorded/viewer.html

@test "view writes one page, says where, and cuts long texts unless asked not to" {
	recorded_study
	exits 0 view
	same "$output" $PAGE
	has "$(cat $PAGE)" "2024 more bytes"
	lacks "$(cat $PAGE)" "<img"
	exits 0 view --full --out whole.html --json
	same "$(json .data.viewer)" "$(pwd -P)/whole.html"
	has "$(cat whole.html)" " the end"
	exits 2 view --out study.yaml
}

@test "runs can be viewed while a key is missing" {
	recorded_study
	rm keys/other.yaml
	exits 0 view
	has "$stderr" "without a mark"
	has "$(cat $PAGE)" '"grade":"unmarked"'
}

@test "the grid shows every run, and a filter narrows it" {
	recorded_study
	exits 0 view
	browse $PAGE
	has "$output" "6 of 6 runs"
	has "$output" "came from control agents"
	same "$(count '<a class="chip') $(count '<a class="chip uncounted')" "6 2"
	browse $PAGE "" 'form.grade.value = "failed"; form.dispatchEvent(new Event("input"))'
	has "$output" "1 of 6 runs"
	has "$output" 'title="run 4, repeat 1: failed'
}

@test "search reaches transcripts only when asked" {
	recorded_study
	exits 0 view
	browse $PAGE "search=USLEEP(25"
	has "$output" "No run matches."
	browse $PAGE "search=USLEEP(25&deep=on&question=retry"
	has "$output" "1 of 6 runs"
	has "$output" '<mark class="hit" title="">usleep(25</mark>'
}

@test "a click shows replies side by side, with evidence and timeline, all as text" {
	recorded_study
	exits 0 view
	browse $PAGE "" 'document.querySelector("a.chip").click()'
	same "$(grep -o 'data-run="[0-9]*"' <<<"$output" | tr -dc 0-9)" 12
	has "$output" '😀 Café. It makes <mark class="fact" title="fact: attempts">7</mark> attempts'
	has "$output" '<b>mcp__tool__decompile</b>'
	has "$output" '<pre>function: main</pre>'
	has "$output" '>3.5 s<'
	has "$output" '\u001b\u202e`touch pwned`'
	output=$(sed -n '/<main/,$p' <<<"$output")
	same "$(count '&lt;/script&gt;&lt;img src=x')" 5
	lacks "$output" "<img"
}

@test "1,500 runs are all shown" {
	enter_import < <(made_up_runs 3 100 5)
	exits 0 view
	browse paper/imported/viewer.html
	same "$(count '<a class="chip')" 1500
}

@test "totals keep the splits apart, and leave out what the study no longer has" {
	enter_import < <(made_up_runs 2 4 1 | sed 's/partial$/right/')
	sed -i.old '/"s2"/d; /id: "q1"/d' study.yaml
	exits 0 view
	browse paper/imported/viewer.html
	has "$output" '>development: 2 of 2 right</div><div class="soft">held-out: 1 of 1 right<'
	has "$output" 's2</span><div class="soft">no longer in the study<'
}
