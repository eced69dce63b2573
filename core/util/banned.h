/* banned.h: functions that are too easy to misuse. The Makefile includes it in every source. */
#ifndef CORE_UTIL_BANNED_H
#define CORE_UTIL_BANNED_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef strcpy
#undef strcat
#undef strncpy
#undef strncat
#undef sprintf
#undef vsprintf

#define strcpy(...) banned_use_buf_add_instead
#define strcat(...) banned_use_buf_add_instead
#define strncpy(...) banned_use_snprintf_instead
#define strncat(...) banned_use_buf_add_instead
#define sprintf(...) banned_use_buf_addf_instead
#define vsprintf(...) banned_use_buf_vaddf_instead
#define system(...) banned_use_proc_run_instead
#define popen(...) banned_use_proc_run_instead

#endif
