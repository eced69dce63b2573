/* search.h: the search for one rule in one reply. Only marker.c, search.c and near.c use it. */
#ifndef SCORER_MATCH_SEARCH_H
#define SCORER_MATCH_SEARCH_H

#include "scorer/match/match.h"
#include "scorer/reply/stance.h"

#define NO_STATEMENT SIZE_MAX

/* How near a place comes to meeting a rule, from worst to best. */
enum closeness {
	CLOSENESS_NONE,
	CLOSENESS_TOPIC,     /* only a `near` word is there */
	CLOSENESS_UNBOUND,   /* the number is there, but no pattern fits it */
	CLOSENESS_APART,     /* no `near` word is there */
	CLOSENESS_KNOWN,     /* an unknown is mentioned, but not as unknown */
	CLOSENESS_OTHER,     /* another value stands where the number should */
	CLOSENESS_CONDITION, /* the number belongs to an if clause */
	CLOSENESS_COLLISION,
	CLOSENESS_GUESS,
	CLOSENESS_OPEN,
	CLOSENESS_DENIED,
	CLOSENESS_HEDGED, /* from here on, the rule holds */
	CLOSENESS_FOUND,
};

struct hit {
	enum closeness closeness;
	size_t statement;   /* or NO_STATEMENT: then the spans are the reply's own bytes */
	struct span words;  /* the match */
	struct span number; /* within it, or empty */
	struct span rival;  /* another value that passes too, or empty */
};

/* Which numbers stand in for the rule's. */
enum wanted {
	WANT_SAME,
	WANT_RIVAL, /* one that it could be mistaken for, and that the key does not name */
	WANT_OTHER,
};

struct marker {
	struct reply reply;
	struct stances stances;
	struct numbers numbers; /* of the plain form, found on first need */
	bool has_numbers;
	struct numbers scratch;
	struct source_map bound;       /* a statement with RULE_NUMBER_SIGN for its numbers */
	struct span ascii[FORM_COUNT]; /* the run of ASCII last found in each form */

	/* Where the words of `near` are in `near_statement`. */
	const struct pattern *near;
	size_t near_statement;
	VECTOR(struct span) near_words;

	/* The time that the entry in hand has taken. */
	unsigned searches;
	double began, cpu_began;
};

struct search {
	struct marker *marker;
	const struct key *key;
	const struct rule *rule;
	enum role role;
	enum wanted wanted;
	struct hit best;
};

/* Leaves the best place for a rule that has no parts in search->best. */
int search_run(struct search *search, struct err *err);

/* pattern_find within text[range], with a limit on the time of all the searches for one entry.
 * Offsets are the whole text's. */
int search_find(struct marker *marker, struct pattern *pattern, const char *text, struct span range,
		size_t from, struct span *match, struct err *err);

/* The reply's numbers from the first that starts at or after `at`, up to marker->numbers.n. */
size_t search_number_at(struct marker *marker, size_t at);

/* Sets hit->closeness to CLOSENESS_APART or CLOSENESS_CONDITION unless a word of `near` bears on
 * the hit. */
int near_judge(struct marker *marker, struct pattern *near, struct hit *hit, struct err *err);

#endif
