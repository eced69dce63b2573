/* rule.h: a prose rule, which says what a reply must state for one entry of a key.
 *
 * rule_read takes the rule from the entry's YAML (`match`, `number`, `near` and so on) and compiles
 * its patterns. scorer/match/ then looks for it in replies. */
#ifndef SCORER_KEY_RULE_H
#define SCORER_KEY_RULE_H

#include "core/util/yaml.h"
#include "scorer/mark.h"
#include "scorer/reply/number.h"

/* Before a pattern with {n} is tried, the number is replaced by this digit, U+1D7D8. */
#define RULE_NUMBER_SIGN "\xF0\x9D\x9F\x98"

enum rule_kind {
	RULE_MATCH,
	RULE_NUMBER, /* with or without patterns */
	RULE_ALL,
	RULE_ANY,
	RULE_ANYWHERE,
	RULE_ABOUT,
	RULE_FOOTER,
};

struct rule_pattern {
	const char *source; /* as in the key */
	struct pattern *pattern;
	bool binds; /* it holds {n} */
};

struct rule {
	enum rule_kind kind;
	struct rule_pattern *patterns;
	size_t pattern_count;
	struct value value;
	struct pattern *near; /* any of the words, or NULL */
	struct pattern *when; /* likewise */
	struct rule *parts;
	size_t part_count;
};

/* What the rules of one key share. Start from a zeroed one with `arena` set. */
struct rulebook {
	struct arena *arena;
	struct pattern **patterns;
	size_t pattern_count;
	struct rule *numbers; /* a copy of every rule that names one */
	size_t number_count;
};

void rulebook_release(struct rulebook *book);

/* Whether the rule, or a part of it, has this number. */
bool rule_names(const struct rule *rule, struct value value);

/* Whether some rule has this number. */
bool rulebook_names(const struct rulebook *book, struct value value);

/* A caseless pattern that lasts as long as the book, or NULL. */
struct pattern *rulebook_compile(struct rulebook *book, const char *source, unsigned flags,
				 const struct yaml *node, struct err *err);

/* A mapping with one of these holds a rule. */
#define RULE_FIELDS LIST("match", "number", "near", "when", "all", "any", "anywhere")

/* Reads a mapping that holds a rule and the fields in `others`, which ends with { 0 }. */
int rule_read(struct rulebook *book, const struct yaml *node, enum role role,
	      const struct field *others, struct rule *rule, struct err *err);

#endif
