#include "scorer/review/agreement.h"

#include <math.h>

#include "core/store/db.h"
#include "core/util/json.h"

enum grade agreement_grade(const struct mark *mark)
{
	return mark->reading ? GRADE_NONE : mark->grade;
}

void agreement_add(struct agreement *agreement, enum grade script, enum grade reader)
{
	if (script == GRADE_NONE || reader == GRADE_NONE)
		return;
	agreement->n++;
	if (script == reader)
		agreement->same++;
	else if (script < reader)
		agreement->too_strict++;
	else
		agreement->too_lenient++;
	agreement->script[script]++;
	agreement->reader[reader]++;
}

double agreement_kappa(const struct agreement *agreement)
{
	double n = (double)agreement->n, by_chance = 0; /* in pairs of pairs, so that it is exact */

	for (enum grade grade = 0; grade < GRADE_COUNT; grade++)
		by_chance += (double)agreement->script[grade] * (double)agreement->reader[grade];
	return by_chance < n * n ? ((double)agreement->same * n - by_chance) / (n * n - by_chance)
				 : NAN;
}

void agreement_json(cJSON *object, const struct agreement *agreement)
{
	json_add_count(object, "n", agreement->n);
	json_add_count(object, "same", agreement->same);
	json_add_count(object, "too_strict", agreement->too_strict);
	json_add_count(object, "too_lenient", agreement->too_lenient);
	json_add_number(object, "kappa", agreement_kappa(agreement));
}

int agreement_on_facts(struct db *db, const char *kind, struct agreement *agreement,
		       struct err *err)
{
	struct rows rows = db_query(db, "readings/fact_pairs", ARGS(DB_TEXT("kind", kind)));

	while (rows_next(&rows))
		agreement_add(agreement, rows_int(&rows, "script") ? GRADE_RIGHT : GRADE_WRONG,
			      rows_int(&rows, "reader") ? GRADE_RIGHT : GRADE_WRONG);
	return rows_end(&rows, err);
}
