/* js_pattern.h: JavaScript's regular expressions, rewritten so that they mean the same to PCRE2. */
#ifndef CORE_UTIL_JS_PATTERN_H
#define CORE_UTIL_JS_PATTERN_H

#include "core/util/pattern.h"

/* `flags` is as in JavaScript, or NULL. A pattern that JavaScript would refuse is ERR_INPUT. One
 * whose meaning PCRE2 cannot be given is ERR_MISSING. */
struct pattern *js_pattern_new(const char *source, const char *flags, struct err *err);

#endif
