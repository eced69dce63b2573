/* csv_cell.h: what core/csv.c needs from core/csv_cell.c. */
#ifndef CORE_CSV_CELL_H
#define CORE_CSV_CELL_H

#include "core/csv.h"

/* Sets csv->decimal_comma or csv->decimal_point if the cell is a number that shows which. */
void csv_note_decimal_mark(struct csv *csv, const char *cell);

#endif
