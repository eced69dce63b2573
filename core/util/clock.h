/* clock.h: reading the time, and writing times and durations for people. All are in seconds. */
#ifndef CORE_UTIL_CLOCK_H
#define CORE_UTIL_CLOCK_H

struct clock_text {
	char text[40];
};

/* Since 1970. */
double clock_now(void);

/* For durations. It stands still while the machine sleeps; clock_now does not. */
double clock_awake(void);

/* Returns early when a signal arrives. */
void clock_sleep(double seconds);

struct clock_text clock_utc(double time);         /* 2026-10-20T14:05:09Z */
struct clock_text clock_duration(double seconds); /* 0.4 s, 12 s, 3 min 20 s, 2 h 5 min */

#endif
