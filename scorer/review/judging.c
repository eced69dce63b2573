#include "scorer/review/judging.h"

#include <math.h>

#include "core/util/log.h"
#include "core/util/text.h"
#include "scorer/review/judge.h"

/* After so many unusable answers in a row the judge is at fault, and more would only cost more. */
#define MAX_UNUSABLE 3

static void count_reading(struct judging *judging, const struct reading *reading)
{
	enum grade grade = reading_grade(reading);

	judging->judged++;
	judging->unusable_in_a_row = 0;
	log_note("run %lld: %s", reading->run, grade ? grade_name(grade) : "no grade");
	for (size_t i = 0; i < reading->key->entry_count; i++)
		if (reading_lacks(reading, i))
			judging->voided++;
	for (size_t i = 0; i < reading->contradiction_count; i++) {
		const struct contradiction *found = &reading->contradictions[i];

		if (!found->quoted) {
			judging->voided++;
			continue;
		}
		judging->contradictions++;
		log_out("run %lld contradicts '%s': %s\n", reading->run, found->entry,
			found->quote);
	}
}

static int count_unusable(struct judging *judging, long long run, const struct ending *end,
			  struct err *err)
{
	judging->unusable++;
	judging->unusable_in_a_row++;
	log_warn("run %lld: the judge gave no verdicts (%s); it will be asked again next time", run,
		 end->answer ? "its answer lacks the JSON" : outcome_name(end->outcome));
	if (judging->unusable_in_a_row < MAX_UNUSABLE)
		return 0;
	return err_set(err, ERR_MACHINE,
		       "the judge gave no verdicts %d times in a row; its answers are in the table "
		       "judge_calls",
		       MAX_UNUSABLE);
}

static int ask(struct judging *judging, struct db *db, struct judge_call *call, struct err *err)
{
	const struct ending *end = judging->ask(judging->context, call->prompt.data, err);
	struct arena arena = ARENA_INIT;
	int rc;

	if (!end)
		return -1;
	if (isnan(judging->cost_usd))
		judging->cost_usd = end->cost_usd;
	else if (!isnan(end->cost_usd))
		judging->cost_usd += end->cost_usd;
	rc = judge_store(db, call, end, &arena, err);
	if (rc > 0)
		count_reading(judging, &call->reading);
	else if (rc == 0)
		rc = count_unusable(judging, call->reading.run, end, err);
	arena_release(&arena);
	return rc;
}

/* A run that is still pending got a void verdict, and is asked about again. */
static int has_read(const struct judging *judging, const struct queue *queue,
		    const struct item *item, const struct judge_call *call, struct err *err)
{
	const struct opinion *last = &item->marks->judge;

	if (item->urgency == URGENCY_PENDING)
		return 0;
	if (last->whole && text_same(last->reader, judging->name))
		return 1;
	return judge_has_read(queue->db, call, err);
}

static int judge_item(struct judging *judging, struct queue *queue, const struct item *item,
		      struct err *err)
{
	struct judge_call call = { .reply = BUF_INIT, .prompt = BUF_INIT };
	int rc = queue_begin(queue, item, &call.reading, &call.reply, err);

	if (rc == 0) {
		call.reading.reader = judging->name;
		call.question = queue_prompt(queue, item->run);
		judge_prompt(&call);
		rc = has_read(judging, queue, item, &call, err);
	}
	if (rc > 0) {
		judging->judged_before++;
	} else if (rc == 0 && call.prompt.len > judging->max_prompt) {
		log_warn("run %lld: the reply is too long for the judge; read it with review",
			 item->run->id);
		judging->too_long++;
	} else if (rc == 0 && judging->judged + judging->unusable >= judging->limit) {
		judging->left++;
	} else if (rc == 0) {
		rc = queue_settle(queue, item->run, &call.reading, err) < 0
			     ? -1
			     : ask(judging, queue->db, &call, err);
	}
	buf_release(&call.reply);
	buf_release(&call.prompt);
	return rc < 0 ? -1 : 0;
}

int judging_run(struct judging *judging, struct queue *queue, struct err *err)
{
	judging->cost_usd = NAN;
	for (size_t i = 0; i < queue->n; i++)
		if (judge_item(judging, queue, &queue->v[i], err) < 0)
			return -1;
	if (judging->unusable && !judging->judged)
		return err_set(err, ERR_MACHINE,
			       "no call to the judge gave a verdict; its answers are in the table "
			       "judge_calls");
	return 0;
}
