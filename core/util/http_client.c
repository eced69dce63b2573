#include "core/util/http_client.h"

#include <curl/curl.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/os/fs.h"
#include "core/os/signals.h"
#include "core/util/clock.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define CONNECT_SECONDS 30L
#define DOWNLOAD_SECONDS 900
#define MAX_HEADERS 1000

struct transfer {
	const struct http_request *request;
	struct http_response *response;
	CURL *curl;
	size_t max_bytes;
	bool too_big, had_enough;
};

static void start_curl(void)
{
	if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
		BUG("libcurl cannot start");
}

void http_init(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, start_curl);
}

static bool has_enough(struct transfer *transfer)
{
	const struct http_request *request = transfer->request;
	struct http_response *response = transfer->response;

	curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &response->status);
	transfer->had_enough = response->status >= 200 && request->enough &&
			       request->enough(response, request->context);
	return transfer->had_enough;
}

static size_t on_header(char *data, size_t size, size_t count, void *context)
{
	struct transfer *transfer = context;
	struct http_response *response = transfer->response;
	bool stop;
	struct buf line = BUF_INIT;

	buf_add(&line, data, size * count);
	buf_trim(&line);
	if (text_starts(line.data, "HTTP/")) /* what came before was a redirect's */
		strvec_release(&response->headers);
	else if (line.len && response->headers.n < MAX_HEADERS)
		strvec_push(&response->headers, line.data);
	stop = !line.len && has_enough(transfer);
	buf_release(&line);
	return stop ? 0 : size * count;
}

static size_t on_body(char *data, size_t size, size_t count, void *context)
{
	struct transfer *transfer = context;
	struct http_response *response = transfer->response;

	transfer->too_big = size * count > transfer->max_bytes - response->body.len;
	if (transfer->too_big)
		return 0;
	buf_add(&response->body, data, size * count);
	return has_enough(transfer) ? 0 : size * count;
}

static int on_progress(void *context, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d)
{
	(void)context, (void)a, (void)b, (void)c, (void)d;
	return signals_interrupts() > 0;
}

static void configure(struct transfer *transfer, struct curl_slist *headers)
{
	const struct http_request *request = transfer->request;
	const char *authorities = getenv("SSL_CERT_FILE");
	CURL *curl = transfer->curl;

	curl_easy_setopt(curl, CURLOPT_URL, request->url);
	curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
	if (request->body)
		curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
	if (authorities && *authorities)
		curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "reastudy");
	curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, (long)request->follow);
	curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
	curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
	curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)ceil(request->seconds * 1000));
	curl_easy_setopt(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
	curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
	curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
	curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

static int check_request(const struct http_request *request, struct err *err)
{
	if (strncasecmp(request->url, "http://", 7) != 0 &&
	    strncasecmp(request->url, "https://", 8) != 0)
		return err_set(err, ERR_INPUT, "'%.200s' is not an http or https URL",
			       request->url);
	for (const char *const *header = request->headers; header && *header; header++)
		if (strpbrk(*header, "\r\n"))
			return err_set(err, ERR_INPUT, "the header '%.*s' holds a line end",
				       (int)strcspn(*header, ":\r\n"), *header);
	return 0;
}

static int perform(struct transfer *transfer, struct err *err)
{
	char why[CURL_ERROR_SIZE] = "";
	CURLcode code;

	curl_easy_setopt(transfer->curl, CURLOPT_ERRORBUFFER, why);
	code = curl_easy_perform(transfer->curl);
	curl_easy_setopt(transfer->curl, CURLOPT_ERRORBUFFER, NULL);
	curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &transfer->response->status);
	if (code == CURLE_OK || transfer->had_enough)
		return 0;
	if (signals_check(err) < 0)
		return -1;
	if (transfer->too_big)
		return err_set(err, ERR_MACHINE, "the response is over the limit of %zu bytes",
			       transfer->max_bytes);
	return err_set(err, code == CURLE_URL_MALFORMAT ? ERR_INPUT : ERR_MACHINE, "%s",
		       *why ? why : curl_easy_strerror(code));
}

