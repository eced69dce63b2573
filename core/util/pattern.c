#include "core/util/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/buf.h"
#include "core/util/mem.h"

#define MATCH_LIMIT 10000000

struct pattern {
	pcre2_code *code;
	pcre2_match_data *data;
	pcre2_match_context *context;
};

static int fail(int cause, struct err *err)
{
	PCRE2_UCHAR reason[256];

	pcre2_get_error_message(cause, reason, sizeof(reason));
	return err_set(err, ERR_INPUT, "%s", (const char *)reason);
}

/* PCRE2 10.43 began to read {,n} and { m, n } as counts. They are spelt here so that all do. */
static void respell_counts(struct buf *out, const char *source)
{
	for (size_t len; *source; source += len) {
		size_t inside = strspn(source + 1, "0123456789, ");
		const char *stop = strncmp(source, "\\Q", 2) == 0 ? strstr(source, "\\E") : NULL;

		len = stop ? (size_t)(stop - source) : *source == '\\' && source[1] ? 2 : 1;
		if (*source != '{' || source[inside + 1] != '}' ||
		    strspn(source + 1, ", ") == inside) {
			buf_add(out, source, len);
			continue;
		}
		len = inside + 1;
		buf_adds(out, source[1 + strspn(source + 1, " ")] == ',' ? "{0" : "{");
		for (size_t i = 1; i < len; i++)
			buf_add(out, source + i, source[i] != ' ');
	}
}

const char *pattern_library_version(void)
{
	static _Thread_local char version[64];

	pcre2_config(PCRE2_CONFIG_VERSION, version);
	version[strcspn(version, " ")] = '\0';
	return version;
}

struct pattern *pattern_new(const char *source, unsigned flags, struct err *err)
{
	uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF |
			   PCRE2_NEVER_BACKSLASH_C |
			   (flags & PATTERN_CASELESS ? PCRE2_CASELESS : 0) |
			   (flags & PATTERN_MULTILINE ? PCRE2_MULTILINE : 0) |
			   (flags & PATTERN_WHOLE ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);
	struct pattern *pattern;
	PCRE2_SIZE at;
	int cause;
	struct buf spelt = BUF_INIT;
	pcre2_code *code;

	respell_counts(&spelt, source);
	code = pcre2_compile((PCRE2_SPTR)spelt.data, spelt.len, options, &cause, &at, NULL);
	buf_release(&spelt);
	if (!code) {
		fail(cause, err);
		err_wrap(err, "bad pattern '%.200s' at offset %zu", source, (size_t)at);
		return NULL;
	}
	pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* without JIT it is only slower */
	pattern = xmalloc(sizeof(*pattern));
	pattern->code = code;
	pattern->data = mem_need(pcre2_match_data_create_from_pattern(code, NULL));
	pattern->context = mem_need(pcre2_match_context_create(NULL));
	pcre2_set_match_limit(pattern->context, MATCH_LIMIT);
	pcre2_set_heap_limit(pattern->context, 64 * 1024);
	return pattern;
}

void pattern_free(struct pattern *pattern)
{
	if (!pattern)
		return;
	pcre2_match_context_free(pattern->context);
	pcre2_match_data_free(pattern->data);
	pcre2_code_free(pattern->code);
	free(pattern);
}

static bool group(const struct pattern *pattern, size_t number, struct span *span)
{
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->data) + 2 * number;

	*span = (struct span){ ends[0], ends[1] };
	return ends[0] != PCRE2_UNSET;
}

int pattern_find(struct pattern *pattern, const char *text, size_t len, size_t from,
		 struct span *match, struct err *err)
{
	int rc = pcre2_match(pattern->code, (PCRE2_SPTR)text, len, from, 0, pattern->data,
			     pattern->context);

	if (rc == PCRE2_ERROR_JIT_STACKLIMIT)
		rc = pcre2_match(pattern->code, (PCRE2_SPTR)text, len, from, PCRE2_NO_JIT,
				 pattern->data, pattern->context);
	if (rc == PCRE2_ERROR_NOMATCH)
		return 0;
	if (rc < 0)
		return fail(rc, err);
	if (match)
		group(pattern, 0, match);
	return 1;
}

bool pattern_group(const struct pattern *pattern, const char *name, struct span *span)
{
	int number = pcre2_substring_number_from_name(pattern->code, (PCRE2_SPTR)name);

	return number > 0 && group(pattern, (size_t)number, span);
}

int pattern_test(const char *source, unsigned flags, const char *text, size_t len, struct err *err)
{
	struct pattern *pattern = pattern_new(source, flags, err);
	int rc = pattern ? pattern_find(pattern, text, len, 0, NULL, err) : -1;

	pattern_free(pattern);
	return rc;
}
