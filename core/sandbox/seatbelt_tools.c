/* On macOS, cc, nm, strings and python3 in /usr/bin only ask xcrun for the real ones, and print
 * errors under a profile. /bin/ps is setuid, and cannot run under one at all. */
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/sandbox/backend.h"
#include "core/util/mem.h"
#include "core/util/text.h"

/* Found once. Each may be NULL. */
static struct {
	bool known;
	char *developer, *sdk, *own;
} tools;

/* What a command printed, or NULL if it failed. */
static char *output_of(const char *const *argv)
{
	struct proc_result result;
	struct err ignored;
	bool worked =
		proc_run(&(struct proc_spec){ argv, .seconds = 60 }, &result, &ignored) == 0 &&
		!result.status;
	char *text;

	buf_trim(&result.out);
	text = worked ? xstrdup(result.out.data) : NULL;
	proc_result_release(&result);
	return text;
}

/* A copy must be signed anew, or the system would hold it to the original's entitlements. */
static char *copy_ps(void)
{
	struct err ignored;
	char *dir = scratch_new(&ignored), *copy = dir ? path_join(dir, "ps") : NULL;
	char *said = copy && fs_copy("/bin/ps", copy, &ignored) == 0
			     ? output_of(LIST("codesign", "--force", "--sign", "-", copy))
			     : NULL;

	if (!said) {
		scratch_free(dir);
		dir = NULL;
	}
	free(said);
	free(copy);
	return dir;
}

/* xcrun is not asked unless the tools are there, since it would offer to install them. */
static void find_tools(void)
{
	tools.known = true;
	tools.developer = output_of(LIST("xcode-select", "--print-path"));
	tools.sdk = tools.developer ? output_of(LIST("xcrun", "--show-sdk-path")) : NULL;
	tools.own = copy_ps();
}

void seatbelt_add_tools(struct sandbox *box, struct strvec *env)
{
	const char *given = SANDBOX_PATH, *system;
	struct buf path = BUF_INIT;

	if (!tools.known)
		find_tools();
	for (const char **setting = env->v; *setting; setting++)
		if (text_starts(*setting, "PATH="))
			given = *setting + strlen("PATH=");
	system = strstr(given, ":/usr/bin") ? strstr(given, ":/usr/bin") : given + strlen(given);
	buf_add(&path, given, (size_t)(system - given));
	if (tools.own)
		buf_addf(&path, ":%s", sandbox_share(box, tools.own, NULL));
	if (tools.developer) {
		const char *app = strstr(tools.developer, ".app/");

		sandbox_share(box,
			      app ? arena_memdup(&box->arena, tools.developer,
						 (size_t)(app - tools.developer) + strlen(".app"))
				  : tools.developer,
			      NULL);
		buf_addf(&path, ":%s/Toolchains/XcodeDefault.xctoolchain/usr/bin:%s/usr/bin",
			 tools.developer, tools.developer);
	}
	buf_adds(&path, system);
	strvec_set(env, "PATH", path.data);
	if (tools.sdk)
		strvec_set(env, "SDKROOT", tools.sdk);
	buf_release(&path);
}
