/* agreement.h: how far two readers agree. Start from a zeroed struct, and add each pair. */
#ifndef SCORER_REVIEW_AGREEMENT_H
#define SCORER_REVIEW_AGREEMENT_H

#include "scorer/mark.h"

struct db;

struct agreement {
	size_t n, same;
	size_t too_strict;  /* the script's grade is below the reader's */
	size_t too_lenient; /* and above */
	size_t script[GRADE_COUNT], reader[GRADE_COUNT];
};

/* A mark's grade, or GRADE_NONE if it rests on a reading, and so agrees with one by design. */
enum grade agreement_grade(const struct mark *mark);

/* A pair with GRADE_NONE in it is left out. */
void agreement_add(struct agreement *agreement, enum grade script, enum grade reader);

/* Cohen's kappa; NAN without pairs, or when both always gave one and the same grade. */
double agreement_kappa(const struct agreement *agreement);

/* Adds n, same, too_strict, too_lenient and kappa to an object. */
void agreement_json(cJSON *object, const struct agreement *agreement);

/* Adds a pair for each single fact that a "person" or a "judge" has decided, against the reported
 * mark: GRADE_RIGHT stands for found and GRADE_WRONG for missed. */
int agreement_on_facts(struct db *db, const char *kind, struct agreement *agreement,
		       struct err *err);

#endif
