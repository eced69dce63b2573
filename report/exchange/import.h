/* import.h: a new study folder from runs made elsewhere. docs/import-export.md has the formats. */
#ifndef REPORT_EXCHANGE_IMPORT_H
#define REPORT_EXCHANGE_IMPORT_H

#include <stddef.h>

struct err;

struct import_request {
	const char *source; /* a CSV file, or a folder of records */
	const char *dir;
	const char *name;     /* of the study */
	const char *baseline; /* or NULL */
};

struct import_counts {
	size_t runs, set_aside, uncounted, questions, setups;
	size_t marked_again; /* by the source's own keys; the other grades stay as given */
};

/* Writes DIR/study.yaml, DIR/runs and perhaps DIR/keys, all or nothing, and replaces nothing. */
int import_study(const struct import_request *request, struct import_counts *counts,
		 struct err *err);

#endif
