#include "scorer/review/sheet.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/util/csv.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "scorer/review/carry.h"

#define MAX_CELL_BYTES 30000 /* Excel keeps 32,767 characters */

/* A row's `item` is its reply's label and the entry's number: r3f9a0c41d2e7-2. It names run and
 * key without showing them, and no spreadsheet takes it for a number or a date. */
struct label {
	char text[14];
};

/* A run under one version of its key. */
struct candidate {
	struct label label;
	const struct run *run;
	const char *fingerprint;
	struct reading reading; /* once a row has named it */
	int line;
};

struct candidates {
	struct candidate *v;
	size_t n;
};

static struct label label_of(const struct run *run, const char *fingerprint)
{
	char *name = xformat("%s %s", run->uid, fingerprint);
	struct label label;

	snprintf(label.text, sizeof(label.text), "r%.12s", hash_text(name).hex);
	free(name);
	return label;
}

/* The first entry from `from` on that a reader is asked about, or the count of entries. */
static size_t next_read(const struct key *key, size_t from)
{
	while (from < key->entry_count && !entry_is_read(&key->entries[from]))
		from++;
	return from;
}

/* A sentence for a judge, or a value, may make no sense without its question. */
static void add_ask(struct buf *out, const struct entry *entry, const char *prompt)
{
	struct buf ask = BUF_INIT;

	if (entry && prompt && entry->kind != ENTRY_PROSE)
		buf_addf(&ask, "The question: %.*s\n",
			 (int)text_cut(prompt, strlen(prompt), MAX_CELL_BYTES), prompt);
	buf_adds(&ask, entry ? entry_question(entry) : "");
	csv_add_text(out, ask.data);
	buf_release(&ask);
}

/* The reply stands beside its first row; a long one goes on in the cells below. */
static void add_rows(struct buf *out, const struct run *run, const char *prompt,
		     const struct reading *reading, const struct buf *reply)
{
	const struct key *key = reading->key;
	struct label label = label_of(run, key->fingerprint.hex);

	for (size_t i = next_read(key, 0), at = 0; i < key->entry_count || at < reply->len;
	     i = next_read(key, i + 1)) {
		const struct entry *entry = i < key->entry_count ? &key->entries[i] : NULL;
		size_t len = text_cut(reply->data + at, reply->len - at, MAX_CELL_BYTES);
		char *piece = xmemdup(reply->data + at, len);
		char *item = xformat("%s-%zu", label.text, i + 1);

		csv_add_text(out, entry ? item : NULL);
		csv_add_text(out, piece);
		add_ask(out, entry, prompt);
		csv_add_text(out, entry ? entry->says : NULL);
		csv_add_text(out,
			     entry ? LIST(NULL, "n", "y")[reading->verdicts[i].answer + 1] : NULL);
		csv_add_text(out, NULL);
		csv_end_row(out);
		at += len;
		free(piece);
		free(item);
	}
}

int sheet_export(struct queue *queue, const char *path, struct err *err)
{
	struct buf out = BUF_INIT, reply = BUF_INIT;
	int rc = 0;

	buf_adds(&out, CSV_BOM);
	csv_add_header(&out, LIST("item", "reply", "ask", "says", "answer", "note"));
	for (size_t i = 0; rc == 0 && i < queue->n; i++) {
		struct reading reading;

		buf_set_len(&reply, 0);
		rc = queue_begin(queue, &queue->v[i], &reading, &reply, err);
		if (rc == 0)
			add_rows(&out, queue->v[i].run, queue_prompt(queue, queue->v[i].run),
				 &reading, &reply);
	}
	if (rc == 0)
		rc = fs_write(path, out.data, out.len, err);
	buf_release(&out);
	buf_release(&reply);
	return rc;
}

static int compare_labels(const void *a, const void *b)
{
	return strcmp(((const struct label *)a)->text, ((const struct label *)b)->text);
}

/* Every version counts, so that a sheet can come back after its key has been edited. */
static int list_candidates(struct queue *queue, struct candidates *candidates, struct err *err)
{
	struct rows rows = db_query(queue->db, "keys/run_versions", NULL);
	const struct run *run = queue->runs.v, *end = run + queue->runs.n;

	while (rows_next(&rows)) {
		const char *fingerprint =
			arena_strdup(&queue->runs.arena, rows_text(&rows, "fingerprint"));

		while (run < end && run->id < rows_int(&rows, "run"))
			run++;
		if (run < end && run->id == rows_int(&rows, "run"))
			*PUSH(candidates->v, candidates->n) =
				(struct candidate){ label_of(run, fingerprint), run, fingerprint };
	}
	if (candidates->n)
		qsort(candidates->v, candidates->n, sizeof(*candidates->v), compare_labels);
	return rows_end(&rows, err);
}

