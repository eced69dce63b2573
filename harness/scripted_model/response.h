/* response.h: turns a step into the HTTP response that plays it, with no socket involved. */
#ifndef HARNESS_SCRIPTED_MODEL_RESPONSE_H
#define HARNESS_SCRIPTED_MODEL_RESPONSE_H

#include "harness/scripted_model/play.h"

struct response {
	int status;            /* 0 to close the connection without a response */
	struct strvec headers; /* "Name: value" */
	struct buf body;
	double wait;  /* seconds before the headers */
	double pace;  /* seconds between the events of a stream */
	bool broken;  /* the body is cut short, */
	double stall; /* after this many seconds */
};

#define RESPONSE_INIT ((struct response){ 0, STRVEC_INIT, BUF_INIT })

void response_step(struct response *response, const struct conversation *conversation,
		   const struct choice *choice, unsigned long serial);
void response_error(struct response *response, const struct api_format *api, int status,
		    const char *message);
void response_json(struct response *response, int status, cJSON *body); /* frees `body` */
void response_release(struct response *response);

#endif
