/* Holds a key against the built target. */
#include "scorer/key/check/key_check.h"

#include "core/os/fs.h"
#include "core/util/text.h"

#define MAX_TARGET_BYTES (1024 * MIB)
#define MAX_STRINGS_BYTES (4 * MIB)
#define MIN_STRING 4
#define MIN_SECRET 6 /* a shorter one turns up by chance under some XOR */
#define CHECK_SECONDS 20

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

static int try_check(struct key_checker *checker, const struct checked_target *target,
		     const struct check *check, struct err *err)
{
	const struct target_run run = {
		.sandbox = { .hidden = checker->study->hidden_paths,
			     .unconfined = checker->unconfined },
		.task = target->task,
		.question = checker->question,
		.seconds = CHECK_SECONDS,
		.max_output = 16 * MIB,
	};
	struct proc_result result;
	struct buf wrong = BUF_INIT, command = BUF_INIT;
	int rc = run_target(&run, &check->given, &result, err);

	if (rc == 0 && result.stopped)
		buf_addf(&wrong, "it passed the %s limit", result.stopped);
	else if (rc == 0 && check->exit >= 0 && result.status != check->exit)
		buf_addf(&wrong, "it exits %d, not %lld", result.status, check->exit);
	if (rc == 0 &&
	    (expect_output(checker, "stdout", check->out, &result.out, &wrong, err) < 0 ||
	     expect_output(checker, "stderr", check->error_out, &result.err, &wrong, err) < 0))
		rc = yaml_blame(check->given.node, err);
	if (wrong.len && result.status && result.err.len && !check->error_out) {
		buf_addf(&wrong, "; it exited %d and said", result.status);
		task_last_words(&wrong, &result.err);
	}
	for (size_t i = 0; i < check->given.args.n; i++) {
		buf_addc(&command, ' ');
		text_shell_word(&command, check->given.args.v[i]);
	}
	if (rc == 0 && wrong.len)
		key_check_report(checker, SEVERITY_FAULT, NULL, check->given.node,
				 "check %td (target%s) fails on the target%s: %s",
				 check - checker->key->checks + 1, command.data, target->built,
				 wrong.data);
	checker->checks++;
	buf_release(&wrong);
	buf_release(&command);
	proc_result_release(&result);
	return rc;
}

/* Whether the text is in the file, `stride` bytes a character, under the XOR of some *mask. */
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

static void seek_secret(struct key_checker *checker, const struct checked_target *target,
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
			 "its secret can be read from the bytes of the %s%s%s",
			 question_is_one_program(checker->question) ? "binary" : "task's files",
			 target->built, how);
}

static void seek_input(struct key_checker *checker, const struct checked_target *target,
		       const struct entry *entry, const struct check *check, const char *input)
{
	if (strlen(input) >= MIN_SECRET && !strchr("-/", *input) &&
	    text_find(target->bytes.data, target->bytes.len, input, strlen(input)))
		key_check_report(checker, SEVERITY_WARNING, entry, check->given.node,
				 "this check's input \"%s\" can be read from the bytes of "
				 "the binary%s; name the unknown's real value with 'secret'",
				 input, target->built);
}

/* Without a `secret`, what makes a check succeed is the best guess at it. */
static void seek_inputs(struct key_checker *checker, const struct checked_target *target,
			const struct entry *entry)
{
	for (size_t c = 0; c < checker->key->check_count; c++) {
		const struct check *check = &checker->key->checks[c];
		const struct yaml *env = check->given.env;

		if (check->exit > 0)
			continue;
		for (size_t i = 0; i < check->given.args.n; i++)
			seek_input(checker, target, entry, check, check->given.args.v[i]);
		for (size_t i = 0; env && i < env->count; i++)
			seek_input(checker, target, entry, check, env->items[i].text);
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

static int try_strings(struct key_checker *checker, const struct checked_target *target,
		       struct err *err)
{
	const struct key *key = checker->key;
	struct buf reply = BUF_INIT;
	struct mark mark;
	int rc;

	list_strings(&target->bytes, &reply);
	rc = key_check_mark(checker, reply.data, &mark, err);
	for (size_t i = 0; rc == 0 && key->counts[ROLE_UNKNOWN] && i < mark.finding_count; i++)
		if (mark.findings[i].role == ROLE_OVERCLAIM && is_found(&mark.findings[i]))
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

static bool seeks_in_bytes(const struct key *key, const struct question *question)
{
	for (size_t i = 0; i < key->entry_count; i++)
		if (key->entries[i].secret.n)
			return true;
	return key->has_kind[ENTRY_PROSE] &&
	       (question->target || question->file || question->run.n);
}

static int read_bytes(const struct tree *tree, struct buf *bytes, struct err *err)
{
	for (size_t i = 0; i < tree->n; i++) {
		if (!tree_is_file(tree->v[i]) || bytes->len + tree->v[i]->size > MAX_TARGET_BYTES)
			continue;
		if (tree_read(tree->v[i], bytes, err) < 0)
			return -1;
		buf_addc(bytes, '\0');
	}
	return 0;
}

int key_check_task(struct key_checker *checker, struct task *task, const char *profile,
		   struct err *err)
{
	const struct key *key = checker->key;
	struct checked_target target = {
		task, profile ? arena_format(&checker->arena, " built as %s", profile) : "",
		BUF_INIT
	};
	int rc = task_prepare(task, checker->unconfined, err);

	if (rc == 0 && seeks_in_bytes(key, checker->question))
		rc = read_bytes(&task->start, &target.bytes, err);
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
	if (rc == 0 && target.bytes.len && key->has_kind[ENTRY_PROSE])
		rc = try_strings(checker, &target, err);
	if (rc == 0 && key->submission)
		rc = key_check_submitted_files(checker, &target, err);
	if (rc == 0)
		rc = key_check_outcomes(checker, task, err);
	buf_release(&target.bytes);
	return rc;
}
