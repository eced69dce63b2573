#include "report/template/value.h"

#include <math.h>

#include "core/util/text.h"

const cJSON value_null = { .type = cJSON_NULL };

const cJSON *value_bool(bool truth)
{
	static const cJSON yes = { .type = cJSON_True }, no = { .type = cJSON_False };

	return truth ? &yes : &no;
}

const cJSON *value_number(struct arena *arena, double number)
{
	cJSON *value = arena_alloc(arena, 1, sizeof(*value));

	value->type = isfinite(number) ? cJSON_Number : cJSON_NULL;
	value->valuedouble = number;
	return value;
}

const cJSON *value_text(struct arena *arena, const char *text)
{
	cJSON *value = arena_alloc(arena, 1, sizeof(*value));

	value->type = text ? cJSON_String : cJSON_NULL;
	value->valuestring = (char *)text;
	return value;
}

bool value_true(const cJSON *value)
{
	if (cJSON_IsNumber(value))
		return value->valuedouble != 0;
	if (cJSON_IsString(value))
		return !text_same(value->valuestring, "");
	return cJSON_IsTrue(value) || value->child;
}
