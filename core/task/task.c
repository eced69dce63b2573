#include "core/task/task.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "core/util/text.h"

#define SCAFFOLD_SECONDS 600
#define SCAFFOLD_DIR "a/b/c/d/" /* deep, so that a fixture can lie in a folder above it */
#define MAX_SCAFFOLD_BYTES (16 * MIB)
#define LAST_WORDS_BYTES 400

void tasks_release(struct tasks *tasks)
{
	for (size_t i = 0; i < tasks->by_contents.size; i++) {
		struct task *task = tasks->by_contents.slots[i].value;

		if (task) {
			tree_release(&task->given);
			tree_release(&task->scaffolded.tree);
			tree_release(&task->start);
		}
	}
	for (size_t i = 0; i < tasks->sources.size; i++)
		if (tasks->sources.slots[i].value)
			tree_release(tasks->sources.slots[i].value);
	map_release(&tasks->by_contents);
	map_release(&tasks->sources);
	arena_release(&tasks->arena);
}

static const struct tree *source_tree(struct tasks *tasks, const char *path, struct err *err)
{
	struct tree *tree = map_get(&tasks->sources, path);

	if (tree)
		return tree;
	tree = arena_alloc(&tasks->arena, 1, sizeof(*tree));
	if (tree_add_source(tree, path, err) < 0) {
		tree_release(tree);
		return NULL;
	}
	map_set(&tasks->sources, arena_strdup(&tasks->arena, path), tree);
	return tree;
}

/* A file gets the name `place`, and a folder's contents go below it. */
static void overlay_at(struct tree *given, const struct tree *tree, const char *place,
		       bool is_folder)
{
	for (const char *end = place; (end = strchr(end + 1, '/'));)
		tree_put(given, (struct tree_entry){
					arena_memdup(&given->arena, place, (size_t)(end - place)),
					TREE_FOLDER });
	if (is_folder)
		tree_put(given, (struct tree_entry){ place, TREE_FOLDER });
	for (size_t i = 0; i < tree->n; i++) {
		struct tree_entry entry = *tree->v[i];

		entry.path =
			is_folder ? arena_format(&given->arena, "%s/%s", place, entry.path) : place;
		tree_put(given, entry);
	}
}

static int add_files(struct tasks *tasks, struct task *task, struct err *err)
{
	const struct texts *files = &task->question->files;

	for (size_t i = 0; i < files->n; i++) {
		const struct tree *tree = source_tree(tasks, files->v[i], err);

		if (!tree)
			return yaml_blame(texts_node(files, i), err);
		if (question_file_place(task->question, i))
			overlay_at(&task->given, tree, question_file_place(task->question, i),
				   fs_is_dir(files->v[i]));
		else
			tree_overlay(&task->given, tree);
	}
	return 0;
}

static int add_target(struct tasks *tasks, struct task *task, struct err *err)
{
	const struct tree *tree = source_tree(tasks, task->target, err);
	struct tree_entry entry;

	if (!tree)
		return -1;
	if (tree_find(&task->given, "target"))
		return yaml_fail(
			task->question->files.node, err,
			"'files' holds something named target, which is the program's name");
	entry = *tree->v[0];
	entry.path = "target";
	entry.kind = TREE_PROGRAM;
	tree_put(&task->given, entry);
	task->digest = entry.sha256;
	return 0;
}

/* Line ends are unified, since no shell reads the others. */
static int read_scaffold(const struct question *question, struct buf *script, struct err *err)
{
	if (fs_read_text(question->scaffold, MAX_SCAFFOLD_BYTES, script, err) < 0)
		return yaml_blame(yaml_get(question->node, "scaffold"), err);
	return 0;
}

static int describe_fixtures(const struct yaml *fixtures, struct buf *text, struct err *err)
{
	int rc = 0;

	for (size_t i = 0; rc == 0 && fixtures && i < fixtures->count; i++) {
		const struct yaml *fixture = &fixtures->items[i];
		char *path = path_join(fixture->dir, fixture->text);
		struct tree tree = { 0 };

		if (tree_add_source(&tree, path, err) < 0)
			rc = yaml_blame(fixture, err);
		buf_addf(text, "%s %s\n", fixture->name, tree_digest(&tree).hex);
		tree_release(&tree);
		free(path);
	}
	return rc;
}

