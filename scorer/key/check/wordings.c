/* Tries a key on its own accept and reject wordings. */
#include "scorer/key/check/key_check.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "scorer/mark_print.h"

struct wording {
	const struct entry *entry;
	const struct yaml *node;
	const char *text, *quoted;
};

struct values {
	struct value *v;
	size_t n;
};

static bool values_have(const struct values *values, struct value value)
{
	for (size_t i = 0; i < values->n; i++)
		if (value_same(values->v[i], value))
			return true;
	return false;
}

static void collect_values(const struct rule *rule, struct values *values)
{
	if (rule->kind == RULE_NUMBER)
		*PUSH(values->v, values->n) = rule->value;
	for (size_t i = 0; i < rule->part_count; i++)
		collect_values(&rule->parts[i], values);
}

/* Writes the text with each of the values replaced by one that the key does not name. Returns
 * whether anything changed. */
static bool change_values(const struct key *key, const char *text, const struct values *values,
			  struct buf *out)
{
	struct source_map plain = SOURCE_MAP_INIT;
	struct numbers numbers = { 0 };
	size_t at = 0;

	source_map_copy_plain(&plain, text, 0, strlen(text));
	numbers_find(&numbers, plain.text.data, (struct range){ 0, plain.text.len });
	for (size_t i = 0; i < numbers.n; i++) {
		struct number number = numbers.v[i];

		if (number.text.start < at || !values_have(values, number.value))
			continue;
		do
			number.value.digits += 3;
		while (rulebook_names(&key->book, number.value) ||
		       values_have(values, number.value));
		buf_add(out, plain.text.data + at, number.text.start - at);
		value_print(out, number.value);
		at = number.text.end;
	}
	buf_adds(out, plain.text.data + at);
	source_map_release(&plain);
	free(numbers.v);
	return at > 0;
}

/* Returns 1 if it has reported a fault. */
static int try_changed(struct key_checker *checker, const struct wording *wording,
		       const struct values *values, struct err *err)
{
	struct buf changed = BUF_INIT;
	struct finding finding;
	int rc = 0;

	if (change_values(checker->key, wording->text, values, &changed))
		rc = key_check_try(checker, wording->entry, changed.data, &finding, err);
	if (rc > 0)
		key_check_report(
			checker, SEVERITY_FAULT, wording->entry, wording->node,
			"too lenient: it still holds when the number is changed, in \"%s\"",
			key_check_quote(checker, changed.data, (struct span){ 0, changed.len }));
	buf_release(&changed);
	return rc;
}

/* The branches of `any` are one number in different words, so they change together. */
static int try_rule_changed(struct key_checker *checker, const struct wording *wording,
			    const struct rule *rule, struct err *err)
{
	struct values values = { 0 };
	int rc = 0;

	if (rule->kind == RULE_ALL) {
		for (size_t i = 0; rc == 0 && i < rule->part_count; i++)
			rc = try_rule_changed(checker, wording, &rule->parts[i], err);
		return rc;
	}
	collect_values(rule, &values);
	rc = try_changed(checker, wording, &values, err);
	free(values.v);
	return rc;
}

/* A pattern such as '\d+ attempts' makes a number fact too, if it matched the one number
 * in `says`. */
static int try_pattern_changed(struct key_checker *checker, const struct wording *wording,
			       struct span match, struct err *err)
{
	const char *says = wording->entry->says;
	struct numbers said = { 0 }, matched = { 0 };
	struct values values = { 0 };
	int rc;

	numbers_find(&said, says, (struct range){ 0, strlen(says) });
	numbers_find(&matched, wording->text, (struct range){ match.start, match.end });
	for (size_t i = 0; said.n == 1 && i < matched.n; i++)
		if (value_same(said.v[0].value, matched.v[i].value))
			*PUSH(values.v, values.n) = said.v[0].value;
	rc = try_changed(checker, wording, &values, err);
	free(values.v);
	free(said.v);
	free(matched.v);
	return rc;
}

