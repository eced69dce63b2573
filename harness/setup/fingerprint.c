#include "harness/setup/fingerprint.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/credential.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/setup/contents.h"
#include "harness/setup/digest.h"
#include "harness/setup/prepare.h"

#define VALUE_COLUMNS 48

/* The length of ":PORT" at `c`, where it follows a URL's host or a loopback name. */
static size_t port_length(const char *text, const char *c)
{
	const char *host = c;

	if (*c != ':' || !isdigit((unsigned char)c[1]))
		return 0;
	while (host > text && !strchr("/@ =", host[-1]))
		host--;
	if (text_starts(host, "localhost:") || text_starts(host, "127.") ||
	    text_starts(host, "[::1]:") || (host - text >= 3 && text_starts(host - 3, "://")))
		return 1 + strspn(c + 1, "0123456789");
	return 0;
}

/* A text with a space or a separator may be a shell script, unless such a file exists. */
bool fingerprint_is_host_path(const char *text)
{
	return text[0] == '/' && !path_within(text, "/task") &&
	       (!strpbrk(text, " \t\n;|") || fs_exists(text));
}

/* Adds a text without what differs from one machine to the next: its paths and ports. */
static void add_portable(cJSON *parent, const char *name, const char *text)
{
	struct buf out = BUF_INIT;

	if (!text || fingerprint_is_host_path(text)) {
		json_add_text(parent, name, text ? "(a path)" : NULL);
		return;
	}
	for (const char *c = text; *c;) {
		size_t port = port_length(text, c);

		if (port)
			c += port;
		else
			buf_addc(&out, *c++);
	}
	json_add_text(parent, name, out.data);
	buf_release(&out);
}

static void add_texts(cJSON *parent, const char *name, const struct texts *texts)
{
	cJSON *list = json_add_array(parent, name);

	for (size_t i = 0; i < texts->n; i++)
		add_portable(list, NULL, texts->v[i]);
}

/* By name, so that reordering the file changes nothing. */
static void add_pairs(cJSON *parent, const char *name, const struct yaml *pairs)
{
	cJSON *object = json_add_object(parent, name);
	struct strvec names = STRVEC_INIT;

	for (size_t i = 0; pairs && i < pairs->count; i++)
		strvec_push(&names, pairs->items[i].name);
	strvec_sort(&names);
	for (const char **key = names.v; *key; key++) {
		if (credential_is_secret_name(*key))
			json_add_text(object, *key, "(a secret)");
		else if (text_same(*key, "PORT") || text_ends(*key, "_PORT"))
			json_add_text(object, *key, "(a port)");
		else
			add_portable(object, *key, yaml_get(pairs, *key)->text);
	}
	strvec_release(&names);
}

void fingerprint_watch(struct prepared_setup *prepared, const char *path)
{
	*PUSH(prepared->fingerprint.watched, prepared->fingerprint.watched_count) =
		(struct watched_path){ arena_strdup(&prepared->arena, path),
				       digest_stamp(prepared->study, path) };
}

static int hash_source(struct prepared_setup *prepared, const char *path, struct hash *hash,
		       struct err *err)
{
	fingerprint_watch(prepared, path);
	return hash_path(path, hash, err);
}

/* Adds a word of a command. One that names a file stands as the file's name and digest. */
static int add_word(struct prepared_setup *prepared, cJSON *list, const struct texts *argv,
		    size_t at, struct err *err)
{
	const char *text = argv->v[at], *dir = argv->node->dir;
	bool has_packages = prepared->tool_versions && *prepared->tool_versions;
	struct buf word = BUF_INIT;
	struct hash hash;
	char *file = NULL;
	int rc = 0;

	/* A program on the PATH is the machine's, and so is what a variable names. */
	if (text_same(argv->node->name, "prepare") && prepare_names_folder(text, dir)) {
		file = path_join(dir, text);
	} else if (!strstr(text, "${")) {
		rc = setup_expand(prepared, argv->node, text, &word, err);
		file = rc == 0 ? mounts_locate(word.data, dir, false) : NULL;
	}
	if (!file && at > 0 && text_same(argv->v[at - 1], "--port")) {
		json_add_text(list, NULL, "(a port)");
	} else if (!file) {
		add_portable(list, NULL, text);
	} else if (text_starts(text, "{tools}") && has_packages) {
		json_add_text(list, NULL, text); /* its bytes may hold the folder's path */
	} else if (text[0] == '/' && sandbox_is_system(file) &&
		   !path_within(file, prepared->study->dir)) {
		json_add_text(list, NULL, path_base(text));
	} else {
		rc = hash_source(prepared, file, &hash, err);
		json_add_text(
			list, NULL,
			arena_format(&prepared->arena, "%s %.16s", path_base(text), hash.hex));
	}
	free(file);
	buf_release(&word);
	return rc;
}

