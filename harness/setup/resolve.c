/* A prepared set-up's third stage: its variables, files, network and login. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/json.h"
#include "core/util/pattern.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/relay/relay.h"
#include "harness/setup/prepared_setup.h"

static const char *expand(struct prepared_setup *prepared, const struct yaml *node,
			  const char *text, struct err *err)
{
	struct buf out = BUF_INIT;
	int rc = setup_expand(prepared, node, text, &out, err);
	const char *kept = arena_take(&prepared->arena, buf_detach(&out));

	return rc < 0 ? NULL : kept;
}

static struct relay_policy *policy(struct prepared_setup *prepared)
{
	if (!prepared->policy)
		prepared->policy = relay_policy_new();
	return prepared->policy;
}

static int add_reach(struct prepared_setup *prepared, const struct reach *reach, struct err *err)
{
	for (size_t i = 0; i < reach->read.n; i++) {
		const struct yaml *node = reach->read.node;
		const char *path = expand(prepared, node, reach->read.v[i], err);

		if (!path)
			return -1;
		path = arena_take(&prepared->arena, path_join(node->dir, path));
		/* A link is shown under both names, for programs that resolve it. */
		if (mounts_add(&prepared->mounts, arena_take(&prepared->arena, path_real(path)),
			       err) < 0 ||
		    (!strstr(path, "/.") && mounts_add(&prepared->mounts, path, err) < 0))
			return yaml_blame(node, err);
	}
	for (size_t i = 0; i < reach->network.n; i++) {
		const char *entry = expand(prepared, reach->network.node, reach->network.v[i], err);

		if (!entry)
			return -1;
		if (relay_policy_allow(policy(prepared), entry, err) < 0)
			return yaml_blame(reach->network.node, err);
	}
	return 0;
}

/* Expands a command, mounts the files that it names, and appends it as the sandbox sees it. */
static int add_command(struct prepared_setup *prepared, const struct texts *command,
		       struct strvec *argv, struct err *err)
{
	for (size_t i = 0; i < command->n; i++) {
		const char *word = expand(prepared, command->node, command->v[i], err), *file;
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
			rc = mounts_add_file(&prepared->mounts, file, argv, err);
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
		const char *value = expand(prepared, pair, pair->text, err), *secret;

		if (!value)
			return -1;
		json_add_text(object, pair->name, value);
		secret = strrchr(value, ' ') ? strrchr(value, ' ') + 1 : value; /* "Bearer TOKEN" */
		if (secrets_is_secret_name(pair->name))
			secrets_add(&prepared->secrets, secret);
	}
	return 0;
}

static int add_server(struct prepared_setup *prepared, const struct mcp_server *server,
		      cJSON *object, struct err *err)
{
	const struct yaml *node = server->node;
	struct strvec argv = STRVEC_INIT;
	int rc;

	if (server->url) {
		const char *url = expand(prepared, node, server->url, err);

		if (!url)
			return -1;
		if (relay_policy_allow_url(policy(prepared), url, err) < 0)
			return yaml_blame(node, err);
		json_add_text(object, "type", "http");
		json_add_text(object, "url", url);
		return add_pairs(prepared, server->headers, json_add_object(object, "headers"),
				 err);
	}
	rc = add_command(prepared, &server->command, &argv, err);
	if (rc == 0) {
		json_add_text(object, "command", argv.v[0]);
		json_add_list(object, "args", argv.v + 1);
		rc = add_pairs(prepared, server->env, json_add_object(object, "env"), err);
	}
	strvec_release(&argv);
	return rc;
}

static int add_program(struct prepared_setup *prepared, struct err *err)
{
	const struct agent_kind *kind = prepared->kind;
	const char *file;

	if (prepared->agent.command.n || !kind->program)
		return add_command(prepared, &prepared->agent.command, &prepared->argv, err);
	file = arena_take(&prepared->arena, path_which(kind->program, NULL));
	if (!file)
		return err_set(err, ERR_MISSING, "there is no %s on the PATH; install it with `%s`",
			       kind->program, kind->install);
	file = arena_take(&prepared->arena, mounts_locate(file, ".", false));
	return mounts_add_file(&prepared->mounts, file, &prepared->argv, err);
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
	if (rc < 0 ||
	    (agent->base_url &&
	     !(prepared->endpoint = expand(prepared, agent->node, agent->base_url, err))) ||
	    (prepared->kind->check && prepared->kind->check(prepared, err) < 0) ||
	    add_program(prepared, err) < 0)
		return -1;
	if (prepared->endpoint &&
	    relay_policy_allow_url(policy(prepared), prepared->endpoint, err) < 0)
		return yaml_blame(agent->node, err);
	return 0;
}

/* Asks the CLI in its sandbox, which also shows that it can run there. */
static int find_version(struct prepared_setup *prepared, struct err *err)
{
	struct strvec argv = STRVEC_INIT;
	struct proc_result result;
	const char *version;
	int rc;

	strvec_push_all(&argv, prepared->argv.v);
	strvec_push(&argv, "--version");
	rc = setup_run(prepared, setup_sandbox(prepared, NULL, false, err),
		       &(struct proc_spec){ .argv = argv.v, .seconds = 60, .max_output = MIB },
		       &result, err);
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
	cJSON *servers;

	if (prepared->ready)
		return 0;
	if (prepared->mcp)
		BUG("a set-up that failed is used again");
	prepared->mcp = cJSON_CreateObject();
	servers = json_add_object(prepared->mcp, "mcpServers");
	if (setup_describe(prepared, err) < 0 ||
	    (prepared->tools_dir && mounts_add(&prepared->mounts, prepared->tools_dir, err) < 0) ||
	    add_reach(prepared, &prepared->study->reach, err) < 0 ||
	    add_reach(prepared, &setup->reach, err) < 0 || add_agent(prepared, err) < 0)
		return -1;
	for (const struct mcp_server *s = setup->servers; s < setup->servers + setup->server_count;
	     s++)
		if (add_server(prepared, s, json_add_object(servers, s->name), err) < 0)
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
