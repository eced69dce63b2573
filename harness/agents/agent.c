#include "harness/agents/agent.h"

#include <stdlib.h>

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
	event = json_parse(line, len);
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

int agent_check_skill_tool(const struct prepared_setup *prepared, struct err *err)
{
	const struct texts *tools = &prepared->agent.tools;

	if (!prepared->skill_count || !tools->v || list_has(tools->v, "Skill"))
		return 0;
	return yaml_fail(tools->node, err, "the set-up '%s' has skills, so 'tools' needs Skill",
			 prepared->setup->name);
}

const char *launch_mcp_config(struct launch *launch, struct err *err)
{
	struct buf text = BUF_INIT;
	const char *path;

	json_print(&text, launch->mcp);
	path = sandbox_put(launch->box, SANDBOX_HOME, ".config/servers.json", text.data, text.len,
			   false, err);
	buf_release(&text);
	return path;
}

int launch_skills(struct launch *launch, const char *dir, struct err *err)
{
	const struct prepared_setup *prepared = launch->prepared;

	for (size_t i = 0; i < prepared->skill_count; i++) {
		char *name = xformat("%s/%s", dir, prepared->skills[i].name);
		const char *path = sandbox_copy(launch->box, SANDBOX_HOME, name,
						prepared->skills[i].path, false, err);

		free(name);
		if (!path)
			return -1;
	}
	return 0;
}
