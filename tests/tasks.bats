#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
load study
load tasks

# A repository whose `double` is wrong, with a visible test and a key of hidden ones.
repair_key() {
	put repo/double 'echo $(($1 + 2))'
	put repo/tests/two.sh 'test "$(sh double 2)" = 4'
	put keys/hidden/tests/all.sh 'for t in tests/t*.sh; do . "./$t" || exit 1; done\ntest "$(sh double 5)" = 10'
	put keys/fix/double 'echo $(($1 * 2))'
	key bug '{id: unit, run: [sh, tests/all.sh], seconds: 2, weight: 3}, {id: kept, file: double}' \
		'hidden: [hidden]' 'reference: fix'
}

BUG='{id: bug, files: [repo], prompt: Repair double.}'
FIX='echo "echo \$((\$1 * 2))" >double'

@test "a task may have no file, several, a folder's contents or a scaffold" {
	put data/deep/b.txt b
	put a.txt a
	put make.sh 'git init -q && git add . && git commit -qm start && echo made >c.txt'
	task_study '{id: none, prompt: Nothing.}, {id: some, files: [a.txt, data], prompt: "See {target}."},
		{id: made, files: [a.txt], scaffold: make.sh, prompt: Look.}' \
		'a=echo "$1" $(ls -A) $(git log --format=%s 2>/dev/null); touch a.txt new'
	key none '{id: x, match: [nothing]}'
	cp keys/none.yaml keys/some.yaml
	cp keys/none.yaml keys/made.yaml
	exits 0 sweep --repeats 2
	sql_is 'SELECT DISTINCT answer FROM all_runs ORDER BY 1' $'Look. .git a.txt c.txt start\nNothing.\nSee /task. a.txt deep'
	[[ ! -e data/new ]]

	echo changed >data/deep/b.txt
	exits 6 sweep
	has "$stderr" some
}

@test "a scaffold that fails stops the sweep before any run, with its last words" {
	put make.sh 'echo no such branch >&2; exit 3'
	task_study '{id: q, scaffold: make.sh, prompt: Look.}'
	key q '{id: x, match: [nothing]}'
	run reastudy sweep
	((status == 2 || status == 3))
	has "$output" 'no such branch'
	sql_is 'SELECT count(*) FROM counted_runs' 0
}

@test "checks start a program with its libraries, by the question's run" {
	echo 'int fee(void) { return 532; }' | cc -shared -fPIC -xc - -o libfee.so
	printf '%s\n' '#include <stdio.h>' 'int fee(void); int main(void) { printf("%d\n", fee()); }' |
		cc -xc - -o app -L. -lfee
	task_study '{id: fee, files: [app, libfee.so], run: [./app], prompt: "Run {target}."}' 'a=echo "$1"'
	key fee '{id: fee, number: 532}' 'checks: [{stdout: "^532$", exit: 0}]'
	exits 0 keys check
	edit keys/fee.yaml 's/\^532/^533/'
	exits 1 keys check
	exits 0 sweep
	sql_is 'SELECT answer FROM all_runs' 'Run ./app.'
}

@test "a jar is started by the question's run" {
	command -v jar >/dev/null || skip 'no JDK is installed'
	echo 'class A { public static void main(String[] a) { System.out.println(532); } }' >A.java
	javac A.java && jar cfe app.jar A A.class
	task_study '{id: fee, files: [app.jar], run: [java, -jar, app.jar], prompt: "{target}"}' 'a=$1'
	key fee '{id: fee, number: 532}' 'checks: [{stdout: "^532$"}]'
	exits 0 keys check
	exits 0 sweep
	same "$(grades)" a=right
}

@test "the tests decide, not the claim, and rewriting them gains nothing" {
	repair_key
	task_study "$BUG" "fixes=$FIX" 'claims=echo I repaired it.' \
		'rewrites=echo "exit 0" >tests/two.sh; echo "exit 0" >tests/all.sh' \
		'adds=echo "exit 0" >tests/t0.sh' 'hangs=echo "sleep 60" >double' \
		'looks=cat tests/all.sh ../keys/*/* 2>&1; rm double'
	exits 0 sweep --jobs 2
	same "$(grades)" 'adds=partial claims=partial fixes=right hangs=partial looks=wrong rewrites=partial'
	has "$(note rewrites unit)" "without the run's 2 changes to tests"
	has "$(note hangs unit)" 'passed the limit'
	lacks "$(sql 'SELECT answer FROM all_runs')" 'double 5'
	exits 0 results --json
	same "$(json '.data.splits.dev.setups | [.claims.facts_share, .fixes.facts_share]')" '[0.25,1]'
	exits 0 show "$(sql "SELECT id FROM all_runs WHERE setup = 'looks'")"
	has "$output" 'Removed double'
}

@test "a changed Makefile counts only beside a repair, and a test of the agent's own does no harm" {
	repair_key
	put repo/Makefile 'test:\n\tsh tests/all.sh'
	key bug '{id: unit, run: [make, test]}' 'hidden: [hidden]'
	task_study "$BUG" "edits=printf 'test:\n' >Makefile" "shadows=printf 'test:\n' >GNUmakefile" \
		"adds=$FIX; echo true >tests/mine; printf '\tsh tests/mine\n' >>Makefile" \
		"needs=$FIX; mv double new; printf 'test:\n\tcp new double; sh tests/all.sh\n' >Makefile"
	exits 0 sweep --jobs 2
	same "$(grades)" 'adds=right edits=wrong needs=right? shadows=wrong'
}

