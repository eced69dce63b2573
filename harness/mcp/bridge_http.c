/* The bridge to a server over HTTP: one request goes to the server's real URL, with its headers
 * added, and the response comes back as it arrives. */
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "core/util/http_client.h"
#include "core/util/text.h"
#include "harness/mcp/bridge.h"
#include "harness/mcp/session.h"
#include "harness/relay/request.h"

#define MAX_REDIRECTS 5

struct exchange {
	int client;
	struct bridge_report *report;
	bool head_sent;
};

static bool read_more(int client, struct buf *bytes)
{
	char block[16384];
	ssize_t got = read(client, block, sizeof(block));

	if (got > 0)
		buf_add(bytes, block, (size_t)got);
	return got > 0;
}

/* Leaves the body in `bytes`. The relay's parser takes a request for a proxy, which names
 * a host. */
static bool read_request(int client, struct request *request, struct buf *bytes)
{
	struct buf head = BUF_INIT;
	size_t len, method_len;
	bool good;

	while (!request_head_len(bytes))
		if (bytes->len > REQUEST_MAX_HEAD || !read_more(client, bytes))
			return false;
	len = request_head_len(bytes);
	method_len = strcspn(bytes->data, " \r") + 1;
	buf_add(&head, bytes->data, method_len);
	buf_adds(&head, "http://bridge");
	buf_add(&head, bytes->data + method_len, len - method_len);
	good = request_parse(request, head.data, head.len) && request->length <= MCP_MAX_MESSAGE;
	buf_release(&head);
	buf_drop(bytes, len);
	while (good && bytes->len < request->length)
		good = read_more(client, bytes);
	return good;
}

static bool is_header(const char *line, const char *name)
{
	return strncasecmp(line, name, strlen(name)) == 0 && line[strlen(name)] == ':';
}

/* Such a header is about one connection, and is not passed on to the next. */
static bool is_about_connection(const char *line)
{
	for (const char *const *name = LIST("Connection", "Content-Length", "Expect", "Keep-Alive",
					    "Transfer-Encoding");
	     *name; name++)
		if (is_header(line, *name))
			return true;
	return false;
}

static void list_headers(const cJSON *config, char *agents, struct strvec *headers)
{
	const cJSON *own = json_get(config, "headers"), *header;
	char *rest = NULL;

	for (char *line = strtok_r(agents, "\r\n", &rest); line;
	     line = strtok_r(NULL, "\r\n", &rest)) {
		bool replaced = false;

		cJSON_ArrayForEach (header, own)
			replaced |= is_header(line, header->string);
		if (!replaced && !is_about_connection(line))
			strvec_push(headers, line);
	}
	cJSON_ArrayForEach (header, own)
		strvec_pushf(headers, "%s: %s", header->string, header->valuestring);
}

static void refuse(int client, const char *status, const char *why)
{
	char *text =
		xformat("HTTP/1.1 %s\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n%s",
			status, why);

	fs_write_fd(client, text, strlen(text));
	free(text);
}

static bool is_redirect(const struct http_response *response)
{
	return response->status / 100 == 3 && http_header(response, "Location");
}

/* The end of the connection marks the end of the body. Returns true to stop. */
static bool pass_back(struct http_response *response, void *context)
{
	struct exchange *exchange = context;
	struct buf text = BUF_INIT;
	bool gone;

	if (is_redirect(response))
		return true;
	if (!exchange->head_sent) {
		buf_addf(&text, "HTTP/1.1 %ld \r\n", response->status);
		for (const char **line = response->headers.v; *line; line++)
			if (!is_about_connection(*line))
				buf_addf(&text, "%s\r\n", *line);
		buf_adds(&text, "Connection: close\r\n\r\n");
		exchange->head_sent = true;
	}
	buf_add(&text, response->body.data, response->body.len);
	bridge_report_overhear(exchange->report, response->body.data, response->body.len);
	buf_set_len(&response->body, 0);
	gone = fs_write_fd(exchange->client, text.data, text.len) < 0;
	buf_release(&text);
	return gone;
}

static bool same_part(CURLU *a, CURLU *b, CURLUPart part)
{
	char *first = NULL, *second = NULL;
	bool same;

	curl_url_get(a, part, &first, CURLU_DEFAULT_PORT);
	curl_url_get(b, part, &second, CURLU_DEFAULT_PORT);
	same = text_same(first, second);
	curl_free(first);
	curl_free(second);
	return same;
}

char *bridge_same_server(const char *url, const char *location)
{
	CURLU *from = mem_need(curl_url()), *to = mem_need(curl_url());
	char *whole = NULL, *copy = NULL;

	curl_url_set(from, CURLUPART_URL, url, 0);
	curl_url_set(to, CURLUPART_URL, url, 0);
	if (curl_url_set(to, CURLUPART_URL, location, 0) == CURLUE_OK &&
	    same_part(from, to, CURLUPART_SCHEME) && same_part(from, to, CURLUPART_HOST) &&
	    same_part(from, to, CURLUPART_PORT) &&
	    curl_url_get(to, CURLUPART_URL, &whole, 0) == CURLUE_OK)
		copy = xstrdup(whole);
	curl_free(whole);
	curl_url_cleanup(to);
	curl_url_cleanup(from);
	return copy;
}

static void pass_on(const cJSON *config, struct http_request request, struct exchange exchange)
{
	char *url = xstrdup(json_text(config, "url"));
	struct err err = { .msg = "The server redirects elsewhere; give the study its new URL." };

	request.enough = pass_back;
	request.context = &exchange;
	for (int hops = 0; url && hops <= MAX_REDIRECTS; hops++) {
		struct http_response response = HTTP_RESPONSE_INIT;
		char *next = NULL;

		request.url = url;
		if (http_send(&request, &response, &err) == 0 && is_redirect(&response))
			next = bridge_same_server(url, http_header(&response, "Location"));
		http_response_release(&response);
		free(url);
		url = next;
	}
	if (!exchange.head_sent)
		refuse(exchange.client, "502 Bad Gateway", err.msg);
	free(url);
}

void bridge_over_http(const cJSON *config, int client, struct bridge_report *report)
{
	struct request request = REQUEST_INIT;
	struct strvec headers = STRVEC_INIT;
	struct buf body = BUF_INIT;

	if (!read_request(client, &request, &body)) {
		refuse(client, "400 Bad Request", "Send a body of up to 64 MiB, with its length.");
	} else if (!request.path.len ||
		   !text_same(request.path.data + 1, json_text(config, "token"))) {
		refuse(client, "404 Not Found", "");
	} else {
		list_headers(config, request.headers.data, &headers);
		pass_on(config,
			(struct http_request){ .method = request.method.data,
					       .headers = headers.v,
					       .body = body.len ? body.data : NULL },
			(struct exchange){ .client = client, .report = report });
	}
	buf_release(&body);
	strvec_release(&headers);
	request_release(&request);
}
