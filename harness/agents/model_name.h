/* model_name.h: tells whether two names are of one model, however a provider dresses it. */
#ifndef HARNESS_AGENTS_MODEL_NAME_H
#define HARNESS_AGENTS_MODEL_NAME_H

#include <stdbool.h>

/* True if `model` may be what `asked` stands for. That may be an alias, such as sonnet[1m] or
 * default, or a name of Bedrock's or Vertex's. */
bool model_name_fits(const char *asked, const char *model);

#endif
