/* Every server here is a socket that the test opens on loopback. Names under .invalid are refused,
 * or handed to such a socket as the next proxy; none is ever looked up. */
#include "tests/unit/unit.h"

#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "harness/relay/policy.h"

struct bench {
	struct relay_policy *policy;
	struct relay *relay;
	int inside[RELAY_MAX_PORTS]; /* the ports that stand for the sandbox's */
	int server, server_port;
	struct strvec refused;
};

static struct err err;

static struct sockaddr_in loopback(int port)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons((uint16_t)port) };

	address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	return address;
}

static int listen_anywhere(int *port)
{
	struct sockaddr_in address = loopback(0);
	socklen_t size = sizeof(address);
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	assert_int_equal(bind(fd, (struct sockaddr *)&address, size), 0);
	assert_int_equal(listen(fd, 128), 0);
	assert_int_equal(getsockname(fd, (struct sockaddr *)&address, &size), 0);
	*port = ntohs(address.sin_port);
	return fd;
}

static bool ready(int fd, int ms)
{
	return poll(&(struct pollfd){ fd, POLLIN }, 1, ms) > 0;
}

static void say(int fd, const char *text)
{
	assert_int_equal(fs_write_fd(fd, text, strlen(text)), 0);
}

/* Reads until `ending` has come, or with NULL until the end. The text lasts until the next call. */
static const char *hear(int fd, const char *ending)
{
	static char text[4096];
	size_t len = 0;

	do {
		assert_true(ready(fd, 10000) && len < sizeof(text) - 1);
		text[len] = text[len + 1] = '\0';
	} while (read(fd, text + len++, 1) == 1 && !(ending && text_ends(text, ending)));
	return text;
}

/* Connects to a port of the sandbox and sends `text`, in which {port} is the server's. */
static int dial(const struct bench *bench, size_t index, const char *text)
{
	struct sockaddr_in address = loopback(bench->inside[index]);
	const char *slot = strstr(text, "{port}");
	char *filled = slot ? xformat("%.*s%d%s", (int)(slot - text), text, bench->server_port,
				      slot + strlen("{port}"))
			    : xstrdup(text);
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof(address)), 0);
	say(fd, filled);
	free(filled);
	return fd;
}

static int take_call(const struct bench *bench)
{
	assert_true(ready(bench->server, 10000));
	return accept(bench->server, NULL, NULL);
}

static void assert_status(const struct bench *bench, const char *request, const char *status)
{
	int client = dial(bench, 0, request);

	assert_contains(hear(client, "\r\n"), status);
	close(client);
}

static struct relay_policy *policy_with(const char *proxy, const char *no_proxy)
{
	for (const char *const *name = LIST("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
					    "http_proxy", "https_proxy");
	     *name; name++)
		unsetenv(*name);
	setenv("all_proxy", proxy, 1);
	setenv("no_proxy", no_proxy, 1);
	return relay_policy_new();
}

/* With `entry`, the server plays the caller's proxy; without, it is itself what is admitted. */
static void start(struct bench *bench, const char *entry)
{
	int ports[RELAY_MAX_PORTS], listeners[RELAY_MAX_PORTS];
	char url[64];
	size_t count;

	signal(SIGPIPE, SIG_IGN);
	*bench = (struct bench){ .refused = STRVEC_INIT };
	bench->server = listen_anywhere(&bench->server_port);
	snprintf(url, sizeof(url), "http://me:p%%40ss@127.0.0.1:%d", bench->server_port);
	bench->policy = policy_with(entry ? url : "", "");
	assert_ok(relay_policy_allow(bench->policy, entry ? entry : url, &err), err);
	count = relay_policy_ports(bench->policy, ports);
	for (size_t i = 0; i < count; i++)
		listeners[i] = listen_anywhere(&bench->inside[i]);
	bench->relay = relay_start(bench->policy, listeners, count, &err);
	assert_non_null(bench->relay);
}

/* Also checks that the server got no call but those that the test took. */
static void finish(struct bench *bench, const char *refused)
{
	struct buf all = BUF_INIT;

	relay_stop(bench->relay, &bench->refused);
	assert_false(ready(bench->server, 0));
	list_join(&all, bench->refused.v, "; ");
	if (refused)
		assert_string_equal(all.data, refused);
	buf_release(&all);
	strvec_release(&bench->refused);
	relay_policy_free(bench->policy);
	close(bench->server);
}

TEST(test_relay__a_tunnel_carries_both_ways_and_each_end)
{
	struct bench bench;
	int client, far;

	start(&bench, NULL);
	client = dial(&bench, 0, "CONNECT 127.0.0.1:{port} HTTP/1.1\r\n\r\nearly ");
	far = take_call(&bench);
	assert_contains(hear(client, "\r\n\r\n"), " 200 ");
	say(client, "late");
	shutdown(client, SHUT_WR);
	assert_string_equal(hear(far, NULL), "early late");
	say(far, "reply");
	close(far);
	assert_string_equal(hear(client, NULL), "reply");
	close(client);
	finish(&bench, "");
}

