#include "harness/setup/other_tools.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "harness/setup/program_files.h"

static void add_paths(const struct texts *texts, struct strvec *paths)
{
	for (size_t i = 0; i < texts->n; i++) {
		char *text = word_expanded(texts->v[i], NULL);
		char *path = text ? path_join(texts->node->dir, text) : NULL;

		if (path)
			strvec_take(paths, path_real(path));
		free(path);
		free(text);
	}
}

static void add_kit(const struct setup *setup, struct strvec *paths)
{
	add_paths(&setup->skills, paths);
	for (size_t i = 0; i < setup->plugin_count; i++)
		if (setup->plugins[i].dir)
			strvec_push(paths, setup->plugins[i].dir);
	if (setup->instructions)
		add_paths(
			&(struct texts){ LIST(setup->instructions->text), 1, setup->instructions },
			paths);
}

/* Of the files that a command names, only those among the system's could be seen unasked. */
static void add_server_data(const struct mcp_server *server, struct strvec *paths)
{
	struct strvec named = STRVEC_INIT;

	add_paths(&server->read, paths);
	add_paths(&server->command, &named);
	for (const char **path = named.v; *path; path++)
		if (sandbox_is_system(*path) && fs_is_file(*path) && access(*path, X_OK) != 0)
			strvec_push(paths, *path);
	strvec_release(&named);
}

static bool holds_any(const char *dir, const struct strvec *paths)
{
	for (const char **path = paths->v; *path; path++)
		if (path_within(*path, dir))
			return true;
	return false;
}

/* A set-up that asks for one part of a tool gets all of it. Empties `tool`. */
static void withhold_unless_asked(struct strvec *tool, const struct strvec *asked,
				  struct strvec *withheld)
{
	bool wanted = false;

	for (const char **path = tool->v; *path; path++)
		wanted |= holds_any(*path, asked);
	if (!wanted)
		strvec_push_all(withheld, tool->v);
	strvec_release(tool);
}

static void withhold_each(struct strvec *paths, const struct strvec *asked, struct strvec *withheld)
{
	for (const char **path = paths->v; *path; path++)
		if (!holds_any(*path, asked))
			strvec_push(withheld, *path);
	strvec_release(paths);
}

/* A folder that holds one of these is no server's own, even if the server lists it. */
static void add_system_interpreters(struct strvec *paths)
{
	for (const char *const *name = LIST("sh", "python3", "node", "java"); *name; name++) {
		char *path = path_which(*name, SANDBOX_PATH);

		if (path)
			strvec_take(paths, path_real(path));
		free(path);
	}
}

void other_tools_withhold(const struct setup *own, struct mounts *mounts)
{
	const struct study *study = mounts->study;
	struct strvec asked = STRVEC_INIT, found = STRVEC_INIT;

	strvec_push_all(&asked, mounts->asked.v);
	add_system_interpreters(&asked);
	add_kit(own, &asked);
	for (size_t i = 0; i < own->server_count; i++)
		program_files(&own->servers[i].command, NULL, &asked);

	for (const struct setup *setup = study->setups; setup < study->setups + study->setup_count;
	     setup++) {
		add_kit(setup, &found);
		for (size_t i = 0; i < setup->server_count; i++)
			add_server_data(&setup->servers[i], &found);
		withhold_each(&found, &asked, &mounts->withheld);
		for (size_t i = 0; i < setup->server_count; i++) {
			program_files(&setup->servers[i].command, NULL, &found);
			withhold_unless_asked(&found, &asked, &mounts->withheld);
		}
	}
	strvec_release(&asked);
}
