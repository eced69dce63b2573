/* What adapters and the other stages ask of a prepared set-up. Nothing here changes it. */
#include <stdlib.h>
#include <string.h>

#include "core/study/slots.h"
#include "core/util/pattern.h"
#include "core/util/text.h"
#include "harness/setup/setup_box.h"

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

bool setup_adds_only_kit(const struct prepared_setup *prepared)
{
	const struct setup *setup = prepared->setup, *baseline = prepared->study->setups;
	size_t own_servers = 0;

	for (size_t i = 0; i < setup->server_count; i++) {
		bool shared = false;

		for (size_t j = 0; setup != baseline && j < baseline->server_count; j++)
			shared |= text_same(baseline->servers[j].name, setup->servers[i].name);
		own_servers += !shared && !setup->servers[i].plugin;
	}
	return !own_servers && !setup->watch.n;
}

bool setup_watches(const struct prepared_setup *prepared, const char *tool, const char *arguments)
{
	/* A shell can reach a server too, by the same stand-in as the CLI. */
	bool watched =
		setup_serves(prepared, tool) ||
		(prepared->setup->server_count && strstr(tool, "McpResource")) ||
		(arguments && setup_adds_only_kit(prepared) &&
		 kit_is_called(&prepared->kit, tool, arguments)) ||
		(prepared->setup->server_count && arguments && strstr(arguments, "mcp-connect") &&
		 strstr(arguments, SERVER_ADDRESS_SUFFIX));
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
