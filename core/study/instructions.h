/* instructions.h: a set-up's instruction file, such as a CLAUDE.md. */
#ifndef CORE_STUDY_INSTRUCTIONS_H
#define CORE_STUDY_INSTRUCTIONS_H

#include "core/util/buf.h"
#include "core/util/strvec.h"
#include "core/util/yaml.h"

/* Fills an empty buffer with the file, and then those that it imports by @PATH. `paths`, which
 * starts empty, gains all of them. */
int instructions_read(const struct yaml *name, struct buf *text, struct strvec *paths,
		      struct err *err);

#endif
