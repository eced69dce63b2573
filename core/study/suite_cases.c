/* Finds the cases of a suite for `claude plugin eval`, and makes a question of each. */
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/question_source.h"
#include "core/study/suite_case.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define MAX_DEPTH 16

/* What the command keeps in a suite beside its cases. */
static const char *const other_folders[] = { "results", "mocks", "node_modules", NULL };

struct suite {
	struct question_source *source;
	struct arena *arena;
	struct map ids;
};

static void find_cases(const char *dir, int depth, struct strvec *cases)
{
	struct strvec names = STRVEC_INIT;
	struct err no_folder;

	if (fs_holds(dir, "case.yaml") || fs_holds(dir, "prompt.md"))
		strvec_push(cases, dir);
	else if (depth < MAX_DEPTH)
		fs_list(dir, &names, &no_folder);
	for (const char **name = names.v; *name; name++) {
		char *path = path_join(dir, *name);

		if (!list_has(other_folders, *name))
			find_cases(path, depth + 1, cases);
		free(path);
	}
	strvec_release(&names);
}

bool suite_has_cases(const char *dir)
{
	struct strvec cases = STRVEC_INIT;
	bool found;

	find_cases(dir, 0, &cases);
	found = cases.n > 0;
	strvec_release(&cases);
	return found;
}

/* The command offers five whatever a case says. A rule such as Bash(git:*) stands for its tool. */
static void add_tools(cJSON *fields, const struct texts *allowed)
{
	struct strvec tools = STRVEC_INIT;

	strvec_push_all(&tools, LIST("Read", "Glob", "Grep", "Skill", "Agent"));
	for (size_t i = 0; i < allowed->n; i++) {
		char *name = xmemdup(allowed->v[i], strcspn(allowed->v[i], "( "));

		if (!text_starts(name, "mcp__") && !text_same(name, "Task"))
			strvec_push_new(&tools, name);
		free(name);
	}
	if (list_has(tools.v, "Write"))
		strvec_push_new(&tools, "Edit");
	json_add_list(fields, "tools", tools.v);
	strvec_release(&tools);
}

static void add_fixture(cJSON *fields, const char *dir, const char *name)
{
	char *path = path_join(dir, name);

	if (fs_exists(path) && !suite_has_cases(path) &&
	    !json_get(json_get(fields, "fixtures"), name))
		json_add_text(json_member(fields, "fixtures"), name, path);
	free(path);
}

/* A scaffold may read what lies beside it, and what it names as ../FOLDER. */
static void add_scaffold(struct arena *arena, cJSON *fields, const char *path)
{
	const char *const *definitions =
		LIST("case.yaml", "prompt.md", "graders", "mocks", path_base(path));
	const char *dir = arena_take(arena, path_dir(path));
	struct strvec names = STRVEC_INIT;
	struct buf script = BUF_INIT;
	struct err told_later;

	json_add_text(fields, "scaffold", path);
	fs_list(dir, &names, &told_later);
	fs_read_text(path, YAML_MAX_BYTES, &script, &told_later);
	for (const char **name = names.v; *name; name++)
		if (!list_has(definitions, *name))
			add_fixture(fields, dir, *name);
	for (const char *at = script.data; (at = strstr(at, "../"));) {
		size_t len = strspn(at, "./");

		len += strcspn(at + len, "/\"' \t\n);");
		if (!list_has(definitions, path_base(arena_memdup(arena, at, len))))
			add_fixture(fields, dir, arena_memdup(arena, at, len));
		at += len;
	}
	buf_release(&script);
	strvec_release(&names);
}

static const char *inside_case(struct suite *suite, const struct suite_case *found,
			       const char *name, struct err *err)
{
	const char *path = arena_take(suite->arena, path_join(found->dir, name));
	const char *real = arena_take(suite->arena, path_real(path));

	if (fs_exists(real) && path_within(real, found->dir) && !text_same(real, found->dir))
		return real;
	yaml_fail(&found->place, err, "'%.80s' is not in the case's folder", name);
	return NULL;
}

static int add_fields(struct suite *suite, const struct suite_case *found, cJSON *fields,
		      struct err *err)
{
	cJSON *limits = json_add_object(fields, "limits");
	const char *path;

