/* Makes wrong twins of a right reply, and reports those that still pass.
 *
 * A twin has one fact's value changed, the values of two facts exchanged, a fact denied, or a fact
 * taken out with its bare value left behind. Every mention of a value is altered, so that no twin
 * still states the truth. */
#include "scorer/key/check/key_check.h"

#include <stdlib.h>

#include "core/util/text.h"

#define MAX_CLAIMS 24     /* of one key, so that the pairs stay few */
#define MAX_STATEMENTS 32 /* that are taken out to deny one fact */

/* One value of a fact, with the other numbers that say the same: 9 attempts are 8 retries. */
struct claim {
	const struct entry *entry;
	const struct rule *rule;
	struct value value;
};

struct twins {
	struct key_checker *checker;
	struct right_reply *reply;
	struct source_map plain;
	struct numbers numbers;
	struct claim claims[MAX_CLAIMS];
	size_t claim_count;
	struct err *err;
};

static bool is_prose_fact(const struct entry *entry)
{
	return entry->role == ROLE_FACT && entry->kind == ENTRY_PROSE && entry->weight > 0;
}

static void find_claims(struct twins *t, const struct entry *entry, const struct rule *rule)
{
	for (size_t i = 0; rule->kind == RULE_ALL && i < rule->part_count; i++)
		find_claims(t, entry, &rule->parts[i]);
	for (size_t i = 0; rule->kind != RULE_ALL && i < t->numbers.n; i++)
		if (t->claim_count < MAX_CLAIMS && rule_names(rule, t->numbers.v[i].value)) {
			t->claims[t->claim_count++] =
				(struct claim){ entry, rule, t->numbers.v[i].value };
			break;
		}
}

static const char *printed(struct twins *t, struct value value)
{
	struct buf text = BUF_INIT;

	value_print(&text, value);
	return arena_take(&t->checker->arena, buf_detach(&text));
}

static struct value unnamed_near(const struct key *key, struct value value)
{
	do
		value.digits += 3;
	while (rulebook_names(&key->book, value));
	return value;
}

/* Gives `a` the value of `b` and the reverse. Without `b`, or as another form of one of them, a
 * number gets a value that the key does not name. */
static void write_altered(struct twins *t, const struct claim *a, const struct claim *b,
			  struct buf *out)
{
	const char *text = t->plain.text.data;
	size_t at = 0;

	for (const struct number *n = t->numbers.v; n < t->numbers.v + t->numbers.n; n++) {
		bool of_a = rule_names(a->rule, n->value);
		const struct claim *own = of_a ? a : b, *other = of_a ? b : a;

		if (n->text.start < at || !own || !rule_names(own->rule, n->value))
			continue;
		buf_add(out, text + at, n->text.start - at);
		value_print(out, other && value_same(n->value, own->value)
					 ? other->value
					 : unnamed_near(t->checker->key, n->value));
		at = n->text.end;
	}
	buf_adds(out, text + at);
}

/* A pattern with no number may state the fact in words that no change of a value reaches. */
static bool rests_on(const struct claim *claim, const char *text, const struct finding *finding)
{
	struct numbers numbers = { 0 };
	bool found = claim->rule->kind == RULE_NUMBER;

	numbers_find(&numbers, text, (struct range){ finding->words.start, finding->words.end });
	for (size_t i = 0; i < numbers.n; i++)
		found |= rule_names(claim->rule, numbers.v[i].value);
	free(numbers.v);
	return found;
}

/* `claim`, and the `other` entry that the twin falsifies, may be NULL. */
static int try_twin(struct twins *t, const struct entry *entry, const struct claim *claim,
		    const struct entry *other, const char *text, const char *how)
{
	struct key_checker *checker = t->checker;
	struct finding finding, second = { 0 };
	int rc = key_check_try(checker, entry, text, &finding, t->err);

	checker->twins++;
	if (rc > 0 && other)
		rc = key_check_try(checker, other, text, &second, t->err);
	if (rc > 0 && (!claim || rests_on(claim, text, &finding))) {
		bool flagged = finding.doubtful || second.doubtful;
		bool *told = &t->reply->told[entry - checker->key->entries];

		checker->twins_passed++;
		if (t->reply->is_example || !*told)
			key_check_report(checker,
					 t->reply->is_example && !flagged ? SEVERITY_FAULT
									  : SEVERITY_WARNING,
					 entry, NULL,
					 "too lenient: %s still passes%s with %s, by \"%s\"",
					 t->reply->name, flagged ? ", as doubtful," : "", how,
					 key_check_quote(checker, text, finding.statement));
		*told = true;
	}
	return rc < 0 ? -1 : 0;
}

