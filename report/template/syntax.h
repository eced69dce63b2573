/* syntax.h: parses a template into a list of pieces, each a stretch of text or one tag, and links
 * each `if`, `for` and `macro` to its branches and its end. render.c then fills the pieces. */
#ifndef REPORT_TEMPLATE_SYNTAX_H
#define REPORT_TEMPLATE_SYNTAX_H

#include "report/template/lookup.h"

enum piece_kind {
	PIECE_TEXT,
	PIECE_VALUE,
	PIECE_IF,
	PIECE_ELIF,
	PIECE_ELSE,
	PIECE_ENDIF,
	PIECE_FOR,
	PIECE_ENDFOR,
	PIECE_MACRO,
	PIECE_ENDMACRO,
	PIECE_SET,
	PIECE_INCLUDE,
	PIECE_BODY,
	PIECE_END, /* of the file */
};

struct piece {
	enum piece_kind kind;
	const char *text; /* of a tag, what follows its keyword */
	const struct template_source *source;
	int line;
	const struct piece *next;
	const struct piece *branch; /* in a block: its next elif, else or end */
};

/* The first piece, or NULL. All of them live in the arena, and borrow `source`. */
const struct piece *template_parse(struct arena *arena, const struct template_source *source,
				   struct err *err);

/* Adds "FILE:LINE: NUMBER" for each number in the text that is not part of a name, a date, a
 * version, code, a link, a list's numbering, or a reference such as "Figure 2". */
int template_typed_numbers(const struct piece *first, struct strvec *typed, struct err *err);

#endif
