/* janitor.h: cleans up after this program, however it dies.
 *
 * The janitor is a small process, started on first need, that holds one end of a pipe. When the
 * other end closes it kills the process groups and removes the folders that are still listed. */
#ifndef CORE_OS_JANITOR_H
#define CORE_OS_JANITOR_H

#include <sys/types.h>

struct err;

int janitor_start(struct err *err);

/* Needs janitor_start. Safe between fork and exec, so a child can list itself before it acts. */
void janitor_watch_group(pid_t group);
void janitor_forget_group(pid_t group);

/* Makes a private folder with a random name under $TMPDIR and returns its real path, or NULL. */
char *scratch_new(struct err *err);

/* Kills any process whose HOME is the folder's `home`, removes the folder and frees the path.
 * NULL is harmless. */
void scratch_free(char *path);

#endif
