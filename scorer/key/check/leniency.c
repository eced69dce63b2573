/* Tries a key on texts that say nothing about its question. */
#include "scorer/key/check/key_check.h"

#include <stdlib.h>

#include "core/util/embed.h"
#include "scorer/reply/ascii.h"

#define MAX_MASKS 16

/* The word that a match of letters alone lies inside, or an empty span. "XORed" is no longer word
 * than "XOR", nor "multiplies" than "multipl". */
static struct span longer_word(const char *text, struct span match)
{
	static const char endings[] = "s es d ed ing e y ies ied er ers r rs ly ion ions ation al";
	struct span word = match, none = { 0 };

	for (size_t at = match.start; at < match.end; at++)
		if (!is_letter(text[at]))
			return none;
	while (word.start && is_letter(text[word.start - 1]))
		word.start--;
	while (is_letter(text[word.end]))
		word.end++;
	if (match.start == match.end ||
	    (word.start == match.start &&
	     (word.end == match.end || is_listed(text + match.end, word.end - match.end, endings))))
		return none;
	return word;
}

static void report_inside(struct key_checker *checker, const struct entry *entry, const char *text,
			  struct span match, const char *where)
{
	key_check_report(
		checker, SEVERITY_FAULT, entry, NULL,
		"too lenient: \"%s\" is found inside a longer word, \"%s\"%s%s; put \\b around "
		"the pattern",
		key_check_quote(checker, text, match),
		key_check_quote(checker, text, longer_word(text, match)), where ? ", in " : "",
		where ? where : "");
}

int key_check_inside_word(struct key_checker *checker, const struct entry *entry, const char *text,
			  const struct finding *finding, const char *where, struct err *err)
{
	struct finding next = *finding;
	char *masked = NULL;
	int rc = is_found(finding);

	/* Blot out such words until the entry is found elsewhere, or is gone. */
	for (int masks = 0; rc > 0 && masks < MAX_MASKS; masks++) {
		struct span word = longer_word(masked ? masked : text, next.words);

		if (!word.end)
			break;
		masked = masked ? masked : xstrdup(text);
		memset(masked + word.start, 'q', word.end - word.start);
		rc = key_check_try(checker, entry, masked, &next, err);
	}
	if (rc == 0 && masked)
		report_inside(checker, entry, text, finding->words, where);
	free(masked);
	return rc < 0 ? -1 : 0;
}

/* Tries each pattern alone on ordinary long words. Returns 1 if it has reported a fault. */
static int try_long_words(struct key_checker *checker, const struct entry *entry,
			  const struct rule *rule, struct err *err)
{
	const struct embedded *words = embed_find("scorer/key/check/long-words.txt");
	bool is_free = rule->kind == RULE_MATCH || rule->kind == RULE_ANYWHERE;
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < rule->part_count; i++)
		rc = try_long_words(checker, entry, &rule->parts[i], err);
	for (size_t i = 0; rc == 0 && is_free && i < rule->pattern_count; i++) {
		struct span match = { 0 };

		for (size_t from = 0; from < words->len; from = match.end + 1) {
			rc = pattern_find(rule->patterns[i].pattern, words->data, words->len, from,
					  &match, err);
			if (rc <= 0 || longer_word(words->data, match).end)
				break;
			rc = 0;
		}
		if (rc > 0)
			report_inside(checker, entry, words->data, match, NULL);
	}
	return rc < 0 ? err_wrap(err, "%s '%s'", role_name(entry->role), entry->id) : rc;
}

/* `reported` has a flag for each entry, since one such fault is enough. */
static int try_text(struct key_checker *checker, const char *text, const char *what, bool *reported,
		    struct err *err)
{
	struct mark mark;

	if (key_check_mark(checker, text, &mark, err) < 0)
		return -1;
	for (size_t i = 0; i < mark.finding_count; i++) {
		const struct finding *finding = &mark.findings[i];
		const struct entry *entry = &checker->key->entries[i];

		if (!is_found(finding) || reported[i])
			continue;
		reported[i] = true;
		if (longer_word(text, finding->words).end)
			report_inside(checker, entry, text, finding->words, what);
		else
			key_check_report(checker, SEVERITY_FAULT, entry, NULL,
					 "too lenient: it is found in %s%s%s", what,
					 *text ? ": " : "",
					 key_check_quote(checker, text, finding->statement));
	}
	return 0;
}

int key_check_leniency(struct key_checker *checker, struct err *err)
{
	const struct key *key = checker->key;
	bool *reported = arena_alloc(&checker->arena, key->entry_count, sizeof(*reported));
	struct buf prompt = BUF_INIT;
	int rc;

	if (!key->has_kind[ENTRY_PROSE])
		return 0;
	for (size_t i = 0; i < key->entry_count; i++)
		reported[i] = key->entries[i].kind != ENTRY_PROSE;
	rc = try_text(checker, "", "an empty reply", reported, err);
	for (size_t i = 0; rc == 0 && i < checker->study->setup_count; i++) {
		buf_set_len(&prompt, 0);
		study_prompt(checker->study, checker->question, &checker->study->setups[i],
			     "/task/target", &prompt);
		rc = try_text(checker, prompt.data, "the prompt", reported, err);
	}
	buf_release(&prompt);
	if (rc == 0)
		rc = try_text(checker, embed_text("scorer/key/check/neutral.md"), "neutral prose",
			      reported, err);
	for (size_t i = 0; rc >= 0 && i < key->entry_count; i++)
		if (!reported[i] && key->entries[i].role != ROLE_UNKNOWN)
			rc = try_long_words(checker, &key->entries[i], &key->entries[i].rule, err);
	return rc < 0 ? -1 : 0;
}
