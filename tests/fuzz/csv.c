/* Any bytes are refused or read, and every cell that is read survives being written again. */
#include <stdint.h>
#include <string.h>

#include "core/util/csv.h"
#include "core/util/strvec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const char *cell)
{
	struct buf out = BUF_INIT;
	struct csv csv = { 0 };
	struct err err;

	csv_add_header(&out, LIST("a", "b"));
	csv_add_text(&out, cell);
	csv_add_number(&out, 1);
	csv_end_row(&out);
	if (csv_parse(&csv, "out", out.data, out.len, LIST("a"), &err) < 0 || csv.count != 1 ||
	    strcmp(csv_text(&csv.rows[0], "a"), cell) != 0)
		BUG("'%s' does not come back", cell);
	csv_release(&csv);
	buf_release(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct csv csv = { 0 };
	struct err err;
	int rc = csv_parse(&csv, "in", (const char *)data, size, LIST("a"), &err);

	for (size_t i = 0; rc == 0 && i < csv.count; i++) {
		double number;

		csv_number(&csv.rows[i], "a", &number, &err);
		check_round_trip(csv_text(&csv.rows[i], "a"));
	}
	csv_release(&csv);
	return 0;
}
