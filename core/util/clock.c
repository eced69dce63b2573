#include "core/util/clock.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static double read_clock(clockid_t id)
{
	struct timespec now;

	clock_gettime(id, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double clock_now(void)
{
	return read_clock(CLOCK_REALTIME);
}

double clock_awake(void)
{
#ifdef CLOCK_UPTIME_RAW /* on macOS, CLOCK_MONOTONIC runs on through sleep */
	return read_clock(CLOCK_UPTIME_RAW);
#else
	return read_clock(CLOCK_MONOTONIC);
#endif
}

void clock_sleep(double seconds)
{
	struct timespec pause = { (time_t)seconds, (long)(fmod(seconds, 1) * 1e9) };

	nanosleep(&pause, NULL);
}

struct clock_text clock_utc(double time)
{
	struct clock_text out = { "an unknown time" };
	time_t whole = fabs(time) < 1e11 ? (time_t)time : -1;
	struct tm parts;

	if (whole >= 0 && gmtime_r(&whole, &parts))
		strftime(out.text, sizeof(out.text), "%Y-%m-%dT%H:%M:%SZ", &parts);
	return out;
}

struct clock_text clock_duration(double seconds)
{
	struct clock_text out;
	long whole = lround(fmin(seconds, 1e9));

	if (whole < 60)
		snprintf(out.text, sizeof(out.text), "%.*f s", whole < 10 ? 1 : 0, seconds);
	else if (whole < 3600)
		snprintf(out.text, sizeof(out.text), "%d min %d s", (int)whole / 60,
			 (int)whole % 60);
	else
		snprintf(out.text, sizeof(out.text), "%d h %d min", (int)whole / 3600,
			 (int)whole / 60 % 60);
	return out;
}
