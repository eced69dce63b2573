#include "core/util/err.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append(struct err *err, const char *text)
{
	size_t used = strlen(err->msg);

	if (snprintf(err->msg + used, sizeof(err->msg) - used, ": %s", text) < 0)
		err->msg[used] = '\0';
}

void err_vset(struct err *err, enum err_code code, const char *format, va_list args)
{
	char msg[sizeof(err->msg)]; /* an argument may be err->msg itself */

	vsnprintf(msg, sizeof(msg), format, args);
	memcpy(err->msg, msg, strlen(msg) + 1);
	err->code = code;
	err->advice = NULL;
}

void(err_set)(struct err *err, enum err_code code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	err_vset(err, code, format, args);
	va_end(args);
}

void(err_sys)(struct err *err, const char *format, ...)
{
	int cause = errno;
	bool bad_path = cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == EACCES ||
			cause == ELOOP || cause == ENAMETOOLONG || cause == EEXIST;
	va_list args;

	va_start(args, format);
	err_vset(err, bad_path ? ERR_INPUT : ERR_MACHINE, format, args);
	va_end(args);
	append(err, strerror(cause));
	errno = cause;
}

void(err_wrap)(struct err *err, const char *format, ...)
{
	struct err cause = *err;
	va_list args;

	va_start(args, format);
	err_vset(err, cause.code, format, args);
	va_end(args);
	append(err, cause.msg);
	err->advice = cause.advice;
}

void err_bug(const char *file, int line, const char *format, ...)
{
	va_list args;

	fprintf(stderr, "reastudy: bug at %s:%d: ", file, line);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	abort();
}
