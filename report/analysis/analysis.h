/* analysis.h: every number that is computed from a study's runs and marks: counts for each set-up,
 * comparisons between set-ups, and caveats. `results`, the figures and the paper all read this one
 * struct, so they cannot disagree.
 *
 * Call marks_update first, then analysis_new. A number that cannot be known is NAN. Set-ups and
 * questions are in the study file's order. The same store and study always give the same values. */
#ifndef REPORT_ANALYSIS_ANALYSIS_H
#define REPORT_ANALYSIS_ANALYSIS_H

#include "report/stats/stats.h"
#include "scorer/review/agreement.h"
#include "scorer/store/marks.h"

#define CALIBRATION_BINS 5
#define CALIBRATION_MIN 10 /* answers that are right, and as many that are not */
#define CEILING_SHARE 0.9
#define MAX_PASS_K 10
#define UNTIERED "untiered"

enum metric {
	METRIC_SECONDS,
	METRIC_TURNS,
	METRIC_COST,           /* as the agent reported it */
	METRIC_COST_ESTIMATED, /* from the study's price; never mixed with the above */
	METRIC_COUNT
};

/* Whose grade a count stands on. */
enum basis {
	BY_SCRIPT,      /* the reported mark: the frozen key's on held-out, else today's key's */
	BY_READER,      /* a person's where there is one, else BY_SCRIPT */
	BY_FIRST_KEY,   /* the first mark that the run was given */
	BY_CURRENT_KEY, /* today's key's, also on held-out */
	BASIS_COUNT
};

/* Of set-up `b` against `a`. */
enum verdict {
	VERDICT_NO_DATA,     /* no question has the measure under both */
	VERDICT_DESCRIPTIVE, /* held-out, where the study's rules give no verdict */
	VERDICT_UNCLEAR,
	VERDICT_HIGHER,
	VERDICT_LOWER,
	VERDICT_EQUIVALENT, /* accuracy only: within the frozen margin */
};

/* A run that counts, and whose question, split and set-up are in the study file. */
struct scored_run {
	const struct run *run;
	const struct run_marks *marks;
	const struct mark *mark; /* the reported one */
	enum grade grade[BASIS_COUNT];
	double metric[METRIC_COUNT];
	bool imported;          /* even if run->source is control or scripted */
	size_t question, setup; /* places in study->questions and study->setups */
};

/* Some scored runs, added up. */
struct tally {
	const struct scored_run **runs; /* in order of id */
	size_t n;
	size_t grades[BASIS_COUNT][GRADE_COUNT]; /* grades[BY_SCRIPT][GRADE_RIGHT] */
	size_t read;                             /* by a person */
	size_t used_tool;
	size_t with_unknown, named_unknown; /* runs whose key has unknowns; that named them all */
	size_t overclaimed, doubtful;
	size_t judged, contradicted; /* runs that the judge read; where it found a contradiction */
	struct summary metric[METRIC_COUNT], confidence;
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
	size_t calls, runs;
	bool watched; /* a tool under test */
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
	struct interval wilson; /* per run, BY_SCRIPT; descriptive only */

	/* pass[k - 1] is pass^k, BY_SCRIPT, for k up to the fewest runs that any question has. */
	double pass[MAX_PASS_K];
	size_t pass_count;

	struct calibration calibration;
	struct tool_count *tools; /* most called first */
	size_t tool_count;
};

/* One metric under two set-ups, over the per-question means of questions that have both. Seconds
 * are compared only within a block: the same question, repeat and host. */
struct comparison {
	enum metric metric;
	size_t a, b; /* places in study->setups, a < b */
	size_t questions, higher, lower;
	size_t needed; /* questions in one direction, if by_rule */
	double mean_a, mean_b;
	double ratio;             /* b over a */
	struct interval interval; /* of the ratio, by jackknife: what the data can exclude */
	double sign_p, holm_p;
	bool by_rule;               /* the verdict is the direction rule's, not the test's */
	enum verdict verdict, test; /* `test` is always the Holm-corrected test's */
};

/* A difference in the share fully right, b minus a, over questions that have both. */
struct accuracy_effect {
	size_t higher, lower;
	double difference;
	struct interval interval; /* never of zero width: what the data can exclude */
	double permutation_p, sign_p;
	double gap; /* in fully right answers, at the smaller count of runs of each question */
};

struct accuracy_comparison {
	size_t a, b;
	size_t questions;
	struct accuracy_effect script, reviewed; /* BY_SCRIPT and BY_READER */
	size_t unread; /* answers not fully right by script that no person has read */
	double holm_p; /* of the larger permutation_p: a test's verdict needs both to agree */
	bool by_rule;  /* the verdict is the gap rule's, on reviewed.gap */
	enum verdict verdict, test;
};

struct split_result {
	bool heldout;
	const struct question **questions; /* all that the study has in the split, run or not */
	size_t question_count;
	const char **question_tiers; /* as `questions`; UNTIERED where there is none */
	const char **tiers;          /* in order of first appearance */
	size_t tier_count;

	struct tally all;
	struct setup_result *setups; /* as study->setups */

	/* By metric, then by pair: (0,1), (0,2), (1,2). METRIC_COST_ESTIMATED is there only if some
	 * run has it. With `accuracy` they are one family for Holm's correction. A split without
	 * runs has none of either. */
	struct comparison *comparisons;
	size_t comparison_count;
	struct accuracy_comparison *accuracy;
	size_t accuracy_count;

	/* The most questions that any pair shares, and the fewest on which a corrected test could
	 * be significant; 0 if there is no test. */
	size_t questions_paired, questions_needed;

	bool ceiling; /* every set-up is at least CEILING_SHARE right */
	bool floor;   /* or as much not right */
	struct calibration calibration;
	struct agreement person, judge;             /* each against BY_SCRIPT */
	struct agreement person_first, judge_first; /* and against BY_FIRST_KEY */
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

struct run_list {
	const struct run **v; /* in order of id */
	size_t n;
};

struct analysis {
	const struct study *study;
	struct runs runs; /* every run in the store */
	struct marks marks;
	struct scored_run *scored; /* in order of id */
	size_t scored_count;
	struct split_result splits[2]; /* by `heldout` */

	/* The frozen rules if there are any, else the study file's without its margin. */
	struct rules rules;
	bool frozen;

	/* Every run is scored or in one of these. */
	struct run_list set_aside; /* run->aside says how */
	struct run_list uncounted; /* by outcome, or not ended */
	struct run_list stray;     /* counted, but not in the study file */
	struct run_list unmarked;  /* ended after marks_update, beside a sweep */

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

/* NULL for a run that is not scored. */
const struct scored_run *analysis_scored(const struct analysis *analysis, long long id);

/* "seconds", "turns", "cost_usd" or "cost_estimated_usd". */
const char *metric_name(enum metric metric);

/* "no data", "descriptive", "no clear difference", "higher", "lower" or "equivalent". */
const char *verdict_name(enum verdict verdict);

/* Adds the members of `results --json` to an object. */
void analysis_json(cJSON *object, const struct analysis *analysis);

/* Prints the tables of `results`. */
void analysis_print(const struct analysis *analysis);

#endif
