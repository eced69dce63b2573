#include "scorer/key/rule.h"

#include <stdlib.h>

#include "core/reply/typography.h"
#include "core/util/text.h"
#include "scorer/reply/ascii.h"

#define MAX_FIELDS 24
#define MAX_PATTERNS 10000 /* in one key */

/* Anywhere but between two letters or digits, so that `%` is a whole word in "total%13". */
#define WORD_EDGE "(?:(?<!\\p{Xan})|(?!\\p{Xan}))"

/* A rule's fields as they stand in the file. */
struct draft {
	const struct yaml *node, *all, *any;
	struct texts match, near, when, anywhere, about, footer;
	const char *number;
};

void rulebook_release(struct rulebook *book)
{
	for (size_t i = 0; i < book->pattern_count; i++)
		pattern_free(book->patterns[i]);
	free(book->patterns);
	free(book->numbers);
	*book = (struct rulebook){ 0 };
}

bool rule_names(const struct rule *rule, struct value value)
{
	for (size_t i = 0; i < rule->part_count; i++)
		if (rule_names(&rule->parts[i], value))
			return true;
	return rule->kind == RULE_NUMBER && value_same(rule->value, value);
}

bool rulebook_names(const struct rulebook *book, struct value value)
{
	for (size_t i = 0; i < book->number_count; i++)
		if (value_same(value, book->numbers[i].value))
			return true;
	return false;
}

struct pattern *rulebook_compile(struct rulebook *book, const char *source, unsigned flags,
				 const struct yaml *node, struct err *err)
{
	struct pattern *pattern;

	if (book->pattern_count == MAX_PATTERNS) {
		yaml_fail(node, err, "a key may hold at most %d patterns", MAX_PATTERNS);
		return NULL;
	}
	pattern = pattern_new(source, flags | PATTERN_CASELESS, err);
	if (!pattern)
		yaml_blame(node, err);
	else
		*PUSH(book->patterns, book->pattern_count) = pattern;
	return pattern;
}

/* Statements have lost their typography, so a pattern must too. Returns whether it holds {n}. */
static bool translate(struct buf *out, const char *source)
{
	bool binds = false, literal = false;

	for (size_t at = 0, len = strlen(source), size; at < len; at += size) {
		uint32_t code;
		const char *plain;

		size = text_char(source + at, len - at, &code);
		plain = typography_plain(code);
		if (code == '\\' && source[at + 1] > 0) {
			literal = source[at + 1] == 'Q' || (literal && source[at + 1] != 'E');
			size = 2;
			buf_add(out, source + at, size);
		} else if (!literal && text_starts(source + at, "{n}")) {
			size = strlen("{n}");
			binds = true;
			/* A unit may follow, unless the pattern looks at what follows itself. */
			buf_addf(out, "(?:%s%s)", RULE_NUMBER_SIGN,
				 text_starts(source + at, "{n}(?!") ? "" : "(?:[a-z]{1,5}\\b)?");
		} else if (plain) {
			buf_addf(out, "%s%s",
				 !literal && (*plain == '*' || *plain == '-') ? "\\" : "", plain);
		} else {
			buf_add(out, source + at, size);
		}
	}
	if (literal)
		buf_adds(out, "\\E");
	return binds;
}

/* In double quotes YAML reads \b as a backspace, and the pattern would never match. */
static int check_source(const struct texts *texts, size_t i, struct err *err)
{
	if (!*texts->v[i])
		return yaml_fail(texts_node(texts, i), err, "'%s' holds an empty pattern",
				 texts->node->name);
	if (strchr(texts->v[i], '\b'))
		return yaml_fail(
			texts_node(texts, i), err,
			"in double quotes \\b is a backspace; put the pattern in single quotes");
	return 0;
}

static int read_pattern(struct rulebook *book, const struct texts *texts, size_t i,
			struct rule *rule, struct err *err)
{
	struct rule_pattern *sought = &rule->patterns[i];
	const struct yaml *node = texts_node(texts, i);
	bool raw = rule->kind == RULE_ANYWHERE || rule->kind == RULE_FOOTER;
	struct buf source = BUF_INIT;

