/* Each line of the input is PATTERN, a tab, and SUBJECT, in UTF-8. In SUBJECT, \n, \\ and \xHH
 * stand for a newline, a backslash and a byte. Prints the byte offsets of the first match and of
 * its groups, or an error. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "oniguruma.h"

static UChar input[1 << 16];

static UChar *unescape(UChar *from, const UChar *end)
{
	UChar *to = from;

	while (from < end) {
		UChar c = *from++;

		if (c == '\\' && from < end) {
			if (*from == 'n' || *from == '\\') {
				c = *from++ == 'n' ? '\n' : '\\';
			} else if (*from == 'x' && end - from > 2 && isxdigit(from[1]) &&
				   isxdigit(from[2])) {
				char digits[] = { (char)from[1], (char)from[2], 0 };

				c = (UChar)strtol(digits, NULL, 16);
				from += 3;
			}
		}
		*to++ = c;
	}
	return to;
}

static void print_error(int code, OnigErrorInfo *info)
{
	UChar message[ONIG_MAX_ERROR_MESSAGE_LEN];

	onig_error_code_to_str(message, code, info);
	printf("error: %s\n", (char *)message);
}

static void search(regex_t *regex, const UChar *subject, const UChar *end)
{
	OnigRegion *region = onig_region_new();
	OnigErrorInfo info = { .enc = ONIG_ENCODING_UTF8 };
	int result = onig_search(regex, subject, end, subject, end, region, ONIG_OPTION_NONE);

	if (result >= 0) {
		for (int i = 0; i < region->num_regs; i++)
			printf("(%d,%d)", region->beg[i], region->end[i]);
		putchar('\n');
	} else if (result == ONIG_MISMATCH) {
		puts("no match");
	} else {
		print_error(result, &info);
	}
	onig_region_free(region, 1);
}

static void run(UChar *line, UChar *end)
{
	UChar *tab = memchr(line, '\t', (size_t)(end - line));
	OnigErrorInfo info = { .enc = ONIG_ENCODING_UTF8 };
	regex_t *regex;
	int result;

	if (!tab) {
		puts("error: no tab");
		return;
	}
	end = unescape(tab + 1, end);
	if (!onigenc_is_valid_mbc_string(ONIG_ENCODING_UTF8, line, end)) {
		puts("error: not UTF-8");
		return;
	}
	result = onig_new(&regex, line, tab, ONIG_OPTION_NONE, ONIG_ENCODING_UTF8,
			  ONIG_SYNTAX_ONIGURUMA, &info);
	if (result != ONIG_NORMAL) {
		print_error(result, &info);
		return;
	}
	search(regex, tab + 1, end);
	onig_free(regex);
}

int main(void)
{
	OnigEncoding encoding = ONIG_ENCODING_UTF8;
	UChar *end = input + fread(input, 1, sizeof(input) - 8, stdin);

	onig_initialize(&encoding, 1);
	onig_set_retry_limit_in_search(1000000);
	onig_set_subexp_call_limit_in_search(100000);
	onig_set_match_stack_limit_size(1000000);
	for (UChar *line = input; line < end;) {
		UChar *stop = memchr(line, '\n', (size_t)(end - line));

		if (!stop)
			stop = end;
		run(line, stop);
		line = stop + 1;
	}
	return 0;
}
