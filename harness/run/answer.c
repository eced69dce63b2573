#include "harness/run/answer.h"

#include <ctype.h>
#include <string.h>

#include "core/reply/footer.h"
#include "core/util/text.h"

void answer_release(struct answer *answer)
{
	buf_release(&answer->last.text);
	buf_release(&answer->best);
}

static bool is_blank(const struct buf *text)
{
	return strspn(text->data, " \t\r\n") == text->len;
}

static void close_reply(struct answer *answer)
{
	struct buf *text = &answer->last.text;
	bool has_footer = footer_is_present(answer->members, text->data, text->len);

	if (has_footer || (!answer->best_has_footer && !answer->last.unasked && !is_blank(text))) {
		buf_release(&answer->best);
		answer->best = *text;
		answer->best_has_footer = has_footer;
		*text = BUF_INIT;
	}
	buf_release(text);
}

void answer_begin_reply(struct answer *answer, bool unasked)
{
	struct candidate *last = &answer->last;
	bool continues = last->cut_off && !last->calls;

	if (!continues)
		close_reply(answer);
	*last = (struct candidate){ .text = last->text, .unasked = unasked, .cut_off = continues };
}

void answer_add_bytes(struct answer *answer, const char *bytes, size_t len)
{
	struct candidate *last = &answer->last;

	if (last->text.len + len > ANSWER_MAX_BYTES) {
		last->too_long = true;
		buf_release(&last->text);
	}
	if (!last->too_long)
		buf_add(&last->text, bytes, len);
}

void answer_add_block(struct answer *answer, const char *text)
{
	if (!answer->last.cut_off)
		buf_separate(&answer->last.text, "\n");
	answer->last.cut_off = false;
	answer_add_bytes(answer, text, strlen(text));
}

bool answer_has_footer(const struct answer *answer)
{
	const struct buf *last = &answer->last.text;

	return answer->best_has_footer || footer_is_present(answer->members, last->data, last->len);
}

const char *answer_settle(struct answer *answer)
{
	struct buf *best = &answer->best;
	struct buf clean = BUF_INIT;

	close_reply(answer);
	text_unify_lines(best);
	while (best->len && isspace((unsigned char)best->data[best->len - 1]))
		buf_set_len(best, best->len - 1);
	text_clean(&clean, best->data, best->len);
	buf_release(best);
	*best = clean;
	return best->len && !answer->last.too_long ? best->data : NULL;
}
