#include "core/study/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/private_paths.h"
#include "core/util/text.h"

#define MAX_EXTENDS 16
#define MAX_PROMPT_BYTES 100000 /* a prompt is one argument, and Linux takes 128 KiB */

static void add_dir(struct study *study, const char *dir)
{
	const char **slot = study->dirs;

	while (*slot && !text_same(*slot, dir))
		slot++;
	*slot = dir;
}

/* The study of a pack or a published folder lists every row of its tables, and may be large. */
static const struct yaml *load_file(struct arena *arena, const char *path, struct err *err)
{
	const char *dir = arena_take(arena, path_dir(path));
	struct buf bytes = BUF_INIT;
	const struct yaml *root = NULL;
	size_t limit = YAML_MAX_BYTES;

	if (fs_exists(arena_format(arena, "%s/pack.json", dir)) ||
	    fs_exists(arena_format(arena, "%s/published.json", dir)))
		limit = STUDY_MAX_WRITTEN_BYTES;
	if (fs_read(path, limit, &bytes, err) == 0)
		root = yaml_parse(arena, path, bytes.data, bytes.len, err);
	buf_release(&bytes);
	return root;
}

static const struct yaml *load_chain(struct study *study, const char *path, size_t depth,
				     struct err *err)
{
	const struct yaml *own = load_file(&study->arena, path, err), *base;
	const struct yaml *extends = yaml_get(own, "extends");

	if (!own)
		return NULL;
	add_dir(study, own->dir);
	if (!extends || !extends->text)
		return own;
	if (depth + 1 == MAX_EXTENDS) {
		yaml_fail(extends, err,
			  "'extends' goes round in a circle, or through over %d files",
			  MAX_EXTENDS);
		return NULL;
	}
	path = arena_take(&study->arena, path_join(own->dir, extends->text));
	if (!fs_is_file(path)) {
		yaml_fail(extends, err, "'extends' names no file: %s", path_shown(path));
		return NULL;
	}
	base = load_chain(study, path, depth + 1, err);
	if (base && base->type != YAML_MAP)
		return base;
	return base ? yaml_overlay(&study->arena, own, base, NULL) : NULL;
}

static int check_prompts(const struct study *study, struct err *err)
{
	struct buf prompt = BUF_INIT;
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < study->question_count * study->setup_count; i++) {
		const struct question *question = &study->questions[i / study->setup_count];
		const struct setup *setup = &study->setups[i % study->setup_count];

		if (!study_prompt_text(study, question, setup)) {
			rc = yaml_fail(
				question->node, err,
				"the study lacks 'prompt', and the question '%s' has none of "
				"its own",
				question->id);
			break;
		}
		buf_set_len(&prompt, 0);
		study_prompt(study, question, setup, "", &prompt);
		if (prompt.len > MAX_PROMPT_BYTES)
			rc = yaml_fail(question->node, err,
				       "the prompt for '%s' is longer than the limit of %d bytes",
				       question->id, MAX_PROMPT_BYTES);
	}
	buf_release(&prompt);
	return rc;
}

static int read_questions(struct study *study, const struct yaml *list, struct err *err)
{
	const struct yaml *listed = study_read_questions(study, list, err);
	struct yaml *members;

	if (!listed)
		return -1;
	study_index_questions(study, &study->arena);
	study->root = yaml_overlay(&study->arena, study->root, NULL, NULL);
	members = (struct yaml *)study->root->items;
	members[yaml_get(study->root, "questions") - members] = *listed;
	return 0;
}

