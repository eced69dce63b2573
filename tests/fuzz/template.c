/* Any text is filled or refused as bad input, and a value never brings markup with it. */
#include <stdint.h>

#include "core/util/text.h"
#include "report/template/escape.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char json[] = "{\"n\": 2.5, \"t\": \"<b>\", \"l\": [1, 2], \"z\": null,"
				   " \"m\": {\"a\": {\"n\": 1e300}, \"<b>\": [\"<b>\"]}}";
	cJSON *numbers = json_parse(json, strlen(json));
	struct strvec typed = STRVEC_INIT;
	struct template_job job = { NULL, &escaping_for_markdown, numbers, NULL, &typed };
	struct buf text = BUF_INIT, out = BUF_INIT;
	struct err err;

	text_clean(&text, (const char *)data, size);
	if (template_fill(&job, &(struct template_source){ "none/t.md", "t.md", text.data }, &out,
			  &err) < 0 &&
	    err.code != ERR_INPUT)
		BUG("not bad input: %s", err.msg);
	if (!strchr(text.data, '<') && strstr(out.data, "<b"))
		BUG("markup got through: %s", out.data);
	buf_release(&text);
	buf_release(&out);
	strvec_release(&typed);
	cJSON_Delete(numbers);
	return 0;
}
