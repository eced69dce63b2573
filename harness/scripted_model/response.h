/* response.h: turns a step into the HTTP response that plays it, with no socket involved. */
#ifndef HARNESS_SCRIPTED_MODEL_RESPONSE_H
#define HARNESS_SCRIPTED_MODEL_RESPONSE_H

#include "harness/scripted_model/play.h"

struct answer {
	int status;            /* 0 to close the connection without a response */
	struct strvec headers; /* "Name: value" */
	struct buf body;
	double wait;  /* seconds before the headers */
	bool broken;  /* the body is cut short, */
	double stall; /* after this many seconds */
};

#define ANSWER_INIT ((struct answer){ 0, STRVEC_INIT, BUF_INIT })

void answer_step(struct answer *answer, const struct talk *talk, const struct choice *choice,
		 unsigned long serial);
void answer_error(struct answer *answer, const struct dialect *dialect, int status,
		  const char *message);
void answer_json(struct answer *answer, int status, cJSON *body); /* frees `body` */
void answer_release(struct answer *answer);

#endif
