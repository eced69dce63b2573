# shellcheck shell=bash disable=SC2034,SC2154 # bats and the test files share these variables
# Loaded by every bats file. Each test starts in an empty folder of its own.
bats_require_minimum_version 1.5.0 2>/dev/null || true

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
REASTUDY=${REASTUDY:-$ROOT/build/reastudy}
TOOLS=${REASTUDY_TEST_TOOLS:-$ROOT/build/tools}
SHARED=${REASTUDY_SHARED:-$ROOT/../shared}

# A file that defines its own setup calls this first.
enter_scratch() {
	mkdir -p "$BATS_TEST_TMPDIR"/{work,home,tmp}
	cd "$BATS_TEST_TMPDIR/work" || return
	WITH=() # more NAME=VALUE settings for reastudy
}

setup() {
	enter_scratch
}

# The only agent CLIs on this PATH are the pinned ones, whatever the machine has.
clean_path() {
	local bin=$BATS_RUN_TMPDIR/bin program
	if [[ ! -d $bin ]]; then
		mkdir -p "$bin"
		for program in node npm go rustc; do
			if command -v "$program" >/dev/null; then
				ln -sf "$(command -v "$program")" "$bin"
			fi
		done
	fi
	echo "$TOOLS/node_modules/.bin:$bin:/usr/bin:/bin"
}

# Sets CLEAN to the start of a command line whose environment is built from nothing.
clean_env() {
	CLEAN=(env -i "PATH=$(clean_path)" "HOME=$BATS_TEST_TMPDIR/home"
		"TMPDIR=$BATS_TEST_TMPDIR/tmp" "RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}"
		${GOPROXY:+"GOPROXY=$GOPROXY"} "${WITH[@]}")
}

reastudy() {
	clean_env
	"${CLEAN[@]}" "$REASTUDY" "$@"
}

# exits CODE ARG...: runs reastudy, leaving $output and $stderr, and checks its exit code.
exits() {
	local code=$1
	shift
	run --separate-stderr reastudy "$@"
	[[ $status == "$code" ]] || fail "reastudy $* exited $status, not $code:" "$output" "$stderr"
}

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

same() {
	[[ $1 == "$2" ]] || fail "got:      $1" "expected: $2"
}

has() {
	[[ $1 == *"$2"* ]] || fail "this lacks '$2':" "$1"
}

lacks() {
	[[ $1 != *"$2"* ]] || fail "this holds '$2':" "$1"
}

# json FILTER: applies jq to $output, printing strings raw and the rest on one line.
json() {
	jq -cr "$@" <<<"$output"
}

# sql QUERY: asks the only database under runs/.
sql() {
	sqlite3 -cmd '.timeout 10000' runs/*.sqlite "$1"
}

# put FILE TEXT
put() {
	mkdir -p "$(dirname "$1")"
	printf '%b\n' "$2" >"$1"
}

# edit FILE SCRIPT: sed in place, the same on every system.
edit() {
	sed "$2" "$1" >"$1.new" && cat "$1.new" >"$1" && rm "$1.new"
}

# eventually COMMAND...: waits up to 20 seconds for it to succeed.
eventually() {
	local try
	for try in {1..400}; do
		"$@" 2>/dev/null && return
		sleep 0.05
	done
	fail "never came true: $*"
}

need_shared() {
	[[ -d $SHARED ]] || skip "there is no ../shared"
}

# Gives reastudy a locale with a decimal comma, and a time zone a day away.
abroad() {
	local dir=$BATS_TEST_TMPDIR/locales
	mkdir -p "$dir"
	localedef -i de_DE -f UTF-8 "$dir/de_DE.UTF-8" || skip "no German locale can be made here"
	# glibc itself leaks its copy of LOCPATH.
	WITH=("LOCPATH=$dir" LC_ALL=de_DE.UTF-8 TZ=UTC-14 ASAN_OPTIONS=detect_leaks=0)
	same "$(env "${WITH[@]}" printf %.1f 1)" 1,0
}

PUBLISHED_RULES='rules: {direction_share: 0.8, accuracy_gap: 2}'
