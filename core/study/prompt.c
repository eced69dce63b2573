/* Puts together what an agent is told. */
#include <string.h>

#include "core/study/slots.h"
#include "core/study/study.h"
#include "core/util/embed.h"
#include "core/util/text.h"

/* The request's words are in every fingerprint, so to change them would make stored runs stale. */
static void add_request(struct buf *prompt, const struct yaml *ask)
{
	struct buf members = BUF_INIT;

	for (size_t i = 0; i < ask->count; i++) {
		buf_separate(&members, "\n");
		buf_addf(&members, "- \"%s\": %s", ask->items[i].name, ask->items[i].text);
		buf_trim(&members);
	}
	buf_adds(prompt, "\n\n");
	expand_slots(prompt, embed_text("core/study/ask.txt"), LIST("members", members.data));
	buf_trim(prompt);
	buf_release(&members);
}

const char *study_prompt_text(const struct study *study, const struct question *question,
			      const struct setup *setup)
{
	if (question->prompt)
		return question->prompt;
	return setup->prompt ? setup->prompt : study->prompt;
}

void study_prompt(const struct study *study, const struct question *question,
		  const struct setup *setup, const char *target, struct buf *out)
{
	const char *text = study_prompt_text(study, question, setup);
	const char *parts[] = { question->prompt_add, setup->prompt_add };
	struct buf additions = BUF_INIT, prompt = BUF_INIT, command = BUF_INIT;

	if (question->verbatim) {
		buf_adds(out, text);
		return;
	}
	for (size_t i = 0; !question->target && !question->file && i < question->run.n; i++) {
		buf_separate(&command, " ");
		text_shell_word(&command, question->run.v[i]);
		target = command.data;
	}
	for (size_t i = 0; i < COUNT(parts); i++) {
		if (parts[i]) {
			buf_separate(&additions, "\n");
			expand_slots(&additions, parts[i], LIST("target", target));
			buf_trim(&additions);
		}
	}
	expand_slots(&prompt, text, LIST("target", target, "additions", additions.data));
	buf_trim(&prompt);
	if (additions.len && !strstr(text, "{additions}"))
		buf_addf(&prompt, "\n\n%s", additions.data);
	if (question->ask)
		add_request(&prompt, question->ask);
	buf_add(out, prompt.data, prompt.len);
	buf_release(&prompt);
	buf_release(&additions);
	buf_release(&command);
}
