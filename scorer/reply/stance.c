#include "scorer/reply/stance.h"

#include <stdlib.h>
#include <strings.h>

void stances_reset(struct stances *stances, struct reply *reply)
{
	stances->reply = reply;
	stances->statement = SIZE_MAX;
}

void stances_release(struct stances *stances)
{
	free(stances->words.v);
	free(stances->other.v);
	*stances = (struct stances){ 0 };
}

static void read_range(struct words *words, const struct reply *reply, struct range range)
{
	words_read(words, reply, range);
	conditions_read(words);
	doubts_read(words);
	denials_read(words);
}

/* What the headings and lead-ins above a statement say of everything under them. */
static unsigned governing(struct stances *stances, uint32_t index)
{
	struct context *context = &stances->reply->contexts.v[index];

	if (context->governs < 0) {
		unsigned outer = governing(stances, context->outer);

		read_range(&stances->other, stances->reply, context->text);
		context->governs = (int)(stances->other.governs | (outer & ~STANCE_DENIED));
	}
	return (unsigned)context->governs;
}

/* An item under "Not determined" or "It does not use:" names a thing, and may go on to state facts
 * about it. Returns where the name ends, or 0 if the item is a sentence. */
static int name_end(const struct words *words)
{
	bool question = word_is(words, 0, W(WH));
	int i;

	for (i = 0; i < words->n && !word_is(words, i, W(BREAK) | W(CONJ)); i++) {
		if (!question && word_is(words, i, W(RELATIVE) | W(OPEN)))
			break;
		if (!question && is_finite_verb(words, i))
			return 0;
	}
	return i;
}

const struct words *stances_words(struct stances *stances, size_t index)
{
	const struct statement *statement = &stances->reply->statements.v[index];
	struct words *words = &stances->words;
	unsigned above;

	if (stances->statement == index)
		return words;
	stances->statement = index;
	above = governing(stances, statement->context);
	read_range(words, stances->reply, statement->in[FORM_PLAIN]);
	if (above & STANCE_UNKNOWN && !word_in(words, 0, "none nothing")) {
		words_take(words, 0, words->n, statement->opens ? STANCE_UNKNOWN : STANCE_ASIDE,
			   -1);
		if (statement->opens)
			doubts_leave_open(words, 0, name_end(words), -1);
	}
	if (above & STANCE_DENIED && statement->opens)
		words_take(words, 0, name_end(words), STANCE_DENIED, -1);
	words_take(words, 0, words->n, above & STANCE_HEDGED, -1);
	return words;
}

unsigned stance_toward(struct stances *stances, size_t statement, struct span mention)
{
	const struct words *words = stances_words(stances, statement);
	unsigned stance = 0;
	int ends[2];

	if (!words->n)
		return 0;
	ends[0] = word_at(words, mention.start);
	ends[1] = mention.end > mention.start ? word_at(words, mention.end - 1) : ends[0];
	if (mention.start >= 4 && strncasecmp(words->text + mention.start - 4, "non-", 4) == 0)
		stance = STANCE_DENIED;
	for (size_t i = 0; i < COUNT(ends); i++) {
		const struct word *word = &words->v[ends[i]];
		bool from_within = word->cue >= ends[0] && word->cue <= ends[1];

		stance |= word->stance & (from_within ? ~(STANCE_DENIED | STANCE_OPEN) : ~0);
	}
	return stance;
}

bool stance_disowned(struct stances *stances, size_t statement)
{
	const struct reply *reply = stances->reply;

	if (statement + 1 == reply->statements.n || reply->statements.v[statement + 1].opens)
		return false;
	read_range(&stances->other, reply, reply->statements.v[statement + 1].in[FORM_PLAIN]);
	return stances->other.refers_back;
}
