/* palette.h: one colour for each set-up, the same in every figure and in the viewer. */
#ifndef REPORT_PAPER_PALETTE_H
#define REPORT_PAPER_PALETTE_H

#include "core/util/mem.h"

/* Okabe and Ito's colours, which stay apart under the common kinds of colour blindness, with
 * their yellow darkened to show on white. `place` is the set-up's in the study file. */
static inline const char *palette_colour(size_t place)
{
	static const char *const colours[] = { "#0072b2", "#e69f00", "#009e73", "#cc79a7",
					       "#56b4e9", "#d55e00", "#555555", "#a89c00" };

	return colours[place % COUNT(colours)];
}

#endif
