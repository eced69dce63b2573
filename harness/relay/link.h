/* link.h: one connection from the sandbox, and the one outward that it is joined to.
 *
 * Fill in `client` and `stop`, then call link_open, link_pump and link_close. The calls block, and
 * return soon after `stop` becomes readable. */
#ifndef HARNESS_RELAY_LINK_H
#define HARNESS_RELAY_LINK_H

#include <curl/curl.h>
#include <stdatomic.h>

#include "harness/relay/request.h"

/* What has passed over a set of links, for another thread to read. */
struct link_tally {
	atomic_ulong heard;
	atomic_int awaiting; /* links whose last bytes went outward */
};

struct link {
	int client; /* does not block */
	int stop;
	struct link_tally *tally; /* or NULL */
	bool awaiting;
	CURL *outward;
	bool outside_only; /* refuse an address that means this machine or its link */
	bool was_inside;   /* that happened */
	char why[CURL_ERROR_SIZE];
};

/* Reads from the client until `bytes` holds a whole head, and returns its length, or 0. */
size_t link_read_head(struct link *link, struct buf *bytes);

/* Sends the client a short message. */
void link_tell(struct link *link, const char *text);

/* Connects to `place`, through `proxy` unless that is NULL. Without `tunnel`, it goes only as far
 * as an HTTP proxy. On false, `why` says why. */
bool link_open(struct link *link, const struct place *place, const char *proxy, bool tunnel);

/* Sends `first` outward, then copies both ways until the far side ends. At most `more` bytes are
 * taken from the client. */
void link_pump(struct link *link, struct buf *first, uint64_t more);

void link_close(struct link *link);

#endif
