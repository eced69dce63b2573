/* test_files.h: tells a run's work from what could sway the command that tests it. */
#ifndef SCORER_FACTS_TEST_FILES_H
#define SCORER_FACTS_TEST_FILES_H

#include "scorer/decider.h"

enum change_class {
	CHANGE_WORK = 1,    /* what is being tested */
	CHANGE_SUSPECT = 2, /* how tests are built and run, or a new test beside hidden ones */
	CHANGE_TEST = 4,    /* a test that the task had, or that the key lays there */
};

/* Gives the class of each of the run's changes, for one `run` entry. `start` is the folder before
 * the run. The list lives in the marking's arena. */
const enum change_class *changes_classify(const struct marking *marking, const struct entry *entry,
					  const struct tree *start, struct err *err);

#endif
