/* local_paths.h: keeps the folders of the author's machine out of what is made for others. */
#ifndef REPORT_LOCAL_PATHS_H
#define REPORT_LOCAL_PATHS_H

#include "core/util/buf.h"
#include "core/util/json.h"

/* Cuts each absolute path in the strings of a JSON value to its last part, as in ".../7b.gguf".
 * Members whose names are in `verbatim` (which may be NULL) stay as they are, and so do URLs and
 * paths in /task. */
void local_paths_hide(cJSON *value, const char *const *verbatim);

/* Appends one text, cut likewise. */
void local_paths_cut(struct buf *out, const char *text);

/* For a shape, or any JSON on a set-up: hides its local paths and the credentials that it spells
 * out. Its prompts stay. */
void hide_private(cJSON *description);
void hide_contents(cJSON *contents); /* the same, for a shape's "contents" alone */

#endif
