/* relay.h: a sandbox's only way out to the network.
 *
 * The sandbox has no network of its own. A few loopback ports are bound inside it, and the relay
 * serves them from the harness: one is an HTTP proxy that admits only what the policy lists, and
 * each other one leads to the same port on the host's loopback.
 *
 * Once per set-up: relay_policy_new, then relay_policy_allow and relay_policy_allow_url.
 * For each run:    bind relay_policy_ports in the sandbox, give the agent relay_env, call
 *                  relay_start with the listening descriptors, and relay_stop when the run ends.
 *
 * A relay works in threads of its own, with every signal blocked. No call here waits for the
 * network. */
#ifndef HARNESS_RELAY_RELAY_H
#define HARNESS_RELAY_RELAY_H

#include <stdbool.h>
#include <stddef.h>

struct err;
struct strvec;
struct relay;
struct relay_policy;

#define RELAY_MAX_PORTS 32
#define RELAY_MAX_REFUSALS 100

/* A policy that admits nothing. It takes the caller's own proxy settings from the environment
 * (http_proxy, https_proxy, all_proxy and no_proxy, in either case); they stay in this process. */
struct relay_policy *relay_policy_new(void);
void relay_policy_free(struct relay_policy *policy);

/* Admits an entry of `sandbox.network`: HOST (any port), HOST:PORT, *.DOMAIN, *.DOMAIN:PORT or a
 * URL. The host's loopback is reached only by an entry that gives both host and port. */
int relay_policy_allow(struct relay_policy *policy, const char *entry, struct err *err);

/* Admits the host and port of an http or https URL: the model's endpoint, or an MCP server. */
int relay_policy_allow_url(struct relay_policy *policy, const char *url, struct err *err);

/* The same for the model's endpoint, whose traffic relay_model_traffic then tells of. */
int relay_policy_allow_model(struct relay_policy *policy, const char *url, struct err *err);

/* True if the URL leads to this machine. */
bool relay_is_loopback_url(const char *url);

/* The ports to bind on 127.0.0.1 inside the sandbox; returns how many. The first is the proxy's.
 * Where the sandbox shares the host's loopback (macOS), bind any free port for the proxy, bind no
 * other, and let the sandbox connect to the rest directly. */
size_t relay_policy_ports(const struct relay_policy *policy, int ports[RELAY_MAX_PORTS]);

/* Appends the NAME=VALUE settings that send a sandbox's programs to the proxy. */
void relay_env(int proxy_port, struct strvec *env);

/* Serves `count` listening descriptors, in the order of relay_policy_ports. Takes them over, also
 * on failure (NULL). The policy is copied. */
struct relay *relay_start(const struct relay_policy *policy, const int *listeners, size_t count,
			  struct err *err);

struct model_traffic {
	unsigned long heard; /* how many times bytes have come from the model's endpoint */
	bool awaited;        /* something was sent there, and nothing has come back since */
};

/* NULL has none. */
struct model_traffic relay_model_traffic(struct relay *relay);

/* Cuts every connection and frees the relay; NULL is harmless. Unless `refused` is NULL, it gains
 * one line of printable ASCII per refused "host:port", in order of first refusal, such as
 * "example.org:443" or "example.org:443 (3 times)". Past RELAY_MAX_REFUSALS a last line counts
 * the rest. */
void relay_stop(struct relay *relay, struct strvec *refused);

#endif
