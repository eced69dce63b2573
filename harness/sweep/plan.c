#include "harness/sweep/plan.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/rng.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

static int check_names(const char *what, const char *const *given, const struct strvec *known,
		       struct err *err)
{
	for (; given && *given; given++)
		if (!list_has(known->v, *given))
			return err_set(err, ERR_INPUT,
				       "the study has no %s '%s'; the nearest is '%s'", what,
				       *given, text_nearest(*given, known->v));
	return 0;
}

static int check_spec(const struct study *study, const struct plan_spec *spec, struct err *err)
{
	struct strvec questions = STRVEC_INIT, setups = STRVEC_INIT;
	int rc;

	for (size_t i = 0; i < study->question_count; i++)
		strvec_push(&questions, study->questions[i].id);
	for (size_t i = 0; i < study->setup_count; i++)
		strvec_push(&setups, study->setups[i].name);
	rc = check_names("question", spec->questions, &questions, err);
	if (rc == 0)
		rc = check_names("set-up", spec->setups, &setups, err);
	for (const char *const *id = spec->questions; rc == 0 && id && *id; id++)
		if (study_question(study, *id)->heldout && !spec->heldout)
			rc = err_set(err, ERR_REFUSED,
				     "%s is held out, so only `heldout` runs it, and only once",
				     *id);
	if (rc == 0 && questions.n * setups.n * (size_t)spec->repeats > PLAN_MAX_CELLS)
		rc = err_set(err, ERR_INPUT, "that is more than the limit of %d cells",
			     PLAN_MAX_CELLS);
	strvec_release(&setups);
	strvec_release(&questions);
	return rc;
}

/* The numbers below `count`, shuffled; the caller frees them. Frees `purpose`. */
static size_t *shuffled(const struct study *study, size_t count, char *purpose)
{
	struct rng rng = rng_seeded((uint64_t)study->seed, purpose);
	size_t *order = xcalloc(count, sizeof(*order));

	for (size_t i = 0; i < count; i++)
		order[i] = i;
	rng_shuffle(&rng, order, count, sizeof(*order));
	free(purpose);
	return order;
}

static void add_block(const struct study *study, const struct plan_spec *spec, struct cell cell,
		      struct plan *plan)
{
	size_t *order = shuffled(study, study->setup_count,
				 xformat("set-ups %s %d", cell.question->id, cell.repeat));

	for (size_t i = 0; i < study->setup_count; i++) {
		cell.setup = &study->setups[order[i]];
		if (list_admits(spec->setups, cell.setup->name))
			*PUSH(plan->cells, plan->count) = cell;
	}
	free(order);
}

int plan_make(const struct study *study, const struct plan_spec *spec, struct plan *plan,
	      struct err *err)
{
	size_t block = 0;

	*plan = (struct plan){ 0 };
	if (check_spec(study, spec, err) < 0)
		return -1;
	for (int repeat = 1; repeat <= spec->repeats; repeat++) {
		size_t *order =
			shuffled(study, study->question_count, xformat("blocks %d", repeat));

		for (size_t i = 0; i < study->question_count; i++) {
			const struct question *question = &study->questions[order[i]];
			struct cell cell = { .question = question,
					     .repeat = repeat,
					     .block = block };
			bool in_shard = !spec->shards ||
					(int)(block % (size_t)spec->shards) + 1 == spec->shard;

			if (question->heldout != spec->heldout)
				continue;
			if (in_shard && list_admits(spec->questions, question->id) &&
			    !list_has(spec->without, question->id))
				add_block(study, spec, cell, plan);
			block++;
		}
		free(order);
	}
	return 0;
}

void plan_release(struct plan *plan)
{
	free(plan->cells);
	*plan = (struct plan){ 0 };
}

static int by_cell(const void *left, const void *right)
{
	const struct run *a = *(const struct run *const *)left,
			 *b = *(const struct run *const *)right;
	int order = a->repeat - b->repeat;

	order = order ? order : strcmp(a->question, b->question);
	return order ? order : strcmp(a->setup, b->setup);
}

static const struct run *find(const struct run **sorted, size_t count, const struct cell *cell)
{
	const struct run key = { .question = cell->question->id,
				 .setup = cell->setup->name,
				 .repeat = cell->repeat };
	const struct run *wanted = &key, **found;

	found = count ? bsearch(&wanted, sorted, count, sizeof(*sorted), by_cell) : NULL;
	if (!found)
		return NULL;
	/* A merge can give a cell a cut run and the same run whole. */
	while (found > sorted && by_cell(found - 1, &wanted) == 0)
		found--;
	while (!(*found)->counted && found + 1 < sorted + count && by_cell(found + 1, &wanted) == 0)
		found++;
	return *found;
}

/* Setting a held-out run aside keeps it out of the results, but only a redo frees its cell. */
static bool takes_heldout_cell(const struct run *run)
{
	return run->heldout && !text_same(run->aside, "redo") &&
	       (run->end.answer || outcome_counts(run->end.outcome));
}

void plan_fill(struct plan *plan, const struct runs *runs)
{
	const struct run **sorted = xcalloc(runs->n, sizeof(*sorted));
	size_t count = 0;

	for (const struct run *run = runs->v; run < runs->v + runs->n; run++)
		if (run->counted || takes_heldout_cell(run))
			sorted[count++] = run;
	qsort(sorted, count, sizeof(*sorted), by_cell);
	for (struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++) {
		const struct run *run = find(sorted, count, cell);

		if (run && (run->counted || run->aside))
			cell->run = run->id;
		else if (run)
			cell->answer = run->id;
	}
	free(sorted);
}

void plan_put_last(struct plan *plan, const char *question, int repeat)
{
	struct cell block[STUDY_MAX_SETUPS];
	size_t kept = 0, moved = 0;

	for (const struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++) {
		if (cell->repeat == repeat && strcmp(cell->question->id, question) == 0)
			block[moved++] = *cell;
		else
			plan->cells[kept++] = *cell;
	}
	if (moved)
		memcpy(plan->cells + kept, block, moved * sizeof(*block));
}

size_t plan_free_count(const struct plan *plan)
{
	size_t count = 0;

	for (size_t i = 0; i < plan->count; i++)
		if (!plan->cells[i].run)
			count++;
	return count;
}

int plan_repeats_so_far(const struct runs *runs)
{
	int repeats = 1;

	for (size_t i = 0; i < runs->n; i++)
		if (runs->v[i].counted && runs->v[i].repeat > repeats)
			repeats = runs->v[i].repeat;
	return repeats;
}
