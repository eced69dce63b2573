#include "scorer/review/review.h"

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/targets/targets.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "scorer/mark_print.h"
#include "scorer/review/add_example.h"
#include "scorer/review/terminal.h"

/* What each step returns, besides -1. */
enum step_result {
	STOP,
	GO_ON,
	SKIP
};

/* The reading of one reply. */
struct review {
	struct queue *queue;
	const struct item *item;
	struct reading reading;
	struct buf reply, note;
	struct review_counts *counts;
};

/* The margin also keeps a reply from passing for a prompt. */
static void print_reply(const char *reply)
{
	for (size_t line = 1; *reply; line++) {
		size_t len = strcspn(reply, "\n");
		bool crlf = len && reply[len - 1] == '\r';

		log_out("%4zu | %.*s\n", line, (int)(crlf ? len - 1 : len), reply);
		reply += len;
		if (*reply)
			reply++;
	}
	log_out("\n");
}

static int ask_entries(struct review *s, struct err *err)
{
	const struct key *key = s->reading.key;
	size_t *open = arena_alloc(&s->queue->marks.arena, key->entry_count, sizeof(*open));
	size_t count = 0;

	for (size_t i = 0; i < key->entry_count; i++)
		if (reading_lacks(&s->reading, i))
			open[count++] = i;
	for (size_t i = 0; i < count;) {
		const struct entry *entry = &key->entries[open[i]];
		int pressed;

		log_out("(%zu/%zu) %s %s [y/n] ", i + 1, count, entry_question(entry), entry->says);
		pressed = terminal_key("ynbrsq", err);
		if (pressed == 'y' || pressed == 'n')
			s->reading.verdicts[open[i++]].answer =
				pressed == 'y' ? ANSWER_YES : ANSWER_NO;
		else if (pressed == 'b')
			i = i > 0 ? i - 1 : 0;
		else if (pressed == 'r')
			print_reply(s->reply.data);
		else if (pressed == 's')
			return SKIP;
		else
			return pressed < 0 ? -1 : STOP;
	}
	return GO_ON;
}

/* Leaves the wording empty if the reader names no lines. */
static int choose_lines(const struct review *s, const struct finding *miss, struct span *wording,
			struct err *err)
{
	struct buf line = BUF_INIT;
	size_t first, last;
	char *rest;
	int rc;

	log_out("Which lines say so (such as 12 or 12-14; Enter for %s)? ",
		miss->statement.end ? "the nearest miss" : "none");
	rc = terminal_line(&line, err);
	first = strtoul(line.data, &rest, 10);
	last = *rest == '-' ? strtoul(rest + 1, NULL, 10) : first;
	*wording = line.len ? wording_of_lines(s->item->run->end.answer, first, last)
			    : miss->statement;
	buf_release(&line);
	return rc;
}

static void save_wording(struct review *s, const char *path, const struct finding *finding,
			 struct span wording)
{
	char *text = xmemdup(s->item->run->end.answer + wording.start, wording.end - wording.start);
	struct err err;

	if (!*text) {
		log_out("Nothing was saved.\n");
	} else if (wording_save(path, finding->role, finding->id, !is_found(finding), text, &err) <
		   0) {
		log_warn("%s", err.msg);
	} else {
		log_out("Saved in %s.\n", path_shown(path));
		s->counts->wordings++;
	}
	free(text);
}

static int offer_wording(struct review *s, const char *path, const struct entry *entry,
			 const struct finding *finding, struct err *err)
{
	struct span wording;
	int rc;

	log_out("Save this as %s wording of '%s'? [y/n] ",
		is_found(finding) ? "a reject" : "an accept", entry->id);
	rc = terminal_key("ynq", err);
	if (rc == 'n')
		return GO_ON;
	if (rc != 'y')
		return rc < 0 ? -1 : STOP;
	if (!is_found(finding))
		rc = choose_lines(s, finding, &wording, err);
	else if (wording_of_finding(s->reading.key, entry, s->item->run->end.answer, finding,
				    &wording, err) < 0)
		return -1;
	if (rc <= 0)
		return rc;
	save_wording(s, path, finding, wording);
	return GO_ON;
}

