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

/* Which calls count. */
struct call_filter {
	struct texts tools;   /* names, in which * stands for anything */
	const char *with;     /* or NULL */
	struct pattern *test; /* of `with`, or of `arguments` */
	bool json_only;       /* it is not tried on each string too */
};

/* How many there must be. */
struct bounds {
	long long min, max; /* -1 for no maximum */
};

struct wanted_calls {
	struct call_filter these;
	struct call_filter later; /* if it has tools: the first of these must come after */
	bool attempts;            /* a call that failed counts towards the minimum too */
};

/* Which text of a run an entry is about. */
enum view {
	VIEW_REPLY,
	VIEW_TRACE,
	VIEW_FILE_LIST, /* the paths of the files that it made */
	VIEW_WORK,      /* its calls, and the files that it changed */
	VIEW_FILE,      /* the one at entry->path */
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
	struct bounds bounds;                       /* ENTRY_CALL and ENTRY_REGEX */
	struct pattern *regex;                      /* ENTRY_REGEX */
	enum view view;                             /* ENTRY_REGEX and ENTRY_JUDGE */
};

int entry_read(struct rulebook *book, const struct yaml *node, enum role role, struct entry *entry,
	       struct err *err);

/* True if a person or the judge can decide it from the reply, and is asked to. */
bool entry_is_read(const struct entry *entry);

#endif
