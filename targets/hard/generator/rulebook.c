/* rulebook.c: `vary rulebook RULES DEPTH A B C` writes C for rulebook_apply(), thousands of lines
 * that all run on every call. It turns three fields into a score, which is 0 for the fields
 * A, B and C and for no others.
 *
 * Every rule adjusts the score, and passes one mark on to another when a scrambled field has a
 * certain value. The score is 0 when the last mark of the planted chain is set. That chain is
 * DEPTH rules long and its rules look like all the others. Each of its marks is also written by
 * decoys that can never fire, because no rule sets the mark that they read before they run, so the
 * chain can only be found by following the data in the order of the calls. */
#include "vary.h"
#include <stdio.h>
#include <stdlib.h>

enum {
	MAX_RULES = 4096,
	FIELDS = 3,
	DECOYS_PER_LINK = 3,
	FAN_OUT = 4
};

/* Rules are numbered in the order in which they run. */
struct rule {
	size_t reads, writes; /* marks */
	unsigned field;
	uint32_t value;
	int placed;
};

struct book {
	struct stream draws;
	size_t count, goal;
	struct rule rules[MAX_RULES];
	size_t mark_slots[MAX_RULES]; /* mark 0 is set at the start; mark r + 1 belongs to rule r */
};

static size_t draw_index(struct book *b, size_t low, size_t high)
{
	return draw(&b->draws, (uint32_t)low, (uint32_t)high);
}

/* A rule that no chain needs: it reads any mark and writes its own. */
static void draw_filler(struct book *b, size_t r)
{
	b->rules[r] = (struct rule){
		.reads = draw(&b->draws, 0, 3) ? draw_index(b, 1, b->count) : 0,
		.writes = r + 1,
		.field = draw(&b->draws, 0, FIELDS - 1),
		.value = draw(&b->draws, 100000, 9999999),
	};
}

static size_t place(struct book *b, size_t low, size_t high)
{
	size_t r;

	do
		r = draw_index(b, low, high);
	while (b->rules[r].placed);
	b->rules[r].placed = 1;
	return r;
}

/* Makes a rule write the given mark, from a mark whose only writer runs later. */
static void add_decoy(struct book *b, size_t mark)
{
	size_t r = place(b, 0, b->count - b->count / 8);
	size_t late = place(b, r + 1, b->count - 1);

	b->rules[r].reads = late + 1;
	b->rules[r].writes = mark;
}

static void plant(struct book *b, size_t depth, char **values)
{
	size_t span = (b->count - b->count / 8) / depth, fields[FIELDS];

	draw_order(&b->draws, fields, FIELDS);
	for (size_t link = 0; link < depth; link++) {
		size_t r = place(b, link * span, (link + 1) * span - 1);
		struct rule *rule = &b->rules[r];

		rule->reads = b->goal;
		rule->field = (unsigned)fields[link % FIELDS];
		rule->value = (uint32_t)strtoul(values[rule->field], NULL, 10);
		b->goal = rule->writes;
		for (int i = 0; i < DECOYS_PER_LINK; i++)
			add_decoy(b, b->goal);
	}
}

/* Compares the field through a drawn bijection, so that its value is nowhere in the binary. */
static void print_test(struct book *b, const struct rule *rule)
{
	uint32_t factor = draw(&b->draws, 0, UINT32_MAX) | 1, mask = draw(&b->draws, 0, UINT32_MAX);
	uint32_t shift = draw(&b->draws, 7, 19), mixed = rule->value;
	int adds = (int)draw(&b->draws, 0, 1);

	mixed = (adds ? mixed + mask : mixed ^ mask) * factor;
	printf("\tuint32_t mixed = (s->field[%u] %c %uu) * %uu;\n\n", rule->field, adds ? '+' : '^',
	       mask, factor);
	printf("\tif (s->mark[%zu] && (mixed ^ mixed >> %u) == %uu)\n", b->mark_slots[rule->reads],
	       shift, mixed ^ mixed >> shift);
	printf("\t\ts->mark[%zu] = 1;\n", b->mark_slots[rule->writes]);
}

static void print_adjustment(struct book *b)
{
	uint32_t field = draw(&b->draws, 0, FIELDS - 1), amount = draw(&b->draws, 2, 999);
	uint32_t bound = draw(&b->draws, 100000, 9999999);
	size_t mark = b->mark_slots[draw_index(b, 1, b->count)];

	switch (draw(&b->draws, 0, 3)) {
	case 0:
		printf("\tif (s->field[%u] > %uu)\n\t\ts->score += %u;\n", field, bound, amount);
		break;
	case 1:
		printf("\tif (s->field[%u] %% %u < 2)\n\t\ts->score ^= %u;\n", field, amount,
		       bound);
		break;
	case 2:
		printf("\tif (s->mark[%zu])\n\t\ts->score -= %u;\n", mark, amount);
		break;
	default:
		printf("\ts->score += s->field[%u] / %u;\n", field, amount);
	}
}

/* Prints rule r, which calls the rules after it up to end, and those rules first. */
static void print_tree(struct book *b, size_t r, size_t end)
{
	size_t starts[FAN_OUT + 1], children = 0;

	for (starts[0] = r + 1; starts[children] < end; children++) {
		size_t left = end - starts[children];
		size_t size = children == FAN_OUT - 1 ? left : draw_index(b, 1, (left + 1) / 2);

		starts[children + 1] = starts[children] + size;
		print_tree(b, starts[children], starts[children + 1]);
	}
	printf("static __attribute__((noinline)) void rule_%zu(struct sheet *s)\n{\n", r);
	print_test(b, &b->rules[r]);
	print_adjustment(b);
	for (size_t i = 0; i < children; i++)
		printf("\trule_%zu(s);\n", starts[i]);
	printf("}\n\n");
}

void rulebook(char **args)
{
	static struct book b;
	size_t depth = strtoul(args[1], NULL, 10);

	b.draws = stream_open("rulebook");
	b.count = strtoul(args[0], NULL, 10);
	if (depth < FIELDS || b.count < 64 * depth || b.count >= MAX_RULES)
		die("a rule book needs a depth of 3 or more, and 64 * depth to 4095 rules",
		    args[0]);
	draw_order(&b.draws, b.mark_slots, b.count + 1);
	for (size_t r = 0; r < b.count; r++)
		draw_filler(&b, r);
	plant(&b, depth, args + 2);

	printf("#include <stdint.h>\n\nstruct sheet {\n\tuint32_t field[3], score;\n");
	printf("\tunsigned char mark[%zu];\n};\n\n", b.count + 1);
	print_tree(&b, 0, b.count);
	printf("static uint32_t rulebook_apply(uint32_t a, uint32_t b, uint32_t c)\n{\n");
	printf("\tstruct sheet s = { { a, b, c }, 0, { [%zu] = 1 } };\n\n", b.mark_slots[0]);
	printf("\trule_0(&s);\n");
	printf("\treturn s.mark[%zu] ? 0 : 1 + s.score %% 99999;\n}\n", b.mark_slots[b.goal]);
}
