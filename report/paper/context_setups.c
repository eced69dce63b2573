/* Each set-up as the study file gives it, and as its scored runs describe it. */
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

static bool same_servers(const struct setup *setup, const cJSON *servers)
{
	for (size_t i = 0; i < setup->server_count; i++)
		if (!names_it(servers, setup->servers[i].name))
			return false;
	return (size_t)cJSON_GetArraySize(servers) == setup->server_count;
}

static void see_run(struct seen *seen, const struct setup *setup, const struct run *run,
		    cJSON *mismatched)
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
		if (!imported && !same_servers(setup, servers))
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
static const char *prompting(const struct setup *setup, const struct setup *baseline,
			     const cJSON *directed, const struct seen *seen)
{
	if (cJSON_IsArray(directed))
		return names_it(directed, setup->name) ? "directed" : "alone";
	if ((setup->prompt_add && *setup->prompt_add) ||
	    !text_same(setup->prompt, baseline->prompt))
		return "undeclared";
	return seen->imported ? "unknown" : "alone";
}

static void add_tool(cJSON *object, const struct setup *setup, const char *told,
		     const struct seen *seen)
{
	bool has_tool =
		setup->server_count || setup->watch.n || seen->used_tool || seen->with_servers;

	json_add_bool(object, "has_tool", has_tool);
	json_add_text(object, "prompting", told);
	json_add_bool(object, "may_choose", has_tool && list_has(LIST("alone", "unknown"), told));
}

static void add_given(cJSON *object, const struct setup *setup)
{
	cJSON *servers = json_add_array(object, "servers");

	for (size_t i = 0; i < setup->server_count; i++)
		json_add_text(servers, NULL, setup->servers[i].name);
	json_add_text(object, "about", setup->about);
	json_add_count(object, "skills", setup->skills.n);
	json_add_list(object, "watch", setup->watch.v);
	json_add_bool(object, "own_prompt", setup->prompt != NULL);
	json_add_text(object, "prompt_add", setup->prompt_add);
	json_add_text(object, "build", setup->build);
}

void context_add_setups(cJSON *context, const struct analysis *analysis)
{
	const struct study *study = analysis->study;
	const cJSON *directed = json_get(json_get(context, "report"), "directed");
	cJSON *setups = json_add_object(context, "setups");

	for (size_t i = 0; i < study->setup_count; i++) {
		const struct setup *setup = &study->setups[i];
		struct seen seen = { STRVEC_INIT, STRVEC_INIT, STRVEC_INIT, STRVEC_INIT };
		cJSON *object = json_add_object(setups, setup->name);
		cJSON *mismatched = json_add_array(object, "mismatched");

		for (size_t j = 0; j < analysis->scored_count; j++)
			if (analysis->scored[j].setup == i)
				see_run(&seen, setup, analysis->scored[j].run, mismatched);
		json_add_text(object, "name", setup->name);
		json_add_count(object, "series", i + 1);
		json_add_text(object, "colour", palette_colour(i));
		add_given(object, setup);
		add_tool(object, setup, prompting(setup, study->setups, directed, &seen), &seen);
		json_add_count(object, "n", seen.runs);
		json_add_count(object, "imported", seen.imported);
		json_add_count(object, "listed", seen.listed);
		json_add_count(object, "with_servers", seen.with_servers);
		add_seen(object, "agents", &seen.agents);
		add_seen(object, "models", &seen.models);
		add_seen(object, "versions", &seen.versions);
		add_seen(object, "sandboxes", &seen.sandboxes);
	}
}
