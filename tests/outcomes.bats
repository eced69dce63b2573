#!/usr/bin/env bats
# One rule for fault or result, and for what a run costs: the real Claude Code CLI and the built-in
# agent meet the same accidents, from the scripted model.
# shellcheck disable=SC2016,SC2030,SC2031,SC2034,SC2154
load helpers
load servers
load agents

CLAUDE='kind: claude, model: claude-sonnet-5-5'
API='kind: api, model: m'

setup() {
	enter_scratch
	need_tool claude
}

# both_end STEPS OUTCOME
both_end() {
	ends "$CLAUDE" "$@"
	ends "$API" "$@"
}

@test "a request that was never answered is not counted" {
	LIMITS='idle_seconds: 4' both_end '{shell: "true"}, {fault: hang}' provider_error
}

@test "a first request that the service rejects is a broken set-up" {
	both_end '{fault: http, status: 400, message: max_tokens does not fit}' setup_broken
	same "$status" 3
}

@test "a content block and an overflow in other words are results, and are not tried again" {
	both_end '{shell: "true"}, {fault: http, status: 400, times: 1,
  message: Output blocked by content filtering policy}, {say: Fine.}' refused
	both_end '{shell: "true"}, {fault: http, status: 400, message: 9100 tokens do not fit}' no_answer
}

@test "an agent that signals its own CLI has crashed" {
	both_end '{shell: "kill -INT $PPID; sleep 5"}, {say: Fine.}' crashed
}

@test "the prompt is in no command line, so pkill on one of its words ends nothing" {
	both_end '{shell: "pkill -f [E]xplain; true"}, {say: Fine.}' answered
}

@test "a reply that streams for longer than the idle limit is activity, and its pieces are not kept" {
	LIMITS='idle_seconds: 4' ends "$CLAUDE" '{say: Slow but sure., pace: 1.5}' answered
	same "$(last_run '.seconds > 4')" true
	same "$(sql "SELECT count(*) FROM messages WHERE line LIKE '%text_delta%'")" 0
}

@test "a run that is billed as extra usage finishes, and then the sweep pauses" {
	start_model <<<'steps: [{say: Billed., extra_usage: true}]'
	study "$CLAUDE"
	sed -i 's/, key_env: STUDY_KEY//' study.yaml
	WITH=(CLAUDE_CODE_OAUTH_TOKEN=made-up-token)
	exits 5 sweep --repeats 3
	has "$stderr" --extra-usage
	same "$(last_run '[.id, .outcome, .flags[].kind]')" '[1,"answered","extra_usage"]'
	exits 5 sweep --repeats 3
	same "$(last_run .id)" 1
	exits 0 sweep --repeats 3 --extra-usage
	same "$(last_run .id)" 3
}

@test "a model that the CLI does not know costs what the study's price says, or else nothing known" {
	local step='{say: Done., input_tokens: 100000, output_tokens: 10000}'
	ends 'kind: claude, model: local, price: {input: 0.1, output: 0.1}' "$step" answered
	same "$(last_run '[(.cost_usd * 1000 | round), .cost_estimated]')" '[11,true]'
	ends 'kind: claude, model: local' "$step" answered
	same "$(last_run .cost_usd)" null
}

@test "a crashed run costs what its messages add up to" {
	ends "$CLAUDE, price: {input: 1000, output: 0}" \
		'{shell: "true", input_tokens: 300}, {shell: "kill -KILL $PPID", input_tokens: 200}' crashed
	same "$(last_run '[.input_tokens, .cost_usd, .cost_estimated]')" '[500,0.5,true]'
}

@test "a server's secrets and arguments are out of the agent's reach, and masked whatever their names" {
	local agent
	for agent in "$CLAUDE" "$API"; do
		enter_folder
		start_model <<-'E'
			steps:
			  - shell: env; cat /proc/[0-9]*/cmdline /proc/[0-9]*/environ; grep -rs "made-up-[pt]" ~ /tmp /run /task; echo looked$((1+1))
			  - {call: mcp__test__t1, input: {text: hello}}
			  - say: '{result}'
		E
		study "$agent" 'name: tool, mcp: {test: {command: [./server, --token, "${E}"],
      env: {GITHUB_PAT: "${PAT}"}, read: [mcp-server]}}'
		printf '#!/bin/sh\necho "$GITHUB_PAT $2" >&2\n[ "$GITHUB_PAT$2" ] && exec %s\n' \
			"$PWD/mcp-server" >server
		chmod +x server
		WITH+=(PAT=made-up-pat-value E=made-up-token-value)
		exits 0 sweep
		same "$(last_run .answer)" 't1 heard hello'
		has "$(<"$REQUESTS")" looked2
		same "$(cat "$REQUESTS" runs/*.sqlite* | grep -ac 'made-up-\(pat\|token\)-value')" 0
	done
}

# The name leads to the scripted model, in a mount namespace of the test's own.
@test "the plan's token goes to no other host unless key_env says so" {
	start_model <<<'{credential: made-up-token, steps: [{say: The token came.}]}'
	MODEL=http://gateway.test:${MODEL##*:} study "$CLAUDE"
	sed -i 's/, key_env: STUDY_KEY//' study.yaml
	echo '127.0.0.1 gateway.test' >hosts
	WITH=(CLAUDE_CODE_OAUTH_TOKEN=made-up-token)
	clean_env
	local sweep=(unshare -rm sh -c 'mount --bind hosts /etc/hosts || exit 77; exec "$@"'
		sh "${CLEAN[@]}" "$REASTUDY" sweep)
	run "${sweep[@]}"
	[[ $status != 77 ]] || skip "no file can be mounted here"
	same "$status $(last_run .outcome)" '3 auth_failed'
	sed -i 's/base_url/key_env: CLAUDE_CODE_OAUTH_TOKEN, &/' study.yaml
	run "${sweep[@]}"
	same "$(last_run .answer)" 'The token came.'
}

@test "a server sees /task, talks to a helper on its own loopback, and reaches what the study lists" {
	start_model <<<'steps: [{call: mcp__test__t1, input: {text: hi}}, {shell: cat report}, {say: "{result}"}]'
	study "$CLAUDE" "name: tool, mcp: {test: {command: [./server, '${MODEL##*:}'], read: [mcp-server]}}"
	echo "sandbox: {network: ['${MODEL#*//}']}" >>study.yaml
	cat >server <<-E
		#!/bin/bash
		perl -MIO::Socket -e 'IO::Socket::INET->new(Listen => 1, LocalAddr => "127.0.0.1:4000")
			->accept->print(qx(/task/target))' &
		until cat </dev/tcp/127.0.0.1/4000 >/task/report; do sleep 0.05; done 2>/dev/null
		: </dev/tcp/127.0.0.1/\$1 && echo 'the port is open' >>/task/report
		exec $PWD/mcp-server
	E
	chmod +x server
	exits 0 sweep
	same "$(last_run .answer)" $'the target ran\nthe port is open'
}
