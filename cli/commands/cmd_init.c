#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/shared/table_study.h"
#include "cli/shared/tool_study.h"
#include "core/os/fs.h"
#include "core/os/new_folder.h"
#include "core/util/text.h"

static const struct option options[] = {
	{ "template", OPTION_TEXT, "NAME",
	  "starter (the default), or a study that comes with reastudy: rea, controls or hard" },
	{ "from", OPTION_TEXT, "PATH",
	  "a plugin, a skill, an MCP configuration, a CLAUDE.md, or a table of prompts and "
	  "answers" },
	{ 0 },
};

/* PREFIX/share/reastudy, or the checkout that the program was built in. Both have this layout:
 * templates/starter/ is a whole study folder, and the top is one with several studies. */
static const char *find_data(struct arena *arena, struct err *err)
{
	const char *dir = path_self();

	for (int up = 0; up < 3; up++) {
		dir = arena_take(arena, path_dir(dir));
		for (const char *const *below = LIST("/share/reastudy", ""); *below; below++)
			if (fs_is_dir(arena_format(arena, "%s%s/templates/starter", dir, *below)))
				return arena_format(arena, "%s%s", dir, *below);
	}
	err_set(err, ERR_MISSING, "the templates are not beside %s; install it with `make install`",
		path_self());
	return NULL;
}

struct shipped {
	const char *file; /* in the data folder */
	const char *name;
};

/* The chosen study becomes study.yaml, and each other one NAME.yaml. */
static const char *new_name(struct arena *arena, const struct shipped *study, const char *chosen)
{
	return text_same(study->name, chosen) ? "study.yaml"
					      : arena_format(arena, "%s.yaml", study->name);
}

static int copy_study(struct arena *arena, const char *data, const char *dir,
		      const struct shipped *studies, size_t at, const char *chosen, struct err *err)
{
	struct buf text = BUF_INIT, out = BUF_INIT;
	int rc = fs_read(arena_format(arena, "%s/%s", data, studies[at].file), YAML_MAX_BYTES,
			 &text, err);

	for (const char *line = text.data; *line;) {
		size_t len = strcspn(line, "\n");
		const char *copy = arena_memdup(arena, line, len);

		for (const struct shipped *other = studies; other->file; other++)
			if (text_starts(line, arena_format(arena, "extends: %s\n", other->file)))
				copy = arena_format(arena, "extends: %s",
						    new_name(arena, other, chosen));
		buf_addf(&out, "%s\n", copy);
		line += len + (line[len] == '\n');
	}
	if (rc == 0)
		rc = fs_write(
			arena_format(arena, "%s/%s", dir, new_name(arena, &studies[at], chosen)),
			out.data, out.len, err);
	buf_release(&out);
	buf_release(&text);
	return rc;
}

/* Reads the names of the studies in the data folder; the list ends with a NULL file. */
static struct shipped *list_shipped(struct arena *arena, const char *data, struct strvec *names,
				    struct err *err)
{
	struct strvec files = STRVEC_INIT;
	struct shipped *studies = NULL;
	size_t count = 0;

	if (fs_list(data, &files, err) == 0)
		studies = arena_alloc(arena, files.n + 1, sizeof(*studies));
	for (size_t i = 0; studies && i < files.n; i++) {
		const char *path = arena_format(arena, "%s/%s", data, files.v[i]);
		const struct yaml *name = text_ends(path, ".yaml")
						  ? yaml_get(yaml_load(arena, path, err), "name")
						  : NULL;

		if (name && name->text) {
			studies[count++] = (struct shipped){ path_base(path), name->text };
			strvec_push(names, name->text);
		}
	}
	strvec_release(&files);
	return studies;
}

static int copy_shipped(struct arena *arena, const char *data, const char *dir, const char *chosen,
			struct err *err)
{
	struct strvec names = STRVEC_INIT;
	const struct shipped *studies = list_shipped(arena, data, &names, err);
	int rc = studies ? 0 : -1;

	strvec_push(&names, "starter");
	if (rc == 0 && !list_has(names.v, chosen))
		rc = err_set(err, ERR_INPUT, "there is no template '%s'; the nearest is '%s'",
			     chosen, text_nearest(chosen, names.v));
	for (const char *const *name = LIST("targets", "keys", "controls"); rc == 0 && *name;
	     name++)
		rc = fs_copy(arena_format(arena, "%s/%s", data, *name),
			     arena_format(arena, "%s/%s", dir, *name), err);
	for (size_t i = 0; rc == 0 && studies[i].file; i++)
		rc = copy_study(arena, data, dir, studies, i, chosen, err);
	strvec_release(&names);
	return rc;
}

static int copy_template(struct arena *arena, const char *dir, const char *chosen, struct err *err)
{
	const char *data = find_data(arena, err);

	if (!data)
		return -1;
	if (!chosen || text_same(chosen, "starter"))
		return fs_copy(arena_format(arena, "%s/templates/starter", data), dir, err);
	return copy_shipped(arena, data, dir, chosen, err);
}

static int write_folder(const struct cli *cli, struct arena *arena, size_t *rows, struct err *err)
{
	static const char ignored[] = "/runs/\n/figures/*/\n/paper/*/\n";
	const char *from = cli_text(cli, "from"), *chosen = cli_text(cli, "template");
	struct new_folder folder;
	int rc;

	if (from && chosen)
		return err_set(err, ERR_INPUT, "give --from or --template, not both");
	if (new_folder_begin(&folder, cli->operands.v[0], err) < 0)
		return -1;
	if (!from)
		rc = copy_template(arena, folder.draft, chosen, err);
	else
		rc = (tool_study_takes(from) ? tool_study_write : table_study_write)(&folder, from,
										     rows, err);
	if (rc == 0)
		rc = fs_write(arena_format(arena, "%s/.gitignore", folder.draft), ignored,
			      strlen(ignored), err);
	return new_folder_end(&folder, rc, err);
}

static int run(struct cli *cli, struct err *err)
{
	const char *dir = cli->operands.v[0], *from = cli_text(cli, "from");
	bool is_tool = from && tool_study_takes(from);
	struct arena arena = ARENA_INIT;
	struct buf word = BUF_INIT;
	size_t rows = 0;
	int rc = write_folder(cli, &arena, &rows, err);

	if (rc == 0) {
		const char *path = arena_take(&arena, path_join(dir, "study.yaml"));

		json_add_text(cli->data, "study", path);
		if (!from)
			log_out("Wrote %s, with its targets and keys.\n", path);
		else if (rows)
			log_out("Wrote %s, with %s: %zu question%s.\n", path,
				is_tool ? "the tool's suite" : "a copy of the table", rows,
				text_plural(rows));
		else
			log_out("Wrote %s. The tool has no suite, so it needs your questions.\n",
				path);
		text_shell_word(&word, dir);
		log_note("Next: cd %s, %s, and run `reastudy doctor`", word.data,
			 from && !is_tool ? "add your tool to study.yaml"
			 : from && !rows  ? "fill in questions.csv"
					  : "read study.yaml");
	}
	buf_release(&word);
	arena_release(&arena);
	return rc;
}

const struct command cmd_init = {
	.name = "init",
	.operands = "DIR",
	.summary = "write a study to start from",
	.details = "The starter is a small commented study that runs at once, with no model. With "
		   "--from, the study is of your tool and its suite, or asks the questions of a "
		   "table. DIR "
		   "must be new or empty.",
	.example = "reastudy init my-study",
	.options = options,
	.run = run,
};