static int add_argv(struct prepared_setup *prepared, cJSON *parent, const char *name,
		    const struct texts *argv, size_t from, struct err *err)
{
	cJSON *list = json_add_array(parent, name);

	for (size_t i = from; i < argv->n; i++)
		if (add_word(prepared, list, argv, i, err) < 0)
			return -1;
	return 0;
}

static int add_agent(struct prepared_setup *prepared, cJSON *object, struct err *err)
{
	const struct agent *agent = &prepared->agent;

	json_add_text(object, "kind", agent->kind);
	json_add_text(object, "model", agent->model);
	json_add_text(object, "effort", agent->effort);
	if (agent->tools.v)
		json_add_list(object, "tools", agent->tools.v);
	json_add_bool(object, "tool_search", agent->tool_search);
	add_portable(object, "base_url", agent->base_url);
	add_pairs(object, "env", agent->env);
	json_add_text(object, "output", agent->output);
	json_add_bool(object, "control", agent->control);
	json_add_text(object, "api", agent->api);
	json_add_number(object, "max_tokens", (double)agent->max_tokens);
	if (agent->provider)
		json_add_text(object, "provider", agent->provider);
	if (agent->price.given) {
		const struct price *p = &agent->price;
		const double prices[] = { p->input, p->output, p->cache_read, p->cache_write };

		json_add(object, "price", cJSON_CreateDoubleArray(prices, COUNT(prices)));
	}
	/* A known CLI counts by its version, which is recorded apart. */
	return add_argv(prepared, object, "command", &agent->command,
			prepared->kind->program ? 1 : 0, err);
}

static int add_servers(struct prepared_setup *prepared, cJSON *object, struct err *err)
{
	for (size_t i = 0; i < prepared->setup->server_count; i++) {
		const struct mcp_server *server = &prepared->setup->servers[i];
		cJSON *item = json_add_object(object, server->name);

		add_portable(item, "url", server->url);
		add_pairs(item, "env", server->env);
		add_pairs(item, "headers", server->headers);
		json_add_number(item, "tools", (double)server->tools);
		if (server->writable)
			json_add_bool(item, "writable", true);
		if (add_argv(prepared, item, "command", &server->command, 0, err) < 0)
			return -1;
	}
	return 0;
}

static void add_kit(const struct prepared_setup *prepared, cJSON *inputs)
{
	const struct setup *setup = prepared->setup;
	const struct kit *kit = &prepared->kit;
	cJSON *skills = json_add_object(inputs, "skills");

	for (size_t i = 0; i < kit->folder_count; i++)
		json_add_text(skills, kit->skill_folders[i].name, kit->skill_folders[i].digest.hex);
	for (size_t i = 0; i < kit->plugin_count; i++)
		json_add_text(json_member(inputs, "plugins"), kit->plugins[i].name,
			      kit->plugins[i].digest.hex);
	if (kit->instructions)
		json_add_text(inputs, "instructions", hash_text(kit->instructions).hex);
	if (setup->system_prompt_add)
		json_add_text(inputs, "system_prompt_add", setup->system_prompt_add);
	if (setup->may_change_model)
		json_add_bool(inputs, "may_change_model", true);
	if (setup->has_subagents)
		json_add_bool(inputs, "subagents", true);
}

static int add_prepare(struct prepared_setup *prepared, const struct setup *setup, cJSON *list,
		       struct err *err)
{
	if (setup->parent && add_prepare(prepared, setup->parent, list, err) < 0)
		return -1;
	return setup->prepare.n ? add_argv(prepared, list, NULL, &setup->prepare, 0, err) : 0;
}

static void add_reach(const struct reach *reach, cJSON *object)
{
	json_add_count(object, "read", reach->read.n);
	add_texts(object, "network", &reach->network);
}

int fingerprint_take(struct prepared_setup *prepared, struct err *err)
{
	cJSON *inputs = cJSON_CreateObject(), *contents = cJSON_CreateObject();

	json_add_text(inputs, "name", prepared->setup->name);
	json_add_text(inputs, "prepared", prepared->tool_versions);
	json_add_text(inputs, "build", prepared->setup->build);
	json_add_list(inputs, "watch", prepared->setup->watch.v);
	limits_to_json(&prepared->limits, json_add_object(inputs, "limits"));
	add_reach(&prepared->study->reach, json_add_object(inputs, "study_sandbox"));
	add_reach(&prepared->setup->reach, json_add_object(inputs, "sandbox"));
	if (add_prepare(prepared, prepared->setup, json_add_array(inputs, "prepare"), err) < 0 ||
	    add_agent(prepared, json_add_object(inputs, "agent"), err) < 0 ||
	    add_servers(prepared, json_add_object(inputs, "mcp"), err) < 0 ||
	    contents_take(prepared, contents, err) < 0) {
		cJSON_Delete(contents);
		cJSON_Delete(inputs);
		return -1;
	}
	add_kit(prepared, inputs);
	prepared->fingerprint.inputs = inputs;
	prepared->fingerprint.contents = contents;
	prepared->fingerprint.known = mem_need(cJSON_Duplicate(contents, true));
	return 0;
}

