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

# The texts of an SVG file, one a line. It fails on a file that is not well-formed.
svg_texts() {
	xmllint --xpath '//*[local-name() = "text"]//text()' --noent "$1" |
		sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' | grep '[^[:space:]]'
}
