/* services.h: what real services refuse, and the ways in which their replies differ, as their
 * documentation and their users' reports tell. docs/scripted-model.md lists them. */
#ifndef HARNESS_SCRIPTED_MODEL_SERVICES_H
#define HARNESS_SCRIPTED_MODEL_SERVICES_H

#include "harness/scripted_model/conversation.h"
#include "harness/scripted_model/script.h"

/* Returns true, and fills `failure`, if the script's service would not take the request. */
bool service_refuses(const struct script *script, const struct conversation *conversation,
		     const cJSON *request, struct failure *failure);

/* Changes a whole chat completion to be as that service would give it. */
void service_dress(const struct script *script, const cJSON *request, cJSON *completion);

#endif
