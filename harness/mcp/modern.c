/* MCP 2026-07-28 has no handshake: each request says who asks, and its headers repeat what a
 * gateway would route it by. */
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/mem.h"
#include "core/util/text.h"
#include "harness/mcp/session.h"

#define META "io.modelcontextprotocol/"
#define WRAPPED "=?base64?"

static void add_header(struct strvec *headers, const char *name, const char *value)
{
	size_t len = strlen(value);
	bool plain = len && *value != ' ' && value[len - 1] != ' ' && !text_starts(value, WRAPPED);
	unsigned char *encoded = xcalloc(len / 3 + 2, 4);

	for (const char *c = value; *c; c++)
		plain &= *c >= ' ' && *c <= '~';
	EVP_EncodeBlock(encoded, (const unsigned char *)value, (int)len);
	strvec_pushf(headers, "%s: %s%s%s", name, plain ? "" : WRAPPED,
		     plain ? value : (char *)encoded, plain ? "" : "?=");
	free(encoded);
}

/* A schema marks such arguments with x-mcp-header. */
static void add_arguments(struct strvec *headers, const cJSON *schema, const cJSON *value)
{
	const char *suffix = json_text(schema, "x-mcp-header");
	const cJSON *property;

	if (suffix && value && !cJSON_IsNull(value) && !strpbrk(suffix, "\r\n: ")) {
		char *name = xformat("Mcp-Param-%s", suffix);
		struct buf printed = BUF_INIT;

		json_print(&printed, value);
		add_header(headers, name,
			   cJSON_IsString(value) ? value->valuestring : printed.data);
		buf_release(&printed);
		free(name);
	}
	cJSON_ArrayForEach (property, json_get(schema, "properties"))
		if (property->string)
			add_arguments(headers, property, json_get(value, property->string));
}

void mcp_modern_describe(struct mcp *mcp, const char *method, cJSON *params)
{
	const char *name = json_text_or(params, "name", json_text(params, "uri"));
	cJSON *meta = json_add_object(params, "_meta");
	const cJSON *tool;

	json_add_text(meta, META "protocolVersion", MCP_MODERN);
	mcp_add_client(meta, META "clientInfo", META "clientCapabilities");
	add_header(&mcp->routing, "MCP-Protocol-Version", MCP_MODERN);
	add_header(&mcp->routing, "Mcp-Method", method);
	if (name)
		add_header(&mcp->routing, "Mcp-Name", name);
	cJSON_ArrayForEach (tool, mcp->tools)
		if (name && json_is(tool, "name", name))
			add_arguments(&mcp->routing, json_get(tool, "inputSchema"),
				      json_get(params, "arguments"));
}
