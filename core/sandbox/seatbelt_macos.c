/* The back end for macOS: real folders, under a sandbox-exec profile. */
#include "core/os/fs.h"
#include "core/sandbox/backend.h"

bool sandbox_is_system(const char *path)
{
	return path_within(path, "/usr") || path_within(path, "/bin") ||
	       path_within(path, "/System");
}

static int start(struct sandbox *box, const struct proc_spec *spec, struct proc *proc,
		 struct err *err)
{
	struct proc_spec whole = *spec;
	struct strvec env = STRVEC_INIT;
	struct buf profile = BUF_INIT;
	int rc;

	strvec_push_all(&env, spec->env);
	seatbelt_add_tools(box, &env);
	whole.env = env.v;
	sandbox_profile(box, &profile);
	rc = unconfined_start(box, LIST("/usr/bin/sandbox-exec", "-p", profile.data), &whole, proc,
			      err);
	buf_release(&profile);
	strvec_release(&env);
	return rc;
}

static int check(struct err *err)
{
	struct buf why = BUF_INIT;
	int rc = sandbox_try(&why, err);

	if (rc == 0 && why.len)
		rc = err_set(err, ERR_MISSING,
			     "sandbox-exec does not work here (%s). It cannot be nested, so start "
			     "reastudy outside any other sandbox, or give --no-sandbox",
			     why.data);
	buf_release(&why);
	return rc;
}

const struct backend sandbox_native = {
	.name = "sandbox-exec",
	.check = check,
	.start = start,
	.measure = unconfined_measure,
	.interrupt = unconfined_interrupt,
	.launched = unconfined_launched,
};
