/* The tools that the scored runs had, and all else that shaped them, from their stored shapes. */
#include <stdlib.h>
#include <string.h>

#include "core/util/credential.h"
#include "core/util/hash.h"
#include "core/util/text.h"
#include "report/local_paths.h"
#include "report/paper/context_parts.h"

#define DIGEST_DIGITS 16

/* Appends nothing for a value that is unset: null, false, 0 or empty. */
static void add_value(struct buf *out, const cJSON *value)
{
	const cJSON *first = cJSON_IsArray(value) ? value->child : NULL;

	if (cJSON_IsString(value))
		buf_adds(out, value->valuestring);
	else if (cJSON_IsTrue(value))
		buf_adds(out, "yes");
	else if (cJSON_IsNumber(value) && value->valuedouble != 0)
		buf_addf(out, "%.10g", value->valuedouble);
	else if (cJSON_IsObject(value))
		buf_addf(out, "%s %s", json_text_or(value, "is", ""),
			 json_text_or(value, "digest", ""));
	for (const cJSON *item = first; item; item = item->next) {
		buf_separate(out, cJSON_IsArray(item) ? "; " : " ");
		add_value(out, item);
	}
	buf_trim(out);
}

/* One condition of one set-up. */
struct condition {
	char *what, *value;
	const struct setup *setup;
};

struct condition_list {
	struct condition *v;
	size_t n;
};

/* What says nothing: a default of another kind of agent, or what another row says better. */
static bool is_idle(const char *what, const cJSON *agent)
{
	if (list_has(LIST("agent.api", "agent.max_tokens"), what))
		return !json_is(agent, "kind", "api");
	return text_same(what, "name") || text_ends(what, "sandbox.read") ||
	       (text_same(what, "agent.output") && !json_is(agent, "kind", "command"));
}

static void gather(struct condition_list *list, const char *place, const cJSON *object,
		   const struct setup *setup)
{
	bool in_contents = text_same(place, "contents");
	const cJSON *item;

	cJSON_ArrayForEach (item, object) {
		char *what = *place && !in_contents ? xformat("%s.%s", place, item->string)
						    : xformat("%s", item->string);
		struct buf value = BUF_INIT;

		if (cJSON_IsObject(item) && !in_contents)
			gather(list, what, item, setup);
		else if (in_contents ? json_text(item, "digest") || strstr(what, "${") ||
					       text_ends(what, ".package")
				     : !is_idle(what, object))
			add_value(&value, item);
		if (value.len)
			*PUSH(list->v, list->n) =
				(struct condition){ xstrdup(what), xstrdup(value.data), setup };
		buf_release(&value);
		free(what);
	}
}

static int by_condition(const void *a, const void *b)
{
	const struct condition *x = a, *y = b;
	int order = strcmp(x->what, y->what);

	order = order ? order : strcmp(x->value, y->value);
	return order ? order : (x->setup > y->setup) - (x->setup < y->setup);
}

/* Set-ups that have one value for a condition share its row. Frees the list. */
static void add_rows(cJSON *rows, struct condition_list list)
{
	cJSON *row = NULL, *setups = NULL;

	if (list.n)
		qsort(list.v, list.n, sizeof(*list.v), by_condition);
	for (size_t i = 0; i < list.n; i++) {
		const struct condition *c = &list.v[i];

		if (!json_is(row, "what", c->what) || !json_is(row, "value", c->value)) {
			row = json_add_object(rows, NULL);
			json_add_text(row, "what", c->what);
			json_add_text(row, "value", c->value);
			setups = json_add_array(row, "setups");
		}
		if (!json_list_has(setups, c->setup->name))
			json_add_text(setups, NULL, c->setup->name);
		free(c->what);
		free(c->value);
	}
	free(list.v);
}

/* One digest of all that the shape holds of a server. Where its files lie does not count. */
static struct hash server_digest(const cJSON *shape, const cJSON *server)
{
	char *owner = xformat("mcp.%s.", server->string);
	struct buf text = BUF_INIT;
	const cJSON *place;
	struct hash hash;

	json_print(&text, server);
	buf_adds(&text, json_text_or(shape, "prepared", ""));
	cJSON_ArrayForEach (place, json_get(shape, "contents"))
		if (text_starts(place->string, owner) || text_same(place->string, "tools"))
			buf_adds(&text, json_text_or(place, "digest",
						     text_ends(place->string, ".package")
							     ? json_text_or(place, "is", "")
							     : ""));
	hash = hash_text(text.data);
	buf_release(&text);
	free(owner);
	return hash;
}

/* Each name and version that the tool gave for itself under the set-up. */
static void add_identities(cJSON *tool, const cJSON *identities)
{
	cJSON *names = json_add_array(tool, "calls_itself");
	char *name = json_is(tool, "kind", "MCP server")
			     ? xstrdup(json_text(tool, "name"))
			     : xformat("%s %s", json_text(tool, "kind"), json_text(tool, "name"));
	const cJSON *row;

	cJSON_ArrayForEach (row, identities)
		if (json_is(row, "setup", json_text(tool, "setup")) && json_is(row, "server", name))
			json_add(names, NULL, cJSON_Duplicate(row, true));
	free(name);
}

static void add_tool(cJSON *tools, const char *setup, const char *kind, const char *name,
		     const char *digest)
{
	cJSON *tool = mem_need(cJSON_CreateObject());
	char *brief = xformat("%.*s", DIGEST_DIGITS, digest);

	json_add_text(tool, "setup", setup);
	json_add_text(tool, "kind", kind);
	json_add_text(tool, "name", name);
	json_add_text(tool, "digest", brief);
	free(brief);
	for (const cJSON *other = tools->child; other; other = other->next)
		if (cJSON_Compare(other, tool, true)) {
			cJSON_Delete(tool);
			return;
		}
	json_add(tools, NULL, tool);
}

int context_add_conditions(cJSON *context, struct db *db, const struct analysis *analysis,
			   struct err *err)
{
	cJSON *rows = json_add_array(context, "conditions"),
	      *tools = json_add_array(context, "tools");
	cJSON *identities = mem_need(cJSON_CreateArray()), *tool;
	struct condition_list list = { 0 };
	int rc = db_json(db, "context/servers", NULL, identities, err);

	for (size_t setup = 0; setup < analysis->study->setup_count; setup++) {
		const char *name = analysis->study->setups[setup].name;

		for (size_t i = 0; i < analysis->condition_count; i++) {
			const cJSON *item;
			cJSON *shape;

			if (analysis->conditions[i].setup != setup)
				continue;
			shape = cJSON_Duplicate(analysis->conditions[i].json, true);
			hide_private(shape);
			gather(&list, "", shape, &analysis->study->setups[setup]);
			cJSON_ArrayForEach (item, json_get(shape, "mcp"))
				add_tool(tools, name, "MCP server", item->string,
					 server_digest(shape, item).hex);
			cJSON_ArrayForEach (item, json_get(shape, "skills"))
				add_tool(tools, name, "skill", item->string,
					 item->valuestring ? item->valuestring : "");
			cJSON_ArrayForEach (item, json_get(shape, "plugins"))
				add_tool(tools, name, "plugin", item->string,
					 item->valuestring ? item->valuestring : "");
			cJSON_Delete(shape);
		}
	}
	add_rows(rows, list);
	cJSON_ArrayForEach (tool, tools)
		add_identities(tool, identities);
	cJSON_Delete(identities);
	return rc;
}
