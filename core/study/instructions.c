#include "core/study/instructions.h"

#include <md4c.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/study/slots.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define MAX_IMPORTS 100

static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE len, void *prose)
{
	buf_add(prose, type == MD_TEXT_NORMAL ? text : "\n", type == MD_TEXT_NORMAL ? len : 1);
	return 0;
}

static int part_block(MD_BLOCKTYPE type, void *detail, void *prose)
{
	(void)type, (void)detail;
	buf_addc(prose, '\n');
	return 0;
}

static int part_span(MD_SPANTYPE type, void *detail, void *prose)
{
	(void)type;
	return part_block(MD_BLOCK_P, detail, prose);
}

/* The path ends at a space that has no backslash before it, or at a #. */
static void add_import(const char *word, const char *dir, struct strvec *paths)
{
	struct buf name = BUF_INIT;
	char *path, *real;

	if (text_starts(word, "~/") && getenv("HOME")) {
		buf_adds(&name, getenv("HOME"));
		word++;
	}
	for (; *word && !strchr(" \t\n#", *word); word++) {
		word += text_starts(word, "\\ ");
		buf_addc(&name, *word);
	}
	path = path_join(dir, name.data);
	real = path_real(path);
	if (fs_is_file(real))
		strvec_push_new(paths, real);
	free(real);
	free(path);
	buf_release(&name);
}

/* As in Claude Code, an import is a word of the prose that starts with @. Code has none. */
static void find_imports(const struct buf *text, const char *path, struct strvec *paths)
{
	const MD_PARSER parser = { 0, 0, part_block, part_block, part_span, part_span, add_text };
	struct buf prose = BUF_INIT;
	char *dir = path_dir(path);

	md_parse(text->data, (MD_SIZE)text->len, &parser, &prose);
	for (const char *at = prose.data; (at = strchr(at, '@')); at++)
		if (strchr(" \t\n", at[-1]))
			add_import(at + 1, dir, paths);
	buf_release(&prose);
	free(dir);
}

static int add_instructions(struct strvec *paths, size_t index, struct buf *text, struct err *err)
{
	struct buf part = BUF_INIT;
	int rc = fs_read_text(paths->v[index], YAML_MAX_BYTES, &part, err);

	if (index)
		buf_addf(text, "\nContents of %s:\n\n", path_base(paths->v[index]));
	buf_add(text, part.data, part.len);
	find_imports(&part, paths->v[index], paths);
	buf_release(&part);
	if (rc == 0 && paths->n > MAX_IMPORTS)
		return err_set(err, ERR_INPUT, "it imports more than the limit of %d files",
			       MAX_IMPORTS);
	return rc;
}

int instructions_read(const struct yaml *name, struct buf *text, struct strvec *paths,
		      struct err *err)
{
	struct buf word = BUF_INIT;
	int rc = expand_all(&word, name->text, NULL, err);
	char *path = path_join(name->dir, word.data);

	strvec_take(paths, path_real(path));
	for (size_t i = 0; rc == 0 && i < paths->n; i++)
		rc = add_instructions(paths, i, text, err);
	free(path);
	buf_release(&word);
	return rc < 0 ? yaml_blame(name, err) : 0;
}
