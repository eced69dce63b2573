#include "cli/cli.h"
#include "core/util/clock.h"
#include "core/util/table.h"
#include "core/util/text.h"
#include "scorer/key/versions.h"
#include "scorer/mark_print.h"

#define STATEMENT_COLUMNS 300

static const struct option options[] = {
	{ "question", OPTION_LIST, "ID", "only these questions" },
	{ "list", OPTION_FLAG, NULL, "only list the stored versions" },
	{ 0 },
};

static void print_versions(const cJSON *versions)
{
	struct table *table =
		table_new(LIST("question", ">version", "fingerprint", "first used", "is"));
	const cJSON *version;

	cJSON_ArrayForEach (version, versions) {
		bool current = json_true(version, "current"), frozen = json_true(version, "frozen");

		table_cell(table, "%s", json_text(version, "question"));
		table_number(table, json_number(version, "version"), 0);
		table_cell(table, "%.12s", json_text(version, "fingerprint"));
		table_cell(table, "%s", clock_utc(json_number(version, "at")).text);
		table_cell(table, "%s%s%s", current ? "current" : "", current && frozen ? ", " : "",
			   frozen ? "frozen" : "");
	}
	table_print(table);
}

static const char *verdict(const cJSON *entry, const char *side)
{
	const cJSON *finding = json_get(entry, side);

	if (!cJSON_IsObject(finding))
		return "not in the key";
	return finding_verdict(role_named(json_text(entry, "role")), json_true(finding, "found"));
}

/* The sentence behind a change is the one on the side where the entry was found. Without one,
 * the new mark's note explains it. */
static void print_entry(const cJSON *entry)
{
	const cJSON *old = json_get(entry, "old"), *new = json_get(entry, "new");
	const cJSON *side = json_true(old, "found") || !cJSON_IsObject(new) ? old : new;
	const char *statement = json_text(json_get(side, "evidence"), "statement");
	struct buf brief = BUF_INIT;

	log_out("  %s %s: %s -> %s\n", json_text(entry, "role"), json_text(entry, "id"),
		verdict(entry, "old"), verdict(entry, "new"));
	text_brief(&brief, statement ? statement : json_text_or(new, "note", ""),
		   STATEMENT_COLUMNS);
	if (brief.len)
		log_out("    %s\n", brief.data);
	buf_release(&brief);
}

static void print_changes(cJSON *data, const cJSON *changes)
{
	size_t count = 0, regraded = 0;
	const cJSON *change, *entry;

	cJSON_ArrayForEach (change, changes) {
		const cJSON *old = json_get(change, "old"), *new = json_get(change, "new");

		log_out("run %.0f (%s, %s, repeat %.0f): %s under version %.0f -> %s under version "
			"%.0f\n",
			json_number(change, "run"), json_text(change, "question"),
			json_text(change, "setup"), json_number(change, "repeat"),
			json_text(old, "grade"), json_number(old, "version"),
			json_text(new, "grade"), json_number(new, "version"));
		cJSON_ArrayForEach (entry, json_get(change, "entries"))
			print_entry(entry);
		count++;
		if (!json_is(old, "grade", json_text(new, "grade")))
			regraded++;
	}
	json_add_count(data, "grades_changed", regraded);
	if (count)
		log_out("\n%zu mark%s changed, %zu of them in grade.\n", count, text_plural(count),
			regraded);
	else
		log_out("No mark changed.\n");
}

static int diff(struct cli *cli, const struct strvec *questions, struct err *err)
{
	const char *old = cli->operands.n > 0 ? cli->operands.v[0] : "first";
	const char *new = cli->operands.n > 1 ? cli->operands.v[1] : "current";
	cJSON *versions = json_add_array(cli->data, "versions"), *changes;
	size_t compared = 0;

	for (size_t i = 0; i < questions->n; i++)
		if (key_versions_list(cli->db, questions->v[i], versions, err) < 0)
			return -1;
	if (cli_flag(cli, "list")) {
		print_versions(versions);
		return 0;
	}
	changes = json_add_array(cli->data, "changes");
	for (size_t i = 0; i < questions->n; i++) {
		int rc = key_versions_diff(cli->db, cli->study, questions->v[i], old, new, changes,
					   err);

		if (rc < 0)
			return -1;
		compared += (size_t)rc;
	}
	if (!compared && cli->operands.n)
		return err_set(
			err, ERR_INPUT,
			"no key has both the versions '%s' and '%s'; `reastudy keys diff --list` "
			"shows those that are stored",
			old, new);
	print_changes(cli->data, changes);
	return 0;
}

static int run(struct cli *cli, struct err *err)
{
	struct strvec questions = STRVEC_INIT;
	int rc = -1;

	cli_list(cli, "question", &questions);
	if (cli_store(cli, STORE_READ, err) == 0 && cli_questions(cli, &questions, err) == 0 &&
	    marks_update(cli->db, cli->study, err) == 0 &&
	    (questions.n || key_versions_questions(cli->db, &questions, err) == 0))
		rc = diff(cli, &questions, err);
	strvec_release(&questions);
	return rc;
}

const struct command cmd_keys_diff = {
	.name = "keys diff",
	.operands = "[OLD] [NEW]",
	.summary = "show which marks changed between two versions of the keys, and why",
	.details =
		"A version is a number, the start of a fingerprint, or one of first, previous, "
		"frozen and current. The default is from first to current. Nothing is run again, "
		"and no mark is replaced.",
	.example = "reastudy keys diff previous current --question t02",
	.options = options,
	.run = run,
};
