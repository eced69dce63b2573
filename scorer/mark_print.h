/* mark_print.h: shows a mark to a person. Evidence is coloured on a terminal, and underlined with ^
 * elsewhere. */
#ifndef SCORER_MARK_PRINT_H
#define SCORER_MARK_PRINT_H

#include "scorer/mark.h"

/* Prints the reply with its evidence highlighted, then each finding and nearest miss. */
void mark_print(const struct mark *mark, const char *reply, size_t len);

/* The parts of that. */
void mark_print_reply(const struct mark *mark, const char *reply, size_t len);
void finding_print(const struct finding *finding, const char *reply);

/* "found" or "missed" for a fact, "made" or "avoided" for an overclaim, and so on. */
const char *finding_verdict(enum role role, bool found);

#endif
