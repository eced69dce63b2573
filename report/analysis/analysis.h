/* analysis.h: every number that is computed from a study's runs and marks: counts for each set-up,
 * comparisons between set-ups, and caveats. `results`, the figures and the paper all read this one
 * struct, so they cannot disagree.
 *
 * Call marks_update first, then analysis_new. A number that cannot be known is NAN. Set-ups and
 * questions are in the order of analysis->study. The same store and study always give the same
 * values. */
#ifndef REPORT_ANALYSIS_ANALYSIS_H
#define REPORT_ANALYSIS_ANALYSIS_H

#include "core/util/strvec.h"
#include "report/analysis/comparison.h"
#include "report/stats/stats.h"
#include "scorer/review/agreement.h"
#include "scorer/store/marks.h"

#define CALIBRATION_BINS 5
#define CALIBRATION_MIN 10 /* answers that are right, and as many that are not */
#define CEILING_SHARE 0.9
#define MAX_PASS_K 10
#define UNTIERED "untiered"

/* Whose grade a count stands on. */
enum basis {
	BY_SCRIPT,      /* the reported mark: the frozen key's on held-out, else today's key's */
	BY_READER,      /* a person's where there is one, else BY_SCRIPT */
	BY_FIRST_KEY,   /* the first mark that the run was given */
	BY_CURRENT_KEY, /* today's key's, also on held-out */
	BASIS_COUNT
};

enum tokens {
	TOKENS_INPUT,
	TOKENS_OUTPUT,
	TOKENS_CACHE_READ,
	TOKENS_CACHE_WRITE,
	TOKENS_COUNT
};

/* A run that counts, and whose question, split and set-up are in analysis->study. */
struct scored_run {
	const struct run *run;
	const struct run_marks *marks;
	const struct mark *mark; /* the reported one */
	enum grade grade[BASIS_COUNT];
	double metric[METRIC_COUNT], tokens[TOKENS_COUNT];
	bool among_facts;       /* some scored run has its facts counted */
	bool imported;          /* even if run->source is control or scripted */
	size_t question, setup; /* places in study->questions and study->setups */
};

/* Some scored runs, added up. */
struct tally {
	const struct scored_run **runs; /* in order of repeat, then of id */
	size_t n;
	size_t grades[BASIS_COUNT][GRADE_COUNT]; /* grades[BY_SCRIPT][GRADE_RIGHT] */
	size_t read;                             /* by a person */
	size_t unread; /* answers not fully right by script that no person has read */
	size_t used_tool;
	size_t with_unknown, named_unknown; /* runs whose key has unknowns; that named them all */
	size_t overclaimed, doubtful;
	size_t judged, contradicted; /* runs that the judge read; where it found a contradiction */
	struct summary metric[METRIC_COUNT], tokens[TOKENS_COUNT], confidence;
	struct summary facts; /* the share of them, BY_SCRIPT */
};

struct calibration_bin {
	double from, to; /* of stated confidence; `to` is left out, except 1 */
	size_t n;
	double confidence, right; /* the mean, and the share */
};

/* Stated confidence against being fully right, BY_READER. */
struct calibration {
	size_t n, not_right; /* answers that state a confidence */
	bool enough;         /* see CALIBRATION_MIN; if not, brier is NAN and the bins are empty */
	double brier;
	struct calibration_bin bins[CALIBRATION_BINS];
};

struct tool_count {
	const char *tool;
	size_t calls, errors, runs;
	size_t watched_calls, watched_errors; /* those that are use of the tool under test */
};

/* A fact that is in no grade, over the runs whose key has it. */
struct unscored {
	const char *id;
	size_t runs, held;
	/* Of a `call` fact: the runs that should and should not call, and those that did. */
	size_t should_fire, fired, should_not_fire, misfired;
};

/* The share of a set-up's runs that are fully right, BY_SCRIPT, within a budget of some measure. */
struct within {
	const double *spent; /* by each such run, ascending */
	size_t right;
	size_t n; /* the runs, but for right ones that do not report the measure */
};

/* One set-up in one split. */
struct setup_result {
	const struct setup *setup;
	struct tally all;
	struct tally *by_question; /* as split->questions; n is 0 where there is no run */
	struct tally *by_tier;     /* as split->tiers */
	size_t questions;          /* that have a run */
	size_t missing;            /* cells that another set-up has run and this one has not */
	size_t uncounted;          /* runs, not set aside, whose outcome does not count */

	/* The mean over questions of the share fully right, and its interval. */
	double accuracy[BASIS_COUNT];
	struct interval accuracy_interval[BASIS_COUNT];
	double facts;           /* the mean over questions of the share of facts, BY_SCRIPT */
	double cost_per_right;  /* NAN if a run has no cost */
	struct interval wilson; /* per run, BY_SCRIPT; descriptive only */

	/* pass[k - 1] is pass^k, BY_SCRIPT, for k up to the fewest runs that any question has. */
	double pass[MAX_PASS_K];
	size_t pass_count;

	struct within within[METRIC_COUNT];
	struct calibration calibration;
	struct tool_count *tools; /* most called first */
	size_t tool_count;
	size_t tool_calls, tool_errors; /* of the tools under test */
	size_t used_skill;              /* runs that loaded one */
	/* The mean tokens of a run's first request, and how many more those are than the
	 * baseline's. */
	double opening_tokens, presence_tokens;
	struct unscored *unscored; /* by id */
	size_t unscored_count;
};

