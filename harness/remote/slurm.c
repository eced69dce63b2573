#include "harness/remote/slurm.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/os.h"
#include "core/os/signals.h"
#include "core/util/clock.h"
#include "core/util/embed.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/remote/merge.h"

#define MAX_QUEUE_FAILURES 30

/* Task I has the files I (its cells), I.sqlite, I.log and I.exit; the job's id is in `job`,
 * followed by ;CLUSTER if it is on another. */
struct array {
	struct sweep *sweep;
	const char *dir;
	size_t tasks;
	struct err failure; /* of the first task that failed */
	struct arena arena;
};

static const char *task_file(struct array *a, size_t task, const char *suffix)
{
	return arena_format(&a->arena, "%s/%zu%s", a->dir, task, suffix);
}

/* A small file's text without the space around it; "" if it cannot be read. */
static const char *read_text(struct array *a, const char *path)
{
	struct buf text = BUF_INIT;
	struct err ignored;

	fs_read(path, 64 * MIB, &text, &ignored);
	buf_trim(&text);
	return arena_take(&a->arena, buf_detach(&text));
}

static int call(const char *const *argv, const char *name, struct proc_result *result,
		struct err *err)
{
	const struct proc_spec spec = { argv, .seconds = 300 };
	int rc = proc_run(&spec, result, err);

	buf_trim(&result->out);
	buf_trim(&result->err);
	if (rc == 0 && result->status)
		return err_set(err, ERR_MACHINE, "%s failed: %s", name, result->err.data);
	return rc;
}

/* Deals the free cells out, block by block, and sets a->tasks to how many got any. */
static int deal(struct array *a, size_t most, struct err *err)
{
	const struct plan *plan = &a->sweep->plan;
	struct buf *lists = xcalloc(most, sizeof(*lists));
	size_t blocks = 0, last = 0;
	int rc = 0;

	for (const struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++) {
		if (cell->run)
			continue;
		if (!blocks || cell->block != last)
			blocks++;
		last = cell->block;
		buf_addf(&lists[(blocks - 1) % most], "%s\n",
			 arena_take(&a->arena, cell_name(cell->question->id, cell->setup->name,
							 cell->repeat)));
	}
	a->tasks = blocks < most ? blocks : most;
	for (size_t i = 0; i < a->tasks; i++) {
		if (rc == 0)
			rc = fs_write(task_file(a, i + 1, ""), lists[i].data, lists[i].len, err);
		buf_release(&lists[i]);
	}
	free(lists);
	return rc;
}

static void add_command(const struct array *a, struct strvec *argv)
{
	const struct sweep *sweep = a->sweep;
	const struct runner_options *options = &sweep->runner.options;

	strvec_push_all(argv, LIST(path_self(), "--study", sweep->workspace->study->path, "sweep"));
	strvec_pushf(argv, "--repeats=%d", sweep->spec.repeats);
	strvec_pushf(argv, "--jobs=%d", options->jobs);
	strvec_pushf(argv, "--retries=%d", options->retries);
	if (options->max_usd)
		strvec_pushf(argv, "--max-usd=%f", options->max_usd / (double)a->tasks);
	if (options->extra_usage)
		strvec_push(argv, "--extra-usage");
	if (options->wait)
		strvec_push(argv, "--wait");
	if (sweep->workspace->unconfined)
		strvec_push(argv, "--no-sandbox");
}

