#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/parse.h"
#include "core/os/os.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define WANTED_FDS 8192

/* With 0, 1 or 2 closed, the next file opened would receive our output or a child's. */
static void fill_standard_fds(void)
{
	int fd;

	do
		fd = open("/dev/null", O_RDWR);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

/* Each run in flight holds pipes and the relay's sockets, and the usual soft limit is as low as
 * 256. */
static void allow_more_fds(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < WANTED_FDS) {
		limit.rlim_cur = limit.rlim_max < WANTED_FDS ? limit.rlim_max : WANTED_FDS;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

/* Other processes can read the environment that this one started with, and so its credentials: on
 * macOS even from a sandbox. HOME stays, since a sandbox's processes are found by it. */
static void hide_environment(void)
{
	for (char **setting = environ; *setting; setting++) {
		char *original = *setting;

		if (text_starts(original, "HOME="))
			continue;
		*setting = xstrdup(original);
		memset(original, 0, strlen(original));
	}
}

static int dispatch(struct cli *cli, struct err *err)
{
	if (cli_flag(cli, "version")) {
		log_out("reastudy %s\n", REASTUDY_VERSION);
		json_add_text(cli->data, "version", REASTUDY_VERSION);
		return 0;
	}
	if (cli_flag(cli, "help")) {
		cli->json = false;
		help_print(cli->command);
		return 0;
	}
	return cli->command->run(cli, err);
}

static void print_json(struct cli *cli, const struct err *err)
{
	cJSON *envelope = cJSON_CreateObject();
	struct buf text = BUF_INIT;

	json_add_number(envelope, "format", 1);
	json_add_text(envelope, "command", cli->command ? cli->command->name : NULL);
	json_add_bool(envelope, "ok", !err->code);
	if (err->code) {
		cJSON *error = json_add_object(envelope, "error");

		json_add_number(error, "code", err->code);
		json_add_text(error, "message", err->msg);
	}
	if (!err->code || cli->data->child)
		cJSON_AddItemReferenceToObject(envelope, "data", cli->data);
	json_print(&text, envelope);
	buf_addc(&text, '\n');
	log_bytes(text.data, text.len);
	buf_release(&text);
	cJSON_Delete(envelope);
}

static void say_how_to_continue(char **argv)
{
	struct buf line = BUF_INIT;

	for (; *argv; argv++) {
		buf_separate(&line, " ");
		text_shell_word(&line, *argv);
	}
	log_note("To continue: %s", line.data);
	buf_release(&line);
}

int main(int argc, char **argv)
{
	struct err err = { 0 };
	struct cli cli;
	int rc;

	if (argc < 1)
		return ERR_INPUT;
	fill_standard_fds();
	allow_more_fds();
	hide_environment();
	rc = cli_parse(&cli, argv, &err);
	if (rc == 0 && cli.json && !cli_flag(&cli, "help"))
		log_mute_results();
	if (rc == 0)
		rc = dispatch(&cli, &err);
	if (rc == 0)
		err.code = ERR_NONE;
	else if (!err.code)
		BUG("a command failed without saying why");
	log_status("");
	if (cli.json)
		print_json(&cli, &err);
	if (!err.code)
		log_flush(&err);
	if (err.code)
		log_note("reastudy: %s", err.msg);
	if (err.code && err.advice)
		log_note("%s", err.advice);
	else if (err.code == ERR_PAUSED || err.code == ERR_INTERRUPTED)
		say_how_to_continue(argv);
	cli_release(&cli);
	return (int)err.code;
}
