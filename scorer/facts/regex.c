/* Decides a `regex`: counts its matches in one text of the run, which is not read as prose. */
#include <string.h>

#include "core/os/fs.h"
#include "core/store/db.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "scorer/facts/facts.h"

#define MAX_TRACE_BYTES (256 * MIB)
#define QUOTE_COLUMNS 100

static int read_reply(const struct answer *answer, struct buf *text, struct err *err)
{
	struct rows rows;

	buf_add(text, answer->reply, answer->reply_len);
	if (!answer->db)
		return 0;
	rows = db_query(answer->db, "marks/last_text", ARGS(DB_INT("run", answer->run)));
	if (rows_next(&rows) && rows_text(&rows, "text")) {
		buf_set_len(text, 0);
		buf_adds(text, rows_text(&rows, "text"));
	}
	return rows_end(&rows, err);
}

static int read_trace(const struct answer *answer, struct buf *text, struct finding *finding,
		      struct err *err)
{
	struct rows rows = db_query(answer->db, "marks/trace", ARGS(DB_INT("run", answer->run)));

	while (!finding->doubtful && rows_next(&rows)) {
		size_t len;
		const char *line = rows_blob(&rows, "line", &len);

		buf_separate(text, "\n");
		buf_add(text, line ? line : "", len);
		finding->doubtful = text->len > MAX_TRACE_BYTES;
	}
	return rows_end(&rows, err);
}

static void list_new_files(const struct folder *folder, struct buf *text)
{
	const struct folder before = { folder->given, folder->scaffold };
	const struct tree *changes = &folder->own.tree;
	struct strvec paths = STRVEC_INIT;
	bool known;

	for (size_t i = 0; i < changes->n; i++)
		if (changes->v[i]->kind < TREE_FOLDER &&
		    !folder_find(&before, changes->v[i]->path, &known))
			strvec_push(&paths, changes->v[i]->path);
	strvec_sort(&paths);
	list_join(text, paths.v, "\n");
	strvec_release(&paths);
}

/* Returns 1 if there is a text to search. Otherwise the finding says why not. */
static int read_from_folder(struct marking *marking, const struct entry *entry, struct buf *text,
			    struct finding *finding, struct err *err)
{
	const struct folder *folder = marking->answer->folder;
	bool known = folder->given != NULL;
	const struct tree_entry *file =
		entry->path ? folder_find(folder, entry->path, &known) : NULL;

	if (!known)
		return finding_waits(finding, folder->lacks);
	finding->doubtful = folder->own.partial;
	if (!entry->path) {
		list_new_files(folder, text);
		return 1;
	}
	if (file && tree_is_file(file) && (file->bytes || file->source))
		return tree_read(file, text, err) < 0 ? -1 : 1;
	finding->doubtful |= file && file->kind == TREE_LINK;
	finding->note =
		arena_format(marking->arena, "there is no plain file %s to read", entry->path);
	return 0;
}

static int read_text(struct marking *marking, const struct entry *entry, struct buf *text,
		     struct finding *finding, struct err *err)
{
	if (entry->view == VIEW_REPLY)
		return read_reply(marking->answer, text, err) < 0 ? -1 : 1;
	if (entry->view == VIEW_TRACE && marking->answer->db)
		return read_trace(marking->answer, text, finding, err) < 0 ? -1 : 1;
	if (entry->view == VIEW_TRACE || !marking->answer->folder)
		return finding_waits(finding, NOTE_NO_RUN);
	return read_from_folder(marking, entry, text, finding, err);
}

/* Counts only as far as decides the matter. Returns -1 if the pattern is too slow. */
static long long count_matches(const struct entry *entry, const struct buf *text,
			       struct span *first)
{
	long long count = 0,
		  enough = entry->bounds.max < 0 ? entry->bounds.min : entry->bounds.max + 1;
	struct err too_slow;
	struct span match;
	uint32_t code;

	for (size_t from = 0; count < enough && from <= text->len; from = match.end) {
		int found =
			pattern_find(entry->regex, text->data, text->len, from, &match, &too_slow);

		if (found <= 0)
			return found < 0 ? -1 : count;
		if (!count++)
			*first = match;
		if (match.start == match.end)
			match.end +=
				text_char(text->data + match.end, text->len - match.end + 1, &code);
	}
	return count;
}

static void search(struct marking *marking, const struct entry *entry, const struct buf *text,
		   struct finding *finding)
{
	static const char *const names[] = { "the last message", "the transcript",
					     "the list of new files" };
	struct span first = { 0 };
	long long count = count_matches(entry, text, &first);
	bool too_many = entry->bounds.max >= 0 && count > entry->bounds.max;
	struct buf note = BUF_INIT;

	if (count >= entry->bounds.min && !too_many)
		finding->decision = DECISION_FOUND;
	finding->doubtful |= count < 0;
	buf_adds(&note, entry->path ? entry->path : names[entry->view]);
	if (count <= 0)
		buf_adds(&note, count ? " is too much for the pattern" : " has no match");
	else
		buf_addf(&note, " has %s%lld match%s, first: ",
			 too_many || entry->bounds.max < 0 ? "at least " : "", count,
			 count == 1 ? "" : "es");
	text_brief(&note,
		   arena_memdup(marking->arena, text->data + first.start, first.end - first.start),
		   QUOTE_COLUMNS);
	finding->note = arena_take(marking->arena, buf_detach(&note));
}

static int decide(struct marking *marking, const struct entry *entry, struct finding *finding,
		  struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = read_text(marking, entry, &text, finding, err);

	if (rc > 0)
		search(marking, entry, &text, finding);
	buf_release(&text);
	return rc < 0 ? -1 : 0;
}

const struct decider regex_decider = { .decide = decide };
