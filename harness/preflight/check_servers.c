#include "harness/preflight/check_servers.h"

#include "core/util/log.h"
#include "harness/agents/agent.h"

/* A run shows by itself that a server is missing, but not that it is useless; and a held-out run
 * must not be the one that shows it. */
static bool needs_probe(const struct prepared_setup *prepared, bool heldout)
{
	bool checks = agent_reader(&prepared->agent) && prepared->kind->checks_servers;

	for (size_t i = 0; i < prepared->setup->server_count; i++)
		if (heldout || !checks || prepared->setup->servers[i].probe ||
		    prepared->setup->servers[i].tools)
			return true;
	return false;
}

int check_servers(struct workspace *workspace, const struct job *job, bool heldout, struct err *err)
{
	(void)workspace;
	if (!needs_probe(job->prepared, heldout))
		return 0;
	log_note("Probing the set-up '%s'", job->prepared->setup->name);
	return setup_probe(job->prepared, job->target, NULL, err);
}
