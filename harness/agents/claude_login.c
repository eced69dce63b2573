#include "harness/agents/claude_login.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "harness/relay/relay.h"

#define TOKEN "CLAUDE_CODE_OAUTH_TOKEN"
#define KEY "ANTHROPIC_API_KEY"
#define GATEWAY_TOKEN "ANTHROPIC_AUTH_TOKEN"

static bool is_set(const char *name)
{
	const char *value = getenv(name);

	return value && *value && !text_same(value, "0") && !text_same(value, "false");
}

/* The user's own `claude` goes elsewhere, so their credential may be for that place alone. */
static int check_intent(const struct agent *agent, struct err *err)
{
	static const char *const detours[][2] = {
		{ "ANTHROPIC_BASE_URL", "base_url: \"${ANTHROPIC_BASE_URL}\"" },
		{ "CLAUDE_CODE_USE_BEDROCK", "provider: bedrock, and a region" },
		{ "CLAUDE_CODE_USE_VERTEX", "provider: vertex, a region and a project" },
		{ "CLAUDE_CODE_USE_FOUNDRY", "its base_url and key_env" },
	};

	for (size_t i = 0;
	     !agent->base_url && !agent->provider && i < sizeof(detours) / sizeof(*detours); i++)
		if (is_set(detours[i][0]))
			return err_set(err, ERR_MISSING,
				       "%s is set, but the study does not use it; unset it, or "
				       "give the agent %s",
				       detours[i][0], detours[i][1]);
	return 0;
}

/* The CLI adds /v1 itself, but for Vertex. */
static const char *endpoint_of(struct prepared_setup *prepared)
{
	const struct agent *agent = &prepared->agent;
	bool is_vertex = text_same(agent->provider, "vertex"),
	     is_global = text_same(agent->region, "global");
	char *url = arena_strdup(&prepared->arena, prepared->endpoint);

	if (is_vertex && !agent->base_url)
		url = arena_format(&prepared->arena, "https://%s%saiplatform.googleapis.com",
				   is_global ? "" : agent->region, is_global ? "" : "-");
	else if (agent->provider && !agent->base_url)
		url = arena_format(&prepared->arena, "https://bedrock-runtime.%s.amazonaws.com",
				   agent->region);
	for (const char *const *end = LIST("/", "/v1/messages", "/v1"); *end; end++)
		if (text_ends(url, *end))
			url[strlen(url) - strlen(*end)] = '\0';
	return is_vertex ? arena_format(&prepared->arena, "%s/v1", url) : url;
}

static int find_cloud_login(struct prepared_setup *prepared, struct err *err)
{
	bool is_vertex = text_same(prepared->agent.provider, "vertex");
	const char *name = prepared->agent.key_env ? prepared->agent.key_env
			   : is_vertex             ? "CLOUDSDK_AUTH_ACCESS_TOKEN"
						   : "AWS_BEARER_TOKEN_BEDROCK";

	if (secrets_find_credential(&prepared->secrets, LIST(name)))
		return 0;
	return err_set(err, ERR_MISSING, "there is no login for %s; export %s as %s",
		       prepared->agent.provider,
		       is_vertex ? "the token from `gcloud auth print-access-token`"
				 : "a Bedrock API key",
		       name);
}

int claude_login_find(struct prepared_setup *prepared, struct err *err)
{
	const struct agent *agent = &prepared->agent;
	struct secrets *secrets = &prepared->secrets;
	bool is_foreign = !path_within(prepared->endpoint, agent_claude.endpoint) &&
			  !relay_is_loopback_url(prepared->endpoint);

	if (check_intent(agent, err) < 0)
		return -1;
	prepared->endpoint = endpoint_of(prepared);
	if (agent->base_url && !agent->key_env && !secrets->made_up_credential &&
	    is_set(GATEWAY_TOKEN) && (is_foreign || (!is_set(TOKEN) && !is_set(KEY))))
		return err_set(
			err, ERR_MISSING,
			"to send your gateway its token, give the agent key_env: " GATEWAY_TOKEN);
	/* The CLI needs a key to start, so another's service gets one that is no secret. */
	if (!agent->key_env && is_foreign)
		secrets->made_up_credential = "none";
	if (agent->provider)
		return find_cloud_login(prepared, err);
	/* The plan comes first: left to itself, the CLI would silently bill the key. */
	if (secrets_find_credential(secrets,
				    agent->key_env ? LIST(agent->key_env) : LIST(TOKEN, KEY)))
		return 0;
	return err_set(err, ERR_MISSING,
		       "there is no login for claude. With a Pro or Max plan, run `claude "
		       "setup-token` and export its token as " TOKEN "; or export a key as %s",
		       agent->key_env ? agent->key_env : KEY);
}

/* With its own logins skipped, the CLI sends either cloud the key as a bearer token. */
static void set_service(struct launch *launch)
{
	const struct prepared_setup *prepared = launch->prepared;
	const struct agent *agent = &prepared->agent;
	struct strvec *env = &launch->env;

	if (text_same(agent->provider, "bedrock")) {
		strvec_push_all(env,
				LIST("CLAUDE_CODE_USE_BEDROCK=1", "CLAUDE_CODE_SKIP_BEDROCK_AUTH=1",
				     "AWS_EC2_METADATA_DISABLED=true"));
		strvec_set(env, "AWS_REGION", agent->region);
		strvec_set(env, "ANTHROPIC_BEDROCK_BASE_URL", prepared->endpoint);
	} else if (agent->provider) {
		strvec_push_all(env,
				LIST("CLAUDE_CODE_USE_VERTEX=1", "CLAUDE_CODE_SKIP_VERTEX_AUTH=1"));
		strvec_set(env, "CLOUD_ML_REGION", agent->region);
		strvec_set(env, "ANTHROPIC_VERTEX_PROJECT_ID", agent->project);
		strvec_set(env, "ANTHROPIC_VERTEX_BASE_URL", prepared->endpoint);
	} else if (agent->base_url) {
		strvec_set(env, "ANTHROPIC_BASE_URL", prepared->endpoint);
	}
}

/* Only a helper's key is sent as a bearer token too, which is what gateways take. */
int claude_login_configure(struct launch *launch, cJSON *settings, struct err *err)
{
	const struct prepared_setup *prepared = launch->prepared;
	const char *name = prepared->secrets.credential_name;

	set_service(launch);
	if (!prepared->agent.provider &&
	    (text_same(name, TOKEN) || path_within(prepared->endpoint, agent_claude.endpoint) ||
	     !prepared->agent.key_env)) {
		strvec_set(&launch->env,
			   text_same(name, TOKEN) ? TOKEN "_FILE_DESCRIPTOR"
						  : "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR",
			   AGENT_CREDENTIAL_FD);
		return 0;
	}
	json_add_text(settings, "apiKeyHelper", AGENT_READ_KEY_ONCE);
	strvec_set(&launch->env, "CLAUDE_CODE_API_KEY_HELPER_TTL_MS", "2000000000");
	return launch_key_file(launch, err);
}
