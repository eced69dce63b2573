#include "harness/setup/packages.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/os/fs.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/setup/digest.h"
#include "harness/setup/prepare.h"
#include "harness/setup/prepared_setup.h"

/* What a command line of npx or uvx asks for. */
struct request {
	const struct texts *command;
	bool is_python;
	const char *main;    /* the package that has the program */
	const char *program; /* its name, or NULL for the package's own */
	const char *python;  /* a version, or NULL */
	struct strvec others;
	struct arena *arena;
};

bool package_is_asked(const struct mcp_server *server)
{
	return server->command.n > 1 &&
	       list_has(LIST("npx", "uvx"), path_base(server->command.v[0]));
}

static int read_option(struct request *request, size_t *at, struct err *err)
{
	const char *word = request->command->v[*at], *equals = strchr(word, '=');
	const char *name =
		equals ? arena_memdup(request->arena, word, (size_t)(equals - word)) : word;
	const char *value = equals ? equals + 1 : request->command->v[*at + 1];
	bool is_main =
		list_has(request->is_python ? LIST("--from") : LIST("-p", "--package"), name);

	if (list_has(LIST("-y", "--yes", "-q", "--quiet", "--silent", "--prefer-online",
			  "--isolated", "--refresh", "--"),
		     name))
		return 0;
	if (!value ||
	    !(is_main || (request->is_python && list_has(LIST("--with", "--python", "-p"), name))))
		return yaml_fail(
			request->command->node, err,
			"the option %s of %s is not supported; install the package with 'prepare'",
			name, request->command->v[0]);
	if (is_main && !request->main)
		request->main = value;
	else if (is_main || text_same(name, "--with"))
		strvec_push(&request->others, value);
	else
		request->python = value;
	*at += !equals;
	return 0;
}

/* uvx takes NAME@VERSION, and names the program after the package. */
static void name_python_package(struct request *request, const char *word)
{
	int len = (int)strcspn(word, "@");

	request->program = arena_memdup(request->arena, word, strcspn(word, "@=<>~["));
	request->main =
		!word[len] || text_ends(word, "@latest")
			? arena_memdup(request->arena, word, (size_t)len)
			: arena_format(request->arena, "%.*s==%s", len, word, word + len + 1);
}

/* Sets all but the program and the version. A package from a file is fetched again once that
 * changes. */
static int read_request(const struct prepared_setup *prepared, struct request *request,
			struct package *package, struct err *err)
{
	const struct texts *command = request->command;
	struct buf name = BUF_INIT;
	struct hash local = { "" };
	size_t at = 1;

	request->is_python = text_ends(command->v[0], "uvx");
	for (; at < command->n && *command->v[at] == '-'; at++)
		if (read_option(request, &at, err) < 0)
			return -1;
	if (at >= command->n)
		return yaml_fail(command->node, err, "%s is given no package", command->v[0]);
	if (request->main)
		request->program = command->v[at];
	else if (request->is_python)
		name_python_package(request, command->v[at]);
	else
		request->main = command->v[at];
	if (strchr("./", *request->main)) {
		request->main =
			arena_take(request->arena, path_join(command->node->dir, request->main));
		local = digest_stamp(prepared->study, request->main);
	}
	buf_addf(&name, "%d %s %s %s ", request->is_python, request->main, local.hex,
		 request->python ? request->python : "");
	list_join(&name, request->others.v, " ");
	package->first_argument = at + 1;
	package->dir = arena_take(
		request->arena,
		path_real(arena_format(request->arena, "%s/" PACKAGES_FOLDER "/%.12s",
				       prepared->study->runs_dir, hash_text(name.data).hex)));
	buf_release(&name);
	return 0;
}

static int run(const struct request *request, const char *const *words, const char *const *more,
	       struct err *err)
{
	struct strvec argv = STRVEC_INIT;
	int rc;

	strvec_push_all(&argv, words);
	strvec_push_all(&argv, more);
	rc = prepare_run(argv.v, request->command->node, err);
	strvec_release(&argv);
	return rc;
}

/* Without uv, Python's own tools do the same. */
static int install_python(const struct request *request, const char *dir, struct err *err)
{
	const char *uv = arena_take(request->arena, path_which("uv", NULL));
	const char *python = arena_format(request->arena, "%s/bin/python", dir);
	const char *version = request->python ? request->python : "3";

	if (uv ? run(request, LIST(uv, "venv", "--no-project", dir),
		     request->python ? LIST("--python", version) : NULL, err) < 0
	       : run(request,
		     LIST(arena_format(request->arena, "python%s", version), "-m", "venv", dir),
		     NULL, err) < 0)
		return -1;
	return run(request,
		   uv ? LIST(uv, "pip", "install", "--compile-bytecode", "--python", python,
			     request->main)
		      : LIST(python, "-m", "pip", "install", request->main),
		   request->others.v, err);
}

