#include <math.h>

#include "core/util/csv.h"
#include "core/util/strvec.h"
#include "tests/unit/unit.h"

static struct csv csv;
static struct err err;

static int parse_bytes(const char *bytes, size_t len)
{
	csv_release(&csv);
	return csv_parse(&csv, "x.csv", bytes, len, LIST("name", "cost_usd"), &err);
}

static int parse(const char *text)
{
	return parse_bytes(text, strlen(text));
}

static double first_cost(const char *text)
{
	double value;

	assert_ok(parse(text), err);
	return csv_number(&csv.rows[0], "cost_usd", &value, &err) < 0 ? -1 : value;
}

static void assert_refused(const char *text, const char *message)
{
	assert_int_equal(parse(text), -1);
	assert_int_equal(err.code, ERR_INPUT);
	assert_contains(err.msg, message);
}

TEST(test_csv__every_dialect_reads_alike)
{
	const char *untidy = "Runs, \"of\" May\n\n,name,cost_usd,,\n,,,,\n"
			     ", Zoë\xC2\xA0, $0.50,,\n,name,cost_usd\n";
	const char *const *files = LIST(
		"name,cost_usd\nZoë,0.5", "\xEF\xBB\xBFName;Cost (USD)\r\nZoë;0,5\r\n",
		"cost_usd\tNAME\r.5\t\"Zoë\"\r", "sep=|\nname|cost-usd\nZoë|5E-1\n\x1A", untidy);

	for (; *files; files++) {
		assert_true(first_cost(*files) == 0.5);
		assert_int_equal(csv.count, 1);
		assert_string_equal(csv_text(&csv.rows[0], "name"), "Zoë");
	}
}

TEST(test_csv__utf16_is_read)
{
	static const char text[] = "name\tcost_usd\r\nx\t2\r\n";
	char bytes[2 * sizeof(text)] = "\xFF\xFE";

	for (size_t i = 0; text[i]; i++)
		bytes[2 + 2 * i] = text[i];
	assert_ok(parse_bytes(bytes, sizeof(bytes)), err);
	assert_string_equal(csv_text(&csv.rows[0], "cost_usd"), "2");
}

TEST(test_csv__a_row_knows_its_line_past_quoted_line_ends)
{
	assert_ok(parse("name,cost_usd\n\"a\n\"\"b\"\"\",1\n\nc"), err);
	assert_string_equal(csv_text(&csv.rows[0], "name"), "a\n\"b\"");
	assert_int_equal(csv.rows[1].line, 5);
	assert_true(csv_blank(&csv.rows[1], "cost_usd") && csv_blank(&csv.rows[1], "absent"));
}

TEST(test_csv__numbers_take_any_spelling)
{
	assert_true(first_cost("name;cost_usd\na;1.234,5") == 1234.5);
	assert_true(first_cost("name;cost_usd\na;1,234.5") == 1234.5);
	assert_true(first_cost("name;cost_usd\na;1 234 567") == 1234567);
	assert_true(first_cost("name;cost_usd\na;1.234.567") == 1234567);
	assert_true(first_cost("name;cost_usd\na;50%") == 0.5);
	assert_true(isnan(first_cost("name;cost_usd\na;N/A")));
	assert_true(first_cost("name;cost_usd\na;1.2.3") == -1);
	assert_true(first_cost("name;cost_usd\na;inf") == -1);
	assert_contains(err.msg, "x.csv:2: 'cost_usd' must be a number, not 'inf'");
}

TEST(test_csv__the_file_settles_a_number_that_reads_both_ways)
{
	assert_true(first_cost("name;cost_usd\na;1,250\nb;0,5") == 1.25);
	assert_true(first_cost("name;cost_usd\na;1,250\nb;0.5") == 1250);
	assert_true(first_cost("name;cost_usd\na;1.250") == 1.25);
	assert_true(first_cost("name;cost_usd\na;1,250") == -1);
	assert_contains(err.msg, "could be thousands or decimals");
}

TEST(test_csv__faults_name_line_and_cause)
{
	assert_refused("", "x.csv:1: the file is empty");
	assert_refused("title\nname;price\n", "x.csv:2: the header lacks the column 'cost_usd'");
	assert_refused("name,cost_usd,Name\n", "x.csv:1: the column 'Name' is repeated");
	assert_refused("name,cost_usd\na,1\n\"b,2\n", "x.csv:3: a quote opens here");
	assert_refused("name,cost_usd\n\"a\"b,1\n", "x.csv:2: text follows a closing quote");
	assert_refused("name,cost_usd\na,0,5\n", "x.csv:2: this row has 3 cells and the header 2");
	assert_refused("name,cost_usd\nZo\xEB,1", "x.csv:2: byte 0xEB is not UTF-8");
	assert_refused("PK\3\4", "save its sheet as CSV");
}

TEST(test_csv__written_text_is_never_a_formula_and_comes_back)
{
	const char *const *texts =
		LIST("=1+1", "+x", "- item", "@SUM(A1)", "'=already", "＝1", "it's", "a,\"b\"\nc");

	for (; *texts; texts++) {
		struct buf out = BUF_INIT;
		const char *row;

		csv_add_header(&out, LIST("name", "cost_usd"));
		csv_add_text(&out, *texts);
		csv_add_number(&out, -0.25);
		csv_end_row(&out);
		row = strchr(out.data, '\n') + 1;
		assert_null(strchr("=+-@\xEF", row[*row == '"']));
		assert_true(first_cost(out.data) == -0.25);
		assert_string_equal(csv_text(&csv.rows[0], "name"), *texts);
		buf_release(&out);
	}
}

TEST(test_csv__space_does_not_hide_a_formula)
{
	struct buf out = BUF_INIT;

	csv_add_text(&out, " \n=1");
	csv_add_text(&out, NULL);
	csv_add_number(&out, NAN);
	csv_end_row(&out);
	assert_string_equal(out.data, "\"' \n=1\",,\r\n");
	buf_release(&out);
}
