#include "harness/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/os/signals.h"
#include "core/util/clock.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "harness/remote/pack_manifest.h"
#include "harness/setup/fingerprint.h"
#include "harness/setup/guard.h"

int workspace_open(struct workspace *workspace, const struct study *study, struct db *db,
		   bool unconfined, struct err *err)
{
	*workspace = (struct workspace){
		.study = study, .db = db, .unconfined = unconfined, .lock = -1
	};
	workspace->setups =
		arena_alloc(&workspace->arena, study->setup_count, sizeof(*workspace->setups));
	workspace->fingerprints =
		arena_alloc(&workspace->arena, study->question_count * study->setup_count,
			    sizeof(*workspace->fingerprints));
	if (pack_read(study, &workspace->pack, err) < 0)
		return -1;
	workspace->targets = targets_open(study, err);
	return workspace->targets ? 0 : -1;
}

void workspace_release(struct workspace *workspace)
{
	for (size_t i = 0; i < workspace->study->setup_count; i++)
		setup_free(workspace->setups[i]);
	workspace_unlock(workspace);
	guard_free(workspace->guard);
	map_release(&workspace->guarded);
	targets_close(workspace->targets);
	cJSON_Delete(workspace->pack);
	arena_release(&workspace->arena);
}

/* Goes on without the lock if the folder cannot be written, as the work itself will say so. */
static int lock(struct workspace *workspace, struct err *err)
{
	struct flock whole = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	char *path;

	if (workspace->lock >= 0)
		return 0;
	path = path_join(workspace->study->runs_dir, "prepare.lock");
	workspace->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	free(path);
	for (int tries = 0; workspace->lock >= 0; tries++) {
		if (fcntl(workspace->lock, F_SETLK, &whole) == 0 ||
		    (errno != EAGAIN && errno != EACCES))
			break;
		if (tries == 20)
			log_note("Waiting for another reastudy, which is building or preparing "
				 "here");
		if (signals_check(err) < 0)
			return -1;
		clock_sleep(0.1);
	}
	return 0;
}

void workspace_unlock(struct workspace *workspace)
{
	fs_close(&workspace->lock);
}

struct prepared_setup *workspace_setup(struct workspace *workspace, const struct setup *setup)
{
	struct prepared_setup **prepared = &workspace->setups[setup - workspace->study->setups];

	if (!*prepared)
		*prepared = setup_new(workspace->study, setup, workspace->unconfined);
	return *prepared;
}

static struct prepared_setup *staged(struct workspace *workspace, const struct setup *setup,
				     int (*stage)(struct prepared_setup *, struct err *),
				     struct err *err)
{
	struct prepared_setup *prepared = workspace_setup(workspace, setup);

	if (lock(workspace, err) < 0)
		return NULL;
	if (stage(prepared, err) == 0)
		return prepared;
	err_wrap(err, "the set-up '%s'", setup->name);
	return NULL;
}

struct prepared_setup *workspace_described(struct workspace *workspace, const struct setup *setup,
					   struct err *err)
{
	return staged(workspace, setup, setup_describe, err);
}

struct prepared_setup *workspace_resolved(struct workspace *workspace, const struct setup *setup,
					  struct err *err)
{
	return staged(workspace, setup, setup_resolve, err);
}

const struct binary *workspace_binary(struct workspace *workspace, const struct question *question,
				      const struct setup *setup, struct err *err)
{
	if (lock(workspace, err) < 0)
		return NULL;
	return targets_get(workspace->targets, question, setup->build, BUILD_NEEDED, err);
}

static int guard_once(struct workspace *workspace, const struct yaml *node, const char *path,
		      struct err *err)
{
	if (map_get(&workspace->guarded, path))
		return 0;
	if (!workspace->guard)
		workspace->guard = guard_new(workspace->study, NULL);
	if (guard_task(workspace->guard, path, err) < 0)
		return yaml_blame(node, err);
	map_set(&workspace->guarded, path, workspace);
	return 0;
}

static int guard_given(struct workspace *workspace, const struct question *question,
		       struct err *err)
{
	const struct yaml *fixtures = question->fixtures;

