#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
load helpers

# A page's `console` blocks as one script. A line that follows a command must be in its output.
script_of() {
	awk '/^```/ { inside = $0 == "```console"; next }
		!inside { next }
		here { print; if ($0 == here) here = ""; next }
		/^\$ / { sub(/^\$ /, ""); print "exec >\"$OUT\""; print
			if (match($0, /<<.?[A-Z]+/)) { here = substr($0, RSTART); gsub(/[^A-Z]/, "", here) }
			next }
		NF { print "grep -qFf - \"$OUT\" <<\"LINE\"\n" $0 "\nLINE" }' "$1"
}

@test "the commands in the manual work" {
	local page count=0
	mkdir bin
	ln -s "$REASTUDY" bin/reastudy
	WITH=("PATH=$PWD/bin:$(clean_path)" "OUT=$PWD/out")
	clean_env
	for page in "$ROOT"/docs/*.md; do
		script_of "$page" >commands
		[[ -s commands ]] || continue
		rm -rf study
		reastudy init study --template controls
		(cd study && "${CLEAN[@]}" bash -ex ../commands) </dev/null 2>errors ||
			fail "$page:" "$(tail errors)" "$(<out)"
		count=$((count + 1))
	done
	((count > 5))
}

@test "every link in the manual leads somewhere, and the README lists every page" {
	local page link
	for page in "$ROOT"/*.md "$ROOT"/docs/*.md; do
		while read -r link; do
			[[ -e $(dirname "$page")/$link ]] || fail "$page links to $link"
		done < <(grep -oE '\]\([a-zA-Z./-]+\.(md|svg)' "$page" | cut -c 3-)
	done
	for page in "$ROOT"/docs/*.md; do
		has "$(<"$ROOT/README.md")" "(docs/${page##*/})"
	done
}
