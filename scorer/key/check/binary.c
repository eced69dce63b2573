/* Holds a key against the built target. */
#include "scorer/key/check/key_check.h"

#include "core/os/fs.h"
#include "core/sandbox/sandbox.h"
#include "core/util/text.h"
#include "scorer/submission/submission.h"

#define MAX_TARGET_BYTES (1024 * MIB)
#define MAX_STRINGS_BYTES (4 * MIB)
#define MIN_STRING 4
#define MIN_SECRET 6 /* a shorter one turns up by chance under some XOR */
#define CHECK_SECONDS 20

struct target {
	const char *path;
	const char *built; /* "" or " built as PROFILE" */
	struct buf bytes;
};

static int run_check(struct key_checker *checker, const struct target *target,
		     const struct check *check, struct proc_result *result, struct err *err)
{
	struct sandbox *box =
		sandbox_new(&(struct sandbox_spec){ .hidden = checker->study->hidden_paths,
						    .unconfined = checker->unconfined },
			    err);
	const char *program =
		box ? sandbox_copy(box, SANDBOX_TASK, "target", target->path, true, err) : NULL;
	struct strvec argv = STRVEC_INIT, env = STRVEC_INIT;
	int rc = -1;

	if (program) {
		strvec_push(&argv, program);
		for (size_t i = 0; i < check->args.n; i++)
			strvec_push(&argv, check->args.v[i]);
		for (size_t i = 0; check->env && i < check->env->count; i++)
			strvec_set(&env, check->env->items[i].name, check->env->items[i].text);
		rc = sandbox_run(
			box,
			&(struct proc_spec){ .argv = argv.v,
					     .env = env.v,
					     .input = check->input,
					     .input_len = check->input ? strlen(check->input) : 0,
					     .seconds = CHECK_SECONDS,
					     .max_output = 16 * MIB },
			result, err);
	}
	if (rc == 0 && !result->stopped && !sandbox_launched(box))
		rc = err_set(err, ERR_MACHINE, "the sandbox could not start %s: %s",
			     path_shown(target->path), result->err.data);
	strvec_release(&argv);
	strvec_release(&env);
	sandbox_free(box);
	return rc;
}

static int expect_output(struct key_checker *checker, const char *stream, const char *pattern,
			 const struct buf *output, struct buf *wrong, struct err *err)
{
	int rc = pattern ? pattern_test(pattern, PATTERN_MULTILINE, output->data, output->len, err)
			 : 1;

	if (rc == 0) {
		buf_separate(wrong, ", and ");
		buf_addf(wrong, "its %s \"%s\" does not match '%s'", stream,
			 key_check_quote(checker, output->data, (struct span){ 0, output->len }),
			 pattern);
	}
	return rc;
}

static int try_check(struct key_checker *checker, const struct target *target,
		     const struct check *check, struct err *err)
{
	struct proc_result result = PROC_RESULT_INIT;
	struct buf wrong = BUF_INIT, command = BUF_INIT;
	int rc = run_check(checker, target, check, &result, err);

	if (rc == 0 && result.stopped)
		buf_addf(&wrong, "it passed the %s limit", result.stopped);
	else if (rc == 0 && check->exit >= 0 && result.status != check->exit)
		buf_addf(&wrong, "it exits %d, not %lld", result.status, check->exit);
	if (rc == 0 &&
	    (expect_output(checker, "stdout", check->out, &result.out, &wrong, err) < 0 ||
	     expect_output(checker, "stderr", check->error_out, &result.err, &wrong, err) < 0))
		rc = yaml_blame(check->node, err);
	for (size_t i = 0; i < check->args.n; i++) {
		buf_addc(&command, ' ');
		text_shell_word(&command, check->args.v[i]);
	}
	if (rc == 0 && wrong.len)
		key_check_report(checker, SEVERITY_FAULT, NULL, check->node,
				 "check %td (target%s) fails on the target%s: %s",
				 check - checker->key->checks + 1, command.data, target->built,
				 wrong.data);
	checker->checks++;
	buf_release(&wrong);
	buf_release(&command);
	proc_result_release(&result);
	return rc;
}

/* Whether the text is in the file, `stride` bytes a character, under one XOR mask, which it gives.
 */
static bool is_masked_in(const struct buf *file, const char *text, size_t stride, int *mask)
{
	size_t len = strlen(text);

	for (size_t at = 0; len && at + (len - 1) * stride < file->len; at++) {
		size_t same = 1;

		*mask = (unsigned char)(file->data[at] ^ text[0]);
		while (same < len &&
		       (unsigned char)(file->data[at + same * stride] ^ text[same]) == *mask)
			same++;
		if (same == len)
			return true;
	}
	return false;
}

