/* The profile for macOS, as text: nothing here runs sandbox-exec. */
#include "tests/unit/unit.h"

#include <stdlib.h>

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

TEST(test_profile__only_the_three_places_can_be_written)
{
	struct made made = make_profile();
	char *rule = xformat("file-write* (subpath \"%s\"))", made.task);

	assert_contains(made.profile.data, rule);
	assert_int_equal(count(made.profile.data, "file-write*"), SANDBOX_PLACES);
	free(rule);
	release(&made);
}

TEST(test_profile__only_the_given_ports_can_be_reached)
{
	struct made made = make_profile();
	char *rule = xformat("(remote tcp \"localhost:%d\")", made.proxy);

	assert_contains(made.profile.data, rule);
	assert_contains(made.profile.data, "(remote tcp \"localhost:8080\")");
	assert_int_equal(count(made.profile.data, "(allow network"), 2);
	free(rule);
	release(&made);
}
