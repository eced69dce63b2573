/* The scripted model's HTTP server: a thread for each connection, so that one may stall. */
#include "harness/scripted_model/scripted_model.h"

#include <fcntl.h>
#include <math.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/proc.h"
#include "core/util/clock.h"
#include "core/util/text.h"
#include "harness/scripted_model/clouds.h"
#include "harness/scripted_model/response.h"
#include "harness/scripted_model/services.h"

#define MAX_REQUEST (64 * MIB)

struct scripted {
	struct MHD_Daemon *daemon;
	int port;
	char url[32];
	int stop[2]; /* a pipe that becomes readable, and stays so */

	pthread_mutex_t lock; /* for the rest */
	struct script script;
	unsigned long requests;
	int log;
};

struct exchange {
	struct scripted *server;
	struct MHD_Connection *connection;
	struct buf request;
	bool too_big;
	const char *cloud; /* "bedrock", "vertex" or NULL */
	struct response answer;
};

/* Ends early when the server stops or the client leaves. */
static void linger(const struct exchange *exchange, double seconds)
{
	const union MHD_ConnectionInfo *info =
		MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD);
	struct pollfd fds[] = { { exchange->server->stop[0], POLLIN },
				{ info->connect_fd, POLLIN } };

	if (seconds > 0)
		poll(fds, COUNT(fds), (int)fmin(seconds * 1000, 1e9));
}

static bool is_admitted(const struct exchange *exchange)
{
	const char *wanted = exchange->server->script.credential;
	const char *key =
		MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, "x-api-key");
	const char *bearer =
		MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, "Authorization");

	bool takes_key =
		!exchange->cloud && !text_same(exchange->server->script.service, "gateway");

	return !wanted || (takes_key && text_same(key, wanted)) ||
	       (bearer && text_starts(bearer, "Bearer ") && text_same(bearer + 7, wanted));
}

static void log_request(struct scripted *server, const struct conversation *conversation,
			const struct choice *choice, cJSON *request)
{
	cJSON *entry = mem_need(cJSON_CreateObject());
	struct buf line = BUF_INIT;

	json_add_number(entry, "time", clock_now());
	json_add_text(entry, "api", conversation->api->name);
	json_add_count(entry, "rule", choice->rule);
	json_add_count(entry, "step", choice->step);
	json_add_text(entry, "fault", choice->fault ? choice->fault->kind : NULL);
	json_add_list(entry, "tools", conversation->tools.v);
	json_add_list(entry, "deferred", conversation->deferred.v);
	cJSON_AddItemReferenceToObject(entry, "request", request);
	json_print(&line, entry);
	buf_addc(&line, '\n');
	if (fs_write_fd(server->log, line.data, line.len) < 0)
		fs_close(&server->log); /* better a log that ends than one with a gap */
	buf_release(&line);
	cJSON_Delete(entry);
}

static void play(struct exchange *exchange, const struct api_format *api, cJSON *request)
{
	struct scripted *server = exchange->server;
	struct choice choice = { 0 };
	struct err err = { 0 };
	struct conversation conversation;
	struct failure refusal;

	conversation_read(&conversation, api, request);
	conversation.script = &server->script;
	conversation.on_bedrock = text_same(exchange->cloud, "bedrock");
	if (!is_admitted(exchange))
		response_error(&exchange->answer, api, 401, "The credential is not valid.");
	else if (service_refuses(&server->script, &conversation, request, &refusal))
		response_json(&exchange->answer, refusal.status,
			      api->fail(&refusal, &exchange->answer.headers));
	else if (play_choose(&server->script, &conversation, &choice, &err) < 0)
		response_error(&exchange->answer, api, 400, err.msg);
	else
		response_step(&exchange->answer, &conversation, &choice, ++server->requests);
	if (server->log >= 0)
		log_request(server, &conversation, &choice, request);
	conversation_release(&conversation);
}

static const struct api_format *dialect_at(const char *path)
{
	static const struct api_format *const apis[] = { &anthropic_messages_api,
							 &openai_responses_api, &openai_chat_api };

	for (size_t i = 0; i < COUNT(apis); i++)
		if (text_ends(path, apis[i]->path) && !strstr(path, "/v1/v1/"))
			return apis[i];
	return NULL;
}

static void route(struct exchange *exchange, const char *method, const char *path)
{
	const struct api_format *api = dialect_at(path);
	cJSON *request = json_parse_exact(exchange->request.data, exchange->request.len);
	struct response *answer = &exchange->answer;

	exchange->cloud = cloud_read_path(path, request);
	if (exchange->cloud)
		api = &anthropic_messages_api;
	if (text_ends(path, "/messages/count_tokens")) {
		cJSON *count = mem_need(cJSON_CreateObject());

		json_add_count(count, "input_tokens", exchange->request.len / 4);
		response_json(answer, 200, count);
	} else if (!api || !text_same(method, "POST")) {
		response_error(answer, &anthropic_messages_api, 404,
			       "The scripted model has no such path.");
	} else if (exchange->too_big) {
		response_error(answer, api, 413, "The request is over 64 MiB.");
	} else if (!cJSON_IsObject(request)) {
		response_error(answer, api, 400, "The request is not a JSON object.");
	} else {
		play(exchange, api, request);
	}
	cJSON_Delete(request);
}

