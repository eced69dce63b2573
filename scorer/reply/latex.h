/* latex.h: the little LaTeX with which models write numbers, as in $9{,}500$. */
#ifndef SCORER_REPLY_LATEX_H
#define SCORER_REPLY_LATEX_H

#include "scorer/reply/source_map.h"

/* Appends text[start, end), which is one line, with its formulas as plain text. */
void latex_copy(struct source_map *map, const char *text, size_t start, size_t end);

#endif
