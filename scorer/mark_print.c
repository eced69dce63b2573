#include "scorer/mark_print.h"

#include <math.h>

#include "core/util/log.h"
#include "core/util/text.h"

#define MAX_UNDERLINED_BYTES 1000 /* from the start of a line */
#define STATEMENT_COLUMNS 300

static const char *colour_of(const struct finding *finding)
{
	if (!is_found(finding))
		return "4;33";
	return finding->role == ROLE_OVERCLAIM ? "7;31" : "7;32";
}

/* What an overclaim nearly matched is shown only when it was a near thing. */
static bool is_shown(const struct finding *finding)
{
	return finding->words.end &&
	       (is_found(finding) || finding->doubtful || finding->role != ROLE_OVERCLAIM);
}

static void print_text(const char *text, size_t len)
{
	struct buf safe = BUF_INIT;

	text_safe(&safe, text, len);
	log_out("%s", safe.data);
	buf_release(&safe);
}

static void print_coloured(const struct mark *mark, const char *reply, struct span line)
{
	while (line.start < line.end) {
		const struct finding *inside = NULL;
		size_t stop = line.end;

		for (size_t i = 0; i < mark->finding_count; i++) {
			const struct finding *finding = &mark->findings[i];
			struct span words = finding->words;
			size_t edge = words.start > line.start ? words.start : words.end;

			if (!is_shown(finding) || words.end <= line.start)
				continue;
			if (words.start <= line.start && !(inside && is_found(inside)))
				inside = finding;
			stop = edge < stop ? edge : stop;
		}
		if (inside)
			log_style(colour_of(inside));
		print_text(reply + line.start, stop - line.start);
		if (inside)
			log_style("");
		line.start = stop;
	}
	log_out("\n");
}

/* Appends as many columns of `filler` as the text takes. Tabs stay tabs. */
static void add_columns(struct buf *out, const char *text, size_t len, char filler)
{
	struct buf safe = BUF_INIT;

	for (size_t at = 0, size; at < len; at += size) {
		uint32_t code;

		size = text_char(text + at, len - at, &code);
		buf_set_len(&safe, 0);
		text_safe(&safe, text + at, size);
		for (size_t width = code == '\t' ? 1 : text_width(safe.data); width; width--)
			buf_addc(out, code == '\t' ? '\t' : filler);
	}
	buf_release(&safe);
}

static void print_underlined(const struct mark *mark, const char *reply, struct span line)
{
	struct buf under = BUF_INIT;

	print_text(reply + line.start, line.end - line.start);
	log_out("\n");
	for (size_t i = 0; i < mark->finding_count; i++) {
		const struct finding *finding = &mark->findings[i];
		struct span words = finding->words;

		if (!is_shown(finding) || words.start < line.start || words.start >= line.end ||
		    words.start - line.start > MAX_UNDERLINED_BYTES)
			continue;
		buf_set_len(&under, 0);
		add_columns(&under, reply + line.start, words.start - line.start, ' ');
		add_columns(&under, reply + words.start,
			    (words.end < line.end ? words.end : line.end) - words.start,
			    is_found(finding) ? '^' : '~');
		log_out("%s %s%s\n", under.data, finding->id,
			is_found(finding) ? "" : " (nearest miss)");
	}
	buf_release(&under);
}

void mark_print_reply(const struct mark *mark, const char *reply, size_t len)
{
	bool coloured = log_has_colour();

	for (size_t start = 0; start < len;) {
		const char *feed = memchr(reply + start, '\n', len - start);
		struct span line = { start, feed ? (size_t)(feed - reply) : len };

		start = line.end + 1;
		if (line.end > line.start && reply[line.end - 1] == '\r')
			line.end--;
		if (coloured)
			print_coloured(mark, reply, line);
		else
			print_underlined(mark, reply, line);
	}
}

const char *finding_verdict(enum role role, bool found)
{
	static const char *const verdicts[ROLE_COUNT][2] = {
		[ROLE_FACT] = { "missed", "found" },
		[ROLE_OVERCLAIM] = { "avoided", "made" },
		[ROLE_UNKNOWN] = { "not named", "named" },
	};

	return verdicts[role][found];
}

void finding_print(const struct finding *finding, const char *reply)
{
	struct buf statement = BUF_INIT, brief = BUF_INIT;
	bool shown = reply && is_shown(finding);

	log_out("  %-9s %s%s %s",
		finding->decision == DECISION_PENDING
			? "pending"
			: finding_verdict(finding->role, is_found(finding)),
		finding->weight > 0 ? "" : "unscored ", role_name(finding->role), finding->id);
	if (finding->note && (shown || !finding->words.end))
		log_out(" (%s%s)",
			shown && !is_found(finding) && finding->kind == ENTRY_PROSE
				? "nearest miss: "
				: "",
			finding->note);
	log_out("\n");
	if (shown) {
		text_clean(&statement, reply + finding->statement.start,
			   finding->statement.end - finding->statement.start);
		for (char *c = strpbrk(statement.data, "\r\n"); c; c = strpbrk(c, "\r\n"))
			*c = ' ';
		text_brief(&brief, statement.data, STATEMENT_COLUMNS);
		log_out("            %s\n", brief.data);
	}
	buf_release(&statement);
	buf_release(&brief);
}

void mark_print(const struct mark *mark, const char *reply, size_t len)
{
	mark_print_reply(mark, reply, len);
	log_out("%sGrade: %s", len ? "\n" : "", mark->grade ? grade_name(mark->grade) : "pending");
	if (mark->summary)
		log_out(", %s", mark->summary);
	else if (mark->finding_count && mark->grade != GRADE_FAILED)
		log_out(", %zu of %zu fact%s", mark->facts_found, mark->facts,
			text_plural(mark->facts));
	if (mark->overclaims)
		log_out(", %zu overclaim%s", mark->overclaims, text_plural(mark->overclaims));
	if (!isnan(mark->confidence))
		log_out(", stated confidence %g", mark->confidence);
	log_out("%s\n", mark->doubtful ? " (doubtful: worth reading)" : "");
	for (size_t i = 0; i < mark->finding_count; i++)
		finding_print(&mark->findings[i], reply);
}
