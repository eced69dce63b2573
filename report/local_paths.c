#include "report/local_paths.h"

#include <string.h>

#include "core/util/credential.h"
#include "core/util/mem.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

#define PATH_ENDS " \t\r\n\"'`,;)"

/* The length of the folders in the path that starts at `c`, or 0 if none does. */
static size_t folders_length(const char *text, const char *c)
{
	size_t len;

	if (*c != '/' || c[1] == '/' || text_starts(c, "/task/") ||
	    (c > text && !strchr(PATH_ENDS "(=:~", c[-1])))
		return 0;
	/* A text that is one path from its start may have spaces in its folders. */
	len = strcspn(c, c == text ? "\n" : PATH_ENDS);
	while (len && c[len] != '/')
		len--;
	return len;
}

void local_paths_cut(struct buf *out, const char *text)
{
	for (const char *c = text; *c;) {
		size_t len = folders_length(text, c);

		if (len) {
			buf_adds(out, "...");
			c += len;
		}
		buf_addc(out, *c++);
	}
}

static void hide_in_string(cJSON *string)
{
	struct buf out = BUF_INIT;

	local_paths_cut(&out, string->valuestring);
	mem_need(cJSON_SetValuestring(string, out.data));
	buf_release(&out);
}

void local_paths_hide(cJSON *value, const char *const *verbatim)
{
	if (value->string && list_has(verbatim, value->string))
		return;
	if (cJSON_IsString(value) && strchr(value->valuestring, '/'))
		hide_in_string(value);
	for (cJSON *item = value->child; item; item = item->next)
		local_paths_hide(item, verbatim);
}

void hide_contents(cJSON *contents)
{
	cJSON *next;

	/* The checksum of a secret would help to guess it. */
	for (cJSON *place = contents->child; place; place = next) {
		next = place->next;
		if (text_starts(json_text_or(place, "is", ""), "#") && place->string &&
		    !strstr(place->string, "${"))
			cJSON_Delete(cJSON_DetachItemViaPointer(contents, place));
	}
	local_paths_hide(contents, NULL);
}

void hide_private(cJSON *description)
{
	cJSON *part;

	cJSON_ArrayForEach (part, description) {
		if (text_same(part->string, "contents"))
			hide_contents(part);
		credential_mask_json(part);
		local_paths_hide(part, LIST("prompt", "prompt_add"));
	}
}
