/* sheet.h: review in a spreadsheet. A sheet has a row for each entry of each reply's key. */
#ifndef SCORER_REVIEW_SHEET_H
#define SCORER_REVIEW_SHEET_H

#include "scorer/review/queue.h"

struct sheet_counts {
	size_t stored;     /* readings */
	size_t unfinished; /* replies with some rows answered, which were left out */
};

int sheet_export(struct queue *queue, const char *path, struct err *err);

/* Stores every reply whose rows are all answered, or on any fault none. */
int sheet_import(struct queue *queue, const char *path, const char *reader,
		 struct sheet_counts *counts, struct err *err);

#endif
