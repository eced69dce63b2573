# Gets a program's sources and plants bugs in them. It runs in a folder with the program's files:
# program.sh, main.c and pool/*.bug. docs/bugs.md describes them.
# shellcheck shell=sh source=/dev/null
. ./program.sh

# Leaves the target out of the study.
missing() {
	echo "$1"
	exit 77
}

archive() {
	find "${CARGO_HOME:-$HOME/.cargo}/registry/cache" -name "$CRATE-$VERSION.crate" 2>/dev/null | head -n 1
}

# Cargo only downloads: nothing of the crate is run.
fetch() {
	command -v cargo >/dev/null || missing "cargo, which fetches $CRATE, is not installed"
	printf '%s\n' '[workspace]' '[package]' 'name = "fetch"' 'version = "0.0.0"' '[lib]' 'path = "none.rs"' \
		'[dependencies]' "$CRATE = { version = \"=$VERSION\", default-features = false }" >Cargo.toml
	cargo fetch --quiet || missing "cargo could not fetch $CRATE $VERSION"
}

# unpack FOLDER
unpack() {
	[ -n "$(archive)" ] || fetch
	if [ "$(sha256sum <"$(archive)")" != "$SHA256  -" ]; then
		echo "$CRATE $VERSION is not the pinned one: its checksum differs"
		exit 1
	fi
	mkdir "$1"
	tar -xzf "$(archive)" -C "$1" --strip-components 1
}

# about BUG FIELD
about() {
	sed -n "/^witness:\$/q; s/^$2: //p" "pool/$1.bug"
}

witness() {
	sed '1,/^witness:$/d' "pool/$1.bug"
}

all_bugs() {
	for file in pool/*.bug; do
		basename "$file" .bug
	done
}

# plant FOLDER BUG [NUMBER]: with a number, the bug acts only when switch.c has been given that.
plant() {
	path=$1/$(about "$2" file)
	OLD=$(about "$2" old) NEW=$(about "$2" new) awk -v line="$(about "$2" line)" -v number="${3:-}" '
		NR == line {
			old = ENVIRON["OLD"]
			at = index($0, old)
			fits = at && !index(substr($0, at + 1), old)
			new = "(" ENVIRON["NEW"] ")"
			if (number) new = "(planted_bug == " number " ? " new " : (" old "))"
			$0 = substr($0, 1, at - 1) new substr($0, at + length(old))
		}
		{ print }
		END { exit !fits }' "$path" >planted || {
		echo "pool/$2.bug: its line does not hold its old text exactly once"
		exit 1
	}
	mv planted "$path"
}

# build_planted OUTPUT FLAGS BUG...
build_planted() (
	output=$1 flags=$2
	shift 2
	unpack source
	for bug; do
		plant source "$bug"
	done
	# shellcheck disable=SC2086 # the flags are a list
	compile "$output" -w $flags
	rm -r source
)

# build_switched OUTPUT FLAGS BUG...: the bugs have the numbers from 1.
build_switched() (
	output=$1 flags=$2 number=0
	shift 2
	unpack source
	for bug; do
		plant source "$bug" $((number += 1))
	done
	# shellcheck disable=SC2086
	compile "$output" -w $flags -include switch.h switch.c
	rm -r source
)
