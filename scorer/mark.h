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

/* Which decider an entry goes to; see decider.h. They are asked in this order. */
enum entry_kind {
	ENTRY_PROSE,    /* the reply states it */
	ENTRY_FIELD,    /* a member of the footer has its value */
	ENTRY_JUDGE,    /* a reader says that the reply does it */
	ENTRY_CALL,     /* the run called a tool, or did not */
	ENTRY_REGEX,    /* a text of the run has so many matches */
	ENTRY_FILE,     /* the final folder has a file */
	ENTRY_RUN,      /* a command succeeds there */
	ENTRY_CATEGORY, /* the submitted file passes one category of cases */
	ENTRY_KINDS
};

#define KIND_BIT(kind) (1U << (kind))

/* Those that can be decided by reading the reply. */
#define KINDS_READ (KIND_BIT(ENTRY_PROSE) | KIND_BIT(ENTRY_FIELD) | KIND_BIT(ENTRY_JUDGE))

/* "prose" and so on, which is also what an unknown name gives. */
const char *kind_name(enum entry_kind kind);
enum entry_kind kind_named(const char *name);

enum decision {
	DECISION_MISSED,
	DECISION_FOUND,
	DECISION_PENDING, /* it cannot be decided yet; the note says what it waits for */
};

/* What was decided about one entry of a key. */
struct finding {
	enum role role;
	const char *id;
	enum entry_kind kind;
	double weight; /* 0 if it is not scored */
	enum decision decision;
	bool doubtful;    /* a person should read it */
	const char *note; /* or NULL: why it is doubtful, or why the nearest miss did not count */
	/* Bytes of the reply: the evidence, or else the nearest miss, or else empty. */
	struct span words, statement;
	/* ENTRY_CALL: how many calls matched, and whether the entry asks for any. */
	long long calls;
	bool wants_calls;
};

static inline bool is_found(const struct finding *finding)
{
	return finding->decision == DECISION_FOUND;
}

/* Leaves a finding pending, and returns 0. */
static inline int finding_waits(struct finding *finding, const char *why)
{
	finding->decision = DECISION_PENDING;
	finding->note = why;
	return 0;
}

struct mark {
	long long id; /* in the store, or 0 */
	enum grade grade;
	double confidence;     /* from the footer, or NAN */
	size_t facts;          /* in the key, and scored */
	size_t facts_found;    /* of those */
	size_t unknowns;       /* in the key */
	size_t unknowns_named; /* of those */
	size_t overclaims;     /* made */
	bool is_weighted;      /* some fact's weight is not 1 */
	double share;          /* then the share of the facts, by weight */
	bool doubtful;         /* some finding is doubtful */
	unsigned kinds;        /* of the scored findings, as KIND_BIT; 0 if that is not known */
	long long reading;     /* the run's last one, if the key has facts for a judge; else 0 */
	const char *summary;   /* of a submitted file; else NULL */

	/* A mark that was imported as given has no key. */
	const char *key_fingerprint;
	int key_version; /* from 1, for each question */

	struct finding *findings; /* in the key's order; from the store, after marks_findings */
	size_t finding_count;
};

/* Fills in the counts and the grade from the findings. If one is pending, there is no grade. */
void mark_tally(struct mark *mark);

/* False if nothing in it can be decided by reading the reply. */
bool mark_can_be_read(const struct mark *mark);

/* The first finding that says what it waits for, or NULL. */
const struct finding *mark_pending(const struct mark *mark);

/* NULL if the mark's key has no such entry. */
const struct finding *mark_finding(const struct mark *mark, enum role role, const char *id);

/* {id, found, doubtful, note, evidence}, which the caller frees; a JSON null for NULL. */
cJSON *finding_json(const struct finding *finding, const char *reply);

/* Adds grade, confidence, facts[], overclaims[] and unknowns[] to an object. */
void mark_json(cJSON *object, const struct mark *mark, const char *reply);

#endif
