#include "report/template/filters.h"

#include <math.h>

#include "core/util/clock.h"
#include "core/util/strvec.h"
#include "core/util/text.h"
#include "report/stats/stats.h"
#include "report/template/value.h"

#define MAX_RANGES 24
#define END_OF_YEAR_9999 253402300800.0
#define COLLECTION (cJSON_Array | cJSON_Object)

struct call {
	const cJSON *value, *argument;
	double number;    /* of the value */
	int decimals;     /* the argument, if it is a number */
	const char *word; /* the argument, if it is a text */
	struct buf *out;
};

void filter_add_number(struct buf *out, double number)
{
	buf_addf(out, number == floor(number) ? "%.0f" : "%.6g", number + 0.0);
}

static void add_fixed(struct buf *out, double number, int decimals, const char *plus)
{
	bool shows = fabs(number) * pow(10, decimals) > 0.5;

	if (shows)
		buf_adds(out, number < 0 ? "−" : plus);
	buf_addf(out, "%.*f", decimals, fabs(number));
}

static void fixed(const struct call *call)
{
	add_fixed(call->out, call->number, call->decimals, "");
}

static void digits(const struct call *call)
{
	add_fixed(call->out, call->number, stats_decimals(call->number, call->decimals), "");
}

/* It shows more decimals where rounding would turn "nearly all" into all, or "a few" into none. */
static void percent(const struct call *call)
{
	double share = call->number * 100, to_end = fmin(fabs(share), fabs(100 - share));
	int decimals = call->decimals;

	while (to_end > 1e-6 && to_end * pow(10, decimals) <= 0.5)
		decimals++;
	add_fixed(call->out, share, decimals, "");
	buf_addc(call->out, '%');
}

static void points(const struct call *call)
{
	add_fixed(call->out, call->number * 100, call->decimals, "+");
}

static void usd(const struct call *call)
{
	double size = fabs(call->number);
	int decimals = 2;

	if (size > 0 && size < 1)
		decimals = size < 0.01 ? 5 : 3;
	buf_addc(call->out, '$');
	add_fixed(call->out, call->number, decimals, "");
}

static void p_value(const struct call *call)
{
	if (call->number < 0.001)
		buf_adds(call->out, "< 0.001");
	else
		buf_addf(call->out, "%.*f", call->number < 0.1 ? 3 : 2, call->number);
}

static void date(const struct call *call)
{
	bool is_time = call->number >= 0 && call->number < END_OF_YEAR_9999;

	buf_addf(call->out, "%.10s", is_time ? clock_utc(call->number).text : "no date");
}

static void plural(const struct call *call)
{
	filter_add_number(call->out, call->number);
	buf_addf(call->out, " %s%s", call->word, call->number == 1 ? "" : "s");
}

static void sentence(const struct call *call)
{
	buf_adds(call->out, call->value->valuestring);
	buf_trim(call->out);
	if (call->out->len && !strchr(".!?", call->out->data[call->out->len - 1]))
		buf_addc(call->out, '.');
}

static void list(const struct call *call)
{
	const cJSON *item;

	cJSON_ArrayForEach (item, call->value) {
		const cJSON *shown = call->word ? json_get(item, call->word) : item;

		buf_separate(call->out, item->next ? ", " : " and ");
		if (shown && cJSON_IsNumber(shown))
			filter_add_number(call->out, shown->valuedouble);
		else if (shown && cJSON_IsString(shown))
			buf_adds(call->out, shown->valuestring);
		else
			buf_adds(call->out, item->string ? item->string : "unknown");
	}
}

static double id_of(const struct call *call, const cJSON *item)
{
	return call->word ? json_number(item, call->word) : item->valuedouble;
}

/* Rising whole numbers, as "1–45, 47". */
static void add_ranges(const struct call *call, size_t most, const char *comma, const char *dash)
{
	const cJSON *item = call->value->child;
	size_t rest = 0;

	for (size_t shown = 0; item && shown < most; item = item->next, shown++) {
		double first = id_of(call, item);

		while (item->next && id_of(call, item->next) == id_of(call, item) + 1)
			item = item->next;
		buf_separate(call->out, comma);
		buf_addf(call->out, "%.0f", first);
		if (id_of(call, item) > first)
			buf_addf(call->out, "%s%.0f", dash, id_of(call, item));
	}
	for (; item; item = item->next)
		rest++;
	if (rest)
		buf_addf(call->out, " and %zu more", rest);
}

static void ranges(const struct call *call)
{
	add_ranges(call, MAX_RANGES, ", ", "–");
}

static void address(const struct call *call)
{
	add_ranges(call, SIZE_MAX, ",", "-");
}

static double count(const struct call *call)
{
	return cJSON_GetArraySize(call->value);
}

/* A member named by a path such as "seconds.total". */
static double number_at(const cJSON *object, const char *path)
{
	for (const char *dot = strchr(path, '.'); dot; dot = strchr(path, '.')) {
		char *name = xmemdup(path, (size_t)(dot - path));

		object = json_get(object, name);
		free(name);
		path = dot + 1;
	}
	return json_number(object, path);
}

static double over(const struct call *call)
{
	return call->number / call->argument->valuedouble;
}

