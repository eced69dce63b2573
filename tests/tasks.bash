# shellcheck shell=bash disable=SC2034,SC2154 # bats and the test files share these variables
# Studies of any task, for tests that load this after helpers and study.

# task_study QUESTIONS [SETUP=SCRIPT]...: each set-up's agent is that script, given the prompt as $1.
task_study() {
	local pair
	printf '%s\n' 'format: 1' 'name: s' "questions: [$1]" 'agent: {kind: command, command: ["true"]}' \
		'setups:' >study.yaml
	shift
	for pair in "${@:-a=echo Nothing.}"; do
		jq -cn --arg name "${pair%%=*}" --arg script "${pair#*=}" \
			'{$name, agent: {command: ["bash", "-c", $script, "-", "{prompt}"]}}' |
			sed 's/^/  - /; s/\${/$${/g' >>study.yaml
	done
}

# key QUESTION FACTS [LINE]...
key() {
	mkdir -p keys
	printf '%s\n' 'format: 1' "facts: [$2]" "${@:3}" >"keys/$1.yaml"
}

# The grade of each set-up's runs, as NAME=GRADE, with ? after a doubtful one.
grades() {
	reastudy results >/dev/null 2>&1
	sql "SELECT group_concat(g, ' ') FROM (SELECT ${1:-setup} || '=' || coalesce(grade, 'pending') ||
		CASE WHEN doubtful THEN '?' ELSE '' END AS g FROM grades ORDER BY 1)"
}

# note SETUP ENTRY: why the entry was found or missed.
note() {
	sql "SELECT note FROM grades JOIN evidence USING (mark) WHERE setup = '$1' AND entry = '$2'"
}