static int submit(struct array *a, const char *const *sbatch, struct err *err)
{
	const char *script = arena_format(&a->arena, "%s/task.sh", a->dir);
	const char *text = embed_text("harness/remote/slurm_task.txt");
	struct proc_result result = PROC_RESULT_INIT;
	struct strvec argv = STRVEC_INIT;
	int rc;

	strvec_push_all(&argv, LIST("sbatch", "--parsable", "--job-name=reastudy", "--export=ALL",
				    "--no-requeue", "--output=/dev/null"));
	strvec_pushf(&argv, "--array=1-%zu", a->tasks);
	strvec_push_all(&argv, sbatch);
	strvec_push_all(&argv, LIST(script, a->dir));
	add_command(a, &argv);
	rc = fs_write(script, text, strlen(text), err) < 0 ? -1
							   : call(argv.v, "sbatch", &result, err);
	if (rc == 0) {
		log_note("Submitted job %s, with %zu task%s", result.out.data, a->tasks,
			 text_plural(a->tasks));
		rc = fs_write(arena_format(&a->arena, "%s/job", a->dir), result.out.data,
			      result.out.len, err);
	}
	proc_result_release(&result);
	strvec_release(&argv);
	return rc;
}

/* Read from the "[DONE/" lines of the tasks' logs, as their databases must not be opened yet. */
static size_t runs_done(struct array *a)
{
	struct array scratch = { .dir = a->dir };
	size_t done = 0;

	for (size_t task = 1; task <= a->tasks; task++) {
		const char *log = read_text(&scratch, task_file(&scratch, task, ".log"));
		size_t last = 0;

		for (const char *line = log; *line; line += strspn(line, "\n")) {
			if (*line == '[')
				last = strtoul(line + 1, NULL, 10);
			line += strcspn(line, "\n");
		}
		done += last;
	}
	arena_release(&scratch.arena);
	return done;
}

/* The option that leads Slurm's commands to the job's cluster, or NULL. */
static const char *cluster_option(struct array *a, const char *job)
{
	return strchr(job, ';') ? arena_format(&a->arena, "--clusters=%s", strchr(job, ';') + 1)
				: NULL;
}

/* Returns how many of the job's tasks are in the queue. The user's own filters must not hide any,
 * or their folder would be cleared. */
static int queued(const char *id, const char *cluster, struct err *err)
{
	struct strvec argv = STRVEC_INIT;
	struct proc_result result;
	int rc;

	strvec_push(&argv, "env");
	for (char **setting = environ; *setting; setting++)
		if (text_starts(*setting, "SQUEUE_"))
			strvec_pushf(&argv, "-u%.*s", (int)strcspn(*setting, "="), *setting);
	strvec_push_all(&argv, LIST("squeue", "--noheader", "--array", "--all", "--format=%i",
				    "--jobs", id, cluster));
	rc = call(argv.v, "squeue", &result, err);
	if (rc < 0 && strstr(result.err.data, "Invalid job id"))
		rc = 0; /* long gone */
	for (size_t i = 0; rc >= 0 && i < result.out.len; i++)
		if ((i == 0 || result.out.data[i - 1] == '\n') &&
		    isdigit((unsigned char)result.out.data[i]))
			rc++;
	proc_result_release(&result);
	strvec_release(&argv);
	return rc;
}

static int await(struct array *a, const char *job, struct err *err)
{
	const char *id = arena_memdup(&a->arena, job, strcspn(job, ";")),
		   *cluster = cluster_option(a, job);
	size_t shown = 0, failures = 0;

	for (int round = 0;; round++) {
		int left = queued(id, cluster, err);
		size_t done = runs_done(a);

		if (left == 0)
			return 0;
		failures = left < 0 ? failures + 1 : 0;
		if (signals_interrupts())
			return err_set(
				err, ERR_INTERRUPTED,
				"interrupted; job %s goes on, unless you run `scancel %s%s%s`", id,
				cluster ? cluster : "", cluster ? " " : "", id);
		if (left < 0 && (failures == MAX_QUEUE_FAILURES || err->code != ERR_MACHINE))
			return -1;
		if (left > 0 && done != shown)
			log_note("Job %s: %zu runs done, %d task%s in the queue", id, done, left,
				 text_plural((size_t)left));
		shown = done;
		clock_sleep(fmin(0.5 + round * 0.1, 15));
	}
}

