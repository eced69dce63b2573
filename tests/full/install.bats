#!/usr/bin/env bats
# The tarball, built and installed, with its sources then deleted.
# shellcheck disable=SC2016,SC2154
load ../helpers

setup_file() {
	git -C "$ROOT" rev-parse HEAD >/dev/null 2>&1 || return 0
	export PLACE PREFIX
	PLACE=$(mktemp -d)
	PREFIX="$PLACE/my prefix"
	chmod 755 "$PLACE"
	unset MAKEFLAGS
	make -s -C "$ROOT" dist
	tar -xzf "$ROOT"/build/reastudy-*.tar.gz -C "$PLACE"
	make -s -j2 -C "$PLACE"/reastudy-* install PREFIX="$PREFIX" CFLAGS=-O0 SANITIZE=
	rm -r "$PLACE"/reastudy-*
}

teardown_file() {
	rm -rf "${PLACE:-}"
}

setup() {
	enter_scratch
	[[ -n ${PREFIX:-} ]] || skip "make dist needs a git clone"
}

@test "an ordinary user goes from init to paper, in a path with spaces" {
	local user=()
	mkdir -m 777 "$PLACE/a home"
	[[ $(id -u) != 0 ]] || user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	run "${user[@]}" env -i -C "$PLACE/a home" HOME="$PLACE/a home" PATH="$PREFIX/bin:/usr/bin:/bin" \
		sh -ec 'reastudy --version; reastudy init "my study"; cd "my study"
			reastudy sweep; reastudy results; reastudy paper; cd ..
			for name in rea controls hard; do
				reastudy init $name --template $name; reastudy --study $name status
			done
			reastudy --study controls sweep --question t01'
	same "$status" 0
	has "$output" "The study 'hard'"
	has "$output" '3 development runs of controls'
	[[ -s "$PLACE/a home/my study/paper/mine/report.html" ]]
}

@test "under /usr/local, the templates' keys and sources are out of an agent's sight" {
	run unshare -rm env -i PATH=/usr/local/bin:/usr/bin:/bin sh -ec '
		mount --bind "$1" /usr/local || exit 77
		test -f /usr/local/share/reastudy/keys/t01.yaml
		reastudy init s; cd s
		printf "#!/bin/sh\nfind /usr/local -name \"*.yaml\" -o -name \"*.c\" -o -name reastudy.1" >control.sh
		reastudy sweep; reastudy runs --json >../runs.json' sh "$PREFIX"
	[[ $status != 77 ]] || skip "no file system can be mounted here"
	same "$(jq -c '.data.runs | map(.answer) | unique' runs.json)" \
		'["/usr/local/share/man/man1/reastudy.1"]'
}

@test "the man page formats cleanly, and has the commands' options" {
	run --separate-stderr groff -ww -man -Tascii -P-cbou "$PREFIX/share/man/man1/reastudy.1"
	same "$stderr" ''
	has "$output" --run-held-out-once
}

@test "bash and zsh complete commands and options" {
	local typed expected
	while IFS='|' read -r typed expected; do
		same "$(bash -c 'source "$0"; COMP_WORDS=(reastudy $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			_reastudy; echo "${COMPREPLY[@]}"' "$PREFIX/share/bash-completion/completions/reastudy" "$typed")" "$expected"
		same "$(zsh -fc 'words=(reastudy ${=2}); CURRENT=$#words; file=$1
			compadd() { echo ${(M)choices:#$words[CURRENT]*} }; () { source $file }' zsh \
			"$PREFIX/share/zsh/site-functions/_reastudy" "$typed")" "$expected"
	done <<'END'
swe|sweep
--study x.yaml keys ch|check
sweep --rep|--repeats
heldout --js|--json
END
}

@test "uninstall removes every file" {
	make -s -C "$ROOT" uninstall PREFIX="$PREFIX"
	same "$(find "$PREFIX" -type f)" ''
}
