#include "scorer/review/carry.h"

#include <math.h>
#include <stdlib.h>

#include "core/store/db.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "scorer/store/internal.h"

static bool keeps_numbers(const struct rule *old, const struct rule *new)
{
	for (size_t i = 0; i < old->part_count; i++)
		if (!keeps_numbers(&old->parts[i], new))
			return false;
	return old->kind != RULE_NUMBER || rule_names(new, old->value);
}

static bool same_rule(const struct entry *old, const struct entry *new)
{
	cJSON *rules[] = { yaml_to_json(old->node), yaml_to_json(new->node) };
	bool same;

	for (size_t i = 0; i < COUNT(rules); i++)
		for (const char *const *name = LIST("says", "accept", "reject", "weight"); *name;
		     name++)
			cJSON_DeleteItemFromObjectCaseSensitive(rules[i], *name);
	same = cJSON_Compare(rules[0], rules[1], true);
	cJSON_Delete(rules[0]);
	cJSON_Delete(rules[1]);
	return same;
}

static bool says_the_same(const struct entry *old, const struct entry *new)
{
	/* With no sentence, nothing tells a repair of the rule from another fact. */
	if (text_same(old->says, old->id))
		return same_rule(old, new);
	if (old->kind == ENTRY_FIELD || new->kind == ENTRY_FIELD)
		return same_rule(old, new);
	return keeps_numbers(&old->rule, &new->rule) &&
	       (text_same(old->says, new->says) ||
		(!yaml_get(new->node, "says") && list_has(new->accept.v, old->says)));
}

/* The entry of `new` that stands for one of `old`, or NULL. */
static const struct entry *successor(const struct entry *old, const struct key *new)
{
	const struct entry *entry = old ? key_entry(new, old->role, old->id) : NULL;

	return entry && entry_is_read(old) && entry_is_read(entry) && says_the_same(old, entry)
		       ? entry
		       : NULL;
}

/* Sets *key to the one that a statement finds by an id, or to NULL. */
static int stored_key(struct db *db, const char *statement, long long id, struct key **key,
		      struct err *err)
{
	return marks_stored_key(db, statement, ARGS(DB_INT("id", id)), "a stored key", key, err);
}

static int fill_verdicts(struct db *db, long long id, const struct key *old,
			 struct reading *reading, struct arena *arena, struct err *err)
{
	struct rows rows = db_query(db, "readings/verdicts", ARGS(DB_INT("reading", id)));

	while (old && rows_next(&rows)) {
		const struct entry *entry =
			successor(key_entry(old, role_named(rows_text(&rows, "role")),
					    rows_text(&rows, "entry")),
				  reading->key);

		if (entry && !isnan(rows_real(&rows, "found")))
			reading->verdicts[entry - reading->key->entries] = (struct entry_verdict){
				rows_int(&rows, "found") ? ANSWER_YES : ANSWER_NO,
				arena_strdup(arena, rows_text(&rows, "quote"))
			};
	}
	return rows_end(&rows, err);
}

int carry_verdicts(struct db *db, long long id, struct reading *reading, struct arena *arena,
		   struct err *err)
{
	struct key *old;
	int rc = stored_key(db, "readings/key_read", id, &old, err);

	if (rc == 0)
		rc = fill_verdicts(db, id, old, reading, arena, err);
	key_free(old);
	return rc;
}

/* A stored reading, and the key that it is to be carried to. */
struct move {
	long long reading, key, mark;
	enum grade given; /* of an imported one, which has no verdicts; else GRADE_NONE */
};

static int store_carried(struct db *db, struct move move, const struct key *old,
			 const struct reading *reading, struct err *err)
{
	const struct key *key = reading->key;
	double found = 0;
	size_t kept = 0, to_read = 0;
	enum grade grade = reading_grade(reading);

	for (size_t i = 0; old && i < old->entry_count; i++)
		kept += successor(&old->entries[i], key) ? 1 : 0;
	for (size_t i = 0; i < key->entry_count; i++)
		to_read += entry_is_read(&key->entries[i]);
	for (size_t i = 0; i < key->entry_count; i++)
		if (key->entries[i].role == ROLE_FACT && key->entries[i].weight > 0)
			found += reading->verdicts[i].answer == ANSWER_VOID
					 ? NAN
					 : (double)reading->verdicts[i].answer;
	/* A bare grade cannot be taken apart, so it stands only if no entry has come or gone. */
	if (move.given && old && kept == old->entry_count && kept == key->entry_count)
		grade = move.given;
	return db_exec(db, "readings/carry",
		       ARGS(DB_INT("reading", move.reading), DB_INT("key", move.key),
			    DB_INT("whole", kept == to_read && (grade || !move.given)),
			    DB_TEXT("grade", grade_name(grade)),
			    DB_INT("facts", key->counts[ROLE_FACT]), DB_REAL("found", found)),
		       err);
}

static int carry_one(struct db *db, struct move move, struct err *err)
{
	struct key *old = NULL, *key = NULL;
	struct arena arena = ARENA_INIT;
	struct mark mark = { .id = move.mark };
	int rc = -1;

	if (stored_key(db, "readings/key_read", move.reading, &old, err) == 0 &&
	    stored_key(db, "keys/by_id", move.key, &key, err) == 0 && key &&
	    marks_findings(db, &mark, &arena, err) == 0) {
		struct reading reading = reading_blank(key, &arena);

		reading_take_unread(&reading, &mark);
		if (fill_verdicts(db, move.reading, old, &reading, &arena, err) == 0)
			rc = store_carried(db, move, old, &reading, err);
	}
	arena_release(&arena);
	key_free(key);
	key_free(old);
	return rc;
}

int carry_readings(struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "readings/to_carry", NULL);
	struct move *moves = NULL;
	size_t count = 0;
	int rc;

	while (rows_next(&rows))
		*PUSH(moves, count) = (struct move){ rows_int(&rows, "id"), rows_int(&rows, "key"),
						     rows_int(&rows, "mark"),
						     grade_named(rows_text(&rows, "given")) };
	rc = rows_end(&rows, err);
	for (size_t i = 0; rc == 0 && i < count; i++)
		rc = carry_one(db, moves[i], err);
	free(moves);
	return rc;
}
