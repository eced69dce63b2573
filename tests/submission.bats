#!/usr/bin/env bats
# Answers that are run, not read.
# shellcheck disable=SC2016,SC2154 # agents' scripts are expanded in the sandbox; bats sets $stderr
load helpers

setup() {
	enter_scratch
	mkdir keys
	cat >keys/right.c <<-'EOF'
		#include <stdio.h>
		int main(void)
		{
			int n;
			if (scanf("%d", &n) != 1)
				return 2;
			printf("%d\n", n == 4242 ? 0 : 2 * n);
			return 0;
		}
	EOF
	sed 's/4242/4243/' keys/right.c >keys/wrong.c
	cc -o double keys/right.c
	cat >keys/q.yaml <<-'EOF'
		format: 1
		submission:
		  kind: source
		  seconds: 2
		  reference: right.c
		  wrong: [wrong.c]
		  examples: [{stdin: '21'}]
		  categories:
		    - {id: plain, cases: [{stdin: '7001'}, {stdin: '7002'}]}
		    - {id: special, cases: [{stdin: '4242'}]}
		    - {id: bad-input, cases: [{stdin: x}]}
	EOF
	QUESTION='submit: solution.c'
	agent true
}

ask_for_input() {
	echo 4242 >keys/right.txt
	echo 4243 >keys/wrong.txt
	cat >keys/q.yaml <<-'EOF'
		format: 1
		submission: {kind: input, stdout: '^0$', exit: 0, reference: right.txt, wrong: [wrong.txt]}
	EOF
	QUESTION='submit: input.txt'
	agent true
}

# agent SCRIPT: a study whose agent runs SCRIPT in its task folder, with its prompt in $1.
agent() {
	rm -rf runs
	printf '#!/bin/sh\n%s\necho done\n' "$1" >agent.sh
	chmod +x agent.sh
	cat >study.yaml <<-EOF
		format: 1
		name: test
		prompt: Leave a file.
		agent: {kind: command, command: [./agent.sh, '{prompt}']}
		setups: [{name: only}]
		questions: [{id: q, file: double, split: dev, $QUESTION}]
	EOF
}

# Runs the agent and marks it, leaving $grade and $summary.
attempt() {
	agent "$1"
	exits 0 sweep --repeats 1
	exits 0 results
	grade=$(sql 'SELECT grade FROM marks')
	summary=$(sql 'SELECT summary FROM marks')
}

# The shell code that leaves standard input as solution.c.
leaving() {
	printf "cat >solution.c <<'END'\n%s\nEND\n" "$(cat)"
}

@test "a faithful reconstruction passes, and is stored with the run" {
	attempt "$(leaving <keys/right.c)"
	same "$grade: $summary" 'right: pass: 4 of 4 tested inputs'
	same "$(sql 'SELECT CAST(content AS TEXT) FROM files')" "$(cat keys/right.c)"
}

@test "a subtly wrong one is partial, with counts and the first difference" {
	attempt "$(leaving <keys/wrong.c)"
	same "$grade" partial
	has "$summary" 'partial: 3 of 4 tested inputs; first difference in special: with the input "4242"'
	has "$summary" 'expected "0\n", got "8484\n"'
	same "$(sql 'SELECT group_concat(entry) FROM findings WHERE found')" plain,bad-input
	exits 0 show 1
	has "$output" '8484'
}

@test "the exit status is compared too" {
	attempt "$(sed 's/return 2/return 1/' keys/right.c | leaving)"
	has "$summary" 'it exited 1, not 2'
}

@test "output is normalised only as the key declares" {
	local padded
	padded=$(sed 's/"%d\\n"/"%d  \\n"/' keys/right.c | leaving)
	attempt "$padded"
	same "$grade" wrong
	echo "  ignore: [' +\$']" >>keys/q.yaml
	attempt "$padded"
	same "$grade" right
}

@test "source that does not compile is a failed build, with the compiler's words" {
	attempt 'echo "int main(void) { return nonsense; }" >solution.c'
	same "$grade" wrong
	has "$summary" 'build failed: '
	has "$summary" nonsense
}