TEST(test_relay__a_loopback_port_loses_nothing_to_a_slow_reader)
{
	static char block[1 << 16];
	size_t sent = 0, got = 0;
	struct bench bench;
	int client, far;
	ssize_t size;

	start(&bench, NULL);
	client = dial(&bench, 1, "");
	far = take_call(&bench);
	while (poll(&(struct pollfd){ far, POLLOUT }, 1, 200) > 0) {
		for (size_t i = 0; i < sizeof(block); i++)
			block[i] = (char)((sent + i) % 127);
		size = send(far, block, sizeof(block), MSG_DONTWAIT);
		sent += size > 0 ? (size_t)size : 0;
	}
	close(far);
	while ((size = read(client, block, sizeof(block))) > 0)
		for (ssize_t i = 0; i < size; i++)
			assert_int_equal(block[i], got++ % 127);
	assert_true(sent > sizeof(block));
	assert_int_equal(got, sent);
	close(client);
	finish(&bench, "");
}

TEST(test_relay__what_is_not_listed_is_refused_and_recorded)
{
	int other_port, other = listen_anywhere(&other_port);
	char *request = xformat("CONNECT 127.0.0.1:%d HTTP/1.1\r\n\r\n", other_port);
	char *expected = xformat("x.invalid:443 (2 times); Y.invalid:80; 127.0.0.1:%d", other_port);
	struct bench bench;

	start(&bench, NULL);
	assert_status(&bench, "CONNECT x.invalid:443 HTTP/1.1\r\n\r\n", "403");
	assert_status(&bench, "GET http://127.0.0.1:{port}@Y.invalid/ HTTP/1.1\r\n\r\n", "403");
	assert_status(&bench, "CONNECT X.Invalid.:443 HTTP/1.1\r\n\r\n", "403");
	assert_status(&bench, request, "403");
	finish(&bench, expected);
	assert_false(ready(other, 0));
	close(other);
	free(request);
	free(expected);
}

TEST(test_relay__the_list_of_refusals_is_bounded)
{
	struct bench bench;

	start(&bench, NULL);
	for (int i = 1; i <= RELAY_MAX_REFUSALS + 5; i++) {
		char request[64];

		snprintf(request, sizeof(request), "CONNECT x.invalid:%d HTTP/1.1\r\n\r\n", i);
		assert_status(&bench, request, "403");
	}
	relay_stop(bench.relay, &bench.refused);
	bench.relay = NULL;
	assert_int_equal(bench.refused.n, RELAY_MAX_REFUSALS + 1);
	assert_string_equal(bench.refused.v[RELAY_MAX_REFUSALS], "and 5 more");
	finish(&bench, NULL);
}

TEST(test_relay__a_malformed_request_goes_nowhere)
{
	static const char *const requests[] = {
		"\r\n\r\n",
		"GET / HTTP/1.1\r\n\r\n",
		"CONNECT x.invalid:0 HTTP/1.1\r\n\r\n",
		"CONNECT x\033[2J.invalid:443 HTTP/1.1\r\n\r\n",
		"GET https://127.0.0.1:{port}/ HTTP/1.1\r\n\r\n",
		"GET http://127.0.0.1:{port}/ HTTP/1.1\r\nA: b\nC: d\r\n\r\n",
		"GET http://127.0.0.1:{port}/ HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
		"PUT http://x.invalid HTTP/1.1\r\nContent-Length:1\r\nContent-Length:2\r\n\r\n",
	};
	struct bench bench;

	start(&bench, NULL);
	for (size_t i = 0; i < COUNT(requests); i++)
		assert_status(&bench, requests[i], "400");
	finish(&bench, "");
}

TEST(test_relay__a_plain_request_reaches_the_server_as_its_own)
{
	struct bench bench;
	int client, far;
	const char *head;

	start(&bench, NULL);
	client = dial(&bench, 0,
		      "GET http://127.0.0.1:{port}?q HTTP/1.1\r\nHost: x.invalid\r\n\r\n");
	far = take_call(&bench);
	head = hear(far, "\r\n\r\n");
	assert_contains(head, "GET /?q HTTP/1.1\r\nHost: 127.0.0.1:");
	assert_null(strstr(head, "invalid"));
	close(far);
	close(client);
	finish(&bench, "");
}

TEST(test_relay__a_tunnel_goes_through_the_callers_proxy)
{
	struct bench bench;
	int client, proxy;
	const char *head;

	start(&bench, "*.x.invalid:443");
	client = dial(&bench, 0, "CONNECT api.x.invalid:443 HTTP/1.1\r\n\r\nhello");
	proxy = take_call(&bench);
	head = hear(proxy, "\r\n\r\n");
	assert_contains(head, "CONNECT api.x.invalid:443 ");
	assert_contains(head, "Proxy-Authorization: Basic bWU6cEBzcw==");
	say(proxy, "HTTP/1.1 200 OK\r\n\r\n");
	assert_string_equal(hear(proxy, "hello"), "hello");
	close(proxy);
	close(client);
	finish(&bench, "");
}

