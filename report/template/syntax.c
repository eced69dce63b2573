#include "report/template/syntax.h"

#include "core/util/pattern.h"
#include "core/util/text.h"

#define MAX_NESTING 32

static const char *const keywords[PIECE_END] = {
	[PIECE_IF] = "if",           [PIECE_ELIF] = "elif",         [PIECE_ELSE] = "else",
	[PIECE_ENDIF] = "endif",     [PIECE_FOR] = "for",           [PIECE_ENDFOR] = "endfor",
	[PIECE_MACRO] = "macro",     [PIECE_ENDMACRO] = "endmacro", [PIECE_SET] = "set",
	[PIECE_INCLUDE] = "include", [PIECE_BODY] = "body",
};

struct parser {
	struct arena *arena;
	const struct template_source *source;
	const char *at;
	int line;
	const struct piece **tail;
	struct block {
		struct piece *start, *latest;
	} open[MAX_NESTING];
	size_t depth;
};

static int count_lines(const char *from, const char *to)
{
	int lines = 0;

	for (; from < to; from++)
		if (*from == '\n')
			lines++;
	return lines;
}

static void move_to(struct parser *parser, const char *place)
{
	parser->line += count_lines(parser->at, place);
	parser->at = place;
}

static struct piece *add_piece(struct parser *parser, enum piece_kind kind, const char *start,
			       const char *end)
{
	struct piece *piece = arena_alloc(parser->arena, 1, sizeof(*piece));

	piece->kind = kind;
	piece->text = arena_memdup(parser->arena, start, (size_t)(end - start));
	piece->source = parser->source;
	piece->line = parser->line;
	*parser->tail = piece;
	parser->tail = &piece->next;
	return piece;
}

static bool may_follow(const struct block *block, enum piece_kind kind)
{
	enum piece_kind start = block->start->kind;

	switch (kind) {
	case PIECE_ELIF:
		return start == PIECE_IF && block->latest->kind != PIECE_ELSE;
	case PIECE_ELSE:
		return start != PIECE_MACRO && block->latest->kind != PIECE_ELSE;
	default:
		return text_same(keywords[kind] + strlen("end"), keywords[start]);
	}
}

static int match_block(struct parser *parser, struct piece *piece, struct err *err)
{
	enum piece_kind kind = piece->kind;
	struct block *block;

	if (kind == PIECE_SET || kind == PIECE_INCLUDE || kind == PIECE_BODY)
		return 0;
	if (kind == PIECE_IF || kind == PIECE_FOR || kind == PIECE_MACRO) {
		if (parser->depth == MAX_NESTING)
			return err_set(err, ERR_INPUT, "blocks are nested more than %d deep",
				       MAX_NESTING);
		parser->open[parser->depth++] = (struct block){ piece, piece };
		return 0;
	}
	if (!parser->depth)
		return err_set(err, ERR_INPUT, "this '%s' is in no block", keywords[kind]);
	block = &parser->open[parser->depth - 1];
	if (!may_follow(block, kind))
		return err_set(err, ERR_INPUT, "this '%s' does not fit the '%s' on line %d",
			       keywords[kind], keywords[block->latest->kind], block->latest->line);
	if (kind != PIECE_ELIF && piece->text[strspn(piece->text, " \t\n")])
		return err_set(err, ERR_INPUT, "nothing may follow '%s'", keywords[kind]);
	block->latest->branch = piece;
	block->latest = piece;
	if (kind != PIECE_ELIF && kind != PIECE_ELSE)
		parser->depth--;
	return 0;
}

static int add_statement(struct parser *parser, const char *start, const char *end, struct err *err)
{
	size_t len;

	start += strspn(start, " \t\n");
	len = strspn(start, "abcdefghijklmnopqrstuvwxyz");
	for (enum piece_kind kind = PIECE_IF; kind < PIECE_END; kind++)
		if (len == strlen(keywords[kind]) && text_starts(start, keywords[kind]))
			return match_block(parser, add_piece(parser, kind, start + len, end), err);
	return err_set(err, ERR_INPUT, "unknown tag '%.*s'; use if, for, set, include or macro",
		       (int)len, start);
}

static const char *back_over(const char *place, const char *limit, const char *bytes)
{
	while (place > limit && strchr(bytes, place[-1]))
		place--;
	return place;
}

