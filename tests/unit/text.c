#include "tests/unit/unit.h"

#include <stdlib.h>

#include "core/study/slots.h"
#include "core/util/json.h"
#include "core/util/text.h"

static void expect(struct buf *got, const char *wanted)
{
	assert_string_equal(got->data, wanted);
	buf_release(got);
}

TEST(test_text__bad_bytes_become_replacements)
{
	static const char bytes[] = "a\0b\xC0\x80\xED\xA0\x80é\xF0\x9F";
	struct buf out = BUF_INIT;

	text_clean(&out, bytes, sizeof(bytes) - 1);
	expect(&out, "a\uFFFDb\uFFFD\uFFFD\uFFFD\uFFFD\uFFFDé\uFFFD\uFFFD");
}

TEST(test_text__utf16_reads_with_surrogates_and_crlf)
{
	static const char bytes[] = "\xFF\xFE"
				    "a\0\r\0\n\0\x3D\xD8\x00\xDE";
	struct buf text = BUF_INIT;
	struct err err;

	buf_add(&text, bytes, sizeof(bytes) - 1);
	assert_ok(text_decode(&text, "x", &err), err);
	expect(&text, "a\n😀");
}

static void expect_refusal(const char *bytes, size_t len, const char *message)
{
	struct buf text = BUF_INIT;
	struct err err;

	buf_add(&text, bytes, len);
	assert_int_equal(text_decode(&text, "x", &err), -1);
	assert_int_equal(err.code, ERR_INPUT);
	assert_contains(err.msg, message);
	assert_contains(err.msg, "save the file as UTF-8");
	buf_release(&text);
}

TEST(test_text__no_encoding_is_guessed)
{
	expect_refusal("a\r\nb\rcaf\x8E", 9, "x:3: byte 0x8E");     /* Mac Roman */
	expect_refusal("a\0b\0c\0", 6, "x:1: byte 0x00");           /* UTF-16 without its mark */
	expect_refusal("\xFF\xFE\0\0z\0\0\0", 8, "x:1: byte 0x00"); /* UTF-32 */
	expect_refusal("\xFE\xFF\0\n\xD8\x3D\0z", 8, "x:2: this is not valid UTF-16");
	expect_refusal("\xFF\xFEz\0z", 5, "x:1: this is not valid UTF-16");
}

TEST(test_text__width_is_what_a_terminal_shows)
{
	assert_int_equal(text_width("✅"), 2);
	assert_int_equal(text_width("e\u0301"), 1);
	assert_int_equal(text_width("日本"), 4);
}

TEST(test_text__safe_spells_out_what_steers_a_terminal)
{
	struct buf in = BUF_INIT, out = BUF_INIT;

	buf_adds(&in, "\033[2J\r\xC2\x9B\t\n");
	text_add_char(&in, 0x202E);
	text_safe(&out, in.data, in.len);
	expect(&out, "\\x1b[2J\\x0d\\x9b\t\n\\u202e");
	buf_release(&in);
}

TEST(test_text__brief_counts_columns)
{
	struct buf out = BUF_INIT;

	text_brief(&out, "日本語\n日本語", 10);
	expect(&out, "日本語 ...");
}

TEST(test_text__shell_words_are_quoted_only_when_needed)
{
	struct buf out = BUF_INIT;

	for (const char *const *word = LIST("--jobs=2", "", "it's $x"); *word; word++)
		text_shell_word(&out, *word);
	expect(&out, "--jobs=2'''it'\\''s $x'");
}

TEST(test_json__no_string_is_cut_and_no_tail_is_ignored)
{
	static const char good[] = "{\"a\": \"x\\u0000y\\ud83d\\ud83d\\ude00\\\\u0000\"}";
	cJSON *value = json_parse(good, strlen(good));

	assert_string_equal(json_text_or(value, "a", ""), "x\uFFFDy\uFFFD😀\\u0000");
	assert_null(json_get(value, "A"));
	assert_null(json_parse("{} x", 4));
	cJSON_Delete(value);
}

TEST(test_expand__values_are_not_expanded_again)
{
	struct buf out = BUF_INIT;
	struct err err;

	setenv("EXPAND_TEST", "{a}", 1);
	assert_ok(expand_all(&out, "{a} {b} ${EXPAND_TEST} $${X}", LIST("a", "${HOME}"), &err),
		  err);
	expect(&out, "${HOME} {b} {a} ${X}");
	assert_int_equal(expand_all(&out, "${EXPAND_UNSET}", NULL, &err), -1);
	assert_int_equal(err.code, ERR_MISSING);
}
