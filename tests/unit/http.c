#include "tests/unit/unit.h"

#include "core/util/http_client.h"
#include "harness/scripted_model/scripted_model.h"

static struct err err;

static double retry_after(const char *header)
{
	struct http_response response = HTTP_RESPONSE_INIT;
	double seconds;

	strvec_push(&response.headers, header);
	seconds = http_retry_after(&response);
	http_response_release(&response);
	return seconds;
}

TEST(test_http__retry_after_is_seconds_or_a_date)
{
	assert_true(retry_after("retry-after: 7") == 7);
	assert_true(retry_after("Retry-After: Sun, 06 Nov 1994 08:49:37 GMT") == 0);
	assert_true(retry_after("Retry-After: Fri, 01 Jan 2100 00:00:00 GMT") > 1e6);
	assert_true(retry_after("Retry-After: soon") == -1);
	assert_true(retry_after("Retry-After-Ms: 7") == -1);
}

TEST(test_http__an_event_is_given_only_when_whole)
{
	struct http_event event = HTTP_EVENT_INIT;
	struct buf stream = BUF_INIT;

	buf_adds(&stream, ": note\r\nevent: x\r\ndata: one\r\ndata:two\r\n");
	assert_false(http_next_event(&stream, &event));
	buf_adds(&stream, "\r\ndata: next");
	assert_true(http_next_event(&stream, &event));
	assert_string_equal(event.data.data, "one\ntwo");
	assert_string_equal(event.name.data, "x");
	assert_string_equal(stream.data, "data: next");
	buf_release(&stream);
	http_event_release(&event);
}

TEST(test_http__a_download_is_whole_and_within_its_limit_or_fails)
{
	struct scripted *server =
		scripted_start(&(struct scripted_spec){ .text = "steps: [{say: hi}]" }, &err);
	char *good = xformat("%s/messages/count_tokens", scripted_url(server));
	struct buf body = BUF_INIT;

	setenv("no_proxy", "*", 1);
	assert_int_equal(http_download(good, 5, &body, &err), -1);
	assert_contains(err.msg, "over the limit of 5 bytes");
	assert_int_equal(http_download(scripted_url(server), 0, &body, &err), -1);
	assert_contains(err.msg, "answered 404");
	assert_int_equal(http_download("file:///dev/null", 0, &body, &err), -1);
	assert_int_equal(err.code, ERR_INPUT);
	assert_ok(http_download(good, 100, &body, &err), err);
	assert_string_equal(body.data, "{\"input_tokens\":0}");
	buf_release(&body);
	free(good);
	scripted_stop(server);
}
