/* The relay's threads: one accepts, and one serves each connection. A connection's thread may be
 * held up in the resolver, so nobody joins it; whoever leaves last frees the relay. */
#include "harness/relay/relay.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "core/os/fs.h"
#include "core/os/proc.h"
#include "core/util/clock.h"
#include "core/util/http_client.h"
#include "core/util/text.h"
#include "harness/relay/link.h"

/* Two descriptors each, and all the runs of a sweep share the harness's limit. */
#define MAX_CONNECTIONS 48
#define STOP_WAIT_MS 200

struct refusal {
	struct place place;
	size_t times;
};

struct relay {
	struct relay_policy *policy;
	int listeners[RELAY_MAX_PORTS];
	size_t listener_count;
	int stop[2]; /* a pipe that becomes readable, and stays so */
	pthread_t acceptor;
	struct link_tally model;

	pthread_mutex_t lock; /* for the rest */
	size_t users;         /* the owner and the connections */
	struct refusal refusals[RELAY_MAX_REFUSALS];
	size_t refusal_count, other_refusals;
};

struct connection {
	struct relay *relay;
	const struct place *forward; /* NULL on the proxy's port */
	struct link link;
};

/* Returns the new count. */
static size_t add_users(struct relay *relay, int change)
{
	size_t users;

	pthread_mutex_lock(&relay->lock);
	users = relay->users += (size_t)change;
	pthread_mutex_unlock(&relay->lock);
	return users;
}

static void leave(struct relay *relay)
{
	if (add_users(relay, -1) > 0)
		return;
	fs_close(&relay->stop[0]);
	fs_close(&relay->stop[1]);
	relay_policy_free(relay->policy);
	pthread_mutex_destroy(&relay->lock);
	free(relay);
}

static void answer(struct link *link, const char *status, const char *text)
{
	char *message = xformat("HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
				"Connection: close\r\n\r\n%s\n",
				status, strlen(text) + 1, text);

	link_tell(link, message);
	free(message);
}

static void refuse(struct relay *relay, struct link *link, const struct place *place)
{
	struct refusal *refusal = relay->refusals;

	pthread_mutex_lock(&relay->lock);
	while (refusal < relay->refusals + relay->refusal_count &&
	       !(refusal->place.port == place->port && text_same(refusal->place.host, place->host)))
		refusal++;
	if (refusal == relay->refusals + RELAY_MAX_REFUSALS) {
		relay->other_refusals++;
	} else if (refusal->times++ == 0) {
		refusal->place = *place;
		relay->refusal_count++;
	}
	pthread_mutex_unlock(&relay->lock);
	answer(link, "403 Forbidden", "This host cannot be reached from here.");
}

/* `rest` is what came after the head. */
static void pass_on(struct link *link, const struct request *request, const char *http_proxy,
		    const struct buf *rest)
{
	size_t early = rest->len < request->length ? rest->len : (size_t)request->length;
	struct buf first = BUF_INIT;

	if (request->tunnel)
		link_tell(link, "HTTP/1.1 200 Connection established\r\n\r\n");
	else
		request_print(&first, request, http_proxy);
	buf_add(&first, rest->data, early);
	link_pump(link, &first, request->length - early);
	buf_release(&first);
}

static void serve_request(struct relay *relay, struct link *link, const struct request *request,
			  const struct buf *rest)
{
	enum admission admission = policy_admits(relay->policy, &request->place);
	const char *proxy = policy_upstream(relay->policy, &request->place, request->tunnel);
	/* Such a proxy reads each request on the connection, so it must be sent exactly one. */
	bool proxy_reads = proxy && !request->tunnel && !text_starts(proxy, "socks");

	if (policy_is_model(relay->policy, &request->place))
		link->tally = &relay->model;
	link->outside_only = admission != ADMIT_ANYWHERE && !proxy;
	if (admission != ADMIT_NOT && proxy_reads && request->length == REQUEST_UNBOUNDED)
		answer(link, "411 Length Required", "Send the body with a Content-Length.");
	else if (admission != ADMIT_NOT && link_open(link, &request->place, proxy, request->tunnel))
		pass_on(link, request, proxy_reads ? proxy : NULL, rest);
	else if (admission == ADMIT_NOT || link->was_inside)
		refuse(relay, link, &request->place);
	else /* libcurl's words may quote the proxy's URL, with its password. */
		answer(link, "502 Bad Gateway", proxy ? "The next proxy failed." : link->why);
}

static void serve_proxy(struct relay *relay, struct link *link, struct buf *bytes)
{
	struct request request = REQUEST_INIT;
	size_t len = link_read_head(link, bytes);

	if (len && request_parse(&request, bytes->data, len)) {
		buf_drop(bytes, len);
		serve_request(relay, link, &request, bytes);
	} else if (bytes->len) {
		answer(link, "400 Bad Request", "This is an HTTP proxy.");
	}
	request_release(&request);
}

