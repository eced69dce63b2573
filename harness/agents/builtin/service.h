/* service.h: gets one reply from a model's service, through its passing failures. */
#ifndef HARNESS_AGENTS_BUILTIN_SERVICE_H
#define HARNESS_AGENTS_BUILTIN_SERVICE_H

#include "harness/agents/builtin/event.h"
#include "harness/agents/builtin/wire.h"

/* Returns the reply as a wire gives it, or NULL with `halt` set. */
cJSON *service_ask(struct conversation *conversation, const char *key, struct halt *halt);

#endif
