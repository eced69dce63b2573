/* tie.h: how firmly a place in a reply is tied to a subject, which a rule names by its `near`
 * words.
 *
 * Such a word may stand in the same statement, in the header of a table's column, or in a heading
 * or lead-in above. In a statement, it belongs to the number that is nearest to it. */
#ifndef SCORER_MATCH_TIE_H
#define SCORER_MATCH_TIE_H

#include "scorer/match/marker.h"

#define TIE_FAR 1000 /* the distance of a word that is in another statement */

/* Sets hit->distance, and hit->closeness to one of APART, CLAIMED, CONDITION, DENIED, ABOVE, SHARED
 * and FOUND. */
int tie_judge(struct marker *marker, struct pattern *near, struct hit *hit, struct err *err);

/* For a rule whose patterns bind its number: the word need only be there. */
int tie_judge_presence(struct marker *marker, struct pattern *near, struct hit *hit,
		       struct err *err);

/* 2 if a word is in the header of the hit's column, 1 if it is in its context, and else 0. */
int tie_from_above(struct marker *marker, struct pattern *words, const struct hit *hit,
		   struct err *err);

/* As in "32-bit" and "18th". */
bool number_describes(const struct marker *marker, struct span number);

/* Whether the number at word `i` goes on from an earlier one: "exits 0 if so, and 6 if not". */
bool number_continues(const struct words *words, int i);

#endif
