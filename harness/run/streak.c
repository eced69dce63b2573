#include "harness/run/streak.h"

#include <string.h>

#include "core/util/buf.h"

/* A model that refuses, or that works until a limit strikes, was plainly reached. */
bool streak_is_suspect(const struct ending *end)
{
	if (end->outcome == OUTCOME_TIME_LIMIT)
		return !end->answer && !(end->turns > 0);
	return !end->answer &&
	       (end->outcome == OUTCOME_CRASHED || end->outcome == OUTCOME_NO_ANSWER);
}

/* Leaves out each word with a digit, such as a time or the id of a request. */
static struct hash likeness(const struct ending *end)
{
	struct buf text = BUF_INIT;
	struct hash hash;

	buf_adds(&text, outcome_name(end->outcome));
	for (const char *word = end->detail; word && *word; word += strspn(word, " \n")) {
		size_t len = strcspn(word, " \n");

		if (strcspn(word, "0123456789") >= len)
			buf_add(&text, word, len);
		word += len;
	}
	hash = hash_text(text.data);
	buf_release(&text);
	return hash;
}

bool streak_add(struct streak *streak, long long run, const struct ending *end)
{
	struct hash failure = likeness(end);

	if (streak->length == STREAK_LENGTH || strcmp(failure.hex, streak->failure.hex) != 0)
		streak->length = 0;
	streak->failure = failure;
	if (streak_is_suspect(end))
		streak->runs[streak->length++] = run;
	else
		streak->length = 0;
	return streak->length == STREAK_LENGTH;
}

void streak_explain(const struct streak *streak, const struct ending *end, bool heldout,
		    struct err *err)
{
	struct buf ids = BUF_INIT;

	for (size_t i = 0; i < streak->length; i++) {
		buf_separate(&ids, heldout ? "," : " ");
		buf_addf(&ids, "%lld", streak->runs[i]);
	}
	err_set(err, ERR_MACHINE,
		"%zu runs in a row failed alike (%s: %s). If a fault caused that, mend it and %s "
		"%s "
		"--reason TEXT`. If these are the agent's own results, the same command goes on",
		streak->length, outcome_name(end->outcome), end->detail,
		heldout ? "add `--redo" : "free their cells with `set-aside", ids.data);
	buf_release(&ids);
}
