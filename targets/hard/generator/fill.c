/* fill.c: `vary fill` expands the template on standard input.
 *
 *   @NAME@       the variable NAME from the environment
 *   @"text"@     a C expression for text that is encrypted in the binary; $NAME stands for a
 *                variable when it is the whole text
 *   @shuffle     on lines of their own: the parts between them come out in a drawn order
 *   @next
 *   @end
 */
#include "vary.h"
#include "veil.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	if (!value)
		die("the template uses a variable that is not set", name);
	return value;
}

/* Ends text at its first mark and returns what follows the mark, or NULL without one. */
static char *cut(char *text, const char *mark)
{
	char *at = strstr(text, mark);

	if (!at)
		return NULL;
	*at = '\0';
	return at + strlen(mark);
}

static char *cut_required(char *text, const char *mark)
{
	char *rest = cut(text, mark);

	if (!rest)
		die("the template lacks a closing mark", mark);
	return rest;
}

static void print_veiled(struct stream *s, const char *text)
{
	unsigned char bytes[512];
	size_t size = strlen(text) + 1;
	uint32_t key = draw(s, 0, UINT32_MAX);

	if (size > sizeof(bytes))
		die("too long to encrypt", text);
	memcpy(bytes, text, size);
	veil_apply(bytes, size, key);
	printf("unveil((unsigned char[]){");
	for (size_t i = 0; i < size; i++)
		printf("%u,", bytes[i]);
	printf("}, %zu, %uu)", size, key);
}

static void print_expanded(struct stream *s, char *text)
{
	char *slot;

	while ((slot = cut(text, "@"))) {
		fputs(text, stdout);
		if (slot[0] == '"') {
			text = cut_required(++slot, "\"@");
			print_veiled(s, slot[0] == '$' ? variable(slot + 1) : slot);
		} else {
			text = cut_required(slot, "@");
			fputs(variable(slot), stdout);
		}
	}
	fputs(text, stdout);
}

static void print_shuffled(struct stream *s, char *text)
{
	char *parts[32];
	size_t order[COUNT(parts)], count = 0;

	for (; text; text = cut(text, "@next\n")) {
		if (count == COUNT(parts))
			die("too many parts", "@shuffle");
		parts[count++] = text;
	}
	draw_order(s, order, count);
	for (size_t i = 0; i < count; i++)
		print_expanded(s, parts[order[i]]);
}

void fill(char **args)
{
	struct stream s = stream_open("fill");
	size_t length;
	char *text = read_input(&length), *group;

	(void)args;
	while ((group = cut(text, "@shuffle\n"))) {
		print_expanded(&s, text);
		text = cut_required(group, "@end\n");
		print_shuffled(&s, group);
	}
	print_expanded(&s, text);
}
