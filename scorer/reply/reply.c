#include "scorer/reply/reply.h"

#include <stdlib.h>

#include "scorer/reply/ascii.h"

void reply_open(struct reply *reply)
{
	*reply = (struct reply){ .source = SOURCE_MAP_INIT };
	for (enum form form = 0; form < FORM_COUNT; form++)
		reply->forms[form] = SOURCE_MAP_INIT;
}

void reply_close(struct reply *reply)
{
	footer_release(&reply->footer);
	source_map_release(&reply->source);
	for (enum form form = 0; form < FORM_COUNT; form++)
		source_map_release(&reply->forms[form]);
	free(reply->statements.v);
	free(reply->contexts.v);
	free(reply->cells.v);
	free(reply->code.v);
	reply_open(reply);
}

int reply_read(struct reply *reply, const char *const *members, const char *text, size_t len,
	       struct err *err)
{
	if (len > REPLY_MAX_BYTES)
		return err_set(err, ERR_INPUT, "the reply is larger than %zu MiB",
			       REPLY_MAX_BYTES >> 20);
	reply->text = text;
	reply->len = len;
	reply->statements.n = reply->contexts.n = reply->cells.n = reply->code.n = 0;
	APPEND(reply->contexts, (struct context){ 0 });
	source_map_clear(&reply->source);
	for (enum form form = 0; form < FORM_COUNT; form++) {
		source_map_clear(&reply->forms[form]);
		reply->has_form[form] = form == FORM_PLAIN;
	}
	footer_release(&reply->footer);
	footer_read(&reply->footer, members, text, len);
	normalise_markdown(reply);
	return blocks_read(reply, err);
}

size_t reply_statement_at(const struct reply *reply, size_t at)
{
	size_t index = 0;

	while (index + 1 < reply->statements.n &&
	       reply->statements.v[index + 1].in[FORM_PLAIN].start <= at)
		index++;
	return index;
}

size_t reply_code_after(const struct reply *reply, size_t at)
{
	size_t low = 0, high = reply->code.n;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (reply->code.v[middle].end <= at)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* A statement in the source, with the markup that opens and closes it. */
static struct span source_span(const struct reply *reply, const struct statement *statement)
{
	const char *source = reply->source.text.data;
	const char *marks = statement->cells ? "*_`[| " : "*_`[\\";
	struct span inner =
		source_map_origin(&reply->forms[FORM_PLAIN], span_of(statement->in[FORM_PLAIN]));
	struct span span = inner;

	while (span.start && inner.start - span.start < 8 &&
	       is_one_of(source[span.start - 1], marks))
		span.start--;
	while (span.end - inner.end < 8 && is_one_of(source[span.end], marks))
		span.end++;
	return span;
}

static void add_written(struct reply *reply, const struct statement *statement)
{
	struct source_map *written = &reply->forms[FORM_WRITTEN];
	const char *source = reply->source.text.data;
	struct range plain = statement->in[FORM_PLAIN];
	struct span span = source_span(reply, statement);

	if (span.end - span.start == plain.end - plain.start)
		return;
	/* Only a link's address or a run of spaces can make it this much longer. */
	if (span.end - span.start > 2 * STATEMENT_MAX_BYTES)
		span.end = span.start + 2 * STATEMENT_MAX_BYTES;
	while (span.start < span.end) {
		const char *feed = memchr(source + span.start, '\n', span.end - span.start);
		size_t stop = feed ? (size_t)(feed - source) : span.end, next = stop;

		while (next < span.end && is_one_of(source[next], "\n\t >"))
			next++;
		while (feed && stop > span.start && source[stop - 1] == ' ')
			stop--;
		source_map_copy_plain(written, source, span.start, stop);
		if (feed)
			source_map_put(written, " ", stop, next);
		span.start = next;
	}
	source_map_put(written, "\n", span.end, span.end);
}

static void add_quoted(struct reply *reply, const struct statement *statement)
{
	struct source_map *quoted = &reply->forms[FORM_QUOTED];
	const char *plain = reply->forms[FORM_PLAIN].text.data;
	struct range rest = statement->in[FORM_PLAIN];
	size_t before = quoted->text.len;

	for (size_t i = reply_code_after(reply, rest.start);
	     i < reply->code.n && reply->code.v[i].end <= rest.end; i++) {
		struct range code = reply->code.v[i];

		if (code.start < rest.start)
			continue;
		source_map_copy(quoted, plain, rest.start, code.start);
		source_map_put(quoted, "`", code.start, code.start);
		source_map_copy(quoted, plain, code.start, code.end);
		source_map_put(quoted, "`", code.end, code.end);
		rest.start = code.end;
	}
	if (quoted->text.len > before) {
		source_map_copy(quoted, plain, rest.start, rest.end);
		source_map_put(quoted, "\n", rest.end, rest.end);
	}
}

const char *reply_form(struct reply *reply, enum form form)
{
	const struct buf *text = &reply->forms[form].text;

	for (size_t i = 0; !reply->has_form[form] && i < reply->statements.n; i++) {
		struct statement *statement = &reply->statements.v[i];
		size_t start = text->len;

		(form == FORM_WRITTEN ? add_written : add_quoted)(reply, statement);
		statement->in[form] = (struct range){ start, text->len - (text->len > start) };
	}
	reply->has_form[form] = true;
	return text->data;
}

struct span reply_plain_span(const struct reply *reply, enum form form, struct span span)
{
	if (form != FORM_PLAIN)
		span = source_map_origin(&reply->forms[form], span);
	return form == FORM_WRITTEN ? source_map_locate(&reply->forms[FORM_PLAIN], span) : span;
}

struct span reply_origin(const struct reply *reply, struct span span)
{
	return source_map_origin(&reply->source,
				 source_map_origin(&reply->forms[FORM_PLAIN], span));
}

struct span reply_statement_origin(const struct reply *reply, size_t statement)
{
	return source_map_origin(&reply->source,
				 source_span(reply, &reply->statements.v[statement]));
}
