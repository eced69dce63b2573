/* http_client.h: an HTTP client on libcurl. It honours the proxy variables and SSL_CERT_FILE. */
#ifndef CORE_UTIL_HTTP_CLIENT_H
#define CORE_UTIL_HTTP_CLIENT_H

#include <stdbool.h>

#include "core/util/strvec.h"

struct http_response {
	long status;
	struct strvec headers; /* "Name: value" */
	struct buf body;
};

#define HTTP_RESPONSE_INIT ((struct http_response){ 0, STRVEC_INIT, BUF_INIT })

struct http_request {
	const char *url;            /* http or https */
	const char *method;         /* NULL for GET, or for POST if there is a body */
	const char *const *headers; /* "Name: value"; may be NULL */
	const char *body;           /* text, or NULL */
	double seconds;             /* for all of it; 0 is no limit */
	size_t max_bytes;           /* of the response's body; 0 for 64 MiB */
	bool follow;                /* redirects. Never set it beside a credential. */
	/* Called after the headers and as the body grows; it may drop what it has read. True ends
	 * the transfer well. */
	bool (*enough)(struct http_response *response, void *context);
	void *context;
};

/* Fills an empty `response`, which the caller releases in any case. Returns 0 when a whole
 * response came, whatever its status. A bad URL is ERR_INPUT, Ctrl-C is ERR_INTERRUPTED, and any
 * other failure is ERR_MACHINE. */
int http_send(const struct http_request *request, struct http_response *response, struct err *err);
void http_response_release(struct http_response *response);

/* The value of a header, or NULL. */
const char *http_header(const struct http_response *response, const char *name);

/* The seconds that Retry-After asks for, as a number or a date; -1 if it says nothing. */
double http_retry_after(const struct http_response *response);

/* Appends what a URL holds, following redirects. Any status but 200 is ERR_MACHINE. */
int http_download(const char *url, size_t max_bytes, struct buf *out, struct err *err);

/* A server-sent event. The id and the time to wait before a retry last until they are given anew.
 */
struct http_event {
	struct buf data, name, id, retry_ms;
};

#define HTTP_EVENT_INIT ((struct http_event){ BUF_INIT, BUF_INIT, BUF_INIT, BUF_INIT })

/* Takes the first whole event from `stream`. Returns false, and changes nothing, while none is
 * whole. */
bool http_next_event(struct buf *stream, struct http_event *event);
void http_event_release(struct http_event *event);

/* Starts libcurl once, for those who use it directly. Safe in any thread. */
void http_init(void);

#endif
