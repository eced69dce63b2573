# shellcheck shell=bash
# Made-up studies for the tests of figures, paper and viewer.

# made_up_runs SETUPS QUESTIONS REPEATS [STEP]: a CSV of runs. Each set-up takes STEP times the
# seconds, turns and cost of the one before. Every fourth question is held out.
made_up_runs() {
	awk -v setups="$1" -v questions="$2" -v repeats="$3" -v step="${4:-1.2}" 'BEGIN {
		print "question,tier,split,setup,repeat,seconds,turns,cost_usd,confidence,tools,grade"
		for (q = 1; q <= questions; q++) for (s = 1; s <= setups; s++) for (r = 1; r <= repeats; r++) {
			size = step ^ (s - 1) * (10 + (q * 37 + r * 11) % 23)
			grade = (q * 7 + r * 3 + s) % 5 ? "right" : "partial"
			tools = s > 1 && (q + r + s) % 3 ? "Bash:2;mcp__tool__look:1" : "Bash:3"
			printf "q%d,%s,%s,s%d,%d,%.1f,%d,%.4f,0.%d,%s,%s\n", q, q % 3 ? "easy" : "hard",
				q % 4 ? "dev" : "heldout", s, r, 3 * size, size, size / 200, 5 + (q + r) % 5, tools, grade
		}
	}'
}

# enter_import: imports the CSV on standard input as the study `made`, and enters its folder.
enter_import() {
	cat >made.csv
	exits 0 import made.csv --into made
	cd made || return
}

# The texts of an SVG file, one a line.
svg_texts() {
	sed -n 's|.*<text[^>]*>\(.*\)</text>.*|\1|p' "$1" | sed 's/<[^>]*>//g; s/&lt;/</g; s/&amp;/\&/g'
}

# shellcheck disable=SC2016 # nothing here is meant to expand
HOSTILE='`touch pwned` $(touch pwned) "a\n_b^c@d {/:Bold e} %s &#x3c; </script><img src=x onerror=alert(1)> | *f* 日本'

# A study of two set-ups whose store is filled as a sweep would fill it. Whatever a user or an
# agent can write holds $HOSTILE.
recorded_study() {
	mkdir -p keys
	echo program >program
	cat >study.yaml <<EOF
format: 1
name: recorded
prompt: Explain {target}.
agent: {kind: command, command: ["true"]}
setups:
  - name: bare_hands
  - {name: with_tool, mcp: {tool: {command: ["true"]}}, prompt_add: '$HOSTILE'}
questions:
  - {id: retry, file: program, split: dev, tier: '$HOSTILE'}
  - {id: other, file: program, split: dev, tier: plain}
report: {title: '$HOSTILE', directed: []}
EOF
	cat >keys/retry.yaml <<EOF
format: 1
facts:
  - {id: attempts, number: 7, near: ['attempts?']}
  - {id: pause, number: 250, near: [ms]}
EOF
	cp keys/retry.yaml keys/other.yaml
	mkdir -p runs
	cat "$ROOT"/core/sql/schema/*.sql | sqlite3 runs/recorded.sqlite
	sqlite3 -bail runs/recorded.sqlite \
		"CREATE TEMP TABLE hostile AS SELECT '$HOSTILE' AS text" ".read $ROOT/tests/recorded.sql"
}
