#include "report/analysis/print.h"

#include <math.h>
#include <stdarg.h>

#include "core/util/log.h"

void say(const char *format, ...)
{
	struct buf text = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&text, format, args);
	va_end(args);
	log_wrap(text.data, 0, 0);
	buf_release(&text);
}

struct table *start_table(const char *title, const char *const *headings)
{
	log_out("\n%s\n", title);
	return table_new(headings);
}

void cell_count(struct table *table, size_t count)
{
	table_cell(table, "%zu", count);
}

void cell_of(struct table *table, size_t count, size_t total)
{
	if (total)
		table_cell(table, "%zu of %zu", count, total);
	else
		table_cell(table, "-");
}

void cell_percent(struct table *table, double share)
{
	if (isnan(share))
		table_cell(table, "-");
	else
		table_cell(table, "%.0f%%", 100 * share);
}

void cell_interval(struct table *table, struct interval interval, double scale, int decimals)
{
	if (isnan(interval.low))
		table_cell(table, "-");
	else
		table_cell(table, "%.*f to %.*f", decimals,
			   stats_round_down(interval.low * scale, decimals), decimals,
			   stats_round_up(interval.high * scale, decimals));
}

void cell_p(struct table *table, double p)
{
	if (p < 0.001)
		table_cell(table, "<0.001");
	else
		table_number(table, p, 3);
}