/* NULL for a held-out run, on which no key may be tuned, and for a key that a build wrote. */
static char *editable_key(const struct study *study, const struct run *run)
{
	const struct question *question = study_question(study, run->question);
	char *path = question && !run->heldout ? targets_key_path(study, question) : NULL;

	if (path && path_within(path, study->runs_dir)) {
		free(path);
		return NULL;
	}
	return path;
}

static int reveal(struct review *s, struct err *err)
{
	const struct run *run = s->item->run;
	struct mark mark = *marks_reported(s->item->marks);
	char *path = editable_key(s->queue->study, run);
	int rc = marks_findings(s->queue->db, &mark, &s->queue->marks.arena, err) < 0 ? -1 : GO_ON;

	log_out("Saved: %s. This was run %lld (%s, set-up %s, repeat %d)",
		grade_name(reading_grade(&s->reading)), run->id, run->question, run->setup,
		run->repeat);
	if (mark.grade)
		log_out(", which the script marked %s", grade_name(mark.grade));
	if (s->item->marks->judge.grade)
		log_out(" and the judge %s", grade_name(s->item->marks->judge.grade));
	log_out(".\n");
	for (size_t i = 0; rc == GO_ON && i < mark.finding_count; i++) {
		if (!entry_is_read(&s->reading.key->entries[i]) ||
		    mark.findings[i].kind == ENTRY_JUDGE ||
		    is_found(&mark.findings[i]) == (s->reading.verdicts[i].answer == ANSWER_YES))
			continue;
		log_out("The script differs:\n");
		finding_print(&mark.findings[i], run->end.answer);
		if (path && mark.findings[i].kind == ENTRY_PROSE)
			rc = offer_wording(s, path, &s->reading.key->entries[i], &mark.findings[i],
					   err);
	}
	free(path);
	return rc;
}

static int review_one(struct review *s, const char *reader, struct err *err)
{
	const char *prompt = queue_prompt(s->queue, s->item->run);
	struct buf typed = BUF_INIT;
	long long id;
	int rc;

	if (queue_begin(s->queue, s->item, &s->reading, &s->reply, err) < 0 ||
	    queue_settle(s->queue, s->item->run, &s->reading, err) < 0)
		return -1;
	log_style("1");
	log_out("\nReply %td of %zu", s->item - s->queue->v + 1, s->queue->n);
	log_style("");
	log_out("  (y yes, n no, b back, r show again, s skip, q stop)\n\n");
	if (prompt)
		log_out("The question: %s\n\n", prompt);
	print_reply(s->reply.data);
	rc = ask_entries(s, err);
	if (rc != GO_ON)
		return rc;
	log_out("Note (Enter for none): ");
	rc = terminal_line(&typed, err);
	text_clean(&s->note, typed.data, typed.len);
	buf_release(&typed);
	if (rc < 0)
		return -1;
	s->reading.reader = reader;
	s->reading.note = s->note.len ? s->note.data : NULL;
	if (reading_store(s->queue->db, &s->reading, &id, err) < 0)
		return -1;
	s->counts->read++;
	return rc == STOP ? STOP : reveal(s, err);
}

int review_run(struct queue *queue, const char *reader, struct review_counts *counts,
	       struct err *err)
{
	struct terminal terminal;
	int rc = GO_ON;

	*counts = (struct review_counts){ 0 };
	if (terminal_open(&terminal, err) < 0)
		return -1;
	for (size_t i = 0; rc > 0 && i < queue->n; i++) {
		struct review s = { queue, &queue->v[i], .reply = BUF_INIT, .note = BUF_INIT,
				    .counts = counts };

		rc = review_one(&s, reader, err);
		buf_release(&s.reply);
		buf_release(&s.note);
	}
	terminal_close(&terminal);
	return rc < 0 ? -1 : 0;
}
