/* figures.h: draws the figures. Each is a template, figures/NAME.dat, that turns the numbers into
 * a data file, and a gnuplot script, figures/NAME.gp, that reads that file and nothing else. So
 * text from the study never becomes script. */
#ifndef REPORT_PAPER_FIGURES_H
#define REPORT_PAPER_FIGURES_H

#include "core/study/study.h"
#include "core/util/json.h"
#include "report/paper/outputs.h"

struct figures_options {
	bool png, pdf; /* beside the SVG */
	bool refresh;  /* also redraw each PNG and PDF that is already in the folder */
	bool checking; /* SVG only, to be compared with the disk */
};

/* Adds the files of figures/STUDY/ to `outputs`, and to `context` a member "figures" that says of
 * each whether it has any data. Without gnuplot it is ERR_MISSING. */
int figures_draw(const struct study *study, cJSON *context, const struct figures_options *options,
		 struct outputs *outputs, struct err *err);

#endif