	for (size_t i = 0; i < question->files.n; i++)
		if (guard_once(workspace, texts_node(&question->files, i), question->files.v[i],
			       err) < 0)
			return -1;
	for (size_t i = 0; fixtures && i < fixtures->count; i++)
		if (guard_once(workspace, &fixtures->items[i],
			       arena_take(&workspace->arena,
					  path_join(fixtures->dir, fixtures->items[i].text)),
			       err) < 0)
			return -1;
	return 0;
}

struct task *workspace_task(struct workspace *workspace, const struct question *question,
			    const struct setup *setup, struct err *err)
{
	const struct binary *binary = workspace_binary(workspace, question, setup, err);

	if (!binary || guard_given(workspace, question, err) < 0)
		return NULL;
	return targets_task(workspace->targets, question, binary, err);
}

const struct task *workspace_ready_task(struct workspace *workspace,
					const struct question *question, const struct setup *setup,
					struct err *err)
{
	struct task *task = workspace_task(workspace, question, setup, err);
	long long room = setup->limits.disk_mib;

	if (!task || task_prepare(task, workspace->unconfined, err) < 0)
		return NULL;
	if (task->start_bytes / MIB < (size_t)room)
		return task;
	yaml_fail(question->node, err,
		  "the files of '%s' alone fill limits.disk_mib, which is %lld", question->id,
		  room);
	return NULL;
}

int workspace_build(struct workspace *workspace, const struct question *question,
		    const char **left_out, struct err *err)
{
	*left_out = NULL;
	for (size_t i = 0; !*left_out && i < workspace->study->setup_count; i++) {
		const struct binary *binary =
			workspace_binary(workspace, question, &workspace->study->setups[i], err);

		if (!binary)
			return -1;
		*left_out = binary->left_out;
	}
	return 0;
}

const char *workspace_fingerprint(struct workspace *workspace, const struct question *question,
				  const struct setup *setup, struct err *err)
{
	const struct study *study = workspace->study;
	size_t row = (size_t)(question - study->questions) * study->setup_count;
	const char **known = &workspace->fingerprints[row + (size_t)(setup - study->setups)];
	const struct task *task;
	struct buf inputs = BUF_INIT;
	const struct prepared_setup *prepared;
	struct hash hash;

	if (*known)
		return *known;
	task = workspace_task(workspace, question, setup, err);
	prepared = task ? workspace_described(workspace, setup, err) : NULL;
	if (!prepared)
		return NULL;
	fingerprint_run_inputs(prepared, question, &task->digest, &inputs);
	hash = hash_bytes(inputs.data, inputs.len);
	if (db_exec(workspace->db, "workspace/add_shape",
		    ARGS(DB_TEXT("fingerprint", hash.hex), DB_TEXT("shape", inputs.data)),
		    err) == 0)
		*known = arena_strdup(&workspace->arena, hash.hex);
	buf_release(&inputs);
	return *known;
}

int workspace_job(struct workspace *workspace, const struct question *question,
		  const struct setup *setup, int repeat, struct job *job, struct err *err)
{
	*job = (struct job){ .question = question,
			     .task = workspace_ready_task(workspace, question, setup, err),
			     .setup_index = (size_t)(setup - workspace->study->setups),
			     .repeat = repeat,
			     .has_keys = !workspace->pack };
	job->prepared = job->task ? workspace_resolved(workspace, setup, err) : NULL;
	if (!job->prepared)
		return -1;
	job->fingerprint = workspace_fingerprint(workspace, question, setup, err);
	job->tier = targets_tier(workspace->targets, question);
	return job->fingerprint ? 0 : -1;
}

const struct question *workspace_sample(struct workspace *workspace, struct err *err)
{
	for (size_t i = 0; i < workspace->study->question_count; i++) {
		const struct question *question = &workspace->study->questions[i];
		const char *left_out;

		if (question->heldout)
			continue;
		if (workspace_build(workspace, question, &left_out, err) < 0)
			return NULL;
		if (!left_out)
			return question;
	}
	err_set(err, ERR_MISSING, "the study has no development question that can be run");
	return NULL;
}
