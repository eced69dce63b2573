/* A kit's third stage: its variables, files, network and login. */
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

static const char *expand(struct kit *kit, const struct doc *node, const char *text,
			  struct err *err)
{
	struct buf out = BUF_INIT;
	int rc = kit_expand(kit, node, text, &out, err);
	const char *kept = arena_take(&kit->arena, buf_detach(&out));

	return rc < 0 ? NULL : kept;
}

static struct relay_policy *policy(struct kit *kit)
{
	if (!kit->policy)
		kit->policy = relay_policy_new();
	return kit->policy;
}

static int add_reach(struct kit *kit, const struct reach *reach, struct err *err)
{
	for (size_t i = 0; i < reach->read.n; i++) {
		const struct doc *node = reach->read.node;
		const char *path = expand(kit, node, reach->read.v[i], err);

		if (!path)
			return -1;
		path = arena_take(&kit->arena, path_join(node->dir, path));
		/* A link is shown under both names, for programs that resolve it. */
		if (mounts_add(&kit->mounts, arena_take(&kit->arena, path_real(path)), err) < 0 ||
		    (!strstr(path, "/.") && mounts_add(&kit->mounts, path, err) < 0))
			return doc_blame(node, err);
	}
	for (size_t i = 0; i < reach->network.n; i++) {
		const char *entry = expand(kit, reach->network.node, reach->network.v[i], err);

		if (!entry)
			return -1;
		if (relay_policy_allow(policy(kit), entry, err) < 0)
			return doc_blame(reach->network.node, err);
	}
	return 0;
}

/* Expands a command, mounts the files that it names, and appends it as the sandbox sees it. */
static int add_command(struct kit *kit, const struct texts *command, struct strvec *argv,
		       struct err *err)
{
	for (size_t i = 0; i < command->n; i++) {
		const char *word = expand(kit, command->node, command->v[i], err), *file;
		int rc = 0;

		if (!word)
			return -1;
		file = arena_take(&kit->arena, mounts_locate(word, command->node->dir, i == 0));
		if (i == 0 && !file && !text_same(word, "{target}"))
			rc = err_set(err, ERR_MISSING, "cannot find the program '%s'", word);
		else if (i == 0 && file && access(file, X_OK) != 0)
			rc = err_set(err, ERR_MISSING, "%s is not executable; try chmod +x",
				     path_shown(file));
		else if (file)
			rc = mounts_add_file(&kit->mounts, file, argv, err);
		else
			strvec_push(argv, word);
		if (rc < 0)
			return doc_blame(command->node, err);
	}
	return 0;
}

static int add_pairs(struct kit *kit, const struct doc *pairs, cJSON *object, struct err *err)
{
	for (size_t i = 0; pairs && i < pairs->count; i++) {
		const struct doc *pair = &pairs->items[i];
		const char *value = expand(kit, pair, pair->text, err), *secret;

		if (!value)
			return -1;
		json_add_text(object, pair->name, value);
		secret = strrchr(value, ' ') ? strrchr(value, ' ') + 1 : value; /* "Bearer TOKEN" */
		if (kit_is_secret(pair->name) && strlen(secret) >= KIT_SHORTEST_SECRET)
			strvec_push_new(&kit->secrets, secret);
	}
	return 0;
}

static int add_server(struct kit *kit, const struct mcp_server *server, cJSON *object,
		      struct err *err)
{
	const struct doc *node = server->node;
	struct strvec argv = STRVEC_INIT;
	int rc;

	if (server->url) {
		const char *url = expand(kit, node, server->url, err);

		if (!url)
			return -1;
		if (relay_policy_allow_url(policy(kit), url, err) < 0)
			return doc_blame(node, err);
		json_add_text(object, "type", "http");
		json_add_text(object, "url", url);
		return add_pairs(kit, server->headers, json_add_object(object, "headers"), err);
	}
	rc = add_command(kit, &server->command, &argv, err);
	if (rc == 0) {
		json_add_text(object, "command", argv.v[0]);
		json_add_list(object, "args", argv.v + 1);
		rc = add_pairs(kit, server->env, json_add_object(object, "env"), err);
	}
	strvec_release(&argv);
	return rc;
}

