/* The Anthropic Messages API. */
#include "core/util/text.h"
#include "harness/agents/builtin/wire.h"

static char *url(const char *base)
{
	return xformat("%s%s/messages", base, text_ends(base, "/v1") ? "" : "/v1");
}

static void headers(const char *key, struct strvec *list)
{
	strvec_push(list, "anthropic-version: 2023-06-01");
	if (*key)
		strvec_pushf(list, "x-api-key: %s", key);
}

static cJSON *request(const struct conversation *conversation)
{
	const cJSON *config = conversation->config;
	cJSON *body = mem_need(cJSON_CreateObject());

	json_add_text(body, "model", json_text(config, "model"));
	json_add_number(body, "max_tokens", json_number(config, "max_tokens"));
	if (json_text(config, "effort"))
		json_add_text(json_add_object(body, "output_config"), "effort",
			      json_text(config, "effort"));
	/* Each request repeats the one before; uncached, a long run would cost many times more. */
	json_add_text(json_add_object(body, "cache_control"), "type", "ephemeral");
	json_add_text(body, "system", conversation->system);
	if (conversation->tools->child)
		json_add(body, "tools", cJSON_CreateArrayReference(conversation->tools->child));
	json_add(body, "messages", cJSON_CreateArrayReference(conversation->messages->child));
	return body;
}

static cJSON *reply(const cJSON *body)
{
	return cJSON_IsArray(json_get(body, "content")) ? mem_need(cJSON_Duplicate(body, true))
							: NULL;
}

const struct wire wire_anthropic = { url, headers, request, reply };
