/* A prepared set-up's first two stages: setup_new and setup_describe. */
#include "harness/setup/prepared_setup.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/pattern.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/relay/relay.h"
#include "harness/setup/fingerprint.h"
#include "harness/setup/guard.h"
#include "harness/setup/packages.h"
#include "harness/setup/prepare.h"

struct prepared_setup *setup_new(const struct study *study, const struct setup *setup,
				 bool unconfined)
{
	struct prepared_setup *prepared = xmalloc(sizeof(*prepared));

	*prepared = (struct prepared_setup){
		.study = study,
		.setup = setup,
		.kind = agent_kind_named(setup->agent.kind),
		.agent = setup->agent,
		.limits = setup->limits,
		.unconfined = unconfined,
		.argv = STRVEC_INIT,
		.env = STRVEC_INIT,
		.secrets = SECRETS_INIT,
	};
	prepared->tools_dir = prepare_dir(study, setup, &prepared->arena);
	return prepared;
}

static void access_release(struct access *access)
{
	if (access->policy)
		relay_policy_free(access->policy);
	mounts_release(&access->mounts);
}

void setup_free(struct prepared_setup *prepared)
{
	if (!prepared)
		return;
	for (size_t i = 0; prepared->watch && i < prepared->setup->watch.n; i++)
		pattern_free(prepared->watch[i]);
	for (size_t i = 0; prepared->servers && i < prepared->setup->server_count; i++) {
		cJSON_Delete(prepared->servers[i].config);
		cJSON_Delete(prepared->servers[i].listed);
		access_release(&prepared->servers[i].access);
	}
	access_release(&prepared->access);
	kit_release(&prepared->kit);
	guard_free(prepared->guard);
	secrets_release(&prepared->secrets);
	strvec_release(&prepared->env);
	strvec_release(&prepared->argv);
	fingerprint_release(&prepared->fingerprint);
	arena_release(&prepared->arena);
	free(prepared);
}

int setup_describe(struct prepared_setup *prepared, struct err *err)
{
	if (prepared->fingerprint.inputs)
		return 0;
	if (!prepared->guard)
		prepared->guard = guard_new(prepared->study, prepared->tools_dir);
	if (prepare_tools(prepared, err) < 0 || packages_fetch(prepared, err) < 0 ||
	    kit_find(prepared, err) < 0)
		return -1;
	return fingerprint_take(prepared, err);
}
