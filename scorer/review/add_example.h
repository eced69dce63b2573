/* add_example.h: turns a reader's disagreement with the script into a test of the key, by adding
 * the reply's words to an entry's `accept` or `reject` wordings. */
#ifndef SCORER_REVIEW_ADD_EXAMPLE_H
#define SCORER_REVIEW_ADD_EXAMPLE_H

#include "scorer/key/key.h"

/* The least of the reply, around a finding's statement, in which the script still finds the entry:
 * a table's row may need its header, say. */
int wording_of_finding(const struct key *key, const struct entry *entry, const char *reply,
		       const struct finding *finding, struct span *wording, struct err *err);

/* Lines `first` to `last` of the reply, counted from 1; empty if there are none such. */
struct span wording_of_lines(const char *reply, size_t first, size_t last);

/* Adds to an entry's accept or reject list in the file, and leaves every other byte as it is. */
int wording_save(const char *path, enum role role, const char *id, bool accept, const char *text,
		 struct err *err);

#endif