	json_add_text(fields, "prompt", found->prompt);
	json_add_number(limits, "seconds", found->seconds);
	json_add_number(limits, "turns", (double)found->turns);
	add_tools(fields, &found->tools);
	if (found->system_prompt_add)
		json_add_text(fields, "system_prompt_add", found->system_prompt_add);
	for (size_t i = 0; found->env && i < found->env->count; i++) {
		if (!text_starts(found->env->items[i].name, "EVAL_"))
			return yaml_fail(&found->env->items[i], err,
					 "a case's variables must start with EVAL_");
		json_add_text(json_member(fields, "env"), found->env->items[i].name,
			      found->env->items[i].text);
	}
	for (size_t i = 0; i < found->add_dirs.n; i++) {
		if (!(path = inside_case(suite, found, found->add_dirs.v[i], err)))
			return -1;
		json_add_text(json_member(fields, "files_at"), path + strlen(found->dir) + 1, path);
	}
	path = found->scaffold ? inside_case(suite, found, found->scaffold, err) : NULL;
	if (path)
		add_scaffold(suite->arena, fields, path);
	return found->scaffold && !path ? -1 : 0;
}

/* Each must be the plugin that has the suite, or one that some set-up has. */
static bool has_plugins(const struct suite *suite, const struct suite_case *found)
{
	const struct study *study = suite->source->study;

	for (size_t i = 0; i < found->plugins.n; i++) {
		const char *path =
			arena_take(suite->arena, path_join(found->dir, found->plugins.v[i]));
		const char *dir = arena_take(suite->arena, path_real(path));
		bool known = path_within(found->dir, dir);

		for (const struct setup *s = study->setups; s < study->setups + study->setup_count;
		     s++)
			for (size_t j = 0; j < s->plugin_count; j++)
				known |= text_same(s->plugins[j].dir, dir);
		if (!known)
			return false;
	}
	return true;
}

static const char *find_unsupported(const struct suite *suite, const struct suite_case *found)
{
	if (found->history)
		return "'history_file' is not supported";
	if (fs_holds(found->dir, "mocks") || fs_holds(suite->source->path, "mocks"))
		return "mocks are not supported";
	return has_plugins(suite, found) ? NULL : "it needs a plugin that no set-up has";
}

/* Two cases may share a name; the later then goes by its folders. */
static const char *id_of(struct suite *suite, const struct suite_case *found)
{
	const char *id = question_source_id(suite->arena, found->name);

	if (map_get(&suite->ids, id))
		id = question_source_id(
			suite->arena,
			arena_format(suite->arena, "%s/%s", path_base(suite->source->path),
				     path_within(found->dir, suite->source->path)
					     ? found->dir + strlen(suite->source->path)
					     : found->dir));
	map_set(&suite->ids, id, suite);
	return id;
}

static void keep_files(struct arena *arena, const struct strvec *files, struct question *question)
{
	const char **kept = arena_alloc(arena, files->n + 1, sizeof(*kept));

	for (size_t i = 0; i < files->n; i++)
		kept[i] = arena_strdup(arena, files->v[i]);
	question->table = kept[0];
	question->key_files = kept;
}

static int add_case(struct suite *suite, const struct suite_case *found, struct err *err)
{
	cJSON *fields = mem_need(cJSON_CreateObject()), *facts = mem_need(cJSON_CreateArray());
	const char *left_out = find_unsupported(suite, found);
	int rc = add_fields(suite, found, fields, err);

	if (rc == 0 && suite_case_facts(suite->arena, found, facts, err) < 0) {
		rc = err->code == ERR_MISSING ? 0 : -1;
		left_out = left_out ? left_out : arena_strdup(suite->arena, err->msg);
	}
	if (rc < 0) {
		cJSON_Delete(facts);
		cJSON_Delete(fields);
		return -1;
	}
	json_add_text(fields, "id", id_of(suite, found));
	if (left_out)
		json_add_text(fields, "left_out", left_out);
	keep_files(suite->arena, &found->files,
		   question_source_add(suite->source, &found->place, fields, facts));
	return 0;
}

static bool is_chosen(const struct texts *wanted, const struct suite_case *found)
{
	for (size_t i = 0; i < wanted->n; i++)
		if (list_has(found->tags.v, wanted->v[i]))
			return true;
	return !wanted->n;
}

int suite_cases_read(struct question_source *source, struct err *err)
{
	struct suite suite = { source, &source->study->arena };
	struct strvec dirs = STRVEC_INIT, faults = STRVEC_INIT;

	find_cases(source->path, 0, &dirs);
	for (size_t i = 0; i < dirs.n && i <= STUDY_MAX_QUESTIONS; i++) {
		struct suite_case found = { arena_take(suite.arena, path_real(dirs.v[i])),
					    STRVEC_INIT };

		if (suite_case_read(suite.arena, &found, err) < 0 ||
		    (is_chosen(&source->tags, &found) && add_case(&suite, &found, err) < 0))
			strvec_push(&faults, err->msg);
		suite_case_release(&found);
	}
	if (!faults.n && !suite.ids.count)
		strvec_pushf(&faults, "no case of %s has one of those tags",
			     path_shown(source->path));
	map_release(&suite.ids);
	strvec_release(&dirs);
	return question_source_fail(source, &faults, "cases", err);
}