int http_send(const struct http_request *request, struct http_response *response, struct err *err)
{
	struct transfer transfer = { .request = request, .response = response };
	struct curl_slist *headers;
	int rc;

	if (check_request(request, err) < 0)
		return -1;
	http_init();
	transfer.curl = mem_need(curl_easy_init());
	transfer.max_bytes = request->max_bytes ? request->max_bytes : 64 * MIB;
	/* Otherwise each large body waits a second for a "100 Continue" that few servers send. */
	headers = mem_need(curl_slist_append(NULL, "Expect:"));
	for (const char *const *header = request->headers; header && *header; header++)
		headers = mem_need(curl_slist_append(headers, *header));
	configure(&transfer, headers);
	rc = perform(&transfer, err);
	curl_easy_cleanup(transfer.curl);
	curl_slist_free_all(headers);
	return rc;
}

void http_response_release(struct http_response *response)
{
	strvec_release(&response->headers);
	buf_release(&response->body);
	response->status = 0;
}

const char *http_header(const struct http_response *response, const char *name)
{
	size_t len = strlen(name);

	for (size_t i = 0; i < response->headers.n; i++) {
		const char *header = response->headers.v[i];

		if (strncasecmp(header, name, len) == 0 && header[len] == ':')
			return header + len + 1 + strspn(header + len + 1, " \t");
	}
	return NULL;
}

double http_retry_after(const struct http_response *response)
{
	const char *value = http_header(response, "Retry-After");
	double seconds;
	time_t date;

	if (!value)
		return -1;
	if (text_number(value, &seconds))
		return seconds < 0 ? -1 : seconds;
	date = curl_getdate(value, NULL);
	return date < 0 ? -1 : fmax(0, (double)date - clock_now());
}

int http_download(const char *url, size_t max_bytes, struct buf *out, struct err *err)
{
	struct http_request request = {
		.url = url, .seconds = DOWNLOAD_SECONDS, .max_bytes = max_bytes, .follow = true
	};
	struct http_response response = HTTP_RESPONSE_INIT;
	int rc = http_send(&request, &response, err);

	if (rc == 0 && response.status != 200)
		rc = err_set(err, ERR_MACHINE, "the server answered %ld", response.status);
	if (rc == 0)
		buf_add(out, response.body.data, response.body.len);
	else
		err_wrap(err, "cannot download %.200s", url);
	http_response_release(&response);
	return rc;
}

static void read_event_field(struct http_event *event, const char *line)
{
	const char *names[] = { "data:", "event:", "id:", "retry:" };
	struct buf *fields[] = { &event->data, &event->name, &event->id, &event->retry_ms };

	for (size_t i = 0; i < COUNT(names); i++) {
		const char *value;

		if (!text_starts(line, names[i]))
			continue;
		value = line + strlen(names[i]);
		value += *value == ' ';
		if (i)
			buf_set_len(fields[i], 0);
		buf_separate(fields[i], "\n");
		buf_add(fields[i], value, strcspn(value, "\r\n"));
	}
}

bool http_next_event(struct buf *stream, struct http_event *event)
{
	const char *limit = stream->data + stream->len, *last = stream->data, *end;

	while ((end = memchr(last, '\n', (size_t)(limit - last))) && end - last > (*last == '\r'))
		last = end + 1;
	if (!end)
		return false;
	buf_set_len(&event->data, 0);
	buf_set_len(&event->name, 0);
	for (const char *line = stream->data; line < last;
	     line = (const char *)memchr(line, '\n', (size_t)(last - line)) + 1)
		read_event_field(event, line);
	buf_drop(stream, (size_t)(end + 1 - stream->data));
	return true;
}

void http_event_release(struct http_event *event)
{
	buf_release(&event->data);
	buf_release(&event->name);
	buf_release(&event->id);
	buf_release(&event->retry_ms);
}
