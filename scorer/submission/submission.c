#include "scorer/submission/submission.h"

#include "core/os/fs.h"
#include "core/study/study.h"
#include "core/util/text.h"
#include "scorer/submission/compile.h"

#define EXCERPT_BYTES 120
#define EXCERPT_LEAD 20 /* bytes shown before a difference */
#define MAX_EXAMPLES_SHOWN 5
#define NO_FILE "no plain file was left"

/* One submitted file, on its way through the cases of a key. */
struct trial {
	const struct submission *submission;
	struct target_run original;
	struct buf program; /* built from submitted source */
	/* For the summary of the mark. */
	size_t passed, cases;
	const char *first_difference;
};

static struct trial new_trial(const struct key *key, const struct question *question,
			      const struct task *task)
{
	return (struct trial){
		.submission = key->submission,
		.original = { .sandbox = { .hidden = task->study->hidden_paths,
					   .processes = 64,
					   .disk_mib = 256 },
			      .task = task,
			      .question = question,
			      .seconds = key->submission->seconds,
			      .max_output = MIB },
		.program = BUF_INIT,
	};
}

/* Returns 1 if the source gave a program, or 0 and appends the reason to `why`. */
static int build(struct trial *trial, const struct buf *source, struct buf *why, struct err *err)
{
	return compile_submission(trial->original.sandbox, trial->original.task->target, source,
				  &trial->program, why, err);
}

/* Appends the start of some bytes in quotes, on one line, in a form that C would read. */
static void add_quoted(struct buf *out, const char *data, size_t len)
{
	buf_addc(out, '"');
	for (size_t i = 0; i < len && i < EXCERPT_BYTES; i++) {
		unsigned char byte = (unsigned char)data[i];

		if (byte == '\n')
			buf_adds(out, "\\n");
		else if (byte < ' ' || byte > '~')
			buf_addf(out, "\\%03o", byte);
		else
			buf_addf(out, "%s%c", strchr("\"\\", byte) ? "\\" : "", byte);
	}
	buf_adds(out, len > EXCERPT_BYTES ? "\"..." : "\"");
}

static void describe_case(struct buf *out, const struct target_case *c)
{
	buf_adds(out, "with ");
	for (size_t i = 0; i < c->args.n; i++) {
		buf_adds(out, "the argument ");
		add_quoted(out, c->args.v[i], strlen(c->args.v[i]));
		buf_adds(out, " and ");
	}
	buf_adds(out, "the input ");
	add_quoted(out, c->input, strlen(c->input));
}

static int remove_matches(const char *source, struct buf *text, struct err *err)
{
	struct pattern *pattern = pattern_new(source, PATTERN_MULTILINE, err);
	struct buf kept = BUF_INIT;
	struct span match;
	size_t copied = 0, from = 0;
	int rc = pattern ? 0 : -1;

	while (rc >= 0 && from < text->len) {
		rc = pattern_find(pattern, text->data, text->len, from, &match, err);
		if (rc <= 0)
			break;
		buf_add(&kept, text->data + copied, match.start - copied);
		copied = match.end;
		from = match.end > match.start ? match.end : match.end + 1;
	}
	buf_add(&kept, text->data + copied, text->len - copied);
	buf_release(text);
	*text = kept;
	pattern_free(pattern);
	return rc < 0 ? err_wrap(err, "cannot ignore '%s'", source) : 0;
}

/* Runs a submitted program, or the original if that is NULL. */
static int run_normalised(const struct trial *trial, const struct buf *program,
			  const struct target_case *c, struct proc_result *result, struct err *err)
{
	const struct texts *ignore = &trial->submission->ignore;
	struct target_run run = trial->original;
	int rc;

	run.program = program;
	rc = run_target(&run, c, result, err);
	for (size_t i = 0; rc == 0 && !result->stopped && i < ignore->n; i++)
		rc = remove_matches(ignore->v[i], &result->out, err);
	return rc;
}

