#include "harness/setup/program_files.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/sandbox/sandbox.h"
#include "core/study/slots.h"
#include "core/util/text.h"
#include "harness/setup/mounts.h"

/* Programs that run the one named after them. A version may follow, as in python3.12. */
static const char *const interpreters[] = {
	"awk",  "bash", "bun",     "bunx",    "dash",    "deno", "docker", "dotnet", "env",
	"go",   "java", "jq",      "lua",     "nice",    "node", "nodejs", "npm",    "npx",
	"perl", "php",  "pipx",    "podman",  "python",  "ruby", "sh",     "stdbuf", "uv",
	"uvx",  "zsh",  "Rscript", "timeout", "busybox", NULL,
};

static bool is_interpreter(const char *path)
{
	const char *base = path_base(path);
	const char *version = base + strcspn(base, "0123456789");
	char *name = xmemdup(base, (size_t)(version - base));
	bool found = list_has(interpreters, name) && !version[strspn(version, "0123456789.")];

	free(name);
	return found;
}

char *word_expanded(const char *text, const char *tools_dir)
{
	struct buf out = BUF_INIT;
	struct err ignored;

	if ((tools_dir || !strstr(text, "{tools}")) &&
	    expand_all(&out, text, LIST("tools", tools_dir), &ignored) == 0)
		return buf_detach(&out);
	buf_release(&out);
	return NULL;
}

static void add_matches(const char *pattern, struct strvec *paths)
{
	glob_t found;

	if (glob(pattern, GLOB_BRACE, NULL, &found) != 0)
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		strvec_take(paths, path_real(found.gl_pathv[i]));
	globfree(&found);
}

/* Where the Python of `program` would find the package that `name` starts with. */
static void add_python_package(const char *program, const char *name, struct strvec *paths)
{
	char *prefix = program ? mounts_python_prefix(program) : NULL;
	int len = (int)strcspn(name, ". ");
	char *pattern = xformat(
		"%s/lib/python3*/*-packages/%.*s{,.py}",
		prefix && !sandbox_is_system(prefix) ? prefix : "{/usr,/usr/local,/opt/homebrew}",
		len, name);

	if (len)
		add_matches(pattern, paths);
	free(pattern);
	free(prefix);
}

/* A program is its Node package, or its file and, if pip wrote that, the package that it starts. */
static void add_program(const char *path, struct strvec *paths)
{
	char *real = path_real(path), *package = mounts_node_package(real);
	struct buf script = BUF_INIT;
	struct err ignored;

	strvec_push(paths, package ? package : real);
	if (fs_read(real, 1000, &script, &ignored) == 0 && strstr(script.data, "sys.exit(")) {
		const char *import = strstr(script.data, "\nfrom ");

		if (import)
			add_python_package(path, import + strlen("\nfrom "), paths);
	}
	buf_release(&script);
	free(package);
	free(real);
}

/* True for sleep, cat and the like, which a shell's line may run before the server. */
static bool is_common_program(const char *path)
{
	char *real = path_real(path), *dir = path_dir(real);
	bool common = text_same(dir, "/usr/bin") || text_same(dir, "/bin");

	free(dir);
	free(real);
	return common;
}

bool program_is_generic(const char *path)
{
	return is_interpreter(path) || is_common_program(path);
}

void program_files(const struct texts *command, const char *tools_dir, struct strvec *paths)
{
	struct strvec words = STRVEC_INIT;
	size_t before = paths->n;
	char *first = NULL;

	for (size_t i = 0; i < command->n; i++) {
		char *word = word_expanded(command->v[i], tools_dir), *rest = NULL;

		if (word && i && text_same(command->v[i - 1], "-c")) {
			for (char *part = strtok_r(word, " \t\n;&|'\"", &rest); part;
			     part = strtok_r(NULL, " \t\n;&|'\"", &rest))
				strvec_push(&words, part);
		} else if (word) {
			strvec_push(&words, word);
		} else if (!i) {
			break;
		}
		free(word);
	}
	for (size_t i = 0; i < words.n && paths->n == before; i++) {
		char *path = mounts_locate(words.v[i], command->node->dir, true);

		if (!i && path)
			first = xstrdup(path);
		if (i && text_same(words.v[i - 1], "-m"))
			add_python_package(first, words.v[i], paths);
		else if (path && !is_interpreter(path) && (!i || !is_common_program(path)))
			add_program(path, paths);
		free(path);
	}
	strvec_release(&words);
	free(first);
}

void program_movable_parts(const char *const *argv, struct strvec *paths)
{
	for (; *argv; argv++) {
		char *package = mounts_node_package(*argv), *prefix = mounts_python_prefix(*argv);
		bool skip = **argv != '/' || prefix || is_interpreter(*argv) ||
			    !(fs_is_file(*argv) || text_starts(*argv, "/run/")) ||
			    (!package && sandbox_is_system(*argv));

		for (const char **path = paths->v; *path; path++)
			skip |= path_within(*argv, *path);
		if (!skip)
			strvec_push(paths, package ? package : *argv);
		free(prefix);
		free(package);
	}
}

/* pip records where each editable install lies. */
char *program_module_hint(const char *program)
{
	char *prefix = mounts_python_prefix(program);
	struct strvec records = STRVEC_INIT;
	struct buf folders = BUF_INIT;
	char *text = xformat("%s/lib/python3*/site-packages/*.dist-info/direct_url.json",
			     prefix ? prefix : "");

	if (prefix)
		add_matches(text, &records);
	free(text);
	for (const char **path = records.v; *path; path++) {
		cJSON *record = json_load(*path);
		const char *url = json_text_or(record, "url", "");

		if (json_true(json_get(record, "dir_info"), "editable") &&
		    text_starts(url, "file://")) {
			buf_separate(&folders, ", ");
			yaml_quote(&folders, url + strlen("file://"));
		}
		cJSON_Delete(record);
	}
	text = folders.len
		       ? xformat("It is installed as editable, so add `read: [%s]` to the server",
				 folders.data)
		       : xstrdup("Add the folder of its code to the server, as `read: [FOLDER]`");
	buf_release(&folders);
	strvec_release(&records);
	free(prefix);
	return text;
}
