#include "report/template/expr.h"

#include <stdint.h>

#include "core/util/strvec.h"
#include "core/util/text.h"
#include "report/template/filters.h"

#define MAX_DEPTH 32
#define DIGITS "0123456789"

/* There is no subtraction, so a name may hold a hyphen, as set-ups' names often do. */
static bool in_name(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
	       c == '_' || c == '-' || (unsigned char)c >= 0x80;
}

static void skip_space(struct expr *expr)
{
	expr->at += strspn(expr->at, " \t\n");
}

const char *expr_name(struct expr *expr)
{
	const char *start;

	skip_space(expr);
	for (start = expr->at; in_name(*expr->at);)
		expr->at++;
	if (expr->at == start)
		return NULL;
	return arena_memdup(expr->arena, start, (size_t)(expr->at - start));
}

bool expr_take(struct expr *expr, const char *token)
{
	size_t len = strlen(token);

	skip_space(expr);
	if (!text_starts(expr->at, token) || (in_name(token[0]) && in_name(expr->at[len])))
		return false;
	expr->at += len;
	return true;
}

static const cJSON *expected(const struct expr *expr, const char *what, struct err *err)
{
	if (*expr->at)
		(void)err_set(err, ERR_INPUT, "expected %s before '%s'", what, expr->at);
	else
		(void)err_set(err, ERR_INPUT, "expected %s at the end of the tag", what);
	return NULL;
}

int expr_expect(struct expr *expr, const char *token, struct err *err)
{
	if (expr_take(expr, token) && (*token || !*expr->at))
		return 0;
	expected(expr, *token ? arena_format(expr->arena, "'%s'", token) : "the tag to end", err);
	return -1;
}

static const cJSON *unknown(const cJSON *parent, const struct binding *bindings, const char *name,
			    const char *within, struct err *err)
{
	struct strvec names = STRVEC_INIT;
	const cJSON *member;

	for (; bindings; bindings = bindings->outer)
		strvec_push(&names, bindings->name);
	if (cJSON_IsObject(parent))
		cJSON_ArrayForEach (member, parent)
			strvec_push(&names, member->string);
	if (names.n)
		(void)err_set(err, ERR_INPUT, "unknown name '%s'%s; the nearest is '%s'", name,
			      within, text_nearest(name, names.v));
	else
		(void)err_set(err, ERR_INPUT, "unknown name '%s'%s", name, within);
	strvec_release(&names);
	return NULL;
}

static const cJSON *look_up(const struct expr *expr, const char *name, struct err *err)
{
	const cJSON *value;

	if (expr->dry || text_same(name, "null"))
		return &value_null;
	for (const struct binding *bound = expr->bindings; bound; bound = bound->outer)
		if (text_same(bound->name, name))
			return bound->value;
	value = json_get(expr->data, name);
	return value ? value : unknown(expr->data, expr->bindings, name, "", err);
}

static const cJSON *read_text(struct expr *expr, struct err *err)
{
	const char *start = expr->at + 1, *end = strchr(start, *expr->at);

	if (!end) {
		(void)err_set(err, ERR_INPUT, "the text %s has no closing quote", expr->at);
		return NULL;
	}
	expr->at = end + 1;
	return value_text(expr->arena, arena_memdup(expr->arena, start, (size_t)(end - start)));
}

static const cJSON *read_atom(struct expr *expr, struct err *err)
{
	const char *name;
	const cJSON *value;
	char *end;

	if (expr_take(expr, "(")) {
		value = expr_value(expr, err);
		return value && expr_expect(expr, ")", err) == 0 ? value : NULL;
	}
	if (*expr->at == '"' || *expr->at == '\'')
		return read_text(expr, err);
	if (strspn(*expr->at == '-' ? expr->at + 1 : expr->at, DIGITS) > 0) {
		value = value_number(expr->arena, strtod(expr->at, &end));
		expr->at = end;
		return value;
	}
	name = expr_name(expr);
	return name ? look_up(expr, name, err) : expected(expr, "a name or a value", err);
}

/* What follows a dot, or stands in brackets. */
static const cJSON *read_key(struct expr *expr, struct err *err)
{
	const cJSON *key;
	const char *name;

	if (*expr->at++ == '.') {
		name = expr_name(expr);
		return name ? value_text(expr->arena, name) : expected(expr, "a name", err);
	}
	key = expr_value(expr, err);
	return key && expr_expect(expr, "]", err) == 0 ? key : NULL;
}