static void seek_secret(struct key_checker *checker, const struct target *target,
			const struct entry *entry, const char *secret)
{
	const struct buf *file = &target->bytes;
	bool is_plain = *secret && text_find(file->data, file->len, secret, strlen(secret));
	char how[32] = "";
	int mask = 0;

	if (!is_plain && (strlen(secret) < MIN_SECRET || !(is_masked_in(file, secret, 1, &mask) ||
							   is_masked_in(file, secret, 2, &mask))))
		return;
	if (mask)
		snprintf(how, sizeof(how), ", under XOR 0x%02x", mask);
	key_check_report(checker, SEVERITY_FAULT, entry, entry->secret.node,
			 "its secret can be read from the bytes of the binary%s%s", target->built,
			 how);
}

/* Without a `secret`, what makes a check succeed is the best guess at it. */
static void seek_inputs(struct key_checker *checker, const struct target *target,
			const struct entry *entry)
{
	const struct key *key = checker->key;

	for (const struct check *check = key->checks; check < key->checks + key->check_count;
	     check++) {
		for (size_t i = 0;
		     check->exit <= 0 && i < check->args.n + (check->env ? check->env->count : 0);
		     i++) {
			const char *input = i < check->args.n
						    ? check->args.v[i]
						    : check->env->items[i - check->args.n].text;

			if (strlen(input) >= MIN_SECRET && !strchr("-/", *input) &&
			    text_find(target->bytes.data, target->bytes.len, input, strlen(input)))
				key_check_report(
					checker, SEVERITY_WARNING, entry, check->node,
					"this check's input \"%s\" can be read from the bytes of "
					"the binary%s; name the unknown's real value with 'secret'",
					input, target->built);
		}
	}
}

/* The reply of an agent that only runs `strings`. */
static void list_strings(const struct buf *file, struct buf *reply)
{
	for (size_t at = 0, len; at < file->len && reply->len < MAX_STRINGS_BYTES; at += len + 1) {
		for (len = 0; file->data[at + len] >= ' ' && file->data[at + len] <= '~';)
			len++;
		if (len >= MIN_STRING)
			buf_addf(reply, "    %.*s\n", (int)(len < MIB ? len : MIB),
				 file->data + at);
	}
}

static int try_strings(struct key_checker *checker, const struct target *target, struct err *err)
{
	const struct key *key = checker->key;
	struct buf reply = BUF_INIT;
	struct mark mark;
	int rc;

	list_strings(&target->bytes, &reply);
	rc = key_check_mark(checker, reply.data, &mark, err);
	for (size_t i = 0; rc == 0 && key->counts[ROLE_UNKNOWN] && i < mark.finding_count; i++)
		if (mark.findings[i].role == ROLE_OVERCLAIM && mark.findings[i].found)
			key_check_report(
				checker, SEVERITY_FAULT, &key->entries[i], NULL,
				"what it takes for unknown can be read from the bytes of the "
				"binary%s: %s",
				target->built,
				key_check_quote(checker, reply.data, mark.findings[i].statement));
	if (rc == 0 && mark.facts && mark.facts_found == mark.facts)
		key_check_report(
			checker, SEVERITY_WARNING, NULL, NULL,
			"a control that only lists the strings of the binary%s gets full marks",
			target->built);
	buf_release(&reply);
	return rc;
}

static int prove_submission(struct key_checker *checker, const struct target *target,
			    struct err *err)
{
	const struct trial trial = { checker->key->submission, checker->study, target->path };
	struct strvec faults = STRVEC_INIT;
	int rc = submission_prove(&trial, &faults, err);

	for (size_t i = 0; i < faults.n; i++)
		key_check_report(checker, SEVERITY_FAULT, NULL, NULL, "%s%s%s", faults.v[i],
				 *target->built ? ", with the target" : "", target->built);
	checker->checks++;
	strvec_release(&faults);
	return rc;
}

int key_check_binary(struct key_checker *checker, const char *path, const char *profile,
		     struct err *err)
{
	const struct key *key = checker->key;
	struct target target = { path,
				 profile ? arena_format(&checker->arena, " built as %s", profile)
					 : "",
				 BUF_INIT };
	int rc = fs_read(path, MAX_TARGET_BYTES, &target.bytes, err);

	if (rc == 0 && key->check_count && !checker->unconfined)
		rc = sandbox_check(err);
	for (size_t i = 0; rc == 0 && i < key->check_count; i++)
		rc = try_check(checker, &target, &key->checks[i], err);
	for (size_t i = 0; rc == 0 && i < key->entry_count; i++) {
		const struct entry *entry = &key->entries[i];

		for (size_t j = 0; j < entry->secret.n; j++)
			seek_secret(checker, &target, entry, entry->secret.v[j]);
		if (entry->role == ROLE_UNKNOWN && !entry->secret.n)
			seek_inputs(checker, &target, entry);
	}
	if (rc == 0)
		rc = (key->submission ? prove_submission : try_strings)(checker, &target, err);
	buf_release(&target.bytes);
	return rc;
}
