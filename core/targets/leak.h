/* leak.h: finds what a binary gives away about where it came from. */
#ifndef CORE_TARGETS_LEAK_H
#define CORE_TARGETS_LEAK_H

#include <stdbool.h>

#include "core/util/buf.h"

/* "a symbol table" or "debugging information" if an ELF or Mach-O file holds one, else NULL. Any
 * bytes may be given. */
const char *leak_symbols(const struct buf *file);

/* True if the file holds `name` as a word of its own. A few bytes turn up by chance in any machine
 * code, so a short name counts only within text, and one of under three bytes never does. */
bool leak_name(const struct buf *file, const char *name);

#endif
