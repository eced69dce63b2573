/* Decides an entry `by: judge` from the run's readings: a person's last verdict, or else the
 * judge's. A verdict counts for as long as the entry says the same. */
#include <string.h>

#include "core/store/db.h"
#include "core/util/text.h"
#include "scorer/facts/facts.h"
#include "scorer/review/carry.h"

/* The verdict that stands for one entry. */
struct ruling {
	struct entry_verdict verdict;
	const char *source; /* NULL while there is none */
};

static const char *source_of(struct arena *arena, const struct rows *row)
{
	const char *reader = rows_text(row, "reader"), *note = rows_text(row, "note");

	if (!text_same(rows_text(row, "kind"), "judge"))
		return arena_format(arena, "read by %s", reader);
	return arena_format(arena, NOTE_MODEL_LABELLED " by %s%s%s", reader, note ? "; " : "",
			    note ? note : "");
}

static int take_reading(struct marking *marking, const struct rows *row, struct err *err)
{
	struct ruling *ruling = marking->state;
	struct reading reading = reading_blank(marking->key, marking->arena);

	if (carry_verdicts(marking->answer->db, rows_int(row, "id"), &reading, marking->arena,
			   err) < 0)
		return -1;
	for (size_t i = 0; i < marking->key->entry_count; i++)
		if (!ruling[i].source && reading.verdicts[i].answer != ANSWER_VOID)
			ruling[i] = (struct ruling){ reading.verdicts[i],
						     source_of(marking->arena, row) };
	return 0;
}

static int begin(struct marking *marking, struct err *err)
{
	const struct answer *answer = marking->answer;
	struct err ignored;
	struct rows rows;
	int rc = 0;

	marking->state =
		arena_alloc(marking->arena, marking->key->entry_count, sizeof(struct ruling));
	if (!answer->db)
		return 0;
	rows = db_query(answer->db, "readings/of_run",
			ARGS(DB_INT("run", answer->run), DB_INT("last", answer->last_reading)));
	while (rc == 0 && rows_next(&rows))
		rc = take_reading(marking, &rows, err);
	return rows_end(&rows, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

static int decide(struct marking *marking, const struct entry *entry, struct finding *finding,
		  struct err *err)
{
	const struct ruling *ruling =
		(const struct ruling *)marking->state + (entry - marking->key->entries);
	const char *reply = marking->answer->reply, *quote = ruling->verdict.quote;
	const char *at =
		quote ? text_find(reply, marking->answer->reply_len, quote, strlen(quote)) : NULL;

	(void)err;
	if (!ruling->source)
		return finding_waits(finding, "the key has facts for a judge, and nobody has read "
					      "the reply; `reastudy judge --pending` or `reastudy "
					      "review --pending` settles that");
	if (ruling->verdict.answer == ANSWER_YES)
		finding->decision = DECISION_FOUND;
	finding->note = ruling->source;
	if (at)
		finding->words = finding->statement =
			(struct span){ (size_t)(at - reply), (size_t)(at - reply) + strlen(quote) };
	return 0;
}

const struct decider judge_decider = { .begin = begin, .decide = decide };
