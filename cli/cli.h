/* cli.h: what a command is, and what it is given.
 *
 * A command is one file, cli/commands/cmd_NAME.c, that defines a `struct command`, and one row in
 * cli/commands.h. Parsing, help, the man page and shell completion all come from those structs.
 * A command prints its results with log_out or a table, which --json silences, and puts the same
 * facts in cli->data. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "core/store/store.h"
#include "core/study/study.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/strvec.h"

#define REASTUDY_VERSION "0.1.0"

enum option_type {
	OPTION_FLAG,
	OPTION_TEXT,
	OPTION_LIST,    /* may be repeated, and split at commas */
	OPTION_INTEGER, /* within `min` and `max` */
	OPTION_NUMBER,  /* likewise */
};

struct option {
	const char *name; /* without the dashes */
	enum option_type type;
	const char *value; /* in help: "N", "FILE" */
	const char *help;
	double min, max;
};

struct cli {
	const struct command *command;
	struct strvec operands;
	bool json;
	cJSON *data; /* printed under --json, also beside an error */

	/* Set by cli_study and cli_store, and released by main. */
	struct study *study;
	struct db *db;

	struct given *given; /* the options, in order */
	size_t given_count;
	char **argv;
};

struct command {
	const char *name;     /* may be two words: "keys check" */
	const char *operands; /* "RUN", "[OLD] [NEW]", "FILE..." or NULL; their count is checked */
	const char *summary;  /* one line, without a capital or a full stop */
	const char *details;  /* a paragraph for --help, or NULL */
	const char *example;  /* a whole command line */
	const struct option *options; /* ended by { 0 }, or NULL */
	/* Returns 0, or -1 with `err` set. */
	int (*run)(struct cli *cli, struct err *err);
};

/* Options, by the name in the command's table. */
bool cli_flag(const struct cli *cli, const char *name);        /* given at all */
const char *cli_text(const struct cli *cli, const char *name); /* or NULL */
long long cli_integer(const struct cli *cli, const char *name, long long otherwise);
double cli_number(const struct cli *cli, const char *name, double otherwise);
void cli_list(const struct cli *cli, const char *name, struct strvec *values);
void cli_each(const struct cli *cli, const char *name, struct strvec *values); /* not split */

/* Loads cli->study. */
int cli_study(struct cli *cli, struct err *err);

/* Loads cli->study, opens cli->db, and ends any run that a dead harness left in flight. */
int cli_store(struct cli *cli, enum store_mode mode, struct err *err);

/* Refuses an id that is no question of cli->study. */
int cli_questions(const struct cli *cli, const struct strvec *ids, struct err *err);

/* Reads the run that `text` names into `runs`. Needs cli->db. */
int cli_run(struct cli *cli, const char *text, struct runs *runs, struct err *err);

/* Says on standard error what to type next, with the same --study: cli_next(cli, "results"). */
void cli_next(const struct cli *cli, const char *words);

#endif
