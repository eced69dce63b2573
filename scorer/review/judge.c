#include "scorer/review/judge.h"

#include "core/study/slots.h"
#include "core/util/clock.h"
#include "core/util/embed.h"
#include "core/util/text.h"
#include "scorer/reply/ascii.h"
#include "scorer/review/blind.h"

void judge_prompt(struct judge_call *call)
{
	const struct key *key = call->reading.key;
	cJSON *entries = mem_need(cJSON_CreateObject()), *lists[ROLE_COUNT];
	struct hash boundary = hash_text(call->reply.data); /* which no text holds of itself */
	struct buf json = BUF_INIT;

	for (enum role role = 0; role < ROLE_COUNT; role++)
		lists[role] = json_add_array(entries, role_list_name(role));
	for (size_t i = 0; i < key->entry_count; i++) {
		cJSON *entry;

		if (!entry_is_read(&key->entries[i]))
			continue;
		entry = json_add_object(lists[key->entries[i].role], NULL);
		json_add_text(entry, "id", key->entries[i].id);
		json_add_text(entry, "says", key->entries[i].says);
	}
	if (call->question)
		json_add_text(entries, "question", call->question);
	json_print(&json, entries);
	boundary.hex[24] = '\0';
	expand_slots(&call->prompt, embed_text("scorer/review/judge.md"),
		     LIST("key", json.data, "boundary", boundary.hex, "mask", BLIND_MASK, "reply",
			  call->reply.data));
	buf_release(&json);
	cJSON_Delete(entries);
}

int judge_has_read(struct db *db, const struct judge_call *call, struct err *err)
{
	struct hash prompt = hash_text(call->prompt.data);
	long long found;

	if (db_integer(db, "readings/is_judged",
		       ARGS(DB_INT("run", call->reading.run), DB_TEXT("prompt", prompt.hex),
			    DB_TEXT("reader", call->reading.reader)),
		       &found, err) < 0)
		return -1;
	return found != 0;
}

/* A quote may differ from the reply in spacing, typography, bold and backquotes, and no more. */
static const char *bare(struct arena *arena, const char *text)
{
	struct source_map plain = SOURCE_MAP_INIT;
	struct buf out = BUF_INIT;

	source_map_copy_plain(&plain, text, 0, strlen(text));
	for (const char *c = plain.text.data; *c; c++) {
		if (text_starts(c, "**"))
			c++;
		else if (*c != '`' && (*c != ' ' || (out.len && out.data[out.len - 1] != ' ')))
			buf_addc(&out, *c);
	}
	buf_trim(&out);
	source_map_release(&plain);
	return arena_take(arena, buf_detach(&out));
}

/* "exits 7" is no quote of "exits 75". */
static bool is_quoted(struct arena *arena, const char *reply, const char *quote)
{
	const char *words = bare(arena, quote);
	size_t len = strlen(words);

	if (!len)
		return false;
	for (const char *at = strstr(reply, words); at; at = strstr(at + 1, words))
		if ((at == reply || !is_alnum(at[-1]) || !is_alnum(*at)) &&
		    !(is_alnum(at[len - 1]) && is_alnum(at[len])))
			return true;
	return false;
}

static struct entry_verdict read_verdict(struct arena *arena, const cJSON *answer,
					 const struct entry *entry, const char *reply)
{
	const cJSON *item;

	cJSON_ArrayForEach (item, json_get(answer, role_list_name(entry->role))) {
		const char *quote = json_text_or(item, "quote", "");
		bool found = json_true(item, "found");
		struct entry_verdict verdict = { found ? ANSWER_YES : ANSWER_NO,
						 *quote ? arena_strdup(arena, quote) : NULL };

		if (!json_is(item, "id", entry->id) || !cJSON_IsBool(json_get(item, "found")))
			continue;
		if ((found || *quote) && !is_quoted(arena, reply, quote))
			verdict.answer = ANSWER_VOID;
		return verdict;
	}
	return (struct entry_verdict){ ANSWER_VOID };
}

static bool read_answer(struct judge_call *call, const char *text, struct arena *arena)
{
	struct reading *reading = &call->reading;
	struct span span;
	cJSON *answer = last_object_with("facts", text, strlen(text), &span);
	const cJSON *list = json_get(answer, "contradictions"), *item;
	const char *reply = bare(arena, call->reply.data);

	if (!cJSON_IsArray(json_get(answer, "facts"))) {
		cJSON_Delete(answer);
		return false;
	}
	for (size_t i = 0; i < reading->key->entry_count; i++)
		if (entry_is_read(&reading->key->entries[i]))
			reading->verdicts[i] =
				read_verdict(arena, answer, &reading->key->entries[i], reply);
	reading->contradictions =
		arena_alloc(arena, (size_t)cJSON_GetArraySize(list), sizeof(struct contradiction));
	cJSON_ArrayForEach (item, list) {
		const char *quote = json_text_or(item, "quote", "");

		reading->contradictions[reading->contradiction_count++] =
			(struct contradiction){ arena_strdup(arena, json_text_or(item, "id", "")),
						arena_strdup(arena, quote),
						is_quoted(arena, reply, quote) };
	}
	cJSON_Delete(answer);
	return true;
}

int judge_store(struct db *db, struct judge_call *call, const struct ending *end,
		struct arena *arena, struct err *err)
{
	struct hash prompt = hash_text(call->prompt.data);
	bool usable = end->answer && read_answer(call, end->answer, arena);
	long long id = 0;
	int rc;

	call->reading.kind = "judge";
	call->reading.note = end->scripted ? "the scripted model answered, not a real one" : NULL;
	if (db_begin(db, err) < 0)
		return -1;
	rc = usable ? reading_store(db, &call->reading, &id, err) : 0;
	if (rc == 0)
		rc = db_exec(db, "readings/add_judge_call",
			     ARGS(DB_INT("run", call->reading.run), DB_TEXT("prompt", prompt.hex),
				  DB_INT("reading", id),
				  DB_TEXT("outcome", outcome_name(end->outcome)),
				  DB_REAL("cost_usd", end->cost_usd),
				  DB_TEXT("answer", end->answer), DB_REAL("at", clock_now())),
			     err);
	return db_end(db, rc, err) < 0 ? -1 : usable;
}
