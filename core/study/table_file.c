/* Reads a table of any format as a list of mappings. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/os/fs.h"
#include "core/study/question_table.h"
#include "core/study/study.h"
#include "core/util/csv.h"
#include "core/util/text.h"

struct reader {
	struct arena *arena;
	struct table_file *table;
	struct yaml here; /* the file, at line 1 */
	struct buf text;
	struct err *err;
};

static int check_count(const struct reader *reader, size_t count)
{
	if (count > STUDY_MAX_QUESTIONS)
		return yaml_fail(&reader->here, reader->err,
				 "the table has more than the limit of %d rows",
				 STUDY_MAX_QUESTIONS);
	return 0;
}

/* Keeps only the columns that have a meaning. */
static struct yaml row_of_csv(const struct reader *reader, const struct csv_row *source,
			      const char *const *columns, size_t count)
{
	struct yaml *cells = arena_alloc(reader->arena, count, sizeof(*cells)), row = reader->here;

	row.line = source->line;
	for (size_t i = 0; i < count; i++) {
		cells[i] = row;
		cells[i].name = columns[i];
		cells[i].text = arena_strdup(reader->arena, csv_text(source, columns[i]));
	}
	row.type = YAML_MAP;
	row.items = cells;
	row.count = count;
	return row;
}

static void take_csv(const struct reader *reader, const struct csv *csv)
{
	struct table_file *table = reader->table;
	struct yaml *rows = arena_alloc(reader->arena, csv->count, sizeof(*rows));
	const char **columns = arena_alloc(reader->arena, csv->header.count, sizeof(*columns));
	size_t count = 0;

	for (size_t i = 0; i < csv->header.count * COLUMN_COUNT; i++) {
		const char *name = csv->header.cells[i / COLUMN_COUNT];

		if (csv_same_name(name, table->names[i % COLUMN_COUNT]) &&
		    !(count && text_same(columns[count - 1], name)))
			columns[count++] = arena_strdup(reader->arena, name);
	}
	for (size_t i = 0; i < csv->count; i++)
		rows[i] = row_of_csv(reader, &csv->rows[i], columns, count);
	table->rows = rows;
	table->count = csv->count;
	table->marks = csv->marks;
	table->has_semicolons = csv->separator == ';';
}

static int read_csv(struct reader *reader)
{
	const struct table_file *table = reader->table;
	const char *required[COLUMN_COUNT + 1] = { 0 };
	struct csv csv = { 0 };
	size_t count = 0;
	int rc;

	for (enum column column = 0; column < COLUMN_COUNT; column++)
		if (column <= COLUMN_ANSWER || table->named[column])
			required[count++] = table->names[column];
	rc = csv_parse(&csv, reader->here.file, reader->text.data, reader->text.len, required,
		       reader->err);
	if (rc == 0)
		rc = check_count(reader, csv.count);
	if (rc == 0)
		take_csv(reader, &csv);
	csv_release(&csv);
	return rc;
}

static int read_lines(struct reader *reader)
{
	struct table_file *table = reader->table;
	struct yaml *rows = arena_alloc(reader->arena, STUDY_MAX_QUESTIONS + 1, sizeof(*rows));
	struct yaml place = reader->here;

	if (text_decode(&reader->text, place.file, reader->err) < 0)
		return -1;
	table->rows = rows;
	for (char *rest = reader->text.data, *line; (line = strsep(&rest, "\n")); place.line++) {
		const struct yaml *row;

		if (!line[strspn(line, " \t")])
			continue;
		row = yaml_parse_json(reader->arena, &place, line, reader->err);
		if (!row || check_count(reader, table->count + 1) < 0)
			return -1;
		rows[table->count++] = *row;
	}
	return 0;
}

