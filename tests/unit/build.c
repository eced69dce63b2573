/* Targets that come from a URL, against a server on loopback. tests/build.bats has the rest. */
#include "core/targets/targets.h"

#include <arpa/inet.h>
#include <microhttpd.h>

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/util/json.h"
#include "tests/unit/unit.h"

static char program[] = "#!/bin/sh\necho fetched\n";

struct fixture {
	struct MHD_Daemon *server;
	char *dir;
	struct study *study;
	struct targets *targets;
	struct err err;
};

/* NOLINTBEGIN(readability-non-const-parameter): the library sets the signature */
static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *url,
			     const char *method, const char *version, const char *upload,
			     size_t *upload_size, void **state)
{
	struct MHD_Response *response =
		MHD_create_response_from_buffer(strlen(program), program, MHD_RESPMEM_PERSISTENT);
	enum MHD_Result result =
		MHD_queue_response(connection, strcmp(url, "/tool") == 0 ? 200 : 404, response);

	(void)context, (void)method, (void)version, (void)upload, (void)upload_size, (void)state;
	MHD_destroy_response(response);
	return result;
}
/* NOLINTEND(readability-non-const-parameter) */

static void write_file(struct fixture *f, const char *name, const char *text)
{
	char *path = path_join(f->dir, name);

	assert_ok(fs_write(path, text, strlen(text), &f->err), f->err);
	free(path);
}

static void start(struct fixture *f, const char *url_path, const char *pinned)
{
	struct sockaddr_in address = { .sin_family = AF_INET };
	char *text;

	setenv("no_proxy", "127.0.0.1", 1);
	address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	f->server = MHD_start_daemon(MHD_USE_INTERNAL_POLLING_THREAD, 0, NULL, NULL, serve, NULL,
				     MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_END);
	assert_non_null(f->server);
	f->dir = scratch_new(&f->err);
	text = xformat("format: 1\ntargets: [{id: tool, url: 'http://127.0.0.1:%d%s', sha256: %s, "
		       "source: a vendor, licence: proprietary}]\n",
		       MHD_get_daemon_info(f->server, MHD_DAEMON_INFO_BIND_PORT)->port, url_path,
		       hash_text(pinned).hex);
	write_file(f, "targets/catalog.yaml", text);
	free(text);
	write_file(f, "study.yaml",
		   "{format: 1, name: s, prompt: p, agent: {kind: command, command: [cat]},\n"
		   " setups: [{name: a}], questions: [{id: q, target: tool}]}\n");
	text = path_join(f->dir, "study.yaml");
	f->study = study_load(text, &f->err);
	free(text);
	assert_non_null(f->study);
}

/* As a new command would. */
static const struct binary *get(struct fixture *f)
{
	targets_close(f->targets);
	f->targets = targets_open(f->study, &f->err);
	assert_non_null(f->targets);
	return targets_get(f->targets, f->study->questions, NULL, BUILD_NEEDED, &f->err);
}

static void finish(struct fixture *f)
{
	if (f->server)
		MHD_stop_daemon(f->server);
	targets_close(f->targets);
	study_free(f->study);
	scratch_free(f->dir);
}

TEST(test_build__url_is_fetched_once)
{
	struct fixture f = { 0 };
	const struct binary *binary;

	start(&f, "/tool", program);
	binary = get(&f);
	assert_true(binary && binary->built && !json_true(binary->record, "redistribute"));
	MHD_stop_daemon(f.server);
	f.server = NULL;
	binary = get(&f);
	assert_true(binary && strcmp(binary->sha256.hex, hash_text(program).hex) == 0);
	finish(&f);
}

TEST(test_build__url_with_other_bytes_is_refused_and_not_kept)
{
	struct fixture f = { 0 };
	const struct binary *binary;

	start(&f, "/tool", "what it once held");
	assert_null(get(&f));
	assert_int_equal(f.err.code, ERR_FAULT);
	assert_contains(f.err.msg, hash_text(program).hex);
	binary = targets_get(f.targets, f.study->questions, NULL, BUILD_NEVER, &f.err);
	assert_true(binary && binary->left_out);
	finish(&f);
}

TEST(test_build__url_that_is_gone_is_the_providers_failure)
{
	struct fixture f = { 0 };

	start(&f, "/gone", program);
	assert_null(get(&f));
	assert_int_equal(f.err.code, ERR_MACHINE);
	assert_contains(f.err.msg, "404");
	finish(&f);
}
