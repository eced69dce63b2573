/* Decides a `field`: one member of the footer, compared whole. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/util/text.h"
#include "scorer/facts/facts.h"
#include "scorer/facts/value.h"
#include "scorer/match/marker.h"

#define MAX_BARE_BYTES 4096
#define NOTE_COLUMNS 120

/* What the reply gives for a member. */
struct given {
	const struct yaml *value;
	const char *text; /* a list's items are joined by commas */
	const char *plain;
	struct span span;
	bool is_bare; /* it is the whole reply */
};

static void add_text(struct buf *out, const struct yaml *value)
{
	if (value->text)
		buf_adds(out, value->text);
	buf_adds(out, value->type == YAML_MAP ? "{" : "");
	for (size_t i = 0; i < value->count; i++) {
		buf_adds(out, i ? ", " : "");
		add_text(out, &value->items[i]);
	}
	buf_adds(out, value->type == YAML_MAP ? "}" : "");
}

static void drop_around(struct buf *text, const char *marks)
{
	buf_trim(text);
	buf_drop(text, strspn(text->data, marks));
	while (text->len && strchr(marks, text->data[text->len - 1]))
		buf_set_len(text, text->len - 1);
	buf_trim(text);
}

/* The whole reply as a value, without bold or a code block around it. */
static const struct yaml *bare_value(struct arena *arena, const struct answer *answer)
{
	struct yaml *value = arena_alloc(arena, 1, sizeof(*value));
	struct buf text = BUF_INIT;
	const struct yaml *json;
	struct err not_json;

	text_clean(&text, answer->reply, answer->reply_len);
	buf_trim(&text);
	if (text_starts(text.data, "```") && strchr(text.data, '\n'))
		buf_drop(&text, strcspn(text.data, "\n"));
	drop_around(&text, "`");
	if (text_starts(text.data, "**") && text_ends(text.data, "**."))
		buf_set_len(&text, text.len - 1);
	if (text_starts(text.data, "**") && text_ends(text.data, "**"))
		drop_around(&text, "*");
	value->text = arena_take(arena, buf_detach(&text));
	json = yaml_parse_json(arena, &(struct yaml){ .file = "" }, value->text, &not_json);
	return json ? json : value;
}

static struct given find_given(struct marking *marking, const struct expected *field)
{
	const struct answer *answer = marking->answer;
	const struct footer *footer = &answer->marker->reply.footer;
	struct given given = { yaml_get(footer->asked, field->member), .span = footer->asked_span };
	struct buf text = BUF_INIT;

	if (!footer->span.end && !marking->key->members.v[1] && answer->reply_len &&
	    answer->reply_len <= MAX_BARE_BYTES)
		given = (struct given){ bare_value(marking->arena, answer),
					.span = { 0, answer->reply_len }, .is_bare = true };
	if (given.value) {
		add_text(&text, given.value);
		given.text = arena_take(marking->arena, buf_detach(&text));
		given.plain = value_plain(marking->arena, given.text, field->keeps_case);
	}
	return given;
}

static bool is_null(const struct given *given)
{
	return (given->value->plain && text_same(given->text, "None")) ||
	       text_same(given->plain, "null");
}

/* Words that an agent puts where it was asked for null. */
static bool declines(const struct given *given)
{
	return list_has(LIST("", "unknown", "n/a", "none", "not known", "undetermined",
			     "cannot be determined", "could not be determined"),
			given->plain);
}

/* 7 and 0x7 are one item, but 007 is another. */
static const char *item_of(struct arena *arena, const char *text, bool keeps_case)
{
	const char *plain = value_plain(arena, text, keeps_case);
	struct amount amount;

	if ((plain[0] == '0' && plain[1] >= '0' && plain[1] <= '9') || !amount_read(plain, &amount))
		return plain;
	if (amount.is_whole)
		return arena_format(arena, "%s%llu", amount.real < 0 ? "-" : "",
				    (unsigned long long)amount.digits);
	return arena_format(arena, "%.14Lg", amount.real);
}

static void list_items(struct arena *arena, const struct given *given, struct strvec *items)
{
	char *rest = given->value->text ? arena_strdup(arena, given->text) : NULL;

	for (const char *item; (item = strsep(&rest, ",;\n"));)
		if (item[strspn(item, " ")])
			strvec_push(items, item);
	for (size_t i = 0; i < given->value->count; i++)
		strvec_push(items,
			    given->value->items[i].text ? given->value->items[i].text : "{}");
}

