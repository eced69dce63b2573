#include "core/util/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/log.h"
#include "core/util/text.h"

#define MAX_CELL_COLUMNS 400

struct column {
	size_t width;
	bool right;
};

struct table {
	struct column *columns;
	size_t column_count;
	struct strvec cells;
};

struct table *table_new(const char *const *headings)
{
	struct table *table = xcalloc(1, sizeof(*table));

	table->cells = STRVEC_INIT;
	for (size_t i = 0; headings[i]; i++)
		PUSH(table->columns, table->column_count)->right = headings[i][0] == '>';
	for (size_t i = 0; i < table->column_count; i++)
		table_cell(table, "%s", table->columns[i].right ? headings[i] + 1 : headings[i]);
	return table;
}

void table_cell(struct table *table, const char *format, ...)
{
	struct column *column = &table->columns[table->cells.n % table->column_count];
	struct buf text = BUF_INIT, cell = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&text, format, args);
	va_end(args);
	text_brief(&cell, text.data, MAX_CELL_COLUMNS);
	if (text_width(cell.data) > column->width)
		column->width = text_width(cell.data);
	strvec_take(&table->cells, buf_detach(&cell));
	buf_release(&text);
}

void table_number(struct table *table, double value, int decimals)
{
	if (isnan(value))
		table_cell(table, "-");
	else
		table_cell(table, "%.*f", decimals, value);
}

void table_print(struct table *table)
{
	struct buf line = BUF_INIT;

	for (size_t i = 0; i < table->cells.n; i++) {
		const struct column *column = &table->columns[i % table->column_count];
		int gap = (int)(column->width - text_width(table->cells.v[i]));

		buf_addf(&line, "%*s%s%*s  ", column->right ? gap : 0, "", table->cells.v[i],
			 column->right ? 0 : gap, "");
		if ((i + 1) % table->column_count)
			continue;
		while (line.len && line.data[line.len - 1] == ' ')
			buf_set_len(&line, line.len - 1);
		log_out("%s\n", line.data);
		buf_set_len(&line, 0);
	}
	buf_release(&line);
	strvec_release(&table->cells);
	free(table->columns);
	free(table);
}
