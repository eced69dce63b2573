/* A prepared set-up's first two stages, and the questions that adapters ask of it. */
#include "harness/setup/prepared_setup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "core/util/pattern.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/relay/relay.h"
#include "harness/setup/fingerprint.h"
#include "harness/setup/prepare.h"

#define MASK "[masked]"

struct prepared_setup *setup_new(const struct study *study, const struct setup *setup,
				 bool unconfined)
{
	struct prepared_setup *prepared = xmalloc(sizeof(*prepared));

	*prepared = (struct prepared_setup){
		study,        setup,         agent_kind_named(setup->agent.kind),
		setup->agent, setup->limits, unconfined
	};
	prepared->argv = prepared->env = prepared->secrets = STRVEC_INIT;
	prepared->tools_dir = prepare_dir(study, setup, &prepared->arena);
	mounts_init(&prepared->mounts, study, prepared->tools_dir, unconfined);
	return prepared;
}

void setup_free(struct prepared_setup *prepared)
{
	if (!prepared)
		return;
	for (size_t i = 0; prepared->watch && i < prepared->setup->watch.n; i++)
		pattern_free(prepared->watch[i]);
	if (prepared->policy)
		relay_policy_free(prepared->policy);
	mounts_release(&prepared->mounts);
	strvec_release(&prepared->secrets);
	strvec_release(&prepared->env);
	strvec_release(&prepared->argv);
	cJSON_Delete(prepared->mcp);
	cJSON_Delete(prepared->inputs);
	free(prepared->watched_paths);
	arena_release(&prepared->arena);
	free(prepared);
}

int setup_expand(const struct prepared_setup *prepared, const struct yaml *node, const char *text,
		 struct buf *out, struct err *err)
{
	if (!prepared->tools_dir && strstr(text, "{tools}"))
		return yaml_fail(node, err, "{tools} is empty, as the set-up '%s' has no 'prepare'",
				 prepared->setup->name);
	if (expand_all(out, text, prepared->tools_dir ? LIST("tools", prepared->tools_dir) : NULL,
		       err) < 0)
		return yaml_blame(node, err);
	return 0;
}

static int find_skill(struct prepared_setup *prepared, const char *text, struct skill *skill,
		      struct err *err)
{
	const struct yaml *node = prepared->setup->skills.node;
	struct buf word = BUF_INIT;
	int rc = setup_expand(prepared, node, text, &word, err);
	char *path = arena_take(&prepared->arena, path_join(node->dir, word.data));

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
	if (prepared->tools_dir && path_within(skill->path, prepared->tools_dir))
		return 0;
	return mounts_guard(prepared->study, skill->path, err) < 0 ? yaml_blame(node, err) : 0;
}

const char *setup_changed(const struct prepared_setup *prepared)
{
	for (size_t i = 0; i < prepared->watched_path_count; i++)
		if (fs_stamp(prepared->watched_paths[i].path) != prepared->watched_paths[i].stamp)
			return prepared->watched_paths[i].path;
	return NULL;
}

int setup_describe(struct prepared_setup *prepared, struct err *err)
{
	const struct texts *skills = &prepared->setup->skills;

	if (prepared->inputs)
		return 0;
	if (prepare_tools(prepared, err) < 0)
		return -1;
	prepared->skills = arena_alloc(&prepared->arena, skills->n, sizeof(*prepared->skills));
	for (prepared->skill_count = 0; prepared->skill_count < skills->n; prepared->skill_count++)
		if (find_skill(prepared, skills->v[prepared->skill_count],
			       &prepared->skills[prepared->skill_count], err) < 0)
			return -1;
	prepared->inputs = fingerprint_setup_inputs(prepared, err);
	return prepared->inputs ? 0 : -1;
}

bool setup_is_secret(const char *name)
{
	static const char *const endings[] = { "KEY",        "TOKEN",         "SECRET", "PASSWORD",
					       "CREDENTIAL", "AUTHORIZATION", "COOKIE" };
	char *upper = xstrdup(name);
	bool secret = false;

	for (char *c = upper; *c; c++)
		*c = (char)toupper((unsigned char)*c);
	for (size_t i = 0; i < COUNT(endings); i++)
		secret |= text_ends(upper, endings[i]);
	free(upper);
	return secret;
}

bool setup_credential(struct prepared_setup *prepared, const char *const *names)
{
	for (; *names; names++) {
		const char *given = prepared->made_up_credential ? prepared->made_up_credential
								 : getenv(*names);
		struct buf value = BUF_INIT;

		buf_adds(&value, given ? given : "");
		buf_trim(&value);
		if (value.len && !prepared->credential) {
			prepared->credential = arena_strdup(&prepared->arena, value.data);
			prepared->credential_name = arena_strdup(&prepared->arena, *names);
		}
		if (value.len >= SETUP_SHORTEST_SECRET)
			strvec_push_new(&prepared->secrets, value.data);
		buf_release(&value);
	}
	return prepared->credential != NULL;
}

void setup_mask(const struct prepared_setup *prepared, struct buf *text)
{
	for (const char **secret = prepared->secrets.v; *secret; secret++) {
		const char *rest = text->data, *end = text->data + text->len, *at;
		struct buf masked = BUF_INIT;

		while ((at = text_find(rest, (size_t)(end - rest), *secret, strlen(*secret)))) {
			buf_add(&masked, rest, (size_t)(at - rest));
			buf_adds(&masked, MASK);
			rest = at + strlen(*secret);
		}
		if (masked.len) {
			buf_add(&masked, rest, (size_t)(end - rest));
			buf_release(text);
			*text = masked;
		}
	}
}

bool setup_serves(const struct prepared_setup *prepared, const char *tool)
{
	if (!text_starts(tool, "mcp__"))
		return false;
	tool += strlen("mcp__");
	for (size_t i = 0; i < prepared->setup->server_count; i++) {
		const char *name = prepared->setup->servers[i].name;

		if (text_starts(tool, name) && text_starts(tool + strlen(name), "__"))
			return true;
	}
	return false;
}

bool setup_watches(const struct prepared_setup *prepared, const char *tool, const char *arguments)
{
	bool watched = setup_serves(prepared, tool);
	struct err ignored;

	for (size_t i = 0; !watched && prepared->watch && i < prepared->setup->watch.n; i++) {
		char *call = xformat("%s %s", tool, arguments ? arguments : "");

		watched =
			pattern_find(prepared->watch[i], tool, strlen(tool), 0, NULL, &ignored) >
				0 ||
			pattern_find(prepared->watch[i], call, strlen(call), 0, NULL, &ignored) > 0;
		free(call);
	}
	return watched;
}

bool setup_is_model(const struct prepared_setup *prepared, const char *model)
{
	const char *asked = prepared->agent.model;
	size_t len = strcspn(asked, "[");

	if (!strpbrk(asked, "0123456789"))
		return strstr(model, asked) != NULL;
	/* A date or a [size] may follow, but not another version. */
	return strncmp(model, asked, len) == 0 &&
	       (!model[len] || model[len] == '[' || text_starts(model + len, "-20"));
}

bool setup_mentions(const struct prepared_setup *prepared, const char *slot)
{
	for (size_t i = 0; i < prepared->argv.n; i++)
		if (strstr(prepared->argv.v[i], slot))
			return true;
	return false;
}
