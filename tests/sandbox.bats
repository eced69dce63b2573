#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
load servers
load study

# sees SCRIPT [FIELD]...: leaves in $answer what an agent of that script prints.
sees() {
	write_agent "{ $1; } 2>&1; true"
	write_study "$ONE_SETUP" "$ONE_QUESTION" "${@:2}"
	exits 0 sweep --start-over
	answer=$(sql 'SELECT answer FROM counted_runs')
}

@test "an agent has its target, empty folders, no input, no terminal and nothing of the caller's" {
	WITH=(PRIVATE=mine)
	sees 'echo $PWD $(ls -A) / $(ls -A ~ /tmp) / $(id -un); cat; tty; : </dev/tty
		env | cut -d= -f1 | sort | xargs; ls /proc/self/fd | xargs; ./target && echo ran'
	same "$(sed 3d <<<"$answer")" '/task target / /home/agent: /tmp: / agent
not a tty
HOME LANG PATH PWD SHELL SHLVL TMPDIR TZ USER _
0 1 2 3
ran'
	has "$answer" '/dev/tty: No such device'
}

@test "the system's programs work, and cannot be changed" {
	sees 'echo 2 | awk "{print \$1 * 3}"; echo "int main(void){return 0;}" >a.c; cc a.c && ./a.out &&
		echo compiled; touch /usr/x /etc/x /x /dev/x | cat'
	has "$answer" $'6\ncompiled'
	same "$(grep -c 'Read-only' <<<"$answer")" 4
}

@test "keys, runs, the study and the user's home are not there, even through /proc" {
	echo x >"$BATS_TEST_TMPDIR/home/diary"
	sees "ls -d '$PWD' '$BATS_TEST_TMPDIR/home' '$ROOT'; cat /proc/*/cmdline /proc/*/environ | tr '\0' ' '
		find / /proc/*/root/ /proc/*/cwd/ -xdev \( -name 'q1.yaml' -o -name '*.sqlite' -o -name diary \) -print"
	same "$(grep -c "ls: .*No such file" <<<"$answer")" 3
	lacks "$answer" q1
	lacks "$answer" .sqlite
	lacks "$answer" diary
}

@test "a study below /usr is hidden too" {
	write_agent 'ls -A /usr/local/study; cat /usr/local/study/keys/*; echo end'
	write_study
	clean_env
	run unshare -rm sh -c 'mount -t tmpfs none /usr/local || exit 77; cp -r . /usr/local/study
		cd /usr/local/study && "$@" sweep 2>&1 >/dev/null && "$@" runs --json >"$OLDPWD/runs.json"' \
		sh "${CLEAN[@]}" "$REASTUDY"
	[[ $status != 77 ]] || skip "no file system can be mounted here"
	same "$(jq -c '.data.runs | map(.answer) | unique' runs.json)" '["end"]'
}

@test "a mount that would expose keys, sources or runs is refused" {
	local field
	mkdir -p targets/x docs
	ln -s ../keys docs/link
	ln -s keys alias
	for field in 'sandbox: {read: [.]}' 'sandbox: {read: [..]}' 'sandbox: {read: [/]}' \
		'sandbox: {read: [keys/q1.yaml]}' 'sandbox: {read: [alias]}' 'sandbox: {read: [targets/x]}' \
		'sandbox: {read: [runs]}' 'agent: {kind: command, command: [cat, keys/q1.yaml]}' \
		'setups: [{name: a, mcp: {m: {command: [cat, alias/q1.yaml]}}}]'; do
		write_study "$field"
		exits 2 sweep
		has "$stderr" 'would expose'
	done
	sql_is 'SELECT count(*) FROM runs' 0
	sees "cat '$PWD/docs/link/q1.yaml'; touch '$PWD/docs/x'" 'sandbox: {read: [docs]}'
	has "$answer" 'No such file'
	has "$answer" 'Read-only'
}

@test "an interpreter outside the system's folders comes along, alone" {
	local bin=$BATS_TEST_TMPDIR/home/.nvm/bin
	mkdir -p "$bin"
	cp /bin/sh "$bin/odd"
	touch "$bin/other"
	printf '#!/usr/bin/env odd\nls %s\n' "$bin" >agent
	chmod +x agent
	write_study
	WITH=("PATH=$bin:/usr/bin:/bin")
	exits 0 sweep
	sql_is 'SELECT DISTINCT answer FROM counted_runs' odd
}

@test "it works for an ordinary user" {
	[[ $(id -u) == 0 ]] || skip "the other tests already run as one"
	local dir
	dir=$(mktemp -d)
	write_agent "[[ \$1 == *b. ]] && id -un || for i in {1..50}; do sleep $MARK & done; wait"
	write_study "$ONE_QUESTION" 'limits: {processes: 20}' 'sandbox: {network: [x.invalid]}'
	cp -r . "$REASTUDY" "$dir"
	chown -R 65534 "$dir"
	run setpriv --reuid 65534 --regid 65534 --clear-groups env -i -C "$dir" PATH=/usr/bin:/bin \
		./reastudy sweep
	cp -r "$dir/runs" .
	rm -r "$dir"
	sql_is 'SELECT outcome, answer FROM counted_runs ORDER BY setup' $'crashed|\nanswered|agent'
}

@test "without a working sandbox it refuses and says how to mend that" {
	mkdir bin
	printf '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1\n' >bin/bwrap
	chmod +x bin/bwrap
	write_study
	WITH=("PATH=$PWD/bin:/usr/bin:/bin")
	exits 3 sweep
	has "$stderr" 'setting up uid map'
	has "$stderr" 'user namespaces'
	has "$stderr" --no-sandbox
	exits 0 sweep --no-sandbox
	exits 0 results
	has "$output" sandbox
}

@test "only the endpoint and listed hosts can be reached, and refusals are recorded" {
	local endpoint listed other
	start_model <<<'steps: [{say: hi}]'
	endpoint=$MODEL
	start_model <<<'steps: [{say: hi}]'
	listed=$MODEL
	start_model <<<'steps: [{say: hi}]'
	other=$MODEL
	sees "try() { curl -s -o /dev/null -m 5 -w '%{http_code} ' \"\$@\"; }
		try $endpoint; try $listed; try $other; try --noproxy '' -x \$http_proxy $other
		try http://keys.invalid/" "sandbox: {network: ['${listed#http://}']}" \
		"agent: {kind: command, command: [./agent], base_url: '$endpoint'}"
	same "$answer" '404 404 000 403 403'
	sql_is "SELECT detail FROM flags WHERE kind = 'network_refused'" "${other#http://}"$'\nkeys.invalid:80'
}

@test "a credential is in no environment or argument, and is masked wherever it appears" {
	WITH=(MY_KEY=made-up-credential-123)
	sees 'cat /proc/*/environ /proc/*/cmdline | grep -ac made-up-cre[d]; key=$(cat <&3); echo "$key"
		printf %s "${key:0:9}"; sleep 0.2; echo "${key:9}"' \
		'agent: {kind: command, command: [./agent], key_env: MY_KEY}'
	same "$answer" $'0\n[masked]\n[masked]'
	exits 0 paper
	exits 0 view
	run grep -rl made-up-credential-123 .
	same "$output" ''
}
