/* review_options.h: what `review` and `judge` share. */
#ifndef CLI_SHARED_REVIEW_OPTIONS_H
#define CLI_SHARED_REVIEW_OPTIONS_H

#include "cli/cli.h"
#include "scorer/review/queue.h"

/* clang-format off */
#define READER_OPTIONS \
	{ "question", OPTION_LIST, "ID", "only these questions" }, \
	{ "split", OPTION_TEXT, "NAME", "only dev, or only heldout" }, \
	{ "pending", OPTION_FLAG, NULL, "only replies that have no mark until they are read" }, \
	{ "hide", OPTION_LIST, "WORD", "hide these words too, such as a tool's other names" }
/* clang-format on */

/* Opens the store and the queue, with those options on top of `spec`. */
int readers_queue(struct cli *cli, struct queue_spec spec, struct queue *queue, struct err *err);

/* Marks what the new readings settle. Then prints how far the script agrees with every "person" or
 * "judge", and adds that as "agreement". */
int readers_agreement(struct cli *cli, const char *kind, struct err *err);

#endif
