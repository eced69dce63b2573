#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

#include "cli/parse.h"
#include "core/os/fs.h"
#include "core/util/text.h"
#include "harness/run/recover.h"

static const struct given *find(const struct cli *cli, const char *name)
{
	for (size_t i = 0; i < cli->given_count; i++)
		if (strcmp(cli->given[i].option->name, name) == 0)
			return &cli->given[i];
	return NULL;
}

bool cli_flag(const struct cli *cli, const char *name)
{
	return find(cli, name) != NULL;
}

const char *cli_text(const struct cli *cli, const char *name)
{
	const struct given *given = find(cli, name);

	return given ? given->value : NULL;
}

long long cli_integer(const struct cli *cli, const char *name, long long otherwise)
{
	const char *text = cli_text(cli, name);

	return text ? strtoll(text, NULL, 10) : otherwise;
}

double cli_number(const struct cli *cli, const char *name, double otherwise)
{
	const char *text = cli_text(cli, name);

	return text ? strtod(text, NULL) : otherwise;
}

void cli_list(const struct cli *cli, const char *name, struct strvec *values)
{
	for (size_t i = 0; i < cli->given_count; i++) {
		const char *rest = cli->given[i].value;

		while (strcmp(cli->given[i].option->name, name) == 0 && *rest) {
			size_t len = strcspn(rest, ",");

			strvec_take(values, xmemdup(rest, len));
			rest += len;
			if (*rest == ',')
				rest++;
		}
	}
}

void cli_each(const struct cli *cli, const char *name, struct strvec *values)
{
	for (size_t i = 0; i < cli->given_count; i++)
		if (strcmp(cli->given[i].option->name, name) == 0)
			strvec_push(values, cli->given[i].value);
}

int cli_study(struct cli *cli, struct err *err)
{
	const char *given = cli_text(cli, "study");
	char *path;

	if (cli->study)
		return 0;
	if (!given && !fs_exists("study.yaml"))
		return err_set(err, ERR_INPUT,
			       "there is no study.yaml here; name a study with --study FILE, or "
			       "start one with `reastudy init DIR`");
	if (!given)
		given = "study.yaml";
	path = fs_is_dir(given) ? path_join(given, "study.yaml") : xstrdup(given);
	cli->study = study_load(path, err);
	free(path);
	return cli->study ? 0 : -1;
}

int cli_store(struct cli *cli, enum store_mode mode, struct err *err)
{
	if (cli_study(cli, err) < 0)
		return -1;
	cli->db = store_open(cli->study->store_path, mode, err);
	return cli->db ? recover_runs(cli->db, mode, err) : -1;
}

int cli_questions(const struct cli *cli, const struct strvec *ids, struct err *err)
{
	struct strvec known = STRVEC_INIT;
	int rc = 0;

	for (size_t i = 0; i < cli->study->question_count; i++)
		strvec_push(&known, cli->study->questions[i].id);
	for (size_t i = 0; rc == 0 && i < ids->n; i++)
		if (!list_has(known.v, ids->v[i]))
			rc = err_set(err, ERR_INPUT,
				     "the study has no question '%s'; the nearest is '%s'",
				     ids->v[i], text_nearest(ids->v[i], known.v));
	strvec_release(&known);
	return rc;
}

int cli_run(struct cli *cli, const char *text, struct runs *runs, struct err *err)
{
	long long id;

	if (!text_integer(text, &id))
		return err_set(err, ERR_INPUT,
			       "a run is named by its number in `reastudy runs`, not '%s'", text);
	return store_run(cli->db, id, runs, err);
}

void cli_next(const struct cli *cli, const char *words)
{
	struct buf line = BUF_INIT;

	text_shell_word(&line, cli->argv[0]);
	if (cli_text(cli, "study")) {
		buf_adds(&line, " --study ");
		text_shell_word(&line, cli_text(cli, "study"));
	}
	log_note("Next: %s %s", line.data, words);
	buf_release(&line);
}

void cli_release(struct cli *cli)
{
	db_close(cli->db);
	study_free(cli->study);
	cJSON_Delete(cli->data);
	strvec_release(&cli->operands);
	free(cli->given);
}
