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

double finish_cost(struct tokens tokens, const struct price *price)
{
	if (!price->given)
		return NAN;
	return (tokens.input * price->input + tokens.output * price->output +
		fmax(tokens.cache_read, 0) * price->cache_read +
		fmax(tokens.cache_write, 0) * price->cache_write) /
	       1e6;
}

static void settle_cost(struct transcript *t, const struct price *price)
{
	struct ending *end = &t->end;

	if (isnan(end->input_tokens) && t->tokens.input + t->tokens.output > 0) {
		end->input_tokens = t->tokens.input;
		end->output_tokens = t->tokens.output;
		end->cache_read_tokens = t->tokens.cache_read;
		end->cache_write_tokens = t->tokens.cache_write;
	}
	if (!isnan(end->cost_usd))
		return;
	end->cost_usd =
		finish_cost((struct tokens){ end->input_tokens, end->output_tokens,
					     end->cache_read_tokens, end->cache_write_tokens },
			    price);
	end->cost_estimated = !isnan(end->cost_usd);
}

void finish_transcript(struct transcript *t, const struct price *price)
{
	const char *answer = answer_settle(&t->answer);
	struct ending *end = &t->end;

	if (!answer && t->left_file && t->outcome == OUTCOME_ANSWERED)
		answer = ""; /* the file is the answer */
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
	settle_cost(t, price);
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
	end->peak_memory_mib = fmax(end->peak_memory_mib, earlier->peak_memory_mib);
	end->cost_estimated |= earlier->cost_estimated;
	end->used_tool |= earlier->used_tool;
}

int finish_store_round(struct db *db, long long run, const struct round_record *round,
		       struct err *err)
{
	return db_exec(
		db, "messages/add_round",
		ARGS(DB_INT("run", run), DB_INT("round", round->number),
		     DB_INT("last_message", round->last_message),
		     DB_TEXT("imposed", round->imposed ? outcome_name(round->imposed) : NULL),
		     DB_REAL("seconds", round->seconds), DB_INT("left_file", round->left_file)),
		err);
}
