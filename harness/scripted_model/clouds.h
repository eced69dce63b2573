/* clouds.h: the Messages API as Bedrock and Vertex serve it. */
#ifndef HARNESS_SCRIPTED_MODEL_CLOUDS_H
#define HARNESS_SCRIPTED_MODEL_CLOUDS_H

#include "core/util/buf.h"
#include "core/util/json.h"

/* If the path is one of theirs, moves what it says of the model and of streaming into the request,
 * and returns "bedrock" or "vertex". Else NULL. */
const char *cloud_read_path(const char *path, cJSON *request);

/* Appends a server-sent event as a message of AWS's event stream. */
void cloud_add_bedrock_event(struct buf *out, const char *event);

#endif
