/* outputs.h: files that are made in memory, and then either written or compared with the disk. */
#ifndef REPORT_PAPER_OUTPUTS_H
#define REPORT_PAPER_OUTPUTS_H

#include "core/util/strvec.h"

struct output {
	char *path; /* absolute */
	struct buf bytes;
};

/* Start from a zeroed one. */
struct outputs {
	struct output **v;
	size_t n;
};

void outputs_release(struct outputs *outputs);

/* Adds an empty file, and returns its bytes to be filled. They last as long as `outputs`. */
struct buf *outputs_add(struct outputs *outputs, const char *dir, const char *name);

/* The bytes of the file with that base name, or NULL. */
const struct buf *outputs_find(const struct outputs *outputs, const char *name);

int outputs_write(const struct outputs *outputs, struct err *err);

/* Sets *fault to NULL if the disk has the same bytes, and otherwise to words such as "is missing",
 * which the caller frees. */
int output_compare(const struct output *output, char **fault, struct err *err);

#endif
