/* The answer in a few lines, with which `results` and the report both open. */
#include <math.h>

#include "core/util/text.h"
#include "report/analysis/stages.h"

#define MAX_PAIRS 3

struct writer {
	struct analysis *analysis;
	const struct split_result *split;
	const struct pair_result
		*pairs[MAX_PAIRS]; /* the primary one, or else the first declared */
	size_t pair_count;
	struct buf text;
};

static const char *name_of(const struct writer *w, size_t setup)
{
	return w->analysis->study->setups[setup].name;
}

/* `words` are for higher and for lower. */
static void add_verdict(struct writer *w, const struct pair_result *pair, enum verdict verdict,
			const char *const *words)
{
	const char *a = name_of(w, pair->a), *b = name_of(w, pair->b);

	buf_separate(&w->text, " ");
	if (verdict == VERDICT_HIGHER || verdict == VERDICT_LOWER)
		buf_addf(&w->text, "%s was %s than %s: ", b, words[verdict == VERDICT_LOWER], a);
	else if (verdict == VERDICT_EQUIVALENT)
		buf_addf(&w->text, "%s was as accurate as %s, within the margin: ", b, a);
	else
		buf_addf(&w->text, "No clear difference between %s and %s: ", b, a);
}

static void add_accuracy(struct writer *w, const struct pair_result *pair)
{
	const struct accuracy_effect *effect = &pair->script[pair->score];

	if (!effect->paired.pairs)
		return;
	add_verdict(w, pair, pair->accuracy.test, LIST("more accurate", "less accurate"));
	buf_addf(&w->text, "%.0f%% against %.0f%% %s%s (%+.0f points", 100 * effect->paired.mean_b,
		 100 * effect->paired.mean_a,
		 pair->score == SCORE_FACTS ? "of the facts" : "fully right",
		 w->split->all.read ? " by script" : "", round(100 * effect->difference) + 0.0);
	if (!isnan(effect->interval.low))
		buf_addf(&w->text, ", 95%% interval %+.0f to %+.0f",
			 stats_round_down(100 * effect->interval.low, 0) + 0.0,
			 stats_round_up(100 * effect->interval.high, 0) + 0.0);
	buf_adds(&w->text, ").");
}

static void add_amount(struct writer *w, enum metric metric, double amount)
{
	int decimals = stats_decimals(amount, metric == METRIC_SECONDS ? 1 : 2);

	buf_addf(&w->text, metric == METRIC_SECONDS ? "%.*f s" : "$%.*f", decimals, amount);
}

static void add_effort(struct writer *w, const struct pair_result *pair, enum metric metric)
{
	const struct effort_comparison *c = &pair->effort[metric];

	if (!c->all.paired.pairs)
		return;
	add_verdict(w, pair, c->judgement.test,
		    metric == METRIC_SECONDS ? LIST("slower", "faster")
					     : LIST("costlier", "cheaper"));
	add_amount(w, metric, c->all.paired.mean_b);
	buf_adds(&w->text, " against ");
	add_amount(w, metric, c->all.paired.mean_a);
	buf_addf(&w->text, " a run%s%s.", metric == METRIC_COST_ESTIMATED ? ", by estimate" : "",
		 c->judgement.qualifier ? ", which depends on failed runs" : "");
}

/* Where nothing can be compared. METRIC_COUNT stands for accuracy. */
static void add_each_alone(struct writer *w, enum metric metric)
{
	for (size_t i = 0; i < w->analysis->study->setup_count; i++) {
		const struct setup_result *result = &w->split->setups[i];

		if (metric == METRIC_COUNT ? !result->all.n : !result->all.metric[metric].n)
			continue;
		buf_separate(&w->text, " ");
		buf_addf(&w->text, "%s: ", name_of(w, i));
		if (metric == METRIC_COUNT)
			buf_addf(&w->text, "%.0f%% fully right", 100 * result->accuracy[BY_SCRIPT]);
		else
			add_amount(w, metric, result->all.metric[metric].mean);
		buf_adds(&w->text, metric == METRIC_COUNT ? "." : " a run.");
	}
}

static struct headline write_line(struct writer *w, const char *measure, enum metric metric)
{
	for (size_t i = 0; i < w->pair_count; i++)
		if (metric == METRIC_COUNT)
			add_accuracy(w, w->pairs[i]);
		else
			add_effort(w, w->pairs[i], metric);
	if (!w->text.len)
		add_each_alone(w, metric);
	else if (metric == METRIC_COUNT && w->split->units_paired < w->split->units_needed)
		buf_adds(&w->text, " There are too few questions for a test to tell.");
	if (!w->text.len)
		buf_adds(&w->text, "Not measured.");
	return (struct headline){ measure, arena_take(&w->analysis->arena, buf_detach(&w->text)) };
}

void analysis_headline(struct analysis *analysis)
{
	struct writer w = { analysis, &analysis->splits[analysis->splits[1].all.n > 0],
			    .text = BUF_INIT };
	bool has_primary = false;

	analysis->headline_split = w.split;
	EACH_PAIR (pair, w.split)
		has_primary |= pair->standing == STANDING_PRIMARY;
	EACH_PAIR (pair, w.split)
		if (w.pair_count < MAX_PAIRS &&
		    (has_primary ? pair->standing == STANDING_PRIMARY : pair->standing))
			w.pairs[w.pair_count++] = pair;
	analysis->headline[0] = write_line(&w, "Accuracy", METRIC_COUNT);
	analysis->headline[1] = write_line(&w, "Time", METRIC_SECONDS);
	analysis->headline[2] = write_line(&w, "Cost", split_cost_metric(w.split));
}
