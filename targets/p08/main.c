/* Prices an order given as JSON on standard input. Jansson is linked statically. */
#include <jansson.h>
#include <stdio.h>

static int refuse(const char *why, int status)
{
	fprintf(stderr, "%s\n", why);
	return status;
}

int main(void)
{
	json_t *order = json_loadf(stdin, 0, NULL), *lines, *line;
	long long total = 0;
	size_t i;

	if (!order)
		return refuse("unreadable", 65);
	lines = json_object_get(order, "basket");
	if (!json_is_array(lines))
		return refuse("incomplete", 69);
	for (i = 0; (line = json_array_get(lines, i)); i++) {
		json_t *cents = json_object_get(line, "cents"),
		       *units = json_object_get(line, "units");

		if (!json_is_integer(cents))
			return refuse("incomplete", 69);
		total += json_integer_value(cents) *
			 (json_is_integer(units) ? json_integer_value(units) : 1);
	}
	if (json_is_true(json_object_get(order, "member")))
		total -= total * 13 / 100;
	if (total < 3200)
		total += 495;
	printf("%lld\n", total);
	json_decref(order);
	return 0;
}
