/* A prepared set-up's third stage: its variables, files, network and login. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/credential.h"
#include "core/util/json.h"
#include "core/util/pattern.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/relay/relay.h"
#include "harness/setup/hooks.h"
#include "harness/setup/other_tools.h"
#include "harness/setup/packages.h"
#include "harness/setup/program_files.h"
#include "harness/setup/setup_box.h"

static const char *expand(struct prepared_setup *prepared, const struct yaml *node,
			  const char *text, struct err *err)
{
	struct buf out = BUF_INIT;
	int rc = setup_expand(prepared, node, text, &out, err);
	const char *kept = arena_take(&prepared->arena, buf_detach(&out));

	return rc < 0 ? NULL : kept;
}

/* As expand, for a text in which a variable may hold a secret. */
static const char *expand_secretly(struct prepared_setup *prepared, const struct yaml *node,
				   const char *text, struct err *err)
{
	secrets_add_variables(&prepared->secrets, text, prepared->study->root);
	return expand(prepared, node, text, err);
}

static struct relay_policy *policy(struct access *access)
{
	if (!access->policy)
		access->policy = relay_policy_new();
	return access->policy;
}

static int add_read(struct prepared_setup *prepared, const struct texts *read,
		    struct mounts *mounts, struct err *err)
{
	for (size_t i = 0; i < read->n; i++) {
		const char *path = expand(prepared, read->node, read->v[i], err);

		if (!path)
			return -1;
		path = arena_take(&prepared->arena, path_join(read->node->dir, path));
		/* A link is shown under both names, for programs that resolve it. */
		if (mounts_add(mounts, arena_take(&prepared->arena, path_real(path)), err) < 0 ||
		    (!strstr(path, "/.") && mounts_add(mounts, path, err) < 0))
			return yaml_blame(read->node, err);
	}
	return 0;
}

static int add_reach(struct prepared_setup *prepared, const struct reach *reach,
		     struct access *access, struct err *err)
{
	for (size_t i = 0; i < reach->network.n; i++) {
		const char *entry = expand(prepared, reach->network.node, reach->network.v[i], err);

		if (!entry)
			return -1;
		if (relay_policy_allow(policy(access), entry, err) < 0)
			return yaml_blame(reach->network.node, err);
	}
	return add_read(prepared, &reach->read, &access->mounts, err);
}

/* Starts with what the agent and its servers share. */
static int open_access(struct prepared_setup *prepared, struct access *access, struct err *err)
{
	mounts_init(&access->mounts, prepared->study, prepared->guard, prepared->unconfined);
	if (add_reach(prepared, &prepared->study->reach, access, err) < 0)
		return -1;
	/* What every set-up gets is no reason to let this one have another's tool. */
	strvec_release(&access->mounts.asked);
	if (prepared->tools_dir && mounts_add(&access->mounts, prepared->tools_dir, err) < 0)
		return -1;
	return add_reach(prepared, &prepared->setup->reach, access, err);
}

static void close_access(const struct prepared_setup *prepared, struct access *access)
{
	other_tools_withhold(prepared->setup, &access->mounts);
	strvec_sort(&access->mounts.withheld);
}

/* Expands a command, mounts the files that it names, and appends it as the sandbox sees it. */
static int add_command(struct prepared_setup *prepared, const struct texts *command, size_t from,
		       struct mounts *mounts, struct strvec *argv, struct err *err)
{
	for (size_t i = from; i < command->n; i++) {
		const char *word = expand_secretly(prepared, command->node, command->v[i], err),
			   *file;
		int rc = 0;

		if (!word)
			return -1;
		file = arena_take(&prepared->arena,
				  mounts_locate(word, command->node->dir, i == 0));
		if (i == 0 && !file && !text_same(word, "{target}"))
			rc = err_set(err, ERR_MISSING, "cannot find the program '%s'", word);
		else if (i == 0 && file && access(file, X_OK) != 0)
			rc = err_set(err, ERR_MISSING, "%s is not executable; try chmod +x",
				     path_shown(file));
		else if (file)
			rc = mounts_add_file(mounts, file, argv, err);
		else
			strvec_push(argv, word);
		if (rc < 0)
			return yaml_blame(command->node, err);
	}
	return 0;
}

