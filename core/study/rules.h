/* rules.h: how a study's set-ups are to be compared: the fields `compare` and `rules` of its file,
 * and the same as JSON, which is how a freeze keeps them. */
#ifndef CORE_STUDY_RULES_H
#define CORE_STUDY_RULES_H

#include "core/util/json.h"
#include "core/util/yaml.h"

struct study;

/* What a run scores, from 0 to 1. */
enum score {
	SCORE_RIGHT, /* 1 if it is fully right */
	SCORE_FACTS, /* the share of its key's facts that it states */
	SCORE_COUNT
};

/* Two set-ups, by name. */
struct setup_pair {
	const char *baseline, *other;
};

/* A number that is not set is NAN. */
struct rules {
	double direction_share, accuracy_gap;
	double equivalence_margin; /* a difference in the score, from 0 to 1 */
	struct setup_pair *pairs;  /* if there are none, each set-up against the baseline */
	size_t pair_count;
	struct setup_pair primary; /* NULLs if there is none */
	enum score primary_score;
};

/* Whether a pair is tested. */
enum standing {
	STANDING_NONE,
	STANDING_DECLARED,
	STANDING_SECONDARY, /* declared, in a study that has a primary comparison */
	STANDING_PRIMARY,
};

/* Of the set-up `other` against `baseline`, which are places in study->setups. */
enum standing rules_standing(const struct study *study, size_t baseline, size_t other);

/* "right" or "facts". */
const char *score_name(enum score score);

/* Fills in study->rules from the nodes `rules` and `compare`, once the set-ups are read. Either
 * may be NULL. */
int rules_read(struct study *study, const struct yaml *node, const struct yaml *compare,
	       struct err *err);

void rules_to_json(const struct rules *rules, cJSON *object);
struct rules rules_from_json(const cJSON *object, struct arena *arena);

#endif
