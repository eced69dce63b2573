#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154 # texts are literal; the helpers share variables
# The report and the viewer as a reader uses them, on a desktop and on a phone.
load ../helpers
load ../paper_helpers
load ../servers
load ../agents
load ../browser

REPORT=paper/imported/report.html
VIEWER=paper/imported/viewer.html

enter_pages() {
	enter_import < <(made_up_runs 3 12 2)
	exits 0 paper
	exits 0 view
}

@test "the report leads with the answer, fits its width, and links each label to its claim and runs" {
	enter_pages
	for width in 1280 390; do
		ask $width $REPORT '' 'const first = [inView($("li")), inView($("img")), pans()];
			const broken = [...document.querySelectorAll("a[href^=\"#\"]")].filter((a) => !$(a.hash)).length;
			const hidden = [...document.querySelectorAll("td")].filter((td) => td.getBoundingClientRect().right > innerWidth).length;
			$("li a").click(); await pause();
			return [...first, broken, hidden, $("li strong").textContent, $("nav a").textContent, inView($("#C8")),
				$("#C1 + ul a").getAttribute("href")]'
		same "$width $output" "$width "'[true,true,false,0,0,"Accuracy.","Summary",true,"viewer.html#only=1-72"]'
	done
}

@test "sent alone the report refers to no other file, and in dark mode it is dark" {
	enter_pages
	rm $VIEWER
	ask 390 $REPORT '' 'return [document.querySelectorAll("a[href*=html]").length,
		/numbers\.json|claims\.md/.test(document.body.innerText), getComputedStyle(document.body).backgroundColor]' \
		--blink-settings=preferredColorScheme=0
	same "$output" '[0,false,"rgb(22, 24, 28)"]'
}

@test "a link to a run shows that run, in view and marked, and one to nothing says so" {
	enter_pages
	run=$(sql "SELECT id FROM all_runs WHERE setup = 's3' AND question = 'q2' AND repeat = 2")
	for width in 800 390; do
		ask $width $VIEWER "runs=$run" 'const seen = [$(".asked article").dataset.run, inView($(".asked")), pans()];
			for (const address of ["runs=9999", "question=nope", "question=q1&runs='"$run"'"]) {
				await go(address); seen.push($("[role=alert]").firstChild.textContent);
			}
			await go(""); seen.push(pans());
			jump.run.value = 7; jump.requestSubmit(); await pause();
			return [...seen, $(".asked article").dataset.run]'
		same "$output" "[\"$run\",true,false,\"There is no run 9999.\",\"There is no run of a question named nope.\",\"Run $run is not of the question q1.\",false,\"7\"]"
	done
}

@test "a filter changes no total, Back undoes it, and the focus is never lost" {
	enter_pages
	for width in 1280 390; do
		ask $width $VIEWER '' 'const seen = [], head = $("thead").textContent;
			form.grade.value = "right"; form.dispatchEvent(new Event("input")); await pause();
			seen.push($("thead").textContent === head, $("#count").textContent !== "72 of 72 runs");
			history.back(); await pause(); seen.push($("#count").textContent);
			for (const selector of ["#to-q2", "a.chip:not([aria-current])", "nav a"]) {
				$(selector).focus(); $(selector).click(); await pause();
				seen.push(document.activeElement.id.replace(/chip-\d+/, "chip") || document.activeElement.tagName);
			}
			await go("only=1-3,9"); return [...seen, $("#count").textContent]'
		same "$output" '[true,true,"72 of 72 runs","H2","chip","to-q2","4 of 72 runs, those of a claim"]'
	done
}

@test "questions can be ordered by how much the set-ups differ, and totals count a reading" {
	enter_import <<-'E'
		question,setup,grade,reviewed_grade
		same,a,right,
		same,b,right,
		apart,a,wrong,right
		apart,b,right,
	E
	exits 0 view
	ask 1280 $VIEWER order=gap 'return [$("tbody a").textContent, $("thead div").textContent]'
	same "$output" '["apart","development: 1 of 2 right by script, 2 after reading"]'
}

@test "on a transcript of the real CLI, a miss is explained, and runs are found by tool and file" {
	local long=a_server_whose_name_goes_on_and_on_and_on
	need_tool claude
	start_model <<-E
		steps:
		  - {call: mcp__${long}__t1, input: {text: x}, optional: true}
		  - {shell: 'echo mcp__${long}__t1 >notes.txt'}
		  - say: It exits with 5.
	E
	study 'kind: claude, model: claude-sonnet-5-5' 'name: plain' "name: tool, mcp: {$long: {command: [./mcp-server]}}"
	edit study.yaml 's/split: dev}/&, {id: h, file: program, split: heldout, prompt_add: Hm.}/'
	echo "{format: 1, facts: [{id: status, says: It exits with 0., number: 0, near: [exits]}, {id: output, match: [ran]}]}" >keys/q.yaml
	echo "{format: 1, facts: [{id: withheld, says: The secret is 4711., number: 4711}]}" >keys/h.yaml
	exits 0 sweep --jobs 2
	exits 0 heldout --run-held-out-once
	exits 0 view
	has "$(<paper/test/viewer.html)" 'The secret is 4711'
	for width in 1280 390; do
		ask $width paper/test/viewer.html "tools=mcp__${long}__t1&split=dev" 'const seen = [$("#count").textContent];
			await go("changed=notes.txt&question=q"); seen.push($("#count").textContent);
			seen.push(...[...document.querySelectorAll("section:first-child .finding > div")].map((div) => div.textContent));
			const call = $(".watched details"); call.open = true;
			return [...seen, call.querySelector(".what").scrollWidth <= call.querySelector(".what").clientWidth, pans()]'
		same "$output" '["1 of 4 runs","4 of 4 runs","Found: another value: It exits with 5.","Sought: the number 0, near exits","Found: Nothing in the reply comes near it.","Sought: words that fit ran",true,false]'
	done
	exits 0 set-aside "$(sql "SELECT max(id) FROM all_runs")" --reason 'so that the set is not spent'
	exits 0 view
	lacks "$(<paper/test/viewer.html)" 4711
	lacks "$(<paper/test/viewer.html)" '"withheld"'
}
