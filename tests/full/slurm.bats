#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
load ../helpers
load ../study

daemon() {
	"$@" >>"$CLUSTER/log" 2>&1 </dev/null 3>&- &
	DAEMONS=("$!" "${DAEMONS[@]}")
}

nodes_idle() {
	[[ $(sinfo -h -t idle -o %D) == 2 ]]
}

setup() {
	enter_scratch
	PATH=$PATH:/usr/sbin
	command -v slurmctld >/dev/null || skip "Slurm is not installed; make test-full installs it"
	CLUSTER=$(mktemp -d)
	chmod 755 "$CLUSTER"
	export SLURM_CONF=$CLUSTER/slurm.conf
	sed "s|@DIR@|$CLUSTER|; s|@USER@|$(id -un)|; s|@PORT@|$((2000 + RANDOM % 1000))|" \
		"$ROOT/tests/full/slurm.conf" >"$SLURM_CONF"
	mkdir "$CLUSTER"/{state,spool-n1,spool-n2}
	mungekey -c -f -k "$CLUSTER/munge.key"
	daemon munged -F -f --key-file="$CLUSTER/munge.key" --socket="$CLUSTER/munge.sock" \
		--pid-file="$CLUSTER/munge.pid" --seed-file="$CLUSTER/munge.seed"
	eventually test -S "$CLUSTER/munge.sock"
	daemon slurmctld -D -c
	daemon slurmd -D -N n1
	daemon slurmd -D -N n2
	eventually nodes_idle || fail "$(<"$CLUSTER/log")"
}

teardown() {
	local pid
	[[ -n ${CLUSTER:-} ]] || return 0
	scancel --name reastudy || true
	for pid in "${DAEMONS[@]}"; do
		kill "$pid" || true
		wait "$pid" || true
	done
	rm -rf "$CLUSTER"
}

all_running() {
	[[ $(squeue -h -r -t running | wc -l) == 4 && $(pgrep -fc '^sleep 0.11') -ge 4 ]]
}

cells_and_grades() {
	exits 0 results
	sql 'SELECT r.question, r.setup, r.repeat, r.fingerprint, g.grade
		FROM counted_runs r JOIN grades g ON g.run = r.id ORDER BY 1, 2, 3'
}

@test "a job array with one task killed ends with the cells and grades of a local sweep" {
	local job merged
	make_signals
	write_agent "until [[ -e $SIGNALS/go ]]; do sleep 0.11; done
		[[ \$(cat <&3) == made-up-* && \$1 == *b. ]] && echo It tries 7 times. || echo No idea."
	write_study "$WITH_SIGNALS" 'agent: {kind: command, command: [./agent, "{prompt}"], key_env: MY_KEY}'
	WITH=("SLURM_CONF=$SLURM_CONF" MY_KEY=made-up-credential-123)
	start sweep --slurm --repeats 4 --sbatch=--time=5
	eventually all_running
	same "$(squeue -h -r -o %N | sort -u | xargs)" 'n1 n2'
	run grep -rl made-up-credential-123 runs "$CLUSTER"/spool-n*/job*/slurm_script
	same "$output" ''
	job=$(<runs/slurm/s/job)
	scancel --signal KILL --full "${job}_2"
	sleep 1
	touch "$SIGNALS/go"
	ends 4
	has "$(<"$BATS_TEST_TMPDIR/errors")" '4 cells are still free'
	exits 0 sweep --slurm --repeats 4 --json
	has "$stderr" 'with 2 tasks'
	same "$(json '.data | [.started, .free]')" '[4,0]'
	sql_is "SELECT count(*), sum(outcome = 'interrupted') FROM all_runs" '17|1'
	merged=$(cells_and_grades)
	same "$(grep -c right <<<"$merged")" 8
	rm -r runs
	exits 0 sweep --repeats 4
	same "$merged" "$(cells_and_grades)"
}

@test "after Ctrl-C the job goes on, and the same command collects it" {
	make_signals
	write_agent "until [[ -e $SIGNALS/go ]]; do sleep 0.11; done; echo Done."
	write_study "$WITH_SIGNALS"
	WITH=("SLURM_CONF=$SLURM_CONF")
	start sweep --slurm --repeats 2
	eventually all_running
	kill -INT "$PID"
	ends 130
	touch "$SIGNALS/go"
	exits 0 sweep --slurm --repeats 2
	lacks "$stderr" Submitted
	sql_is 'SELECT count(*), sum(counted) FROM all_runs' '8|8'
}
