/* A kit's first two stages, and the questions that adapters ask of it. */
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

struct kit *kit_new(const struct study *study, const struct setup *setup, bool unconfined)
{
	struct kit *kit = xmalloc(sizeof(*kit));

	*kit = (struct kit){ study,        setup,         agent_kind_named(setup->agent.kind),
			     setup->agent, setup->limits, unconfined };
	kit->argv = kit->env = kit->secrets = STRVEC_INIT;
	kit->tools_dir = prepare_dir(study, setup, &kit->arena);
	mounts_init(&kit->mounts, study, kit->tools_dir, unconfined);
	return kit;
}

void kit_free(struct kit *kit)
{
	if (!kit)
		return;
	for (size_t i = 0; kit->watch && i < kit->setup->watch.n; i++)
		pattern_free(kit->watch[i]);
	if (kit->policy)
		relay_policy_free(kit->policy);
	mounts_release(&kit->mounts);
	strvec_release(&kit->secrets);
	strvec_release(&kit->env);
	strvec_release(&kit->argv);
	cJSON_Delete(kit->mcp);
	cJSON_Delete(kit->shape);
	free(kit->sources);
	arena_release(&kit->arena);
	free(kit);
}

int kit_expand(const struct kit *kit, const struct doc *node, const char *text, struct buf *out,
	       struct err *err)
{
	if (!kit->tools_dir && strstr(text, "{tools}"))
		return doc_fail(node, err, "{tools} is empty, as the set-up '%s' has no 'prepare'",
				kit->setup->name);
	if (expand_all(out, text, kit->tools_dir ? LIST("tools", kit->tools_dir) : NULL, err) < 0)
		return doc_blame(node, err);
	return 0;
}

static int find_skill(struct kit *kit, const char *text, struct skill *skill, struct err *err)
{
	const struct doc *node = kit->setup->skills.node;
	struct buf word = BUF_INIT;
	int rc = kit_expand(kit, node, text, &word, err);
	char *path = arena_take(&kit->arena, path_join(node->dir, word.data));

	buf_release(&word);
	while (path[1] && text_ends(path, "/"))
		path[strlen(path) - 1] = '\0';
	skill->name = path_base(path);
	skill->path = arena_take(&kit->arena, path_real(path));
	if (rc < 0)
		return -1;
	if (!fs_is_file(arena_format(&kit->arena, "%s/SKILL.md", path))) {
		err_set(err, ERR_MISSING, "the skill %s is no folder with a SKILL.md",
			path_shown(path));
		return doc_blame(node, err);
	}
	for (const struct skill *other = kit->skills; other < skill; other++)
		if (strcmp(other->name, skill->name) == 0)
			return doc_fail(node, err, "two skills are named '%s'", skill->name);
	if (kit->tools_dir && path_within(skill->path, kit->tools_dir))
		return 0;
	return mounts_guard(kit->study, skill->path, err) < 0 ? doc_blame(node, err) : 0;
}

const char *kit_changed(const struct kit *kit)
{
	for (size_t i = 0; i < kit->source_count; i++)
		if (fs_stamp(kit->sources[i].path) != kit->sources[i].stamp)
			return kit->sources[i].path;
	return NULL;
}

int kit_describe(struct kit *kit, struct err *err)
{
	const struct texts *skills = &kit->setup->skills;

	if (kit->shape)
		return 0;
	if (prepare_tools(kit, err) < 0)
		return -1;
	kit->skills = arena_alloc(&kit->arena, skills->n, sizeof(*kit->skills));
	for (kit->skill_count = 0; kit->skill_count < skills->n; kit->skill_count++)
		if (find_skill(kit, skills->v[kit->skill_count], &kit->skills[kit->skill_count],
			       err) < 0)
			return -1;
	kit->shape = shape_of_setup(kit, err);
	return kit->shape ? 0 : -1;
}

bool kit_is_secret(const char *name)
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

bool kit_credential(struct kit *kit, const char *const *names)
{
	for (; *names; names++) {
		const char *given =
			kit->made_up_credential ? kit->made_up_credential : getenv(*names);
		struct buf value = BUF_INIT;

		buf_adds(&value, given ? given : "");
		buf_trim(&value);
		if (value.len && !kit->credential) {
			kit->credential = arena_strdup(&kit->arena, value.data);
			kit->credential_name = arena_strdup(&kit->arena, *names);
		}
		if (value.len >= KIT_SHORTEST_SECRET)
			strvec_push_new(&kit->secrets, value.data);
		buf_release(&value);
	}
	return kit->credential != NULL;
}

void kit_mask(const struct kit *kit, struct buf *text)
{
	for (const char **secret = kit->secrets.v; *secret; secret++) {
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

bool kit_serves(const struct kit *kit, const char *tool)
{
	if (!text_starts(tool, "mcp__"))
		return false;
	tool += strlen("mcp__");
	for (size_t i = 0; i < kit->setup->server_count; i++) {
		const char *name = kit->setup->servers[i].name;

		if (text_starts(tool, name) && text_starts(tool + strlen(name), "__"))
			return true;
	}
	return false;
}

bool kit_watches(const struct kit *kit, const char *tool, const char *arguments)
{
	bool watched = kit_serves(kit, tool);
	struct err ignored;

	for (size_t i = 0; !watched && kit->watch && i < kit->setup->watch.n; i++) {
		char *call = xformat("%s %s", tool, arguments ? arguments : "");

		watched = pattern_find(kit->watch[i], tool, strlen(tool), 0, NULL, &ignored) > 0 ||
			  pattern_find(kit->watch[i], call, strlen(call), 0, NULL, &ignored) > 0;
		free(call);
	}
	return watched;
}

bool kit_is_model(const struct kit *kit, const char *model)
{
	const char *asked = kit->agent.model;
	size_t len = strcspn(asked, "[");

	if (!strpbrk(asked, "0123456789"))
		return strstr(model, asked) != NULL;
	/* A date or a [size] may follow, but not another version. */
	return strncmp(model, asked, len) == 0 &&
	       (!model[len] || model[len] == '[' || text_starts(model + len, "-20"));
}

bool kit_mentions(const struct kit *kit, const char *slot)
{
	for (size_t i = 0; i < kit->argv.n; i++)
		if (strstr(kit->argv.v[i], slot))
			return true;
	return false;
}
