#include "harness/setup/skill_file.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"

int skill_file_read(const char *folder, struct buf *out, struct err *err)
{
	char *path = path_join(folder, "SKILL.md");
	int rc = fs_read_text(path, YAML_MAX_BYTES, out, err);

	free(path);
	return rc;
}

static const char *text_of(const struct yaml *map, const char *name)
{
	const struct yaml *node = yaml_get(map, name);

	return node ? node->text : NULL;
}

int skill_file_about(const char *folder, struct arena *arena, struct skill_about *about,
		     struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = skill_file_read(folder, &text, err);
	const char *end = text_starts(text.data, "---\n") ? strstr(text.data, "\n---") : NULL;
	const struct yaml *head = NULL;
	struct err ignored;

	if (end)
		head = yaml_parse(arena, "", text.data, (size_t)(end - text.data), &ignored);
	*about = (struct skill_about){ text_of(head, "name"), text_of(head, "version"),
				       text_of(head, "description") };
	if (!about->version)
		about->version = text_of(yaml_get(head, "metadata"), "version");
	buf_release(&text);
	return rc;
}
