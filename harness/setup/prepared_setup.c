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
		access_release(&prepared->servers[i].access);
	}
	access_release(&prepared->access);
	guard_free(prepared->guard);
	secrets_release(&prepared->secrets);
	strvec_release(&prepared->env);
	strvec_release(&prepared->argv);
	fingerprint_release(&prepared->fingerprint);
	arena_release(&prepared->arena);
	free(prepared);
}

static int find_skill(struct prepared_setup *prepared, const char *text, struct skill *skill,
		      struct err *err)
{
	const struct yaml *node = prepared->setup->skills.node;
	struct buf word = BUF_INIT;
	int rc = setup_expand(prepared, node, text, &word, err);
	char *path = arena_take(&prepared->arena, path_join(node->dir, word.data));
	struct err unreadable;

	buf_release(&word);
	while (path[1] && text_ends(path, "/"))
		path[strlen(path) - 1] = '\0';
	skill->name = path_base(path);
	skill->path = arena_take(&prepared->arena, path_real(path));
	if (rc < 0)
		return -1;
	if (!fs_is_file(arena_format(&prepared->arena, "%s/SKILL.md", path))) {
		err_set(err, ERR_MISSING, "the skill %s is no folder with a SKILL.md",
			path_shown(path));
		return yaml_blame(node, err);
	}
	for (const struct skill *other = prepared->skills; other < skill; other++)
		if (strcmp(other->name, skill->name) == 0)
			return yaml_fail(node, err, "two skills are named '%s'", skill->name);
	/* What a skill says of itself is only reported, so a file that is not text is no fault. */
	skill_file_about(skill->path, &prepared->arena, &skill->about, &unreadable);
	return guard_copy(prepared->guard, skill->path, NULL, err) < 0 ? yaml_blame(node, err) : 0;
}

int setup_describe(struct prepared_setup *prepared, struct err *err)
{
	const struct texts *skills = &prepared->setup->skills;

	if (prepared->fingerprint.inputs)
		return 0;
	if (!prepared->guard)
		prepared->guard = guard_new(prepared->study, prepared->tools_dir);
	if (prepare_tools(prepared, err) < 0)
		return -1;
	prepared->skills = arena_alloc(&prepared->arena, skills->n, sizeof(*prepared->skills));
	for (prepared->skill_count = 0; prepared->skill_count < skills->n; prepared->skill_count++)
		if (find_skill(prepared, skills->v[prepared->skill_count],
			       &prepared->skills[prepared->skill_count], err) < 0)
			return -1;
	return fingerprint_take(prepared, err);
}
