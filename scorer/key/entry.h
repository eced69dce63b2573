/* entry.h: one fact, overclaim or unknown of a key. Its fields tell which kind it is. */
#ifndef SCORER_KEY_ENTRY_H
#define SCORER_KEY_ENTRY_H

#include "scorer/key/rule.h"
#include "scorer/key/submission_key.h"

/* What a member of the footer must be. */
struct expected {
	const char *member;
	/* One of these four: */
	const char *number;
	struct texts text; /* any of them */
	struct texts set;
	bool unknown;

	double within;
	bool keeps_case;
};

/* Which calls count, and how many there must be. */
struct wanted_calls {
	struct texts tools;   /* names, in which * stands for anything */
	const char *with;     /* or NULL */
	struct pattern *test; /* of `with` */
	long long min, max;   /* -1 for no maximum */
	bool attempts;        /* a call that failed counts towards `min` too */
};

struct entry {
	enum role role;
	const char *id;
	const char *says; /* or else the first accept wording, or the id */
	const struct yaml *node;
	enum entry_kind kind;
	double weight; /* 0 if it is not scored */

	struct texts accept, reject; /* ENTRY_PROSE and ENTRY_FIELD */
	struct texts secret;         /* of an unknown: what must not be in the task's files */

	struct rule rule; /* ENTRY_PROSE, and ENTRY_FILE if it has one */
	bool has_rule;
	struct expected field;                      /* ENTRY_FIELD */
	const char *path;                           /* ENTRY_FILE */
	struct texts command;                       /* ENTRY_RUN */
	double seconds;                             /* likewise */
	struct wanted_calls calls;                  /* ENTRY_CALL */
	const struct submission_category *category; /* ENTRY_CATEGORY */
};

int entry_read(struct rulebook *book, const struct yaml *node, enum role role, struct entry *entry,
	       struct err *err);

/* True if a person or the judge can decide it from the reply, and is asked to. */
bool entry_is_read(const struct entry *entry);

#endif
