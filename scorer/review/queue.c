#include "scorer/review/queue.h"

#include <stdlib.h>

#include "core/util/text.h"
#include "scorer/facts/facts.h"
#include "scorer/review/blind.h"
#include "scorer/review/carry.h"
#include "scorer/store/internal.h"

#define MIN_SAMPLE 10

struct kept_key {
	const char *question;
	struct key *key;
};

static int compare_items(const void *left, const void *right)
{
	const struct item *a = left, *b = right;

	if (a->urgency != b->urgency)
		return a->urgency < b->urgency ? -1 : 1;
	return strcmp(a->place.hex, b->place.hex);
}

static int compare_run(const void *id, const void *item)
{
	long long a = *(const long long *)id, b = ((const struct item *)item)->run->id;

	return (a > b) - (a < b);
}

/* Moves up the runs that a statement lists. The queue is still in order of id. */
static int promote(struct queue *queue, const char *statement, enum urgency urgency,
		   struct err *err)
{
	struct rows rows = db_query(queue->db, statement, NULL);

	while (queue->n && rows_next(&rows)) {
		long long id = rows_int(&rows, "run");
		struct item *item = bsearch(&id, queue->v, queue->n, sizeof(*item), compare_run);

		if (item && urgency < item->urgency)
			item->urgency = urgency;
	}
	return rows_end(&rows, err);
}

static enum urgency urgency_of(const struct queue *queue, const struct run *run,
			       const struct run_marks *marks)
{
	const struct mark *mark = marks_reported(marks);

	if (marks->pending.for_a_reader)
		return URGENCY_PENDING;
	if (mark->doubtful)
		return URGENCY_DOUBTFUL;
	if (run->heldout)
		return URGENCY_HELDOUT;
	if (marks_await_reading(marks) || (queue->by_gap && mark->grade != GRADE_RIGHT))
		return URGENCY_AWAITED;
	return URGENCY_SAMPLED;
}

/* An answer that was run, or a mark that came without a key, leaves nothing to read. */
static bool is_wanted(const struct run_marks *marks, const struct queue_spec *spec)
{
	const struct mark *mark = marks_reported(marks);

	return marks->pending.for_a_reader ||
	       (!spec->only_pending && mark->key_fingerprint && mark_can_be_read(mark));
}

static void add_candidate(struct queue *queue, const struct run *run, const struct queue_spec *spec)
{
	const struct run_marks *marks = marks_of(&queue->marks, run->id);
	char *name;

	if (!marks || !is_wanted(marks, spec) || !run->end.answer ||
	    (spec->split && !text_same(spec->split, split_name(run->heldout))) ||
	    !list_admits(spec->questions, run->question))
		return;
	name = xformat("review %lld %s %s %d", queue->study->seed, run->question, run->setup,
		       run->repeat);
	*PUSH(queue->v, queue->n) =
		(struct item){ run, marks, urgency_of(queue, run, marks), hash_text(name) };
	free(name);
}

/* The reader's last reading of an item, or NULL. */
static const struct opinion *last_reading(const struct queue *queue, const struct item *item)
{
	for (size_t i = 0; i < item->marks->people_count; i++)
		if (text_same(item->marks->people[i].reader, queue->reader))
			return &item->marks->people[i];
	return NULL;
}

static void keep_sample(struct queue *queue, const struct queue_spec *spec)
{
	size_t rest = 0, wanted, kept = 0;

	for (size_t i = 0; i < queue->n; i++)
		if (queue->v[i].urgency == URGENCY_SAMPLED)
			rest++;
	wanted = rest / 10 > MIN_SAMPLE ? rest / 10 : MIN_SAMPLE;
	if (spec->sample >= 0)
		wanted = (size_t)spec->sample;
	for (size_t i = 0; i < queue->n; i++) {
		const struct opinion *last = last_reading(queue, &queue->v[i]);

		if (last && last->whole)
			queue->read++;
		else if (!spec->all && i >= queue->n - rest + wanted)
			queue->unsampled++;
		else
			queue->v[kept++] = queue->v[i];
	}
	queue->n = kept;
}

