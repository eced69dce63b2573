/* mark.h: the result of marking one answer under one key.
 *
 * A key lists entries: facts to state, overclaims to avoid and unknowns to name. A mark has one
 * finding for each, with its evidence, and a grade that follows from them. marking.h makes marks,
 * and store/marks.h keeps them. */
#ifndef SCORER_MARK_H
#define SCORER_MARK_H

#include <cjson/cJSON.h>

#include "core/util/arena.h"
#include "core/util/pattern.h"

/* From worst to best. */
enum grade {
	GRADE_NONE, /* there is no such mark or reading */
	GRADE_FAILED,
	GRADE_WRONG,
	GRADE_PARTIAL,
	GRADE_RIGHT,
	GRADE_COUNT
};

enum role {
	ROLE_FACT,
	ROLE_OVERCLAIM,
	ROLE_UNKNOWN,
	ROLE_COUNT
};

/* "right" and so on. GRADE_NONE is NULL, and is what NULL or an unknown name gives. */
const char *grade_name(enum grade grade);
enum grade grade_named(const char *name);
enum grade grade_of(size_t facts, size_t found, size_t overclaims);

/* "fact", "overclaim" or "unknown". An unknown name gives ROLE_COUNT. */
const char *role_name(enum role role);
enum role role_named(const char *name);

/* "facts", "overclaims" or "unknowns": a role's list, in a key and in JSON. */
const char *role_list_name(enum role role);

enum decision {
	DECISION_MISSED,
	DECISION_FOUND,
	DECISION_PENDING, /* it cannot be decided yet; the note says what it waits for */
};

/* What was decided about one entry of a key. */
struct finding {
	enum role role;
	const char *id;
	enum decision decision;
	bool doubtful;    /* a person should read it */
	const char *note; /* or NULL: why it is doubtful, or why the nearest miss did not count */
	/* Bytes of the reply: the evidence, or else the nearest miss, or else empty. */
	struct span words, statement;
};

static inline bool is_found(const struct finding *finding)
{
	return finding->decision == DECISION_FOUND;
}

struct mark {
	long long id; /* in the store, or 0 */
	enum grade grade;
	double confidence;     /* from the footer, or NAN */
	size_t facts;          /* in the key */
	size_t facts_found;    /* of those */
	size_t unknowns;       /* in the key */
	size_t unknowns_named; /* of those */
	size_t overclaims;     /* made */
	bool doubtful;         /* some finding is doubtful */
	const char *summary;   /* of an answer that was run, not read; else NULL */

	/* A mark that was imported as given has no key. */
	const char *key_fingerprint;
	int key_version; /* from 1, for each question */

	struct finding *findings; /* in the key's order; from the store, after marks_findings */
	size_t finding_count;
};

/* Fills in the counts and the grade from the findings. If one is pending, there is no grade. */
void mark_tally(struct mark *mark);

/* The first finding that is pending, or NULL. */
const struct finding *mark_pending(const struct mark *mark);

/* NULL if the mark's key has no such entry. */
const struct finding *mark_finding(const struct mark *mark, enum role role, const char *id);

/* {id, found, doubtful, note, evidence}, which the caller frees; a JSON null for NULL. */
cJSON *finding_json(const struct finding *finding, const char *reply);

/* Adds grade, confidence, facts[], overclaims[] and unknowns[] to an object. */
void mark_json(cJSON *object, const struct mark *mark, const char *reply);

#endif