static int fill(struct tasks *tasks, struct task *task, struct err *err)
{
	const struct question *question = task->question;
	struct buf text = BUF_INIT;
	int rc;

	if (add_files(tasks, task, err) < 0 || (task->target && add_target(tasks, task, err) < 0))
		return -1;
	if (question_is_one_program(question))
		return 0;
	rc = question->scaffold ? read_scaffold(question, &text, err) : 0;
	if (rc == 0)
		rc = describe_fixtures(question->fixtures, &text, err);
	buf_adds(&text, tree_digest(&task->given).hex);
	task->digest = hash_text(text.data);
	buf_release(&text);
	return rc;
}

struct task *tasks_get(struct tasks *tasks, const struct study *study,
		       const struct question *question, const char *target, struct err *err)
{
	struct buf name = BUF_INIT;
	struct task *task;

	buf_addf(&name, "%s\n%s\n", target ? target : "",
		 question->scaffold ? question->scaffold : "");
	for (size_t i = 0; i < question->files.n; i++)
		buf_addf(&name, "%s %s\n", question->files.v[i],
			 question_file_place(question, i) ? question_file_place(question, i) : "");
	for (size_t i = 0; question->fixtures && i < question->fixtures->count; i++)
		buf_addf(&name, "%s %s\n", question->fixtures->items[i].text,
			 question->fixtures->items[i].name);
	task = map_get(&tasks->by_contents, name.data);
	if (!task) {
		task = arena_alloc(&tasks->arena, 1, sizeof(*task));
		*task = (struct task){ study, question, arena_strdup(&tasks->arena, target) };
		if (fill(tasks, task, err) == 0) {
			map_set(&tasks->by_contents, arena_strdup(&tasks->arena, name.data), task);
		} else {
			tree_release(&task->given);
			task = NULL;
		}
	}
	buf_release(&name);
	return task;
}

bool task_is_empty(const char *digest)
{
	return text_same(digest, hash_text(tree_digest(&(struct tree){ 0 }).hex).hex);
}

/* One file can be planted in a folder that is in memory. More need a real one. */
struct sandbox *task_sandbox(const struct tree *tree, struct sandbox_spec spec, struct err *err)
{
	const struct tree_entry *only = tree->n == 1 && tree->v[0]->source ? tree->v[0] : NULL;
	struct sandbox *box;

	spec.share_task |= tree->n && !only;
	box = sandbox_new(&spec, err);
	if (box && (only ? !sandbox_copy(box, SANDBOX_TASK, only->path, only->source,
					 only->kind == TREE_PROGRAM, err)
			 : tree_write(tree, sandbox_task_fd(box), err) < 0)) {
		sandbox_free(box);
		return NULL;
	}
	return box;
}

static int share_reads(struct sandbox *box, const struct texts *read, struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < read->n; i++) {
		char *path;

		buf_set_len(&text, 0);
		rc = expand_all(&text, read->v[i], NULL, err);
		path = path_join(read->node->dir, text.data);
		if (rc == 0 && fs_exists(path))
			sandbox_share(box, path, NULL);
		free(path);
	}
	buf_release(&text);
	return rc;
}

struct sandbox *task_run_box(const struct study *study, const struct tree *tree, bool unconfined,
			     struct err *err)
{
	const struct sandbox_spec spec = { .hidden = study->hidden_paths,
					   .unconfined = unconfined,
					   .share_task = true,
					   .processes = study->limits.processes,
					   .memory_mib = study->limits.memory_mib,
					   .disk_mib = study->limits.disk_mib };
	struct sandbox *box = task_sandbox(tree, spec, err);

	if (box && share_reads(box, &study->reach.read, err) < 0) {
		sandbox_free(box);
		return NULL;
	}
	return box;
}

void task_last_words(struct buf *out, const struct buf *printed)
{
	size_t from = printed->len > LAST_WORDS_BYTES ? printed->len - LAST_WORDS_BYTES : 0;
	const char *line = from ? memchr(printed->data + from, '\n', LAST_WORDS_BYTES / 2) : NULL;
	struct buf words = BUF_INIT;

	from = line ? (size_t)(line - printed->data) : from;
	text_clean(&words, printed->data + from, printed->len - from);
	buf_trim(&words);
	for (char *c = words.data; (c = strpbrk(c, "\r\n\t"));)
		*c = ' ';
	if (words.len)
		buf_addf(out, ": %s%s", from ? "... " : "", words.data);
	buf_release(&words);
}

