/* date.h: dates as people and spreadsheets write them, with or without a time of day. */
#ifndef CORE_UTIL_DATE_H
#define CORE_UTIL_DATE_H

enum date_reading {
	DATE_NONE,
	DATE_VALID,
	DATE_AMBIGUOUS, /* day and month could be exchanged, or the year is cut short */
};

/* 2024-03-04, or 2024-03-04T10:30:00 for a time that is not midnight. */
struct iso_date {
	char text[32];
};

enum date_reading date_read(const char *text, struct iso_date *date);

#endif
