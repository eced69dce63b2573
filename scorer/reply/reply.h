/* reply.h: a Markdown reply, read as statements with their contexts. docs/marking.md has the rules.
 *
 *     the reply --normalise_markdown.c--> source --blocks.c--> plain --reply.c--> other forms
 *
 * Each text is mapped to the one that it was made from. Spans are in the plain form unless said
 * otherwise. One struct can read many replies in turn, and keeps its memory between them. */
#ifndef SCORER_REPLY_REPLY_H
#define SCORER_REPLY_REPLY_H

#include "core/reply/footer.h"
#include "scorer/reply/source_map.h"

#define REPLY_MAX_BYTES ((size_t)16 << 20)

/* A longer one is cut at a space, so that no pattern takes more than linear time. */
#define STATEMENT_MAX_BYTES 2048

/* A form holds one statement a line. All but the first leave out those that have no such markup. */
enum form {
	FORM_PLAIN,   /* without markup; cells are joined by " | " */
	FORM_WRITTEN, /* with it */
	FORM_QUOTED,  /* with backquotes alone */
	FORM_COUNT
};

/* A span in half the room, for what a long reply has millions of. */
struct range {
	uint32_t start, end;
};

struct statement {
	struct range in[FORM_COUNT];
	uint32_t context;         /* the innermost, or 0 */
	uint32_t cell, head_cell; /* of a table's row: its first cell, and its header's */
	uint8_t cells;
	bool may_deny; /* for marker.c: it has a word such as "not" */
	bool opens;    /* it is the first of its paragraph or item */
};

/* A heading, a lead-in or a parent bullet. Context 0 is none. */
struct context {
	struct range text;
	uint32_t outer;
	int governs; /* for stance.c; -1 until it has looked */

	/* For near.c: the words that it last sought here and further out, and whether it
	 * found one. */
	const struct pattern *sought;
	bool has_sought;
};

#define VECTOR(type)            \
	struct {                \
		type *v;        \
		size_t n, room; \
	}

/* Appends to a VECTOR, whose room outlasts a reset of `n`. */
#define APPEND(vector, ...)                                                                    \
	do {                                                                                   \
		if ((vector).n == (vector).room) {                                             \
			(vector).room = (vector).room * 2 + 64;                                \
			(vector).v = xrealloc((vector).v, (vector).room, sizeof(*(vector).v)); \
		}                                                                              \
		(vector).v[(vector).n++] = __VA_ARGS__;                                        \
	} while (0)

struct reply {
	const char *text; /* borrowed */
	size_t len;
	struct footer footer;
	struct source_map source;
	struct source_map forms[FORM_COUNT];
	bool has_form[FORM_COUNT];
	VECTOR(struct statement) statements;
	VECTOR(struct context) contexts;
	VECTOR(struct range) cells;
	VECTOR(struct range) code; /* what stood in backquotes */
};

void reply_open(struct reply *reply);
void reply_close(struct reply *reply);

/* The text may hold any bytes; only its size can be refused. */
int reply_read(struct reply *reply, const char *const *members, const char *text, size_t len,
	       struct err *err);

/* The text of a form, which is made on first need. */
const char *reply_form(struct reply *reply, enum form form);

/* From a form to the plain one, and from that to the reply's own bytes. */
struct span reply_plain_span(const struct reply *reply, enum form form, struct span span);
struct span reply_origin(const struct reply *reply, struct span span);

/* A whole statement in the reply's own bytes, with the markup at its edges. */
struct span reply_statement_origin(const struct reply *reply, size_t statement);

/* The last statement that starts at or before `at`. There must be one. */
size_t reply_statement_at(const struct reply *reply, size_t at);

/* The index of the first code span that ends after `at`, or code.n. */
size_t reply_code_after(const struct reply *reply, size_t at);

static inline struct span span_of(struct range range)
{
	return (struct span){ range.start, range.end };
}

/* The stages of reply_read. */
void normalise_markdown(struct reply *reply);
int blocks_read(struct reply *reply, struct err *err);

/* Where the sentence that starts at `start` ends: at a space, or at `end`. */
size_t sentence_end(const struct reply *reply, size_t start, size_t end);

/* Where best to cut a text that goes on beyond `len` bytes: in its second half, after a sentence
 * or else a word. */
size_t sentence_cut(const char *text, size_t len);

#endif
