/* search.h: the search for one rule in one reply.
 *
 * Each place where the rule's number or one of its patterns occurs is a hit. It is weighed by the
 * words near it and by whether the writer asserts it, and the closest hit is kept. */
#ifndef SCORER_MATCH_SEARCH_H
#define SCORER_MATCH_SEARCH_H

#include "scorer/key/key.h"
#include "scorer/match/marker.h"

/* Which numbers stand in for the rule's. */
enum wanted {
	WANT_SAME,
	WANT_UNCLAIMED, /* the same, whatever other subjects stand near it */
	WANT_RIVAL,     /* another, which could be taken for the one that was found */
	WANT_OTHER,
};

struct search {
	struct marker *marker;
	const struct key *key;
	const struct rule *rule;
	enum role role;
	enum wanted wanted;
	struct hit best;
	bool denied;             /* by some hit */
	const struct hit *found; /* for WANT_RIVAL */
};

/* Leaves the best place for a rule that has no parts in search->best. */
int search_run(struct search *search, struct err *err);

#endif