/* Returns true, and appends the first difference, unless the two results are the same. */
static bool differs(const struct proc_result *want, const struct proc_result *got, struct buf *how)
{
	size_t at = 0, from;

	while (at < want->out.len && at < got->out.len && want->out.data[at] == got->out.data[at])
		at++;
	from = at > EXCERPT_LEAD ? at - EXCERPT_LEAD : 0;
	if (got->stopped) {
		buf_addf(how, "it passed the %s limit", got->stopped);
	} else if (at < want->out.len || at < got->out.len) {
		buf_addf(how, "the output differs at byte %zu: expected ", at);
		add_quoted(how, want->out.data + from, want->out.len - from);
		buf_adds(how, ", got ");
		add_quoted(how, got->out.data + from, got->out.len - from);
	} else if (want->status != got->status) {
		buf_addf(how, "it exited %d, not %d", got->status, want->status);
	} else {
		return false;
	}
	return true;
}

/* How a program did on one category. */
struct tally {
	size_t passed, not_run;
	struct strvec differences; /* one line for each case that failed */
};

static int try_case(const struct trial *trial, const struct submission_category *category,
		    size_t index, struct tally *tally, struct err *err)
{
	struct proc_result want = PROC_RESULT_INIT, got = PROC_RESULT_INIT;
	const struct target_case *c = &category->cases[index];
	struct buf line = BUF_INIT;
	int rc = run_normalised(trial, NULL, c, &want, err);

	if (rc == 0 && want.stopped)
		rc = yaml_fail(c->node, err, "the original passed the %s limit on this case",
			       want.stopped);
	if (rc == 0)
		rc = run_normalised(trial, &trial->program, c, &got, err);
	describe_case(&line, c);
	buf_adds(&line, ", ");
	if (rc == 0 && differs(&want, &got, &line))
		strvec_push(&tally->differences, line.data);
	else
		tally->passed++;
	/* An endless loop costs one time limit for each category, not for each case. */
	if (text_same(got.stopped, "time"))
		tally->not_run = category->count - index - 1;
	buf_release(&line);
	proc_result_release(&want);
	proc_result_release(&got);
	return rc;
}

/* The caller releases tally->differences, also on failure. */
static int try_category(const struct trial *trial, const struct submission_category *category,
			struct tally *tally, struct err *err)
{
	*tally = (struct tally){ .differences = STRVEC_INIT };
	for (size_t i = 0; i < category->count && !tally->not_run; i++)
		if (try_case(trial, category, i, tally, err) < 0)
			return -1;
	return 0;
}

/* Returns 1 if the input brings the original to the result, or 0. `how` says what happened. */
static int try_input(const struct trial *trial, const struct buf *input, struct buf *how,
		     struct err *err)
{
	const struct submission *s = trial->submission;
	struct proc_result got;
	struct target_run run = trial->original;
	int rc;

	run.input = input;
	rc = run_target(&run, s->categories->cases, &got, err);
	if (rc == 0 && got.stopped) {
		buf_addf(how, "the program passed the %s limit", got.stopped);
	} else if (rc == 0) {
		buf_addf(how, "the program exited %d and printed ", got.status);
		add_quoted(how, got.out.data, got.out.len);
		rc = s->exit < 0 || got.status == s->exit;
		if (rc && s->stdout_pattern)
			rc = pattern_test(s->stdout_pattern, PATTERN_MULTILINE, got.out.data,
					  got.out.len, err);
	}
	proc_result_release(&got);
	return rc;
}

static int decide_input(struct marking *marking, struct finding *finding, struct err *err)
{
	struct buf how = BUF_INIT;
	int rc = try_input(marking->state, marking->answer->file, &how, err);

	finding->decision = rc > 0 ? DECISION_FOUND : DECISION_MISSED;
	finding->note = arena_take(marking->arena, buf_detach(&how));
	marking->summary = arena_format(marking->arena, "%s: %s", rc > 0 ? "pass" : "not reached",
					finding->note);
	return rc < 0 ? -1 : 0;
}

static const char *tally_note(struct arena *arena, const struct tally *tally, size_t count)
{
	struct buf note = BUF_INIT;

	buf_addf(&note, "%zu of %zu case%s", tally->passed, count, text_plural(count));
	if (tally->not_run)
		buf_addf(&note, ", %zu not run", tally->not_run);
	if (tally->differences.n)
		buf_addf(&note, "; %s", tally->differences.v[0]);
	return arena_take(arena, buf_detach(&note));
}

static int decide_category(struct marking *marking, const struct submission_category *category,
			   struct finding *finding, struct err *err)
{
	struct trial *trial = marking->state;
	struct tally tally;
	int rc = try_category(trial, category, &tally, err);

