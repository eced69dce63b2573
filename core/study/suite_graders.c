/* Makes a key's facts of a case's graders. */
#include <string.h>

#include "core/study/suite_case.h"
#include "core/util/js_pattern.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define MAX_FIELDS 10
#define MOST_CALLS 1000000

/* One grader being read. */
struct reader {
	struct arena *arena;
	const struct grader *grader;
	cJSON *fact;
	struct field fields[MAX_FIELDS];
	size_t count;
	bool with_only;    /* the command would not score it against the baseline */
	bool needs_plugin; /* no baseline could meet it */
	struct err *err;
};

static int read_fields(struct reader *reader, const struct field *more)
{
	for (; more->name; more++)
		reader->fields[reader->count++] = *more;
	return yaml_fields(reader->arena, reader->grader->node, "a grader", reader->fields,
			   reader->err);
}

static int unsupported(const struct reader *reader, const char *what)
{
	return err_set(reader->err, ERR_MISSING, "%s is not supported", what);
}

static int add_pattern(const struct reader *reader, cJSON *object, const char *name,
		       const char *source, const char *flags)
{
	struct pattern *pattern = js_pattern_new(source, flags, reader->err);

	json_add_text(object, name, source);
	pattern_free(pattern);
	if (!pattern && reader->err->code == ERR_INPUT)
		return yaml_blame(reader->grader->node, reader->err);
	return pattern ? 0 : -1;
}

static int add_target(const struct reader *reader, const struct yaml *target)
{
	const char *name = !target ? "last_message" : target->text;

	if (text_same(name, "mock_calls"))
		return unsupported(reader, "a mock");
	if (text_same(name, "trace") || text_same(name, "files"))
		json_add_text(reader->fact, "in", *name == 't' ? "trace" : "file_list");
	else if (text_same(yaml_text(target, "source"), "file") && yaml_text(target, "path"))
		json_add_text(reader->fact, "file", yaml_text(target, "path"));
	else if (target && !text_same(name, "last_message"))
		return yaml_fail(
			target, reader->err,
			"'%s' must be last_message, trace, files or {source: file, path: PATH}",
			target->name);
	return 0;
}

static int read_regex(struct reader *reader)
{
	const char *pattern = reader->grader->body, *flags = NULL, *match = "contains";
	const struct yaml *target = NULL;
	long long count = 0;

	if (read_fields(reader, (const struct field[]){ { "pattern", FIELD_TEXT, &pattern },
							{ "flags", FIELD_TEXT, &flags },
							{ "match", FIELD_TEXT, &match },
							{ "target", FIELD_ANY, &target },
							{ 0 } }) < 0)
		return -1;
	if (!pattern || !*pattern)
		return yaml_fail(reader->grader->node, reader->err, "the grader has no pattern");
	if (!list_has(LIST("contains", "not_contains"), match) &&
	    !(text_starts(match, "count:") && text_integer(match + strlen("count:"), &count) &&
	      count >= 0))
		return yaml_fail(reader->grader->node, reader->err,
				 "'match' must be contains, not_contains or count:N");
	if (!text_same(match, "contains")) {
		json_add_number(reader->fact, "min", (double)count);
		json_add_number(reader->fact, "max", (double)count);
	}
	if (flags && *flags)
		json_add_text(reader->fact, "flags", flags);
	return add_pattern(reader, reader->fact, "regex", pattern, flags) < 0
		       ? -1
		       : add_target(reader, target);
}

static int add_call(struct reader *reader, cJSON *object, const char *tool, const char *input)
{
	reader->needs_plugin |= text_same(tool, "Skill") || text_starts(tool, "mcp__");
	json_add_text(object, "call", tool);
	return input ? add_pattern(reader, object, "arguments", input, NULL) : 0;
}