	if (check_source(texts, i, err) < 0)
		return -1;
	sought->source = texts->v[i];
	if (raw)
		buf_adds(&source, sought->source);
	else
		sought->binds = translate(&source, sought->source);
	sought->pattern =
		rulebook_compile(book, source.data, raw ? 0 : PATTERN_MULTILINE, node, err);
	buf_release(&source);
	if (sought->binds && rule->kind != RULE_NUMBER)
		return yaml_fail(node, err,
				 "{n} stands for the rule's 'number', and this rule has none");
	/* Report a bad pattern as the key has it, and not as it was translated. */
	if (!sought->pattern && pattern_test(sought->source, 0, "", 0, err) < 0)
		return yaml_blame(node, err);
	return sought->pattern ? 0 : -1;
}

static int read_patterns(struct rulebook *book, const struct texts *texts, struct rule *rule,
			 struct err *err)
{
	if (!texts->v)
		return 0;
	if (!texts->n)
		return yaml_fail(texts->node, err, "'%s' needs at least one pattern",
				 texts->node->name);
	rule->patterns = arena_alloc(book->arena, texts->n, sizeof(*rule->patterns));
	rule->pattern_count = texts->n;
	for (size_t i = 0; i < texts->n; i++)
		if (read_pattern(book, texts, i, rule, err) < 0)
			return -1;
	return 0;
}

/* Leaves *words as it is if there are none. */
static int read_words(struct rulebook *book, const struct texts *texts, struct pattern **words,
		      struct err *err)
{
	struct buf source = BUF_INIT;
	int rc = 0;

	if (!texts->v)
		return 0;
	if (!texts->n)
		return yaml_fail(texts->node, err, "'%s' needs at least one pattern",
				 texts->node->name);
	buf_adds(&source, WORD_EDGE "(?|");
	for (size_t i = 0; rc == 0 && i < texts->n; i++) {
		rc = check_source(texts, i, err);
		if (rc == 0 && pattern_test(texts->v[i], 0, "", 0, err) < 0)
			rc = yaml_blame(texts_node(texts, i), err);
		buf_adds(&source, i ? "|(?:" : "(?:");
		if (translate(&source, texts->v[i]) && rc == 0)
			rc = yaml_fail(texts_node(texts, i), err,
				       "{n} belongs in 'match', not in '%s'", texts->node->name);
		buf_addc(&source, ')');
	}
	buf_adds(&source, ")" WORD_EDGE);
	*words = rc == 0 ? rulebook_compile(book, source.data, 0, texts->node, err) : NULL;
	buf_release(&source);
	return *words ? 0 : -1;
}

static int read_value(const struct draft *draft, struct rule *rule, struct err *err)
{
	struct source_map plain = SOURCE_MAP_INIT;
	bool is_number;

	source_map_copy_plain(&plain, draft->number, 0, strlen(draft->number));
	is_number = value_parse(plain.text.data, &rule->value);
	source_map_release(&plain);
	if (!is_number)
		return yaml_fail(
			yaml_get(draft->node, "number"), err,
			"'number' must be one number of at most 64 bits, such as 7, -40, 1.5 or "
			"0x6b, not '%.80s'; use 'match' for anything else",
			draft->number);
	return 0;
}

static int read_draft(struct rulebook *book, const struct yaml *node, const char *what,
		      const struct field *others, struct draft *draft, struct err *err)
{
	struct field fields[MAX_FIELDS] = {
		{ "match", FIELD_TEXTS, &draft->match },
		{ "number", FIELD_TEXT, &draft->number },
		{ "near", FIELD_TEXTS, &draft->near },
		{ "when", FIELD_TEXTS, &draft->when },
		{ "all", FIELD_LIST, &draft->all },
		{ "any", FIELD_LIST, &draft->any },
		{ "anywhere", FIELD_TEXTS, &draft->anywhere },
		{ "about", FIELD_TEXTS, &draft->about },
		{ "footer", FIELD_TEXTS, &draft->footer },
	};
	struct field *next = fields;

	while (next->name)
		next++;
	while (others && others->name)
		*next++ = *others++;
	*draft = (struct draft){ node };
	return yaml_fields(book->arena, node, what, fields, err);
}

