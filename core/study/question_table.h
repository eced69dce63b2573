/* question_table.h: the questions of a table, which a study names with `from`. docs/tables.md
 * describes it.
 *
 * table_file.c reads any of the formats into rows, table_answer.c makes a key of a row's answer,
 * and question_table.c makes a question of the rest. */
#ifndef CORE_STUDY_QUESTION_TABLE_H
#define CORE_STUDY_QUESTION_TABLE_H

#include "core/study/question.h"
#include "core/study/question_source.h"
#include "core/util/number.h"

#define TABLE_MAX_MIB 16

enum column {
	COLUMN_PROMPT,
	COLUMN_ANSWER,
	COLUMN_ID,
	COLUMN_WITHIN,
	COLUMN_SPLIT,
	COLUMN_TIER,
	COLUMN_CLUSTER,
	COLUMN_FILES,
	COLUMN_COUNT
};

struct table_file {
	const char *path;
	const char *names[COLUMN_COUNT]; /* of each column, with | between alternatives */
	bool named[COLUMN_COUNT];        /* by `columns`, so it must be there */

	/* Set by table_file_read: */
	const struct yaml *rows; /* each should be a mapping */
	size_t count;
	struct decimal_marks marks;
	bool has_semicolons; /* as where the decimal mark is a comma */
};

int table_file_read(struct arena *arena, struct table_file *table, struct err *err);

/* Fills in a row's cells; one that is absent or empty is NULL. */
int table_file_cells(const struct table_file *table, const struct yaml *row,
		     const struct yaml **cells, struct err *err);

/* Appends the key. `within` is the row's or NULL; `usual` is the study's, for any number. */
int table_answer_key(const struct table_file *table, const struct yaml *answer,
		     const struct yaml *within, const struct yaml *usual, struct buf *key,
		     struct err *err);

#endif
