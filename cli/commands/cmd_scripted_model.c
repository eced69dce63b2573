#include <stdio.h>

#include "cli/cli.h"
#include "core/os/signals.h"
#include "harness/scripted_model/scripted_model.h"

static const struct option options[] = {
	{ "port", OPTION_INTEGER, "N", "listen on this port (default: any free one)", 1, 65535 },
	{ "log", OPTION_TEXT, "FILE", "append each request to FILE, as a line of JSON" },
	{ 0 },
};

static int run(struct cli *cli, struct err *err)
{
	struct scripted_spec spec = {
		.path = cli->operands.v[0],
		.log = cli_text(cli, "log"),
		.port = (int)cli_integer(cli, "port", 0),
	};
	struct scripted *server;
	struct pollfd room[1];

	signals_catch();
	server = scripted_start(&spec, err);
	if (!server)
		return -1;
	json_add_text(cli->data, "url", scripted_url(server));
	log_out("%s\n", scripted_url(server));
	fflush(stdout);
	log_note("Playing %s at %s; Ctrl-C stops it.", spec.path, scripted_url(server));
	while (!signals_interrupts())
		signals_poll(room, 0, 3600);
	scripted_stop(server);
	return 0;
}

const struct command cmd_scripted_model = {
	.name = "scripted-model",
	.operands = "SCRIPT",
	.summary = "serve a script of replies and faults in place of a model",
	.details =
		"Prints its URL, which serves as `base_url` for any kind of agent, and runs until "
		"it is interrupted.",
	.example = "reastudy scripted-model script.yaml --log requests.jsonl",
	.options = options,
	.run = run,
};