static int read_study(struct study *study, struct err *err)
{
	const struct yaml *agent, *setups, *questions;
	const struct yaml *judge = NULL, *limits = NULL, *reach = NULL, *rules = NULL,
			  *compare = NULL;
	struct arena *arena = &study->arena;
	const char *extends;
	const struct field fields[] = {
		{ "format", FIELD_FORMAT, NULL, true },
		{ "extends", FIELD_TEXT, &extends },
		{ "name", FIELD_NAME, &study->name, true },
		{ "seed", FIELD_INTEGER, &study->seed },
		{ "prompt", FIELD_TEXT, &study->prompt },
		{ "agent", FIELD_MAP, &agent, true },
		{ "judge", FIELD_MAP, &judge },
		{ "limits", FIELD_MAP, &limits },
		{ "sandbox", FIELD_MAP, &reach },
		{ "setups", FIELD_LIST, &setups, true },
		{ "questions", FIELD_LIST, &questions, true },
		{ "compare", FIELD_LIST, &compare },
		{ "rules", FIELD_MAP, &rules },
		{ "report", FIELD_MAP, &study->report },
		{ 0 },
	};

	study->limits = default_limits;
	if (yaml_fields(arena, study->root, "the study", fields, err) < 0 ||
	    study_read_agent(arena, agent, &study->agent, err) < 0)
		return -1;
	study->store_path = arena_format(arena, "%s/%s.sqlite", study->runs_dir, study->name);
	study->freeze_path = arena_format(arena, "%s/%s.freeze.json", study->dir, study->name);
	study->judge = study->agent;
	if (study_read_agent(arena, judge, &study->judge, err) < 0 ||
	    study_read_limits(arena, limits, &study->limits, err) < 0 ||
	    study_read_reach(arena, reach, &study->reach, err) < 0 ||
	    study_read_setups(study, setups, err) < 0 ||
	    read_questions(study, questions, err) < 0 || rules_read(study, rules, compare, err) < 0)
		return -1;
	return check_prompts(study, err);
}

struct study *study_load(const char *path, struct err *err)
{
	struct study *study = xcalloc(1, sizeof(*study));
	struct arena *arena = &study->arena;

	study->dirs = arena_alloc(arena, MAX_EXTENDS + 1, sizeof(*study->dirs));
	study->suites = strvec_empty;
	study->root = load_chain(study, path, 0, err);
	if (study->root) {
		study->dir = study->dirs[0];
		study->path = arena_take(arena, path_join(study->dir, path_base(path)));
		study->runs_dir = arena_take(arena, path_join(study->dir, "runs"));
	}
	if (!study->root || read_study(study, err) < 0) {
		study_free(study);
		return NULL;
	}
	study_find_private_paths(study);
	return study;
}

void study_free(struct study *study)
{
	if (study)
		arena_release(&study->arena);
	free(study);
}

const struct setup *study_setup(const struct study *study, const char *name)
{
	for (size_t i = 0; i < study->setup_count; i++)
		if (strcmp(study->setups[i].name, name) == 0)
			return &study->setups[i];
	return NULL;
}

static int by_id(const void *a, const void *b)
{
	return strcmp((*(const struct question *const *)a)->id,
		      (*(const struct question *const *)b)->id);
}

void study_index_questions(struct study *study, struct arena *arena)
{
	study->by_id = arena_alloc(arena, study->question_count, sizeof(*study->by_id));
	for (size_t i = 0; i < study->question_count; i++)
		study->by_id[i] = &study->questions[i];
	qsort(study->by_id, study->question_count, sizeof(*study->by_id), by_id);
}

const struct question *study_question(const struct study *study, const char *id)
{
	const struct question *wanted = &(struct question){ .id = id };
	const struct question **found =
		bsearch(&wanted, study->by_id, study->question_count, sizeof(*found), by_id);

	return found ? *found : NULL;
}

bool study_is_controls(const struct study *study)
{
	for (size_t i = 0; i < study->setup_count; i++)
		if (!study->setups[i].agent.control)
			return false;
	return true;
}

char *study_find(const struct study *study, const char *relative)
{
	for (const char **dir = study->dirs; *dir; dir++) {
		char *path = path_join(*dir, relative);

		if (fs_exists(path))
			return path;
		free(path);
	}
	return NULL;
}
