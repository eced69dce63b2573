#include "scorer/key/versions.h"

#include "core/util/json.h"
#include "core/util/text.h"
#include "scorer/store/internal.h"

#define MIN_FINGERPRINT 6

struct version {
	long long id;
	struct key *key;
};

int key_versions_questions(struct db *db, struct strvec *questions, struct err *err)
{
	struct rows rows = db_query(db, "keys/questions", NULL);

	while (rows_next(&rows))
		strvec_push(questions, rows_text(&rows, "question"));
	return rows_end(&rows, err);
}

int key_versions_list(struct db *db, const char *question, cJSON *versions, struct err *err)
{
	struct rows rows = db_query(db, "keys/versions", ARGS(DB_TEXT("question", question)));

	while (rows_next(&rows)) {
		cJSON *version = json_add_object(versions, NULL);

		json_add_text(version, "question", question);
		json_add_number(version, "version", rows_real(&rows, "version"));
		json_add_text(version, "fingerprint", rows_text(&rows, "fingerprint"));
		json_add_number(version, "at", rows_real(&rows, "at"));
		json_add_bool(version, "current", rows_int(&rows, "current"));
		json_add_bool(version, "frozen", rows_int(&rows, "frozen"));
	}
	return rows_end(&rows, err);
}

/* How well a version answers to a name: the highest above 0 is the one meant. */
static long long fit(const struct rows *version, const char *name)
{
	long long number;

	if (text_same(name, "current") || text_same(name, "frozen"))
		return rows_int(version, name);
	if (text_same(name, "previous"))
		return rows_int(version, "current") ? 0 : rows_int(version, "change");
	if (strlen(name) >= MIN_FINGERPRINT && text_starts(rows_text(version, "fingerprint"), name))
		return 1;
	if (text_same(name, "first"))
		number = 1;
	else if (!text_integer(*name == 'v' ? name + 1 : name, &number))
		return 0;
	return number == rows_int(version, "version") ? 1 : 0;
}

/* Leaves version->key NULL if there is no such version. */
static int find_version(struct db *db, const char *question, const char *name,
			struct version *version, struct err *err)
{
	struct rows rows = db_query(db, "keys/versions", ARGS(DB_TEXT("question", question)));
	struct buf content = BUF_INIT;
	long long best = 0;
	char label[128];
	int rc;

	while (rows_next(&rows)) {
		size_t len;
		const char *bytes = rows_blob(&rows, "content", &len);

		if (fit(&rows, name) <= best)
			continue;
		best = fit(&rows, name);
		version->id = rows_int(&rows, "id");
		buf_set_len(&content, 0);
		buf_add(&content, bytes, len);
		snprintf(label, sizeof(label), "version %lld of the key of %s",
			 rows_int(&rows, "version"), question);
	}
	rc = rows_end(&rows, err);
	if (rc == 0 && best) {
		version->key = key_parse(label, content.data, content.len, err);
		rc = version->key ? 0 : -1;
	}
	buf_release(&content);
	return rc;
}

static void add_entry(cJSON *entries, const struct finding *old, const struct finding *new,
		      const char *answer)
{
	const struct finding *either = old ? old : new;
	cJSON *entry = json_add_object(entries, NULL);

	json_add_text(entry, "role", role_name(either->role));
	json_add_text(entry, "id", either->id);
	json_add(entry, "old", finding_json(old, answer));
	json_add(entry, "new", finding_json(new, answer));
}

static void add_side(cJSON *change, const char *name, const struct mark *mark)
{
	cJSON *side = json_add_object(change, name);

	json_add_count(side, "version", (size_t)mark->key_version);
	json_add_text(side, "fingerprint", mark->key_fingerprint);
	json_add_text(side, "grade", grade_name(mark->grade));
}

static void compare(const struct rows *run, const char *question, const struct mark *old,
		    const struct mark *new, cJSON *changes)
{
	const char *answer = rows_text(run, "answer");
	cJSON *entries = mem_need(cJSON_CreateArray()), *change;

	for (const struct finding *was = old->findings; was < old->findings + old->finding_count;
	     was++) {
		const struct finding *is = mark_finding(new, was->role, was->id);

		if (!is || is_found(is) != is_found(was))
			add_entry(entries, was, is, answer);
	}
	for (const struct finding *is = new->findings; is < new->findings + new->finding_count;
	     is++)
		if (!mark_finding(old, is->role, is->id))
			add_entry(entries, NULL, is, answer);
	if (!entries->child) {
		cJSON_Delete(entries);
		return;
	}
	change = json_add_object(changes, NULL);
	json_add_number(change, "run", rows_real(run, "id"));
	json_add_text(change, "question", question);
	json_add_text(change, "setup", rows_text(run, "setup"));
	json_add_text(change, "split", rows_text(run, "split"));
	json_add_number(change, "repeat", rows_real(run, "repeat"));
	add_side(change, "old", old);
	add_side(change, "new", new);
	json_add(change, "entries", entries);
}

static int compare_runs(struct db *db, const char *question, const struct version *versions,
			cJSON *changes, struct err *err)
{
	struct rows rows = db_query(db, "keys/answered", ARGS(DB_TEXT("question", question)));
	struct err ignored;
	int rc = 0;

	while (rc == 0 && rows_next(&rows)) {
		struct arena arena = ARENA_INIT;
		struct mark marks[2];

		for (size_t i = 0; rc == 0 && i < COUNT(marks); i++)
			rc = marks_under(db, rows_int(&rows, "id"), versions[i].id, &arena,
					 &marks[i], err);
		if (rc == 0 && marks[0].grade && marks[1].grade)
			compare(&rows, question, &marks[0], &marks[1], changes);
		arena_release(&arena);
	}
	return rows_end(&rows, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

int key_versions_diff(struct db *db, const struct study *study, const char *question,
		      const char *old, const char *new, cJSON *changes, struct err *err)
{
	struct version versions[2] = { 0 };
	int rc = -1;

	if (find_version(db, question, old, &versions[0], err) == 0 &&
	    find_version(db, question, new, &versions[1], err) == 0)
		rc = versions[0].key && versions[1].key;
	if (rc > 0 && versions[0].id != versions[1].id &&
	    (marks_apply(db, study, question, versions[0].key, err) < 0 ||
	     marks_apply(db, study, question, versions[1].key, err) < 0 ||
	     compare_runs(db, question, versions, changes, err) < 0))
		rc = -1;
	key_free(versions[0].key);
	key_free(versions[1].key);
	return rc;
}
