#include "cli/shared/tool_study.h"

#include <string.h>

#include "core/os/fs.h"
#include "core/study/plugin.h"
#include "core/study/question_source.h"
#include "core/study/slots.h"
#include "core/util/embed.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"

#define FIRST_TABLE \
	"prompt,answer\nReplace this row with questions of your own. What is 6 times 7?,42\n"

struct tool {
	const char *field, *path;
	const char *suite; /* or NULL */
};

static bool has_servers(const char *path)
{
	cJSON *file = fs_is_file(path) ? json_load(path) : NULL;
	const cJSON *first = file && cJSON_IsObject(file) ? file->child : NULL;
	bool found = json_get(file, "mcpServers") || cJSON_IsObject(json_get(file, "servers")) ||
		     json_get(first, "command") || json_get(first, "url") ||
		     text_ends(path, "mcp.json");

	cJSON_Delete(file);
	return found;
}

bool tool_study_takes(const char *path)
{
	return suite_is_at(path) || text_ends(path, ".md") || text_ends(path, PLUGIN_MANIFEST) ||
	       has_servers(path);
}

/* Any file or folder inside a plugin or a skill stands for it. */
static struct tool find_in_folder(struct arena *arena, const char *dir, int levels)
{
	const char *suite = plugin_suite_dir(arena, dir);

	if (!suite_has_cases(suite) && !fs_holds(suite, "evals.json"))
		suite = NULL;
	if (fs_holds(dir, "SKILL.md") && !fs_holds(dir, PLUGIN_MANIFEST))
		return (struct tool){ "skills", dir, suite };
	if (fs_holds(dir, PLUGIN_MANIFEST) || fs_holds(dir, "skills"))
		return (struct tool){ "plugins", dir, suite };
	if (fs_holds(dir, ".mcp.json"))
		return (struct tool){ "mcp", arena_format(arena, "%s/.mcp.json", dir), suite };
	if (levels && list_has(LIST("evals", ".claude-plugin"), path_base(dir)))
		return find_in_folder(arena, arena_take(arena, path_dir(dir)), levels - 1);
	return (struct tool){ 0 };
}

static struct tool find_tool(struct arena *arena, const char *path)
{
	if (has_servers(path) && !text_ends(path, PLUGIN_MANIFEST))
		return (struct tool){ "mcp", path };
	if (text_ends(path, ".md") && !text_same(path_base(path), "SKILL.md"))
		return (struct tool){ "instructions", path };
	return find_in_folder(arena, fs_is_dir(path) ? path : arena_take(arena, path_dir(path)), 1);
}

/* Appends, in quotes, the way from one real path to another. */
static void add_relative(struct buf *out, const char *from, const char *to)
{
	struct buf path = BUF_INIT, base = BUF_INIT;

	for (buf_adds(&base, from); base.len && !path_within(to, base.data); buf_adds(&path, "../"))
		buf_set_len(&base, (size_t)(strrchr(base.data, '/') - base.data));
	buf_adds(&path, to + base.len + (to[base.len] == '/'));
	yaml_quote(out, path.data);
	buf_release(&base);
	buf_release(&path);
}

/* Into `draft`, with paths that start from `dir`. */
static int write_study(struct arena *arena, const char *draft, const char *dir, const char *name,
		       const struct tool *tool, struct err *err)
{
	struct buf line = BUF_INIT, questions = BUF_INIT, text = BUF_INIT;
	bool is_list = list_has(LIST("skills", "plugins"), tool->field);
	int rc;

	buf_addf(&line, "%s: %s", tool->field, is_list ? "[" : "");
	add_relative(&line, dir, tool->path);
	buf_adds(&line, is_list ? "]" : "");
	if (tool->suite)
		add_relative(&questions, dir, tool->suite);
	expand_slots(&text, embed_text("cli/shared/tool-study.yaml"),
		     LIST("name", yaml_is_name(name) ? name : "study", "tool", line.data,
			  "questions", tool->suite ? questions.data : "questions.csv"));
	rc = fs_write(arena_format(arena, "%s/study.yaml", draft), text.data, text.len, err);
	buf_release(&text);
	buf_release(&questions);
	buf_release(&line);
	return rc;
}

static int check_study(const char *path, size_t *count, struct err *err)
{
	struct study *study = study_load(path, err);

	for (*count = 0; study && *count < study->question_count; ++*count)
		if (study->questions[*count].left_out)
			log_warn("%s will be left out: %s", study->questions[*count].id,
				 study->questions[*count].left_out);
	study_free(study);
	return study ? 0 : -1;
}

int tool_study_write(const struct new_folder *folder, const char *path, size_t *count,
		     struct err *err)
{
	struct arena arena = ARENA_INIT;
	const struct tool tool = find_tool(&arena, arena_take(&arena, path_real(path)));
	const char *draft = arena_take(&arena, path_real(folder->draft));
	const char *dir = arena_take(&arena, path_real(folder->dir));
	int rc = -1;

	if (!fs_exists(path) || !tool.field)
		err_set(err, ERR_INPUT,
			"%s is no plugin, skill, MCP configuration, instruction file or table",
			path);
	else if (write_study(&arena, draft, draft, path_base(dir), &tool, err) == 0 &&
		 (tool.suite || fs_write(arena_format(&arena, "%s/questions.csv", draft),
					 FIRST_TABLE, strlen(FIRST_TABLE), err) == 0) &&
		 check_study(arena_format(&arena, "%s/study.yaml", draft), count, err) == 0)
		rc = write_study(&arena, draft, dir, path_base(dir), &tool, err);
	if (!tool.suite)
		*count = 0;
	arena_release(&arena);
	return rc;
}