static int try_accept(struct key_checker *checker, const struct wording *wording, struct err *err)
{
	const struct entry *entry = wording->entry;
	struct finding finding;
	int rc = key_check_try(checker, entry, wording->text, &finding, err);

	if (rc == 0)
		key_check_report(checker, SEVERITY_FAULT, entry, wording->node,
				 "too strict: the accept wording \"%s\" does not count (%s)",
				 wording->quoted, finding.note ? finding.note : "nothing matches");
	if (rc <= 0 || entry->role != ROLE_FACT || entry->kind != ENTRY_PROSE)
		return rc;
	if (finding.note && text_starts(finding.note, NOTE_RIVAL))
		key_check_report(
			checker, SEVERITY_WARNING, entry, wording->node,
			"in the accept wording \"%s\", %s; bind the number with {n} or 'when'",
			wording->quoted, finding.note);
	if (key_check_inside_word(checker, entry, wording->text, &finding, "an accept wording",
				  err) < 0)
		return -1;
	if (entry->rule.kind == RULE_MATCH || entry->rule.kind == RULE_ANYWHERE)
		return try_pattern_changed(checker, wording, finding.words, err);
	return try_rule_changed(checker, wording, &entry->rule, err);
}

static int try_reject(struct key_checker *checker, const struct wording *wording, struct err *err)
{
	struct finding finding;
	int rc = key_check_try(checker, wording->entry, wording->text, &finding, err);

	if (rc > 0)
		key_check_report(checker, SEVERITY_FAULT, wording->entry, wording->node,
				 "too lenient: the reject wording \"%s\" counts, by \"%s\"",
				 wording->quoted,
				 key_check_quote(checker, wording->text, finding.words));
	return rc;
}

static int try_each(struct key_checker *checker, const struct entry *entry,
		    const struct texts *texts,
		    int (*try)(struct key_checker *, const struct wording *, struct err *),
		    struct err *err)
{
	for (size_t i = 0; i < texts->n; i++, checker->wordings++) {
		const char *text = texts->v[i];
		struct wording wording = { entry, texts_node(texts, i), text,
					   key_check_quote(checker, text,
							   (struct span){ 0, strlen(text) }) };

		if (try(checker, &wording, err) < 0)
			return -1;
	}
	return 0;
}

static int try_example(struct key_checker *checker, const struct yaml *name, struct err *err)
{
	const char *path = arena_take(&checker->arena, path_join(name->dir, name->text));
	struct buf reply = BUF_INIT;
	struct mark mark = { 0 };
	size_t faults = checker->faults;
	int rc = fs_read_text(path, REPLY_MAX_BYTES, &reply, err) < 0
			 ? yaml_blame(name, err)
			 : key_check_mark(checker, reply.data, &mark, err);

	for (size_t i = 0; rc == 0 && i < mark.finding_count; i++) {
		const struct finding *finding = &mark.findings[i];

		if (finding->decision != DECISION_PENDING && finding->weight > 0 &&
		    is_found(finding) == (finding->role == ROLE_OVERCLAIM))
			key_check_report(checker, SEVERITY_FAULT, &checker->key->entries[i], NULL,
					 "it is %s in the example %s (%s)",
					 finding_verdict(finding->role, is_found(finding)),
					 name->text, finding->note ? finding->note : "by its rule");
	}
	if (rc == 0 && checker->faults == faults)
		rc = key_check_twins(checker,
				     &(struct right_reply){ reply.data, name->text, true,
							    arena_alloc(&checker->arena,
									checker->key->entry_count,
									sizeof(bool)) },
				     err);
	checker->wordings++;
	buf_release(&reply);
	return rc;
}

int key_check_wordings(struct key_checker *checker, struct err *err)
{
	const struct key *key = checker->key;
	size_t accepts = 0, rejects = 0;

	for (const struct entry *entry = key->entries; entry < key->entries + key->entry_count;
	     entry++) {
		if (try_each(checker, entry, &entry->accept, try_accept, err) < 0 ||
		    try_each(checker, entry, &entry->reject, try_reject, err) < 0)
			return -1;
		accepts += entry->accept.n;
		rejects += entry->reject.n;
	}
	if (key->has_kind[ENTRY_PROSE] && !(accepts && rejects))
		key_check_report(checker, SEVERITY_WARNING, NULL, NULL,
				 "it has no %s wordings, so its patterns are untested",
				 accepts   ? "reject"
				 : rejects ? "accept"
					   : "accept or reject");
	return key->example ? try_example(checker, key->example, err) : 0;
}
