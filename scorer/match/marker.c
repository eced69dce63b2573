#include "scorer/match/marker.h"

#include <stdlib.h>
#include <time.h>

#include "core/util/clock.h"

struct marker *marker_new(void)
{
	struct marker *marker = xcalloc(1, sizeof(*marker));

	reply_open(&marker->reply);
	marker->bound = SOURCE_MAP_INIT;
	return marker;
}

void marker_free(struct marker *marker)
{
	if (!marker)
		return;
	reply_close(&marker->reply);
	stances_release(&marker->stances);
	source_map_release(&marker->bound);
	free(marker->numbers.v);
	free(marker->scratch.v);
	free(marker->near_words.v);
	free(marker);
}

int marker_read(struct marker *marker, const char *const *members, const char *text, size_t len,
		struct err *err)
{
	marker->has_numbers = false;
	marker->near = NULL;
	stances_reset(&marker->stances, &marker->reply);
	return reply_read(&marker->reply, members, text, len, err);
}

void marker_restart_clock(struct marker *marker)
{
	marker->searches = 0;
	marker->began = 0;
	marker->cpu_began = 0;
}

/* PCRE2 limits the work at one place in the text. A pattern can stay just under that limit at
 * every place, so the entry as a whole has one too, in processor time. Every search calls this. */
static int check_time(struct marker *marker, struct err *err)
{
	double allowed = 3 + (double)marker->reply.len / (1 << 20), now, cpu;

	if (++marker->searches % 8)
		return 0;
	now = clock_awake();
	if (!marker->began)
		marker->began = now;
	if (now - marker->began < 0.5)
		return 0;
	cpu = (double)clock() / CLOCKS_PER_SEC;
	if (!marker->cpu_began)
		marker->cpu_began = cpu;
	if (cpu - marker->cpu_began > allowed)
		return err_set(err, ERR_INPUT, "the search took more than %.0f seconds", allowed);
	return 0;
}

int marker_find(struct marker *marker, struct pattern *pattern, const char *text, struct span range,
		size_t from, struct span *match, struct err *err)
{
	int rc;

	if (check_time(marker, err) < 0)
		return -1;
	rc = pattern_find(pattern, text + range.start, range.end - range.start, from - range.start,
			  match, err);
	if (rc > 0 && match)
		*match = (struct span){ match->start + range.start, match->end + range.start };
	return rc;
}

size_t marker_number_at(struct marker *marker, size_t at)
{
	const struct buf *plain = &marker->reply.forms[FORM_PLAIN].text;
	size_t low = 0, high;

	if (!marker->has_numbers) {
		marker->numbers.n = 0;
		numbers_find(&marker->numbers, plain->data, (struct range){ 0, plain->len });
		marker->has_numbers = true;
	}
	for (high = marker->numbers.n; low < high;) {
		size_t middle = (low + high) / 2;

		if (marker->numbers.v[middle].text.start < at)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
