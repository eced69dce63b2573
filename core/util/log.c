#include "core/util/log.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/util/text.h"

#define WIDTH 80

static struct buf status; /* the line now at the bottom of the terminal */
static bool muted;
static int output_errno; /* why the results could first not be written */

static void note_failure(void)
{
	if (!output_errno && ferror(stdout))
		output_errno = errno;
}

static void put(FILE *stream, const char *prefix, const char *end, const char *format, va_list args)
	PRINTF(4, 0);

static void put(FILE *stream, const char *prefix, const char *end, const char *format, va_list args)
{
	struct buf text = BUF_INIT, line = BUF_INIT;
	bool redraw = stream == stderr && status.len;

	buf_vaddf(&text, format, args);
	buf_addf(&line, "%s%s", redraw ? "\r\033[K" : "", prefix);
	text_safe(&line, text.data, text.len);
	buf_addf(&line, "%s%s", end, redraw ? status.data : "");
	if (stream == stderr)
		fflush(stdout); /* keeps the order where both go to one file */
	note_failure();
	fwrite(line.data, 1, line.len, stream);
	note_failure();
	buf_release(&line);
	buf_release(&text);
}

void log_out(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!muted)
		put(stdout, "", "", format, args);
	va_end(args);
}

void log_wrap(const char *text, int at, int indent)
{
	for (bool first = true; *text; first = false) {
		int len = (int)strcspn(text, " ");

		if (!first && at + 1 + len > WIDTH) {
			log_out("\n%*s", indent, "");
			at = indent;
		} else if (!first) {
			log_out(" ");
			at++;
		}
		log_out("%.*s", len, text);
		at += len;
		text += len;
		if (*text == ' ')
			text++;
	}
	log_out("\n");
}

void log_bytes(const void *data, size_t len)
{
	fwrite(data, 1, len, stdout);
	note_failure();
}

int log_flush(struct err *err)
{
	fflush(stdout);
	note_failure();
	errno = output_errno;
	return output_errno ? err_sys(err, "cannot write the output") : 0;
}

void log_mute_results(void)
{
	muted = true;
}

bool log_has_colour(void)
{
	const char *refused = getenv("NO_COLOR");

	return !muted && !(refused && *refused) && log_columns(STDOUT_FILENO);
}

void log_style(const char *codes)
{
	if (log_has_colour())
		printf("\033[%sm", codes);
}

void log_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put(stderr, "", "\n", format, args);
	va_end(args);
}

void log_warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put(stderr, "warning: ", "\n", format, args);
	va_end(args);
}

void log_status(const char *line)
{
	int columns = log_columns(STDERR_FILENO);

	if (!columns || (!*line && !status.len))
		return;
	buf_release(&status);
	if (*line)
		text_brief(&status, line, (size_t)columns - 1);
	fprintf(stderr, "\r\033[K%s", status.data);
}

int log_columns(int fd)
{
	struct winsize size;

	if (!isatty(fd) || text_same(getenv("TERM"), "dumb"))
		return 0;
	return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}
