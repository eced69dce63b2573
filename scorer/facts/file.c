/* Decides a `file`: whether the final folder has it, and whether it meets the entry's rule. */
#include "core/util/text.h"
#include "scorer/facts/facts.h"
#include "scorer/match/marker.h"
#include "scorer/match/match.h"

#define QUOTE_COLUMNS 200

const struct tree_entry *folder_find(const struct folder *folder, const char *path, bool *known)
{
	const struct tree *layers[] = { &folder->own.tree, &folder->scaffold, folder->given };

	for (size_t i = 0; i < COUNT(layers) && layers[i]; i++) {
		*known = true;
		if (map_get(&layers[i]->by_path, path))
			return tree_find(layers[i], path);
	}
	*known = folder->given != NULL;
	return NULL;
}

void folder_doubt(const struct folder *folder, struct arena *arena, struct finding *finding)
{
	if (!folder->own.partial || is_found(finding))
		return;
	finding->doubtful = true;
	finding->note =
		arena_format(arena, "%s; the run changed more than could be stored", finding->note);
}

/* The file is read as a reply would be. Its words are quoted, as offsets belong to the reply. */
static int try_rule(struct marking *marking, const struct entry *entry, const struct buf *contents,
		    struct finding *finding, struct err *err)
{
	struct answer file = { contents->data, contents->len, marker_new(),
			       .run = marking->answer->run };
	struct marking reading = { &file, marking->key, marking->arena };
	struct buf quote = BUF_INIT;
	int rc = marker_read(file.marker, NULL, file.reply, file.reply_len, err);

	if (rc == 0)
		rc = prose_decider.decide(&reading, entry, finding, err);
	text_brief(&quote,
		   arena_memdup(marking->arena, file.reply + finding->statement.start,
				finding->statement.end - finding->statement.start),
		   QUOTE_COLUMNS);
	finding->note = arena_format(marking->arena, "%s %s%s%s%s%s", entry->path,
				     is_found(finding) ? "has it" : "does not have it",
				     finding->note ? ", " : "", finding->note ? finding->note : "",
				     quote.len ? ": " : "", quote.data);
	finding->words = finding->statement = (struct span){ 0 };
	buf_release(&quote);
	marker_free(file.marker);
	return rc;
}

static int read_file(struct marking *marking, const struct entry *entry,
		     const struct tree_entry *file, struct finding *finding, struct err *err)
{
	struct buf contents = BUF_INIT;
	int rc;

	if (!tree_is_file(file) || (!file->bytes && !file->source) ||
	    file->size > REPLY_MAX_BYTES) {
		finding->doubtful = file->kind != TREE_FOLDER;
		finding->note = arena_format(marking->arena, "%s is %s%s", entry->path,
					     tree_is_file(file) ? "too large a " : "a ",
					     tree_kind_name(file->kind));
		return 0;
	}
	rc = tree_read(file, &contents, err);
	if (rc == 0)
		rc = try_rule(marking, entry, &contents, finding, err);
	buf_release(&contents);
	return rc;
}

static int decide(struct marking *marking, const struct entry *entry, struct finding *finding,
		  struct err *err)
{
	const struct folder *folder = marking->answer->folder;
	const struct tree_entry *file = NULL;
	bool known = false;

	if (folder)
		file = folder_find(folder, entry->path, &known);
	if (!known)
		return finding_waits(finding, folder ? folder->lacks : NOTE_NO_RUN);
	if (file && entry->has_rule)
		return read_file(marking, entry, file, finding, err);
	finding->decision = file ? DECISION_FOUND : DECISION_MISSED;
	finding->note =
		arena_format(marking->arena, "%s is %sthere", entry->path, file ? "" : "not ");
	folder_doubt(folder, marking->arena, finding);
	return 0;
}

const struct decider file_decider = { .decide = decide };
