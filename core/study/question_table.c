/* Turns a table's rows into questions, as a study file could have listed them. */
#include "core/study/question_table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/study.h"
#include "core/util/csv.h"
#include "core/util/hash.h"
#include "core/util/json.h"
#include "core/util/map.h"
#include "core/util/text.h"

#define ID_WORDS_BYTES 16

/* A table, as it is read. */
struct source {
	const struct question_source *from;
	struct study *study;
	struct table_file table;
	const struct yaml *ask;
	struct map lines; /* the rows so far, by id */
};

/* One question's mapping, as it is put together. */
struct draft {
	struct yaml node;
	struct yaml *members;
};

static void add_member(struct draft *draft, struct yaml member, const char *name)
{
	member.name = name;
	if (!yaml_get(&draft->node, name))
		draft->members[draft->node.count++] = member;
}

static struct yaml scalar(const struct yaml *place, const char *text)
{
	return (struct yaml){ YAML_SCALAR, place->file, place->dir, place->line, .text = text };
}

/* Appends a text's words with `between` between them. */
static void add_words(struct buf *out, const char *text, const char *between)
{
	char *plain = text_compose(text, false), *rest = plain;

	for (const char *word; (word = strsep(&rest, " \t\r\n"));) {
		if (*word) {
			buf_separate(out, between);
			buf_adds(out, word);
		}
	}
	free(plain);
}

/* The prompt's first words, and enough of its hash to tell 10,000 apart. */
static void add_made_id(struct buf *id, const struct yaml *const *cells)
{
	const struct yaml *files = cells[COLUMN_FILES];
	struct buf words = BUF_INIT;
	const char *at;

	add_words(&words, cells[COLUMN_PROMPT]->text, " ");
	for (at = words.data; *at; at += strspn(at, " ")) {
		size_t len = 0;

		while (isalnum((unsigned char)at[len]))
			len++;
		if (!len || id->len + len >= ID_WORDS_BYTES)
			break;
		while (len--)
			buf_addc(id, tolower((unsigned char)*at++));
		buf_addc(id, '-');
	}
	for (size_t i = 0; files && i < (files->text ? 1 : files->count); i++)
		if (files->text || files->items[i].text)
			add_words(&words, files->text ? files->text : files->items[i].text, " ");
	buf_addf(id, "%s%.10s", id->len ? "" : "q-", hash_text(words.data).hex);
	buf_release(&words);
}

static const char *read_id(struct source *source, const struct yaml *row,
			   const struct yaml *const *cells, struct err *err)
{
	struct buf text = BUF_INIT;
	const struct yaml *twin;
	const char *id;

	if (cells[COLUMN_ID])
		add_words(&text, cells[COLUMN_ID]->text, "-");
	else
		add_made_id(&text, cells);
	id = arena_take(&source->study->arena, buf_detach(&text));
	twin = map_get(&source->lines, id);
	if (!yaml_is_name(id)) {
		yaml_fail(row, err,
			  "an id takes up to 64 letters, digits and _ . + -, unlike '%.80s'", id);
		return NULL;
	}
	if (twin) {
		yaml_fail(row, err, "the %s is repeated; it is also on line %d",
			  cells[COLUMN_ID] ? "id" : "prompt", twin->line);
		return NULL;
	}
	map_set(&source->lines, id, (void *)row);
	return id;
}

static int add_split(const struct source *source, const struct yaml *cell, const char *id,
		     struct draft *draft, struct err *err)
{
	bool heldout = question_source_draws(source->from, id);

	if (cell) {
		heldout = csv_same_name(cell->text, "heldout|holdout|test");
		if (!heldout && !csv_same_name(cell->text, "dev|development|train"))
			return yaml_fail(cell, err, "'%s' must be dev or heldout, not '%.60s'",
					 cell->name, cell->text);
	}
	if (cell || heldout)
		add_member(draft, scalar(&draft->node, heldout ? "heldout" : "dev"), "split");
	return 0;
}

/* A cell may name several, unless it is one file's own name. */
static void list_files(struct arena *arena, const struct yaml *cell, struct yaml **list,
		       size_t *count)
{
	const char *separators =
		fs_exists(arena_take(arena, path_join(cell->dir, cell->text))) ? "" : ";,\n";
	struct buf name = BUF_INIT;

	for (const char *at = cell->text; *at; at += strspn(at, separators)) {
		buf_add(&name, at, strcspn(at, separators));
		at += name.len;
		buf_trim(&name);
		if (name.len)
			*PUSH(*list, *count) = scalar(cell, arena_strdup(arena, name.data));
		buf_set_len(&name, 0);
	}
	buf_release(&name);
}

