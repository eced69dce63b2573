/* csv_cell.h: what core/util/csv.c needs from core/util/csv_cell.c. */
#ifndef CORE_UTIL_CSV_CELL_H
#define CORE_UTIL_CSV_CELL_H

#include "core/util/csv.h"

/* Sets csv->decimal_comma or csv->decimal_point if the cell is a number that shows which. */
void csv_note_decimal_mark(struct csv *csv, const char *cell);

#endif
