#include "harness/setup/skill_file.h"

#include "core/os/fs.h"
#include "core/util/front_matter.h"
#include "core/util/text.h"

struct skill_about skill_file_about(const char *folder, struct arena *arena)
{
	struct front_matter file;
	struct skill_about about;
	struct err ignored;

	front_matter_load(arena, arena_take(arena, path_join(folder, "SKILL.md")), &file, &ignored);
	about = (struct skill_about){
		.name = yaml_text(file.head, "name"),
		.version = yaml_text(file.head, "version"),
		.description = yaml_text(file.head, "description"),
		.body = file.body,
		.is_manual = text_same(yaml_text(file.head, "disable-model-invocation"), "true"),
		.is_command = !text_same(yaml_text(file.head, "user-invocable"), "false"),
		.forks = text_same(yaml_text(file.head, "context"), "fork"),
	};
	if (!about.version)
		about.version = yaml_text(yaml_get(file.head, "metadata"), "version");
	return about;
}