	finding->decision = tally.passed == category->count ? DECISION_FOUND : DECISION_MISSED;
	finding->note = tally_note(marking->arena, &tally, category->count);
	if (!trial->first_difference && tally.differences.n)
		trial->first_difference =
			arena_format(marking->arena, "; first difference in %s: %s", category->id,
				     tally.differences.v[0]);
	trial->passed += tally.passed;
	trial->cases += category->count;
	strvec_release(&tally.differences);
	return rc;
}

/* Leaves marking->state NULL if there is nothing to run. */
static int begin(struct marking *marking, struct err *err)
{
	const struct answer *answer = marking->answer;
	struct buf why = BUF_INIT;
	struct trial *trial;
	int rc = 1;

	marking->state = NULL;
	if (!answer->task)
		return 0;
	if (!answer->file) {
		marking->summary = "missing: " NO_FILE;
		return 0;
	}
	trial = arena_alloc(marking->arena, 1, sizeof(*trial));
	*trial = new_trial(marking->key, answer->question, answer->task);
	if (trial->submission->is_source)
		rc = build(trial, answer->file, &why, err);
	if (rc == 0)
		marking->summary =
			arena_format(marking->arena, SUMMARY_BUILD_FAILED "%s", why.data);
	if (rc > 0)
		marking->state = trial;
	else
		buf_release(&trial->program);
	buf_release(&why);
	return rc < 0 ? -1 : 0;
}

static int decide(struct marking *marking, const struct entry *entry, struct finding *finding,
		  struct err *err)
{
	const struct trial *trial = marking->state;

	if (!marking->answer->task)
		return finding_waits(finding,
				     "the submitted file must be run beside the built target");
	if (!trial) {
		finding->decision = DECISION_MISSED;
		return 0;
	}
	if (trial->submission->is_source)
		return decide_category(marking, entry->category, finding, err);
	return decide_input(marking, finding, err);
}

static void end(struct marking *marking)
{
	struct trial *trial = marking->state;
	const char *difference;

	if (!trial || !trial->submission->is_source)
		return;
	difference = trial->first_difference;
	marking->summary =
		arena_format(marking->arena, "%s: %zu of %zu tested input%s%s",
			     difference ? "partial" : "pass", trial->passed, trial->cases,
			     text_plural(trial->cases), difference ? difference : "");
	buf_release(&trial->program);
}

const struct decider category_decider = {
	.runs_programs = true,
	.decide = decide,
	.begin = begin,
	.end = end,
};

static int feedback_on_examples(const struct trial *trial, struct buf *feedback, struct err *err)
{
	const struct submission_category *examples = &trial->submission->examples;
	struct tally tally;
	int rc = try_category(trial, examples, &tally, err);

	if (tally.passed < examples->count)
		buf_addf(feedback, "It passed %zu of %zu public example%s:", tally.passed,
			 examples->count, text_plural(examples->count));
	for (size_t i = 0; i < tally.differences.n && i < MAX_EXAMPLES_SHOWN; i++)
		buf_addf(feedback, "\n- %s", tally.differences.v[i]);
	strvec_release(&tally.differences);
	return rc;
}

static int give_feedback(struct trial trial, const struct buf *file, struct buf *feedback,
			 struct err *err)
{
	struct buf why = BUF_INIT;
	int rc = 0;

	if (!file) {
		buf_adds(feedback, "It could not be tried: " NO_FILE ".");
	} else if (trial.submission->is_source) {
		rc = build(&trial, file, &why, err);
		if (rc == 0)
			buf_addf(feedback, "The build failed: %s", why.data);
		else if (rc > 0)
			rc = feedback_on_examples(&trial, feedback, err);
	} else {
		rc = try_input(&trial, file, &why, err);
		if (rc == 0)
			buf_addf(feedback, "It did not reach the result: %s.", why.data);
	}
	buf_release(&trial.program);
	buf_release(&why);
	return rc < 0 ? -1 : 0;
}

int submission_repair(const struct study *study, const struct question *question,
		      const struct task *task, const struct buf *file, struct buf *feedback,
		      struct err *err)
{
	struct key *key = key_of(study, question, err);
	int rc;

	if (!key)
		return -1;
	if (key->has_kind[ENTRY_CATEGORY])
		rc = give_feedback(new_trial(key, question, task), file, feedback, err);
	else
		rc = err_set(err, ERR_INPUT,
			     "question '%s' has repair rounds, but %s has no 'submission'",
			     question->id, key->name);
	key_free(key);
	return rc;
}
