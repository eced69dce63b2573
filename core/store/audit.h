/* audit.h: what `paper --check` finds as it derives a store's contents again.
 *
 * Each layer checks what it wrote: harness/audit/ the runs and the freeze, scorer/store/recheck.c
 * the keys, marks and readings, and report/publish/ a published folder. */
#ifndef CORE_STORE_AUDIT_H
#define CORE_STORE_AUDIT_H

#include "core/store/db.h"
#include "core/util/arena.h"
#include "core/util/hash.h"

struct audit_line {
	long long run; /* or 0 for what is not about one run */
	const char *text;
};

struct audit_lines {
	struct audit_line *v;
	size_t n;
};

/* Start from a zeroed one. */
struct audit {
	bool keys_may_change; /* a key file that was edited since is no fault, and marks the runs */
	struct audit_lines faults;       /* what does not follow from what it was derived from */
	struct audit_lines other_marker; /* marks that another edition of the marker explains */
	size_t outcomes, marks, digests; /* that were derived, or compared */
	size_t underived_outcomes, underived_marks;
	struct arena arena;
};

void audit_add(struct audit *audit, struct audit_lines *lines, long long run, const char *format,
	       ...) PRINTF(4, 5);

#define audit_fault(audit, ...) audit_add(audit, &(audit)->faults, __VA_ARGS__)

/* Adds a fault for each row, with `run` and `text`, that a statement gives. */
int audit_query(struct audit *audit, struct db *db, const char *statement, struct err *err);

/* By run, with the rest last. */
void audit_sort(struct audit_lines *lines);

void audit_release(struct audit *audit);

/* The SHA-256 of all that was recorded of an ended run: its cell, prompt, target, ending, messages,
 * transcript and files. It is the same in every copy of the store, and in every later release. */
int run_digest(struct db *db, long long run, struct hash *digest, struct err *err);

/* Compares runs with {UID: DIGEST}. `source` names that list in a fault. */
int audit_digests(struct audit *audit, struct db *db, const cJSON *digests, const char *source,
		  struct err *err);

#endif
