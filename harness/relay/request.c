#include "harness/relay/request.h"

#include <ctype.h>
#include <curl/curl.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/util/text.h"

#define TOKEN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~"

size_t request_head_len(const struct buf *bytes)
{
	const char *end = text_find(bytes->data, bytes->len, "\r\n\r\n", 4);

	return end ? (size_t)(end + 4 - bytes->data) : 0;
}

/* Cuts the first line off *rest. Returns NULL if it holds a control character. */
static char *take_line(char **rest)
{
	char *line = *rest, *end = strstr(line, "\r\n");

	if (!end)
		return NULL;
	*end = '\0';
	*rest = end + 2;
	for (const char *at = line; *at; at++)
		if (iscntrl((unsigned char)*at) && *at != '\t')
			return NULL;
	return line;
}

static bool read_first_line(struct request *request, char *line)
{
	size_t len = strspn(line, TOKEN);
	char *target = line + len + 1, *end;

	if (!len || line[len] != ' ')
		return false;
	end = target + strcspn(target, " \t");
	if (!text_same(end, " HTTP/1.1") && !text_same(end, " HTTP/1.0"))
		return false;
	*end = '\0';
	buf_add(&request->method, line, len);
	request->tunnel = text_same(request->method.data, "CONNECT");
	if (request->tunnel)
		return place_parse(&request->place, target, strlen(target), 443);
	return strncasecmp(target, "http:", 5) == 0 &&
	       place_parse_url(&request->place, target, &request->path);
}

static bool is_header(const char *line, const char *name)
{
	return strncasecmp(line, name, strlen(name)) == 0;
}

/* `framed` tells whether an earlier header gave the body's length. Two could disagree. */
static bool read_header(struct request *request, const char *line, bool *framed)
{
	size_t len = strspn(line, TOKEN);
	bool chunked = is_header(line, "Transfer-Encoding:");
	long long length = 0;

	if (!len || line[len] != ':')
		return false;
	if (chunked || is_header(line, "Content-Length:")) {
		const char *value = line + len + 1 + strspn(line + len + 1, " \t");

		if (*framed ||
		    (!chunked && !(isdigit((unsigned char)*value) && text_integer(value, &length))))
			return false;
		*framed = true;
		request->length = chunked ? REQUEST_UNBOUNDED : (uint64_t)length;
	}
	if (!is_header(line, "Host:") && !is_header(line, "Connection:") &&
	    !is_header(line, "Keep-Alive:") && !is_header(line, "Proxy-"))
		buf_addf(&request->headers, "%s\r\n", line);
	return true;
}

bool request_parse(struct request *request, const char *head, size_t len)
{
	char *copy = xmemdup(head, len), *rest = copy, *line = take_line(&rest);
	bool framed = false, good = line && read_first_line(request, line);

	while (good && !text_same(rest, "\r\n")) {
		line = take_line(&rest);
		good = line && read_header(request, line, &framed);
	}
	if (request->tunnel)
		request->length = REQUEST_UNBOUNDED;
	free(copy);
	return good;
}

void request_release(struct request *request)
{
	buf_release(&request->method);
	buf_release(&request->path);
	buf_release(&request->headers);
}

static void add_proxy_login(struct buf *out, const char *proxy)
{
	CURLU *url = mem_need(curl_url());
	char *user = NULL, *password = NULL;

	curl_url_set(url, CURLUPART_URL, proxy, CURLU_GUESS_SCHEME);
	curl_url_get(url, CURLUPART_USER, &user, CURLU_URLDECODE);
	curl_url_get(url, CURLUPART_PASSWORD, &password, CURLU_URLDECODE);
	if (user) {
		char *login = xformat("%s:%s", user, password ? password : "");
		size_t len = strlen(login);
		unsigned char *coded = xmalloc(len * 2 + 4);

		EVP_EncodeBlock(coded, (const unsigned char *)login, (int)len);
		buf_addf(out, "Proxy-Authorization: Basic %s\r\n", (const char *)coded);
		free(coded);
		free(login);
	}
	curl_free(user);
	curl_free(password);
	curl_url_cleanup(url);
}

void request_print(struct buf *out, const struct request *request, const char *proxy)
{
	const struct place *place = &request->place;
	char *host = place->port == 80 ? xstrdup(place->host)
				       : xformat("%s:%d", place->host, place->port);

	buf_addf(out, "%s %s%s%s HTTP/1.1\r\nHost: %s\r\n%sConnection: close\r\n",
		 request->method.data, proxy ? "http://" : "", proxy ? host : "",
		 request->path.data, host, request->headers.data);
	if (proxy)
		add_proxy_login(out, proxy);
	buf_adds(out, "\r\n");
	free(host);
}
