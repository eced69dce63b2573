/* Follows md4c through the source, and writes the plain text, its statements and their contexts.
 *
 * Text gathers in a unit: a paragraph, an item's own text, a heading, a row or a line of code. When
 * the unit ends it is cut into statements, and may become the context of what follows. */
#include "scorer/reply/reply.h"

#include <md4c.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "scorer/reply/ascii.h"

#define MAX_DEPTH 32 /* lists nested deeper share the context of the last that fits */

/* The document, or one item of a list. */
struct level {
	uint32_t base;     /* the context that it was given */
	uint32_t heading;  /* on top of that: a heading, or the item's own first text */
	uint32_t bold;     /* a bold heading, while it reaches */
	uint32_t block;    /* the context of the list, table or code that is open in it */
	bool bold_used;    /* a block has stood under the bold heading */
	struct range lead; /* the sentence just before, which may lead into a block */
};

struct reader {
	struct reply *reply;
	struct source_map *plain;
	const char *source;
	size_t source_at; /* the end of the last text taken from it */
	size_t unit;      /* where the open unit starts */
	size_t bold_end;  /* of the bold words that open the unit, or 0 */
	bool opens_bold, in_code, in_row;
	size_t code_start, cell_start, first_cell, head_cell;
	struct level levels[MAX_DEPTH];
	size_t depth;
};

static struct level *level(struct reader *r)
{
	return &r->levels[r->depth < MAX_DEPTH ? r->depth : MAX_DEPTH - 1];
}

static uint32_t context_here(struct reader *r)
{
	const struct level *here = level(r);

	return here->bold ? here->bold : here->heading ? here->heading : here->base;
}

static uint32_t add_context(struct reader *r, struct range text, uint32_t outer)
{
	if (text.end - text.start > STATEMENT_MAX_BYTES)
		text.start = text.end - STATEMENT_MAX_BYTES;
	APPEND(r->reply->contexts, (struct context){ text, outer, -1 });
	return r->reply->contexts.n - 1;
}

static void put(struct reader *r, const char *text)
{
	source_map_put(r->plain, text, r->source_at, r->source_at);
}

static struct range trimmed(const struct reader *r, size_t start, size_t end)
{
	const char *text = r->plain->text.data;

	while (start < end && text[start] == ' ')
		start++;
	while (start < end && text[end - 1] == ' ')
		end--;
	return (struct range){ start, end };
}

/* Ends the open unit, and returns it. */
static struct range take_unit(struct reader *r)
{
	struct range unit = trimmed(r, r->unit, r->plain->text.len);

	if (r->unit < r->plain->text.len)
		put(r, "\n");
	r->unit = r->plain->text.len;
	r->bold_end = 0;
	r->opens_bold = false;
	return unit;
}

/* Adds a statement like `model`, or several if it is too long. Each ends its line. */
static void add_statement(struct reader *r, struct range text, struct statement model)
{
	char *plain = r->plain->text.data;

	while (text.start < text.end) {
		size_t end = text.end;

		if (end - text.start > STATEMENT_MAX_BYTES)
			end = text.start + sentence_cut(plain + text.start, STATEMENT_MAX_BYTES);
		if (plain[end] == ' ')
			plain[end] = '\n';
		model.in[FORM_PLAIN] = (struct range){ text.start, end };
		APPEND(r->reply->statements, model);
		if (text.start && plain[text.start - 1] == ' ')
			plain[text.start - 1] = '\n';
		text.start = end + (plain[end] == '\n');
		model.opens = false;
	}
}

/* "1. " and "2) " number a heading as they do an item. */
static struct range without_number(const struct reader *r, struct range text)
{
	const char *plain = r->plain->text.data;
	size_t at = text.start;

	while (at < text.end && (is_digit(plain[at]) || (at > text.start && plain[at] == '.')))
		at++;
	at += at > text.start && plain[at] == ')';
	if (at > text.start && at < text.end && plain[at] == ' ' && !is_digit(plain[at - 1]))
		text.start = at + 1;
	return text;
}

static void add_heading(struct reader *r, struct range text, bool bold)
{
	struct level *here = level(r);
	uint32_t outer = r->depth && here->heading ? here->heading : here->base;

	text = without_number(r, text);
	/* A bold line may as well be a finding, so it stands under the heading above it. */
	add_statement(
		r, text,
		(struct statement){ .context = bold ? context_here(r) : outer, .opens = true });
	here->bold = bold ? add_context(r, text, outer) : 0;
	if (!bold)
		here->heading = add_context(r, text, here->base);
	here->bold_used = false;
	here->lead = (struct range){ 0 };
}

