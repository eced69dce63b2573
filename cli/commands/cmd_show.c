#include <math.h>
#include <string.h>

#include "cli/cli.h"
#include "core/store/run_json.h"
#include "core/util/text.h"
#include "scorer/store/marks.h"

#define MAX_CHANGES 20
#define BRIEF_COLUMNS 100

static const struct option options[] = {
	{ "full", OPTION_FLAG, NULL, "print every step whole" },
	{ "messages", OPTION_FLAG, NULL, "print the stored lines of output instead" },
	{ 0 },
};

static void print_heading(const struct run *run, const cJSON *json, bool full)
{
	size_t shown = 0;
	const struct ending *end = &run->end;
	const cJSON *item;

	log_out("Run %lld: %s under %s, %s, repeat %d\n", run->id, run->question, run->setup,
		run->heldout ? "held out" : "development", run->repeat);
	log_out("Outcome: %s%s%s%s\n", outcome_name(end->outcome),
		run->counted ? "" : " (not counted)", end->detail ? ": " : "",
		end->detail ? end->detail : "");
	if (run->aside)
		log_out("Set aside (%s): %s\n", run->aside, run->aside_reason);
	log_out("Source: %s", run->source);
	for (const char *const *name = LIST("model", "cli_version", "sandbox", "started_at"); *name;
	     name++)
		if (json_text(json, *name))
			log_out(", %s %s", *name, json_text(json, *name));
	log_out("\nMessages: %lld", run->messages);
	for (const char *const *name = LIST("seconds", "turns", "cost_usd"); *name; name++)
		if (!isnan(json_number(json, *name)))
			log_out(", %s %g", *name, json_number(json, *name));
	log_out("%s\n", end->cost_estimated ? " (estimated)" : "");
	cJSON_ArrayForEach (item, json_get(json, "flags"))
		log_out("Flag %s: %s\n", json_text(item, "kind"), json_text(item, "detail"));
	cJSON_ArrayForEach (item, json_get(json, "files"))
		log_out("File %s: %.0f bytes\n", json_text(item, "name"),
			json_number(item, "bytes"));
	cJSON_ArrayForEach (item, json_get(json, "changes")) {
		if (++shown > MAX_CHANGES && !full)
			continue;
		if (list_has(LIST("file", "program"), json_text(item, "kind")))
			log_out("Wrote %s: %.0f bytes\n", json_text(item, "path"),
				json_number(item, "bytes"));
		else if (!json_is(item, "kind", "folder"))
			log_out("%s %s\n", json_is(item, "kind", "link") ? "Linked" : "Removed",
				json_text(item, "path"));
	}
	if (shown > MAX_CHANGES && !full)
		log_out("and %zu more changes, which --full lists\n", shown - MAX_CHANGES);
}

static void print_step(const cJSON *step, bool full)
{
	const char *text = json_text_or(step, "text", "");
	double at_ms = json_number(step, "at_ms");
	struct buf brief = BUF_INIT;

	text_brief(&brief, text, BRIEF_COLUMNS);
	log_out("%7.1f s  %s%-8s %s%s%s\n", isnan(at_ms) ? 0 : at_ms / 1000,
		json_text(step, "parent") ? "  " : "",
		json_number(step, "is_error") > 0 ? "error" : json_text(step, "kind"),
		json_text_or(step, "tool", ""), json_text(step, "tool") ? " " : "",
		full ? text : brief.data);
	buf_release(&brief);
}

static int print_messages(struct cli *cli, const struct run *run, struct err *err)
{
	struct rows rows = db_query(
		cli->db, "messages/list",
		ARGS(DB_INT("run", run->id), DB_INT("after", 0), DB_INT("last", run->messages)));
	cJSON *lines = json_add_array(cli->data, "lines");
	struct buf safe = BUF_INIT;

	while (rows_next(&rows)) {
		size_t len;
		const char *line = rows_blob(&rows, "line", &len);

		buf_set_len(&safe, 0);
		text_clean(&safe, line ? line : "", len);
		log_out("%9.3f %s %s\n", rows_real(&rows, "at_ms") / 1000,
			rows_text(&rows, "stream"), safe.data);
		if (cli->json) {
			cJSON *item = json_add_object(lines, NULL);

			json_add_number(item, "at_ms", rows_real(&rows, "at_ms"));
			json_add_text(item, "stream", rows_text(&rows, "stream"));
			json_add_text(item, "line", safe.data);
		}
	}
	buf_release(&safe);
	return rows_end(&rows, err);
}

static int show(struct cli *cli, const struct run *run, struct err *err)
{
	const struct db_arg *which = ARGS(DB_INT("run", run->id));
	cJSON *steps, *offered;
	const cJSON *step;

	if (run_json(cli->db, run, cli->data, err) < 0)
		return -1;
	if (cli_flag(cli, "messages"))
		return print_messages(cli, run, err);
	offered = run->end.offered ? json_parse(run->end.offered, strlen(run->end.offered)) : NULL;
	json_add(cli->data, "offered", offered ? offered : cJSON_CreateNull());
	steps = json_add_array(cli->data, "steps");
	if (db_json(cli->db, "messages/steps", which, steps, err) < 0 ||
	    db_json(cli->db, "changes/own", which, json_add_array(cli->data, "changes"), err) < 0 ||
	    db_json(cli->db, "messages/files", which, json_add_array(cli->data, "files"), err) < 0)
		return -1;
	print_heading(run, cli->data, cli_flag(cli, "full"));
	log_out("\n");
	cJSON_ArrayForEach (step, steps)
		print_step(step, cli_flag(cli, "full"));
	log_out("\n");
	return marks_show(cli->db, cli->study, run, cli->data, err);
}

static int run(struct cli *cli, struct err *err)
{
	struct runs runs = { 0 };
	int rc = -1;

	if (cli_store(cli, STORE_READ, err) == 0 &&
	    cli_run(cli, cli->operands.v[0], &runs, err) == 0)
		rc = show(cli, runs.v, err);
	runs_release(&runs);
	return rc;
}

const struct command cmd_show = {
	.name = "show",
	.operands = "RUN",
	.summary = "print a run: its steps, its answer and the evidence for its mark",
	.example = "reastudy show 12 --full",
	.options = options,
	.run = run,
};
