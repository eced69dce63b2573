/* rivals.h: what the other numbers of a reply, and of its key, say about a number that was found.
 */
#ifndef SCORER_MATCH_RIVALS_H
#define SCORER_MATCH_RIVALS_H

#include "scorer/match/search.h"

/* 1 if the hit stands nearer to the subject of another of the key's numbers, and that number is
 * absent or has the hit's place. */
int rivals_claim(const struct search *search, const struct hit *hit, struct err *err);

/* 1 if a hit of another value could be taken for the one in search->found. */
int rivals_compete(const struct search *search, const struct hit *hit, struct err *err);

/* The number in or beside a statement that looks like a miscopied one of the rule's, or none. */
struct span rivals_look_alike(const struct search *search, const struct rule *rule,
			      size_t statement);

#endif
