#include "core/study/question.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/question_source.h"
#include "core/study/study.h"
#include "core/task/tree.h"
#include "core/util/map.h"
#include "core/util/text.h"

const char *question_cluster(const struct question *question)
{
	if (question->cluster && *question->cluster)
		return question->cluster;
	return question->target ? question->target : question->id;
}

bool question_is_one_program(const struct question *question)
{
	return (question->target || question->file) && !question->files.n && !question->scaffold;
}

bool question_answers_with_files(const struct question *question)
{
	return !question_is_one_program(question) && !question->members;
}

const char *question_file_place(const struct question *question, size_t index)
{
	return question->files.node->type == YAML_LIST ? question->files.node->items[index].name
						       : NULL;
}

cJSON *question_settings(const struct question *question)
{
	cJSON *settings = mem_need(cJSON_CreateObject());

	if (question->seconds)
		json_add_number(settings, "seconds", question->seconds);
	if (question->turns)
		json_add_number(settings, "turns", (double)question->turns);
	if (question->tools.v)
		json_add_list(settings, "tools", question->tools.v);
	if (question->system_prompt_add)
		json_add_text(settings, "system_prompt_add", question->system_prompt_add);
	for (size_t i = 0; question->env && i < question->env->count; i++)
		json_add_text(json_member(settings, "env"), question->env->items[i].name,
			      question->env->items[i].text);
	if (settings->child)
		return settings;
	cJSON_Delete(settings);
	return NULL;
}

/* Makes one list of both fields, in which a name is a file's place. */
static int add_placed_files(struct arena *arena, const struct yaml *placed, struct texts *files,
			    struct err *err)
{
	size_t count = files->n + placed->count;
	struct yaml *nodes = arena_alloc(arena, count + 1, sizeof(*nodes));
	const char **paths = arena_alloc(arena, count + 1, sizeof(*paths));

	for (size_t i = 0; i < count; i++) {
		nodes[i] = i < files->n ? *texts_node(files, i) : placed->items[i - files->n];
		paths[i] = nodes[i].text;
		if (i < files->n)
			nodes[i].name = NULL;
		else if (!tree_is_path(nodes[i].name))
			return yaml_fail(&nodes[i], err, "'%s' is no path inside the task folder",
					 nodes[i].name);
	}
	nodes[count] = *placed;
	nodes[count].type = YAML_LIST;
	nodes[count].items = nodes;
	nodes[count].count = count;
	*files = (struct texts){ paths, count, &nodes[count] };
	return 0;
}

static int read_limits(struct arena *arena, const struct yaml *node, struct question *question,
		       struct err *err)
{
	const struct field fields[] = {
		{ "seconds", FIELD_NUMBER, &question->seconds, false, 0.01, 1e6 },
		{ "turns", FIELD_INTEGER, &question->turns, false, 1, 1e6 },
		{ 0 },
	};

	return yaml_fields(arena, node, "a question's limits", fields, err);
}

static const char *absolute(struct arena *arena, const struct yaml *node, const char *path)
{
	return path ? arena_take(arena, path_join(node->dir, path)) : NULL;
}

static void resolve_paths(struct arena *arena, struct question *question)
{
	const char **files = arena_alloc(arena, question->files.n + 1, sizeof(*files));
	const struct yaml *node = question->node;

	for (size_t i = 0; i < question->files.n; i++)
		files[i] = absolute(arena, texts_node(&question->files, i), question->files.v[i]);
	question->files.v = files;
	question->file = absolute(arena, yaml_get(node, "file"), question->file);
	question->key = absolute(arena, yaml_get(node, "key"), question->key);
	question->scaffold = absolute(arena, yaml_get(node, "scaffold"), question->scaffold);
}

static int read_members(struct arena *arena, struct question *question, struct err *err)
{
	const struct yaml *ask = question->ask;
	const char **names = arena_alloc(arena, ask->count + 1, sizeof(*names));

	if (!ask->count)
		return yaml_fail(ask, err,
				 "'ask' needs at least one member, as in {rate: the rate}");
	for (size_t i = 0; i < ask->count; i++) {
		names[i] = ask->items[i].name;
		if (!*names[i] || strpbrk(names[i], "\"\\\n"))
			return yaml_fail(&ask->items[i], err,
					 "a member of 'ask' needs a plain name");
	}
	question->members = names;
	return 0;
}

static int check_question(const struct question *question, struct err *err)
{
	const struct yaml *node = question->node;

	if (question->target && question->file)
		return yaml_fail(node, err, "a question takes 'target' or 'file', not both");
	if (question->repair_rounds && !question->submit)
		return yaml_fail(node, err, "'repair_rounds' needs 'submit', the file to repair");
	if (text_same(question->submit, "target"))
		return yaml_fail(node, err, "'submit' cannot be 'target', which is the program");
	if (question->run.v && !question->run.n)
		return yaml_fail(question->run.node, err, "'run' needs a command");
	if (list_has(question->files.v, ""))
		return yaml_fail(question->files.node, err, "'files' holds an empty name");
	if (question->fixtures && !question->scaffold)
		return yaml_fail(question->fixtures, err, "'fixtures' goes with 'scaffold'");
	return study_check_env(question->env, err);
}

