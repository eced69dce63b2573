#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2034,SC2154
# Other machines, imitated. tests/full/slurm.bats has a real cluster.
load helpers
load study

# A job on the cluster `far` that stays pending for two looks at the queue. As in squeue(1), it is
# seen only with --clusters, and SQUEUE_PARTITION and SQUEUE_STATES hide it.
write_slurm() {
	mkdir bin
	cat >bin/sbatch <<-'E'
		#!/bin/bash
		while [[ $1 == -* ]]; do shift; done
		printf '%q ' "$@" >"$0.job"
		echo '7;far'
	E
	cat >bin/squeue <<-'E'
		#!/bin/bash
		[[ $* == *--clusters=far* ]] || { echo 'error: Invalid job id specified' >&2; exit 1; }
		echo 'CLUSTER: far'
		[[ -z $SQUEUE_PARTITION$SQUEUE_STATES ]] || exit 0
		echo look >>"$0.looks"
		(($(wc -l <"$0.looks") > 2)) || exec echo 7_1
		SLURM_ARRAY_TASK_ID=1 bash -c "bash $(<"${0%/*}/sbatch.job")" >/dev/null 2>&1
	E
	chmod +x bin/*
}

@test "a pending job on another cluster is waited for, whatever the user's filters" {
	write_study
	write_slurm
	WITH=("PATH=$PWD/bin:$PATH" SQUEUE_PARTITION=other SQUEUE_STATES=running)
	exits 0 sweep --slurm --tasks 1
	same "$(wc -l <bin/squeue.looks)" 3
	same "$(sql 'SELECT count(*) FROM runs')" 4
}

@test "a shard reads the home database and its log without sharing memory with their writer" {
	write_study
	exits 0 sweep --question q1
	cp runs/s.sqlite live.sqlite
	sqlite3 live.sqlite 'PRAGMA journal_mode = WAL' 'PRAGMA user_version' '.shell cp live.sqlite-wal runs/s.sqlite-wal'
	rm -f runs/s.sqlite-shm
	mkdir runs/s.sqlite-shm # to open it in place would now fail
	exits 0 sweep --shard 1/1 --json
	same "$(json .data.started)" 2
}

@test "on a Mac, pkg-config is told of Homebrew's kegs by a Make that exports nothing to it" {
	put bin/uname '#!/bin/sh\necho Darwin'
	put bin/brew '#!/bin/sh\necho /brew'
	put bin/pkg-config '#!/bin/sh\necho "-DSEARCHED=$PKG_CONFIG_PATH"'
	chmod +x bin/*
	output=$(env -i PATH="$PWD/bin:$PATH" make -n -C "$ROOT" BUILD="$PWD/build" "$PWD/build/obj/cli/main.o")
	has "$output" -DSEARCHED=:/brew/opt/sqlite/lib/pkgconfig:
}