static int read_tool_used(struct reader *reader)
{
	const char *tool, *input = NULL;
	long long min = 1, max = MOST_CALLS;

	if (read_fields(reader, (const struct field[]){
					{ "tool", FIELD_TEXT, &tool, true },
					{ "input_match", FIELD_TEXT, &input },
					{ "min", FIELD_INTEGER, &min, false, 0, MOST_CALLS },
					{ "max", FIELD_INTEGER, &max, false, 0, MOST_CALLS },
					{ 0 } }) < 0)
		return -1;
	reader->with_only = text_same(tool, "Skill");
	if (min > max) {
		json_add_text(
			reader->fact, "says",
			"It never holds, whatever the reply, since its 'min' (1 unless given) "
			"is above its 'max'.");
		json_add_text(reader->fact, "regex", "[]");
		return 0;
	}
	if (add_call(reader, reader->fact, tool, input) < 0)
		return -1;
	reader->needs_plugin &= min > 0;
	json_add_number(reader->fact, "min", (double)min);
	json_add_number(reader->fact, "max", (double)max);
	json_add_bool(reader->fact, "attempts", true);
	return 0;
}

static int add_side(struct reader *reader, cJSON *object, const struct yaml *side)
{
	const char *tool = side->text, *input = NULL;
	const struct field fields[] = { { "tool", FIELD_TEXT, &tool, true },
					{ "input_match", FIELD_TEXT, &input },
					{ 0 } };

	if (!tool && yaml_fields(reader->arena, side, "a call", fields, reader->err) < 0)
		return -1;
	return add_call(reader, object, tool, input);
}

static int read_tool_order(struct reader *reader)
{
	const struct yaml *before = NULL, *after = NULL;

	if (read_fields(reader, (const struct field[]){ { "before", FIELD_ANY, &before, true },
							{ "after", FIELD_ANY, &after, true },
							{ 0 } }) < 0 ||
	    !before || !after || add_side(reader, reader->fact, before) < 0)
		return -1;
	json_add_bool(reader->fact, "attempts", true);
	return add_side(reader, json_add_object(reader->fact, "before"), after);
}

static void add_glob(struct buf *pattern, const char *glob)
{
	static const char *const wildcards[][2] = {
		{ "**/", "(?:.*/)?" }, { "**", ".*" }, { "*", "[^/\\n]*" }, { "?", "[^/\\n]" }
	};

	while (*glob) {
		size_t i = 0;

		while (i < COUNT(wildcards) && !text_starts(glob, wildcards[i][0]))
			i++;
		if (i < COUNT(wildcards)) {
			buf_adds(pattern, wildcards[i][1]);
			glob += strlen(wildcards[i][0]);
		} else {
			buf_adds(pattern, strchr("\\^$.|+()[]{}", *glob) ? "\\" : "");
			buf_addc(pattern, *glob++);
		}
	}
}

static int read_file_exists(struct reader *reader)
{
	struct buf pattern = BUF_INIT;
	const char *path;
	bool exists = true;

	if (read_fields(reader, (const struct field[]){ { "path", FIELD_TEXT, &path, true },
							{ "exists", FIELD_BOOL, &exists },
							{ 0 } }) < 0)
		return -1;
	json_add_text(reader->fact, "says",
		      arena_format(reader->arena, "The run makes %s file %s.", exists ? "a" : "no",
				   path));
	buf_adds(&pattern, "^(?=.)");
	add_glob(&pattern, path);
	buf_addc(&pattern, '$');
	json_add_text(reader->fact, "regex", pattern.data);
	json_add_text(reader->fact, "flags", "mu");
	json_add_text(reader->fact, "in", "file_list");
	if (!exists)
		json_add_number(reader->fact, "max", 0);
	buf_release(&pattern);
	return 0;
}

static int read_llm(struct reader *reader)
{
	const char *criteria = reader->grader->body;
	const struct yaml *focus = NULL;

	if (read_fields(reader, (const struct field[]){ { "criteria", FIELD_TEXT, &criteria },
							{ "focus", FIELD_ANY, &focus },
							{ 0 } }) < 0)
		return -1;
	if (!criteria || !*criteria)
		return yaml_fail(reader->grader->node, reader->err, "the grader has no criteria");
	json_add_text(reader->fact, "says", criteria);
	json_add_text(reader->fact, "by", "judge");
	return add_target(reader, focus);
}