static void note_failure(struct array *a, size_t task)
{
	const char *log = read_text(a, task_file(a, task, ".log"));
	const char *last = strstr(log, "reastudy: "), *said = last ? strchr(last, ' ') + 1 : "";
	long long code;

	if (!text_integer(read_text(a, task_file(a, task, ".exit")), &code) || code > ERR_REFUSED)
		err_set(&a->failure, ERR_MACHINE, "task %zu was killed, or never ran", task);
	else if (code)
		err_set(&a->failure, (enum err_code)code, "task %zu: %.*s", task,
			(int)strcspn(said, "\n"), said);
}

/* Waits for the job in the folder, if there is one, merges what it ran and clears the folder. */
static int collect(struct array *a, struct err *err)
{
	const char *job = read_text(a, arena_format(&a->arena, "%s/job", a->dir));

	for (a->tasks = 0; fs_exists(task_file(a, a->tasks + 1, "")); a->tasks++)
		continue;
	/* A write to the folder makes a network file system forget which files it found missing. */
	if (*job && (await(a, job, err) < 0 ||
		     fs_write(arena_format(&a->arena, "%s/ended", a->dir), "", 0, err) < 0))
		return -1;
	for (size_t task = 1; task <= a->tasks; task++) {
		const char *store = task_file(a, task, ".sqlite");
		struct merged merged;

		if (!a->failure.code)
			note_failure(a, task);
		if (fs_exists(store) &&
		    merge_file(a->sweep->workspace, store, false, &merged, err) < 0)
			return -1;
	}
	workspace_unlock(a->sweep->workspace);
	if (db_exec(a->sweep->workspace->db, "db/checkpoint", NULL, err) < 0)
		return -1;
	return fs_remove(a->dir) < 0 ? err_sys(err, "cannot clear %s", a->dir) : 0;
}

/* Reads the store again: counts the runs that have come, and fills `plan` with them. */
static int reload_runs(struct sweep *sweep, struct plan *plan, struct err *err)
{
	struct runner *runner = &sweep->runner;
	size_t before = sweep->runs.n;

	runs_release(&sweep->runs);
	if (store_runs(sweep->workspace->db, &sweep->runs, err) < 0)
		return -1;
	for (size_t i = before; i < sweep->runs.n; i++) {
		const struct run *run = &sweep->runs.v[i];

		runner->started++;
		if (run->counted)
			runner->counted++;
		if (run->counted && run->end.outcome == OUTCOME_ANSWERED)
			runner->answered++;
		runner->cost_known |= !isnan(run->end.cost_usd);
		runner->spent_usd += fmax(run->end.cost_usd, 0);
	}
	plan_fill(plan, &sweep->runs);
	return 0;
}

static int run(struct array *a, size_t tasks, const char *const *sbatch, struct err *err)
{
	struct sweep *sweep = a->sweep;
	size_t left;

	if (collect(a, err) < 0 || reload_runs(sweep, &sweep->plan, err) < 0)
		return -1;
	a->failure.code = ERR_NONE;
	if (plan_free_count(&sweep->plan) &&
	    (deal(a, tasks, err) < 0 || submit(a, sbatch, err) < 0 || collect(a, err) < 0 ||
	     reload_runs(sweep, &sweep->plan, err) < 0))
		return -1;
	if (sweep_flag_slow(sweep->workspace->db, err) < 0)
		return -1;
	left = plan_free_count(&sweep->plan);
	if (!left)
		return 0;
	return err_set(err, a->failure.code ? a->failure.code : ERR_MACHINE,
		       "%zu cell%s still free, and the same command submits only those%s%s", left,
		       left == 1 ? " is" : "s are", a->failure.code ? "; " : "",
		       a->failure.code ? a->failure.msg : "");
}

int slurm_run(struct sweep *sweep, size_t tasks, const char *const *sbatch, struct err *err)
{
	const struct study *study = sweep->workspace->study;
	struct array array = { sweep };
	int rc;

	array.dir = arena_format(&array.arena, "%s/slurm/%s", study->runs_dir, study->name);
	rc = run(&array, tasks, sbatch, err);
	arena_release(&array.arena);
	return rc;
}
