#include "core/study/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/os/fs.h"
#include "core/study/private_paths.h"
#include "core/study/slots.h"
#include "core/util/text.h"

#define MAX_EXTENDS 16
#define MAX_PROMPT_BYTES 100000 /* a prompt is one argument, and Linux takes 128 KiB */

/* The members of `own`, then those of `base` that it does not give. */
static const struct yaml *overlay(struct arena *arena, const struct yaml *own,
				  const struct yaml *base)
{
	struct yaml *items = arena_alloc(arena, own->count + base->count + 1, sizeof(*items));
	struct yaml *root = &items[own->count + base->count];

	*root = *own;
	root->items = memcpy(items, own->items, own->count * sizeof(*items));
	for (size_t i = 0; i < base->count; i++)
		if (!yaml_get(own, base->items[i].name))
			items[root->count++] = base->items[i];
	return root;
}

static void add_dir(struct study *study, const char *dir)
{
	const char **slot = study->dirs;

	while (*slot && !text_same(*slot, dir))
		slot++;
	*slot = dir;
}

static const struct yaml *load_chain(struct study *study, const char *path, size_t depth,
				     struct err *err)
{
	const struct yaml *own = yaml_load(&study->arena, path, err), *base;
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
	return base ? overlay(&study->arena, own, base) : NULL;
}

static const char *absolute(struct arena *arena, const struct yaml *node, const char *path)
{
	return path ? arena_take(arena, path_join(node->dir, path)) : NULL;
}

static int read_question(struct arena *arena, const struct yaml *node, struct question *question,
			 struct err *err)
{
	const char *split = "dev";
	const struct field fields[] = {
		{ "id", FIELD_NAME, &question->id, true },
		{ "target", FIELD_NAME, &question->target },
		{ "file", FIELD_TEXT, &question->file },
		{ "key", FIELD_TEXT, &question->key },
		{ "tier", FIELD_TEXT, &question->tier },
		{ "cluster", FIELD_TEXT, &question->cluster },
		{ "split", FIELD_CHOICE, &split, .choices = LIST("dev", "heldout") },
		{ "prompt", FIELD_TEXT, &question->prompt },
		{ "prompt_add", FIELD_TEXT, &question->prompt_add },
		{ "submit", FIELD_NAME, &question->submit },
		{ "repair_rounds", FIELD_INTEGER, &question->repair_rounds, false, 0, 10 },
		{ 0 },
	};

	question->node = node;
	if (yaml_fields(arena, node, "a question", fields, err) < 0)
		return -1;
	if (question->target && question->file)
		return yaml_fail(node, err, "a question takes 'target' or 'file', not both");
	if (question->repair_rounds && !question->submit)
		return yaml_fail(node, err, "'repair_rounds' needs 'submit', the file to repair");
	if (text_same(question->submit, "target"))
		return yaml_fail(node, err, "'submit' cannot be 'target', which is the program");
	question->heldout = text_same(split, "heldout");
	question->file = absolute(arena, node, question->file);
	question->key = absolute(arena, node, question->key);
	return 0;
}

static int read_questions(struct study *study, const struct yaml *list, struct err *err)
{
	if (!list->count || list->count > STUDY_MAX_QUESTIONS)
		return yaml_fail(list, err, "a study needs from 1 to %d questions",
				 STUDY_MAX_QUESTIONS);
	study->question_count = list->count;
	study->questions = arena_alloc(&study->arena, list->count, sizeof(*study->questions));
	for (size_t i = 0; i < list->count; i++) {
		struct question *question = &study->questions[i];

		if (read_question(&study->arena, &list->items[i], question, err) < 0)
			return -1;
		for (const struct question *other = study->questions; other < question; other++)
			if (strcasecmp(other->id, question->id) == 0)
				return yaml_fail(
					question->node, err,
					"the question '%s' is repeated; it is also on line %d",
					question->id, other->node->line);
	}
	return 0;
}

static int check_prompts(const struct study *study, struct err *err)
{
	struct buf prompt = BUF_INIT;
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < study->question_count * study->setup_count; i++) {
		const struct question *question = &study->questions[i / study->setup_count];

		buf_set_len(&prompt, 0);
		study_prompt(study, question, &study->setups[i % study->setup_count], "", &prompt);
		if (prompt.len > MAX_PROMPT_BYTES)
			rc = yaml_fail(question->node, err,
				       "the prompt for '%s' is longer than the limit of %d bytes",
				       question->id, MAX_PROMPT_BYTES);
	}
	buf_release(&prompt);
	return rc;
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
		{ "prompt", FIELD_TEXT, &study->prompt, true },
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
	study->root = load_chain(study, path, 0, err);
	if (!study->root || read_study(study, err) < 0) {
		study_free(study);
		return NULL;
	}
	study->dir = study->dirs[0];
	study->path = arena_take(arena, path_join(study->dir, path_base(path)));
	study->runs_dir = arena_take(arena, path_join(study->dir, "runs"));
	study->store_path = arena_format(arena, "%s/%s.sqlite", study->runs_dir, study->name);
	study->freeze_path = arena_format(arena, "%s/%s.freeze.json", study->dir, study->name);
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

const struct question *study_question(const struct study *study, const char *id)
{
	for (size_t i = 0; i < study->question_count; i++)
		if (strcmp(study->questions[i].id, id) == 0)
			return &study->questions[i];
	return NULL;
}

const char *question_cluster(const struct question *question)
{
	if (question->cluster && *question->cluster)
		return question->cluster;
	return question->target ? question->target : question->id;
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

void study_prompt(const struct study *study, const struct question *question,
		  const struct setup *setup, const char *target, struct buf *out)
{
	const char *text = question->prompt ? question->prompt
			   : setup->prompt  ? setup->prompt
					    : study->prompt;
	const char *parts[] = { question->prompt_add, setup->prompt_add };
	struct buf additions = BUF_INIT, prompt = BUF_INIT;

	if (question->verbatim) {
		buf_adds(out, text);
		return;
	}
	for (size_t i = 0; i < COUNT(parts); i++) {
		if (parts[i]) {
			buf_separate(&additions, "\n");
			expand_slots(&additions, parts[i], LIST("target", target));
			buf_trim(&additions);
		}
	}
	expand_slots(&prompt, text, LIST("target", target, "additions", additions.data));
	buf_trim(&prompt);
	if (additions.len && !strstr(text, "{additions}"))
		buf_addf(&prompt, "\n\n%s", additions.data);
	buf_add(out, prompt.data, prompt.len);
	buf_release(&prompt);
	buf_release(&additions);
}