/* The row's files go on top of those that every row has. */
static void add_files(const struct source *source, const struct yaml *cell, struct draft *draft)
{
	struct arena *arena = &source->study->arena;
	struct yaml *items = NULL, list = scalar(cell, NULL);

	for (size_t i = 0; i < source->from->files.n; i++)
		*PUSH(items, list.count) = *texts_node(&source->from->files, i);
	for (size_t i = 0; i < cell->count; i++)
		*PUSH(items, list.count) = cell->items[i];
	if (cell->text)
		list_files(arena, cell, &items, &list.count);
	list.type = YAML_LIST;
	list.items = (void *)arena_memdup(arena, items, list.count * sizeof(*items));
	add_member(draft, list, "files");
	free(items);
}

static void add_fields(const struct source *source, const struct yaml *const *cells,
		       struct draft *draft)
{
	const struct yaml *entry = source->from->entry;

	add_member(draft, scalar(&draft->node, cells[COLUMN_PROMPT]->text), "prompt");
	if (cells[COLUMN_TIER])
		add_member(draft, scalar(&draft->node, cells[COLUMN_TIER]->text), "tier");
	if (cells[COLUMN_CLUSTER])
		add_member(draft, scalar(&draft->node, cells[COLUMN_CLUSTER]->text), "cluster");
	if (cells[COLUMN_FILES])
		add_files(source, cells[COLUMN_FILES], draft);
	add_member(draft, *source->ask, "ask");
	for (const struct yaml *member = entry->items; member < entry->items + entry->count;
	     member++)
		if (!list_has(LIST("from", "columns", "heldout", "within"), member->name))
			add_member(draft, *member, member->name);
}

static int read_row(struct source *source, const struct yaml *row, struct question *question,
		    struct err *err)
{
	struct arena *arena = &source->study->arena;
	struct draft *draft = arena_alloc(arena, 1, sizeof(*draft));
	const struct yaml *cells[COLUMN_COUNT] = { 0 };
	struct buf key = BUF_INIT;
	const char *id;
	int rc;

	if (table_file_cells(&source->table, row, cells, err) < 0)
		return -1;
	id = read_id(source, row, cells, err);
	if (!id)
		return -1;
	draft->node = scalar(row, NULL);
	draft->node.type = YAML_MAP;
	draft->node.items = draft->members = arena_alloc(
		arena, source->from->entry->count + COLUMN_COUNT, sizeof(*draft->members));
	add_member(draft, scalar(row, id), "id");
	question->node = &draft->node;
	question->table = source->table.path;
	if (add_split(source, cells[COLUMN_SPLIT], id, draft, err) < 0)
		return -1;
	add_fields(source, cells, draft);
	rc = table_answer_key(&source->table, cells[COLUMN_ANSWER], cells[COLUMN_WITHIN],
			      yaml_get(source->from->entry, "within"), &key, err);
	question->row_key = arena_take(arena, buf_detach(&key));
	return rc;
}

/* Goes on past a faulty row, so that one round of corrections is enough. */
static int read_rows(struct source *source, struct questions *questions, struct err *err)
{
	struct strvec faults = STRVEC_INIT;

	for (size_t i = 0; i < source->table.count; i++)
		if (read_row(source, &source->table.rows[i], PUSH(questions->v, questions->n),
			     err) < 0)
			strvec_push(&faults, err->msg);
	return question_source_fail(source->from, &faults, "rows", err);
}

static int read_columns(struct source *source, const struct yaml *columns, struct err *err)
{
	static const char *const usual[COLUMN_COUNT] = { "prompt|question|input",
							 "answer|expected",
							 "id",
							 "within",
							 "split",
							 "tier",
							 "cluster",
							 "files" };
	struct table_file *table = &source->table;
	struct arena *arena = &source->study->arena;
	struct field fields[COLUMN_COUNT + 1] = { 0 };

	for (enum column c = 0; c < COLUMN_COUNT; c++)
		fields[c] = (struct field){ arena_memdup(arena, usual[c], strcspn(usual[c], "|")),
					    FIELD_TEXT, &table->names[c] };
	if (columns && yaml_fields(arena, columns, "'columns'", fields, err) < 0)
		return -1;
	for (enum column c = 0; c < COLUMN_COUNT; c++) {
		table->named[c] = table->names[c] != NULL;
		if (!table->named[c])
			table->names[c] = usual[c];
	}
	return 0;
}

int question_table_read(struct question_source *from, struct err *err)
{
	static const struct yaml answer = { .name = "answer", .text = "your answer" };
	static const struct yaml ask = { .type = YAML_MAP, .items = &answer, .count = 1 };
	struct source source = { from, from->study, { from->path }, from->ask ? from->ask : &ask };
	int rc = -1;

	if (!yaml_get(source.ask, "answer"))
		return yaml_fail(source.ask, err, "a table's rows must ask for 'answer'");
	if (from->tags.v)
		return yaml_fail(from->tags.node, err, "'tags' goes with a suite, not a table");
	if (read_columns(&source, from->columns, err) == 0 &&
	    table_file_read(&from->study->arena, &source.table, err) == 0)
		rc = read_rows(&source, from->questions, err);
	map_release(&source.lines);
	return rc;
}
