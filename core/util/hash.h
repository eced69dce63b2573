/* hash.h: the SHA-256 of bytes, a file or a folder, as 64 lower-case hex digits. */
#ifndef CORE_UTIL_HASH_H
#define CORE_UTIL_HASH_H

#include <stddef.h>

struct err;

struct hash {
	char hex[65];
};

struct hash hash_bytes(const void *data, size_t len);
struct hash hash_text(const char *text);

/* For bytes that come in pieces. hasher_end frees it. */
struct hasher *hasher_new(void);
void hasher_add(struct hasher *hasher, const void *data, size_t len);
struct hash hasher_end(struct hasher *hasher);

/* A file's bytes, or for a folder the names and bytes of the files below it. */
int hash_path(const char *path, struct hash *out, struct err *err);

/* The same for some of a folder's files, named from it. */
int hash_files(const char *dir, const char *const *names, struct hash *out, struct err *err);

#endif
