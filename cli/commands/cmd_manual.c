/* Writes the man page and the shell completions from the table of commands, for `make install`. */
#include <string.h>

#include "cli/parse.h"
#include "core/study/slots.h"
#include "core/util/embed.h"
#include "core/util/text.h"

static void add_roff(struct buf *out, const char *text)
{
	for (; text && *text; text++) {
		if (*text == '-' || *text == '\\')
			buf_addc(out, '\\');
		if (*text == '\'')
			buf_adds(out, "\\(aq");
		else if (*text != '`')
			buf_addc(out, *text == '\\' ? 'e' : *text);
	}
}

static void add_roff_line(struct buf *out, const char *before, const char *text)
{
	buf_addf(out, "%s\\&", before);
	add_roff(out, text);
	buf_addc(out, '\n');
}

static void man_options(struct buf *out, const struct option *option)
{
	for (; option && option->name; option++) {
		buf_adds(out, ".TP\n\\fB\\-\\-");
		add_roff(out, option->name);
		buf_addf(out, "\\fR \\fI%s\\fR\n", option->value ? option->value : "");
		add_roff_line(out, "", option->help);
	}
}

static void man_command(struct buf *out, const struct command *command)
{
	buf_addf(out, ".SS \"%s %s\"\n", command->name, command->operands ? command->operands : "");
	add_roff_line(out, "", command->summary);
	if (command->details)
		add_roff_line(out, ".PP\n", command->details);
	man_options(out, command->options);
	add_roff_line(out, ".PP\nExample: ", command->example);
}

static void shell_options(struct buf *out, const struct option *option)
{
	for (; option && option->name; option++)
		buf_addf(out, " --%s", option->name);
}

/* One line of the table that both scripts read: the command, a colon and its options. */
static void shell_command(struct buf *out, const struct command *command)
{
	buf_addf(out, "%s:", command->name);
	shell_options(out, command->options);
	buf_addc(out, '\n');
}

static const struct {
	const char *name, *template;
	void (*add_command)(struct buf *out, const struct command *command);
	void (*add_options)(struct buf *out, const struct option *option);
} forms[] = {
	{ "man", "cli/manual/man.txt", man_command, man_options },
	{ "bash", "cli/manual/bash.txt", shell_command, shell_options },
	{ "zsh", "cli/manual/zsh.txt", shell_command, shell_options },
};

static int run(struct cli *cli, struct err *err)
{
	struct buf listed = BUF_INIT, options = BUF_INIT, out = BUF_INIT;
	size_t form = 0;

	while (form < COUNT(forms) && !text_same(forms[form].name, cli->operands.v[0]))
		form++;
	if (form == COUNT(forms))
		return err_set(err, ERR_INPUT, "the forms are man, bash and zsh");
	for (const struct listed_command *row = commands; row->stage; row++)
		if (strcmp(row->stage, "hidden") != 0)
			forms[form].add_command(&listed, row->command);
	forms[form].add_options(&options, global_options);
	buf_trim(&listed);
	buf_trim(&options);
	expand_slots(&out, embed_text(forms[form].template),
		     LIST("COMMANDS", listed.data, "OPTIONS", options.data, "VERSION",
			  REASTUDY_VERSION));
	log_out("%s", out.data);
	buf_release(&out);
	buf_release(&options);
	buf_release(&listed);
	return 0;
}

const struct command cmd_manual = {
	.name = "manual",
	.operands = "FORM",
	.summary = "print the man page, or the completion for bash or zsh",
	.example = "reastudy manual man",
	.run = run,
};
