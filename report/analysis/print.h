/* print.h: the sentences and cells that the tables of `results` are made of. */
#ifndef REPORT_ANALYSIS_PRINT_H
#define REPORT_ANALYSIS_PRINT_H

#include "core/util/table.h"
#include "report/analysis/analysis.h"

/* Prints a paragraph, wrapped. */
void say(const char *format, ...) PRINTF(1, 2);

struct table *start_table(const char *title, const char *const *headings);

/* Each gives "-" for what is not known. */
void cell_count(struct table *table, size_t count);
void cell_of(struct table *table, size_t count, size_t total);
void cell_percent(struct table *table, double share);
void cell_interval(struct table *table, struct interval interval, double scale, int decimals);
void cell_p(struct table *table, double p);

/* print_comparisons.c */
void print_comparisons(const struct study *study, const struct split_result *split);

#endif
