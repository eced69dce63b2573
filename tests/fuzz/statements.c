/* Any bytes get a mark, and its evidence lies within them. */
#include <stdint.h>

#include "scorer/marking.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char key_text[] =
	"format: 1\n"
	"facts:\n"
	"  - {id: near, number: 6, near: ['exit(s|ed)?', '%']}\n"
	"  - {id: bound, number: 16, match: ['{n} buckets', '`{n}`', 'slots'], near: [hash]}\n"
	"  - {id: words, all: [{match: [stdin, '\\*\\s*31', '^x*$']}, {match: ['no(?! \\d)', "
	"'[*_`]']}]}\n"
	"  - {id: raw, any: [{anywhere: ['a.b']}, {number: -1.5}]}\n"
	"overclaims: [{id: guess, match: ['password is [\"`]\\w+']}]\n"
	"unknowns: [{id: secret, about: [password]}]\n";

static void check(const struct finding *finding, size_t size)
{
	if (finding->statement.start > finding->words.start ||
	    finding->words.start > finding->words.end ||
	    finding->words.end > finding->statement.end || finding->statement.end > size)
		BUG("the evidence for '%s' is out of bounds", finding->id);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct marker *marker;
	static struct key *key;
	struct arena arena = ARENA_INIT;
	struct answer answer;
	struct mark mark;
	struct err err;

	if (!key) {
		key = key_parse("key", key_text, strlen(key_text), &err);
		marker = marker_new();
	}
	answer = answer_of_reply(marker, (const char *)data, size);
	if (!key || mark_answer(key, &answer, &arena, &mark, &err) < 0)
		BUG("%s", err.msg);
	for (size_t i = 0; i < mark.finding_count; i++)
		check(&mark.findings[i], size);
	arena_release(&arena);
	return 0;
}
