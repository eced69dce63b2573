#include <string.h>

#include "cli/parse.h"
#include "core/util/text.h"

#define OPTION_COLUMN 26

static void print_options(const struct option *option)
{
	for (; option && option->name; option++) {
		struct buf form = BUF_INIT;

		buf_addf(&form, "  --%s %s", option->name, option->value ? option->value : "");
		log_out("%-*s ", OPTION_COLUMN - 1, form.data);
		log_wrap(option->help, form.len < OPTION_COLUMN ? OPTION_COLUMN : (int)form.len + 1,
			 OPTION_COLUMN);
		buf_release(&form);
	}
}

static void print_program(void)
{
	const char *stage = NULL;

	log_out("Usage: reastudy [--study FILE] COMMAND [--json]\n\n"
		"Finds out by controlled study whether a tool helps an agent.\n");
	for (const struct listed_command *row = commands; row->stage; row++) {
		if (strcmp(row->stage, "hidden") == 0)
			continue;
		if (!text_same(stage, row->stage))
			log_out("\n%s\n", row->stage);
		stage = row->stage;
		log_out("  %-15s ", row->command->name);
		log_wrap(row->command->summary, 18, 18);
	}
	log_out("\nOptions:\n");
	print_options(global_options);
	log_out("\nExample:\n  reastudy sweep --help\n");
}

void help_print(const struct command *command)
{
	if (!command) {
		print_program();
		return;
	}
	log_out("Usage: reastudy %s [OPTION...]%s%s\n\n", command->name,
		command->operands ? " " : "", command->operands ? command->operands : "");
	log_out("%s: ", command->name);
	log_wrap(command->summary, (int)strlen(command->name) + 2, 0);
	if (command->details) {
		log_out("\n");
		log_wrap(command->details, 0, 0);
	}
	log_out("\nOptions:\n");
	print_options(command->options);
	print_options(global_options);
	log_out("\nExample:\n  %s\n", command->example);
}
