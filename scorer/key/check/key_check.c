#include "scorer/key/check/key_check.h"

#include "core/util/text.h"

#define QUOTE_COLUMNS 90

void audit_release(struct audit *audit)
{
	marker_free(audit->marker);
	audit->marker = NULL;
	arena_release(&audit->arena);
}

void audit_report(struct audit *audit, enum severity severity, const struct entry *entry,
		  const struct doc *node, const char *format, ...)
{
	cJSON *problem = json_add_object(audit->problems, NULL);
	struct buf cause = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&cause, format, args);
	va_end(args);
	if (!node && entry)
		node = entry->node;
	json_add_text(problem, "severity", severity == SEVERITY_FAULT ? "fault" : "warning");
	json_add_text(problem, "question", audit->question->id);
	json_add_text(problem, "key", audit->key ? audit->key->name : NULL);
	json_add(problem, "line",
		 mem_need(node ? cJSON_CreateNumber(node->line) : cJSON_CreateNull()));
	json_add_text(problem, "role", entry ? role_name(entry->role) : NULL);
	json_add_text(problem, "id", entry ? entry->id : NULL);
	json_add_text(problem, "cause", cause.data);
	++*(severity == SEVERITY_FAULT ? &audit->faults : &audit->warnings);
	buf_release(&cause);
}

static int read_text(struct audit *audit, const char *text, struct err *err)
{
	if (!audit->marker)
		audit->marker = marker_new();
	return marker_read(audit->marker, text, strlen(text), err);
}

int audit_mark(struct audit *audit, const char *text, struct mark *mark, struct err *err)
{
	if (read_text(audit, text, err) < 0)
		return -1;
	return marker_mark(audit->marker, audit->key, &audit->arena, mark, err);
}

int audit_try(struct audit *audit, const struct entry *entry, const char *text,
	      struct finding *finding, struct err *err)
{
	if (read_text(audit, text, err) < 0 ||
	    marker_decide(audit->marker, audit->key, entry, &audit->arena, finding, err) < 0)
		return -1;
	return finding->found;
}

const char *audit_quote(struct audit *audit, const char *text, struct span span)
{
	struct buf brief = BUF_INIT;

	text_brief(&brief, arena_memdup(&audit->arena, text + span.start, span.end - span.start),
		   QUOTE_COLUMNS);
	return arena_take(&audit->arena, buf_detach(&brief));
}
