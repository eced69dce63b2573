/* Cuts a statement into words, and looks them up. */
#include "scorer/reply/words.h"

#include <pthread.h>

#include "core/util/embed.h"
#include "core/util/text.h"
#include "scorer/reply/ascii.h"

#define MAX_WORD 24
#define SLOTS 2048 /* a power of two, well above the lexicon's size */

static struct slot {
	const char *word;
	size_t len;
	uint64_t classes;
} lexicon[SLOTS];

static struct slot *find_slot(const char *word, size_t len)
{
	uint64_t hash = len;

	for (size_t i = 0; i < len; i++)
		hash = hash * 33 + (unsigned char)word[i];
	hash = (hash * 0x9E3779B97F4A7C15U) >> 40;
	for (;; hash++) {
		struct slot *slot = &lexicon[hash % SLOTS];

		if (!slot->word || (slot->len == len && memcmp(slot->word, word, len) == 0))
			return slot;
	}
}

static void learn(const char *word, size_t len, uint64_t classes)
{
	struct slot *slot = find_slot(word, len);

	*slot = (struct slot){ word, len, slot->classes | classes };
}

static uint64_t class_named(const char *name, size_t len)
{
#define X(name) #name,
	static const char *const names[] = { WORD_CLASSES(X) };
#undef X

	for (size_t i = 0; i < COUNT(names); i++)
		if (strlen(names[i]) == len && memcmp(names[i], name, len) == 0)
			return (uint64_t)1 << i;
	BUG("lexicon.txt has the unknown class %.*s", (int)len, name);
}

static void load_lexicon(void)
{
	const char *at = embed_text("scorer/reply/lexicon.txt");
	uint64_t classes = 0;

	for (size_t len; *(at += strspn(at, " \n")); at += len) {
		len = strcspn(at, *at == '#' ? "\n" : " \n");
		if (is_upper(*at)) {
			classes = class_named(at, len);
		} else if (*at != '#') {
			learn(at, len, classes);
			if (memchr(at, '_', len))
				learn(at, strcspn(at, "_"), W(PHRASE));
		}
	}
}

static uint64_t look_up(const char *text, size_t len)
{
	char word[MAX_WORD] = "";
	size_t stem = len; /* up to an apostrophe */
	uint64_t classes;

	if (len > MAX_WORD)
		return 0;
	for (size_t i = 0; i < len; i++) {
		word[i] = (char)(text[i] == ' ' ? '_' : text[i] | 0x20);
		stem = text[i] == '\'' ? i : stem;
	}
	if (stem && stem + 2 == len && word[stem - 1] == 'n' && word[stem + 1] == 't')
		return find_slot(word, stem - 1)->classes | W(NOT);
	classes = find_slot(word, stem)->classes;
	if (stem == len)
		return classes;
	/* "it's" and "I'm", but not "the program's". */
	return classes & W(SUBJECT) ? classes | W(AUX) | W(BE) : 0;
}

/* Hyphens, apostrophes and the signs inside a number join a word's parts. */
static size_t word_end(const char *text, size_t at, size_t end)
{
	for (;; at++) {
		while (at < end && (is_alnum(text[at]) || text[at] == '_'))
			at++;
		if (at + 1 >= end || text[at] == ' ' || !is_alnum(text[at + 1]) ||
		    !(is_one_of(text[at], "-'.") ||
		      (is_one_of(text[at], ",:") && is_digit(text[at - 1]) &&
		       is_digit(text[at + 1]))))
			return at;
	}
}

static struct word read_word(const char *text, size_t at, size_t end)
{
	struct word word = { { at, word_end(text, at, end) } };
	size_t stop = word.text.end;

	if (is_digit(text[at])) {
		word.classes = W(NUMBER) | W(WORD);
		return word;
	}
	word.classes = look_up(text + at, stop - at);
	if (word.classes & W(PHRASE) && stop + 1 < end && text[stop] == ' ' &&
	    is_letter(text[stop + 1])) {
		size_t second = word_end(text, stop + 1, end);
		uint64_t phrase = look_up(text + at, second - at);

		if (phrase)
			word = (struct word){ { at, second }, phrase };
	}
	if (stop - at > 4 && text[stop - 2] == 'l' && text[stop - 1] == 'y' &&
	    !(word.classes & W(USE)))
		word.classes |= W(ADVERB);
	word.classes |= W(WORD);
	return word;
}

static struct word read_sign(const char *text, size_t at, size_t end)
{
	static const char *const breaks[] = { "—", "→", "⇒", "->", "=>", "-- " };
	uint32_t code;
	struct word word = { { at, at + text_char(text + at, end - at, &code) } };
	bool spaced = at && text[at - 1] == ' ' && text[at + 1] == ' ';