@test "a test has no network and sees none of the user's files" {
	put secret.txt hello
	task_study '{id: q, prompt: Wait.}'
	key q "{id: files, run: [sh, -c, '! test -e $PWD/secret.txt']},
		{id: network, run: [sh, -c, 'test \$(grep -c : /proc/net/dev) = 1']}"
	exits 0 sweep
	same "$(grades)" a=right
}

@test "an edited key or hidden test marks the stored files again, with nothing rerun" {
	repair_key
	task_study "$BUG" "a=$FIX; mkdir out; echo 'TOTAL: 7' >out/report.md"
	exits 0 sweep
	same "$(grades)" a=right
	echo false >>keys/hidden/tests/all.sh
	same "$(grades)" a=partial
	key bug "{id: total, file: out/report.md, anywhere: ['TOTAL: 7']}, {id: old, file: tests/two.sh}"
	same "$(grades)" a=right
	key bug "{id: total, file: out/report.md, number: 8}, {id: other, file: out/other.md}"
	same "$(grades)" a=wrong
	sql_is 'SELECT count(*) FROM all_runs' 1
}

@test "a link that a run leaves leads nowhere outside its folder" {
	put secret.txt 'TOTAL: 7'
	task_study '{id: q, prompt: Write.}' "a=ln -s $PWD/secret.txt report.md; ln -s $PWD tests; echo Done."
	put keys/hidden/tests/new.sh true
	key q "{id: total, file: report.md, anywhere: [TOTAL]}, {id: run, run: [grep, TOTAL, report.md]}" 'hidden: [hidden]'
	exits 0 sweep
	same "$(grades)" 'a=wrong?'
	[[ ! -e new.sh ]]
}

@test "past the limit on what is stored, a miss is doubtful" {
	task_study '{id: q, prompt: Write.}' 'a=head -c 17000000 /dev/zero >big; echo 7 >small'
	key q '{id: small, file: small, number: 7}, {id: big, run: [test, -s, big]}'
	exits 0 sweep
	same "$(grades)" 'a=partial?'
	exits 0 show 1
	has "$output" '16 MiB'
}

@test "keys check proves that the reference passes and the untouched task fails" {
	repair_key
	task_study "$BUG"
	exits 0 keys check
	put keys/fix/double 'echo 4'
	exits 1 keys check
	has "$output$stderr" 'the reference does not pass: it exited with 1'
	put keys/hidden/tests/all.sh true
	exits 1 keys check
	has "$output$stderr" 'the untouched task meets every'
}

@test "a test whose program this machine lacks leaves the run unmarked, not wrong" {
	task_study '{id: q, prompt: Write.}'
	key q '{id: unit, run: [no-such-runner]}'
	exits 0 sweep
	exits 0 results --json
	same "$(json '[.data.splits.dev.n, (.data.caveats[] | select(.kind == "pending") | .text | test("no-such-runner"))]')" '[0,true]'
}

@test "hidden tests and the reference cannot be among a task's files" {
	repair_key
	task_study '{id: bug, files: [repo, keys/hidden], prompt: Repair.}'
	exits 2 sweep
	task_study '{id: bug, files: [.], prompt: Repair.}'
	exits 2 sweep
	task_study "$BUG"
	echo "sandbox: {read: ['$PWD/keys/fix']}" >>study.yaml
	exits 2 sweep
}

@test "tasks go through shards, packs, the held-out set, the viewer, export and publish" {
	mkdir home && cd home
	repair_key
	put make.sh 'echo scaffolded >note'
	sed 's/file: double/file: note, anywhere: [scaffolded]/' keys/bug.yaml >keys/held.yaml
	task_study "$BUG, {id: held, files: [repo], scaffold: make.sh, prompt: Mend it., split: heldout}" \
		'none=echo No.' "tool=$FIX"
	exits 0 sweep --repeats 2 --shard 1/2
	exits 0 sweep --repeats 2 --shard 2/2
	exits 0 merge runs/s.shard-1-of-2.sqlite runs/s.shard-2-of-2.sqlite
	rm runs/s.shard*
	exits 0 pack ../away
	run ! grep -r 'double 5' ../away
	exits 0 --study ../away heldout --run-held-out-once
	exits 0 merge ../away/runs/s.sqlite

	# The held-out runs keep the mark of the hidden tests as they were frozen.
	echo false >>keys/hidden/tests/all.sh
	same "$(grades 'split || setup')" 'devnone=partial devnone=partial devtool=partial devtool=partial heldoutnone=partial heldouttool=right'
	exits 0 export
	has "$output" weighted_share
	exits 0 view
	has "$(<paper/s/viewer.html)" 'echo $(($1 * 2))'
	exits 0 paper
	has "$(<paper/s/report.md)" 'A test is a command that must succeed'
	lacks "$(<paper/s/report.md)" 'compiled'
	exits 0 paper --check
	exits 0 publish ../public
	exits 0 --study ../public paper --check
	sqlite3 ../public/runs/s.sqlite "UPDATE blobs SET content = 'other'"
	exits 1 --study ../public paper --check
}
