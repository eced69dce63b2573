/* Each set-up as its scored runs describe it. */
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "report/paper/context_parts.h"
#include "report/paper/palette.h"

struct seen {
	struct strvec agents, models, versions, sandboxes;
	size_t runs, imported, used_tool;
	size_t listed;       /* runs whose agent said what it had been offered */
	size_t with_servers; /* of those */
};

static void see_text(struct strvec *seen, const char *text)
{
	if (text)
		strvec_push_new(seen, text);
}

static bool names_it(const cJSON *list, const char *name)
{
	const cJSON *item;

	cJSON_ArrayForEach (item, list)
		if (text_same(cJSON_GetStringValue(item), name) || json_is(item, "name", name))
			return true;
	return false;
}

static bool same_servers(const cJSON *given, const cJSON *offered)
{
	const cJSON *name;

	cJSON_ArrayForEach (name, given)
		if (!names_it(offered, name->valuestring))
			return false;
	return cJSON_GetArraySize(offered) == cJSON_GetArraySize(given);
}

static void see_run(struct seen *seen, const cJSON *setup, const struct run *run, cJSON *mismatched)
{
	const char *text = run->end.offered;
	cJSON *offered = text ? json_parse(text, strlen(text)) : NULL;
	const cJSON *servers = json_get(offered, "mcp_servers");
	bool imported = text_same(run->source, "imported");

	seen->runs++;
	if (imported)
		seen->imported++;
	if (run->end.used_tool)
		seen->used_tool++;
	see_text(&seen->agents, run->agent);
	see_text(&seen->models, text_same(run->source, "control") ? NULL : run->model);
	see_text(&seen->versions, run->cli_version);
	see_text(&seen->sandboxes, run->sandbox);
	if (cJSON_IsArray(servers)) {
		seen->listed++;
		if (servers->child)
			seen->with_servers++;
		/* An imported set-up is only a name, which promises nothing. */
		if (!imported && !same_servers(json_get(setup, "servers"), servers))
			json_add_number(mismatched, NULL, (double)run->id);
	}
	cJSON_Delete(offered);
}

static void add_seen(cJSON *object, const char *name, struct strvec *seen)
{
	strvec_sort(seen);
	json_add_list(object, name, seen->v);
	strvec_release(seen);
}

/* Whether its prompt tells it to use the tool: "directed", "alone", "undeclared" where it has words
 * of its own that only the author can interpret, or "unknown" where it was imported. */
static const char *prompting(const cJSON *setup, const cJSON *directed, const struct seen *seen)
{
	if (cJSON_IsArray(directed))
		return names_it(directed, setup->string) ? "directed" : "alone";
	if (json_text(setup, "prompt_add") || json_true(setup, "own_prompt"))
		return "undeclared";
	return seen->imported ? "unknown" : "alone";
}

static void add_tool(cJSON *setup, const char *told, const struct seen *seen)
{
	bool has_tool = json_get(setup, "servers")->child || json_get(setup, "watch")->child ||
			json_get(setup, "skill_names")->child ||
			json_get(setup, "plugins")->child || seen->used_tool || seen->with_servers;

	json_add_bool(setup, "has_tool", has_tool);
	json_add_text(setup, "prompting", told);
	json_add_bool(setup, "may_choose", has_tool && list_has(LIST("alone", "unknown"), told));
}

/* What any of its runs was given. */
static void add_given(cJSON *object, const struct analysis *analysis, size_t setup)
{
	struct strvec servers = STRVEC_INIT, skills = STRVEC_INIT, watch = STRVEC_INIT;
	struct strvec plugins = STRVEC_INIT;
	const cJSON *last = NULL;
	const cJSON *item;

	for (size_t i = 0; i < analysis->condition_count; i++) {
		const cJSON *shape = analysis->conditions[i].json;

		if (analysis->conditions[i].setup != setup)
			continue;
		cJSON_ArrayForEach (item, json_get(shape, "mcp"))
			see_text(&servers, item->string);
		cJSON_ArrayForEach (item, json_get(shape, "skills"))
			see_text(&skills, item->string);
		cJSON_ArrayForEach (item, json_get(shape, "watch"))
			see_text(&watch, item->valuestring);
		cJSON_ArrayForEach (item, json_get(shape, "plugins"))
			see_text(&plugins, item->string);
		last = shape;
	}
	json_add_count(object, "skills", skills.n);
	add_seen(object, "skill_names", &skills);
	add_seen(object, "servers", &servers);
	add_seen(object, "watch", &watch);
	add_seen(object, "plugins", &plugins);
	for (const char *const *name = LIST("build", "instructions", "system_prompt_add"); *name;
	     name++)
		json_add_text(object, *name, json_text(last, *name));
}

static void add_runs(cJSON *object, const struct analysis *analysis, size_t setup,
		     const cJSON *directed)
{
	struct seen seen = { STRVEC_INIT, STRVEC_INIT, STRVEC_INIT, STRVEC_INIT };
	cJSON *mismatched = json_add_array(object, "mismatched");

	for (size_t i = 0; i < analysis->scored_count; i++)
		if (analysis->scored[i].setup == setup)
			see_run(&seen, object, analysis->scored[i].run, mismatched);
	add_tool(object, prompting(object, directed, &seen), &seen);
	json_add_count(object, "n", seen.runs);
	json_add_count(object, "imported", seen.imported);
	json_add_count(object, "listed", seen.listed);
	json_add_count(object, "with_servers", seen.with_servers);
	add_seen(object, "agents", &seen.agents);
	add_seen(object, "models", &seen.models);
	add_seen(object, "versions", &seen.versions);
	add_seen(object, "sandboxes", &seen.sandboxes);
}

void context_add_setups(cJSON *context, const struct analysis *analysis)
{
	const struct study *study = analysis->study;
	const cJSON *directed = json_get(json_get(context, "report"), "directed");
	cJSON *setups = json_add_object(context, "setups");

	for (size_t i = 0; i < study->setup_count; i++) {
		cJSON *object = json_add_object(setups, study->setups[i].name);

		json_add_text(object, "name", study->setups[i].name);
		json_add_text(object, "about", study->setups[i].about);
		json_add_count(object, "series", i + 1);
		json_add_text(object, "colour", palette_colour(i));
		add_given(object, analysis, i);
	}
	context_add_prompts(context, analysis);
	for (size_t i = 0; i < study->setup_count; i++)
		add_runs(json_member(setups, study->setups[i].name), analysis, i, directed);
}