static double down(const struct call *call)
{
	return stats_round_down(call->number, call->decimals);
}

static double up(const struct call *call)
{
	return stats_round_up(call->number, call->decimals);
}

static double sum(const struct call *call)
{
	const cJSON *item;
	double total = 0;

	cJSON_ArrayForEach (item, call->value) {
		double part = number_at(item, call->word);

		total += isnan(part) ? 0 : part;
	}
	return total;
}

/* Of two lists of rising numbers, how many are in both. */
static double shared(const struct call *call)
{
	const cJSON *other = call->argument->child, *item;
	double found = 0;

	cJSON_ArrayForEach (item, call->value) {
		while (other && other->valuedouble < item->valuedouble)
			other = other->next;
		if (other && other->valuedouble == item->valuedouble)
			found++;
	}
	return found;
}

static double has(const struct call *call)
{
	return json_get(call->value, call->word) ? 1 : 0;
}

static const struct filter {
	const char *name;
	int takes, argument; /* cJSON's types */
	bool needs_argument;
	void (*write)(const struct call *call);
	double (*compute)(const struct call *call);
} filters[] = {
	{ "fixed", cJSON_Number, cJSON_Number, false, fixed },
	{ "digits", cJSON_Number, cJSON_Number, false, digits },
	{ "percent", cJSON_Number, cJSON_Number, false, percent },
	{ "points", cJSON_Number, cJSON_Number, false, points },
	{ "usd", cJSON_Number, 0, false, usd },
	{ "p", cJSON_Number, 0, false, p_value },
	{ "date", cJSON_Number, 0, false, date },
	{ "plural", cJSON_Number, cJSON_String, true, plural },
	{ "sentence", cJSON_String, 0, false, sentence },
	{ "list", COLLECTION, cJSON_String, false, list },
	{ "ranges", cJSON_Array, cJSON_String, false, ranges },
	{ "address", cJSON_Array, cJSON_String, false, address },
	{ "over", cJSON_Number, cJSON_Number, true, NULL, over },
	{ "down", cJSON_Number, cJSON_Number, false, NULL, down },
	{ "up", cJSON_Number, cJSON_Number, false, NULL, up },
	{ "count", COLLECTION, 0, false, NULL, count },
	{ "sum", COLLECTION, cJSON_String, true, NULL, sum },
	{ "shared", cJSON_Array, cJSON_Array, true, NULL, shared },
	{ "has", cJSON_Object, cJSON_String, true, NULL, has },
};

static const struct filter *find_filter(const char *name, struct err *err)
{
	const char *names[COUNT(filters) + 1] = { 0 };

	for (size_t i = 0; i < COUNT(filters); i++) {
		if (text_same(filters[i].name, name))
			return &filters[i];
		names[i] = filters[i].name;
	}
	(void)err_set(err, ERR_INPUT, "unknown filter '%s'; the nearest is '%s'", name,
		      text_nearest(name, names));
	return NULL;
}

static const char *kind_name(int types)
{
	switch (types) {
	case cJSON_Number:
		return "a number";
	case cJSON_String:
		return "a text";
	case cJSON_Array:
		return "a list";
	case cJSON_Object:
		return "a mapping";
	default:
		return "a list or a mapping";
	}
}

/* A number in the brackets is a count of decimals wherever it may be left out. */
static bool takes_decimals(const struct filter *filter)
{
	return filter->argument == cJSON_Number && !filter->needs_argument;
}

static int check_call(const struct filter *filter, const cJSON *value, const cJSON *argument,
		      struct err *err)
{
	if (!(value->type & filter->takes))
		return err_set(err, ERR_INPUT, "the filter '%s' takes %s", filter->name,
			       kind_name(filter->takes));
	if (argument && !filter->argument)
		return err_set(err, ERR_INPUT, "the filter '%s' has no argument", filter->name);
	if (argument ? !(argument->type & filter->argument) : filter->needs_argument)
		return err_set(err, ERR_INPUT, "the filter '%s' needs %s in its brackets",
			       filter->name, kind_name(filter->argument));
	if (takes_decimals(filter) && argument &&
	    (argument->valuedouble < 0 || argument->valuedouble > 9))
		return err_set(err, ERR_INPUT, "the filter '%s' shows from 0 to 9 decimals",
			       filter->name);
	return 0;
}

const cJSON *filter_apply(struct arena *arena, const char *name, const cJSON *value,
			  const cJSON *argument, struct err *err)
{
	const struct filter *filter = find_filter(name, err);
	struct buf text = BUF_INIT;
	struct call call = {
		.value = value, .argument = argument, .number = value->valuedouble, .out = &text
	};

	if (!filter)
		return NULL;
	if (cJSON_IsNull(value))
		return value;
	if (check_call(filter, value, argument, err) < 0)
		return NULL;
	if (argument) {
		call.decimals = takes_decimals(filter) ? (int)argument->valuedouble : 0;
		call.word = argument->valuestring;
	}
	if (filter->compute)
		return value_number(arena, filter->compute(&call));
	filter->write(&call);
	return value_text(arena, arena_take(arena, buf_detach(&text)));
}
