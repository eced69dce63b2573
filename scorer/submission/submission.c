/* From what a submitted file does to a mark, to feedback, or to the proof of a key. */
#include "scorer/submission/submission.h"

#include "core/os/fs.h"
#include "core/util/text.h"
#include "scorer/submission/submission_run.h"

#define EXCERPT_BYTES 120
#define EXCERPT_LEAD 20 /* bytes shown before a difference */
#define MAX_EXAMPLES_SHOWN 5
#define NO_FILE "no plain file was left"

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

static void describe_case(struct buf *out, const struct submission_case *c)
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

	while (rc >= 0 && from < text->len &&
	       (rc = pattern_find(pattern, text->data, text->len, from, &match, err)) > 0) {
		buf_add(&kept, text->data + copied, match.start - copied);
		copied = match.end;
		from = match.end + (match.end == match.start);
	}
	buf_add(&kept, text->data + copied, text->len - copied);
	buf_release(text);
	*text = kept;
	pattern_free(pattern);
	return rc < 0 ? err_wrap(err, "cannot ignore '%s'", source) : 0;
}

static int run_normalised(const struct trial *trial, const struct buf *program,
			  const struct submission_case *c, struct proc_result *result,
			  struct err *err)
{
	const struct texts *ignore = &trial->submission->ignore;
	int rc = trial_run(trial, program, c, NULL, result, err);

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

static int try_case(const struct trial *trial, const struct buf *program,
		    const struct submission_category *category, size_t index, struct tally *tally,
		    struct err *err)
{
	struct proc_result want = PROC_RESULT_INIT, got = PROC_RESULT_INIT;
	const struct submission_case *c = &category->cases[index];
	struct buf line = BUF_INIT;
	int rc = run_normalised(trial, NULL, c, &want, err);

	if (rc == 0 && want.stopped)
		rc = yaml_fail(c->node, err, "the original passed the %s limit on this case",
			       want.stopped);
	if (rc == 0)
		rc = run_normalised(trial, program, c, &got, err);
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
static int try_category(const struct trial *trial, const struct buf *program,
			const struct submission_category *category, struct tally *tally,
			struct err *err)
{
	*tally = (struct tally){ .differences = STRVEC_INIT };
	for (size_t i = 0; i < category->count && !tally->not_run; i++)
		if (try_case(trial, program, category, i, tally, err) < 0)
			return -1;
	return 0;
}

/* Returns 1 if the input brings the original to the result, or 0. `how` says what happened. */
static int try_input(const struct trial *trial, const struct buf *input, struct buf *how,
		     struct err *err)
{
	const struct submission *s = trial->submission;
	struct proc_result got;
	int rc = trial_run(trial, NULL, s->categories->cases, input, &got, err);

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

static int mark_input(const struct trial *trial, const struct buf *input, struct arena *arena,
		      struct mark *mark, struct err *err)
{
	struct buf how = BUF_INIT;
	int rc = try_input(trial, input, &how, err);

	mark->findings->found = rc > 0;
	mark->findings->note = arena_strdup(arena, how.data);
	mark->summary = arena_format(arena, "%s: %s", rc > 0 ? "pass" : "not reached", how.data);
	buf_release(&how);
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

static int mark_program(const struct trial *trial, const struct buf *program, struct arena *arena,
			struct mark *mark, struct err *err)
{
	const char *first = NULL;
	size_t passed = 0, count = 0;
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < mark->finding_count; i++) {
		const struct submission_category *category = &trial->submission->categories[i];
		struct tally tally;

		rc = try_category(trial, program, category, &tally, err);
		mark->findings[i].found = tally.passed == category->count;
		mark->findings[i].note = tally_note(arena, &tally, category->count);
		if (!first && tally.differences.n)
			first = arena_format(arena, "; first difference in %s: %s", category->id,
					     tally.differences.v[0]);
		passed += tally.passed;
		count += category->count;
		strvec_release(&tally.differences);
	}
	mark->summary =
		arena_format(arena, "%s: %zu of %zu tested input%s%s", first ? "partial" : "pass",
			     passed, count, text_plural(count), first ? first : "");
	return rc;
}

static int mark_source(const struct trial *trial, const struct buf *source, struct arena *arena,
		       struct mark *mark, struct err *err)
{
	struct buf program = BUF_INIT, why = BUF_INIT;
	int rc = trial_build(trial, source, &program, &why, err);