/* The rows are the whole file, or the only list at its top. */
static int take_list(const struct reader *reader, const struct yaml *root)
{
	const struct yaml *list = root;
	size_t lists = 0;

	if (!root)
		return -1;
	for (size_t i = 0; root->type == YAML_MAP && i < root->count; i++) {
		if (root->items[i].type == YAML_LIST) {
			list = &root->items[i];
			lists++;
		}
	}
	if (list->type != YAML_LIST || lists > 1)
		return yaml_fail(
			root, reader->err,
			"a table must be one list of rows, each with a prompt and an answer");
	reader->table->rows = list->items;
	reader->table->count = list->count;
	return check_count(reader, list->count);
}

static int read_json(struct reader *reader)
{
	if (text_decode(&reader->text, reader->here.file, reader->err) < 0)
		return -1;
	return take_list(reader, yaml_parse_json(reader->arena, &reader->here, reader->text.data,
						 reader->err));
}

static int read_yaml(struct reader *reader)
{
	return take_list(reader, yaml_parse(reader->arena, reader->table->path, reader->text.data,
					    reader->text.len, reader->err));
}

static int read_by_name(struct reader *reader)
{
	static const struct {
		const char *ending;
		int (*read)(struct reader *);
	} formats[] = { { ".jsonl", read_lines },
			{ ".ndjson", read_lines },
			{ ".json", read_json },
			{ ".yaml", read_yaml },
			{ ".yml", read_yaml } };
	const char *ending = strrchr(reader->table->path, '.');

	for (size_t i = 0; ending && i < COUNT(formats); i++)
		if (strcasecmp(ending, formats[i].ending) == 0)
			return formats[i].read(reader);
	return read_csv(reader);
}

int table_file_read(struct arena *arena, struct table_file *table, struct err *err)
{
	struct reader reader = { .arena = arena, .table = table, .text = BUF_INIT, .err = err };
	int rc = fs_read(table->path, TABLE_MAX_MIB * MIB, &reader.text, err);

	reader.here = (struct yaml){ .file = path_shown(table->path),
				     .dir = arena_take(arena, path_dir(table->path)),
				     .line = 1 };
	table->marks.point = true;
	if (rc == 0)
		rc = read_by_name(&reader);
	if (rc == 0 && !table->count)
		rc = yaml_fail(&reader.here, err, "the table has no rows");
	buf_release(&reader.text);
	return rc;
}

/* A null says nothing, but for the answer, where it says that there is none. */
static bool is_empty(const struct yaml *cell, enum column column)
{
	return cell->text && (!cell->text[strspn(cell->text, " \t\n")] ||
			      (column != COLUMN_ANSWER && yaml_is_null(cell)));
}

int table_file_cells(const struct table_file *table, const struct yaml *row,
		     const struct yaml **cells, struct err *err)
{
	if (row->type != YAML_MAP)
		return yaml_fail(row, err, "a row must be a mapping, with a prompt and an answer");
	for (size_t i = 0; i < row->count * COLUMN_COUNT; i++) {
		const struct yaml *cell = &row->items[i / COLUMN_COUNT];
		enum column column = i % COLUMN_COUNT;

		if (!csv_same_name(cell->name, table->names[column]) || is_empty(cell, column))
			continue;
		if (cells[column])
			return yaml_fail(row, err,
					 "both '%s' and '%s' are given; name the one to use under "
					 "'columns'",
					 cells[column]->name, cell->name);
		if (!cell->text &&
		    (cell->type == YAML_MAP || (column != COLUMN_ANSWER && column != COLUMN_FILES)))
			return yaml_fail(cell, err, "'%s' must be text, not a %s", cell->name,
					 cell->type == YAML_MAP ? "mapping" : "list");
		cells[column] = cell;
	}
	if (!cells[COLUMN_PROMPT])
		return yaml_fail(row, err, "the row has no prompt");
	if (!cells[COLUMN_ANSWER])
		return yaml_fail(row, err,
				 "the row has no answer; write null if it cannot be determined");
	return 0;
}