static const char *stamp_of(struct arena *arena, const struct package *package)
{
	return arena_format(arena, "%s.done", package->dir);
}

static int install(const struct request *request, const struct package *package, struct err *err)
{
	const char *dir = package->dir;

	log_note("Fetching %s, which may take minutes", request->main);
	if (fs_remove(dir) < 0)
		return err_sys(err, "cannot clear %s", dir);
	if (fs_mkdir(dir, err) < 0 ||
	    (request->is_python ? install_python(request, dir, err)
				: run(request,
				      LIST("npm", "install", "--no-audit", "--no-fund",
					   "--install-links", "--prefix", dir, request->main),
				      request->others.v, err)) < 0)
		return -1;
	return fs_write(stamp_of(request->arena, package), "", 0, err);
}

/* As npx does: the only program of the package, or the one with its name. */
static const char *program_of(struct arena *arena, const cJSON *manifest)
{
	const char *name = path_base(json_text_or(manifest, "name", ""));
	const cJSON *bin = json_get(manifest, "bin");

	return arena_strdup(arena, cJSON_GetArraySize(bin) == 1 && bin->child->string
					   ? bin->child->string
					   : name);
}

static void find_node_program(struct request *request, struct package *package)
{
	struct arena *arena = request->arena;
	cJSON *own = json_load(arena_format(arena, "%s/package.json", package->dir));
	struct buf versions = BUF_INIT;
	const cJSON *item;

	cJSON_ArrayForEach (item, json_get(own, "dependencies")) {
		cJSON *manifest = json_load(arena_format(arena, "%s/node_modules/%s/package.json",
							 package->dir, item->string));

		buf_separate(&versions, ", ");
		buf_addf(&versions, "%s %s", item->string,
			 json_text_or(manifest, "version", "unknown"));
		if (!request->program)
			request->program = program_of(arena, manifest);
		cJSON_Delete(manifest);
	}
	package->version = arena_take(arena, buf_detach(&versions));
	package->program = arena_format(arena, "%s/node_modules/.bin/%s", package->dir,
					request->program ? request->program : "");
	cJSON_Delete(own);
}

/* Python takes - _ and . in a name for the same. A package from a file or a URL has its program's.
 */
static void find_python_program(const struct request *request, struct package *package)
{
	const char *wanted = strchr(request->main, '/') ? request->program : request->main;
	char *name = arena_format(request->arena, "%.*s ", (int)strcspn(wanted, "@=<>~[ "), wanted);
	struct strvec versions = STRVEC_INIT;
	struct buf text = BUF_INIT;

	for (char *c = name; (c = strpbrk(c, "-."));)
		*c = '_';
	prepare_list_versions(package->dir, &versions);
	for (const char **version = versions.v; *version; version++)
		if (strncasecmp(*version, name, strlen(name)) == 0)
			buf_adds(&text, *version);
	if (!text.len)
		list_join(&text, versions.v, ", ");
	package->version = arena_take(request->arena, buf_detach(&text));
	package->program =
		arena_format(request->arena, "%s/bin/%s", package->dir, request->program);
	strvec_release(&versions);
}

static int fetch(struct request *request, struct package *package, struct err *err)
{
	if (!fs_exists(stamp_of(request->arena, package)) && install(request, package, err) < 0)
		return -1;
	if (request->is_python)
		find_python_program(request, package);
	else
		find_node_program(request, package);
	if (fs_is_file(package->program))
		return 0;
	err_set(err, ERR_MISSING, "%s has no program named '%s'", request->main,
		path_base(package->program));
	return yaml_blame(request->command->node, err);
}

/* Returns 1 if some package is still to be fetched, which with `may_fetch` none is. */
static int go_through(struct prepared_setup *prepared, bool may_fetch, struct err *err)
{
	const struct setup *setup = prepared->setup;
	int rc = 0;

	prepared->packages =
		arena_alloc(&prepared->arena, setup->server_count, sizeof(*prepared->packages));
	for (size_t i = 0; rc == 0 && i < setup->server_count; i++) {
		struct request request = { &setup->servers[i].command, .others = STRVEC_INIT,
					   .arena = &prepared->arena };
		struct package *package = &prepared->packages[i];

		if (!package_is_asked(&setup->servers[i]))
			continue;
		rc = read_request(prepared, &request, package, err);
		if (rc == 0)
			rc = may_fetch ? fetch(&request, package, err)
				       : !fs_exists(stamp_of(request.arena, package));
		strvec_release(&request.others);
	}
	return rc;
}

bool packages_are_fetched(struct prepared_setup *prepared)
{
	struct err told_later;

	return prepared->fingerprint.inputs || go_through(prepared, false, &told_later) <= 0;
}

int packages_fetch(struct prepared_setup *prepared, struct err *err)
{
	return go_through(prepared, true, err);
}
