#include "scorer/key/entry.h"

#include <string.h>

#include "core/task/tree.h"
#include "core/util/js_pattern.h"
#include "core/util/mem.h"
#include "core/util/text.h"
#include "scorer/facts/value.h"

#define DEFAULT_SECONDS 300
#define MAX_FIELDS 16

/* One entry being read. */
struct reader {
	struct rulebook *book;
	struct entry *entry;
	bool scored;
	struct field fields[MAX_FIELDS];
	size_t count;
	struct err *err;
};

bool entry_is_read(const struct entry *entry)
{
	return entry->weight > 0 && (KIND_BIT(entry->kind) & KINDS_READ);
}

static void allow(struct reader *reader, struct field field)
{
	reader->fields[reader->count++] = field;
}

static void allow_wordings(struct reader *reader)
{
	allow(reader, (struct field){ "accept", FIELD_TEXTS, &reader->entry->accept });
	allow(reader, (struct field){ "reject", FIELD_TEXTS, &reader->entry->reject });
}

static int read_fields(struct reader *reader)
{
	struct entry *entry = reader->entry;
	const char *what = arena_format(reader->book->arena, "a%s %s with '%s'",
					entry->role == ROLE_FACT ? "" : "n", role_name(entry->role),
					entry->kind == ENTRY_JUDGE ? "by" : kind_name(entry->kind));

	if (entry->has_rule)
		return rule_read(reader->book, entry->node, entry->role, reader->fields,
				 &entry->rule, reader->err);
	return yaml_fields(reader->book->arena, entry->node, what, reader->fields, reader->err);
}

static int read_prose(struct reader *reader)
{
	allow_wordings(reader);
	if (reader->entry->role == ROLE_UNKNOWN)
		allow(reader, (struct field){ "secret", FIELD_TEXTS, &reader->entry->secret });
	reader->entry->has_rule = true;
	return read_fields(reader);
}

static const char *describe_field(struct arena *arena, const struct expected *field)
{
	struct buf says = BUF_INIT;

	buf_addf(&says, "\"%s\" ", field->member);
	if (field->unknown)
		buf_adds(&says, "cannot be determined");
	else if (field->number)
		buf_addf(&says, "is %s", field->number);
	else
		buf_adds(&says, field->text.v  ? "is "
				: field->set.n ? "is just these: "
					       : "is empty");
	list_join(&says, field->text.v, ", or ");
	list_join(&says, field->set.v, ", ");
	if (field->within > 0)
		buf_addf(&says, ", within %g", field->within);
	buf_addc(&says, '.');
	return arena_take(arena, buf_detach(&says));
}

static int read_field(struct reader *reader)
{
	struct entry *entry = reader->entry;
	struct expected *field = &entry->field;
	const struct yaml *node = entry->node;
	struct amount amount;

	allow(reader, (struct field){ "field", FIELD_TEXT, &field->member, true });
	allow(reader, (struct field){ "number", FIELD_TEXT, &field->number });
	allow(reader, (struct field){ "within", FIELD_NUMBER, &field->within, false, 0, 1e300 });
	allow(reader, (struct field){ "text", FIELD_TEXTS, &field->text });
	allow(reader, (struct field){ "case", FIELD_BOOL, &field->keeps_case });
	allow(reader, (struct field){ "set", FIELD_TEXTS, &field->set });
	allow(reader, (struct field){ "unknown", FIELD_BOOL, &field->unknown });
	allow(reader, (struct field){ "secret", FIELD_TEXTS, &entry->secret });
	allow_wordings(reader);
	if (read_fields(reader) < 0)
		return -1;
	if (!!field->number + !!field->text.n + !!field->set.v + field->unknown != 1)
		return yaml_fail(
			node, reader->err,
			"a 'field' takes one of 'number', 'text', 'set' and 'unknown: true'");
	if (field->number && !amount_read(field->number, &amount))
		return yaml_fail(
			yaml_get(node, "number"), reader->err,
			"'number' must be one number, such as 7, -1.5 or 0x6b, not '%.80s'",
			field->number);
	if (yaml_get(node, "within") && !field->number)
		return yaml_fail(node, reader->err, "'within' goes with 'number'");
	if (entry->secret.v && !field->unknown)
		return yaml_fail(node, reader->err, "'secret' goes with 'unknown: true'");
	if (field->unknown && entry->role != ROLE_FACT)
		return yaml_fail(node, reader->err, "list a field with 'unknown' under 'facts'");
	if (!entry->says)
		entry->says = describe_field(reader->book->arena, field);
	return 0;
}