/* A bold heading reaches over one block, and over the next if the first leads into it. */
static void begin_block(struct reader *r, bool led_into)
{
	struct level *here = level(r);

	if (here->bold_used && !led_into)
		here->bold = 0;
	here->bold_used = true;
}

static void add_paragraph(struct reader *r, struct range text, size_t bold_end)
{
	struct level *here = level(r);
	struct statement model = { .opens = true };

	begin_block(r, false);
	model.context = context_here(r);
	for (size_t start = text.start, end; start < text.end; start = end + 1) {
		end = sentence_end(r->reply, start, text.end);
		here->lead = trimmed(r, start, end);
		add_statement(r, here->lead, model);
		/* "**Exit codes.** 0 means..." is a heading that runs into its paragraph. */
		model.opens = model.opens && bold_end && end - bold_end <= 1;
		if (model.opens)
			model.context = add_context(r, here->lead, model.context);
		bold_end = 0;
	}
	if (r->depth && !here->heading) {
		here->heading = add_context(r, text, here->base);
		here->lead = (struct range){ 0 };
	}
}

static void end_text(struct reader *r)
{
	size_t bold_end = r->bold_end;
	bool first_of_item = r->depth && !level(r)->heading;
	struct range text;

	if (r->unit == r->plain->text.len)
		return;
	text = take_unit(r);
	if (text.start == text.end)
		return;
	if (!first_of_item && bold_end &&
	    bold_end + (r->plain->text.data[text.end - 1] == ':') >= text.end)
		add_heading(r, text, true);
	else
		add_paragraph(r, text, bold_end);
}

/* A colon leads into any block. Without one a sentence can still announce a list ("There are three
 * exit codes."), unless it is complete with a number of its own. */
static void open_block(struct reader *r, bool is_list)
{
	struct level *here = level(r);
	const char *plain = r->plain->text.data;
	struct range lead = here->lead;
	bool colon = lead.end > lead.start && plain[lead.end - 1] == ':';
	bool leads = colon || (is_list && lead.end > lead.start);

	if (leads && plain[lead.end - 1] == '.')
		for (size_t at = lead.start; at < lead.end; at++)
			leads = leads && !is_digit(plain[at]);
	begin_block(r, colon);
	here->block = leads ? add_context(r, lead, context_here(r)) : context_here(r);
	here->lead = (struct range){ 0 };
}

static void open_item(struct reader *r)
{
	uint32_t context = r->depth < MAX_DEPTH - 1 ? level(r)->block : level(r)->base;

	r->depth++;
	*level(r) = (struct level){ .base = context };
}

static void end_row(struct reader *r)
{
	struct statement row = { .context = level(r)->block,
				 .cell = r->first_cell,
				 .head_cell = r->head_cell,
				 .cells = (uint8_t)(r->reply->cells.n - r->first_cell),
				 .opens = true };

	add_statement(r, take_unit(r), row);
	r->in_row = false;
}

static void end_code_line(struct reader *r)
{
	add_statement(r, take_unit(r), (struct statement){ .context = level(r)->block });
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *reader)
{
	struct reader *r = reader;

	(void)detail;
	if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
		r->cell_start = r->plain->text.len;
		return 0;
	}
	end_text(r);
	if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
		open_block(r, true);
	else if (type == MD_BLOCK_CODE || type == MD_BLOCK_TABLE)
		open_block(r, false);
	else if (type == MD_BLOCK_LI)
		open_item(r);
	else if (type == MD_BLOCK_THEAD)
		r->head_cell = r->reply->cells.n;
	r->in_code = type == MD_BLOCK_CODE;
	r->in_row = type == MD_BLOCK_TR;
	r->first_cell = r->reply->cells.n;
	return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *reader)
{
	struct reader *r = reader;

	(void)detail;
	if (type == MD_BLOCK_TH || type == MD_BLOCK_TD)
		APPEND(r->reply->cells, (struct range){ r->cell_start, r->plain->text.len });
	else if (type == MD_BLOCK_TR)
		end_row(r);
	else if (type == MD_BLOCK_H)
		add_heading(r, take_unit(r), false);
	else if (type == MD_BLOCK_CODE)
		end_code_line(r);
	else
		end_text(r);
	r->in_code = false;
	r->depth -= type == MD_BLOCK_LI;
	return 0;
}

/* The bar goes in only once a cell has text, so that empty cells cost nothing. */
static void separate_cells(struct reader *r)
{
	if (r->in_row && r->cell_start == r->plain->text.len && r->cell_start > r->unit) {
		put(r, " | ");
		r->cell_start = r->plain->text.len;
	}
}

