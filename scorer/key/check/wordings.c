/* Tries a key on its own accept and reject wordings. */
#include "scorer/key/check/key_check.h"

#include <stdlib.h>

#include "core/util/text.h"

struct wording {
	const struct entry *entry;
	const struct doc *node;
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
	const struct values named = { key->book.values, key->book.value_count };
	struct mapped plain = MAPPED_INIT;
	struct numbers numbers = { 0 };
	size_t at = 0;

	mapped_copy_plain(&plain, text, 0, strlen(text));
	numbers_find(&numbers, plain.text.data, (struct range){ 0, plain.text.len });
	for (size_t i = 0; i < numbers.n; i++) {
		struct number number = numbers.v[i];

		if (number.text.start < at || !values_have(values, number.value))
			continue;
		do
			number.value.digits += 3;
		while (values_have(&named, number.value) || values_have(values, number.value));
		buf_add(out, plain.text.data + at, number.text.start - at);
		value_print(out, number.value);
		at = number.text.end;
	}
	buf_adds(out, plain.text.data + at);
	mapped_release(&plain);
	free(numbers.v);
	return at > 0;
}

/* Returns 1 if it has reported a fault. */
static int try_changed(struct audit *audit, const struct wording *wording,
		       const struct values *values, struct err *err)
{
	struct buf changed = BUF_INIT;
	struct finding finding;
	int rc = 0;

	if (change_values(audit->key, wording->text, values, &changed))
		rc = audit_try(audit, wording->entry, changed.data, &finding, err);
	if (rc > 0)
		audit_report(audit, SEVERITY_FAULT, wording->entry, wording->node,
			     "too lenient: it still holds when the number is changed, in \"%s\"",
			     audit_quote(audit, changed.data, (struct span){ 0, changed.len }));
	buf_release(&changed);
	return rc;
}

/* The branches of `any` are one number in different words, so they change together. */
static int try_rule_changed(struct audit *audit, const struct wording *wording,
			    const struct rule *rule, struct err *err)
{
	struct values values = { 0 };
	int rc = 0;

	if (rule->kind == RULE_ALL) {
		for (size_t i = 0; rc == 0 && i < rule->part_count; i++)
			rc = try_rule_changed(audit, wording, &rule->parts[i], err);
		return rc;
	}
	collect_values(rule, &values);
	rc = try_changed(audit, wording, &values, err);
	free(values.v);
	return rc;
}

/* A pattern such as '\d+ attempts' makes a number fact too, if it matched the one number in `says`.
 */
static int try_pattern_changed(struct audit *audit, const struct wording *wording,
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
	rc = try_changed(audit, wording, &values, err);
	free(values.v);
	free(said.v);
	free(matched.v);
	return rc;
}

static int try_accept(struct audit *audit, const struct wording *wording, struct err *err)
{
	const struct entry *entry = wording->entry;
	struct finding finding;
	int rc = audit_try(audit, entry, wording->text, &finding, err);

	if (rc == 0)
		audit_report(audit, SEVERITY_FAULT, entry, wording->node,
			     "too strict: the accept wording \"%s\" does not count (%s)",
			     wording->quoted, finding.note ? finding.note : "nothing matches");
	if (rc <= 0 || entry->role != ROLE_FACT)
		return rc;
	if (finding.note && text_starts(finding.note, NOTE_RIVAL))
		audit_report(audit, SEVERITY_WARNING, entry, wording->node,
			     "in the accept wording \"%s\", %s; bind the number with {n}",
			     wording->quoted, finding.note);
	if (audit_inside_word(audit, entry, wording->text, &finding, "an accept wording", err) < 0)
		return -1;
	if (entry->rule.kind == RULE_MATCH || entry->rule.kind == RULE_ANYWHERE)
		return try_pattern_changed(audit, wording, finding.words, err);
	return try_rule_changed(audit, wording, &entry->rule, err);
}

static int try_reject(struct audit *audit, const struct wording *wording, struct err *err)
{
	struct finding finding;
	int rc = audit_try(audit, wording->entry, wording->text, &finding, err);

	if (rc > 0)
		audit_report(audit, SEVERITY_FAULT, wording->entry, wording->node,
			     "too lenient: the reject wording \"%s\" counts, by \"%s\"",
			     wording->quoted, audit_quote(audit, wording->text, finding.words));
	return rc;
}

static int try_each(struct audit *audit, const struct entry *entry, const struct texts *texts,
		    int (*try)(struct audit *, const struct wording *, struct err *),
		    struct err *err)
{
	for (size_t i = 0; i < texts->n; i++, audit->wordings++) {
		const char *text = texts->v[i];
		struct wording wording = { entry, texts_node(texts, i), text,
					   audit_quote(audit, text,
						       (struct span){ 0, strlen(text) }) };

		if (try(audit, &wording, err) < 0)
			return -1;
	}
	return 0;
}

int audit_wordings(struct audit *audit, struct err *err)
{
	const struct key *key = audit->key;
	size_t accepts = 0, rejects = 0;

	for (const struct entry *entry = key->entries; entry < key->entries + key->entry_count;
	     entry++) {
		if (try_each(audit, entry, &entry->accept, try_accept, err) < 0 ||
		    try_each(audit, entry, &entry->reject, try_reject, err) < 0)
			return -1;
		accepts += entry->accept.n;
		rejects += entry->reject.n;
	}
	if (key->entry_count && !(accepts && rejects))
		audit_report(audit, SEVERITY_WARNING, NULL, NULL,
			     "it has no %s wordings, so its patterns are untested",
			     accepts   ? "reject"
			     : rejects ? "accept"
				       : "accept or reject");
	return 0;
}
