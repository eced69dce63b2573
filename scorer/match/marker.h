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
	CLOSENESS_PARTLY,    /* some words of a pattern are there */
	CLOSENESS_UNBOUND,   /* the number is there, but no pattern fits it */
	CLOSENESS_APART,     /* no `near` word is there */
	CLOSENESS_KNOWN,     /* an unknown is mentioned, but not as unknown */
	CLOSENESS_OTHER,     /* another value stands where the number should */
	CLOSENESS_CLAIMED,   /* the number belongs to another subject */
	CLOSENESS_CONDITION, /* or to an if clause */
	CLOSENESS_CASE,      /* no `when` word is there */
	CLOSENESS_COLLISION,
	CLOSENESS_GUESS,
	CLOSENESS_OPEN,
	CLOSENESS_DENIED,
	CLOSENESS_HEDGED, /* from here on, the rule holds */
	CLOSENESS_UNSURE, /* the hit's `doubt` says why */
	CLOSENESS_ABOVE,  /* a `near` word is only in the context */
	CLOSENESS_SHARED, /* it is in the same phrase, but nearer to another number */
	CLOSENESS_FOUND,
};

struct hit {
	enum closeness closeness;
	size_t statement;    /* or NO_STATEMENT: then the spans are the reply's own bytes */
	struct span words;   /* the match */
	struct span number;  /* within it, or empty */
	struct span rival;   /* another value that passes too, or empty */
	const char *source;  /* of the pattern that matched, or NULL */
	const char *doubt;   /* or NULL */
	struct span subject; /* the nearest `near` word in its statement, or empty */
	int ties;            /* how many such words it has to itself */
	int distance;        /* of the `near` word; see tie.h */
	int cases;           /* how well the `when` words fit; see when.h */
};

static inline bool hit_holds(const struct hit *hit)
{
	return hit->closeness >= CLOSENESS_HEDGED;
}

/* Where a pattern matches in one statement. */
struct sightings {
	const struct pattern *pattern;
	size_t statement;
	struct span *v;
	size_t n, room;
};

struct marker {
	struct reply reply;
	struct source_map uncoloured; /* for marking.c */
	struct stances stances;
	struct numbers numbers; /* of the plain form, found on first need */
	bool has_numbers;
	struct numbers scratch;
	struct source_map bound; /* a statement with RULE_NUMBER_SIGN for its numbers */

	struct sightings near, when;
	size_t retraction; /* the last statement that takes something back, or 0 */
	struct pattern *second_thoughts;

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

/* 1 if the pattern matches within that part of the plain form. */
int marker_has(struct marker *marker, struct pattern *pattern, struct range range, struct err *err);

/* Fills in `sightings`, unless it has them already. */
int marker_sight(struct marker *marker, struct sightings *sightings, struct pattern *pattern,
		 size_t statement, struct err *err);

/* The first number that starts within the span, or NULL. */
const struct number *marker_number_in(struct marker *marker, struct span span);

/* The reply's numbers from the first that starts at or after `at`, up to marker->numbers.n. */
size_t marker_number_at(struct marker *marker, size_t at);

#endif
