/* bubblewrap_view.h: which of the host's files a box sees, as steps for bubblewrap.
 *
 * Call view_survey once. For each box, add the system, then its places, then its shares. Both
 * functions add to `covers` the empty folders that they lay over others; the caller makes those
 * read-only last, since a share may still need a mount point in one. */
#ifndef CORE_SANDBOX_BUBBLEWRAP_VIEW_H
#define CORE_SANDBOX_BUBBLEWRAP_VIEW_H

#include "core/sandbox/backend.h"

void view_survey(void);
void view_add_system(const struct sandbox *box, struct strvec *steps, struct strvec *covers);
void view_add_shares(struct sandbox *box, struct strvec *steps, struct strvec *covers);

#endif
