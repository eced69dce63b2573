#include "harness/scripted_model/clouds.h"

#include <openssl/evp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/mem.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

#define TEXT_VALUE 7 /* the type of a header's value */

const char *cloud_read_path(const char *path, cJSON *request)
{
	bool on_bedrock =
		text_ends(path, "/invoke") || text_ends(path, "/invoke-with-response-stream");
	bool on_vertex = text_starts(path, "/v1/projects/") && text_ends(path, "awPredict");
	const char *start = strstr(path, "claude-");
	char *model;

	if (!cJSON_IsObject(request) || !(on_bedrock || on_vertex))
		return NULL;
	/* Both reply with the model's name as Anthropic has it. */
	model = start ? xmemdup(start, strcspn(start, ":/")) : xstrdup("claude-scripted");
	if (text_ends(model, "-v1"))
		model[strlen(model) - strlen("-v1")] = '\0';
	if (strchr(model, '@'))
		*strchr(model, '@') = '-';
	json_add_text(request, "model", model);
	if (on_bedrock)
		json_add_bool(request, "stream", text_ends(path, "stream"));
	free(model);
	return on_bedrock ? "bedrock" : "vertex";
}

static void add_word(struct buf *out, size_t word)
{
	for (int shift = 24; shift >= 0; shift -= 8)
		buf_addc(out, (int)(word >> shift & 0xff));
}

static void add_crc(struct buf *out)
{
	uint32_t crc = UINT32_MAX;

	for (size_t i = 0; i < out->len * 8; i++)
		crc = crc >> 1 ^
		      ((crc ^ (uint32_t)(unsigned char)out->data[i / 8] >> i % 8) & 1 ? 0xEDB88320U
										      : 0);
	add_word(out, ~crc);
}

void cloud_add_bedrock_event(struct buf *out, const char *event)
{
	const char *data = strstr(event, "data: ") + strlen("data: ");
	unsigned char *encoded = xcalloc(strlen(data) / 3 + 2, 4);
	struct buf headers = BUF_INIT, message = BUF_INIT;
	char *payload;

	for (const char *const *pair = LIST(":event-type", "chunk", ":content-type",
					    "application/json", ":message-type", "event");
	     *pair; pair += 2)
		buf_addf(&headers, "%c%s%c%c%c%s", (int)strlen(pair[0]), pair[0], TEXT_VALUE, 0,
			 (int)strlen(pair[1]), pair[1]);
	EVP_EncodeBlock(encoded, (const unsigned char *)data, (int)strcspn(data, "\n"));
	payload = xformat("{\"bytes\":\"%s\"}", encoded);
	add_word(&message, 4 * sizeof(uint32_t) + headers.len + strlen(payload));
	add_word(&message, headers.len);
	add_crc(&message);
	buf_add(&message, headers.data, headers.len);
	buf_adds(&message, payload);
	add_crc(&message);
	buf_add(out, message.data, message.len);
	buf_release(&message);
	buf_release(&headers);
	free(payload);
	free(encoded);
}
