/* request.h: what a program in the sandbox asks of the proxy. The bytes come from the agent. */
#ifndef HARNESS_RELAY_REQUEST_H
#define HARNESS_RELAY_REQUEST_H

#include <stdint.h>

#include "core/util/buf.h"
#include "harness/relay/policy.h"

#define REQUEST_MAX_HEAD ((size_t)64 << 10)
#define REQUEST_UNBOUNDED UINT64_MAX

struct request {
	struct place place;
	bool tunnel;     /* CONNECT; otherwise a plain request for an http URL */
	uint64_t length; /* of what may follow the head, or REQUEST_UNBOUNDED */
	struct buf method, path;
	struct buf headers; /* those to pass on, each ended by CR LF */
};

#define REQUEST_INIT ((struct request){ .method = BUF_INIT, .path = BUF_INIT, .headers = BUF_INIT })

/* The length of the head at the start of `bytes`, or 0 while it is not whole. */
size_t request_head_len(const struct buf *bytes);

/* False if the head is no proxy request. Release `request` in any case. */
bool request_parse(struct request *request, const char *head, size_t len);
void request_release(struct request *request);

/* Appends the head of a plain request for its next hop: the server itself, or an HTTP `proxy`. The
 * head is built anew, so the next hop cannot read another destination in it than was admitted. */
void request_print(struct buf *out, const struct request *request, const char *proxy);

#endif