static void *serve(void *context)
{
	struct connection *connection = context;
	struct relay *relay = connection->relay;
	struct buf bytes = BUF_INIT;

	if (connection->forward && policy_is_model(relay->policy, connection->forward))
		connection->link.tally = &relay->model;
	if (!connection->forward)
		serve_proxy(relay, &connection->link, &bytes);
	else if (link_open(&connection->link, connection->forward, NULL, true))
		link_pump(&connection->link, &bytes, REQUEST_UNBOUNDED);
	link_close(&connection->link);
	buf_release(&bytes);
	free(connection);
	leave(relay);
	return NULL;
}

static bool accept_one(struct relay *relay, size_t index)
{
	int client = accept(relay->listeners[index], NULL, NULL), on = 1;
	struct connection *connection;
	pthread_t thread;

	if (client < 0)
		return false;
	fcntl(client, F_SETFD, FD_CLOEXEC);
	fcntl(client, F_SETFL, O_NONBLOCK);
	setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	connection = xmalloc(sizeof(*connection));
	*connection = (struct connection){ relay,
					   policy_forward(relay->policy, index),
					   { client, relay->stop[0] } };
	add_users(relay, 1);
	if (pthread_create(&thread, NULL, serve, connection) == 0)
		return pthread_detach(thread) == 0;
	link_close(&connection->link);
	free(connection);
	add_users(relay, -1);
	return false;
}

static void *accept_all(void *context)
{
	struct relay *relay = context;
	struct pollfd fds[RELAY_MAX_PORTS + 1] = { { relay->stop[0], POLLIN } };
	bool pause = false; /* out of room, descriptors or threads: newcomers wait in the backlog */

	for (size_t i = 0; i < relay->listener_count; i++)
		fds[i + 1] = (struct pollfd){ relay->listeners[i], POLLIN };
	while (!fds[0].revents) {
		size_t count = pause ? 0 : relay->listener_count;

		pause = poll(fds, count + 1, pause ? 20 : -1) < 0;
		for (size_t i = 0; i < count && !pause; i++)
			if (fds[i + 1].revents)
				pause = add_users(relay, 0) > MAX_CONNECTIONS ||
					!accept_one(relay, i);
	}
	return NULL;
}

static void close_listeners(struct relay *relay)
{
	for (size_t i = 0; i < relay->listener_count; i++)
		fs_close(&relay->listeners[i]);
}

static int start_acceptor(struct relay *relay, struct err *err)
{
	sigset_t all, before;
	int failure;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	failure = pthread_create(&relay->acceptor, NULL, accept_all, relay);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (failure)
		return err_set(err, ERR_MACHINE, "cannot start the relay: %s", strerror(failure));
	return 0;
}

struct relay *relay_start(const struct relay_policy *policy, const int *listeners, size_t count,
			  struct err *err)
{
	struct relay *relay = xcalloc(1, sizeof(*relay));

	if (count > RELAY_MAX_PORTS)
		BUG("the relay was given %zu listeners", count);
	http_init();
	pthread_mutex_init(&relay->lock, NULL);
	relay->users = 1;
	relay->stop[0] = relay->stop[1] = -1;
	relay->policy = policy_copy(policy);
	relay->listener_count = count;
	for (size_t i = 0; i < count; i++) {
		relay->listeners[i] = listeners[i];
		fcntl(listeners[i], F_SETFL, O_NONBLOCK);
	}
	if (proc_pipe(relay->stop, err) == 0 && start_acceptor(relay, err) == 0)
		return relay;
	close_listeners(relay);
	leave(relay);
	return NULL;
}

struct model_traffic relay_model_traffic(struct relay *relay)
{
	if (!relay)
		return (struct model_traffic){ 0 };
	return (struct model_traffic){ .heard = atomic_load(&relay->model.heard),
				       .awaited = atomic_load(&relay->model.awaiting) > 0 };
}

static void list_refusals(struct relay *relay, struct strvec *lines)
{
	pthread_mutex_lock(&relay->lock);
	for (size_t i = 0; i < relay->refusal_count; i++) {
		const struct refusal *refusal = &relay->refusals[i];
		struct buf line = BUF_INIT;

		buf_addf(&line, "%s:%d", refusal->place.spelt, refusal->place.port);
		if (refusal->times > 1)
			buf_addf(&line, " (%zu times)", refusal->times);
		strvec_take(lines, buf_detach(&line));
	}
	if (relay->other_refusals)
		strvec_pushf(lines, "and %zu more", relay->other_refusals);
	pthread_mutex_unlock(&relay->lock);
}

void relay_stop(struct relay *relay, struct strvec *refused)
{
	if (!relay)
		return;
	if (fs_write_fd(relay->stop[1], "", 1) < 0)
		BUG("cannot stop the relay");
	pthread_join(relay->acceptor, NULL);
	close_listeners(relay);
	for (int ms = 0; ms < STOP_WAIT_MS && add_users(relay, 0) > 1; ms++)
		clock_sleep(0.001);
	if (refused)
		list_refusals(relay, refused);
	leave(relay);
}
