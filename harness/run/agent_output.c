#include "harness/run/agent_output.h"

#include <string.h>

#include "core/util/text.h"
#include "harness/agents/agent.h"

#define READS_AT_ONCE 8
#define LAST_ERROR_BYTES 600

enum {
	OUT,
	ERR
};

void agent_output_release(struct agent_output *output)
{
	buf_release(&output->pending[OUT]);
	buf_release(&output->pending[ERR]);
	buf_release(&output->last_error);
}

static void keep_error(struct buf *last, const struct buf *line)
{
	buf_separate(last, "\n");
	text_clean(last, line->data, text_cut(line->data, line->len, LAST_ERROR_BYTES));
	if (last->len > LAST_ERROR_BYTES)
		buf_drop(last, last->len - LAST_ERROR_BYTES);
}

/* The bytes are the same either way, but LIKE and the JSON functions work only on text. */
static struct db_arg as_stored(const struct buf *line)
{
	return text_valid_len(line->data, line->len) == line->len
		       ? DB_TEXT("line", line->data)
		       : DB_BLOB("line", line->data, line->len);
}

static void take_line(struct agent_output *output, int stream, struct transcript *t)
{
	struct buf *line = &output->pending[stream];

	if (stream == OUT && agent_reader(&t->prepared->agent) &&
	    stream_json_is_fragment(line->data)) {
		buf_set_len(line, 0);
		return;
	}
	secrets_mask(&t->prepared->secrets, line);
	if (!t->failure.code)
		db_exec(t->db, "messages/add",
			ARGS(DB_INT("run", t->run), DB_INT("seq", ++output->lines),
			     DB_INT("at_ms", t->at_ms),
			     DB_TEXT("stream", stream == OUT ? "stdout" : "stderr"),
			     as_stored(line)),
			&t->failure);
	if (stream == ERR)
		keep_error(&output->last_error, line);
	else if (!output->overflow)
		agent_read_line(agent_reader(&t->prepared->agent), t, line->data, line->len);
	if (line->len > AGENT_OUTPUT_MAX_LINE / 64)
		buf_release(line);
	buf_set_len(line, 0);
}

static void take_bytes(struct agent_output *output, int stream, const struct buf *bytes,
		       struct transcript *t)
{
	const char *rest = bytes->data, *end = bytes->data + bytes->len;
	struct buf *line = &output->pending[stream];

	while (rest < end && !output->overflow) {
		const char *feed = memchr(rest, '\n', (size_t)(end - rest));

		buf_add(line, rest, (size_t)((feed ? feed : end) - rest));
		rest = feed ? feed + 1 : end;
		if (line->len > AGENT_OUTPUT_MAX_LINE)
			output->overflow = "a line of output passed the limit of 64 MiB";
		else if (output->lines == AGENT_OUTPUT_MAX_LINES)
			output->overflow = "the output passed the limit of 5 million lines";
		else if (feed)
			take_line(output, stream, t);
	}
	output->bytes += bytes->len;
	if (output->bytes > AGENT_OUTPUT_MAX_OUTPUT)
		output->overflow = "the output passed the limit of 1 GiB";
}

bool agent_output_read(struct agent_output *output, struct proc *proc, struct transcript *t)
{
	int *fds[] = { &proc->out, &proc->err };
	struct buf bytes = BUF_INIT;
	size_t before = output->bytes;

	for (int stream = OUT; stream <= ERR; stream++) {
		for (int i = 0; i < READS_AT_ONCE && !output->overflow; i++) {
			buf_set_len(&bytes, 0);
			if (!proc_read(fds[stream], &bytes))
				break;
			take_bytes(output, stream, &bytes, t);
		}
	}
	buf_release(&bytes);
	return output->bytes != before;
}

void agent_output_flush(struct agent_output *output, struct transcript *t)
{
	for (int stream = OUT; stream <= ERR; stream++)
		if (output->pending[stream].len)
			take_line(output, stream, t);
}
