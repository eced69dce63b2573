#include "core/store/run_json.h"

#include <math.h>

#include "core/util/clock.h"
#include "core/util/json.h"

void run_json_cell(const struct run *run, cJSON *object)
{
	json_add_text(object, "question", run->question);
	json_add_text(object, "setup", run->setup);
	json_add_text(object, "split", split_name(run->heldout));
	json_add_number(object, "repeat", run->repeat);
	json_add_text(object, "outcome", outcome_name(run->end.outcome));
}

int run_json(struct db *db, const struct run *run, cJSON *object, struct err *err)
{
	const struct ending *end = &run->end;
	struct clock_text started = clock_utc(run->started_at);
	struct runs whole = { 0 };

	json_add_number(object, "id", (double)run->id);
	json_add_text(object, "uid", run->uid);
	run_json_cell(run, object);
	json_add_text(object, "tier", run->tier);
	json_add_text(object, "detail", end->detail);
	json_add_bool(object, "counted", run->counted);
	json_add_text(object, "aside", run->aside);
	json_add_text(object, "aside_reason", run->aside_reason);
	json_add_number(object, "seconds", end->seconds);
	json_add_number(object, "turns", end->turns);
	json_add_number(object, "cost_usd", end->cost_usd);
	json_add_bool(object, "cost_estimated", end->cost_estimated);
	json_add_number(object, "input_tokens", end->input_tokens);
	json_add_number(object, "output_tokens", end->output_tokens);
	json_add_number(object, "cache_read_tokens", end->cache_read_tokens);
	json_add_number(object, "cache_write_tokens", end->cache_write_tokens);
	json_add_number(object, "peak_memory_mib", end->peak_memory_mib);
	json_add_bool(object, "used_tool", end->used_tool);
	json_add_number(object, "messages", (double)run->messages);
	json_add_text(object, "source", run->source);
	json_add_text(object, "agent", run->agent);
	json_add_text(object, "model", run->model);
	json_add_text(object, "cli_version", run->cli_version);
	json_add_text(object, "sandbox", run->sandbox);
	json_add_text(object, "host", run->host);
	json_add_number(object, "beside", run->beside);
	json_add_text(object, "started_at", isnan(run->started_at) ? NULL : started.text);
	json_add_text(object, "fingerprint", run->fingerprint);
	if (end->answer && store_run(db, run->id, &whole, err) < 0)
		return -1;
	json_add_text(object, "answer", end->answer ? whole.v[0].end.answer : NULL);
	runs_release(&whole);
	return db_json(db, "runs/flags", ARGS(DB_INT("run", run->id)),
		       json_add_array(object, "flags"), err);
}
