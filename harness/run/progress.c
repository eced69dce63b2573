#include "harness/run/progress.h"

#include <math.h>
#include <unistd.h>

#include "core/util/clock.h"
#include "core/util/log.h"
#include "core/util/text.h"

#define BAR_COLUMNS 20

static void add_outlook(struct buf *line, const struct progress *p)
{
	double left = (double)(p->total - p->done);

	if (!isnan(p->usd))
		buf_addf(line, ", $%.2f so far", p->usd);
	if (p->done && left > 0)
		buf_addf(line, ", about %s left",
			 clock_duration(p->worked_seconds / (double)p->done * ceil(left / p->jobs))
				 .text);
}

void progress_draw(struct progress *p)
{
	struct buf line = BUF_INIT;
	double now = clock_awake();

	if (now - p->drawn_at < 0.1)
		return;
	p->drawn_at = now;
	buf_addc(&line, '[');
	for (size_t i = 0; i < BAR_COLUMNS; i++)
		buf_addc(&line, i < p->done * BAR_COLUMNS / p->total ? '#' : '.');
	buf_addf(&line, "] %zu/%zu, %zu running", p->done, p->total, p->in_flight);
	add_outlook(&line, p);
	log_status(line.data);
	buf_release(&line);
}

void progress_ended(const struct progress *p, const struct job *job,
		    const struct run_result *result)
{
	const struct ending *end = &result->end;
	struct buf line = BUF_INIT;

	if (end->outcome == OUTCOME_ANSWERED && log_columns(STDERR_FILENO))
		return;
	buf_addf(&line, "[%zu/%zu] run %lld, %s %s #%d: %s in %s", p->done, p->total, result->run,
		 job->question->id, job->prepared->setup->name, job->repeat,
		 outcome_name(end->outcome), clock_duration(end->seconds).text);
	if (end->detail) {
		buf_adds(&line, " (");
		text_brief(&line, end->detail, 100);
		buf_adds(&line, ")");
	}
	add_outlook(&line, p);
	log_note("%s", line.data);
	buf_release(&line);
}
