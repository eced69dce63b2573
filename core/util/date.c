#include "core/util/date.h"

#include <string.h>
#include <time.h>

#include "core/util/strvec.h"
#include "core/util/text.h"

#define FORMATS                                                                                  \
	LIST("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m.%d.%Y", "%d-%m-%Y", \
	     "%m-%d-%Y", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y")
#define TIME_FORMATS LIST("T%H:%M:%S", " %I:%M:%S %p", " %H:%M:%S", "T%H:%M", " %I:%M %p", " %H:%M")

static bool read_as(const char *text, const char *format, struct tm *time)
{
	const char *rest = strptime(text, format, time);
	struct tm checked = *time;

	timegm(&checked); /* which turns 30 February into a day in March */
	if (!rest || checked.tm_mday != time->tm_mday)
		return false;
	for (const char *const *clock = TIME_FORMATS; *rest && *clock; clock++) {
		struct tm timed = *time;
		const char *end = strptime(rest, *clock, &timed);

		if (end && (!*end || text_same(end, "Z"))) {
			*time = timed;
			return true;
		}
	}
	return !*rest;
}

/* 3/4/24 and 04.03.24 are dates, but 1.2.10 is a version. */
static bool may_have_short_year(const char *text, const char *format)
{
	return strpbrk(format, "/B") ||
	       (strcspn(text, " ") == strlen("04.03.24") && strchr(".-", text[2]));
}

enum date_reading date_read(const char *text, struct iso_date *date)
{
	enum date_reading reading = DATE_NONE;

	for (const char *const *format = FORMATS; *format; format++) {
		struct tm time = { 0 };
		struct iso_date found;
		int year;

		if (!read_as(text, *format, &time))
			continue;
		year = time.tm_year + 1900;
		if (year < 100 && may_have_short_year(text, *format))
			return DATE_AMBIGUOUS;
		if (year < 1000)
			continue;
		strftime(found.text, sizeof(found.text),
			 time.tm_hour || time.tm_min || time.tm_sec ? "%FT%T" : "%F", &time);
		if (reading == DATE_VALID && !text_same(found.text, date->text))
			return DATE_AMBIGUOUS;
		*date = found;
		reading = DATE_VALID;
	}
	return reading;
}