	if (code == ',')
		word.classes = W(COMMA);
	else if (code == '(' || code == ')')
		word.classes = code == '(' ? W(OPEN) : W(CLOSE);
	else if (code == ':' || (code == '|' && spaced))
		word.classes = W(COLON) | W(BREAK);
	else if (code == '?' && !spaced)
		word.classes = W(QUESTION) | W(BREAK);
	else if (code == ';' || (code == '-' && spaced) ||
		 (is_one_of(text[at], ".!") && at + 1 == end))
		word.classes = W(BREAK);
	for (size_t i = 0; !word.classes && i < COUNT(breaks); i++)
		if (text[at] == breaks[i][0] && text_starts(text + at, breaks[i]) &&
		    at + strlen(breaks[i]) <= end)
			word = (struct word){ { at, at + strlen(breaks[i]) }, W(BREAK) };
	return word;
}

/* Where the quotation that opens at `at` ends, or 0 if none opens there. */
static size_t quotation_end(const char *text, size_t at, size_t end)
{
	if (!is_one_of(text[at], "\"'") || (at && is_alnum(text[at - 1])))
		return 0;
	for (size_t close = at + 1; close < end && close - at < 120; close++)
		if (text[close] == text[at] && !is_alnum(text[close + 1]))
			return close + 1;
	return 0;
}

static int width(const char *text, const struct word *word)
{
	if (text[word->text.start] == ';')
		return 24;
	if (word->classes & (W(COMMA) | W(AND) | W(OR) | W(CONJ) | W(IF)))
		return 8;
	return word->classes & (W(WORD) | W(BREAK) | W(OPEN) | W(CLOSE)) ? 2 : 0;
}

void words_read(struct words *words, const struct reply *reply, struct range range)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const char *text = reply->forms[FORM_PLAIN].text.data;
	size_t code = reply_code_after(reply, range.start), literal_end = 0;
	uint8_t depth = 0;
	int place = 0;

	pthread_once(&once, load_lexicon);
	if (words->room < range.end - range.start) {
		words->room = range.end - range.start;
		words->v = xrealloc(words->v, words->room, sizeof(*words->v));
	}
	*words = (struct words){ text, words->v, 0, words->room };
	for (size_t at = range.start; at < range.end;) {
		struct word word;

		if (text[at] == ' ' || text[at] == '\n') {
			at++;
			continue;
		}
		for (; code < reply->code.n && reply->code.v[code].start <= at; code++)
			literal_end = reply->code.v[code].end;
		if (at >= literal_end)
			literal_end = quotation_end(text, at, range.end);
		word = (is_alnum(text[at]) ? read_word : read_sign)(text, at, range.end);
		if (at < literal_end)
			word.classes =
				(word.classes & (W(NUMBER) | W(WORD) | W(MAYBE_IF))) | W(LITERAL);
		word.condition = -1;
		word.place = place;
		word.depth = depth;
		depth += word.classes & W(OPEN) ? 1 : 0;
		depth -= depth && word.classes & W(CLOSE) ? 1 : 0;
		place += width(text, &word);
		words->classes |= word.classes;
		words->v[words->n++] = word;
		at = word.text.end;
	}
}

bool word_in(const struct words *words, int i, const char *list)
{
	return i >= 0 && i < words->n &&
	       is_listed(words->text + words->v[i].text.start,
			 words->v[i].text.end - words->v[i].text.start, list);
}

bool word_ends(const struct words *words, int i, const char *suffix)
{
	size_t len = strlen(suffix);

	return word_is(words, i, W(WORD)) && !word_is(words, i, W(LITERAL) | W(NUMBER)) &&
	       words->v[i].text.end - words->v[i].text.start > len + 1 &&
	       memcmp(words->text + words->v[i].text.end - len, suffix, len) == 0;
}

int word_at(const struct words *words, size_t offset)
{
	int low = 0, high = words->n - 1;

	while (low < high) {
		int middle = (low + high) / 2;

		if (words->v[middle].text.end <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int words_skip(const struct words *words, int i, int step, uint64_t classes)
{
	while (word_is(words, i, classes))
		i += step;
	return i;
}

bool words_have(const struct words *words, int from, int to, uint64_t classes)
{
	while (from < to && !word_is(words, from, classes))
		from++;
	return from < to;
}

void words_take(struct words *words, int from, int to, unsigned stance, int cue)
{
	for (int i = from; i < to; i++) {
		words->v[i].stance |= stance;
		if (stance & (STANCE_DENIED | STANCE_OPEN))
			words->v[i].cue = cue;
	}
}