static int read_baseline(struct reader *reader)
{
	return unsupported(reader, "the type 'baseline'");
}

static int read_by_type(struct reader *reader)
{
	static const char *const types[] = { "regex", "tool_used", "tool_order", "file_exists",
					     "llm",   "baseline",  NULL };
	static int (*const readers[])(struct reader *) = { read_regex,      read_tool_used,
							   read_tool_order, read_file_exists,
							   read_llm,        read_baseline };
	const struct yaml *node = reader->grader->node;
	struct buf list = BUF_INIT;

	for (size_t i = 0; types[i]; i++)
		if (text_same(yaml_text(node, "type"), types[i]))
			return readers[i](reader);
	list_join(&list, types, ", ");
	yaml_fail(node, reader->err, "a grader's 'type' must be one of %s", list.data);
	buf_release(&list);
	return -1;
}

static int read_grader(struct reader *reader)
{
	const struct yaml *node = reader->grader->node;
	const char *name = yaml_text(node, "name") ? yaml_text(node, "name") : reader->grader->name;
	const char *arm = NULL, *unused;
	double weight = 1;
	const struct field common[] = {
		{ "type", FIELD_TEXT, &unused, true },
		{ "name", FIELD_TEXT, &unused, !name },
		{ "weight", FIELD_NUMBER, &weight, false, 1e-6, 1e6 },
		{ "arm", FIELD_CHOICE, &arm, .choices = LIST("with-only", "both") },
	};

	for (; reader->count < COUNT(common); reader->count++)
		reader->fields[reader->count] = common[reader->count];
	json_add_text(reader->fact, "id", name);
	if (read_by_type(reader) < 0)
		return reader->err->code == ERR_MISSING
			       ? err_wrap(reader->err, "its grader '%s'", name)
			       : -1;
	if (weight != 1)
		json_add_number(reader->fact, "weight", weight);
	if (arm)
		reader->with_only = text_same(arm, "with-only");
	return 0;
}

/* With-only graders are scored where there are no others, but never one that needs the plugin. A
 * case that has only those asks for nothing but a reply. No reader is paid for what is not scored.
 */
static void choose_scored(const struct reader *readers, size_t count, cJSON *facts)
{
	bool has_plain = false, has_scored = false;

	for (size_t i = 0; i < count; i++)
		has_plain |= !readers[i].with_only && !readers[i].needs_plugin;
	for (const struct reader *reader = readers; reader < readers + count; reader++) {
		if (!reader->needs_plugin && !(reader->with_only && has_plain))
			has_scored = true;
		else if (json_get(reader->fact, "by"))
			cJSON_Delete(cJSON_DetachItemViaPointer(facts, reader->fact));
		else
			json_add_bool(reader->fact, "scored", false);
	}
	if (!has_scored) {
		cJSON *fact = json_add_object(facts, NULL);

		json_add_text(fact, "id", "gave a reply");
		json_add_text(fact, "regex", "\\S");
	}
}

int suite_case_facts(struct arena *arena, const struct suite_case *found, cJSON *facts,
		     struct err *err)
{
	struct reader *readers = arena_alloc(arena, found->grader_count, sizeof(*readers));
	struct err lacking = { 0 };

	for (size_t i = 0; i < found->grader_count; i++) {
		readers[i] = (struct reader){ arena, &found->graders[i],
					      json_add_object(facts, NULL), .err = err };
		if (read_grader(&readers[i]) < 0) {
			if (err->code != ERR_MISSING)
				return -1;
			lacking = *err;
		}
		for (size_t j = 0; j < i; j++)
			if (json_is(readers[j].fact, "id", json_text(readers[i].fact, "id")))
				return yaml_fail(found->graders[i].node, err,
						 "two graders are named '%s'",
						 json_text(readers[i].fact, "id"));
	}
	*err = lacking;
	if (!lacking.code)
		choose_scored(readers, found->grader_count, facts);
	return lacking.code ? -1 : 0;
}
