/* marks.h: the marks of a study's runs. The tables are in core/sql/schema/.
 *
 * Call marks_update, then marks_load. Marks are only ever added, in short transactions, so a store
 * opened with STORE_READ will do. */
#ifndef SCORER_STORE_MARKS_H
#define SCORER_STORE_MARKS_H

#include "core/store/store.h"
#include "core/study/study.h"
#include "scorer/mark.h"

/* Somebody's own grade for a run, as it stands under the key of the reported mark (carry.h). */
struct opinion {
	enum grade grade;          /* GRADE_NONE if there is none, or void verdicts left it open */
	const char *reader;        /* a person's name or the judge's model; NULL if there is none */
	const char *note;          /* or NULL */
	size_t voided;             /* the judge's verdicts whose quote is not in the reply */
	size_t contradictions;     /* statements that the judge says contradict the key */
	long long id;              /* of the reading */
	bool whole;                /* no entry has changed or come since */
	size_t facts, facts_found; /* 0 if that is not known */
	double share;              /* of those by weight; NAN unless the mark is weighted */
};

/* Why a run has no mark to report. All is NULL for one that has, or has not been tried. */
struct pending {
	const char *why;
	const char *key_fingerprint;
	bool for_a_reader;
};

/* A mark that does not exist has GRADE_NONE. */
struct run_marks {
	long long run;
	struct mark first, current;
	struct mark frozen;     /* only for a held-out run */
	struct opinion person;  /* the last of `people` that has a grade */
	struct opinion judge;   /* model-labelled */
	struct opinion *people; /* each person's last reading, oldest first */
	size_t people_count;
	struct pending pending;
};

/* Start from a zeroed one. */
struct marks {
	struct run_marks *v; /* one for each counted run, in order of id */
	size_t n;
	struct arena arena;
};

/* Marks each counted run that has no mark under its question's key as that is now, and each
 * held-out one under the frozen key too. A run without an answer gets GRADE_FAILED. Only the keys
 * of questions with such runs are read: a missing one is ERR_MISSING and a bad one ERR_INPUT. */
int marks_update(struct db *db, const struct study *study, struct err *err);

/* Warns of the runs that are pending, by cause, and sets *for_a_reader if some wait for one. */
int marks_say_pending(struct db *db, bool *for_a_reader, struct err *err);

int marks_load(struct db *db, struct marks *marks, struct err *err);
void marks_release(struct marks *marks);

/* NULL for a run that is not counted. */
const struct run_marks *marks_of(const struct marks *marks, long long run);

/* The mark to report: the frozen key's if there is one, and otherwise the current key's. */
const struct mark *marks_reported(const struct run_marks *marks);

/* True if it was read, but under a key that has changed so that no reading of it is whole. */
bool marks_await_reading(const struct run_marks *marks);

/* Reads the findings of a stored mark into the arena. */
int marks_findings(struct db *db, struct mark *mark, struct arena *arena, struct err *err);

/* Prints a run's answer as mark_print does, then its other marks and its readings, and adds the
 * same to the object `json`, as "mark" (or null), "marks" and "readings". It brings that run's
 * marks up to date first; if it cannot, it warns, and the answer is printed all the same. */
int marks_show(struct db *db, const struct study *study, const struct run *run, cJSON *json,
	       struct err *err);

/* For import: stores a mark that came without a reply. Only its grade, confidence and counts
 * are read. The run is never marked again. */
int marks_add_given(struct db *db, long long run, const struct mark *mark, struct err *err);

/* For import: stores a person's grade, which is right, partial or wrong. `note` may be NULL. */
int marks_add_reviewed(struct db *db, long long run, const char *reader, enum grade grade,
		       const char *note, struct err *err);

/* For import: makes these bytes a question's key, and marks its runs. Call it for each earlier
 * version, oldest first, so that first marks and `keys diff` tell the history. */
int marks_add_key(struct db *db, const char *question, const char *bytes, size_t len,
		  struct err *err);

/* Reads the key of every question in the list, which ends with NULL, to find a fault before any
 * run is spent: a bad key is ERR_INPUT and a missing one ERR_MISSING. Build the targets first,
 * since some keys are made with them. Do not call it in a packed folder, which has no keys. */
int marks_need_keys(const struct study *study, const struct question *const *questions,
		    struct err *err);

#endif
