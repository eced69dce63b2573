#include "scorer/submission/compile.h"

#include "core/os/fs.h"
#include "core/sandbox/no_exec.h"
#include "core/util/pattern.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "scorer/run_target.h"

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

/* Where a program cannot be kept from starting others, it would seem to fail every case. */
static int check_no_exec(const struct sandbox_spec *sandbox, struct err *err)
{
	struct sandbox *box = sandbox_new(sandbox, err);
	struct proc_result result = PROC_RESULT_INIT;
	int rc = -1;

	if (box) {
		const struct proc_spec spec = {
			.argv = LIST(sandbox_share_self(box), "sandbox-no-exec", "--", "true"),
			.seconds = BUILD_SECONDS,
		};

		rc = run_in_sandbox(box, &spec, &result, err);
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

static int compile(const struct sandbox_spec *sandbox, const struct buf *source,
		   struct buf *program, struct buf *why, struct err *err)
{
	struct proc_spec spec = { .env = LIST("LC_ALL=C"),
				  .merge_err = true,
				  .seconds = BUILD_SECONDS,
				  .max_output = MAX_OUTPUT_BYTES };
	struct sandbox *box = sandbox_new(sandbox, err);
	struct proc_result result = PROC_RESULT_INIT;
	struct strvec argv = STRVEC_INIT;
	int rc = -1;

	strvec_push_all(&argv, COMPILE_COMMAND);
	strvec_push_all(&argv, no_exec_link_options);
	spec.argv = argv.v;
	if (box &&
	    sandbox_put(box, SANDBOX_TASK, "solution.c", source->data, source->len, false, err) &&
	    run_in_sandbox(box, &spec, &result, err) == 0)
		rc = take_program(box, &result, program, why, err);
	proc_result_release(&result);
	strvec_release(&argv);
	sandbox_free(box);
	return rc;
}

/* A copy could not be run in any case, but finding it gives the better message. The
 * program's own header, which may equal the original's, is not searched. */
static int holds_original(const char *target, const struct buf *program, struct err *err)
{
	char header[HEADER_BYTES];
	FILE *file = fopen(target, "rb");
	bool whole;

	if (!file)
		return err_sys(err, "cannot read %s", path_shown(target));
	whole = fread(header, sizeof(header), 1, file) == 1;
	fclose(file);
	return whole && program->len > 0 &&
	       text_find(program->data + 1, program->len - 1, header, sizeof(header));
}

int compile_submission(struct sandbox_spec sandbox, const char *target, const struct buf *source,
		       struct buf *program, struct buf *why, struct err *err)
{
	struct err too_hard;
	int rc = pattern_test(machine_code, 0, source->data, source->len, &too_hard);

	if (rc != 0) {
		buf_adds(why, rc > 0 ? "it uses assembly or a named section"
				     : "it cannot be searched for assembly");
		return 0;
	}
	if (check_no_exec(&sandbox, err) < 0)
		return -1;
	sandbox.keep_task = true;
	rc = compile(&sandbox, source, program, why, err);
	if (rc != 1)
		return rc;
	rc = target ? holds_original(target, program, err) : 0;
	if (rc <= 0)
		return rc < 0 ? -1 : 1;
	buf_adds(why, "it holds a copy of the original");
	return 0;
}
