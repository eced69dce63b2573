#include "cli/parse.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

#define COMMAND(stage, name) extern const struct command cmd_##name;
#include "cli/commands.h"
#undef COMMAND

const struct listed_command commands[] = {
#define COMMAND(stage, name) { #stage, &cmd_##name },
#include "cli/commands.h"
	{ 0 },
};

const struct option global_options[] = {
	{ "study", OPTION_TEXT, "FILE", "the study file or its folder (default: study.yaml)" },
	{ "json", OPTION_FLAG, NULL, "print one JSON object instead of text" },
	{ "help", OPTION_FLAG, NULL, "explain the program, or a command" },
	{ "version", OPTION_FLAG, NULL, "print the version" },
	{ 0 },
};

static int unknown_command(const char *word, const char *next, struct err *err)
{
	struct strvec names = STRVEC_INIT;
	char *both = xformat("%s %s", word, next ? next : "");
	bool is_group = false;

	for (const struct listed_command *row = commands; row->command; row++) {
		const char *name = row->command->name;

		if (strcmp(row->stage, "hidden") != 0)
			strvec_push(&names, name);
		if (text_starts(name, word) && name[strlen(word)] == ' ')
			is_group = true;
	}
	err_set(err, ERR_INPUT,
		"unknown command '%s'; did you mean '%s'? `reastudy --help` lists them all",
		is_group && next ? both : word, text_nearest(is_group ? both : word, names.v));
	strvec_release(&names);
	free(both);
	return -1;
}

/* Returns how many words named the command. */
static int take_command(struct cli *cli, char **words, struct err *err)
{
	size_t len = strlen(words[0]);

	for (const struct listed_command *row = commands; row->command; row++) {
		const char *name = row->command->name;

		if (text_starts(name, words[0]) &&
		    (!name[len] || (name[len] == ' ' && text_same(name + len + 1, words[1])))) {
			cli->command = row->command;
			return name[len] ? 2 : 1;
		}
	}
	return unknown_command(words[0], words[1], err);
}

static const struct option *find_option(const struct cli *cli, const char *word, struct err *err)
{
	const struct option *tables[] = { global_options,
					  cli->command ? cli->command->options : NULL };
	char *name = xmemdup(word, strcspn(word, "="));
	struct strvec names = STRVEC_INIT;
	const struct option *found = NULL;

	for (size_t i = 0; i < COUNT(tables); i++) {
		for (const struct option *option = tables[i]; option && option->name; option++) {
			strvec_pushf(&names, "--%s", option->name);
			if (strcmp(names.v[names.n - 1], name) == 0)
				found = option;
		}
	}
	if (!found && cli->command)
		err_set(err, ERR_INPUT, "%s has no option %s; did you mean %s?", cli->command->name,
			name, text_nearest(name, names.v));
	else if (!found)
		err_set(err, ERR_INPUT, "unknown option %s; a command's options come after it",
			name);
	strvec_release(&names);
	free(name);
	return found;
}

static int check_value(const struct option *option, const char *value, struct err *err)
{
	bool whole = option->type == OPTION_INTEGER;
	long long integer;
	double number;

	if (option->type == OPTION_FLAG)
		return value ? err_set(err, ERR_INPUT, "--%s takes no value", option->name) : 0;
	if (!value || !*value)
		return err_set(err, ERR_INPUT, "--%s needs a value: --%s %s", option->name,
			       option->name, option->value);
	if ((whole || option->type == OPTION_NUMBER) &&
	    (!text_number(value, &number) || (whole && !text_integer(value, &integer)) ||
	     number < option->min || number > option->max))
		return err_set(
			err, ERR_INPUT, "--%s must be a %snumber from %.15g to %.15g, not '%s'",
			option->name, whole ? "whole " : "", option->min, option->max, value);
	return 0;
}

/* Returns how many words the option took. */
static int take_option(struct cli *cli, char **words, struct err *err)
{
	const struct option *option =
		find_option(cli, strcmp(words[0], "-h") == 0 ? "--help" : words[0], err);
	const char *equals = strchr(words[0], '='), *value = equals ? equals + 1 : NULL;
	bool apart;

	if (!option)
		return -1;
	apart = !equals && option->type != OPTION_FLAG && words[1] && !text_starts(words[1], "--");
	if (apart)
		value = words[1];
	if (check_value(option, value, err) < 0)
		return -1;
	if (value && option->type != OPTION_LIST && cli_flag(cli, option->name))
		return err_set(err, ERR_INPUT, "--%s is given twice", option->name);
	*PUSH(cli->given, cli->given_count) = (struct given){ option, value };
	return apart ? 2 : 1;
}

static int check_operands(const struct cli *cli, struct err *err)
{
	const char *name = cli->command->name;
	const char *form = cli->command->operands ? cli->command->operands : "";
	size_t least = 0, most = 0;

	for (const char *c = form; *c; c++) {
		if (c == form || c[-1] == ' ') {
			most++;
			if (*c != '[')
				least++;
		}
	}
	if (cli->operands.n < least)
		return err_set(err, ERR_INPUT, "%s needs %s, as in: %s", name, form,
			       cli->command->example);
	if (cli->operands.n > most && !strstr(form, "..."))
		return err_set(err, ERR_INPUT, "%s does not expect '%s'; see `reastudy %s --help`",
			       name, cli->operands.v[most], name);
	return 0;
}

int cli_parse(struct cli *cli, char **argv, struct err *err)
{
	static char help[] = "--help";
	bool options_over = false;

	*cli = (struct cli){ .operands = STRVEC_INIT, .data = cJSON_CreateObject(), .argv = argv };
	/* Known first, so that an error in any other argument is reported as JSON. */
	for (char **word = argv + 1; *word && strcmp(*word, "--") != 0; word++)
		if (strcmp(*word, "--json") == 0)
			cli->json = true;
	for (char **word = argv + 1; *word;) {
		int taken = 1;

		if (!cli->command && strcmp(*word, "help") == 0)
			*word = help;
		if (!options_over && strcmp(*word, "--") == 0)
			options_over = true;
		else if (!options_over && (*word)[0] == '-' && (*word)[1])
			taken = take_option(cli, word, err);
		else if (!cli->command)
			taken = take_command(cli, word, err);
		else
			strvec_push(&cli->operands, *word);
		if (taken < 0)
			return -1;
		word += taken;
	}
	if (cli_flag(cli, "help") || cli_flag(cli, "version"))
		return 0;
	if (!cli->command)
		return err_set(err, ERR_INPUT, "no command given; `reastudy --help` lists them");
	return check_operands(cli, err);
}