static const cJSON *member_of(const cJSON *parent, const cJSON *key)
{
	if (cJSON_IsNull(parent) || cJSON_IsNull(key))
		return &value_null;
	if (cJSON_IsString(key))
		return cJSON_IsObject(parent) ? json_get(parent, key->valuestring) : NULL;
	if (cJSON_IsNumber(key) && key->valuedouble >= 0 && key->valuedouble < INT32_MAX)
		return cJSON_GetArrayItem(parent, (int)key->valuedouble);
	return NULL;
}

static const cJSON *read_path(struct expr *expr, struct err *err)
{
	const char *start = expr->at + strspn(expr->at, " \t\n");
	const cJSON *value = read_atom(expr, err);

	while (value && (*expr->at == '.' || *expr->at == '[')) {
		const cJSON *parent = value, *key;
		int len = (int)(expr->at - start);

		key = read_key(expr, err);
		if (!key)
			return NULL;
		value = member_of(parent, key);
		if (!value)
			return unknown(parent, NULL,
				       cJSON_IsString(key)
					       ? key->valuestring
					       : arena_format(expr->arena, "%g", key->valuedouble),
				       arena_format(expr->arena, " in %.*s", len, start), err);
	}
	return value;
}

static const cJSON *read_filtered(struct expr *expr, struct err *err)
{
	const cJSON *value = read_path(expr, err);

	while (value && expr_take(expr, "|")) {
		const char *name = expr_name(expr);
		const cJSON *argument = NULL;

		if (!name)
			return expected(expr, "a filter", err);
		if (expr_take(expr, "(")) {
			argument = expr_value(expr, err);
			if (!argument || expr_expect(expr, ")", err) < 0)
				return NULL;
		}
		value = filter_apply(expr->arena, name, expr->dry ? &value_null : value, argument,
				     err);
	}
	return value;
}

/* '<', '=' or '>', or '!' for values that have no order. */
static char order_of(const cJSON *a, const cJSON *b)
{
	if (!cJSON_IsNumber(a) || !cJSON_IsNumber(b))
		return cJSON_Compare(a, b, true) ? '=' : '!';
	if (a->valuedouble == b->valuedouble)
		return '=';
	return a->valuedouble < b->valuedouble ? '<' : '>';
}

static const cJSON *read_comparison(struct expr *expr, struct err *err)
{
	static const struct {
		const char *token, *orders;
	} operators[] = { { "==", "=" },  { "!=", "<>!" }, { "<=", "<=" },
			  { ">=", ">=" }, { "<", "<" },    { ">", ">" } };
	const cJSON *left = read_filtered(expr, err), *right;

	for (size_t i = 0; left && i < COUNT(operators); i++) {
		if (!expr_take(expr, operators[i].token))
			continue;
		right = read_filtered(expr, err);
		return right ? value_bool(strchr(operators[i].orders, order_of(left, right)))
			     : NULL;
	}
	return left;
}

static const cJSON *read_not(struct expr *expr, struct err *err)
{
	bool negated = expr_take(expr, "not");
	const cJSON *value = read_comparison(expr, err);

	return value && negated ? value_bool(!value_true(value)) : value;
}

/* Operands joined by `word`, of which the first whose truth is `decisive` is the result. */
static const cJSON *read_chain(struct expr *expr, const char *word, bool decisive,
			       const cJSON *(*read)(struct expr *, struct err *), struct err *err)
{
	const cJSON *value = read(expr, err);
	bool was_dry = expr->dry;

	while (value && expr_take(expr, word)) {
		bool decided = value_true(value) == decisive;
		const cJSON *next;

		expr->dry = was_dry || decided;
		next = read(expr, err);
		if (!next || !decided)
			value = next;
	}
	expr->dry = was_dry;
	return value;
}

static const cJSON *read_and(struct expr *expr, struct err *err)
{
	return read_chain(expr, "and", false, read_not, err);
}

const cJSON *expr_value(struct expr *expr, struct err *err)
{
	const cJSON *value = NULL;

	if (expr->depth++ < MAX_DEPTH)
		value = read_chain(expr, "or", true, read_and, err);
	else
		(void)err_set(err, ERR_INPUT, "brackets are nested more than %d deep", MAX_DEPTH);
	expr->depth--;
	return value;
}
