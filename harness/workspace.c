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
#include "harness/remote/pack.h"
#include "harness/setup/fingerprint.h"

#define LINES_LISTED 12

int lab_open(struct lab *lab, const struct study *study, struct db *db, bool unconfined,
	     struct err *err)
{
	*lab = (struct lab){ study, db, unconfined, .lock = -1 };
	lab->kits = arena_alloc(&lab->arena, study->setup_count, sizeof(*lab->kits));
	lab->fingerprints = arena_alloc(&lab->arena, study->question_count * study->setup_count,
					sizeof(*lab->fingerprints));
	if (pack_read(study, &lab->pack, err) < 0)
		return -1;
	lab->builds = builds_open(study, err);
	return lab->builds ? 0 : -1;
}

void lab_release(struct lab *lab)
{
	for (size_t i = 0; i < lab->study->setup_count; i++)
		kit_free(lab->kits[i]);
	lab_unlock(lab);
	builds_close(lab->builds);
	cJSON_Delete(lab->pack);
	arena_release(&lab->arena);
}

/* Without the lock, as in a folder that cannot be written, the work itself will say what is wrong.
 */
static int lock(struct lab *lab, struct err *err)
{
	struct flock whole = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	char *path;

	if (lab->lock >= 0)
		return 0;
	path = path_join(lab->study->runs_dir, "prepare.lock");
	lab->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	free(path);
	for (int tries = 0; lab->lock >= 0 && fcntl(lab->lock, F_SETLK, &whole) < 0 &&
			    (errno == EAGAIN || errno == EACCES);
	     tries++) {
		if (tries == 20)
			log_note("Waiting for another reastudy, which is building or preparing "
				 "here");
		if (signals_check(err) < 0)
			return -1;
		clock_sleep(0.1);
	}
	return 0;
}

void lab_unlock(struct lab *lab)
{
	fs_close(&lab->lock);
}

struct kit *lab_kit(struct lab *lab, const struct setup *setup)
{
	struct kit **kit = &lab->kits[setup - lab->study->setups];

	if (!*kit)
		*kit = kit_new(lab->study, setup, lab->unconfined);
	return *kit;
}

static struct kit *staged(struct lab *lab, const struct setup *setup,
			  int (*stage)(struct kit *, struct err *), struct err *err)
{
	struct kit *kit = lab_kit(lab, setup);

	if (lock(lab, err) < 0)
		return NULL;
	if (stage(kit, err) == 0)
		return kit;
	err_wrap(err, "the set-up '%s'", setup->name);
	return NULL;
}

struct kit *lab_described(struct lab *lab, const struct setup *setup, struct err *err)
{
	return staged(lab, setup, kit_describe, err);
}

struct kit *lab_ready(struct lab *lab, const struct setup *setup, struct err *err)
{
	return staged(lab, setup, kit_ready, err);
}

const struct binary *lab_binary(struct lab *lab, const struct question *question,
				const struct setup *setup, struct err *err)
{
	if (lock(lab, err) < 0)
		return NULL;
	return builds_get(lab->builds, question, setup->build, BUILD_NEEDED, err);
}

int lab_build(struct lab *lab, const struct question *question, const char **left_out,
	      struct err *err)
{
	*left_out = NULL;
	for (size_t i = 0; !*left_out && i < lab->study->setup_count; i++) {
		const struct binary *binary =
			lab_binary(lab, question, &lab->study->setups[i], err);

		if (!binary)
			return -1;
		*left_out = binary->left_out;
	}
	return 0;
}

const char *lab_fingerprint(struct lab *lab, const struct question *question,
			    const struct setup *setup, struct err *err)
{
	const struct study *study = lab->study;
	const char **known =
		&lab->fingerprints[(size_t)(question - study->questions) * study->setup_count +
				   (size_t)(setup - study->setups)];
	const struct binary *binary;
	struct buf shape = BUF_INIT;
	const struct kit *kit;
	struct hash hash;

	if (*known)
		return *known;
	if (!(binary = lab_binary(lab, question, setup, err)) ||
	    !(kit = lab_described(lab, setup, err)))
		return NULL;
	shape_of_run(kit, question, &binary->sha256, &shape);
	hash = hash_bytes(shape.data, shape.len);
	if (db_exec(lab->db, "workspace/add_shape",
		    ARGS(DB_TEXT("fingerprint", hash.hex), DB_TEXT("shape", shape.data)), err) == 0)
		*known = arena_strdup(&lab->arena, hash.hex);
	buf_release(&shape);
	return *known;
}

int lab_job(struct lab *lab, const struct question *question, const struct setup *setup, int repeat,
	    struct job *job, struct err *err)
{
	const struct binary *binary = lab_binary(lab, question, setup, err);

	*job = (struct job){ .question = question, .repeat = repeat, .feedback = lab->feedback };
	if (!binary || !(job->kit = lab_ready(lab, setup, err)) ||
	    !(job->fingerprint = lab_fingerprint(lab, question, setup, err)))
		return -1;
	job->tier = builds_tier(lab->builds, question);
	job->target = binary->path;
	job->stamp = fs_stamp(binary->path);
	return 0;
}

const struct question *lab_sample(struct lab *lab, struct err *err)
{
	for (size_t i = 0; i < lab->study->question_count; i++) {
		const struct question *question = &lab->study->questions[i];
		const char *left_out;

		if (question->heldout)
			continue;
		if (lab_build(lab, question, &left_out, err) < 0)
			return NULL;
		if (!left_out)
			return question;
	}
	err_set(err, ERR_MISSING, "the study has no development question that can be run");
	return NULL;
}

void lab_list(struct buf *out, const struct strvec *lines)
{
	for (size_t i = 0; i < lines->n && i < LINES_LISTED; i++)
		buf_addf(out, "\n  %s", lines->v[i]);
	if (lines->n > LINES_LISTED)
		buf_addf(out, "\n  and %zu more", lines->n - LINES_LISTED);
}
