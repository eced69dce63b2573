/* The profile for macOS, as text: nothing here runs sandbox-exec. */
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/sandbox/backend.h"

struct made {
	struct buf profile;
	char *task;
	int proxy;
};

static struct made make_profile(void)
{
	const char *dirs[] = { "/nowhere/my \"study\" \\ )/keys", NULL };
	struct err err;
	struct sandbox *box =
		sandbox_new(&(struct sandbox_spec){ .hidden = dirs, .unconfined = true }, &err);
	struct made made = { BUF_INIT };

	assert_non_null(box);
	assert_string_equal(sandbox_share(box, "/nowhere/tools", "/elsewhere"), "/nowhere/tools");
	made.proxy = sandbox_listen(box, 3128, false, &err);
	assert_int_equal(sandbox_listen(box, 8080, true, &err), 8080);
	made.task = xstrdup(sandbox_dir(box, SANDBOX_TASK));
	sandbox_profile(box, &made.profile);
	sandbox_free(box);
	return made;
}

static void release(struct made *made)
{
	buf_release(&made->profile);
	free(made->task);
}

static int count(const char *text, const char *part)
{
	int found = 0;

	for (; (text = strstr(text, part)); text++)
		found++;
	return found;
}

TEST(test_profile__denies_first_then_hides_then_shares)
{
	struct made made = make_profile();
	const char *at = made.profile.data;

	for (const char *const *part = LIST("(deny default)", "(subpath \"/usr\")",
					    "(deny file-read-data", "(subpath \"/nowhere/tools\")");
	     at && *part; part++)
		at = strstr(at, *part);
	assert_true(at && !strstr(at, "(deny"));
	release(&made);
}

TEST(test_profile__paths_stay_text)
{
	struct made made = make_profile();

	assert_contains(made.profile.data,
			"(subpath \"/nowhere/my \\\"study\\\" \\\\ )/keys\"))\n");
	release(&made);
}

TEST(test_profile__only_the_three_places_and_the_cache_of_xcrun_can_be_written)
{
	struct made made = make_profile();
	char *rule = xformat("file-write* (subpath \"%s\"))", made.task);

	assert_contains(made.profile.data, rule);
	assert_int_equal(count(made.profile.data, "file-write*"), SANDBOX_PLACES + 1);
	assert_contains(made.profile.data, "/T/xcrun_db");
	free(rule);
	release(&made);
}

TEST(test_profile__only_the_given_ports_and_its_own_sockets_can_be_reached)
{
	struct made made = make_profile();
	char *rule = xformat("(remote tcp \"localhost:%d\")", made.proxy);
	char *own = xformat("network-inbound network-outbound (subpath \"%s\"))", made.task);

	assert_contains(made.profile.data, rule);
	assert_contains(made.profile.data, "(remote tcp \"localhost:8080\")");
	assert_int_equal(count(made.profile.data, "(allow network"), 2 + SANDBOX_PLACES);
	assert_contains(made.profile.data, own);
	free(own);
	free(rule);
	release(&made);
}

TEST(test_profile__no_sysctl_shows_the_arguments_of_a_process)
{
	struct made made = make_profile();

	assert_int_equal(count(made.profile.data, "sysctl-read"), 1);
	assert_contains(made.profile.data, "(allow sysctl-read\n\t(sysctl-name");
	for (const char *const *wide = LIST("\"kern.\"", "\"kern.proc\"", "procargs"); *wide;
	     wide++)
		assert_int_equal(count(made.profile.data, *wide), 0);
	release(&made);
}

static void write_program(const char *dir, const char *name, const char *body)
{
	char *path = path_join(dir, name), *text = xformat("#!/bin/sh\n%s\n", body);
	struct err err;

	assert_int_equal(fs_write_mode(path, text, strlen(text), 0700, &err), 0);
	free(text);
	free(path);
}

TEST(test_profile__the_real_tools_and_a_plain_ps_come_before_the_shims)
{
	struct err err;
	struct sandbox *box = sandbox_new(&(struct sandbox_spec){ .unconfined = true }, &err);
	struct strvec env = STRVEC_INIT;
	struct buf profile = BUF_INIT;
	char *bin = scratch_new(&err), *before = xstrdup(getenv("PATH")), *copy;

	write_program(bin, "xcode-select", "echo /Applications/X.app/Contents/Developer");
	write_program(bin, "xcrun", "echo /sdk");
	write_program(bin, "codesign", "echo signed >\"$4\"");
	setenv("PATH", bin, 1);
	strvec_push(&env, "PATH=/own:/usr/bin:/bin");
	seatbelt_add_tools(box, &env);
	setenv("PATH", before, 1);
	sandbox_profile(box, &profile);
	assert_contains(env.v[0], ":/Applications/X.app/Contents/Developer/usr/bin:/usr/bin:/bin");
	assert_string_equal(env.v[1], "SDKROOT=/sdk");
	assert_contains(profile.data, "(subpath \"/Applications/X.app\")");
	copy = xformat("%.*s/ps", (int)strcspn(strchr(env.v[0], ':') + 1, ":"),
		       strchr(env.v[0], ':') + 1);
	assert_true(fs_is_file(copy));
	free(copy);
	free(before);
	scratch_free(bin);
	buf_release(&profile);
	strvec_release(&env);
	sandbox_free(box);
}