/* Widens a tag, from its first brace to past its last, by the white space that it swallows. */
static void widen(const struct parser *parser, const char **start, const char **end)
{
	const char *before = back_over(*start, parser->at, " \t");
	const char *after = *end + strspn(*end, " \t");
	bool alone = (*start)[1] != '{' && (before == parser->source->text || before[-1] == '\n') &&
		     *after == '\n';

	if ((*end)[-3] == '-')
		*end += strspn(*end, " \t\n");
	else if (alone)
		*end = after + 1;
	if ((*start)[2] == '-')
		*start = back_over(*start, parser->at, " \t\n");
	else if (alone)
		*start = before;
}

static int add_tag(struct parser *parser, const char *tag, struct err *err)
{
	const char closer[] = { (char)(tag[1] == '{' ? '}' : tag[1]), '}', 0 };
	const char *inside = tag[2] == '-' ? tag + 3 : tag + 2, *close = strstr(inside, closer);
	const char *start = tag, *end;

	if (!close) {
		move_to(parser, tag);
		return err_set(err, ERR_INPUT, "this '%.2s' has no '%s'", tag, closer);
	}
	end = close + 2;
	widen(parser, &start, &end);
	add_piece(parser, PIECE_TEXT, parser->at, start);
	move_to(parser, tag);
	if (close > inside && close[-1] == '-')
		close--;
	if (tag[1] == '{')
		add_piece(parser, PIECE_VALUE, inside, close);
	else if (tag[1] == '%' && add_statement(parser, inside, close, err) < 0)
		return -1;
	move_to(parser, end);
	return 0;
}

static const char *next_tag(const char *text)
{
	const char *brace = strchr(text, '{');

	while (brace && strspn(brace + 1, "{%#") == 0)
		brace = strchr(brace + 1, '{');
	return brace;
}

static int add_pieces(struct parser *parser, struct err *err)
{
	const struct piece *open;

	for (const char *tag = next_tag(parser->at); tag; tag = next_tag(parser->at))
		if (add_tag(parser, tag, err) < 0)
			return -1;
	add_piece(parser, PIECE_TEXT, parser->at, strchr(parser->at, 0));
	add_piece(parser, PIECE_END, parser->at, parser->at);
	if (!parser->depth)
		return 0;
	open = parser->open[parser->depth - 1].start;
	parser->line = open->line;
	return err_set(err, ERR_INPUT, "this '%s' has no 'end%s'", keywords[open->kind],
		       keywords[open->kind]);
}

const struct piece *template_parse(struct arena *arena, const struct template_source *source,
				   struct err *err)
{
	const struct piece *first = NULL;
	struct parser parser = {
		.arena = arena, .source = source, .at = source->text, .line = 1, .tail = &first
	};

	if (add_pieces(&parser, err) == 0)
		return first;
	(void)err_wrap(err, "%s:%d", source->name, parser.line);
	return NULL;
}

/* Each branch but the last passes over digits that are no measurement. */
static const char typed_number[] =
	"(?x) (?: `[^`\\n]*` | \\]\\([^)\\n]*\\) | https?://\\S+ | ^ \\#*\\ * (\\d+\\.)+\\d*\\ "
	"  | \\b (Figures? | Tables? | Sections? | Appendix) \\s \\d+"
	"  | \\d{4}-\\d\\d-\\d\\d | \\d+ (\\.\\d+){2,} "
	"  | (\\d+\\ )? (Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \\pL* \\ \\d{4}"
	"  | \\pL [\\w-]* (\\.\\d+)*"
	") (*SKIP)(*FAIL) | \\$? \\d+ ([.,]\\d+)* %?";

int template_typed_numbers(const struct piece *first, struct strvec *typed, struct err *err)
{
	struct pattern *pattern = pattern_new(typed_number, PATTERN_MULTILINE, err);
	int found = pattern ? 0 : -1;

	for (const struct piece *piece = first; found == 0 && piece; piece = piece->next) {
		size_t len = piece->kind == PIECE_TEXT ? strlen(piece->text) : 0, counted = 0;
		struct span span = { 0 };
		int line = piece->line;

		for (;;) {
			found = pattern_find(pattern, piece->text, len, span.end, &span, err);
			if (found <= 0)
				break;
			line += count_lines(piece->text + counted, piece->text + span.start);
			counted = span.start;
			strvec_pushf(typed, "%s:%d: %.*s", piece->source->name, line,
				     (int)(span.end - span.start), piece->text + span.start);
		}
	}
	pattern_free(pattern);
	return found;
}
