/* policy.h: which hosts and ports the relay lets a sandbox reach, and whether it connects to them
 * directly or through the user's own proxy. Only the relay's files need this header. */
#ifndef HARNESS_RELAY_POLICY_H
#define HARNESS_RELAY_POLICY_H

#include <stdbool.h>

#include "core/util/buf.h"
#include "harness/relay/relay.h"

struct place {
	char host[256]; /* lower case; an IPv6 address has its brackets; a rule's may be *.DOMAIN */
	char spelt[256]; /* the host in its own case, in which alone a secret can be masked */
	int port;        /* in a rule, 0 is any */
};

enum admission {
	ADMIT_NOT,
	ADMIT_OUTSIDE, /* unless the name turns out to mean this machine */
	ADMIT_ANYWHERE /* host and port are listed exactly */
};

/* Reads HOST or HOST:PORT from `len` bytes. */
bool place_parse(struct place *place, const char *text, size_t len, int default_port);

/* Reads an http or https URL. Unless `path` is NULL, it gains the URL's path and query. */
bool place_parse_url(struct place *place, const char *url, struct buf *path);

struct relay_policy *policy_copy(const struct relay_policy *policy);
enum admission policy_admits(const struct relay_policy *policy, const struct place *place);

bool policy_is_model(const struct relay_policy *policy, const struct place *place);

/* Where the listener at `index` of relay_policy_ports leads; NULL for the proxy. */
const struct place *policy_forward(const struct relay_policy *policy, size_t index);

/* The caller's proxy for a tunnel or for a plain request to `place`, or NULL to go straight. */
const char *policy_upstream(const struct relay_policy *policy, const struct place *place,
			    bool tunnel);

#endif
