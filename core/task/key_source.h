/* key_source.h: the bytes of a question's key, as they are versioned, frozen and stored.
 *
 * They are the key's file, or what a table's row stands for. A key's hidden files are part of it,
 * so they follow its text, as comments:
 *
 *     # The hidden files of this key: kind, then path and contents in base64.
 *     # file dGVzdC5zaA== ZXhpdCAwCg==
 *
 * Of a key's fields, only those that name files are read here. */
#ifndef CORE_TASK_KEY_SOURCE_H
#define CORE_TASK_KEY_SOURCE_H

#include "core/study/study.h"
#include "core/task/tree.h"
#include "core/util/strvec.h"

#define KEY_MAX_HIDDEN_MIB 16

/* Each fills an empty buffer. A key that is not there is ERR_MISSING. */
int key_source_read(const char *path, struct buf *bytes, struct err *err);

/* Sets *path to the key's file or table, which the caller frees. */
int key_source_of(const struct study *study, const struct question *question, struct buf *bytes,
		  char **path, struct err *err);

/* Fills a tree with the hidden files, and returns the length of the text before them. */
size_t key_source_split(const char *bytes, size_t len, struct tree *hidden);

/* Adds the absolute paths under `hidden`, `reference` and `example` in a key's file. */
void key_source_paths(const char *path, struct strvec *paths);

/* Adds to a tree what a field of a key names, as `files` would. */
int key_source_add(struct tree *tree, const struct texts *names, struct err *err);

#endif
