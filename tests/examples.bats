#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
# The shipped examples, with the real CLI and the scripted model.
load helpers
load servers

# enter_example NAME: a copy of it, whose agent talks to $MODEL.
enter_example() {
	need_tool claude
	cp -R "$ROOT/examples/$1/." .
	rm -rf runs
	edit study.yaml "s|^agent: {|&base_url: '$MODEL', |"
	WITH=(CLAUDE_CODE_OAUTH_TOKEN=made-up-token-0123456789)
}

@test "shop: a public MCP server is asked about data, from a table to a paper" {
	need_tool mcp-server-filesystem
	start_model <<-'E'
		rules:
		  - when: {prompt: Which carrier}
		    steps: [{say: '{"answer": null}'}]
		  - when: {prompt: Which product of, tool: mcp__files}
		    steps:
		      - {call: mcp__files__read_text_file, input: {path: /task/products.csv}}
		      - {capture: '(?<name>Desk t\w+)', say: '{"answer": "{name}"}'}
		steps: [{say: '{"answer": 1}'}]
	E
	enter_example shop
	(($(grep -vc '^#' study.yaml) <= 15))
	exits 0 keys check
	exits 0 sweep --jobs 2 --question unsold --question carrier
	exits 0 results --json
	same "$(json '.data.splits.dev.setups | map([.n, .right, .used_tool])')" '[[2,1,0],[2,2,1]]'
	exits 0 paper
	has "$(<paper/shop/report.md)" 'An exact answer is a value'
	run ! grep -iE 'compiled|binar(y|ies)|reverse' paper/shop/*.md figures/shop/*.svg
}

@test "shop: the table's answers are those of the data" {
	cd "$ROOT/examples/shop"
	local query answers=()
	local sold="FROM orders JOIN products USING (sku) WHERE status = 'delivered'"
	for query in 'count(*) FROM orders' "count(*) FROM orders WHERE status = 'returned'" \
		"sum(quantity) $sold AND product = 'Mug'" 'city FROM orders GROUP BY 1 ORDER BY count(*) DESC' \
		"printf('%.2f', sum(quantity * price)) $sold" 'round(avg(quantity), 2) FROM orders' \
		"min(date) FROM orders WHERE status = 'returned'" \
		'product FROM products WHERE sku NOT IN (SELECT sku FROM orders)' \
		"supplier $sold GROUP BY 1 ORDER BY sum(quantity * price) DESC" \
		"count(*) FROM orders WHERE city = 'Graz' AND date LIKE '2025-02-%'"; do
		answers+=("$(sqlite3 :memory: '.import --csv data/orders.csv orders' \
			'.import --csv data/products.csv products' "SELECT $query LIMIT 1")")
	done
	same "$(printf '%s\n' "${answers[@]}")" "$(sqlite3 :memory: '.import --csv questions.csv q' \
		"SELECT answer FROM q WHERE id NOT IN ('foldline', 'carrier')")"
}

@test "repairs: a skill is tried on a repository with hidden tests" {
	start_model <<-E
		rules:
		  - when: {system: reproduce-first, prompt: bin/seconds}
		    steps: &repair
		      - {skill: reproduce-first}
		      - {shell: 'echo $(base64 <"$ROOT/examples/repairs/keys/seconds/fix/bin/seconds" | tr -d '\n') | base64 -d >bin/seconds; git status --short'}
		      - {say: 'Repaired: {result}'}
		  - {when: {prompt: '(?s)reproduce-first.*bin/seconds'}, steps: *repair}
		steps: [{say: 'Repaired. {"programs": ["slug", "total", "seconds"]}'}]
	E
	enter_example repairs
	exits 0 keys check
	exits 0 sweep --jobs 2 --question seconds --question programs
	has "$(sql "SELECT answer FROM all_runs WHERE setup = 'skill'")" 'M bin/seconds'
	exits 0 results --json
	same "$(json '.data.splits.dev.setups | map([.right, .partial, (.unscored[0] | .fired, .misfired)])')" \
		'[[1,1,0,0],[2,0,1,0]]'
}

@test "logs: the demo's skill helps the scripted agent where the log is compressed, and only there" {
	cp -R "$ROOT/examples/logs/." .
	start_model <script.yaml
	WITH=("SCRIPTED_URL=$MODEL")
	exits 0 sweep --jobs 2
	exits 0 results --json
	same "$(json '.data.splits.dev.setups | map(.by_tier | map(.right))')" '[[0,12],[12,12]]'
	has "$(json .data.headline.lines.Accuracy)" 'skill was more accurate than none: 100% against 50%'
	same "$(json .data.headline.lines.Cost)" 'Not measured.'
	exits 0 results
	has "$(head -n 4 <<<"$output")" "(not a model's result)"
}