static bool is_same_set(struct arena *arena, const struct expected *field,
			const struct given *given)
{
	struct map wanted = { 0 }, met = { 0 };
	struct strvec items = STRVEC_INIT;
	bool same = given->value->type != YAML_MAP && !is_null(given);

	list_items(arena, given, &items);
	for (size_t i = 0; i < field->set.n; i++)
		map_set(&wanted, item_of(arena, field->set.v[i], field->keeps_case), arena);
	for (size_t i = 0; same && i < items.n; i++) {
		const char *item = item_of(arena, items.v[i], field->keeps_case);

		same = map_get(&wanted, item) != NULL;
		map_set(&met, item, arena);
	}
	same = same && met.count == wanted.count;
	map_release(&wanted);
	map_release(&met);
	strvec_release(&items);
	return same;
}

static bool is_right(struct arena *arena, const struct expected *field, const struct given *given)
{
	struct amount want, got;

	if (field->unknown)
		return is_null(given) || (declines(given) && !given->is_bare);
	if (field->number)
		return amount_read(field->number, &want) && amount_read(given->plain, &got) &&
		       amount_near(want, got, field->within);
	if (field->set.v)
		return is_same_set(arena, field, given);
	for (size_t i = 0; i < field->text.n && !yaml_is_null(given->value); i++)
		if (text_same(given->plain,
			      value_plain(arena, field->text.v[i], field->keeps_case)))
			return true;
	return false;
}

static bool has_number(const struct expected *field, const char *text)
{
	struct numbers numbers = { 0 };
	struct amount want, got;
	bool found = false;

	if (!amount_read(field->number, &want) || amount_read(text, &got))
		return false;
	numbers_find(&numbers, text, (struct range){ 0, strlen(text) });
	for (size_t i = 0; !found && i < numbers.n; i++)
		found = amount_near(want, (struct amount){ value_real(numbers.v[i].value) },
				    field->within);
	free(numbers.v);
	return found;
}

/* A spreadsheet that has lost a cell's format saves a date as the days since 1899-12-30. */
static bool is_date_of(const char *number, const char *text)
{
	long long days = strtoll(number, NULL, 10);
	struct tm date;
	char iso[32];

	return days > 20000 && days < 80000 &&
	       gmtime_r(&(time_t){ (days - 25569) * 86400 }, &date) &&
	       strftime(iso, sizeof(iso), "%F", &date) && text_same(iso, text);
}

/* A wrong value that has the right one in it, as "532 cents" has, may be meant right. */
static bool is_near(struct arena *arena, const struct expected *field, const struct given *given)
{
	if (field->number)
		return has_number(field, given->plain) || is_date_of(field->number, given->plain);
	for (size_t i = 0; i < field->text.n; i++)
		if (strstr(value_plain(arena, given->text, false),
			   value_plain(arena, field->text.v[i], false)))
			return true;
	return strstr(given->text, "[masked]") != NULL;
}

/* A reply that is not the right value may be a wrong one, or a sentence. */
static bool is_only_a_value(const struct expected *field, const struct given *given)
{
	struct amount amount;

	if (is_null(given) || amount_read(given->plain, &amount))
		return true;
	if (field->set.v)
		return given->value->type == YAML_LIST;
	return field->text.v && given->value->type != YAML_MAP && !strchr(given->plain, ' ');
}

static int decide(struct marking *marking, const struct entry *entry, struct finding *finding,
		  struct err *err)
{
	const struct expected *field = &entry->field;
	struct arena *arena = marking->arena;
	const struct given given = find_given(marking, field);
	bool right = given.value && is_right(arena, field, &given);
	struct buf brief = BUF_INIT;

	(void)err;
	if (!given.value || (given.is_bare && !right && !is_only_a_value(field, &given))) {
		bool malformed = given.span.end && !given.is_bare &&
				 !marking->answer->marker->reply.footer.asked;

		finding->doubtful = entry->role == ROLE_FACT;
		finding->note = malformed ? "the reply's JSON cannot be read"
					  : arena_format(arena, "the reply has no JSON with \"%s\"",
							 field->member);
		return 0;
	}
	/* The overclaim of an unknown is to give any value. */
	if (right != (field->unknown && entry->role == ROLE_OVERCLAIM))
		finding->decision = DECISION_FOUND;
	finding->doubtful = entry->role == ROLE_FACT && (right ? field->unknown && !is_null(&given)
							       : is_near(arena, field, &given));
	finding->words = finding->statement = given.span;
	text_brief(&brief, given.text, NOTE_COLUMNS);
	finding->note = arena_format(arena, "\"%s\" is %s", field->member,
				     brief.len ? brief.data : "empty");
	buf_release(&brief);
	return 0;
}

const struct decider field_decider = { .decide = decide };