int queue_open(struct queue *queue, struct db *db, const struct study *study,
	       const struct queue_spec *spec, struct err *err)
{
	long long by_gap;

	queue->db = db;
	queue->study = study;
	queue->reader = spec->reader;
	queue->rounds = (struct rounds){ db, study };
	if (marks_update(db, study, err) < 0 || marks_load(db, &queue->marks, err) < 0 ||
	    store_runs_whole(db, &queue->runs, err) < 0 ||
	    db_integer(db, "readings/by_gap", ARGS(DB_REAL("gap", study->rules.accuracy_gap)),
		       &by_gap, err) < 0)
		return -1;
	queue->by_gap = by_gap;
	queue->names = blind_names(db, study, spec->hide, err);
	if (!queue->names)
		return -1;
	for (size_t i = 0; i < queue->runs.n; i++)
		add_candidate(queue, &queue->runs.v[i], spec);
	if (promote(queue, "readings/repeats_that_disagree", URGENCY_DOUBTFUL, err) < 0 ||
	    promote(queue, "readings/disputed_by_judge", URGENCY_JUDGED, err) < 0)
		return -1;
	if (queue->n)
		qsort(queue->v, queue->n, sizeof(*queue->v), compare_items);
	keep_sample(queue, spec);
	return 0;
}

void queue_release(struct queue *queue)
{
	for (size_t i = 0; i < queue->key_count; i++)
		key_free(queue->keys[i].key);
	free(queue->keys);
	free(queue->v);
	rounds_release(&queue->rounds);
	pattern_free(queue->names);
	marks_release(&queue->marks);
	runs_release(&queue->runs);
	*queue = (struct queue){ 0 };
}

const struct key *queue_key(struct queue *queue, const struct run *run, const char *fingerprint,
			    struct err *err)
{
	struct key *key;

	for (size_t i = 0; i < queue->key_count; i++)
		if (text_same(queue->keys[i].question, run->question) &&
		    text_same(queue->keys[i].key->fingerprint.hex, fingerprint))
			return queue->keys[i].key;
	if (marks_stored_key(
		    queue->db, "keys/content",
		    ARGS(DB_TEXT("question", run->question), DB_TEXT("fingerprint", fingerprint)),
		    run->question, &key, err) < 0)
		return NULL;
	if (key)
		*PUSH(queue->keys, queue->key_count) = (struct kept_key){ run->question, key };
	else
		err_set(err, ERR_INPUT, "the store lacks the key %.12s of %s", fingerprint,
			run->question);
	return key;
}

void queue_blank(struct queue *queue, const struct run *run, const struct key *key,
		 struct reading *reading)
{
	*reading = reading_blank(key, &queue->marks.arena);
	reading->run = run->id;
	reading->question = run->question;
}

static bool has_unread(const struct key *key)
{
	for (size_t i = 0; i < key->entry_count; i++)
		if (key->entries[i].weight > 0 && !entry_is_read(&key->entries[i]))
			return true;
	return false;
}

int queue_settle(struct queue *queue, const struct run *run, struct reading *reading,
		 struct err *err)
{
	struct round round = { &queue->rounds, run->question, .key = reading->key };
	struct arena *arena = &queue->marks.arena;
	struct mark mark;

	if (!has_unread(round.key))
		return 0;
	if (marks_keep_key(queue->db, run->question, round.key, &round.key_id, err) < 0 ||
	    marks_under(queue->db, run->id, round.key_id, arena, &mark, err) < 0 ||
	    (!mark.grade && round_mark_run(&round, (struct stored_run){ run->id, run->end.answer },
					   ~KINDS_READ, arena, &mark, err) < 0))
		return -1;
	if (mark_pending(&mark))
		return err_set(err, ERR_MISSING, "run %lld cannot be graded: %s", run->id,
			       mark_pending(&mark)->note);
	reading_take_unread(reading, &mark);
	return 0;
}

const char *queue_prompt(const struct queue *queue, const struct run *run)
{
	const struct question *question = study_question(queue->study, run->question);

	return question ? question->prompt : NULL;
}

int queue_begin(struct queue *queue, const struct item *item, struct reading *reading,
		struct buf *reply, struct err *err)
{
	const char *due = item->marks->pending.key_fingerprint;
	const struct key *key = queue_key(
		queue, item->run, due ? due : marks_reported(item->marks)->key_fingerprint, err);
	const struct opinion *last = last_reading(queue, item);
	struct buf text = BUF_INIT;
	int rc;

	if (!key)
		return -1;
	queue_blank(queue, item->run, key, reading);
	if (last && carry_verdicts(queue->db, last->id, reading, &queue->marks.arena, err) < 0)
		return -1;
	buf_adds(&text, item->run->end.answer);
	rc = material_add(queue->db, item->run->id, key, &text, err);
	if (rc == 0)
		rc = blind_reply(queue->names, key, text.data, reply, err);
	buf_release(&text);
	return rc;
}
