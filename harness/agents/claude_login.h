/* claude_login.h: where Claude Code's requests go, and with which credential: to Anthropic, through
 * a gateway, or to Bedrock or Vertex. A credential goes only where the study sends it. */
#ifndef HARNESS_AGENTS_CLAUDE_LOGIN_H
#define HARNESS_AGENTS_CLAUDE_LOGIN_H

#include "harness/agents/agent.h"

/* Finds the credential, and settles prepared->endpoint. */
int claude_login_find(struct prepared_setup *prepared, struct err *err);

/* Tells the CLI of both, in its environment and its `settings`. */
int claude_login_configure(struct launch *launch, cJSON *settings, struct err *err);

#endif
