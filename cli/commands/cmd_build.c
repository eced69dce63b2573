#include "cli/cli.h"
#include "core/targets/seed.h"
#include "core/targets/targets.h"
#include "core/util/table.h"
#include "core/util/text.h"

static const struct option options[] = {
	{ "seed", OPTION_TEXT, "N",
	  "derive the seeded targets and their keys from N, `random` or `public`" },
	{ "rebuild", OPTION_FLAG, NULL, "build again, even if stored runs refer to the binaries" },
	{ "check", OPTION_FLAG, NULL, "build nothing; find unlisted, missing and changed files" },
	{ 0 },
};

static int check(struct cli *cli, struct targets *targets, struct err *err)
{
	cJSON *findings = json_add_array(cli->data, "findings");
	const cJSON *finding;
	size_t count;

	if (cli->operands.n || cli_flag(cli, "seed") || cli_flag(cli, "rebuild"))
		return err_set(err, ERR_INPUT, "--check takes no target and no other option");
	if (targets_check(targets, findings, err) < 0)
		return -1;
	cJSON_ArrayForEach (finding, findings)
		log_out("%-8s  %s: %s\n", json_text(finding, "kind"), json_text(finding, "path"),
			json_text(finding, "detail"));
	count = (size_t)cJSON_GetArraySize(findings);
	if (count)
		return err_set(err, ERR_FAULT, "the check found %zu fault%s", count,
			       text_plural(count));
	log_out("No file is unlisted, missing or changed.\n");
	return 0;
}

static int set_seed(const char *text, struct targets *targets, enum build_mode mode,
		    struct err *err)
{
	long long seed = SEED_PUBLIC;

	if (text_same(text, "random"))
		seed = seed_random();
	else if (!text_same(text, "public") && (!text_integer(text, &seed) || seed < 0))
		return err_set(err, ERR_INPUT,
			       "--seed takes a number from 0 to 2^63 - 1, `random` or `public`");
	return targets_set_seed(targets, seed, mode, err);
}

static const char *target_name(const struct question *question)
{
	return question->target ? question->target : question->id;
}

static int check_operands(const struct cli *cli, struct err *err)
{
	struct strvec names = STRVEC_INIT;
	int rc = 0;

	for (size_t i = 0; i < cli->study->question_count; i++)
		strvec_push(&names, target_name(&cli->study->questions[i]));
	for (const char **name = cli->operands.v; rc == 0 && *name; name++)
		if (!list_has(names.v, *name))
			rc = err_set(err, ERR_INPUT,
				     "the study has no target '%s'; the nearest is '%s'", *name,
				     text_nearest(*name, names.v));
	strvec_release(&names);
	return rc;
}

static const char *state_name(const struct binary *binary)
{
	if (binary->left_out)
		return "left out";
	if (binary->built)
		return "built";
	return binary->outdated ? "outdated" : "ready";
}

static void add_target(cJSON *targets, const char *id, const char *profile,
		       const struct binary *binary)
{
	cJSON *json;

	cJSON_ArrayForEach (json, targets)
		if (json_is(json, "id", id) && text_same(json_text(json, "profile"), profile))
			return;
	json = json_add_object(targets, NULL);
	json_add_text(json, "id", id);
	json_add_text(json, "profile", profile);
	json_add_text(json, "state", state_name(binary));
	json_add_text(json, "left_out", binary->left_out);
	json_add_text(json, "path", binary->path);
	json_add_text(json, "sha256", binary->path ? binary->sha256.hex : NULL);
	json_add(json, "build",
		 mem_need(binary->record ? cJSON_Duplicate(binary->record, true)
					 : cJSON_CreateNull()));
	if (binary->left_out)
		log_warn("%s is left out, with its questions: %s", id, binary->left_out);
}

static void print_targets(const cJSON *targets)
{
	struct table *table = table_new(LIST("target", "state", ">bytes", "sha256", "compiler"));
	bool public_seed = false;
	const cJSON *target;

	cJSON_ArrayForEach (target, targets) {
		const cJSON *record = json_get(target, "build");

		table_cell(table, "%s%s%s", json_text(target, "id"),
			   json_text(target, "profile") ? "@" : "",
			   json_text_or(target, "profile", ""));
		table_cell(table, "%s", json_text(target, "state"));
		table_number(table, json_number(record, "bytes"), 0);
		table_cell(table, "%.12s", json_text_or(target, "sha256", "-"));
		table_cell(table, "%s", json_text_or(record, "compiler", "-"));
		public_seed |= json_is(record, "seed", "public");
	}
	table_print(table);
	if (public_seed)
		log_note("The seed is the public one, so anyone can make these keys; "
			 "`build --seed random` makes private ones.");
}

static int build(struct cli *cli, struct targets *targets, struct err *err)
{
	const struct study *study = cli->study;
	enum build_mode mode = cli_flag(cli, "rebuild") ? BUILD_AGAIN : BUILD_NEEDED;
	cJSON *listed = json_add_array(cli->data, "targets");

	if (check_operands(cli, err) < 0 ||
	    (cli_flag(cli, "seed") && set_seed(cli_text(cli, "seed"), targets, mode, err) < 0))
		return -1;
	for (size_t i = 0; i < study->question_count * study->setup_count; i++) {
		const struct question *question = &study->questions[i / study->setup_count];
		const char *profile = study->setups[i % study->setup_count].build;
		const struct binary *binary;

		if ((!question->target && !question->file) ||
		    (cli->operands.n && !list_has(cli->operands.v, target_name(question))))
			continue;
		binary = targets_get(targets, question, profile, mode, err);
		if (!binary)
			return -1;
		add_target(listed, target_name(question), profile, binary);
	}
	targets_licences(targets, json_add_array(cli->data, "third_party"));
	print_targets(listed);
	cli_next(cli, "keys check");
	return 0;
}

static int run(struct cli *cli, struct err *err)
{
	struct targets *targets = cli_study(cli, err) < 0 ? NULL : targets_open(cli->study, err);
	int rc = -1;

	if (targets)
		rc = cli_flag(cli, "check") ? check(cli, targets, err) : build(cli, targets, err);
	targets_close(targets);
	return rc;
}

const struct command cmd_build = {
	.name = "build",
	.operands = "[TARGET...]",
	.summary = "build the study's targets, and check that they give nothing away",
	.details =
		"A target is built when it is missing, and again when its sources change, unless "
		"stored runs refer to it. One whose toolchain is missing is left out. The seed is "
		"kept in runs/targets/ for later commands.",
	.example = "reastudy --study hard.yaml build",
	.options = options,
	.run = run,
};
