#include "scorer/key/check/key_check.h"

#include "core/util/text.h"

#define QUOTE_COLUMNS 90

void key_check_release(struct key_checker *checker)
{
	marker_free(checker->marker);
	checker->marker = NULL;
	arena_release(&checker->arena);
}

void key_check_report(struct key_checker *checker, enum severity severity,
		      const struct entry *entry, const struct yaml *node, const char *format, ...)
{
	cJSON *problem = json_add_object(checker->problems, NULL);
	struct buf cause = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&cause, format, args);
	va_end(args);
	if (!node && entry)
		node = entry->node;
	json_add_text(problem, "severity", severity == SEVERITY_FAULT ? "fault" : "warning");
	json_add_text(problem, "question", checker->question->id);
	json_add_text(problem, "key", checker->key ? checker->key->name : NULL);
	json_add(problem, "line",
		 mem_need(node ? cJSON_CreateNumber(node->line) : cJSON_CreateNull()));
	json_add_text(problem, "role", entry ? role_name(entry->role) : NULL);
	json_add_text(problem, "id", entry ? entry->id : NULL);
	json_add_text(problem, "cause", cause.data);
	if (severity == SEVERITY_FAULT)
		checker->faults++;
	else
		checker->warnings++;
	buf_release(&cause);
}

struct answer key_check_answer(struct key_checker *checker, const char *text)
{
	struct answer answer;

	if (!checker->marker)
		checker->marker = marker_new();
	answer = answer_of_reply(checker->marker, text, strlen(text));
	answer.study = checker->study;
	answer.question = checker->question;
	answer.unconfined = checker->unconfined;
	return answer;
}

int key_check_mark(struct key_checker *checker, const char *text, struct mark *mark,
		   struct err *err)
{
	struct answer answer = key_check_answer(checker, text);

	return mark_answer(checker->key, &answer, &checker->arena, mark, err);
}

int key_check_try(struct key_checker *checker, const struct entry *entry, const char *text,
		  struct finding *finding, struct err *err)
{
	struct answer answer = key_check_answer(checker, text);

	if (mark_entry(checker->key, entry, &answer, &checker->arena, finding, err) < 0)
		return -1;
	return is_found(finding) ? 1 : 0;
}

const char *key_check_quote(struct key_checker *checker, const char *text, struct span span)
{
	struct buf brief = BUF_INIT;

	text_brief(&brief, arena_memdup(&checker->arena, text + span.start, span.end - span.start),
		   QUOTE_COLUMNS);
	return arena_take(&checker->arena, buf_detach(&brief));
}
