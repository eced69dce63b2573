#include "core/os/fs.h"
#include "core/sandbox/backend.h"
#include "core/util/embed.h"

#include <stdlib.h>

/* The kernel compares real paths, so /tmp must be given as /private/tmp. */
static void add_rule(struct buf *out, const char *rule, const char *path)
{
	char *real = path_real(path);

	buf_addf(out, "(%s (subpath \"", rule);
	for (const char *c = real; *c; c++) {
		if (*c == '"' || *c == '\\')
			buf_addc(out, '\\');
		buf_addc(out, *c);
	}
	buf_adds(out, "\"))\n");
	free(real);
}

void sandbox_profile(const struct sandbox *box, struct buf *out)
{
	buf_adds(out, embed_text("core/sandbox/seatbelt.sb"));
	for (size_t i = 0; i < box->hidden.n; i++)
		add_rule(out, "deny file-read-data file-read-xattr", box->hidden.v[i]);
	for (size_t i = 0; i < box->share_count; i++)
		add_rule(out, "allow file-read-data file-read-xattr file-map-executable",
			 box->shares[i].host);
	for (const char **path = box->spec.withheld->v; *path; path++)
		add_rule(out,
			 "deny file-read-data file-read-xattr file-map-executable process-exec",
			 *path);
	for (int place = 0; place < SANDBOX_PLACES; place++) {
		add_rule(out,
			 "allow file-read-data file-read-xattr file-map-executable file-write*",
			 box->dirs[place]);
		add_rule(out, "allow network-bind network-inbound network-outbound",
			 box->dirs[place]);
	}
	for (size_t i = 0; i < box->port_count; i++)
		buf_addf(out, "(allow network-outbound (remote tcp \"localhost:%d\"))\n",
			 box->ports[i]);
}
