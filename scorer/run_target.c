#include "scorer/run_target.h"

#include <string.h>

#include "core/util/strvec.h"

int run_in_sandbox(struct sandbox *box, const struct proc_spec *spec, struct proc_result *result,
		   struct err *err)
{
	if (sandbox_run(box, spec, result, err) < 0)
		return -1;
	if (!result->stopped && !sandbox_launched(box))
		return err_set(err, ERR_MACHINE, "the sandbox did not start %s: %s", spec->argv[0],
			       result->err.data);
	return 0;
}

static bool furnish(struct sandbox *box, const struct target_run *run, struct err *err)
{
	const struct buf *input = run->input, *program = run->program;

	if (input && !sandbox_put(box, SANDBOX_TASK, "input", input->data, input->len, false, err))
		return false;
	return !program ||
	       sandbox_put(box, SANDBOX_TASK, "target", program->data, program->len, true, err);
}

int run_target(const struct target_run *run, const struct target_case *given,
	       struct proc_result *result, struct err *err)
{
	struct proc_spec spec = { .seconds = run->seconds, .max_output = run->max_output };
	struct sandbox *box = run->program ? sandbox_new(&run->sandbox, err)
					   : task_sandbox(&run->task->start, run->sandbox, err);
	struct strvec argv = STRVEC_INIT, env = STRVEC_INIT;
	int rc = -1;

	*result = PROC_RESULT_INIT;
	if (run->input) {
		spec.input = run->input->data;
		spec.input_len = run->input->len;
	} else if (given->input) {
		spec.input = given->input;
		spec.input_len = strlen(given->input);
	}
	if (box && !run->program && run->question->files.n)
		strvec_set(&env, "LD_LIBRARY_PATH", sandbox_dir(box, SANDBOX_TASK));
	for (size_t i = 0; given->env && i < given->env->count; i++)
		strvec_set(&env, given->env->items[i].name, given->env->items[i].text);
	if (box && furnish(box, run, err)) {
		if (run->program)
			strvec_push_all(&argv,
					LIST(sandbox_share_self(box), "sandbox-no-exec", "--"));
		strvec_push_all(&argv, run->question->run.n && !run->program ? run->question->run.v
									     : LIST("./target"));
		strvec_push_all(&argv, given->args.v);
		spec.argv = argv.v;
		spec.env = env.v;
		rc = run_in_sandbox(box, &spec, result, err);
	}
	strvec_release(&argv);
	strvec_release(&env);
	sandbox_free(box);
	return rc;
}
