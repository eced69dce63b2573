#include "scorer/review/terminal.h"

#include <errno.h>
#include <unistd.h>

#include "core/os/signals.h"
#include "core/util/log.h"
#include "core/util/text.h"

#define END_OF_INPUT 4 /* Ctrl-D */
#define ESCAPE 27
#define DELETE 127

/* The mode is set once, since switching it between keys and lines could lose what is
 * typed ahead. */
int terminal_open(struct terminal *terminal, struct err *err)
{
	struct termios raw;

	if (tcgetattr(STDIN_FILENO, &terminal->found) < 0)
		return err_set(
			err, ERR_INPUT,
			"review needs a terminal; to read in a spreadsheet, use --export FILE");
	signals_catch();
	raw = terminal->found;
	raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
	raw.c_cc[VMIN] = 1;
	raw.c_cc[VTIME] = 0;
	if (tcsetattr(STDIN_FILENO, TCSANOW, &raw) < 0)
		return err_sys(err, "cannot set up the terminal");
	return 0;
}

void terminal_close(const struct terminal *terminal)
{
	tcsetattr(STDIN_FILENO, TCSANOW, &terminal->found);
}

static int read_byte(struct err *err)
{
	struct pollfd fds[2] = { { STDIN_FILENO, POLLIN } };
	unsigned char byte = 0;

	fflush(stdout);
	while (!byte) {
		ssize_t got;

		signals_poll(fds, 1, 60);
		if (signals_check(err) < 0)
			return -1;
		got = fds[0].revents ? read(STDIN_FILENO, &byte, 1) : 1;
		if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN))
			return 0;
	}
	if (byte == END_OF_INPUT)
		return 0;
	return byte == '\r' ? '\n' : byte;
}

/* An arrow key arrives as ESC [ B, which must not be taken for the key b. */
static int read_press(struct err *err)
{
	int byte = read_byte(err);

	while (byte == ESCAPE) {
		byte = read_byte(err);
		if (byte != '[' && byte != 'O')
			continue;
		do
			byte = read_byte(err);
		while (byte > 0 && byte < '@');
		if (byte > 0)
			byte = read_byte(err);
	}
	return byte;
}

int terminal_key(const char *keys, struct err *err)
{
	int key;

	for (key = read_press(err); key > 0; key = read_press(err)) {
		if (key >= 'A' && key <= 'Z')
			key += 'a' - 'A';
		if (strchr(keys, key))
			break;
	}
	log_out("%c\n", key > ' ' ? key : ' ');
	return key;
}

static void erase_last(struct buf *line)
{
	size_t len = text_cut(line->data, line->len, line->len - 1);

	for (size_t width = text_width(line->data + len); width; width--)
		fputs("\b \b", stdout);
	buf_set_len(line, len);
}

int terminal_line(struct buf *line, struct err *err)
{
	int byte;

	for (byte = read_press(err); byte > 0 && byte != '\n'; byte = read_press(err)) {
		if ((byte == DELETE || byte == '\b') && line->len) {
			erase_last(line);
		} else if (byte >= ' ' && byte != DELETE) {
			buf_addc(line, byte);
			putchar(byte);
		}
	}
	log_out("\n");
	buf_trim(line);
	return byte > 0 ? 1 : byte;
}