void fingerprint_release(struct setup_fingerprint *fingerprint)
{
	cJSON_Delete(fingerprint->inputs);
	cJSON_Delete(fingerprint->contents);
	cJSON_Delete(fingerprint->known);
	free(fingerprint->watched);
}

const char *fingerprint_changed_path(const struct prepared_setup *prepared)
{
	for (size_t i = 0; i < prepared->fingerprint.watched_count; i++) {
		const struct watched_path *watched = &prepared->fingerprint.watched[i];

		if (!text_same(digest_stamp(prepared->study, watched->path).hex,
			       watched->stamp.hex))
			return watched->path;
	}
	return NULL;
}

void fingerprint_run_inputs(const struct prepared_setup *prepared, const struct question *question,
			    const struct hash *target, struct buf *out)
{
	cJSON *inputs = cJSON_Duplicate(prepared->fingerprint.inputs, true);
	cJSON *settings = question_settings(question);
	struct buf prompt = BUF_INIT;

	study_prompt(prepared->study, question, prepared->setup, "{target}", &prompt);
	json_add_text(inputs, "prompt", prompt.data);
	json_add_text(inputs, "target", target->hex);
	json_add_text(inputs, "submit", question->submit);
	json_add_number(inputs, "repair_rounds", (double)question->repair_rounds);
	if (question->members)
		json_add_list(inputs, "ask", question->members);
	if (question_answers_with_files(question))
		json_add_bool(inputs, "leaves_files", true);
	if (settings)
		json_add(inputs, "question", settings);
	if (prepared->fingerprint.contents->child)
		json_add(inputs, "contents", cJSON_Duplicate(prepared->fingerprint.contents, true));
	json_print(out, inputs);
	cJSON_Delete(inputs);
	buf_release(&prompt);
}

static void print_value(struct buf *out, const cJSON *value)
{
	if (value && !cJSON_IsNull(value))
		json_print(out, value);
	else
		buf_adds(out, "nothing");
}

/* Long values are shown from just before their first difference. */
static void add_difference(const char *place, const cJSON *before, const cJSON *now,
			   struct strvec *lines)
{
	struct buf old = BUF_INIT, new = BUF_INIT, line = BUF_INIT;
	size_t same = 0, skip = 0;

	print_value(&old, before);
	print_value(&new, now);
	while (old.data[same] && old.data[same] == new.data[same])
		same++;
	if (same >= VALUE_COLUMNS / 2)
		skip = text_cut(old.data, old.len, same - VALUE_COLUMNS / 3);
	buf_addf(&line, "%s was %s", *place ? place : "it", skip ? "..." : "");
	text_brief(&line, old.data + skip, VALUE_COLUMNS);
	buf_addf(&line, " and is now %s", skip ? "..." : "");
	text_brief(&line, new.data + skip, VALUE_COLUMNS);
	strvec_push_new(lines, line.data);
	buf_release(&line);
	buf_release(&new);
	buf_release(&old);
}

/* `place` is where the two values stand in the inputs, such as "agent.model". */
static void compare(const char *place, const cJSON *before, const cJSON *now, struct strvec *lines)
{
	struct strvec names = STRVEC_INIT;
	const cJSON *item;

	if (cJSON_Compare(before, now, true))
		return;
	if (!cJSON_IsObject(before) || !cJSON_IsObject(now)) {
		add_difference(place, before, now, lines);
		return;
	}
	cJSON_ArrayForEach (item, before)
		strvec_push(&names, item->string);
	cJSON_ArrayForEach (item, now)
		strvec_push_new(&names, item->string);
	for (const char **name = names.v; *name; name++) {
		char *inner = xformat("%s%s%s", place, *place ? "." : "", *name);

		compare(inner, json_get(before, *name), json_get(now, *name), lines);
		free(inner);
	}
	strvec_release(&names);
}

void fingerprint_differences(const char *before, const char *now, struct strvec *lines)
{
	cJSON *old = json_parse(before, strlen(before)), *new = json_parse(now, strlen(now));

	cJSON_DeleteItemFromObjectCaseSensitive(old, "contents");
	cJSON_DeleteItemFromObjectCaseSensitive(new, "contents");
	compare("", old, new, lines);
	cJSON_Delete(old);
	cJSON_Delete(new);
}
