#include "harness/agents/agent.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/json.h"
#include "core/util/text.h"

static const struct agent_kind *const kinds[] = {
	&agent_api,
	&agent_claude,
	&agent_codex,
	&agent_command,
};

const struct agent_kind *agent_kind_named(const char *name)
{
	for (size_t i = 0; i < COUNT(kinds); i++)
		if (text_same(kinds[i]->name, name))
			return kinds[i];
	return NULL;
}

const struct agent_kind *agent_reader(const struct agent *agent)
{
	const struct agent_kind *kind = agent_kind_named(agent->kind);

	return kind == &agent_command && !text_same(agent->output, "stream-json") ? NULL : kind;
}

void agent_read_line(const struct agent_kind *kind, struct transcript *t, const char *line,
		     size_t len)
{
	cJSON *event;

	if (!kind) {
		transcript_plain(t, line, len);
		transcript_plain(t, "\n", 1);
		return;
	}
	event = json_parse_exact(line, len);
	if (cJSON_IsObject(event))
		kind->read_event(t, event);
	cJSON_Delete(event);
}

int agent_find_key(struct prepared_setup *prepared, const char *usual, struct err *err)
{
	const char *name = prepared->agent.key_env || prepared->agent.base_url
				   ? prepared->agent.key_env
				   : usual;

	if (!name || secrets_find_credential(&prepared->secrets, LIST(name)))
		return 0;
	return err_set(err, ERR_MISSING, "the agent's key is not set; export it as %s", name);
}

static bool is_ever_asked(const struct prepared_setup *prepared, const struct skill *skill)
{
	const struct study *study = prepared->study;

	for (size_t i = 0; i < study->question_count; i++)
		if (kit_skill_asked(&prepared->kit, study_prompt_text(study, &study->questions[i],
								      prepared->setup)) == skill)
			return true;
	return false;
}

/* A plugin may well have some skills that only people call, but not only such. */
int agent_check_kit(const struct prepared_setup *prepared, struct err *err)
{
	const struct setup *setup = prepared->setup;
	const struct kit *kit = &prepared->kit;
	const struct skill *unreached = NULL;
	bool reached = setup->server_count || setup->has_subagents;

	if (setup->plugin_count && !prepared->kind->takes_plugins)
		return yaml_fail(setup->plugins->node, err,
				 "an agent of kind %s cannot take 'plugins'", prepared->kind->name);
	for (size_t i = 0; i < kit->plugin_count; i++)
		for (const char **name = kit->plugins[i].files.names.v; *name; name++)
			reached |= text_starts(*name, "hooks/") || text_starts(*name, "commands/");
	for (const struct skill *skill = kit->skills;
	     prepared->kind->takes_commands && skill < kit->skills + kit->skill_count; skill++) {
		if (!skill->about.is_manual || is_ever_asked(prepared, skill))
			reached = true;
		else if (!unreached || !unreached->folder)
			unreached = skill;
	}
	if (unreached && (unreached->folder || !reached))
		return yaml_fail(
			setup->node, err,
			"the model never sees the skill '%s', which has disable-model-invocation; "
			"start the set-up's prompt with /%s, or leave the skill out",
			unreached->name, unreached->name);
	return 0;
}

int agent_check_skill_tool(const struct prepared_setup *prepared, struct err *err)
{
	const struct texts *tools = &prepared->agent.tools;

	if (!prepared->setup->skills.n || !tools->v || list_has(tools->v, "Skill"))
		return 0;
	return yaml_fail(tools->node, err, "the set-up '%s' has skills, so 'tools' needs Skill",
			 prepared->setup->name);
}

const char *launch_put(struct launch *launch, const char *name, const char *text, struct err *err)
{
	return sandbox_put(launch->box, SANDBOX_HOME, name, text, strlen(text), false, err);
}

int launch_key_file(struct launch *launch, struct err *err)
{
	const char *key = launch->prepared->secrets.credential;

	launch->has_key_file = true;
	return !key || launch_put(launch, AGENT_KEY_FILE, key, err) ? 0 : -1;
}

const char *launch_mcp_config(struct launch *launch, struct err *err)
{
	struct buf text = BUF_INIT;
	const char *path;

	json_print(&text, launch->mcp);
	path = launch_put(launch, ".config/servers.json", text.data, err);
	buf_release(&text);
	return path;
}

int launch_skills(struct launch *launch, const char *dir, struct err *err)
{
	const struct kit *kit = &launch->prepared->kit;

	for (size_t i = 0; i < kit->folder_count; i++) {
		char *name = xformat("%s/%s", dir, kit->skill_folders[i].name);
		const char *path = sandbox_copy(launch->box, SANDBOX_HOME, name,
						kit->skill_folders[i].copy, false, err);

		free(name);
		if (!path)
			return -1;
	}
	return 0;
}
