/* err.h: how failure travels.
 *
 * A function that can fail returns -1 (or NULL) and fills the `struct err` that it takes last.
 * Callers may add context with err_wrap; main prints the message once and exits with the code. */
#ifndef CORE_UTIL_ERR_H
#define CORE_UTIL_ERR_H

#include <stdarg.h>

#define PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* These are the program's exit codes. */
enum err_code {
	ERR_NONE = 0,
	ERR_FAULT = 1,        /* a check found a fault */
	ERR_INPUT = 2,        /* bad input or usage */
	ERR_MISSING = 3,      /* a program, login, working set-up or key is missing */
	ERR_MACHINE = 4,      /* the machine or the provider failed */
	ERR_PAUSED = 5,       /* a usage limit or a budget; the same command continues */
	ERR_REFUSED = 6,      /* the study's rules forbid it */
	ERR_INTERRUPTED = 130 /* the same command continues */
};

struct err {
	enum err_code code;
	char msg[4096];
	const char *advice; /* a literal, shown in place of the command to continue; or NULL */
};

void err_vset(struct err *err, enum err_code code, const char *format, va_list args) PRINTF(3, 0);

/* The three below evaluate to -1, so that `return err_set(...)` reads well. */
void err_set(struct err *err, enum err_code code, const char *format, ...) PRINTF(3, 4);

/* Appends ": " and the meaning of errno. A path that is wrong or forbidden is ERR_INPUT; anything
 * else is ERR_MACHINE. errno is kept. */
void err_sys(struct err *err, const char *format, ...) PRINTF(2, 3);

/* Puts "CONTEXT: " before the message and keeps the code. */
void err_wrap(struct err *err, const char *format, ...) PRINTF(2, 3);

/* Visible to the compiler and the analyser, as the value of a variadic function would not be. */
static inline int err_failed(void)
{
	return -1;
}

#define err_set(...) (err_set(__VA_ARGS__), err_failed())
#define err_sys(...) (err_sys(__VA_ARGS__), err_failed())
#define err_wrap(...) (err_wrap(__VA_ARGS__), err_failed())

/* A broken invariant: says where, and aborts. */
_Noreturn void err_bug(const char *file, int line, const char *format, ...) PRINTF(3, 4);
#define BUG(...) err_bug(__FILE__, __LINE__, __VA_ARGS__)

#endif
