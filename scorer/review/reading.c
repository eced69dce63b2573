#include "scorer/review/reading.h"

#include "core/util/clock.h"
#include "scorer/store/internal.h"

struct reading reading_blank(const struct key *key, struct arena *arena)
{
	struct entry_verdict *verdicts = arena_alloc(arena, key->entry_count, sizeof(*verdicts));

	for (size_t i = 0; i < key->entry_count; i++)
		verdicts[i].answer = ANSWER_VOID;
	return (struct reading){ .kind = "person", .key = key, .verdicts = verdicts };
}

bool reading_lacks(const struct reading *reading, size_t entry)
{
	return entry_is_read(&reading->key->entries[entry]) &&
	       reading->verdicts[entry].answer == ANSWER_VOID;
}

void reading_take_unread(struct reading *reading, const struct mark *mark)
{
	for (size_t i = 0; i < reading->key->entry_count; i++) {
		const struct entry *entry = &reading->key->entries[i];
		const struct finding *finding = mark_finding(mark, entry->role, entry->id);

		if (!entry_is_read(entry) && finding && finding->decision != DECISION_PENDING)
			reading->verdicts[i].answer = is_found(finding) ? ANSWER_YES : ANSWER_NO;
	}
}

const char *entry_question(const struct entry *entry)
{
	static const char *const questions[] = {
		[ROLE_FACT] = "Does the reply state this?",
		[ROLE_OVERCLAIM] = "Does it make this overclaim?",
		[ROLE_UNKNOWN] = "Does it say that it could not determine this?",
	};

	if (entry->kind == ENTRY_JUDGE && entry->role == ROLE_FACT)
		return "Is this true of the reply?";
	return questions[entry->role];
}

enum grade reading_grade(const struct reading *reading)
{
	const struct key *key = reading->key;
	size_t yes[ROLE_COUNT] = { 0 }, open[ROLE_COUNT] = { 0 }, facts = key->counts[ROLE_FACT];
	enum grade best, worst;

	for (size_t i = 0; i < key->entry_count; i++) {
		if (key->entries[i].weight == 0)
			continue;
		if (reading->verdicts[i].answer == ANSWER_YES)
			yes[key->entries[i].role]++;
		else if (reading->verdicts[i].answer == ANSWER_VOID)
			open[key->entries[i].role]++;
	}
	best = grade_of(facts, yes[ROLE_FACT] + open[ROLE_FACT], yes[ROLE_OVERCLAIM]);
	worst = grade_of(facts, yes[ROLE_FACT], yes[ROLE_OVERCLAIM] + open[ROLE_OVERCLAIM]);
	return best == worst ? best : GRADE_NONE;
}

static int add_reading(struct db *db, const struct reading *reading, long long key,
		       enum grade grade, struct err *err)
{
	return db_exec(db, "readings/add",
		       ARGS(DB_INT("run", reading->run), DB_INT("key", key),
			    DB_TEXT("kind", reading->kind), DB_TEXT("reader", reading->reader),
			    DB_TEXT("grade", grade_name(grade)), DB_TEXT("note", reading->note),
			    DB_REAL("at", clock_now())),
		       err);
}

static int add_verdict(struct db *db, long long reading, size_t seq, const char *role,
		       const char *entry, struct entry_verdict verdict, struct err *err)
{
	return db_exec(db, "readings/add_verdict",
		       ARGS(DB_INT("reading", reading), DB_INT("seq", seq), DB_TEXT("role", role),
			    DB_TEXT("entry", entry), DB_INT("found", verdict.answer),
			    DB_TEXT("quote", verdict.quote)),
		       err);
}

static int add_all(struct db *db, const struct reading *reading, long long *id, struct err *err)
{
	const struct key *key = reading->key;
	long long key_id;
	size_t seq = 0;

	if (marks_keep_key(db, reading->question, key, &key_id, err) < 0 ||
	    add_reading(db, reading, key_id, reading_grade(reading), err) < 0)
		return -1;
	*id = db_last_id(db);
	for (size_t i = 0; i < key->entry_count; i++)
		if (key->entries[i].weight > 0 &&
		    add_verdict(db, *id, ++seq, role_name(key->entries[i].role), key->entries[i].id,
				reading->verdicts[i], err) < 0)
			return -1;
	for (size_t i = 0; i < reading->contradiction_count; i++) {
		const struct contradiction *found = &reading->contradictions[i];
		struct entry_verdict verdict = { found->quoted ? ANSWER_YES : ANSWER_VOID,
						 found->quote };

		if (add_verdict(db, *id, ++seq, "contradiction", found->entry, verdict, err) < 0)
			return -1;
	}
	return 0;
}

int reading_store(struct db *db, const struct reading *reading, long long *id, struct err *err)
{
	return db_begin(db, err) < 0 ? -1 : db_end(db, add_all(db, reading, id, err), err);
}

int marks_add_reviewed(struct db *db, long long run, const char *reader, enum grade grade,
		       const char *note, struct err *err)
{
	return add_reading(
		db,
		&(struct reading){ .run = run, .kind = "person", .reader = reader, .note = note },
		0, grade, err);
}
