#include "harness/run/transcript.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/util/rng.h"
#include "core/util/text.h"
#include "harness/agents/agent.h"
#include "harness/scripted_model/scripted_model.h"

/* A step is a convenience; the message that it came from is kept whole. */
#define MAX_STEP_BYTES ((size_t)256 << 10)
#define MAX_DETAIL_BYTES 1000

void transcript_init(struct transcript *t, const struct prepared_setup *prepared, struct db *db,
		     long long run)
{
	*t = (struct transcript){ .prepared = prepared, .db = db, .run = run, .end = ENDING_INIT };
	t->resets_at = NAN;
	t->model = t->offered = t->detail = t->reply = t->best = BUF_INIT;
}

void transcript_release(struct transcript *t)
{
	buf_release(&t->model);
	buf_release(&t->offered);
	buf_release(&t->detail);
	buf_release(&t->reply);
	buf_release(&t->best);
}

/* Only a sign that this is the final reply; the scorer reads the footer itself. */
static bool has_footer(const struct buf *text)
{
	static const char name[] = "\"confidence\"";
	const char *at = memchr(text->data, '{', text->len), *end = text->data + text->len;

	while (at && (at = text_find(at, (size_t)(end - at), name, strlen(name)))) {
		at += strlen(name);
		if (at[strspn(at, " \t")] == ':')
			return true;
	}
	return false;
}

static bool is_blank(const struct buf *text)
{
	return strspn(text->data, " \t\r\n") == text->len;
}

/* The answer is the last reply with the footer, or else the last that no notification caused. */
static void close_reply(struct transcript *t)
{
	bool footer = has_footer(&t->reply);

	if (footer || (!t->best_has_footer && !t->reply_notified && !is_blank(&t->reply))) {
		buf_release(&t->best);
		t->best = t->reply;
		t->best_has_footer = footer;
		t->reply = BUF_INIT;
	}
	buf_release(&t->reply);
}

static void check_model(struct transcript *t, const char *model)
{
	if (!t->model.len)
		buf_adds(&t->model, model);
	/* A provider may add a date to the name, and the CLI a [size]. */
	else if (!text_starts(model, t->model.data) && !text_starts(t->model.data, model))
		transcript_flag(t, "model_changed", "%s replied in place of %s", model,
				t->model.data);
}

/* A subagent's replies mingle with its parent's, so a few ids are remembered, not just the last. */
static void count_turn(struct transcript *t, const struct step *step, uint64_t id)
{
	for (size_t i = 0; i < TRANSCRIPT_RECENT && i < t->turns; i++)
		if (t->recent[i] == id)
			return;
	t->recent[t->turns++ % TRANSCRIPT_RECENT] = id;
	t->own_turns += !step->parent;
	if (step->model && !step->parent)
		check_model(t, step->model);
}

static void add_to_reply(struct transcript *t, const char *bytes, size_t len)
{
	if (t->reply.len + len > TRANSCRIPT_MAX_ANSWER) {
		t->overflowed = true;
		buf_release(&t->reply);
	}
	if (!t->overflowed)
		buf_add(&t->reply, bytes, len);
}

static bool is_over_turns(const struct transcript *t)
{
	return t->prepared && t->prepared->limits.turns && !t->prepared->kind->limits_turns &&
	       t->own_turns > (size_t)t->prepared->limits.turns;
}

static void follow_reply(struct transcript *t, const struct step *step)
{
	uint64_t id =
		rng_seeded(step->message ? 0 : t->turns + 1, step->message ? step->message : "")
			.state;

	t->began = true;
	t->finished = t->retrying = false;
	t->end.scripted |= step->message && text_starts(step->message, SCRIPTED_ID_PREFIX);
	count_turn(t, step, id);
	if (is_over_turns(t))
		transcript_set_outcome(t, OUTCOME_TURN_LIMIT, "it took more than limits.turns");
	if (step->parent || is_over_turns(t))
		return;
	if (id != t->reply_id) {
		t->continuing &= !t->reply_calls;
		if (!t->continuing)
			close_reply(t);
		t->reply_id = id;
		t->reply_calls = t->overflowed = false;
		t->reply_notified = t->notified;
	}
	t->reply_calls |= text_same(step->kind, "call");
	if (text_same(step->kind, "text") && step->text) {
		if (!t->continuing)
			buf_separate(&t->reply, "\n");
		add_to_reply(t, step->text, strlen(step->text));
		t->continuing = false;
	}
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

void transcript_plain(struct transcript *t, const char *bytes, size_t len)
{
	add_to_reply(t, bytes, len);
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
		return !t->best_has_footer && !has_footer(&t->reply);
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

/* What was said on the way to a failure is no answer, unless it is plainly the final reply. */
static bool has_answer(const struct transcript *t)
{
	if (is_blank(&t->best) || t->overflowed || t->outcome == OUTCOME_REFUSED ||
	    t->outcome == OUTCOME_NO_ANSWER)
		return false;
	return t->outcome == OUTCOME_ANSWERED || t->best_has_footer || t->final_reply;
}

void transcript_conclude(struct transcript *t)
{
	close_reply(t);
	text_unify_lines(&t->best);
	while (t->best.len && isspace((unsigned char)t->best.data[t->best.len - 1]))
		buf_set_len(&t->best, t->best.len - 1);
	if (t->outcome == OUTCOME_ANSWERED && !has_answer(t)) {
		t->outcome = OUTCOME_NONE;
		if (t->overflowed)
			transcript_set_outcome(t, OUTCOME_NO_ANSWER,
					       "the reply is over the limit of %zu MiB",
					       TRANSCRIPT_MAX_ANSWER >> 20);
		else
			transcript_set_outcome(t, OUTCOME_NO_ANSWER, "the reply is empty");
	}
	if (has_answer(t))
		text_clean(&t->reply, t->best.data, t->best.len);
	buf_release(&t->best);
	t->end.outcome = t->outcome;
	t->end.answer = t->reply.len ? t->reply.data : NULL;
	t->end.detail = t->outcome == OUTCOME_ANSWERED ? NULL : t->detail.data;
	t->end.offered = t->offered.len ? t->offered.data : NULL;
	if (t->turns)
		t->end.turns = (double)t->turns;
}
