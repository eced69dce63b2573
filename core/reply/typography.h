/* typography.h: the ASCII for the curly quotes, dashes and odd spaces that models write. */
#ifndef CORE_REPLY_TYPOGRAPHY_H
#define CORE_REPLY_TYPOGRAPHY_H

#include <stdint.h>

/* What stands for that character: "" for an invisible one, and NULL for one that stays as it is. */
const char *typography_plain(uint32_t code);

#endif