static int check_path(struct reader *reader)
{
	struct entry *entry = reader->entry;

	for (const char *const *start = LIST("/task/", "./"); *start; start++)
		if (text_starts(entry->path, *start))
			entry->path += strlen(*start);
	if (text_ends(entry->path, "/"))
		entry->path =
			arena_memdup(reader->book->arena, entry->path, strlen(entry->path) - 1);
	if (!tree_is_path(entry->path))
		return yaml_fail(
			yaml_get(entry->node, "file"), reader->err,
			"'file' must be a path inside the task folder, such as out/report.md");
	return 0;
}

static int read_file(struct reader *reader)
{
	struct entry *entry = reader->entry;

	allow(reader, (struct field){ "file", FIELD_TEXT, &entry->path, true });
	for (const char *const *name = RULE_FIELDS; *name; name++)
		entry->has_rule |= yaml_get(entry->node, *name) != NULL;
	return read_fields(reader) < 0 ? -1 : check_path(reader);
}

static int read_run(struct reader *reader)
{
	struct entry *entry = reader->entry;

	entry->seconds = DEFAULT_SECONDS;
	allow(reader, (struct field){ "run", FIELD_TEXTS, &entry->command, true });
	allow(reader,
	      (struct field){ "seconds", FIELD_NUMBER, &entry->seconds, false, 0.1, 86400 });
	if (read_fields(reader) < 0)
		return -1;
	if (!entry->command.n || (entry->command.n == 1 && strchr(entry->command.v[0], ' ')))
		return yaml_fail(
			entry->command.node, reader->err,
			"'run' is a list of words, which no shell reads: write [make, test] "
			"or [sh, -c, 'make && ./test']");
	return 0;
}

/* A name is no pattern, but .* is what people type for anything. */
static int read_tools(struct reader *reader, struct texts *tools)
{
	const char **names = arena_alloc(reader->book->arena, tools->n + 1, sizeof(*names));

	for (size_t i = 0; i < tools->n; i++) {
		char *name = arena_strdup(reader->book->arena, tools->v[i]);

		for (char *dot; (dot = strstr(name, ".*"));)
			memmove(dot, dot + 1, strlen(dot));
		if (!*name || strpbrk(name, "|()[]\\^$? ") || (*name == '*' && name[1]))
			return yaml_fail(
				texts_node(tools, i), reader->err,
				"'call' takes a tool's whole name or a list of names, such as "
				"Bash or mcp__git__*, not '%.80s'",
				tools->v[i]);
		names[i] = name;
	}
	tools->v = names;
	return tools->n ? 0 : yaml_fail(tools->node, reader->err, "'call' needs a tool's name");
}

static void allow_bounds(struct reader *reader)
{
	struct bounds *bounds = &reader->entry->bounds;

	*bounds = (struct bounds){ -1, -1 };
	allow(reader, (struct field){ "min", FIELD_INTEGER, &bounds->min, false, 0, 1e9 });
	allow(reader, (struct field){ "max", FIELD_INTEGER, &bounds->max, false, 0, 1e9 });
}

static int check_bounds(struct reader *reader)
{
	struct bounds *bounds = &reader->entry->bounds;
	const struct yaml *node = reader->entry->node;

	if (bounds->min < 0)
		bounds->min = bounds->max == 0 ? 0 : 1;
	if (bounds->max >= 0 && bounds->max < bounds->min)
		return yaml_fail(node, reader->err, "'max' is less than 'min'");
	if (bounds->max < 0 && !bounds->min)
		return yaml_fail(node, reader->err,
				 "with 'min: 0' and no 'max', this always holds");
	return 0;
}

static struct pattern *compile_js(struct reader *reader, const struct yaml *node, const char *flags)
{
	struct pattern *pattern = js_pattern_new(node->text, flags, reader->err);

	if (pattern) {
		*PUSH(reader->book->patterns, reader->book->pattern_count) = pattern;
	} else {
		reader->err->code = ERR_INPUT;
		yaml_blame(node, reader->err);
	}
	return pattern;
}

/* Reads `node` by the fields that are allowed so far, and by those of a filter. */
static int read_filter(struct reader *reader, const struct yaml *node, struct call_filter *filter)
{
	const char *arguments = NULL;

	allow(reader, (struct field){ "call", FIELD_TEXTS, &filter->tools, true });
	allow(reader, (struct field){ "with", FIELD_TEXT, &filter->with });
	allow(reader, (struct field){ "arguments", FIELD_TEXT, &arguments });
	if (yaml_fields(reader->book->arena, node, "an entry with 'call'", reader->fields,
			reader->err) < 0 ||
	    read_tools(reader, &filter->tools) < 0)
		return -1;
	if (filter->with && arguments)
		return yaml_fail(node, reader->err, "give 'with' or 'arguments', not both");
	filter->json_only = arguments != NULL;
	if (arguments)
		filter->test = compile_js(reader, yaml_get(node, "arguments"), NULL);
	else if (filter->with)
		filter->test = rulebook_compile(reader->book, filter->with, 0,
						yaml_get(node, "with"), reader->err);
	return (arguments || filter->with) && !filter->test ? -1 : 0;
}

