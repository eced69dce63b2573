#include "core/util/json.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"

/* The value of a \uXXXX escape at `text`, which is terminated, or -1. */
static long escape_at(const char *text)
{
	char digits[5] = { 0 };

	if (text[0] != '\\' || text[1] != 'u')
		return -1;
	for (int i = 0; i < 4; i++) {
		if (!isxdigit((unsigned char)text[2 + i]))
			return -1;
		digits[i] = text[2 + i];
	}
	return strtol(digits, NULL, 16);
}

/* Turns \u0000, and a surrogate without its partner, into \ufffd. */
static void mend_escapes(char *text)
{
	for (text = strchr(text, '\\'); text && text[1]; text = strchr(text, '\\')) {
		long code = escape_at(text);

		if (code < 0) {
			text += 2;
		} else if ((code & 0xFC00) == 0xD800 && (escape_at(text + 6) & ~0x3FFL) == 0xDC00) {
			text += 12;
		} else {
			if (code == 0 || (code & 0xF800) == 0xD800) {
				memset(text + 2, 'f', 3);
				text[5] = 'd';
			}
			text += 6;
		}
	}
}

cJSON *json_parse(const char *text, size_t len)
{
	struct buf clean = BUF_INIT;
	cJSON *value;

	text_clean(&clean, text, len);
	mend_escapes(clean.data);
	value = cJSON_ParseWithLengthOpts(clean.data, clean.len + 1, NULL, true);
	buf_release(&clean);
	return value;
}

/* The next number of a valid text, which cJSON keeps in the same order. */
static const char *next_number(const char *at)
{
	for (; *at != '-' && !isdigit((unsigned char)*at); at++)
		if (*at == '"')
			for (at++; *at != '"'; at++)
				at += *at == '\\';
	return at;
}

static const char *keep_numbers(cJSON *value, const char *at)
{
	size_t len;

	for (cJSON *item = value->child; item; item = item->next)
		at = keep_numbers(item, at);
	if (!cJSON_IsNumber(value))
		return at;
	at = next_number(at);
	len = strspn(at, "0123456789+-.eE");
	if (len > DBL_DIG || (at[len - 1] == '0' && memchr(at, '.', len))) {
		value->type = cJSON_Raw;
		value->valuestring = xmemdup(at, len);
	}
	return at + len;
}

cJSON *json_parse_exact(const char *text, size_t len)
{
	cJSON *value = json_parse(text, len);

	if (value)
		keep_numbers(value, text);
	return value;
}

cJSON *json_load(const char *path)
{
	struct buf text = BUF_INIT;
	cJSON *value = NULL;
	struct err ignored;

	if (fs_read(path, 64 * MIB, &text, &ignored) == 0)
		value = json_parse(text.data, text.len);
	buf_release(&text);
	return value;
}

int json_save(const char *path, const cJSON *value, struct err *err)
{
	struct buf text = BUF_INIT;
	int rc;

	json_print_pretty(&text, value);
	buf_addc(&text, '\n');
	rc = fs_write(path, text.data, text.len, err);
	buf_release(&text);
	return rc;
}

const cJSON *json_get(const cJSON *object, const char *name)
{
	return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

const char *json_text(const cJSON *object, const char *name)
{
	return cJSON_GetStringValue(json_get(object, name));
}

const char *json_text_or(const cJSON *object, const char *name, const char *otherwise)
{
	const char *text = json_text(object, name);

	return text ? text : otherwise;
}

double json_number(const cJSON *object, const char *name)
{
	const cJSON *item = json_get(object, name);

	return (cJSON_IsNumber(item) || cJSON_IsRaw(item)) && isfinite(item->valuedouble)
		       ? item->valuedouble
		       : NAN;
}

bool json_true(const cJSON *object, const char *name)
{
	return cJSON_IsTrue(json_get(object, name));
}

bool json_is(const cJSON *object, const char *name, const char *expected)
{
	return text_same(json_text(object, name), expected);
}

bool json_list_has(const cJSON *array, const char *text)
{
	const cJSON *item;

	cJSON_ArrayForEach (item, array)
		if (cJSON_IsString(item) && text_same(item->valuestring, text))
			return true;
	return false;
}

cJSON *json_add(cJSON *parent, const char *name, cJSON *item)
{
	struct buf clean = BUF_INIT;

	if (name) {
		text_clean(&clean, name, strlen(name));
		cJSON_AddItemToObject(parent, clean.data, mem_need(item));
		buf_release(&clean);
	} else {
		cJSON_AddItemToArray(parent, mem_need(item));
	}
	return item;
}

cJSON *json_add_object(cJSON *parent, const char *name)
{
	return json_add(parent, name, cJSON_CreateObject());
}

cJSON *json_add_array(cJSON *parent, const char *name)
{
	return json_add(parent, name, cJSON_CreateArray());
}

cJSON *json_member(cJSON *object, const char *name)
{
	cJSON *found = cJSON_GetObjectItemCaseSensitive(object, name);

	return found ? found : json_add_object(object, name);
}

void json_add_text(cJSON *parent, const char *name, const char *text)
{
	struct buf clean = BUF_INIT;

	if (text)
		text_clean(&clean, text, strlen(text));
	json_add(parent, name, text ? cJSON_CreateString(clean.data) : cJSON_CreateNull());
	buf_release(&clean);
}

void json_add_number(cJSON *parent, const char *name, double value)
{
	json_add(parent, name, isfinite(value) ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

void json_add_count(cJSON *parent, const char *name, size_t value)
{
	json_add_number(parent, name, (double)value);
}

void json_add_bool(cJSON *parent, const char *name, bool value)
{
	json_add(parent, name, cJSON_CreateBool(value));
}

void json_add_list(cJSON *parent, const char *name, const char *const *list)
{
	cJSON *array = json_add_array(parent, name);

	for (; list && *list; list++)
		json_add_text(array, NULL, *list);
}

static void add_printed(struct buf *out, char *text)
{
	buf_adds(out, mem_need(text));
	cJSON_free(text);
}

void json_print(struct buf *out, const cJSON *value)
{
	add_printed(out, cJSON_PrintUnformatted(value));
}

void json_print_pretty(struct buf *out, const cJSON *value)
{
	add_printed(out, cJSON_Print(value));
}
