/* Any head is refused or read, and what is passed on to a proxy names the same place again. */
#include <stdint.h>
#include <string.h>

#include "harness/relay/request.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct request first = REQUEST_INIT, second = REQUEST_INIT;
	struct buf bytes = BUF_INIT, passed = BUF_INIT;

	buf_add(&bytes, data, size);
	if (request_parse(&first, bytes.data, request_head_len(&bytes)) && !first.tunnel) {
		request_print(&passed, &first, "http://proxy.invalid");
		if (request_head_len(&passed) != passed.len ||
		    !request_parse(&second, passed.data, passed.len) ||
		    strcmp(first.place.host, second.place.host) != 0 ||
		    first.place.port != second.place.port || first.length != second.length)
			BUG("the head changed on its way: %s", passed.data);
	}
	request_release(&first);
	request_release(&second);
	buf_release(&passed);
	buf_release(&bytes);
	return 0;
}