static int read_question(struct arena *arena, struct question *question, struct err *err)
{
	const struct yaml *placed = NULL, *limits = NULL;
	const char *split = "dev";
	const struct field fields[] = {
		{ "id", FIELD_NAME, &question->id, true },
		{ "target", FIELD_NAME, &question->target },
		{ "file", FIELD_TEXT, &question->file },
		{ "files", FIELD_TEXTS, &question->files },
		{ "files_at", FIELD_PAIRS, &placed },
		{ "scaffold", FIELD_TEXT, &question->scaffold },
		{ "fixtures", FIELD_PAIRS, &question->fixtures },
		{ "limits", FIELD_MAP, &limits },
		{ "tools", FIELD_TEXTS, &question->tools },
		{ "system_prompt_add", FIELD_TEXT, &question->system_prompt_add },
		{ "env", FIELD_PAIRS, &question->env },
		{ "left_out", FIELD_TEXT, &question->left_out },
		{ "run", FIELD_TEXTS, &question->run },
		{ "key", FIELD_TEXT, &question->key },
		{ "tier", FIELD_TEXT, &question->tier },
		{ "cluster", FIELD_TEXT, &question->cluster },
		{ "split", FIELD_CHOICE, &split, .choices = LIST("dev", "heldout") },
		{ "prompt", FIELD_TEXT, &question->prompt },
		{ "prompt_add", FIELD_TEXT, &question->prompt_add },
		{ "ask", FIELD_PAIRS, &question->ask },
		{ "submit", FIELD_NAME, &question->submit },
		{ "repair_rounds", FIELD_INTEGER, &question->repair_rounds, false, 0, 10 },
		{ "from", FIELD_ANY, &(const struct yaml *){ NULL } }, /* for a near miss of it */
		{ 0 },
	};

	if (yaml_fields(arena, question->node, "a question", fields, err) < 0 ||
	    (placed && add_placed_files(arena, placed, &question->files, err) < 0) ||
	    (limits && read_limits(arena, limits, question, err) < 0) ||
	    check_question(question, err) < 0 ||
	    (question->ask && read_members(arena, question, err) < 0))
		return -1;
	question->heldout = text_same(split, "heldout");
	resolve_paths(arena, question);
	return 0;
}

/* Some file systems ignore case, and ids name files. */
static int refuse_repeat(struct arena *arena, struct map *seen, struct question *question,
			 struct err *err)
{
	char *id = arena_strdup(arena, question->id);
	const struct question *other;

	for (char *c = id; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	other = map_get(seen, id);
	if (!other) {
		map_set(seen, id, question);
		return 0;
	}
	if (text_same(other->node->file, question->node->file))
		return yaml_fail(question->node, err,
				 "the question '%s' is repeated; it is also on line %d",
				 question->id, other->node->line);
	return yaml_fail(question->node, err, "the question '%s' is repeated; it is also at %s:%d",
			 question->id, other->node->file, other->node->line);
}

/* Sets only the node of each question, and what a table knows of its rows. */
static int list_questions(struct study *study, const struct yaml *list, struct questions *questions,
			  struct err *err)
{
	for (size_t i = 0; i < list->count && questions->n <= STUDY_MAX_QUESTIONS; i++) {
		if (!yaml_get(&list->items[i], "from"))
			PUSH(questions->v, questions->n)->node = &list->items[i];
		else if (question_source_read(study, &list->items[i], questions, err) < 0)
			return -1;
	}
	if (!questions->n || questions->n > STUDY_MAX_QUESTIONS)
		return yaml_fail(list, err, "a study needs from 1 to %d questions",
				 STUDY_MAX_QUESTIONS);
	return 0;
}

const struct yaml *study_read_questions(struct study *study, const struct yaml *list,
					struct err *err)
{
	struct arena *arena = &study->arena;
	struct questions listed = { 0 };
	struct map seen = { 0 };
	int rc = list_questions(study, list, &listed, err);
	struct yaml *nodes = arena_alloc(arena, listed.n + 1, sizeof(*nodes));

	study->questions = arena_alloc(arena, listed.n, sizeof(*study->questions));
	study->question_count = listed.n;
	for (size_t i = 0; rc == 0 && i < listed.n; i++) {
		study->questions[i] = listed.v[i];
		nodes[i] = *listed.v[i].node;
		if (read_question(arena, &study->questions[i], err) < 0 ||
		    refuse_repeat(arena, &seen, &study->questions[i], err) < 0)
			rc = -1;
	}
	nodes[listed.n] = *list;
	nodes[listed.n].items = nodes;
	nodes[listed.n].count = listed.n;
	map_release(&seen);
	free(listed.v);
	return rc < 0 ? NULL : &nodes[study->question_count];
}