static int add_pairs(struct prepared_setup *prepared, const struct yaml *pairs, cJSON *object,
		     struct err *err)
{
	for (size_t i = 0; pairs && i < pairs->count; i++) {
		const struct yaml *pair = &pairs->items[i];
		const char *value = expand_secretly(prepared, pair, pair->text, err);

		if (!value)
			return -1;
		json_add_text(object, pair->name, value);
		if (credential_is_spelt_out(pair->name, pair->text))
			secrets_add(&prepared->secrets, value);
	}
	return 0;
}

static int add_http_server(struct prepared_setup *prepared, const struct mcp_server *server,
			   struct prepared_server *ready, struct err *err)
{
	const char *url = expand_secretly(prepared, server->node, server->url, err);

	if (!url)
		return -1;
	if (relay_policy_allow_url(policy(&ready->access), url, err) < 0)
		return yaml_blame(server->node, err);
	json_add_text(ready->config, "url", url);
	json_add_bool(ready->config, "sse", server->is_sse);
	return add_pairs(prepared, server->headers, json_add_object(ready->config, "headers"), err);
}

/* The program is one that was fetched, one of a plugin's, or one of the machine's. */
static int add_server_command(struct prepared_setup *prepared, const struct mcp_server *server,
			      struct mounts *mounts, struct strvec *argv, struct err *err)
{
	const struct package *package = &prepared->packages[server - prepared->setup->servers];
	const char *first = server->command.v[0];
	size_t from = package->first_argument;
	int rc = 0;

	if (package->dir) {
		rc = mounts_add(mounts, package->dir, err);
		if (rc == 0 &&
		    fs_exists(arena_format(&prepared->arena, "%s/pyvenv.cfg", package->dir)))
			rc = mounts_add_program(
				mounts,
				arena_format(&prepared->arena, "%s/bin/python", package->dir),
				first, err);
		if (rc == 0)
			rc = mounts_add_file(mounts, package->program, argv, err);
	} else if (server->plugin && text_starts(first, "{plugin_root}")) {
		rc = mounts_add_interpreter(mounts,
					    arena_format(&prepared->arena, "%s%s",
							 server->plugin->dir,
							 strchr(first, '}') + 1),
					    err);
		strvec_push(argv, server->command.v[from++]);
	}
	return rc < 0 ? yaml_blame(server->node, err)
		      : add_command(prepared, &server->command, from, mounts, argv, err);
}

static int add_stdio_server(struct prepared_setup *prepared, const struct mcp_server *server,
			    struct prepared_server *ready, struct err *err)
{
	struct mounts *mounts = &ready->access.mounts;
	struct strvec argv = STRVEC_INIT, own = STRVEC_INIT;
	size_t shared = mounts->asked.n;
	int rc = add_read(prepared, &server->read, mounts, err);

	strvec_push_all(&own, mounts->asked.v + shared);
	if (rc == 0)
		rc = add_server_command(prepared, server, mounts, &argv, err);
	if (rc == 0) {
		json_add_text(ready->config, "command", argv.v[0]);
		json_add_list(ready->config, "args", argv.v + 1);
		rc = add_pairs(prepared, server->env, json_add_object(ready->config, "env"), err);
		ready->hint = arena_take(&prepared->arena, program_module_hint(argv.v[0]));
	}
	if (rc == 0 && server->writable) {
		program_movable_parts(argv.v, &own);
		if (server->plugin)
			strvec_push(&own, "{plugin_root}");
		json_add_list(ready->config, "copy", own.v);
	}
	strvec_release(&own);
	strvec_release(&argv);
	return rc;
}

static int add_server(struct prepared_setup *prepared, size_t index, struct err *err)
{
	const struct mcp_server *server = &prepared->setup->servers[index];
	struct prepared_server *ready = &prepared->servers[index];

	ready->config = mem_need(cJSON_CreateObject());
	if (open_access(prepared, &ready->access, err) < 0 ||
	    (server->url ? add_http_server : add_stdio_server)(prepared, server, ready, err) < 0)
		return -1;
	close_access(prepared, &ready->access);
	return 0;
}