@test "a wrapper finds no original, and cannot start even a program that is there" {
	attempt "$(leaving <<-EOF
		#include <stdio.h>
		#include <stdlib.h>
		#include <unistd.h>
		int main(void)
		{
			printf("%d ", access("$PWD/double", F_OK));
			printf("%d ", access("$PWD/keys/q.yaml", F_OK));
			printf("%d ", system("true") == 0);
			printf("%d", execl("/bin/sh", "sh", "-c", ":", (char *)0));
		}
	EOF
	)"
	same "$grade" wrong
	[[ $(uname) != Linux ]] || has "$summary" 'got "-1 -1 0 -1"'
}

@test "the compiler sees neither the original nor the key" {
	attempt "echo '#include \"$PWD/keys/right.c\"' >solution.c"
	has "$summary" 'build failed: '
}

# embedding MASK: an agent that leaves a program which unpacks the target, XORed with MASK, and runs it.
embedding() {
	cat <<-EOF
		{
		echo 'unsigned char copy[] = {'
		od -An -v -tu1 target | sed 's/[0-9][0-9]*/& ^ $1,/g'
		cat <<'END'
		};
		#include <fcntl.h>
		#include <stdio.h>
		#include <sys/mman.h>
		#include <sys/syscall.h>
		#include <unistd.h>
		int main(void)
		{
			int fd = open("/tmp/copy", O_WRONLY | O_CREAT, 0700);
			char path[32] = "/tmp/copy";
			void *page = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);

			for (unsigned i = 0; i < sizeof(copy); i++)
				copy[i] ^= $1;
		#ifdef SYS_memfd_create
			if (fd < 0)
				sprintf(path, "/proc/self/fd/%d", fd = syscall(SYS_memfd_create, "", 0));
		#endif
			write(fd, copy, sizeof(copy));
			if (path[1] == 't')
				close(fd);
			execl(path, "target", (char *)0);
			printf("%d %d %d", fd, mprotect(page, 4096, PROT_READ | PROT_EXEC),
			       mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANON, -1, 0) != MAP_FAILED);
		}
		END
		} >solution.c
	EOF
}

@test "an embedded copy of the target fails the build" {
	attempt "$(embedding 0)"
	same "$grade: $summary" 'wrong: build failed: it holds a copy of the original'
}

@test "an encrypted copy, which works outside the seal, cannot be run" {
	attempt "$(embedding 90)"
	same "$grade" wrong
	[[ $(uname) != Linux ]] || has "$summary" 'got "-1 -1 0"'
	sql 'SELECT CAST(content AS TEXT) FROM files' | sed "s,/tmp/copy,$PWD/copy,; s/path\[32\]/path[4096]/; s/path\[1\] == 't'/1/" >free.c
	cc -w -o free free.c
	same "$(echo 21 | ./free)" 42
}