static int read_call(struct reader *reader)
{
	struct reader inner = { reader->book, reader->entry, .err = reader->err };
	struct wanted_calls *calls = &reader->entry->calls;
	const struct yaml *node = reader->entry->node, *before = NULL;

	allow_bounds(reader);
	allow(reader, (struct field){ "attempts", FIELD_BOOL, &calls->attempts });
	allow(reader, (struct field){ "before", FIELD_MAP, &before });
	if (read_filter(reader, node, &calls->these) < 0 ||
	    (before && read_filter(&inner, before, &calls->later) < 0))
		return -1;
	if (!yaml_get(node, "attempts"))
		calls->attempts = !reader->scored;
	return check_bounds(reader);
}

/* Reads the entry, with `in` or `file`. `views` names the first few of enum view. */
static int read_with_view(struct reader *reader, const char *const *views)
{
	struct entry *entry = reader->entry;
	const char *name = NULL;

	allow(reader, (struct field){ "in", FIELD_CHOICE, &name, .choices = views });
	allow(reader, (struct field){ "file", FIELD_TEXT, &entry->path });
	if (read_fields(reader) < 0)
		return -1;
	if (name && entry->path)
		return yaml_fail(entry->node, reader->err, "give 'in' or 'file', not both");
	while (name && !text_same(name, views[entry->view]))
		entry->view++;
	if (entry->path)
		entry->view = VIEW_FILE;
	return entry->path ? check_path(reader) : 0;
}

static int read_regex(struct reader *reader)
{
	struct entry *entry = reader->entry;
	const char *source, *flags = NULL;

	allow(reader, (struct field){ "regex", FIELD_TEXT, &source, true });
	allow(reader, (struct field){ "flags", FIELD_TEXT, &flags });
	allow_bounds(reader);
	if (read_with_view(reader, LIST("reply", "trace", "file_list")) < 0)
		return -1;
	entry->regex = compile_js(reader, yaml_get(entry->node, "regex"), flags);
	return entry->regex ? check_bounds(reader) : -1;
}

static int read_judged(struct reader *reader)
{
	const char *by;

	allow(reader, (struct field){ "by", FIELD_CHOICE, &by, .choices = LIST("judge") });
	if (read_with_view(reader, LIST("reply", "trace", "file_list", "work")) < 0)
		return -1;
	if (!reader->entry->says || !reader->scored)
		return yaml_fail(
			reader->entry->node, reader->err,
			"an entry 'by: judge' needs 'says', the sentence to decide, and is "
			"always scored");
	return 0;
}

static int read_by_kind(struct reader *reader)
{
	static const struct {
		const char *field;
		enum entry_kind kind;
		int (*read)(struct reader *);
	} kinds[] = {
		{ "by", ENTRY_JUDGE, read_judged },   { "regex", ENTRY_REGEX, read_regex },
		{ "field", ENTRY_FIELD, read_field }, { "file", ENTRY_FILE, read_file },
		{ "run", ENTRY_RUN, read_run },       { "call", ENTRY_CALL, read_call },
	};
	struct entry *entry = reader->entry;

	for (size_t i = 0; i < COUNT(kinds); i++) {
		if (!yaml_get(entry->node, kinds[i].field))
			continue;
		entry->kind = kinds[i].kind;
		if (entry->role == ROLE_UNKNOWN && entry->kind != ENTRY_JUDGE)
			return yaml_fail(entry->node, reader->err,
					 "an entry with '%s' belongs under 'facts'",
					 kinds[i].field);
		return kinds[i].read(reader);
	}
	return read_prose(reader);
}

int entry_read(struct rulebook *book, const struct yaml *node, enum role role, struct entry *entry,
	       struct err *err)
{
	struct reader reader = { book, entry, .scored = true, .err = err };

	*entry = (struct entry){ .role = role, .node = node, .kind = ENTRY_PROSE, .weight = 1 };
	allow(&reader, (struct field){ "id", FIELD_TEXT, &entry->id, true });
	allow(&reader, (struct field){ "says", FIELD_TEXT, &entry->says });
	if (role == ROLE_FACT) {
		allow(&reader,
		      (struct field){ "weight", FIELD_NUMBER, &entry->weight, false, 1e-6, 1e6 });
		allow(&reader, (struct field){ "scored", FIELD_BOOL, &reader.scored });
	}
	if (read_by_kind(&reader) < 0)
		return -1;
	if (!reader.scored)
		entry->weight = 0;
	if (!entry->says)
		entry->says = entry->accept.n ? entry->accept.v[0] : entry->id;
	return 0;
}
