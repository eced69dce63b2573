#include "harness/setup/contents.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "core/util/credential.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/setup/digest.h"
#include "harness/setup/packages.h"
#include "harness/setup/prepare.h"
#include "harness/setup/program_files.h"

/* Enough to tell two values apart, and too little to find a secret by. */
#define CHECKSUM_DIGITS 4

struct taker {
	struct prepared_setup *prepared;
	cJSON *contents;
	struct strvec read_paths, read_places; /* the `read` entries so far */
	struct arena *arena;
	struct err *err;
	int rc;
};

static cJSON *add_text(struct taker *t, const char *place, const char *text)
{
	cJSON *item = json_add_object(t->contents, place);

	json_add_text(item, "is", text);
	return item;
}

/* Such a folder is either refused, or the system's own. */
static bool holds_private_path(const struct study *study, const char *real)
{
	for (const char *const *path = study->private_paths; *path; path++)
		if (path_within(*path, real))
			return true;
	return false;
}

static void add_digest(struct taker *t, const char *place, const char *name, const char *path)
{
	struct prepared_setup *prepared = t->prepared;
	const char *real = arena_take(t->arena, path_real(path));
	struct hash digest;

	if (t->rc < 0 || !fs_exists(real) || holds_private_path(prepared->study, real))
		return;
	fingerprint_watch(prepared, real);
	t->rc = digest_take(prepared->study, prepared->guard, real, &digest, t->err);
	json_add_text(add_text(t, place, name), "digest",
		      arena_format(t->arena, "%.16s", digest.hex));
}

static const char *expanded(struct taker *t, const char *text)
{
	return arena_take(t->arena, word_expanded(text, t->prepared->tools_dir));
}

static void add_read(struct taker *t, const char *owner, const struct texts *read)
{
	for (size_t i = 0; i < read->n; i++) {
		const char *place = arena_format(t->arena, "%s.read %zu", owner, i + 1);
		const char *text = expanded(t, read->v[i]), *path;

		if (!text || text_starts(read->v[i], "{tools}"))
			continue;
		path = arena_take(t->arena, path_join(read->node->dir, text));
		strvec_take(&t->read_paths, path_real(path));
		strvec_push(&t->read_places, place);
		add_digest(t, place, read->v[i], path);
	}
}

/* A path inside a `read` entry, told from that entry so that both may move; else NULL. */
static const char *within_read(struct taker *t, const char *path)
{
	const char *real = arena_take(t->arena, path_real(path));

	for (size_t i = 0; i < t->read_paths.n; i++)
		if (path_within(real, t->read_paths.v[i]))
			return arena_format(t->arena, "(%s)%s", t->read_places.v[i],
					    real + strlen(t->read_paths.v[i]));
	return NULL;
}

static bool names_an_address(const char *name)
{
	for (const char *const *end = LIST("PORT", "port", "HOST", "host", "ADDR", "URL", "PROXY");
	     *end; end++)
		if (text_ends(name, *end))
			return true;
	return false;
}

/* A variable counts unless it holds what differs by machine, or is renewed: an address, a path or
 * a credential. */
static void add_variables(struct taker *t, const char *place, const char *name, const char *text)
{
	struct strvec variables = STRVEC_INIT;

	expand_names(text, false, &variables);
	for (const char **variable = variables.v; *variable; variable++) {
		const char *value = getenv(*variable);

		if (!value || !*value || value[0] == '/' || strstr(value, "://") ||
		    strstr(text, "://") || names_an_address(name) || names_an_address(*variable) ||
		    credential_is_secret_name(name) || credential_is_secret_name(*variable) ||
		    credential_has_random_part(value))
			continue;
		add_text(t, arena_format(t->arena, "%s ${%s}", place, *variable),
			 arena_format(t->arena, "#%.*s", CHECKSUM_DIGITS, hash_text(value).hex));
	}
	strvec_release(&variables);
}

/* `name` is the variable or the option that `text` is the value of. */
static void add_value(struct taker *t, const char *place, const char *name, const char *text)
{
	const char *value = expanded(t, text);
	const char *inside = value && value[0] == '/' ? within_read(t, value) : NULL;

	if (inside)
		add_text(t, place, inside);
	else if (fingerprint_is_host_path(text) && !strstr(text, "${"))
		add_text(t, place, text);
	add_variables(t, place, name, text);
}

static void add_pairs(struct taker *t, const char *owner, const struct yaml *pairs)
{
	for (size_t i = 0; pairs && i < pairs->count; i++) {
		const struct yaml *pair = &pairs->items[i];
		const char *place = arena_format(t->arena, "%s.%s", owner, pair->name);

		if (!credential_is_secret_name(pair->name) || pair->text[0] == '/' ||
		    strstr(pair->text, "${"))
			add_value(t, place, pair->name, pair->text);
		else if (!credential_is_spelt_out(pair->name, pair->text))
			add_text(t, place,
				 arena_format(t->arena, "#%.*s", CHECKSUM_DIGITS,
					      hash_text(pair->text).hex));
	}
}

/* A file that is named outright is in the fingerprint already. One behind a variable is not. */
static void add_words(struct taker *t, const char *owner, const struct texts *command, size_t from)
{
	for (size_t i = from; i < command->n; i++) {
		const char *place = arena_format(t->arena, "%s.command %zu", owner, i + 1);
		const char *text = command->v[i], *word = expanded(t, text);
		const char *file =
			word ? arena_take(t->arena, mounts_locate(word, command->node->dir, !i))
			     : NULL;

		if (!file)
			add_value(t, place, i ? command->v[i - 1] : "", text);
		else if (strstr(text, "${") && !program_is_generic(file))
			add_digest(t, place, text, file);
	}
}