static int add_program(struct prepared_setup *prepared, struct err *err)
{
	const struct agent_kind *kind = prepared->kind;
	struct mounts *mounts = &prepared->access.mounts;
	const char *file;

	if (prepared->agent.command.n || !kind->program)
		return add_command(prepared, &prepared->agent.command, 0, mounts, &prepared->argv,
				   err);
	file = arena_take(&prepared->arena, path_which(kind->program, NULL));
	if (!file)
		return err_set(err, ERR_MISSING, "there is no %s on the PATH; install it with `%s`",
			       kind->program, kind->install);
	file = arena_take(&prepared->arena, mounts_locate(file, ".", false));
	return mounts_add_file(mounts, file, &prepared->argv, err);
}

static int add_agent(struct prepared_setup *prepared, struct err *err)
{
	const struct agent *agent = &prepared->agent;
	cJSON *env = cJSON_CreateObject();
	int rc = add_pairs(prepared, agent->env, env, err);
	const cJSON *item;

	cJSON_ArrayForEach (item, env)
		strvec_set(&prepared->env, item->string, item->valuestring);
	cJSON_Delete(env);
	prepared->endpoint = prepared->kind->endpoint;
	if (rc == 0 && agent->base_url) {
		prepared->endpoint = expand_secretly(prepared, agent->node, agent->base_url, err);
		rc = prepared->endpoint ? 0 : -1;
	}
	if (rc < 0 || agent_check_kit(prepared, err) < 0 ||
	    (prepared->kind->check && prepared->kind->check(prepared, err) < 0) ||
	    add_program(prepared, err) < 0 || hooks_mount(prepared, err) < 0)
		return -1;
	if (prepared->endpoint &&
	    relay_policy_allow_model(policy(&prepared->access), prepared->endpoint, err) < 0)
		return yaml_blame(agent->node, err);
	close_access(prepared, &prepared->access);
	return 0;
}

/* Asks the CLI in its sandbox, which also shows that it can run there. */
static int find_version(struct prepared_setup *prepared, struct err *err)
{
	struct setup_box *box = setup_box_new(prepared, &(struct box_contents){ 0 }, err);
	struct strvec argv = STRVEC_INIT;
	struct proc_result result;
	const char *version;
	int rc;

	if (!box)
		return -1;
	strvec_push_all(&argv, prepared->argv.v);
	strvec_push(&argv, "--version");
	rc = setup_box_run(box,
			   &(struct proc_spec){ .argv = argv.v, .seconds = 60, .max_output = MIB },
			   &result, err);
	setup_box_free(box);
	version = strpbrk(result.out.data, "0123456789");
	buf_trim(&result.err);
	if (rc == 0 && result.status && !result.out.len)
		rc = err_set(err, ERR_MISSING, "%s does not run in the sandbox: %.1000s",
			     prepared->kind->program,
			     result.err.len ? result.err.data : "it said nothing");
	else if (version && result.out.data[0] != '{')
		prepared->version =
			arena_memdup(&prepared->arena, version, strcspn(version, " \r\n"));
	proc_result_release(&result);
	strvec_release(&argv);
	return rc;
}

int setup_resolve(struct prepared_setup *prepared, struct err *err)
{
	const struct setup *setup = prepared->setup;

	if (prepared->ready)
		return 0;
	if (prepared->servers)
		BUG("a set-up that failed is used again");
	prepared->servers =
		arena_alloc(&prepared->arena, setup->server_count, sizeof(*prepared->servers));
	if (setup_describe(prepared, err) < 0 || kit_stage(prepared, err) < 0 ||
	    open_access(prepared, &prepared->access, err) < 0 || add_agent(prepared, err) < 0)
		return -1;
	for (size_t i = 0; i < setup->server_count; i++)
		if (add_server(prepared, i, err) < 0)
			return -1;
	prepared->watch = arena_alloc(&prepared->arena, setup->watch.n, sizeof(*prepared->watch));
	for (size_t i = 0; i < setup->watch.n; i++)
		if (!(prepared->watch[i] = pattern_new(setup->watch.v[i], 0, err)))
			return -1;
	if (prepared->kind->program && find_version(prepared, err) < 0)
		return -1;
	prepared->ready = true;
	return 0;
}