	if (rc == 0)
		mark->summary = arena_format(arena, "build failed: %s", why.data);
	else if (rc > 0)
		rc = mark_program(trial, &program, arena, mark, err);
	buf_release(&program);
	buf_release(&why);
	return rc;
}

int submission_mark(const struct trial *trial, const struct buf *file, struct arena *arena,
		    struct mark *mark, struct err *err)
{
	const struct submission *s = trial->submission;
	int rc = 0;

	mark->finding_count = s->category_count;
	mark->findings = arena_alloc(arena, s->category_count, sizeof(*mark->findings));
	for (size_t i = 0; i < s->category_count; i++)
		mark->findings[i] =
			(struct finding){ .role = ROLE_FACT, .id = s->categories[i].id };
	if (file)
		rc = (s->is_source ? mark_source : mark_input)(trial, file, arena, mark, err);
	else
		mark->summary = "missing: " NO_FILE;
	mark_tally(mark);
	return rc;
}

static int feedback_on_examples(const struct trial *trial, const struct buf *program,
				struct buf *feedback, struct err *err)
{
	const struct submission_category *examples = &trial->submission->examples;
	struct tally tally;
	int rc = try_category(trial, program, examples, &tally, err);

	if (rc == 0 && tally.passed == examples->count)
		rc = 1;
	else
		buf_addf(feedback, "It passed %zu of %zu public example%s:", tally.passed,
			 examples->count, text_plural(examples->count));
	for (size_t i = 0; i < tally.differences.n && i < MAX_EXAMPLES_SHOWN; i++)
		buf_addf(feedback, "\n- %s", tally.differences.v[i]);
	strvec_release(&tally.differences);
	return rc;
}

int submission_feedback(const struct trial *trial, const struct buf *file, struct buf *feedback,
			struct err *err)
{
	struct buf program = BUF_INIT, why = BUF_INIT;
	int rc = 0;

	if (!file) {
		buf_adds(feedback, "It could not be tried: " NO_FILE ".");
	} else if (trial->submission->is_source) {
		rc = trial_build(trial, file, &program, &why, err);
		if (rc == 0)
			buf_addf(feedback, "The build failed: %s", why.data);
		else if (rc > 0)
			rc = feedback_on_examples(trial, &program, feedback, err);
	} else {
		rc = try_input(trial, file, &why, err);
		if (rc == 0)
			buf_addf(feedback, "It did not reach the result: %s.", why.data);
	}
	buf_release(&program);
	buf_release(&why);
	return rc;
}

/* Appends a fault unless the file passes or fails as it should. */
static int prove_bytes(const struct trial *trial, const char *name, const struct buf *file,
		       bool should_pass, struct strvec *faults, struct err *err)
{
	struct arena arena = ARENA_INIT;
	struct mark mark = { 0 };
	int rc = submission_mark(trial, file, &arena, &mark, err);

	if (rc == 0 && should_pass && mark.grade != GRADE_RIGHT)
		strvec_pushf(faults, "the reference %s does not pass (%s)", name, mark.summary);
	else if (rc == 0 && !should_pass && mark.grade == GRADE_RIGHT)
		strvec_pushf(faults, "%s passes, but must not", name);
	else if (rc == 0 && file->len && !should_pass && text_starts(mark.summary, "build failed"))
		strvec_pushf(faults, "%s tests no case (%s)", name, mark.summary);
	arena_release(&arena);
	return rc;
}

static int prove_files(const struct trial *trial, const struct texts *names, bool should_pass,
		       struct strvec *faults, struct err *err)
{
	int rc = 0;

	if (!names->n)
		strvec_pushf(faults, "no `%s` file is named, so nothing shows that a %s answer %s",
			     should_pass ? "reference" : "wrong", should_pass ? "right" : "wrong",
			     should_pass ? "passes" : "fails");
	for (size_t i = 0; rc == 0 && i < names->n; i++) {
		char *path = path_join(names->node->dir, names->v[i]);
		struct buf file = BUF_INIT;
		struct err unread;

		if (fs_read(path, SUBMISSION_MAX_BYTES, &file, &unread) < 0)
			strvec_push(faults, unread.msg);
		else
			rc = prove_bytes(trial, names->v[i], &file, should_pass, faults, err);
		buf_release(&file);
		free(path);
	}
	return rc;
}

int submission_prove(const struct trial *trial, struct strvec *faults, struct err *err)
{
	if (prove_files(trial, &trial->submission->reference, true, faults, err) < 0 ||
	    prove_files(trial, &trial->submission->wrong, false, faults, err) < 0)
		return -1;
	return prove_bytes(trial, "an empty file", &BUF_INIT, false, faults, err);
}