static int add_program(struct kit *kit, struct err *err)
{
	const struct agent_kind *kind = kit->kind;
	const char *file;

	if (kit->agent.command.n || !kind->program)
		return add_command(kit, &kit->agent.command, &kit->argv, err);
	file = arena_take(&kit->arena, path_which(kind->program, NULL));
	if (!file)
		return err_set(err, ERR_MISSING, "there is no %s on the PATH; install it with `%s`",
			       kind->program, kind->install);
	file = arena_take(&kit->arena, mounts_locate(file, ".", false));
	return mounts_add_file(&kit->mounts, file, &kit->argv, err);
}

static int add_agent(struct kit *kit, struct err *err)
{
	const struct agent *agent = &kit->agent;
	cJSON *env = cJSON_CreateObject();
	int rc = add_pairs(kit, agent->env, env, err);
	const cJSON *item;

	cJSON_ArrayForEach (item, env)
		strvec_set(&kit->env, item->string, item->valuestring);
	cJSON_Delete(env);
	kit->endpoint = kit->kind->endpoint;
	if (rc < 0 ||
	    (agent->base_url &&
	     !(kit->endpoint = expand(kit, agent->node, agent->base_url, err))) ||
	    (kit->kind->check && kit->kind->check(kit, err) < 0) || add_program(kit, err) < 0)
		return -1;
	if (kit->endpoint && relay_policy_allow_url(policy(kit), kit->endpoint, err) < 0)
		return doc_blame(agent->node, err);
	return 0;
}

/* Asks the CLI in its sandbox, which also shows that it can run there. */
static int find_version(struct kit *kit, struct err *err)
{
	struct strvec argv = STRVEC_INIT;
	struct proc_result result;
	const char *version;
	int rc;

	strvec_push_all(&argv, kit->argv.v);
	strvec_push(&argv, "--version");
	rc = kit_run(kit, kit_box(kit, NULL, false, err),
		     &(struct proc_spec){ .argv = argv.v, .seconds = 60, .max_output = MIB },
		     &result, err);
	version = strpbrk(result.out.data, "0123456789");
	buf_trim(&result.err);
	if (rc == 0 && result.status && !result.out.len)
		rc = err_set(err, ERR_MISSING, "%s does not run in the sandbox: %.1000s",
			     kit->kind->program,
			     result.err.len ? result.err.data : "it said nothing");
	else if (version && result.out.data[0] != '{')
		kit->version = arena_memdup(&kit->arena, version, strcspn(version, " \r\n"));
	proc_result_release(&result);
	strvec_release(&argv);
	return rc;
}

int kit_ready(struct kit *kit, struct err *err)
{
	const struct setup *setup = kit->setup;
	cJSON *servers;

	if (kit->ready)
		return 0;
	if (kit->mcp)
		BUG("a kit that failed is used again");
	kit->mcp = cJSON_CreateObject();
	servers = json_add_object(kit->mcp, "mcpServers");
	if (kit_describe(kit, err) < 0 ||
	    (kit->tools_dir && mounts_add(&kit->mounts, kit->tools_dir, err) < 0) ||
	    add_reach(kit, &kit->study->reach, err) < 0 || add_reach(kit, &setup->reach, err) < 0 ||
	    add_agent(kit, err) < 0)
		return -1;
	for (const struct mcp_server *s = setup->servers; s < setup->servers + setup->server_count;
	     s++)
		if (add_server(kit, s, json_add_object(servers, s->name), err) < 0)
			return -1;
	kit->watch = arena_alloc(&kit->arena, setup->watch.n, sizeof(*kit->watch));
	for (size_t i = 0; i < setup->watch.n; i++)
		if (!(kit->watch[i] = pattern_new(setup->watch.v[i], 0, err)))
			return -1;
	if (kit->kind->program && find_version(kit, err) < 0)
		return -1;
	kit->ready = true;
	return 0;
}