static int try_altered(struct twins *t, const struct claim *a, const struct claim *b)
{
	struct arena *arena = &t->checker->arena;
	struct buf text = BUF_INIT;
	int rc;

	if (b && (rule_names(a->rule, b->value) || rule_names(b->rule, a->value)))
		return 0;
	write_altered(t, a, b, &text);
	rc = try_twin(t, a->entry, a, b ? b->entry : NULL, text.data,
		      b ? arena_format(arena, "%s and %s exchanged", printed(t, a->value),
				       printed(t, b->value))
			: arena_format(arena, "%s changed", printed(t, a->value)));
	buf_release(&text);
	return rc;
}

/* Each line that has the value becomes one that only says that it occurs. */
static int try_removed(struct twins *t, const struct claim *claim)
{
	const char *text = t->plain.text.data, *value = printed(t, claim->value);
	struct buf twin = BUF_INIT;
	size_t at = 0;
	int rc;

	if (claim->rule->kind != RULE_NUMBER || !claim->rule->near)
		return 0;
	for (const struct number *n = t->numbers.v; n < t->numbers.v + t->numbers.n; n++) {
		size_t start = n->text.start;

		if (start < at || !value_same(n->value, claim->value))
			continue;
		while (start > at && text[start - 1] != '\n')
			start--;
		buf_add(&twin, text + at, start - at);
		buf_addf(&twin, "\nSomewhere %s occurs.\n", value);
		at = n->text.end + strcspn(text + n->text.end, "\n");
	}
	buf_adds(&twin, text + at);
	rc = try_twin(t, claim->entry, NULL, NULL, twin.data,
		      arena_format(&t->checker->arena, "nothing said of %s", value));
	buf_release(&twin);
	return rc;
}

static int try_denied(struct twins *t, const struct entry *entry)
{
	struct buf twin = BUF_INIT;
	struct finding finding;
	int rc = key_check_try(t->checker, entry, entry->says, &finding, t->err);

	if (rc <= 0)
		return rc;
	buf_adds(&twin, t->reply->text);
	for (int i = 0; i < MAX_STATEMENTS && rc > 0; i++) {
		rc = key_check_try(t->checker, entry, twin.data, &finding, t->err);
		if (rc > 0)
			memset(twin.data + finding.statement.start, ' ',
			       finding.statement.end - finding.statement.start);
	}
	buf_addf(&twin, "\n\n# Lastly\n\nIt is not true that %s", entry->says);
	if (rc == 0)
		rc = try_twin(t, entry, NULL, NULL, twin.data, "the fact denied");
	buf_release(&twin);
	return rc < 0 ? -1 : 0;
}

/* As the marker reads them, but with the lines kept. */
static void read_numbers(struct twins *t, const char *text)
{
	for (size_t at = 0, len; text[at]; at += len + (text[at + len] == '\n')) {
		len = strcspn(text + at, "\n");
		source_map_copy_plain(&t->plain, text, at, at + len);
		source_map_put(&t->plain, "\n", at + len, at + len);
	}
	numbers_find(&t->numbers, t->plain.text.data, (struct range){ 0, t->plain.text.len });
}

int key_check_twins(struct key_checker *checker, struct right_reply *reply, struct err *err)
{
	struct twins t = { checker, reply, SOURCE_MAP_INIT, .err = err };
	const struct key *key = checker->key;
	int rc = 0;

	read_numbers(&t, reply->text);
	for (size_t i = 0, tried = 0; rc == 0 && i < key->entry_count && tried < MAX_CLAIMS; i++)
		if (is_prose_fact(&key->entries[i])) {
			find_claims(&t, &key->entries[i], &key->entries[i].rule);
			rc = try_denied(&t, &key->entries[i]);
			tried++;
		}
	for (const struct claim *a = t.claims; rc == 0 && a < t.claims + t.claim_count; a++) {
		rc = try_altered(&t, a, NULL) < 0 ? -1 : try_removed(&t, a);
		for (const struct claim *b = t.claims; rc == 0 && b < a; b++)
			rc = try_altered(&t, a, b);
	}
	source_map_release(&t.plain);
	free(t.numbers.v);
	return rc;
}