static int enter_span(MD_SPANTYPE type, void *detail, void *reader)
{
	struct reader *r = reader;

	(void)detail;
	separate_cells(r);
	if (type == MD_SPAN_CODE)
		r->code_start = r->plain->text.len;
	if (type == MD_SPAN_STRONG && r->unit == r->plain->text.len)
		r->opens_bold = true;
	return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *reader)
{
	struct reader *r = reader;

	(void)detail;
	if (type == MD_SPAN_CODE && r->code_start < r->plain->text.len)
		APPEND(r->reply->code, (struct range){ r->code_start, r->plain->text.len });
	if (type == MD_SPAN_STRONG && r->opens_bold && !r->bold_end)
		r->bold_end = r->plain->text.len;
	return 0;
}

/* Passes the markup between the last text and the next. In h*31 + c*1 Markdown sees emphasis where
 * the writer meant two products, so that stays. */
static void pass_markup(struct reader *r, size_t next)
{
	const char *gap = r->source + r->source_at;
	size_t len = next - r->source_at;

	if (!len || !r->source_at || r->unit == r->plain->text.len)
		return;
	if (gap[0] == '*' && (len == 1 || (len == 2 && gap[1] == '*')) &&
	    (is_alnum(gap[-1]) || is_one_of(gap[-1], ")]")) &&
	    (len == 1 ? is_alnum(gap[1]) || gap[1] == '(' : is_digit(gap[2])))
		source_map_copy(r->plain, r->source, r->source_at, next);
}

static void add_entity(struct reader *r, size_t start, size_t end)
{
	static const char *const entities[][2] = {
		{ "&amp;", "&" },   { "&lt;", "<" },   { "&gt;", ">" },    { "&quot;", "\"" },
		{ "&apos;", "'" },  { "&nbsp;", " " }, { "&times;", "*" }, { "&minus;", "-" },
		{ "&ndash;", "-" }, { "&le;", "≤" },   { "&ge;", "≥" },    { "&#124;", "|" },
	};

	for (size_t i = 0; i < COUNT(entities); i++) {
		if (text_starts(r->source + start, entities[i][0])) {
			source_map_put(r->plain, entities[i][1], start, end);
			return;
		}
	}
	source_map_copy(r->plain, r->source, start, end);
}

/* Lines such as "**Input:** a file" stand alone, full stop or not. */
static bool next_line_is_labelled(const struct reader *r)
{
	const char *line = r->source + r->source_at;
	size_t len;

	line += strspn(line, "*_` \n");
	if (line - r->source < 3 || line[-1] != '*' || line[-2] != '*' || !is_upper(*line))
		return false;
	len = strcspn(line, "*\n");
	return line[len] == '*' && (line[len - 1] == ':' || text_starts(line + len, "**:"));
}

static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *reader)
{
	struct reader *r = reader;
	size_t start = (uintptr_t)text - (uintptr_t)r->source;

	separate_cells(r);
	if (start >= r->source_at && start < r->reply->source.text.len) {
		pass_markup(r, start);
		if (type == MD_TEXT_ENTITY)
			add_entity(r, start, start + size);
		else if (type == MD_TEXT_NORMAL)
			source_map_copy_prose(r->plain, r->source, start, start + size);
		else
			source_map_copy_plain(r->plain, r->source, start, start + size);
		r->source_at = start + size;
	} else if (r->in_code && text[0] == '\n') { /* the parser made this text up */
		end_code_line(r);
	} else if (type == MD_TEXT_SOFTBR && !r->in_row && next_line_is_labelled(r)) {
		end_text(r);
		level(r)->bold_used = false;
	} else {
		put(r, type == MD_TEXT_NULLCHAR ? "\xEF\xBF\xBD" : " ");
	}
	return 0;
}

int blocks_read(struct reply *reply, struct err *err)
{
	static const MD_PARSER parser = {
		.flags = MD_FLAG_TABLES | MD_FLAG_TASKLISTS | MD_FLAG_NOHTML,
		.enter_block = enter_block,
		.leave_block = leave_block,
		.enter_span = enter_span,
		.leave_span = leave_span,
		.text = add_text,
	};
	struct reader reader = { reply, &reply->forms[FORM_PLAIN], reply->source.text.data };

	if (md_parse(reader.source, (MD_SIZE)reply->source.text.len, &parser, &reader) != 0)
		return err_set(err, ERR_MACHINE, "the Markdown parser ran out of memory");
	return 0;
}
