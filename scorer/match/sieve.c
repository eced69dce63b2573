#include "scorer/match/sieve.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/mem.h"

struct sieve {
	pcre2_code *code;
	pcre2_match_data *data;
};

size_t ascii_end(const char *text, size_t at, size_t end)
{
	for (uint64_t bytes; at + sizeof(bytes) <= end; at += sizeof(bytes)) {
		memcpy(&bytes, text + at, sizeof(bytes));
		if (bytes & UINT64_MAX / 255 * 0x80)
			break;
	}
	while (at < end && !(text[at] & 0x80))
		at++;
	return at;
}

struct sieve *sieve_new(const char *source)
{
	size_t len = strlen(source);
	struct sieve *sieve;
	pcre2_code *code;
	PCRE2_SIZE at;
	int cause;

	/* [[:upper:]] and [[:lower:]] heed case only with Unicode. */
	if (ascii_end(source, 0, len) < len || strstr(source, "er:]"))
		return NULL;
	code = pcre2_compile((PCRE2_SPTR)source, len, PCRE2_CASELESS | PCRE2_MULTILINE, &cause, &at,
			     NULL);
	if (!code || pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) != 0) {
		pcre2_code_free(code);
		return NULL;
	}
	sieve = xmalloc(sizeof(*sieve));
	*sieve = (struct sieve){ code, mem_need(pcre2_match_data_create(1, NULL)) };
	return sieve;
}

void sieve_free(struct sieve *sieve)
{
	if (!sieve)
		return;
	pcre2_match_data_free(sieve->data);
	pcre2_code_free(sieve->code);
	free(sieve);
}

int sieve_find(struct sieve *sieve, const char *text, struct span range, size_t *start)
{
	int rc = pcre2_match(sieve->code, (PCRE2_SPTR)text + range.start, range.end - range.start,
			     0, 0, sieve->data, NULL);

	if (rc < 0)
		return rc == PCRE2_ERROR_NOMATCH ? 0 : -1;
	*start = range.start + pcre2_get_ovector_pointer(sieve->data)[0];
	return 1;
}