static int put_fixtures(struct sandbox *box, const struct yaml *fixtures, struct err *err)
{
	int rc = 0;

	for (size_t i = 0; rc == 0 && fixtures && i < fixtures->count; i++) {
		const struct yaml *fixture = &fixtures->items[i];
		const char *name = fixture->name;
		char *source = path_join(fixture->dir, fixture->text), *place;
		int kept = (int)strlen(SCAFFOLD_DIR);

		for (; kept > 2 && text_starts(name, "../"); name += 3)
			kept -= 2;
		place = xformat("%.*s%s", kept, SCAFFOLD_DIR, name);
		if (!tree_is_path(name))
			rc = yaml_fail(fixture, err, "'%s' is no path near the scaffold",
				       fixture->name);
		else if (!sandbox_copy(box, SANDBOX_HOME, place, source, !access(source, X_OK),
				       err))
			rc = -1;
		free(place);
		free(source);
	}
	return rc;
}

/* Git needs to be told who commits. */
static int run_script(struct sandbox *box, const struct buf *script, struct proc_result *result,
		      struct err *err)
{
	const char *path = sandbox_put(box, SANDBOX_HOME, SCAFFOLD_DIR "scaffold", script->data,
				       script->len, true, err);
	const char *const *argv = LIST("bash", path);
	const struct proc_spec spec = {
		.argv = text_starts(script->data, "#!") && !text_starts(script->data, "#!/bin/sh\n")
				? argv + 1
				: argv,
		.env = LIST("GIT_AUTHOR_NAME=Scaffold", "GIT_COMMITTER_NAME=Scaffold",
			    "EMAIL=scaffold@example.invalid"),
		.merge_err = true,
		.seconds = SCAFFOLD_SECONDS,
		.max_output = 64 * MIB,
	};

	return path ? sandbox_run(box, &spec, result, err) : -1;
}

static int run_scaffold(struct task *task, bool unconfined, struct err *err)
{
	const struct question *question = task->question;
	struct sandbox *box = task_run_box(task->study, &task->given, unconfined, err);
	struct proc_result result = PROC_RESULT_INIT;
	struct buf script = BUF_INIT, fault = BUF_INIT;
	int rc = box ? read_scaffold(question, &script, err) : -1;

	if (rc == 0)
		rc = put_fixtures(box, question->fixtures, err) < 0
			     ? -1
			     : run_script(box, &script, &result, err);
	if (rc == 0)
		changes_take(&task->scaffolded, &task->given, sandbox_task_fd(box),
			     CHANGES_SCAFFOLD_MIB * MIB);
	if (result.stopped)
		buf_addf(&fault, "passed the limit on %s", result.stopped);
	else if (result.status)
		buf_addf(&fault, "exited with %d", result.status);
	else if (task->scaffolded.partial)
		buf_addf(&fault, "made more than the limit of %d files or %d MiB",
			 CHANGES_MAX_ENTRIES, CHANGES_SCAFFOLD_MIB);
	if (rc == 0 && fault.len) {
		task_last_words(&fault, &result.out);
		rc = yaml_fail(yaml_get(question->node, "scaffold"), err, "the scaffold %s %s",
			       path_shown(question->scaffold), fault.data);
	}
	buf_release(&fault);
	buf_release(&script);
	proc_result_release(&result);
	sandbox_free(box);
	return rc;
}

int task_prepare(struct task *task, bool unconfined, struct err *err)
{
	if (task->is_prepared)
		return 0;
	if (task->question->scaffold && run_scaffold(task, unconfined, err) < 0) {
		tree_release(&task->scaffolded.tree);
		return -1;
	}
	tree_overlay(&task->start, &task->given);
	tree_overlay(&task->start, &task->scaffolded.tree);
	task->start_bytes = tree_bytes(&task->start);
	task->is_prepared = true;
	return 0;
}

char *task_target_path(const struct task *task, const struct sandbox *box)
{
	const char *dir = sandbox_dir(box, SANDBOX_TASK);

	return task && task->target ? path_join(dir, "target") : xstrdup(dir);
}
