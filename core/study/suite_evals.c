/* Reads the evals/evals.json that ships with a skill: a prompt, files and sentences for a judge. */
#include <string.h>

#include "core/os/fs.h"
#include "core/study/question_source.h"
#include "core/task/tree.h"
#include "core/util/mem.h"
#include "core/util/text.h"

static const char *first_text(const struct yaml *map, const char *const *names)
{
	while (*names && !yaml_text(map, *names))
		names++;
	return *names ? yaml_text(map, *names) : NULL;
}

static void add_fact(cJSON *facts, const char *id, const char *says)
{
	cJSON *fact = json_add_object(facts, NULL);

	json_add_text(fact, "id", id);
	json_add_text(fact, "says", says);
	json_add_text(fact, "by", "judge");
	json_add_text(fact, "in", "work");
}

static int add_facts(struct arena *arena, const struct yaml *eval, cJSON *facts, struct err *err)
{
	const char *expected = yaml_text(eval, "expected_output");

	for (const char *const *name = LIST("assertions", "expectations"); *name; name++) {
		const struct yaml *list = yaml_get(eval, *name);

		for (size_t i = 0; list && i < list->count; i++) {
			const struct yaml *item = &list->items[i];
			const char *id = first_text(item, LIST("id", "name"));
			const char *says = item->text ? item->text
						      : first_text(item, LIST("text", "description",
									      "assertion", "name"));

			if (!says || !*says)
				return yaml_fail(item, err, "each of '%s' needs a sentence", *name);
			add_fact(facts,
				 id ? id : arena_format(arena, "%d", cJSON_GetArraySize(facts) + 1),
				 says);
		}
	}
	if (!facts->child && expected && *expected)
		add_fact(facts, "expected", expected);
	if (!facts->child)
		return yaml_fail(eval, err,
				 "the case has no assertions, expectations or expected_output");
	return 0;
}

/* A path starts from the skill's folder, or else from the suite's, and is kept in the task. The
 * agent is told of files that the prompt does not lead to. */
static int add_files(struct arena *arena, const struct yaml *eval, cJSON *fields, struct err *err)
{
	const struct yaml *files = yaml_get(eval, "files");
	const char *prompt = json_text(fields, "prompt");
	struct buf unnamed = BUF_INIT;
	int rc = 0;

	for (size_t i = 0; rc == 0 && files && i < files->count; i++) {
		const char *name = files->items[i].text ? files->items[i].text : "", *path, *folder;

		name += text_starts(name, "./") ? 2 : 0;
		name = arena_memdup(arena, name, strlen(name) - text_ends(name, "/"));
		path = arena_format(arena, "%s/../%s", eval->dir, name);
		path = fs_exists(path) ? path : arena_take(arena, path_join(eval->dir, name));
		folder = strchr(name, '/') ? arena_take(arena, path_dir(name)) : name;
		if (!tree_is_path(name) || !fs_exists(path))
			rc = yaml_fail(&files->items[i], err, "'%.80s' is no file of the skill",
				       name);
		json_add_text(json_member(fields, "files_at"), name,
			      arena_take(arena, path_real(path)));
		if (!strstr(prompt, folder))
			buf_addf(&unnamed, "%s%s", unnamed.len ? ", " : "Input files: ", name);
	}
	if (unnamed.len)
		json_add_text(fields, "prompt_add", unnamed.data);
	buf_release(&unnamed);
	return rc;
}

static int add_eval(struct question_source *source, const struct yaml *eval, struct err *err)
{
	struct arena *arena = &source->study->arena;
	const char *prompt = yaml_text(eval, "prompt");
	const char *id = first_text(eval, LIST("eval_name", "name", "id"));
	cJSON *fields, *facts;

	if (!id || !prompt || !*prompt)
		return yaml_fail(eval, err, "the case has no %s", id ? "prompt" : "id");
	fields = mem_need(cJSON_CreateObject());
	facts = mem_need(cJSON_CreateArray());
	json_add_text(fields, "id", question_source_id(arena, id));
	json_add_text(fields, "prompt", prompt);
	json_add_list(fields, "tools",
		      LIST("Bash", "Read", "Write", "Edit", "Glob", "Grep", "Skill"));
	if (add_files(arena, eval, fields, err) < 0 || add_facts(arena, eval, facts, err) < 0) {
		cJSON_Delete(facts);
		cJSON_Delete(fields);
		return -1;
	}
	question_source_add(source, eval, fields, facts)->table = source->path;
	return 0;
}

int suite_evals_read(struct question_source *source, struct err *err)
{
	const struct yaml *root = yaml_load(&source->study->arena, source->path, err);
	const struct yaml *evals = yaml_get(root, "evals") ? yaml_get(root, "evals") : root;
	struct strvec faults = STRVEC_INIT;

	if (!root)
		return -1;
	if (evals->type != YAML_LIST || !evals->count)
		return yaml_fail(evals, err, "it needs 'evals', a list of cases");
	if (source->tags.v)
		return yaml_fail(source->tags.node, err, "the cases of an evals.json have no tags");
	for (size_t i = 0; i < evals->count; i++)
		if (add_eval(source, &evals->items[i], err) < 0)
			strvec_push(&faults, err->msg);
	return question_source_fail(source, &faults, "cases", err);
}
