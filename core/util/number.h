/* number.h: numbers as people and spreadsheets write them in different countries.
 *
 * 1,234.5 and 1.234,5 and 1 234,5 are the same number, but 1,234 alone could be two. So show every
 * cell of a file to decimal_marks_note first, and number_read follows the file's own habit. */
#ifndef CORE_UTIL_NUMBER_H
#define CORE_UTIL_NUMBER_H

#include <stdbool.h>

struct buf;

/* The decimal marks that a file is known to use. Start from a zeroed one. */
struct decimal_marks {
	bool comma, point;
};

enum number_reading {
	NUMBER_VALID,
	NUMBER_INVALID,
	NUMBER_AMBIGUOUS, /* its mark may be a decimal one, or may separate thousands */
};

/* Notes the mark if `text` is a number that can be read in only one way. */
void decimal_marks_note(struct decimal_marks *marks, const char *text);

/* Fills an empty buffer with the text, less its sign and any currency or percent sign. Returns
 * whether the sign was a minus. */
bool number_bare(struct buf *bare, const char *text);

/* Also takes $ before or after the number, and % for hundredths. */
enum number_reading number_read(const char *text, const struct decimal_marks *marks, double *value);

#endif
