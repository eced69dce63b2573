/* api.h: the built-in agent, which talks to a model's API itself.
 *
 * It runs inside the sandbox as the hidden command `reastudy api-agent FILE`, and writes claude's
 * stream-json, so it is logged and judged like any other agent. FILE is JSON:
 *
 *   api, url, model, max_tokens, prompt    api is "anthropic", "openai" or "responses"
 *   effort, turns, usd, request_seconds    each optional
 *   price          US dollars per million, by the names of the Messages API's `usage`
 *   credential_fd  a descriptor that holds the key, if one is needed
 *   shell          true to offer Bash
 *   skills         {NAME: FOLDER}
 *   prompt_skill   the skill that the prompt starts with, as /NAME
 *   system_prompt, instructions   texts to add to the system prompt
 *   mcpServers     as in probe.h */
#ifndef HARNESS_AGENTS_BUILTIN_API_H
#define HARNESS_AGENTS_BUILTIN_API_H

#include <cjson/cJSON.h>

/* Runs record it. Raise it with any change to what a model is told or can do. */
#define API_AGENT_VERSION "2"

struct err;

/* Returns 0 once it has written a result, whatever that says. */
int api_run(const cJSON *config, struct err *err);

#endif
