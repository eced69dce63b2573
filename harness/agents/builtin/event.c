#include "harness/agents/builtin/event.h"

#include <stdio.h>

void halt_set(struct halt *halt, const char *field, const char *value, const char *format, ...)
{
	va_list args;

	halt->field = field;
	halt->value = value;
	va_start(args, format);
	vsnprintf(halt->text, sizeof(halt->text), format, args);
	va_end(args);
}

cJSON *event_new(const char *type, const char *subtype)
{
	cJSON *event = mem_need(cJSON_CreateObject());

	json_add_text(event, "type", type);
	if (subtype)
		json_add_text(event, "subtype", subtype);
	return event;
}

void event_emit(cJSON *event)
{
	struct buf line = BUF_INIT;

	json_print(&line, event);
	puts(line.data);
	fflush(stdout);
	buf_release(&line);
	cJSON_Delete(event);
}
