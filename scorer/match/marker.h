/* marker.h: one reply, read and ready to be searched.
 *
 * Call marker_read for each reply in turn. The marker holds its statements, footer and numbers, and
 * keeps its memory from one reply to the next. */
#ifndef SCORER_MATCH_MARKER_H
#define SCORER_MATCH_MARKER_H

#include "scorer/reply/number.h"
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

struct marker {
	struct reply reply;
	struct stances stances;
	struct numbers numbers; /* of the plain form, found on first need */
	bool has_numbers;
	struct numbers scratch;
	struct source_map bound; /* a statement with RULE_NUMBER_SIGN for its numbers */

	/* Where the words of `near` are in `near_statement`. */
	const struct pattern *near;
	size_t near_statement;
	VECTOR(struct span) near_words;

	/* The time that the entry in hand has taken. */
	unsigned searches;
	double began, cpu_began;
};

struct marker *marker_new(void);
void marker_free(struct marker *marker); /* NULL is harmless */

/* Borrows the text, which may hold any bytes, until the next call. Keys that are tried on it must
 * last as long. `members` are as footer.h has them. */
int marker_read(struct marker *marker, const char *const *members, const char *text, size_t len,
		struct err *err);

/* Call it before the searches for each entry, which share one limit on time. */
void marker_restart_clock(struct marker *marker);

/* pattern_find within text[range], with a limit on the time of all the searches for one entry.
 * Offsets are the whole text's. */
int marker_find(struct marker *marker, struct pattern *pattern, const char *text, struct span range,
		size_t from, struct span *match, struct err *err);

/* The reply's numbers from the first that starts at or after `at`, up to marker->numbers.n. */
size_t marker_number_at(struct marker *marker, size_t at);

#endif
