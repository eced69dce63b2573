/* agent_output.h: turns an agent's output into stored messages and a transcript. */
#ifndef HARNESS_RUN_AGENT_OUTPUT_H
#define HARNESS_RUN_AGENT_OUTPUT_H

#include "core/os/proc.h"
#include "harness/run/transcript.h"

#define AGENT_OUTPUT_MAX_LINE ((size_t)64 << 20)
#define AGENT_OUTPUT_MAX_OUTPUT ((size_t)1 << 30)
#define AGENT_OUTPUT_MAX_LINES 5000000

struct agent_output {
	struct buf pending[2]; /* of each stream, the line that has not ended */
	struct buf last_error; /* the end of standard error */
	size_t bytes;
	long long lines;
	const char *overflow; /* the limit that was passed, or NULL */
};

#define AGENT_OUTPUT_INIT ((struct agent_output){ { BUF_INIT, BUF_INIT }, BUF_INIT })

void agent_output_release(struct agent_output *output);

/* Reads what is there, up to a fair share, and returns true if anything was. Lines end only at
 * 0x0A. A failure of the store shows in t->failure. */
bool agent_output_read(struct agent_output *output, struct proc *proc, struct transcript *t);

/* Stores the lines that never ended. */
void agent_output_flush(struct agent_output *output, struct transcript *t);

#endif
