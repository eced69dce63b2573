/* marking.h: for tests that try one rule on one reply. */
#ifndef TESTS_UNIT_MARKING_H
#define TESTS_UNIT_MARKING_H

#include <stdlib.h>

#include "core/os/fs.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "scorer/marking.h"
#include "scorer/match/match.h"
#include "tests/unit/unit.h"

struct example {
	const char *kind, *role;
	const char *rule; /* the members of a YAML mapping */
	const char *reply;
	bool expect;
	bool doubt_will_do; /* the other mark passes, if it is doubtful */
};

/* The finding's note lasts until the next call, and its id is gone. */
static inline struct finding decide(const char *role, const char *rule, const char *reply)
{
	static char note[256];
	bool is_fact = text_same(role, "fact");
	char *source = xformat("{format: 1, %s%ss: [{id: it, %s}]}", is_fact ? "" : "facts: [], ",
			       role, rule);
	struct marker *marker = marker_new();
	struct answer answer = answer_of_reply(marker, reply, strlen(reply));
	struct arena arena = ARENA_INIT;
	struct finding finding = { 0 };
	struct err err;
	struct key *key = key_parse("key", source, strlen(source), &err);

	if (!key || mark_entry(key, key->entries, &answer, &arena, &finding, &err) < 0)
		fail_msg("%s", err.msg);
	snprintf(note, sizeof(note), "%s", finding.note ? finding.note : "no note");
	finding.note = note;
	key_free(key);
	marker_free(marker);
	arena_release(&arena);
	free(source);
	return finding;
}

/* Reads lines of JSON with kind, role, rule, reply and expect. Returns how many failed `try`. */
static inline int try_cases(const char *path, bool (*try)(const struct example *))
{
	struct buf file = BUF_INIT, rule = BUF_INIT;
	int failures = 0;
	struct err err;

	assert_ok(fs_read(path, MIB, &file, &err), err);
	for (char *rest, *line = strtok_r(file.data, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest)) {
		cJSON *json = json_parse(line, strlen(line));

		buf_set_len(&rule, 0);
		json_print(&rule, json_get(json, "rule"));
		buf_set_len(&rule, rule.len - 1);
		failures += !try(&(struct example){
			json_text(json, "kind"), json_text(json, "role"), rule.data + 1,
			json_text(json, "reply"), json_true(json, "expect"),
			json_true(json, "doubt_will_do") });
		cJSON_Delete(json);
	}
	buf_release(&rule);
	buf_release(&file);
	return failures;
}

/* Reads a file of wordings: "= ROLE RULE", then replies after "+ " if the rule holds after "- "
 * if not and after "? " if not or only in doubt, with \n for a line break. "# KIND" starts a kind.
 */
static inline int try_wordings(const char *path, bool (*try)(const struct example *))
{
	struct example example = { "", "fact", "" };
	struct buf file = BUF_INIT;
	int failures = 0;
	struct err err;

	assert_ok(fs_read(path, MIB, &file, &err), err);
	for (char *rest, *line = strtok_r(file.data, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest)) {
		char *text = line + 2;

		if (*line == '#') {
			example.kind = text;
		} else if (*line == '=') {
			example.role = strsep(&text, " ");
			example.rule = text;
		} else {
			example.reply = text;
			example.expect = *line == '+';
			example.doubt_will_do = *line == '?';
			for (; (text = strstr(text, "\\n")); memmove(text, text + 1, strlen(text)))
				text[1] = '\n';
			failures += !try(&example);
		}
	}
	buf_release(&file);
	return failures;
}

#endif
