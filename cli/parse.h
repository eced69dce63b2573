/* parse.h: the table of commands, and the command line. For main and help, not for commands. */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include "cli/cli.h"

struct listed_command {
	const char *stage;
	const struct command *command;
};

struct given {
	const struct option *option;
	const char *value;
};

extern const struct listed_command commands[]; /* ended by { 0 } */
extern const struct option global_options[];   /* ended by a NULL name */

/* Fills `cli` from the arguments. Under --help or --version there need be no command. */
int cli_parse(struct cli *cli, char **argv, struct err *err);
void cli_release(struct cli *cli);

/* For one command, or with NULL for the program. */
void help_print(const struct command *command);

#endif
