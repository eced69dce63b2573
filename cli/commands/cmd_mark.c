#include <unistd.h>

#include "cli/cli.h"
#include "core/os/fs.h"
#include "core/util/text.h"
#include "scorer/mark_print.h"
#include "scorer/marking.h"

static const struct option options[] = {
	{ "key", OPTION_TEXT, "FILE", "the key to mark by" },
	{ 0 },
};

/* Offsets count the file's own bytes, unless it is UTF-16. */
static int read_reply(const char *path, struct buf *reply, struct err *err)
{
	bool piped = text_same(path, "-");
	const char *name = piped ? "standard input" : path_shown(path);
	int rc = piped ? fs_read_fd(STDIN_FILENO, name, REPLY_MAX_BYTES, reply, err)
		       : fs_read(path, REPLY_MAX_BYTES, reply, err);

	return rc < 0 ? -1 : text_to_utf8(reply, name, err);
}

static int mark_reply(struct cli *cli, const struct key *key, const struct buf *reply,
		      struct err *err)
{
	struct marker *marker = marker_new();
	struct answer answer = answer_of_reply(marker, reply->data, reply->len);
	struct arena arena = ARENA_INIT;
	struct mark mark;
	int rc = -1;

	if (mark_answer(key, &answer, &arena, &mark, err) == 0) {
		mark_json(cli->data, &mark, reply->data);
		if (!cli->json)
			mark_print(&mark, reply->data, reply->len);
		rc = 0;
	}
	arena_release(&arena);
	marker_free(marker);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	struct buf reply = BUF_INIT;
	struct key *key;
	int rc = -1;

	if (!cli_text(cli, "key"))
		return err_set(err, ERR_INPUT, "mark needs --key FILE");
	if (!(key = key_load(cli_text(cli, "key"), err)))
		return -1;
	if (key->submission)
		err_set(err, ERR_INPUT,
			"%s marks a file by running it beside the target; `reastudy results` does "
			"that",
			key->name);
	else if (read_reply(cli->operands.v[0], &reply, err) == 0)
		rc = mark_reply(cli, key, &reply, err);
	buf_release(&reply);
	key_free(key);
	return rc;
}

const struct command cmd_mark = {
	.name = "mark",
	.operands = "REPLY",
	.summary = "mark one reply by one key, and show the evidence",
	.details = "REPLY is a Markdown file, or - for standard input. No study is needed, and "
		   "nothing is stored. For each missed fact the nearest miss is shown.",
	.example = "reastudy mark --key keys/t02.yaml reply.md",
	.options = options,
	.run = run,
};
