#include "harness/relay/policy.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/strvec.h"
#include "core/util/text.h"

#define PROXY_PORT 3128
#define DIRECT_HOSTS "127.0.0.1,localhost"

struct relay_policy {
	struct place model;
	struct place *rules;
	size_t rule_count;
	struct place forwards[RELAY_MAX_PORTS - 1];
	size_t forward_count;
	char *http_proxy, *https_proxy, *no_proxy; /* each may be empty */
};

static bool is_host(const char *host)
{
	size_t len = strlen(host);

	if (host[0] == '[')
		return len > 2 && strspn(host + 1, "0123456789abcdef:.") == len - 2 &&
		       host[len - 1] == ']';
	return len > 0 && host[0] != '.' && !strstr(host, "..") &&
	       strspn(host, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == len;
}

bool place_parse(struct place *place, const char *text, size_t len, int default_port)
{
	char *host = place->host, *colon;
	long long port = default_port;

	if (len >= sizeof(place->host) || memchr(text, '\0', len))
		return false;
	for (size_t i = 0; i < len; i++)
		host[i] = (char)tolower((unsigned char)text[i]);
	host[len] = '\0';
	colon = strrchr(host, ':');
	if (colon && !strchr(colon, ']')) {
		*colon = '\0';
		if (!isdigit((unsigned char)colon[1]) || !text_integer(colon + 1, &port) ||
		    port < 1 || port > 65535)
			return false;
	}
	if (text_ends(host, "."))
		host[strlen(host) - 1] = '\0';
	snprintf(place->spelt, sizeof(place->spelt), "%.*s", (int)strlen(host), text);
	place->port = (int)port;
	return is_host(host);
}

/* Appends one part of a URL after `prefix`, if the URL has that part. */
static void add_part(struct buf *out, CURLU *url, const char *prefix, CURLUPart part)
{
	char *text = NULL;

	if (curl_url_get(url, part, &text, CURLU_DEFAULT_PORT) == CURLUE_OK)
		buf_addf(out, "%s%s", prefix, text);
	curl_free(text);
}

bool place_parse_url(struct place *place, const char *text, struct buf *path)
{
	CURLU *url = mem_need(curl_url());
	struct buf scheme = BUF_INIT, host = BUF_INIT;
	bool good = curl_url_set(url, CURLUPART_URL, text, CURLU_PATH_AS_IS) == CURLUE_OK;

	add_part(&scheme, url, "", CURLUPART_SCHEME);
	add_part(&host, url, "", CURLUPART_HOST);
	add_part(&host, url, ":", CURLUPART_PORT);
	if (path) {
		add_part(path, url, "", CURLUPART_PATH);
		add_part(path, url, "?", CURLUPART_QUERY);
	}
	good = good && list_has(LIST("http", "https"), scheme.data) &&
	       place_parse(place, host.data, host.len, 0);
	buf_release(&host);
	buf_release(&scheme);
	curl_url_cleanup(url);
	return good;
}

/* The names that programs in the sandbox connect to directly, and not through the proxy. */
static bool is_direct(const char *host)
{
	return text_same(host, "127.0.0.1") || text_same(host, "localhost");
}

static bool is_loopback(const char *host)
{
	struct in_addr address;

	if (inet_pton(AF_INET, host, &address) == 1)
		return ntohl(address.s_addr) >> 24 == 127 || address.s_addr == 0;
	return text_same(host, "localhost") || text_ends(host, ".localhost") ||
	       text_same(host, "[::1]");
}

static char *first_setting(const char *const *names)
{
	for (; *names; names++) {
		const char *value = getenv(*names);

		if (value && *value)
			return xstrdup(value);
	}
	return xstrdup("");
}

struct relay_policy *relay_policy_new(void)
{
	struct relay_policy *policy = xcalloc(1, sizeof(*policy));

	policy->http_proxy =
		first_setting(LIST("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"));
	policy->https_proxy =
		first_setting(LIST("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"));
	policy->no_proxy = first_setting(LIST("no_proxy", "NO_PROXY"));
	return policy;
}

struct relay_policy *policy_copy(const struct relay_policy *policy)
{
	struct relay_policy *copy = xmalloc(sizeof(*copy));

	*copy = *policy;
	copy->rules = NULL;
	copy->rule_count = 0;
	for (size_t i = 0; i < policy->rule_count; i++)
		*PUSH(copy->rules, copy->rule_count) = policy->rules[i];
	copy->http_proxy = xstrdup(policy->http_proxy);
	copy->https_proxy = xstrdup(policy->https_proxy);
	copy->no_proxy = xstrdup(policy->no_proxy);
	return copy;
}

void relay_policy_free(struct relay_policy *policy)
{
	if (!policy)
		return;
	free(policy->rules);
	free(policy->http_proxy);
	free(policy->https_proxy);
	free(policy->no_proxy);
	free(policy);
}

static bool is_forwarded(const struct relay_policy *policy, int port)
{
	for (size_t i = 0; i < policy->forward_count; i++)
		if (policy->forwards[i].port == port)
			return true;
	return false;
}

static int add_rule(struct relay_policy *policy, const struct place *rule, struct err *err)
{
	if (is_loopback(rule->host) && !rule->port)
		return err_set(err, ERR_INPUT, "'%s' is this machine, so it needs a port: %s:8080",
			       rule->host, rule->host);
	if (is_direct(rule->host) && !is_forwarded(policy, rule->port)) {
		if (policy->forward_count == COUNT(policy->forwards))
			return err_set(err, ERR_INPUT, "at most %zu loopback ports can be listed",
				       COUNT(policy->forwards));
		policy->forwards[policy->forward_count++] = *rule;
	}
	*PUSH(policy->rules, policy->rule_count) = *rule;
	return 0;
}

int relay_policy_allow_url(struct relay_policy *policy, const char *url, struct err *err)
{
	struct place rule;

	if (!place_parse_url(&rule, url, NULL))
		return err_set(err, ERR_INPUT, "'%.200s' is not an http or https URL", url);
	return add_rule(policy, &rule, err);
}

int relay_policy_allow_model(struct relay_policy *policy, const char *url, struct err *err)
{
	place_parse_url(&policy->model, url, NULL);
	return relay_policy_allow_url(policy, url, err);
}

bool policy_is_model(const struct relay_policy *policy, const struct place *place)
{
	return place->port == policy->model.port && text_same(place->host, policy->model.host);
}

bool relay_is_loopback_url(const char *url)
{
	struct place place;

	return place_parse_url(&place, url, NULL) && is_loopback(place.host);
}

int relay_policy_allow(struct relay_policy *policy, const char *entry, struct err *err)
{
	size_t star = text_starts(entry, "*.") ? 2 : 0, len = strlen(entry);
	struct place rule;

	if (strstr(entry, "://"))
		return relay_policy_allow_url(policy, entry, err);
	if (len >= sizeof(rule.host) || !place_parse(&rule, entry + star, len - star, 0))
		return err_set(err, ERR_INPUT,
			       "'%.200s' is not HOST, HOST:PORT, *.DOMAIN or an http(s) URL",
			       entry);
	memmove(rule.host + star, rule.host, strlen(rule.host) + 1);
	memcpy(rule.host, entry, star);
	return add_rule(policy, &rule, err);
}

size_t relay_policy_ports(const struct relay_policy *policy, int ports[RELAY_MAX_PORTS])
{
	ports[0] = PROXY_PORT;
	while (is_forwarded(policy, ports[0]))
		ports[0]++;
	for (size_t i = 0; i < policy->forward_count; i++)
		ports[i + 1] = policy->forwards[i].port;
	return policy->forward_count + 1;
}

const struct place *policy_forward(const struct relay_policy *policy, size_t index)
{
	return index > 0 && index <= policy->forward_count ? &policy->forwards[index - 1] : NULL;
}

void relay_env(int proxy_port, struct strvec *env)
{
	static const char *const names[] = { "http_proxy", "https_proxy", "HTTP_PROXY",
					     "HTTPS_PROXY" };

	for (size_t i = 0; i < COUNT(names); i++)
		strvec_pushf(env, "%s=http://127.0.0.1:%d", names[i], proxy_port);
	strvec_push_all(env, LIST("no_proxy=" DIRECT_HOSTS, "NO_PROXY=" DIRECT_HOSTS));
}

enum admission policy_admits(const struct relay_policy *policy, const struct place *place)
{
	enum admission best = ADMIT_NOT;

	for (size_t i = 0; i < policy->rule_count; i++) {
		const struct place *rule = &policy->rules[i];
		bool exact = text_same(rule->host, place->host);

		if (rule->port && rule->port != place->port)
			continue;
		if (exact && rule->port)
			return ADMIT_ANYWHERE;
		if (exact || (rule->host[0] == '*' && text_ends(place->host, rule->host + 1)))
			best = ADMIT_OUTSIDE;
	}
	return best;
}

/* True if `host` is an IPv4 address in the block ADDRESS/BITS. Cuts `block` at its slash. */
static bool in_block(const char *host, char *block)
{
	char *slash = strchr(block, '/');
	struct in_addr address, base;
	long long bits;

	*slash = '\0';
	return inet_pton(AF_INET, host, &address) == 1 && inet_pton(AF_INET, block, &base) == 1 &&
	       text_integer(slash + 1, &bits) && bits >= 0 && bits <= 32 &&
	       (uint64_t)ntohl(address.s_addr ^ base.s_addr) >> (32 - bits) == 0;
}

static bool exempts(char *entry, const struct place *place)
{
	size_t len = strlen(place->host), tail;
	struct place rule;

	if (text_same(entry, "*"))
		return true;
	if (strchr(entry, '/'))
		return in_block(place->host, entry);
	entry += strspn(entry, "*.");
	if (!place_parse(&rule, entry, strlen(entry), place->port) || rule.port != place->port)
		return false;
	tail = strlen(rule.host);
	return text_ends(place->host, rule.host) &&
	       (len == tail || place->host[len - tail - 1] == '.');
}

const char *policy_upstream(const struct relay_policy *policy, const struct place *place,
			    bool tunnel)
{
	const char *proxy = tunnel && place->port != 80 ? policy->https_proxy : policy->http_proxy;
	char *list = xstrdup(policy->no_proxy), *rest = NULL;
	bool straight = !*proxy || is_loopback(place->host);

	for (char *entry = strtok_r(list, ", ", &rest); entry && !straight;
	     entry = strtok_r(NULL, ", ", &rest))
		straight = exempts(entry, place);
	free(list);
	return straight ? NULL : proxy;
}