/* The code behind a command: its program's file or package, and its Python environment. What
 * `prepare` installs may come with other dependencies on each machine, so there the program's own
 * package stands for it. */
static void add_program(struct taker *t, const char *owner, const struct texts *command)
{
	const char *first = command->n ? expanded(t, command->v[0]) : NULL;
	const char *file =
		first ? arena_take(t->arena, mounts_locate(first, command->node->dir, true)) : NULL;
	const char *prefix = file ? arena_take(t->arena, mounts_python_prefix(file)) : NULL;
	struct strvec paths = STRVEC_INIT;

	program_files(command, t->prepared->tools_dir, &paths);
	for (size_t i = 0; i < paths.n; i++) {
		const char *name = path_base(paths.v[i]);

		/* A script that pip wrote holds the path of its environment. */
		if (!program_is_generic(paths.v[i]) && !(prefix && text_same(paths.v[i], file)))
			add_digest(t, arena_format(t->arena, "%s.program %zu", owner, i + 1), name,
				   paths.v[i]);
	}
	if (prefix && !text_starts(command->v[0], "{tools}") &&
	    fs_exists(arena_format(t->arena, "%s/pyvenv.cfg", prefix)))
		add_digest(t, arena_format(t->arena, "%s.environment", owner), path_base(prefix),
			   prefix);
	strvec_release(&paths);
}

static void add_server(struct taker *t, const struct mcp_server *server,
		       const struct package *package)
{
	const char *owner = arena_format(t->arena, "mcp.%s", server->name);

	add_read(t, owner, &server->read);
	add_words(t, owner, &server->command, 0);
	if (package->version)
		add_text(t, arena_format(t->arena, "%s.package", owner), package->version);
	else if (!server->plugin)
		add_program(t, owner, &server->command);
	add_pairs(t, arena_format(t->arena, "%s.env", owner), server->env);
	add_pairs(t, arena_format(t->arena, "%s.headers", owner), server->headers);
}

/* Their digests hold only names and bytes. */
static void add_executables(struct taker *t, const char *kind, const struct kit_folder *folders,
			    size_t count)
{
	for (const struct kit_folder *f = folders; f < folders + count; f++) {
		struct buf names = BUF_INIT;
		size_t found = 0;

		for (const char **name = f->files.names.v; *name; name++)
			if (access(arena_take(t->arena, path_join(f->files.dir, *name)), X_OK) ==
			    0) {
				buf_addf(&names, "%s\n", *name);
				found++;
			}
		add_text(t, arena_format(t->arena, "%s.%s.executable files", kind, f->name),
			 arena_format(t->arena, "%zu (#%.*s)", found, CHECKSUM_DIGITS,
				      hash_text(names.data).hex));
		buf_release(&names);
	}
}

int contents_take(struct prepared_setup *prepared, cJSON *contents, struct err *err)
{
	struct taker t = { prepared, contents, STRVEC_INIT, STRVEC_INIT, &prepared->arena, err };
	const struct agent *agent = &prepared->agent;
	bool known_cli = prepared->kind->program != NULL; /* it counts by its version */

	add_read(&t, "study_sandbox", &prepared->study->reach.read);
	add_read(&t, "sandbox", &prepared->setup->reach.read);
	if (prepared->tools_dir && !prepare_is_told_by_versions(prepared))
		add_digest(&t, "tools", "{tools}", prepared->tools_dir);
	add_words(&t, "agent", &agent->command, known_cli ? 1 : 0);
	if (!known_cli)
		add_program(&t, "agent", &agent->command);
	add_pairs(&t, "agent.env", agent->env);
	for (size_t i = 0; i < prepared->setup->server_count; i++)
		add_server(&t, &prepared->setup->servers[i], &prepared->packages[i]);
	add_executables(&t, "skills", prepared->kit.skill_folders, prepared->kit.folder_count);
	add_executables(&t, "plugins", prepared->kit.plugins, prepared->kit.plugin_count);
	strvec_release(&t.read_paths);
	strvec_release(&t.read_places);
	return t.rc;
}

void contents_fill(cJSON *contents, const cJSON *other)
{
	const cJSON *item;

	cJSON_ArrayForEach (item, other)
		if (item->string && !json_get(contents, item->string))
			json_add(contents, item->string, mem_need(cJSON_Duplicate(item, true)));
}

void contents_differences(const cJSON *before, const cJSON *now, struct strvec *lines)
{
	const cJSON *new;

	cJSON_ArrayForEach (new, now) {
		const cJSON *old = new->string ? json_get(before, new->string) : NULL;
		const char *by =
			json_text(old, "digest") && json_text(new, "digest") ? "digest" : "is";
		const char *was = json_text_or(old, by, ""), *is = json_text_or(new, by, "");

		if (old && !text_same(was, is) && text_same(by, "digest"))
			strvec_pushf(lines, "%s (%s) from %.8s to %.8s", new->string,
				     path_base(json_text_or(new, "is", "")), was, is);
		else if (old && !text_same(was, is))
			strvec_pushf(lines, "%s from %s to %s", new->string, was, is);
	}
}
