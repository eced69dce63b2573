/* private_paths.h: the places on this machine that an agent must not see.
 *
 * The private paths hold keys, target sources and runs: the study's, and those of the installed
 * templates. No mount may show one. The hidden paths are those, the study's own folders and the
 * user's home. A sandbox covers them if they lie among the system's folders, which it otherwise
 * shows whole. None of them need exist. */
#ifndef CORE_STUDY_PRIVATE_PATHS_H
#define CORE_STUDY_PRIVATE_PATHS_H

struct study;

/* For study_load: sets study->private_paths and study->hidden_paths. */
void study_find_private_paths(struct study *study);

#endif