static int choose_kind(const struct draft *draft, enum role role, struct rule *rule,
		       struct err *err)
{
	const bool given[] = {
		[RULE_MATCH] = draft->match.v && !draft->number,
		[RULE_NUMBER] = draft->number,
		[RULE_ALL] = draft->all,
		[RULE_ANY] = draft->any,
		[RULE_ANYWHERE] = draft->anywhere.v,
		[RULE_ABOUT] = draft->about.v,
		[RULE_FOOTER] = draft->footer.v,
	};
	size_t count = 0;

	for (size_t kind = 0; kind < COUNT(given); kind++) {
		if (given[kind]) {
			rule->kind = kind;
			count++;
		}
	}
	if (!count)
		return yaml_fail(draft->node, err, "a rule is missing: give %s",
				 role == ROLE_UNKNOWN ? "'about'"
						      : "'match', 'number', 'all' or 'any'");
	if (count > 1)
		return yaml_fail(
			draft->node, err,
			"there is more than one rule here; list them under 'all' or 'any'");
	if (rule->kind >= RULE_ABOUT && role != ROLE_UNKNOWN)
		return yaml_fail(draft->node, err, "'about' and 'footer' are only for unknowns");
	if (rule->kind >= RULE_ANYWHERE && (draft->near.v || draft->when.v))
		return yaml_fail(draft->near.v ? draft->near.node : draft->when.node, err,
				 "'%s' goes with 'match' or 'number'",
				 draft->near.v ? "near" : "when");
	return 0;
}

static const struct texts *patterns_of(const struct draft *draft)
{
	if (draft->anywhere.v)
		return &draft->anywhere;
	if (draft->about.v)
		return &draft->about;
	return draft->footer.v ? &draft->footer : &draft->match;
}

static int build(struct rulebook *book, const struct draft *draft, enum role role,
		 struct rule *rule, struct err *err)
{
	const struct yaml *parts = draft->all ? draft->all : draft->any;

	if (choose_kind(draft, role, rule, err) < 0 ||
	    read_words(book, &draft->near, &rule->near, err) < 0 ||
	    read_words(book, &draft->when, &rule->when, err) < 0 ||
	    (draft->number && read_value(draft, rule, err) < 0))
		return -1;
	/* With nothing else to tell one number from another, the case is the subject. */
	if (!parts && !rule->near && !draft->match.v) {
		rule->near = rule->when;
		rule->when = NULL;
	}
	if (!parts && read_patterns(book, patterns_of(draft), rule, err) < 0)
		return -1;
	if (rule->kind == RULE_NUMBER)
		*PUSH(book->numbers, book->number_count) = *rule;
	if (!parts)
		return 0;
	if (!parts->count)
		return yaml_fail(parts, err, "'%s' needs at least one rule", parts->name);
	rule->parts = arena_alloc(book->arena, parts->count, sizeof(*rule->parts));
	rule->part_count = parts->count;
	for (size_t i = 0; i < parts->count; i++) {
		struct draft part;

		rule->parts[i].near = rule->near; /* unless it has its own */
		rule->parts[i].when = rule->when;
		if (read_draft(book, &parts->items[i], "a rule", NULL, &part, err) < 0 ||
		    build(book, &part, role, &rule->parts[i], err) < 0)
			return -1;
	}
	return 0;
}

int rule_read(struct rulebook *book, const struct yaml *node, enum role role,
	      const struct field *others, struct rule *rule, struct err *err)
{
	static const char *const whats[] = { "a fact", "an overclaim", "an unknown" };
	struct draft draft;

	if (read_draft(book, node, whats[role], others, &draft, err) < 0)
		return -1;
	return build(book, &draft, role, rule, err);
}