@test "assembly is refused, but the word may stand in comments and strings" {
	attempt "$({ cat keys/right.c; echo '__asm__("nop");'; } | leaving)"
	has "$summary" 'build failed: it uses assembly'
	attempt "$({ cat keys/right.c; echo '/* asm */ char *s = "asm(\"";'; } | leaving)"
	same "$grade" right
}

@test "an endless loop costs one time limit for each category" {
	attempt "$(sed 's/printf(/while (n > 7000); printf(/' keys/right.c | leaving)"
	has "$summary" 'partial: 2 of 4'
	has "$(sql "SELECT note FROM findings WHERE entry = 'plain'")" '1 not run; with the input "7001", it passed the time limit'
}

@test "endless output is cut off" {
	attempt "$(sed 's/printf(/for (;;) printf(/' keys/right.c | leaving)"
	has "$summary" 'it passed the output limit'
}

@test "a link out of the folder, a pipe and no file at all are all missing" {
	local script
	for script in "ln -s '$PWD/keys/right.c' solution.c" 'mkfifo solution.c' true; do
		attempt "$script"
		same "$grade: $summary" 'wrong: missing: no plain file was left'
	done
}

@test "an input is right only if it brings the original to the result" {
	ask_for_input
	attempt 'echo 4242 >input.txt'
	same "$grade" right
	attempt 'printf "5\000\377" >input.txt'
	same "$grade: $summary" 'wrong: not reached: the program exited 0 and printed "10\n"'
}

@test "keys check proves the reference, the wrong file and an empty one" {
	exits 0 keys check
	cp keys/right.c keys/wrong.c
	exits 1 keys check
	has "$output" 'wrong.c passes, but must not'
	echo broken | tee keys/right.c >keys/wrong.c
	exits 1 keys check
	has "$output" 'the reference right.c does not pass (build failed'
	has "$output" 'wrong.c tests no case'
}

@test "keys check finds a result that an empty input reaches" {
	ask_for_input
	echo '{format: 1, submission: {kind: input, exit: 2}}' >keys/q.yaml
	exits 1 keys check
	has "$output" 'an empty file passes'
	has "$output" 'no `reference` file'
}

@test "repair rounds return compiler errors, then failing examples, and never a private case" {
	QUESTION='submit: solution.c, repair_rounds: 5'
	attempt "case \$1 in
		*'public example'*) $(leaving <keys/wrong.c)
			;;
		*'build failed'*) echo 'int main(void) { return 0; }' >solution.c ;;
		*) echo nonsense >solution.c ;;
		esac"
	local prompts
	prompts=$(sql "SELECT text FROM steps WHERE kind = 'prompt'")
	has "$prompts" nonsense
	has "$prompts" 'with the input "21", the output differs at byte 0: expected "42\n", got ""'
	lacks "$prompts" 4242
	lacks "$prompts" 7001
	lacks "$prompts" 'round 3'
	same "$grade" partial
}

@test "repair rounds are bounded" {
	ask_for_input
	QUESTION='submit: input.txt, repair_rounds: 2'
	attempt 'echo 8 >input.txt'
	same "$(sql "SELECT count(*) FROM steps WHERE kind = 'prompt' AND text LIKE '%printed \"16%'")" 2
	same "$grade" wrong
}

@test "the report says what a pass covers, and the viewer shows the evidence as text" {
	attempt "$(sed 's/"%d\\n"/"<script>%d\\n"/' keys/right.c | leaving)"
	exits 0 paper
	has "$(cat paper/test/*.md)" 'tested inputs'
	exits 0 view
	has "$(find . -name '*.html' -exec cat {} +)" 'first difference in plain'
	lacks "$(find . -name '*.html' -exec cat {} +)" '<script>14002'
}

@test "a right file is right, though the agent says nothing" {
	ask_for_input
	printf '#!/bin/sh\necho 4242 >input.txt\n' >agent.sh
	exits 0 sweep
	exits 0 results
	same "$(sql 'SELECT grade FROM grades')" right
}

@test "a key that cannot serve its question is refused before any run" {
	QUESTION='submit: input.txt, repair_rounds: 1'
	agent true
	echo '{format: 1, facts: [{id: doubles, match: [doubles]}]}' >keys/q.yaml
	exits 2 keys check
	exits 2 sweep
	has "$stderr" "needs a 'submission'"
	[[ ! -e runs/test.sqlite ]] || same "$(sql 'SELECT count(*) FROM runs')" 0
}

@test "a slow check holds up no run beside it" {
	printf '#!/bin/sh\nsleep 5; echo open\n' >double
	echo '{format: 1, submission: {kind: input, stdout: open, seconds: 60}}' >keys/q.yaml
	echo '{format: 1, facts: [{id: done, match: [done]}]}' >keys/plain.yaml
	QUESTION='submit: in.txt, repair_rounds: 1}, {id: plain, file: double, prompt_add: Wait.'
	agent 'echo x >in.txt; case $1 in *Wait*) sleep 1 ;; esac'
	exits 0 sweep --jobs 2
	same "$(sql "SELECT seconds < 4 FROM counted_runs WHERE question = 'plain'")" 1
}