static ssize_t read_body(void *context, uint64_t at, char *out, size_t room)
{
	const struct exchange *exchange = context;
	const struct buf *body = &exchange->answer.body;
	size_t size = body->len - at < room ? body->len - at : room;

	if (size && exchange->answer.pace > 0) {
		const char *end = text_find(body->data + at, size, "\n\n", 2);

		linger(exchange, at ? exchange->answer.pace : 0);
		size = end ? (size_t)(end + 2 - (body->data + at)) : size;
	}
	memcpy(out, body->data + at, size);
	if (size)
		return (ssize_t)size;
	linger(exchange, exchange->answer.stall);
	return MHD_CONTENT_READER_END_WITH_ERROR;
}

static enum MHD_Result respond(struct exchange *exchange)
{
	const struct response *answer = &exchange->answer;
	struct MHD_Response *response;
	enum MHD_Result result;

	linger(exchange, answer->wait);
	if (!answer->status)
		return MHD_NO;
	response = mem_need(MHD_create_response_from_callback(answer->broken ? MHD_SIZE_UNKNOWN
									     : answer->body.len,
							      64 << 10, read_body, exchange, NULL));
	for (size_t i = 0; i < answer->headers.n; i++) {
		const char *header = answer->headers.v[i];
		char *name = xmemdup(header, strcspn(header, ":"));

		MHD_add_response_header(response, name, header + strlen(name) + 2);
		free(name);
	}
	result = MHD_queue_response(exchange->connection, (unsigned)answer->status, response);
	MHD_destroy_response(response);
	return result;
}

/* Called for the headers, for each piece of the body, and once more at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
				  const char *path, const char *method, const char *version,
				  const char *piece, size_t *size, void **state)
{
	struct scripted *server = context;
	struct exchange *exchange = *state;

	(void)version;
	if (!exchange) {
		*state = exchange = xmalloc(sizeof(*exchange));
		*exchange = (struct exchange){ .server = server,
					       .connection = connection,
					       .request = BUF_INIT,
					       .answer = RESPONSE_INIT };
		return MHD_YES;
	}
	if (*size) {
		exchange->too_big |= *size > MAX_REQUEST - exchange->request.len;
		if (!exchange->too_big)
			buf_add(&exchange->request, piece, *size);
		*size = 0;
		return MHD_YES;
	}
	pthread_mutex_lock(&server->lock);
	route(exchange, method, path);
	pthread_mutex_unlock(&server->lock);
	return respond(exchange);
}

static void on_end(void *context, struct MHD_Connection *connection, void **state,
		   enum MHD_RequestTerminationCode why)
{
	struct exchange *exchange = *state;

	(void)context, (void)connection, (void)why;
	if (!exchange)
		return;
	buf_release(&exchange->request);
	response_release(&exchange->answer);
	free(exchange);
}

static int start_daemon(struct scripted *server, int port, struct err *err)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons((uint16_t)port) };
	sigset_t all, before;

	address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	server->daemon = MHD_start_daemon(
		MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC,
		(uint16_t)port, NULL, NULL, on_request, server, MHD_OPTION_SOCK_ADDR, &address,
		MHD_OPTION_NOTIFY_COMPLETED, on_end, NULL, MHD_OPTION_END);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (!server->daemon)
		return err_sys(err, "cannot listen on 127.0.0.1:%d", port);
	server->port = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
	snprintf(server->url, sizeof(server->url), "http://127.0.0.1:%d", server->port);
	return 0;
}

static int open_log(struct scripted *server, const char *path, struct err *err)
{
	if (path)
		server->log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
	return path && server->log < 0 ? err_sys(err, "cannot open %s", path) : 0;
}

struct scripted *scripted_start(const struct scripted_spec *spec, struct err *err)
{
	struct scripted *server = xcalloc(1, sizeof(*server));

	server->stop[0] = server->stop[1] = server->log = -1;
	pthread_mutex_init(&server->lock, NULL);
	if (script_load(&server->script, spec->path, spec->text, err) == 0 &&
	    open_log(server, spec->log, err) == 0 && proc_pipe(server->stop, err) == 0 &&
	    start_daemon(server, spec->port, err) == 0)
		return server;
	scripted_stop(server);
	return NULL;
}

const char *scripted_url(const struct scripted *server)
{
	return server->url;
}

void scripted_stop(struct scripted *server)
{
	if (!server)
		return;
	if (server->daemon) {
		if (fs_write_fd(server->stop[1], "", 1) < 0)
			BUG("cannot stop the scripted model");
		MHD_stop_daemon(server->daemon);
	}
	fs_close(&server->stop[0]);
	fs_close(&server->stop[1]);
	fs_close(&server->log);
	script_release(&server->script);
	pthread_mutex_destroy(&server->lock);
	free(server);
}