TEST(test_relay__the_callers_proxy_gets_one_plain_request_and_no_second)
{
	struct bench bench;
	int client, proxy;

	start(&bench, "x.invalid");
	assert_status(&bench,
		      "PUT http://x.invalid/ HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n",
		      "411");
	client = dial(&bench, 0,
		      "PUT http://x.invalid/a HTTP/1.1\r\nContent-Length: 4\r\n\r\nbody"
		      "GET http://y.invalid/ HTTP/1.1\r\n\r\n");
	proxy = take_call(&bench);
	assert_string_equal(hear(proxy, "body"),
			    "PUT http://x.invalid/a HTTP/1.1\r\nHost: x.invalid\r\n"
			    "Content-Length: 4\r\nConnection: close\r\n"
			    "Proxy-Authorization: Basic bWU6cEBzcw==\r\n\r\nbody");
	assert_false(ready(proxy, 100));
	close(proxy);
	close(client);
	finish(&bench, "");
}

TEST(test_relay__another_spelling_of_loopback_opens_no_port)
{
	struct bench bench;
	int listener;

	start(&bench, NULL);
	relay_stop(bench.relay, NULL);
	assert_ok(relay_policy_allow(bench.policy, "127.1", &err), err);
	listener = listen_anywhere(&bench.inside[0]);
	bench.relay = relay_start(bench.policy, &listener, 1, &err);
	assert_status(&bench, "CONNECT 127.1:{port} HTTP/1.1\r\n\r\n", "403");
	finish(&bench, NULL);
}

TEST(test_relay__stopping_cuts_open_connections)
{
	struct bench bench;
	int client, far;

	start(&bench, NULL);
	client = dial(&bench, 1, "");
	far = take_call(&bench);
	finish(&bench, "");
	assert_string_equal(hear(client, NULL), "");
	assert_string_equal(hear(far, NULL), "");
	close(client);
	close(far);
}

static struct place at(const char *text)
{
	struct place place;

	assert_true(place_parse(&place, text, strlen(text), 443));
	return place;
}

TEST(test_policy__admits_only_what_an_entry_covers)
{
	static const struct {
		const char *place;
		enum admission admission;
	} cases[] = {
		{ "a.invalid:22", ADMIT_OUTSIDE },  { "sub.a.invalid", ADMIT_NOT },
		{ "x.y.b.invalid", ADMIT_OUTSIDE }, { "b.invalid", ADMIT_NOT },
		{ "notb.invalid", ADMIT_NOT },      { "c.invalid:443", ADMIT_ANYWHERE },
		{ "c.invalid:80", ADMIT_NOT },      { "[::1]:81", ADMIT_ANYWHERE },
	};
	struct relay_policy *policy = policy_with("", "");

	for (const char *const *entry =
		     LIST("A.invalid", "*.b.invalid", "https://c.invalid/v1", "[::1]:81");
	     *entry; entry++)
		assert_ok(relay_policy_allow(policy, *entry, &err), err);
	for (size_t i = 0; i < COUNT(cases); i++) {
		struct place place = at(cases[i].place);

		assert_int_equal(policy_admits(policy, &place), cases[i].admission);
	}
	for (const char *const *entry = LIST("", "*", "*.", "a b", "a:65536", "a/b", "ftp://a",
					     "localhost", "127.0.0.1", "[::1]");
	     *entry; entry++)
		assert_int_equal(relay_policy_allow(policy, *entry, &err), -1);
	relay_policy_free(policy);
}

TEST(test_policy__honours_no_proxy)
{
	struct relay_policy *policy =
		policy_with("http://proxy.invalid", ".a.invalid, b.invalid:8080,192.0.2.0/25");
	const char *const *straight =
		LIST("a.invalid", "x.a.invalid", "b.invalid:8080", "192.0.2.127", "localhost:1");

	for (const char *const *text =
		     LIST("a.invalid", "x.a.invalid", "xa.invalid", "b.invalid", "b.invalid:8080",
			  "192.0.2.127", "192.0.2.128", "localhost:1");
	     *text; text++) {
		struct place place = at(*text);

		assert_int_equal(!policy_upstream(policy, &place, true), list_has(straight, *text));
	}
	relay_policy_free(policy);
}

TEST(test_policy__the_proxy_makes_way_for_a_listed_port)
{
	struct relay_policy *policy = policy_with("", "");
	int ports[RELAY_MAX_PORTS];

	assert_ok(relay_policy_allow(policy, "localhost:3128", &err), err);
	assert_ok(relay_policy_allow(policy, "127.0.0.1:3128", &err), err);
	assert_int_equal(relay_policy_ports(policy, ports), 2);
	assert_int_equal(ports[0], 3129);
	assert_int_equal(ports[1], 3128);
	relay_policy_free(policy);
}
