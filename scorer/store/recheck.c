#include "scorer/store/recheck.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "scorer/marking.h"
#include "scorer/review/carry.h"
#include "scorer/store/internal.h"
#include "scorer/store/round.h"

static bool same_counts(const struct mark *a, const struct mark *b)
{
	return a->grade == b->grade && a->facts == b->facts && a->facts_found == b->facts_found &&
	       a->unknowns == b->unknowns && a->unknowns_named == b->unknowns_named &&
	       a->overclaims == b->overclaims && a->doubtful == b->doubtful;
}

static bool same_mark(const struct mark *a, const struct mark *b)
{
	if (!same_counts(a, b) || a->finding_count != b->finding_count ||
	    (isnan(a->confidence) ? !isnan(b->confidence) : a->confidence != b->confidence))
		return false;
	for (size_t i = 0; i < a->finding_count; i++) {
		const struct finding *x = &a->findings[i], *y = &b->findings[i];

		if (x->role != y->role || !text_same(x->id, y->id) || is_found(x) != is_found(y) ||
		    x->words.end != y->words.end || x->weight != y->weight ||
		    x->calls != y->calls || x->wants_calls != y->wants_calls)
			return false;
	}
	return true;
}

/* Whatever the edition of the marker, a mark adds up its findings. */
static bool adds_up(const struct mark *stored, bool answered)
{
	struct mark sum = *stored;

	if (!answered)
		return stored->grade == GRADE_FAILED;
	mark_tally(&sum);
	return sum.grade == stored->grade && sum.facts_found == stored->facts_found &&
	       sum.overclaims == stored->overclaims && sum.is_weighted == stored->is_weighted &&
	       (!sum.is_weighted || sum.share == stored->share);
}

static void compare(struct audit *audit, const struct rows *rows, const struct mark *stored,
		    const struct mark *derived)
{
	long long run = rows_int(rows, "run"), edition = rows_int(rows, "marker");

	if (!adds_up(stored, rows_text(rows, "answer")) ||
	    (derived && edition == MARKER_EDITION && !same_mark(stored, derived)))
		audit_fault(audit, run,
			    "its mark (%s) does not follow from its answer and version %d of its "
			    "key%s%s",
			    grade_name(stored->grade), stored->key_version,
			    derived && derived->grade != stored->grade ? ", which give " : "",
			    derived && derived->grade != stored->grade ? grade_name(derived->grade)
								       : "");
	else if (derived && !same_counts(stored, derived) && rows_int(rows, "reported"))
		audit_add(audit, &audit->other_marker, run,
			  "edition %lld of the marker gave %s with %zu facts, and this %s marker, "
			  "edition %d, gives %s with %zu",
			  edition, grade_name(stored->grade), stored->facts_found,
			  edition < MARKER_EDITION ? "newer" : "older", MARKER_EDITION,
			  grade_name(derived->grade), derived->facts_found);
	*(derived ? &audit->marks : &audit->underived_marks) += 1;
}

static int recheck_mark(struct audit *audit, const struct round *round, const struct rows *rows,
			struct err *err)
{
	const char *answer = rows_text(rows, "answer");
	bool can = true;
	struct arena arena = ARENA_INIT;
	struct mark stored = marks_row(rows, &arena), derived;
	int rc = marks_findings(round->all->db, &stored, &arena, err);

	if (rc == 0 &&
	    round_mark_run(round,
			   (struct stored_run){ rows_int(rows, "run"), answer, stored.reading },
			   ~0U, &arena, &derived, err) < 0) {
		can = false;
		rc = err->code == ERR_MISSING ? 0 : -1; /* such as the compiler */
	}
	if (rc == 0)
		compare(audit, rows, &stored, can && !mark_pending(&derived) ? &derived : NULL);
	arena_release(&arena);
	return rc;
}

static int recheck_key(struct audit *audit, struct round round, struct err *err)
{
	struct rows rows =
		db_query(round.all->db, "recheck/marks", ARGS(DB_INT("key", round.key_id)));
	struct err ignored;
	int rc = 0;

	while (rc == 0 && rows_next(&rows))
		rc = recheck_mark(audit, &round, &rows, err);
	return rows_end(&rows, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

static int recheck_keys(struct audit *audit, struct db *db, const struct study *study,
			struct err *err)
{
	struct rows rows = db_query(db, "recheck/keys", NULL);
	struct rounds all = { db, study };
	struct err ignored;
	int rc = 0;

	while (rc == 0 && rows_next(&rows)) {
		const char *question = rows_text(&rows, "question");
		size_t len;
		const char *bytes = rows_blob(&rows, "content", &len);
		struct key *key;

		if (!bytes ||
		    !text_same(hash_bytes(bytes, len).hex, rows_text(&rows, "fingerprint"))) {
			audit_fault(audit, rows_int(&rows, "run"),
				    "version %lld of the key of %s has been changed in the store",
				    rows_int(&rows, "version"), question);
			continue;
		}
		key = key_parse(question, bytes, len, err);
		rc = key ? recheck_key(audit,
				       (struct round){ &all, question, .key = key,
						       .key_id = rows_int(&rows, "id") },
				       err)
			 : -1;
		key_free(key);
	}
	rounds_release(&all);
	return rows_end(&rows, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

static int recheck_readings(struct audit *audit, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "recheck/readings", NULL);

	while (rows_next(&rows))
		if (grade_named(rows_text(&rows, "grade")) !=
		    grade_of((size_t)rows_int(&rows, "facts"), (size_t)rows_int(&rows, "found"),
			     (size_t)rows_int(&rows, "overclaims")))
			audit_fault(audit, rows_int(&rows, "run"),
				    "a reader's grade does not follow from their verdicts");
	return rows_end(&rows, err);
}

/* Carried readings are made anew, so that an edit of one shows in the numbers. */
static int update(struct audit *audit, struct db *db, const struct study *study, struct err *err)
{
	struct rows rows;
	long long last;

	if (db_integer(db, "recheck/last_change", NULL, &last, err) < 0 ||
	    db_exec(db, "recheck/forget_carried", NULL, err) < 0 ||
	    marks_update(db, study, err) < 0)
		return -1;
	rows = db_query(db, "recheck/changed_keys", ARGS(DB_INT("after", last)));
	while (!audit->keys_may_change && rows_next(&rows))
		audit_fault(audit, rows_int(&rows, "run"),
			    "the key file of %s has changed since the store's marks were made",
			    rows_text(&rows, "question"));
	return rows_end(&rows, err);
}

int marks_recheck(struct audit *audit, struct db *db, const struct study *study, struct err *err)
{
	long long given;

	if (db_integer(db, "recheck/count_given", NULL, &given, err) < 0 ||
	    audit_query(audit, db, "recheck/of_marks", err) < 0 ||
	    recheck_keys(audit, db, study, err) < 0 || recheck_readings(audit, db, err) < 0)
		return -1;
	audit->underived_marks += (size_t)given;
	return audit->faults.n ? 0 : update(audit, db, study, err);
}
