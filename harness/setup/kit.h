/* kit.h: what a set-up hands its agent as files: skills, plugins and instructions.
 *
 * kit_find lists and checks them. kit_stage then makes the one copy that every run is given: with
 * links followed, without the tool's suite, and without a choice of model or effort of its own. */
#ifndef HARNESS_SETUP_KIT_H
#define HARNESS_SETUP_KIT_H

#include "core/study/tool_files.h"
#include "harness/setup/skill_file.h"

struct prepared_setup;

/* The folder of a skill or a plugin. */
struct kit_folder {
	const char *name;
	struct tool_files files;
	struct hash digest;
	const char *copy; /* after kit_stage */
};

struct skill {
	const char *name;                /* in a plugin, PLUGIN:NAME */
	const struct kit_folder *folder; /* its own; NULL in a plugin */
	struct skill_about about;
};

/* Start from a zeroed one. */
struct kit {
	struct kit_folder *skill_folders, *plugins; /* as the set-up lists them */
	size_t folder_count, plugin_count;
	struct skill *skills; /* those of the folders first */
	size_t skill_count;
	const char *instructions; /* the text, or NULL */
	char *scratch;
};

int kit_find(struct prepared_setup *prepared, struct err *err);
int kit_stage(struct prepared_setup *prepared, struct err *err);
void kit_release(struct kit *kit);

/* The skill that a prompt starts with, as /NAME, or NULL. */
const struct skill *kit_skill_asked(const struct kit *kit, const char *prompt);

/* The same for any skill or command, also one of a plugin that is not among kit->skills. */
bool kit_is_asked(const struct kit *kit, const char *prompt);

/* True for a call that loads one of its skills, or starts an agent of one of its plugins. */
bool kit_is_called(const struct kit *kit, const char *tool, const char *arguments);

#endif
