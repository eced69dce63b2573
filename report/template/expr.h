/* expr.h: the expressions of a template, read and evaluated in one pass.
 *
 *     a.b  a["b"]  a[0]  a[b.c]    an unknown name is an error; a member of null is null
 *     "text"  12.5  null  (X)
 *     X | filter  X | filter(X)    report/template/filters.c has the filters
 *     == != < <= > >=   not   and   or
 *
 * `and` and `or` give one of their operands, and look at the second only if they must. */
#ifndef REPORT_TEMPLATE_EXPR_H
#define REPORT_TEMPLATE_EXPR_H

#include "report/template/value.h"

/* A name given by `for`, `set` or a macro's call. */
struct binding {
	const char *name;
	const cJSON *value;
	const struct binding *outer;
};

struct expr {
	const char *at; /* the next character */
	const cJSON *data;
	const struct binding *bindings;
	struct arena *arena; /* for the values that it makes */
	bool dry;            /* only check the syntax: every name reads as null */
	int depth;
};

/* Each of these skips white space, and moves `at` past what it read. */
const cJSON *expr_value(struct expr *expr, struct err *err); /* NULL on a fault */
const char *expr_name(struct expr *expr);                    /* NULL if there is none */
bool expr_take(struct expr *expr, const char *token);
int expr_expect(struct expr *expr, const char *token, struct err *err); /* "" is the end */

#endif
