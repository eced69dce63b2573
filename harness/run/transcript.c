#include "harness/run/transcript.h"

#include <math.h>
#include <string.h>

#include "core/util/pattern.h"
#include "core/util/rng.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/agents/model_name.h"
#include "harness/scripted_model/scripted_model.h"

/* A step is a convenience; the message that it came from is kept whole. */
#define MAX_STEP_BYTES ((size_t)256 << 10)
#define MAX_DETAIL_BYTES 1000

void transcript_init(struct transcript *t, const struct prepared_setup *prepared, struct db *db,
		     long long run)
{
	*t = (struct transcript){ .prepared = prepared, .db = db, .run = run, .end = ENDING_INIT };
	t->resets_at = NAN;
	t->model = t->offered = t->detail = BUF_INIT;
	t->answer = ANSWER_INIT;
}

void transcript_release(struct transcript *t)
{
	buf_release(&t->model);
	buf_release(&t->offered);
	buf_release(&t->detail);
	answer_release(&t->answer);
}

void transcript_begin(struct transcript *t)
{
	if (t->offered.len)
		t->prompt_done = true;
	t->phase = PHASE_WORKING;
}

void transcript_retry(struct transcript *t, const char *why)
{
	t->phase = PHASE_RETRYING;
	transcript_flag(t, "retried", "the agent retried a request (%s); its time has the wait",
			why);
}

void transcript_result(struct transcript *t)
{
	t->phase = PHASE_FINISHED;
	t->prompt_done = true;
}

void transcript_cut_off(struct transcript *t, bool cut_off)
{
	t->answer.last.cut_off = cut_off;
}

void transcript_final_reply(struct transcript *t)
{
	if (!t->answer.last.calls)
		t->final_id = t->reply_id;
}

static void check_model(struct transcript *t, const char *model)
{
	if (!t->model.len)
		buf_adds(&t->model, model);
	else if (!text_starts(model, t->model.data) && !model_name_fits(t->model.data, model))
		transcript_flag(t, "model_changed", "%s replied in place of %s", model,
				t->model.data);
}

/* A subagent's replies mingle with its parent's, so a few are remembered, not just the last. */
static struct recent_reply *find_recent(struct transcript *t, uint64_t id)
{
	for (size_t i = 0; i < TRANSCRIPT_RECENT && i < t->turns; i++)
		if (t->recent[i].id == id)
			return &t->recent[i];
	return NULL;
}

static void count_turn(struct transcript *t, const struct step *step, uint64_t id)
{
	if (find_recent(t, id))
		return;
	t->recent[t->turns++ % TRANSCRIPT_RECENT] = (struct recent_reply){ .id = id };
	if (step->parent)
		return;
	t->own_turns++;
	if (step->model)
		check_model(t, step->model);
}

static bool is_over_turns(const struct transcript *t)
{
	return t->max_turns && t->own_turns > t->max_turns;
}

/* A hash of the message's id. A step without one is a reply of its own. */
static uint64_t reply_id_of(const struct transcript *t, const struct step *step)
{
	if (step->message)
		return rng_seeded(0, step->message).state;
	return rng_seeded(t->turns + 1, "").state;
}

static void follow_reply(struct transcript *t, const struct step *step)
{
	uint64_t id = reply_id_of(t, step);

	t->phase = PHASE_WORKING;
	t->end.scripted |= step->message && text_starts(step->message, SCRIPTED_ID_PREFIX);
	count_turn(t, step, id);
	if (is_over_turns(t))
		transcript_set_outcome(t, OUTCOME_TURN_LIMIT, "it took more than limits.turns");
	if (step->parent || is_over_turns(t))
		return;
	if (id != t->reply_id)
		answer_begin_reply(&t->answer, t->prompt_done);
	t->reply_id = id;
	if (text_same(step->kind, "call"))
		t->answer.last.calls = true;
	if (text_same(step->kind, "text") && step->text)
		answer_add_block(&t->answer, step->text);
}

static bool can_store(const struct transcript *t)
{
	return t->db && !t->failure.code;
}