/* Returns the reading that a row belongs to, and gives the index of its entry. */
static struct reading *find_reading(struct queue *queue, const struct candidates *candidates,
				    const struct csv_row *row, size_t *entry, struct err *err)
{
	const char *item = csv_text(row, "item"), *dash = strchr(item, '-');
	struct candidate *found = NULL;
	struct label label;
	long long number = 0;

	snprintf(label.text, sizeof(label.text), "%s", item);
	if (candidates->n && dash && text_integer(dash + 1, &number))
		found = bsearch(&label, candidates->v, candidates->n, sizeof(*found),
				compare_labels);
	if (found && !found->line) {
		const struct key *key = queue_key(queue, found->run, found->fingerprint, err);

		if (!key)
			return NULL;
		queue_blank(queue, found->run, key, &found->reading);
		found->line = row->line;
	}
	if (!found || number < 1 || (size_t)number > found->reading.key->entry_count ||
	    !entry_is_read(&found->reading.key->entries[number - 1])) {
		csv_fail(row, err,
			 "'%.40s' is no item of this study's counted runs; leave the column 'item' "
			 "as it was exported",
			 item);
		return NULL;
	}
	*entry = (size_t)number - 1;
	return &found->reading;
}

static int read_row(struct queue *queue, const struct candidates *candidates,
		    const struct csv_row *row, struct err *err)
{
	const char *note = csv_text(row, "note");
	struct reading *reading;
	size_t entry;
	int answer;

	if (csv_yes(row, "answer", &answer, err) < 0)
		return -1;
	if (answer == ANSWER_VOID && !*note)
		return 0;
	reading = find_reading(queue, candidates, row, &entry, err);
	if (!reading)
		return -1;
	if (reading->verdicts[entry].answer != ANSWER_VOID &&
	    reading->verdicts[entry].answer != answer)
		return csv_fail(row, err, "'%s' is answered twice, in two ways",
				csv_text(row, "item"));
	reading->verdicts[entry].answer = answer;
	if (*note)
		reading->note = arena_format(&queue->runs.arena, "%s%s%s",
					     reading->note ? reading->note : "",
					     reading->note ? "; " : "", note);
	return 0;
}

/* Goes on past a faulty row, so that one round of corrections is enough. */
static int read_rows(struct queue *queue, const struct candidates *candidates,
		     const struct csv *csv, struct err *err)
{
	size_t faulty = 0;

	for (size_t i = 0; i < csv->count; i++) {
		if (read_row(queue, candidates, &csv->rows[i], err) == 0)
			continue;
		if (err->code != ERR_INPUT)
			return -1;
		log_note("%s", err->msg);
		faulty++;
	}
	if (faulty)
		return err_set(err, ERR_INPUT, "%s has %zu faulty row%s, so nothing was stored",
			       csv->name, faulty, faulty == 1 ? "" : "s");
	return 0;
}

static bool is_finished(const struct reading *reading)
{
	for (size_t i = 0; i < reading->key->entry_count; i++)
		if (reading_lacks(reading, i))
			return false;
	return true;
}

static int store_all(struct db *db, const struct csv *csv, const struct candidates *candidates,
		     const char *reader, struct sheet_counts *counts, struct err *err)
{
	for (size_t i = 0; i < candidates->n; i++) {
		struct candidate *candidate = &candidates->v[i];
		long long id;

		if (!candidate->line)
			continue;
		if (!is_finished(&candidate->reading)) {
			log_warn("%s:%d: some rows of %s have no answer, so that reply is left out",
				 csv->name, candidate->line, candidate->label.text);
			counts->unfinished++;
			continue;
		}
		candidate->reading.reader = reader;
		if (reading_store(db, &candidate->reading, &id, err) < 0)
			return -1;
		counts->stored++;
	}
	return 0;
}

int sheet_import(struct queue *queue, const char *path, const char *reader,
		 struct sheet_counts *counts, struct err *err)
{
	struct candidates candidates = { 0 };
	struct csv csv = { 0 };
	int rc = csv_read(&csv, path, LIST("item", "answer"), err);

	*counts = (struct sheet_counts){ 0 };
	if (rc == 0)
		rc = csv_check_crosses(&csv, "answer", false, err);
	if (rc == 0)
		rc = list_candidates(queue, &candidates, err);
	if (rc == 0)
		rc = read_rows(queue, &candidates, &csv, err);
	for (size_t i = 0; rc == 0 && i < candidates.n; i++)
		if (candidates.v[i].line && is_finished(&candidates.v[i].reading))
			rc = queue_settle(queue, candidates.v[i].run, &candidates.v[i].reading,
					  err);
	if (rc == 0)
		rc = db_begin(queue->db, err);
	if (rc == 0)
		rc = db_end(queue->db, store_all(queue->db, &csv, &candidates, reader, counts, err),
			    err);
	if (rc == 0)
		rc = carry_readings(queue->db, err);
	free(candidates.v);
	csv_release(&csv);
	return rc;
}
