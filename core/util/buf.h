/* buf.h: growable bytes that know their length and are always terminated. They may hold NULs. */
#ifndef CORE_UTIL_BUF_H
#define CORE_UTIL_BUF_H

#include <stddef.h>

#include "core/util/mem.h"

struct buf {
	char *data; /* never NULL after BUF_INIT */
	size_t len, cap;
};

extern char buf_empty[];
#define BUF_INIT ((struct buf){ buf_empty, 0, 0 })

/* Frees the contents and leaves the buffer as BUF_INIT. Harmless on a zeroed one. */
void buf_release(struct buf *buf);

/* Hands the contents to the caller, who frees them, and leaves the buffer empty. */
char *buf_detach(struct buf *buf) NONNULL_RESULT;

/* Makes room for `extra` more bytes and returns where they go; then call buf_set_len. */
char *buf_reserve(struct buf *buf, size_t extra) NONNULL_RESULT;
void buf_set_len(struct buf *buf, size_t len);

void buf_add(struct buf *buf, const void *data, size_t len);
void buf_addc(struct buf *buf, int byte);
void buf_adds(struct buf *buf, const char *text);
void buf_addf(struct buf *buf, const char *format, ...) PRINTF(2, 3);
void buf_vaddf(struct buf *buf, const char *format, va_list args) PRINTF(2, 0);

/* Adds `separator` unless the buffer is empty: call it before each item of a list. */
void buf_separate(struct buf *buf, const char *separator);

/* Removes the first `len` bytes. */
void buf_drop(struct buf *buf, size_t len);

/* Removes white space from both ends. */
void buf_trim(struct buf *buf);

#endif
