/* Any output, read as each kind of agent's, ends in an outcome and an answer that is valid text. */
#include <string.h>

#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/run/finish.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_as(const struct agent *agent, const char *rest, const char *end)
{
	struct mcp_server server = { .name = "mini" };
	struct prepared_server probed = { 0 };
	struct setup setup = { .agent = *agent, .servers = &server, .server_count = 1 };
	const struct study study = { .setups = &setup, .setup_count = 1 };
	const struct prepared_setup prepared = { .setup = &setup,
						 .study = &study,
						 .agent = *agent,
						 .servers = &probed,
						 .kind = agent_kind_named(agent->kind) };
	const struct question question = { 0 };
	struct transcript t;

	transcript_init(&t, &prepared, NULL, 1);
	t.question = &question;
	while (rest < end) {
		const char *feed = memchr(rest, '\n', (size_t)(end - rest));

		agent_read_line(agent_reader(agent), &t, rest,
				(size_t)((feed ? feed : end) - rest));
		rest = feed ? feed + 1 : end;
	}
	if (!t.outcome)
		transcript_set_outcome(&t, OUTCOME_ANSWERED, "answered");
	finish_transcript(&t, &agent->price);
	if (!t.end.outcome || (t.end.outcome == OUTCOME_ANSWERED && !t.end.answer) ||
	    text_valid_len(t.answer.best.data, t.answer.best.len) != t.answer.best.len)
		BUG("a run ended as %s with a bad answer", outcome_name(t.end.outcome));
	transcript_release(&t);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct agent agents[] = {
		{ .kind = "claude", .model = "claude-sonnet-5-5" },
		{ .kind = "codex", .model = "m-1" },
		{ .kind = "api", .model = "m-1" },
		{ .kind = "command", .output = "stream-json" },
		{ .kind = "command", .output = "text" },
	};

	for (size_t i = 0; i < COUNT(agents); i++)
		read_as(&agents[i], (const char *)data, (const char *)data + size);
	return 0;
}
