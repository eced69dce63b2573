#include "harness/run/left_files.h"

#include <string.h>

#include "core/os/fs.h"

static void mask(const struct secrets *secrets, struct arena *arena, struct tree_entry *entry)
{
	struct buf bytes = BUF_INIT;

	buf_add(&bytes, entry->bytes, entry->size);
	secrets_mask(secrets, &bytes);
	if (bytes.len != entry->size || memcmp(bytes.data, entry->bytes, bytes.len) != 0) {
		entry->bytes = arena_memdup(arena, bytes.data, bytes.len);
		entry->size = bytes.len;
		entry->sha256 = hash_bytes(bytes.data, bytes.len);
	}
	buf_release(&bytes);
}

bool left_files_take(struct changes *changes, const struct job *job, const struct sandbox *box,
		     struct transcript *t)
{
	struct tree *tree = &changes->tree;

	tree_release(tree);
	if (!job->task || !outcome_counts(t->outcome) || sandbox_task_fd(box) < 0)
		return false;
	changes_take(changes, &job->task->start, sandbox_task_fd(box), CHANGES_RUN_MIB * MIB);
	for (size_t i = 0; i < tree->n; i++)
		if (tree->v[i]->bytes)
			mask(&job->prepared->secrets, &tree->arena, tree->v[i]);
	if (changes->partial)
		transcript_flag(t, "limit",
				"it changed more than the %d files or %d MiB that are stored",
				CHANGES_MAX_ENTRIES, CHANGES_RUN_MIB);
	if (tree->n && question_answers_with_files(job->question))
		t->left_file = true;
	return true;
}
