#include "harness/relay/link.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/os/fs.h"

#define CHUNK ((size_t)64 << 10)
#define HEAD_WAIT_MS 60000
#define CONNECT_SECONDS 30L

/* Bytes on their way in one direction. */
struct flow {
	struct buf *held;
	uint64_t room; /* how many more may be read */
	bool ended;    /* the source has no more */
	bool passed;   /* and the other side has been told */
};

static bool would_block(void)
{
	return errno == EAGAIN || errno == EINTR;
}

size_t link_read_head(struct link *link, struct buf *bytes)
{
	while (!request_head_len(bytes) && bytes->len < REQUEST_MAX_HEAD) {
		struct pollfd fds[] = { { link->client, POLLIN }, { link->stop, POLLIN } };
		ssize_t got;

		if (poll(fds, COUNT(fds), HEAD_WAIT_MS) <= 0 || fds[1].revents)
			return 0;
		got = recv(link->client, buf_reserve(bytes, CHUNK), CHUNK, 0);
		buf_set_len(bytes, bytes->len + (got > 0 ? (size_t)got : 0));
		if (got == 0 || (got < 0 && !would_block()))
			return 0;
	}
	return request_head_len(bytes);
}

void link_tell(struct link *link, const char *text)
{
	/* It is the first thing sent, so it fits. A client that has left needs no answer. */
	(void)!send(link->client, text, strlen(text), 0);
}

static bool is_inside_v4(const unsigned char *bytes)
{
	return bytes[0] == 127 || bytes[0] == 0 || (bytes[0] == 169 && bytes[1] == 254);
}

static bool is_inside(const struct curl_sockaddr *address)
{
	const void *any = &address->addr;
	const struct in6_addr *v6 = &((const struct sockaddr_in6 *)any)->sin6_addr;

	if (address->family == AF_INET)
		return is_inside_v4(
			(const unsigned char *)&((const struct sockaddr_in *)any)->sin_addr);
	if (IN6_IS_ADDR_V4MAPPED(v6))
		return is_inside_v4(v6->s6_addr + 12);
	return IN6_IS_ADDR_LOOPBACK(v6) || IN6_IS_ADDR_UNSPECIFIED(v6) || IN6_IS_ADDR_LINKLOCAL(v6);
}

/* The address is judged here, after the name is resolved, so no answer from DNS gets around it. */
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
	struct link *link = context;

	(void)purpose;
	if (link->outside_only && is_inside(address)) {
		link->was_inside = true;
		return CURL_SOCKET_BAD;
	}
	return socket(address->family, address->socktype, address->protocol);
}

static int is_stopped(void *context, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d)
{
	struct pollfd stop = { ((struct link *)context)->stop, POLLIN };

	(void)a, (void)b, (void)c, (void)d;
	return poll(&stop, 1, 0) > 0;
}

bool link_open(struct link *link, const struct place *place, const char *proxy, bool tunnel)
{
	char *url = xformat("http://%s:%d/", place->host, place->port);
	CURL *curl = link->outward = mem_need(curl_easy_init());

	curl_easy_setopt(curl, CURLOPT_URL, url);
	curl_easy_setopt(curl, CURLOPT_CONNECT_ONLY, 1L);
	curl_easy_setopt(curl, CURLOPT_PROXY, proxy ? proxy : "");
	curl_easy_setopt(curl, CURLOPT_NOPROXY, "");
	curl_easy_setopt(curl, CURLOPT_HTTPPROXYTUNNEL, (long)tunnel);
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
	curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
	curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, link->why);
	curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
	curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, link);
	curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_stopped);
	curl_easy_setopt(curl, CURLOPT_XFERINFODATA, link);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
	free(url);
	return curl_easy_perform(curl) == CURLE_OK;
}

static bool wants_more(const struct flow *flow)
{
	return !flow->ended && !flow->held->len && flow->room;
}

/* Both return how many bytes they moved, or -1 if the connection has failed. */
static ssize_t move_outward(struct link *link, struct flow *flow)
{
	size_t sent = 0;
	CURLcode code;

	if (wants_more(flow)) {
		size_t size = flow->room < CHUNK ? (size_t)flow->room : CHUNK;
		ssize_t got = recv(link->client, buf_reserve(flow->held, size), size, 0);

		if (got < 0)
			return would_block() ? 0 : -1;
		buf_set_len(flow->held, (size_t)got);
		flow->room -= (uint64_t)got;
		flow->ended = got == 0;
	}
	if (!flow->held->len)
		return 0;
	code = curl_easy_send(link->outward, flow->held->data, flow->held->len, &sent);
	buf_drop(flow->held, sent);
	if (code != CURLE_OK && code != CURLE_AGAIN) {
		/* The server takes no more, but its last words may still be on their way. */
		buf_set_len(flow->held, 0);
		flow->ended = true;
	}
	return (ssize_t)sent;
}

static ssize_t move_inward(struct link *link, struct flow *flow)
{
	ssize_t sent;

	if (wants_more(flow)) {
		size_t got = 0;
		CURLcode code =
			curl_easy_recv(link->outward, buf_reserve(flow->held, CHUNK), CHUNK, &got);

		if (code != CURLE_OK)
			return code == CURLE_AGAIN ? 0 : -1;
		buf_set_len(flow->held, got);
		flow->ended = got == 0;
	}
	if (!flow->held->len)
		return 0;
	sent = send(link->client, flow->held->data, flow->held->len, 0);
	if (sent < 0)
		return would_block() ? 0 : -1;
	buf_drop(flow->held, (size_t)sent);
	return sent;
}

/* A descriptor with nothing to wait for is left out, or its hang-up would end every poll
 * at once. */
static struct pollfd interest(int fd, const struct flow *from, const struct flow *to)
{
	short events = (short)((wants_more(from) ? POLLIN : 0) | (to->held->len ? POLLOUT : 0));

	return (struct pollfd){ events ? fd : -1, events };
}

static void set_awaiting(struct link *link, bool awaiting)
{
	if (link->tally && awaiting != link->awaiting)
		atomic_fetch_add(&link->tally->awaiting, awaiting ? 1 : -1);
	link->awaiting = awaiting;
}

void link_pump(struct link *link, struct buf *first, uint64_t more)
{
	struct buf back = BUF_INIT;
	struct flow out = { first, more }, in = { &back, REQUEST_UNBOUNDED };
	curl_socket_t far = CURL_SOCKET_BAD;

	curl_easy_getinfo(link->outward, CURLINFO_ACTIVESOCKET, &far);
	while (far != CURL_SOCKET_BAD) {
		ssize_t went = move_outward(link, &out), came = move_inward(link, &in);
		struct pollfd fds[] = { { link->stop, POLLIN },
					interest(link->client, &out, &in),
					interest(far, &in, &out) };

		if (went < 0 || came < 0 || in.ended)
			break;
		if (went || came)
			set_awaiting(link, !came);
		if (came && link->tally)
			atomic_fetch_add(&link->tally->heard, 1);
		if (out.ended && !out.passed) {
			shutdown(far, SHUT_WR);
			out.passed = true;
		}
		/* TLS to a proxy may hold bytes that poll cannot see: wait only when idle. */
		if (poll(fds, COUNT(fds), went || came ? 0 : -1) < 0 ? !would_block()
								     : fds[0].revents)
			break;
	}
	set_awaiting(link, false);
	buf_release(&back);
}

void link_close(struct link *link)
{
	/* A child between fork and exec may hold a copy, so closing alone would not cut it. */
	shutdown(link->client, SHUT_RDWR);
	fs_close(&link->client);
	curl_easy_cleanup(link->outward);
	link->outward = NULL;
}