void transcript_step(struct transcript *t, struct step step)
{
	size_t len = step.text ? strlen(step.text) : 0;
	struct buf cut = BUF_INIT;

	step.at_ms = t->at_ms;
	if (text_same(step.kind, "call")) {
		step.tool = step.tool ? step.tool : "";
		step.watched = t->prepared && setup_watches(t->prepared, step.tool, step.text);
		t->end.used_tool |= step.watched;
		t->open_calls++;
	} else if (text_same(step.tool, "Skill")) { /* a prompt that loads one */
		step.watched = setup_adds_only_kit(t->prepared);
		t->end.used_tool |= step.watched;
	} else if (text_same(step.kind, "result") && t->open_calls) {
		t->open_calls--;
	}
	if (!text_same(step.kind, "result") && !text_same(step.kind, "prompt"))
		follow_reply(t, &step);
	if (len > MAX_STEP_BYTES) {
		buf_add(&cut, step.text, text_cut(step.text, len, MAX_STEP_BYTES));
		buf_addf(&cut, "\n[%zu more bytes are in the run's messages]", len - cut.len);
		step.text = cut.data;
	}
	if (can_store(t))
		store_add_step(t->db, t->run, &step, &t->failure);
	buf_release(&cut);
}

static void raise_count(double *sum, double *known, double reported)
{
	if (reported > *known) {
		*sum += reported - *known;
		*known = reported;
	}
}

void transcript_tokens(struct transcript *t, const char *message, struct tokens tokens)
{
	struct recent_reply *reply = message ? find_recent(t, rng_seeded(0, message).state) : NULL;

	if (!reply)
		return;
	raise_count(&t->tokens.input, &reply->tokens.input, tokens.input);
	raise_count(&t->tokens.output, &reply->tokens.output, tokens.output);
	raise_count(&t->tokens.cache_read, &reply->tokens.cache_read, tokens.cache_read);
	raise_count(&t->tokens.cache_write, &reply->tokens.cache_write, tokens.cache_write);
}

void transcript_plain(struct transcript *t, const char *bytes, size_t len)
{
	answer_add_bytes(&t->answer, bytes, len);
}

static void format_detail(struct buf *out, const char *format, va_list args) PRINTF(2, 0);

static void format_detail(struct buf *out, const char *format, va_list args)
{
	struct buf text = BUF_INIT;

	buf_vaddf(&text, format, args);
	buf_trim(&text);
	buf_set_len(out, 0);
	text_clean(out, text.data, text_cut(text.data, text.len, MAX_DETAIL_BYTES));
	buf_release(&text);
}

void transcript_flag(struct transcript *t, const char *kind, const char *format, ...)
{
	struct buf detail = BUF_INIT;
	va_list args;

	va_start(args, format);
	format_detail(&detail, format, args);
	va_end(args);
	if (can_store(t))
		store_flag(t->db, t->run, kind, detail.data, &t->failure);
	buf_release(&detail);
}

static bool overrules(const struct transcript *t, enum outcome outcome)
{
	if (t->outcome == OUTCOME_ANSWERED && outcome != OUTCOME_SETUP_BROKEN)
		return !answer_has_footer(&t->answer);
	return !t->outcome || (outcome == OUTCOME_SETUP_BROKEN && t->outcome != outcome);
}

void transcript_set_outcome(struct transcript *t, enum outcome outcome, const char *format, ...)
{
	va_list args;

	if (!overrules(t, outcome))
		return;
	t->outcome = outcome;
	va_start(args, format);
	format_detail(&t->detail, format, args);
	va_end(args);
}

void transcript_rejected(struct transcript *t, const char *why)
{
	static const char blocked[] = "content.?(filter|policy|management|moderation)|moderation|"
				      "(usage|safety) (polic|filter|system|reason)|flagged";
	struct err ignored;

	if (pattern_test(blocked, PATTERN_CASELESS, why, strlen(why), &ignored) > 0)
		transcript_set_outcome(t, OUTCOME_REFUSED, "%s", why);
	else if (t->turns)
		transcript_set_outcome(t, OUTCOME_NO_ANSWER, "%s", why);
	else
		transcript_set_outcome(t, OUTCOME_SETUP_BROKEN,
				       "the service takes not even the first request; check "
				       "'max_tokens', the prompt and the tools: %s",
				       why);
}
