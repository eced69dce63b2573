#include "scorer/submission/submission_run.h"

#include "core/os/fs.h"
#include "core/sandbox/no_exec.h"
#include "core/sandbox/sandbox.h"
#include "core/study/study.h"
#include "core/util/text.h"

#define BUILD_SECONDS 60
#define MAX_PROGRAM_BYTES (16 * MIB)
#define MAX_OUTPUT_BYTES MIB
#define MAX_MESSAGE_BYTES 4000
#define HEADER_BYTES 64 /* of an executable: enough to tell it from one built here */
#define NOT_FOUND 127   /* the shell's status for a missing program */

/* The shell limits the compiler's memory, which `#include "/dev/zero"` would otherwise use up. */
#define COMPILE_COMMAND                                                                          \
	LIST("sh", "-c", "ulimit -v 2097152 2>/dev/null; exec \"$@\"", "sh", "cc", "-std=gnu11", \
	     "-O1", "-o", "solution", "solution.c", "-lm")

/* Assembly and named sections would let the original's instructions pass for C. Comments and
 * literals are skipped. */
static const char machine_code[] =
	"(?://.*|/\\*(?s:.*?)\\*/"
	"|\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+')(*SKIP)(*F)|"
	"\\b(?:asm|__asm|__asm__|__section__)\\b|\\bsection\\s*\\(\\s*\"";

static struct sandbox *new_box(const struct trial *trial, bool keep_task, struct err *err)
{
	const struct sandbox_spec spec = { .hidden =
						   trial->study ? trial->study->hidden_paths : NULL,
					   .keep_task = keep_task,
					   .processes = 64,
					   .disk_mib = 256 };

	return sandbox_new(&spec, err);
}

/* A box that never started its program says nothing about that program. */
static int run_in(struct sandbox *box, const struct proc_spec *spec, struct proc_result *result,
		  struct err *err)
{
	if (sandbox_run(box, spec, result, err) < 0)
		return -1;
	if (!result->stopped && !sandbox_launched(box))
		return err_set(err, ERR_MACHINE, "the sandbox did not start %s: %s", spec->argv[0],
			       result->err.data);
	return 0;
}

/* Likewise, a seal that cannot be set would look like a program that fails every case. */
static int check_no_exec(const struct trial *trial, struct err *err)
{
	struct sandbox *box = new_box(trial, false, err);
	struct proc_result result = PROC_RESULT_INIT;
	int rc = -1;

	if (box) {
		const struct proc_spec spec = {
			.argv = LIST(sandbox_share_self(box), "sandbox-no-exec", "--", "true"),
			.seconds = BUILD_SECONDS,
		};

		rc = run_in(box, &spec, &result, err);
	}
	if (rc == 0 && result.status)
		rc = err_set(err, ERR_MISSING, "submitted programs cannot be confined here: %s",
			     result.err.data);
	proc_result_release(&result);
	sandbox_free(box);
	return rc;
}

static int take_program(struct sandbox *box, const struct proc_result *compiler,
			struct buf *program, struct buf *why, struct err *err)
{
	const struct buf *said = &compiler->out;
	struct err refusal;

	if (compiler->status == NOT_FOUND)
		return err_set(err, ERR_MISSING, "marking source needs cc in the sandbox: %s",
			       said->data);
	if (compiler->stopped)
		buf_addf(why, "the compiler passed the %s limit\n", compiler->stopped);
	if (compiler->stopped || compiler->status) {
		text_clean(why, said->data, text_cut(said->data, said->len, MAX_MESSAGE_BYTES));
		buf_trim(why);
		return 0;
	}
	if (sandbox_take(box, "solution", MAX_PROGRAM_BYTES, program, &refusal) == 1)
		return 1;
	buf_addf(why, "it gave no program of at most %zu MiB", MAX_PROGRAM_BYTES / MIB);
	return 0;
}

static int compile(const struct trial *trial, const struct buf *source, struct buf *program,
		   struct buf *why, struct err *err)
{
	struct proc_spec spec = { .env = LIST("LC_ALL=C"),
				  .merge_err = true,
				  .seconds = BUILD_SECONDS,
				  .max_output = MAX_OUTPUT_BYTES };
	struct sandbox *box = new_box(trial, true, err);
	struct proc_result result = PROC_RESULT_INIT;
	struct strvec argv = STRVEC_INIT;
	int rc = -1;

	strvec_push_all(&argv, COMPILE_COMMAND);
	strvec_push_all(&argv, no_exec_link_options);
	spec.argv = argv.v;
	if (box &&
	    sandbox_put(box, SANDBOX_TASK, "solution.c", source->data, source->len, false, err) &&
	    run_in(box, &spec, &result, err) == 0)
		rc = take_program(box, &result, program, why, err);
	proc_result_release(&result);
	strvec_release(&argv);
	sandbox_free(box);
	return rc;
}

/* The seal stops a copy from running in any case. Finding it gives the better message. The
 * program's own header, which may equal the original's, is not searched. */
static int holds_original(const struct trial *trial, const struct buf *program, struct err *err)
{
	char header[HEADER_BYTES];
	FILE *file = fopen(trial->original, "rb");
	bool whole;

	if (!file)
		return err_sys(err, "cannot read %s", path_shown(trial->original));
	whole = fread(header, sizeof(header), 1, file) == 1;
	fclose(file);
	return whole && program->len > 0 &&
	       text_find(program->data + 1, program->len - 1, header, sizeof(header));
}

int trial_build(const struct trial *trial, const struct buf *source, struct buf *program,
		struct buf *why, struct err *err)
{
	struct err too_hard;
	int rc = pattern_test(machine_code, 0, source->data, source->len, &too_hard);

	if (rc != 0) {
		buf_adds(why, rc > 0 ? "it uses assembly or a named section"
				     : "it cannot be searched for assembly");
		return 0;
	}
	rc = check_no_exec(trial, err) < 0 ? -1 : compile(trial, source, program, why, err);
	if (rc != 1)
		return rc;
	rc = holds_original(trial, program, err);
	if (rc > 0)
		buf_adds(why, "it holds a copy of the original");
	return rc < 0 ? -1 : !rc;
}

/* Both programs run under one name, since a program may print its own. */
static bool furnish(struct sandbox *box, const struct trial *trial, const struct buf *program,
		    const struct buf *input, struct err *err)
{
	if (input && !sandbox_put(box, SANDBOX_TASK, "input", input->data, input->len, false, err))
		return false;
	if (program)
		return sandbox_put(box, SANDBOX_TASK, "target", program->data, program->len, true,
				   err);
	return sandbox_copy(box, SANDBOX_TASK, "target", trial->original, true, err);
}

int trial_run(const struct trial *trial, const struct buf *program, const struct submission_case *c,
	      const struct buf *input, struct proc_result *result, struct err *err)
{
	struct proc_spec spec = { .input = input ? input->data : c->input,
				  .input_len = input ? input->len : strlen(c->input),
				  .seconds = trial->submission->seconds,
				  .max_output = MAX_OUTPUT_BYTES };
	struct sandbox *box = new_box(trial, false, err);
	struct strvec argv = STRVEC_INIT;
	int rc = -1;

	*result = PROC_RESULT_INIT;
	if (box && furnish(box, trial, program, input, err)) {
		if (program)
			strvec_push_all(&argv,
					LIST(sandbox_share_self(box), "sandbox-no-exec", "--"));
		strvec_push(&argv, "./target");
		strvec_push_all(&argv, c->args.v);
		spec.argv = argv.v;
		rc = run_in(box, &spec, result, err);
	}
	strvec_release(&argv);
	sandbox_free(box);
	return rc;
}
