/* The prompts that the scored runs were sent. Where one set-up's is another's with some words
 * added, the prompt is given once, and those words with the set-up. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "report/paper/context_parts.h"

/* One prompt to print, and a cell that got it. */
struct use {
	const char *prompt;
	const struct asked *asked;
};

static bool is_between_words(const char *text, size_t at)
{
	return !at || !text[at] || isspace((unsigned char)text[at - 1]) ||
	       isspace((unsigned char)text[at]);
}

/* Appends the words that make `longer` of `plain`, if it is made so. */
static bool find_addition(const char *plain, const char *longer, struct buf *added)
{
	size_t len = strlen(plain), more = strlen(longer), front = 0, back = 0, at;

	if (more <= len)
		return false;
	while (front < len && plain[front] == longer[front])
		front++;
	while (back < len && plain[len - 1 - back] == longer[more - 1 - back])
		back++;
	at = front;
	while (at + back > len && !is_between_words(plain, at))
		at--;
	if (at + back < len || !is_between_words(plain, at))
		return false;
	buf_add(added, longer + at, more - len);
	buf_trim(added);
	return true;
}

/* The first set-up's prompt, or the one that it adds words to. */
static const char *plain_prompt(const struct asked *asked, const struct asked *end)
{
	const char *plain = asked->prompt;
	struct buf added = BUF_INIT;

	for (; asked < end; asked++)
		if (find_addition(asked->prompt, plain, &added))
			plain = asked->prompt;
	buf_release(&added);
	return plain;
}

static void add_new(cJSON *list, const char *text)
{
	if (!json_list_has(list, text))
		json_add_text(list, NULL, text);
}

/* How a set-up's prompts stand to the plain ones. */
struct wording {
	char *added; /* to the first that was seen; empty for nothing */
	bool own;    /* they are not all the plain ones with those words */
};

static void see_wording(struct wording *wording, const char *plain, const char *prompt)
{
	struct buf added = BUF_INIT;

	if (!find_addition(plain, prompt, &added) && !text_same(plain, prompt))
		wording->own = true;
	if (!wording->added)
		wording->added = xstrdup(added.data);
	wording->own |= !text_same(wording->added, added.data);
	buf_release(&added);
}

/* Gives each cell the prompt to print for it, and each set-up its wording. */
static void sort_prompts(cJSON *setups, const struct analysis *analysis, struct use *uses)
{
	const struct asked *all = analysis->asked, *end = all + analysis->asked_count, *next = all;
	struct wording *wordings = xcalloc(analysis->study->setup_count, sizeof(*wordings));
	const char *plain = NULL;

	for (const struct asked *asked = all; asked < end; asked++) {
		if (asked == next) {
			while (next < end && next->first->question == asked->first->question)
				next++;
			plain = plain_prompt(asked, next);
		}
		uses[asked - all] = (struct use){ plain, asked };
		see_wording(&wordings[asked->first->setup], plain, asked->prompt);
	}
	for (size_t i = 0; i < analysis->asked_count; i++)
		if (wordings[all[i].first->setup].own)
			uses[i].prompt = all[i].prompt;
	for (size_t i = 0; i < analysis->study->setup_count; i++) {
		cJSON *setup = json_member(setups, analysis->study->setups[i].name);
		const struct wording *wording = &wordings[i];

		json_add_bool(setup, "own_prompt", wording->own);
		json_add_text(setup, "prompt_add",
			      !wording->own && wording->added && *wording->added ? wording->added
										 : NULL);
		free(wording->added);
	}
	free(wordings);
}

static int by_prompt(const void *a, const void *b)
{
	const struct use *x = a, *y = b;
	int order = strcmp(x->prompt, y->prompt);

	return order ? order : (x->asked > y->asked) - (x->asked < y->asked);
}

/* Some uses of one prompt. */
struct group {
	const struct use *first, *end;
};

/* The most used first, and then in the order of the study. */
static int by_use(const void *a, const void *b)
{
	const struct group *x = a, *y = b;

	if (x->end - x->first != y->end - y->first)
		return x->end - x->first > y->end - y->first ? -1 : 1;
	return (x->first->asked > y->first->asked) - (x->first->asked < y->first->asked);
}

void context_add_lines(cJSON *parent, const char *name, const char *text)
{
	cJSON *lines = json_add_array(parent, name);

	while (text && *text) {
		char *line = xmemdup(text, strcspn(text, "\n"));

		json_add_text(lines, NULL, line);
		text += strlen(line) + (text[strlen(line)] ? 1 : 0);
		free(line);
	}
}

/* The last paragraph, if several prompts all end with it; else "". */
static const char *shared_ending(const struct group *groups, size_t count)
{
	const char *ending = "";

	for (const char *at = count > 2 ? groups->first->prompt : ""; (at = strstr(at, "\n\n"));
	     at++)
		ending = at;
	for (size_t i = 0; i < count; i++)
		if (!text_ends(groups[i].first->prompt, ending))
			return "";
	return ending;
}

static void add_prompt(cJSON *list, struct group group, const char *ending)
{
	char *start = xmemdup(group.first->prompt, strlen(group.first->prompt) - strlen(ending));
	cJSON *object = json_add_object(list, NULL);
	cJSON *questions = json_add_array(object, "questions");
	cJSON *setups = json_add_array(object, "setups");

	context_add_lines(object, "prompt", group.first->prompt);
	context_add_lines(object, "start", start);
	free(start);
	for (const struct use *use = group.first; use < group.end; use++) {
		const struct scored_run *scored = use->asked->first;

		if (use == group.first || scored->question != use[-1].asked->first->question)
			json_add_text(questions, NULL, scored->run->question);
		add_new(setups, scored->run->setup);
	}
}

void context_add_prompts(cJSON *context, const struct analysis *analysis)
{
	struct use *uses = xcalloc(analysis->asked_count + 1, sizeof(*uses));
	struct group *groups = xcalloc(analysis->asked_count + 1, sizeof(*groups));
	cJSON *list = json_add_array(context, "prompts");
	const char *ending;
	size_t count = 0;

	sort_prompts(json_member(context, "setups"), analysis, uses);
	qsort(uses, analysis->asked_count, sizeof(*uses), by_prompt);
	for (size_t i = 0; i < analysis->asked_count; i++) {
		if (!i || !text_same(uses[i].prompt, uses[i - 1].prompt))
			groups[count++].first = &uses[i];
		groups[count - 1].end = &uses[i + 1];
	}
	qsort(groups, count, sizeof(*groups), by_use);
	ending = shared_ending(groups, count);
	context_add_lines(context, "prompts_ending", ending + strspn(ending, "\n"));
	for (size_t i = 0; i < count; i++)
		add_prompt(list, groups[i], ending);
	free(groups);
	free(uses);
}
