#include "harness/run/finish.h"

#include <math.h>

/* What was said on the way to a failure is no answer, unless it is plainly the final reply. */
static bool keeps_answer(const struct transcript *t)
{
	if (t->outcome == OUTCOME_REFUSED || t->outcome == OUTCOME_NO_ANSWER)
		return false;
	return t->outcome == OUTCOME_ANSWERED || answer_has_footer(&t->answer) ||
	       (t->final_id && t->final_id == t->reply_id);
}

void finish_transcript(struct transcript *t)
{
	const char *answer = answer_settle(&t->answer);
	struct ending *end = &t->end;

	end->outcome = t->outcome;
	end->detail = t->outcome == OUTCOME_ANSWERED ? NULL : t->detail.data;
	end->answer = keeps_answer(t) ? answer : NULL;
	end->offered = t->offered.len ? t->offered.data : NULL;
	if (t->turns)
		end->turns = (double)t->turns;
	if (end->outcome == OUTCOME_ANSWERED && !answer) {
		end->outcome = OUTCOME_NO_ANSWER;
		end->detail = t->answer.last.too_long ? "the reply is over the limit of 12 MiB"
						      : "the reply is empty";
	}
}

void finish_estimate_cost(struct ending *end, const struct price *price)
{
	if (!isnan(end->cost_usd) || !price->given || isnan(end->input_tokens + end->output_tokens))
		return;
	end->cost_estimated = true;
	end->cost_usd = (end->input_tokens * price->input + end->output_tokens * price->output +
			 fmax(end->cache_read_tokens, 0) * price->cache_read +
			 fmax(end->cache_write_tokens, 0) * price->cache_write) /
			1e6;
}

void finish_add_rounds(struct ending *end, const struct ending *earlier)
{
	end->seconds += earlier->seconds;
	end->turns += earlier->turns;
	end->cost_usd += earlier->cost_usd;
	end->input_tokens += earlier->input_tokens;
	end->output_tokens += earlier->output_tokens;
	end->cache_read_tokens += earlier->cache_read_tokens;
	end->cache_write_tokens += earlier->cache_write_tokens;
	end->used_tool |= earlier->used_tool;
}
