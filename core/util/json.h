/* json.h: reading and building JSON, on top of cJSON. The getters take NULL, match names by case
 * and never fail, so they can be chained; what the adders store is always valid UTF-8. */
#ifndef CORE_UTIL_JSON_H
#define CORE_UTIL_JSON_H

#include <cjson/cJSON.h>
#include <stdbool.h>

#include "core/util/buf.h"

/* One whole JSON value, or NULL. NULs, lone surrogates and invalid bytes, escaped or not, read as
 * U+FFFD, so that no string is cut short and every string is valid UTF-8. */
cJSON *json_parse(const char *text, size_t len);

/* The same, for JSON that is passed on: a number that a double would change is printed again as it
 * was written. Such a number is no cJSON_IsNumber, though json_number reads it. */
cJSON *json_parse_exact(const char *text, size_t len);

/* The value in a file, or NULL if there is no such file or it is not JSON. */
cJSON *json_load(const char *path);

/* Writes the value to a file, indented, as fs_write does. */
int json_save(const char *path, const cJSON *value, struct err *err);

const cJSON *json_get(const cJSON *object, const char *name);
const char *json_text(const cJSON *object, const char *name); /* or NULL */
const char *json_text_or(const cJSON *object, const char *name, const char *otherwise);
double json_number(const cJSON *object, const char *name);                 /* or NAN */
bool json_true(const cJSON *object, const char *name);                     /* only for true */
bool json_is(const cJSON *object, const char *name, const char *expected); /* that string */
bool json_list_has(const cJSON *array, const char *text);

/* Adds a member, or with a NULL name an array's item. Returns `item`, now owned by `parent`. */
cJSON *json_add(cJSON *parent, const char *name, cJSON *item);
cJSON *json_add_object(cJSON *parent, const char *name);
cJSON *json_add_array(cJSON *parent, const char *name);
cJSON *json_member(cJSON *object, const char *name); /* an object, added if there is none */
void json_add_text(cJSON *parent, const char *name, const char *text); /* NULL is null; cleaned */
void json_add_number(cJSON *parent, const char *name, double value);   /* NAN is null */
void json_add_count(cJSON *parent, const char *name, size_t value);
void json_add_bool(cJSON *parent, const char *name, bool value);
void json_add_list(cJSON *parent, const char *name, const char *const *list);

/* Appends the value on one line, or indented. */
void json_print(struct buf *out, const cJSON *value);
void json_print_pretty(struct buf *out, const cJSON *value);

#endif