struct split_result {
	bool heldout;
	const struct question **questions; /* all that can be run, whether or not they were */
	size_t question_count;
	const char **question_tiers; /* as `questions`; UNTIERED where there is none */
	const char **tiers;          /* in order of first appearance */
	size_t tier_count;
	size_t *question_units;   /* as `questions`: a number that those of a cluster share */
	bool clustered;           /* some unit has several questions that were run */
	const char *only_cluster; /* if all are in one, which makes the questions the units */

	struct tally all;
	struct within within[METRIC_COUNT];
	struct setup_result *setups; /* as study->setups */

	/* Each two set-ups once: (0,1), (0,2), (1,2), turned if they are declared the other way. A
	 * split without runs has none. */
	struct pair_result *pairs;
	size_t pair_count;
	/* The most units that a tested pair shares, and the fewest on which a test of accuracy
	 * could be significant; 0 if there is no test. */
	size_t units_paired, units_needed;
	bool ceiling; /* every set-up is at least CEILING_SHARE right */
	bool floor;   /* or as much not right */
	struct calibration calibration;
	struct agreement person, judge;             /* each against BY_SCRIPT */
	struct agreement person_first, judge_first; /* and against BY_FIRST_KEY */
};

#define EACH_PAIR(name, split)                             \
	for (struct pair_result * (name) = (split)->pairs; \
	     (name) < (split)->pairs + (split)->pair_count; (name)++)

/* All that shaped some runs of a set-up, apart from their questions. */
struct conditions {
	size_t setup;
	const char *text;
	cJSON *json; /* of `text`; the members are those of harness/setup/fingerprint.c */
};

/* What the runs of one question under one set-up were given. Imported runs have none. */
struct asked {
	const char *settings; /* as question_settings gives them, or NULL */
	const struct scored_run *first;
	const char *prompt, *target; /* the second is a digest */
	const char *submit;          /* or NULL */
	long long repair_rounds;
	size_t conditions; /* a place in analysis->conditions */
};

struct run_flag {
	const struct run *run;
	const char *kind, *detail;
};

struct left_out {
	const char *question, *reason;
};

/* What a reader must know before trusting the numbers, as whole sentences. docs/results.md
 * lists the kinds. */
struct caveat {
	const char *kind, *text;
};

struct headline {
	const char *measure, *text;
};

struct run_list {
	const struct run **v; /* in order of id */
	size_t n;
};

struct analysis {
	const struct study *file;  /* as it is today */
	const struct study *study; /* what was run of it; points to the next */
	struct study as_run;       /* see as_run.c */
	bool frozen;
	struct strvec unfrozen; /* where the file's questions differ from the frozen ones */
	struct runs runs;       /* every run in the store */
	struct marks marks;
	struct scored_run *scored; /* in order of id */
	size_t scored_count;
	struct split_result splits[2]; /* by `heldout` */

	/* Accuracy, time and cost: on the held-out questions if they have runs. */
	struct headline headline[3];
	const struct split_result *headline_split;

	struct asked *asked; /* by question, then by set-up */
	size_t asked_count;
	struct conditions *conditions;
	size_t condition_count;
	/* Every run is scored or in one of these. */
	struct run_list set_aside; /* run->aside says how */
	struct run_list uncounted; /* by outcome, or not ended */
	struct run_list stray;     /* counted, but not in `study` */
	struct run_list unmarked;  /* pending, or ended after marks_update */
	size_t unread_count;       /* of those, the runs that wait for a reader */

	/* Counts of scored runs. */
	size_t controls, scripted, imported, unsandboxed;

	struct run_flag *flags; /* of every run, in order of run */
	size_t flag_count;
	struct left_out *left_out; /* questions that could not be run, and have no runs since */
	size_t left_out_count;
	struct caveat *caveats;
	size_t caveat_count;
	struct arena arena;
};

/* Borrows the study until analysis_free, and the database only for the call. */
struct analysis *analysis_new(struct db *db, const struct study *study, struct err *err);
void analysis_free(struct analysis *analysis); /* NULL is harmless */

/* The share of its runs that are fully right. */
double tally_share_right(const struct tally *tally, enum basis basis);

struct within within_measure(const struct tally *tally, enum metric metric, struct arena *arena);
double within_share(const struct within *within, double budget); /* NAN if no run tells */

/* Whether every held-out question has a scored run under every set-up. */
bool analysis_heldout_is_spent(const struct analysis *analysis);

/* NULL for a run that is not scored. */
const struct scored_run *analysis_scored(const struct analysis *analysis, long long id);

/* From 0 to 1; NAN for the facts of a run that was imported without them. */
double scored_score(const struct scored_run *scored, enum score score, enum basis basis);

/* The estimated cost if that is all that the split's runs have, else the reported one. */
enum metric split_cost_metric(const struct split_result *split);

/* How many metrics to show: METRIC_COST_ESTIMATED only if some run has it. */
int split_metric_count(const struct split_result *split);

/* Adds the members of `results --json` to an object. */
void analysis_json(cJSON *object, const struct analysis *analysis);

/* Prints the tables of `results`. */
void analysis_print(const struct analysis *analysis);

#endif
