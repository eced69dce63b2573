/* Moves runs between their structs and the store. */
#include "core/store/store.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/clock.h"
#include "core/util/rng.h"
#include "core/util/text.h"

static const char *const outcome_names[OUTCOME_COUNT] = {
	"running",        "answered",     "refused",     "no_answer",     "crashed",
	"time_limit",     "turn_limit",   "cost_limit",  "usage_limit",   "auth_failed",
	"provider_error", "setup_broken", "interrupted", "harness_error",
};

const char *outcome_name(enum outcome outcome)
{
	return outcome_names[outcome];
}

enum outcome outcome_named(const char *name)
{
	for (enum outcome outcome = OUTCOME_NONE; outcome < OUTCOME_COUNT; outcome++)
		if (text_same(name, outcome_names[outcome]))
			return outcome;
	return OUTCOME_NONE;
}

bool outcome_counts(enum outcome outcome)
{
	return outcome >= OUTCOME_ANSWERED && outcome <= OUTCOME_COST_LIMIT;
}

const char *split_name(bool heldout)
{
	return heldout ? "heldout" : "dev";
}

static const char *keep(struct arena *arena, const struct rows *rows, const char *column)
{
	return arena_strdup(arena, rows_text(rows, column));
}

static struct ending read_ending(struct arena *arena, const struct rows *rows, bool whole)
{
	return (struct ending){
		.outcome = outcome_named(rows_text(rows, "outcome")),
		.detail = keep(arena, rows, "detail"),
		.ended_at = rows_real(rows, "ended_at"),
		.seconds = rows_real(rows, "seconds"),
		.turns = rows_real(rows, "turns"),
		.cost_usd = rows_real(rows, "cost_usd"),
		.peak_memory_mib = rows_real(rows, "peak_memory_mib"),
		.input_tokens = rows_real(rows, "input_tokens"),
		.output_tokens = rows_real(rows, "output_tokens"),
		.cache_read_tokens = rows_real(rows, "cache_read_tokens"),
		.cache_write_tokens = rows_real(rows, "cache_write_tokens"),
		.cost_estimated = rows_int(rows, "cost_estimated"),
		.used_tool = rows_int(rows, "used_tool"),
		.scripted = text_same(rows_text(rows, "source"), "scripted"),
		.offered = keep(arena, rows, "offered"),
		.answer = whole || !rows_text(rows, "answer") ? keep(arena, rows, "answer") : "",
	};
}

static struct run read_run(struct arena *arena, const struct rows *rows, bool whole)
{
	return (struct run){
		.id = rows_int(rows, "id"),
		.uid = keep(arena, rows, "uid"),
		.question = keep(arena, rows, "question"),
		.tier = keep(arena, rows, "tier"),
		.setup = keep(arena, rows, "setup"),
		.heldout = text_same(rows_text(rows, "split"), "heldout"),
		.repeat = (int)rows_int(rows, "repeat"),
		.fingerprint = keep(arena, rows, "fingerprint"),
		.source = keep(arena, rows, "source"),
		.agent = keep(arena, rows, "agent"),
		.model = keep(arena, rows, "model"),
		.cli_version = keep(arena, rows, "cli_version"),
		.sandbox = keep(arena, rows, "sandbox"),
		.host = keep(arena, rows, "host"),
		.beside = rows_real(rows, "beside"),
		.started_at = rows_real(rows, "started_at"),
		.end = read_ending(arena, rows, whole),
		.counted = rows_int(rows, "counted"),
		.aside = keep(arena, rows, "aside"),
		.aside_reason = keep(arena, rows, "aside_reason"),
		.messages = rows_int(rows, "messages"),
	};
}

static int read_runs(struct db *db, long long first, long long last, bool whole, struct runs *runs,
		     struct err *err)
{
	struct rows rows =
		db_query(db, "runs/list", ARGS(DB_INT("first", first), DB_INT("last", last)));

	while (rows_next(&rows))
		*PUSH(runs->v, runs->n) = read_run(&runs->arena, &rows, whole);
	return rows_end(&rows, err);
}

int store_runs(struct db *db, struct runs *runs, struct err *err)
{
	return read_runs(db, 0, LLONG_MAX, false, runs, err);
}

int store_runs_whole(struct db *db, struct runs *runs, struct err *err)
{
	return read_runs(db, 0, LLONG_MAX, true, runs, err);
}

int store_run(struct db *db, long long id, struct runs *runs, struct err *err)
{
	size_t before = runs->n;

	if (read_runs(db, id, id, true, runs, err) < 0)
		return -1;
	if (runs->n == before)
		return err_set(err, ERR_INPUT, "there is no run %lld; `reastudy runs` lists them",
			       id);
	return 0;
}

void runs_release(struct runs *runs)
{
	arena_release(&runs->arena);
	free(runs->v);
	*runs = (struct runs){ 0 };
}

int store_add_run(struct db *db, struct run *run, struct err *err)
{
	char uid[33];

	rng_token(uid, sizeof(uid));
	if (db_exec(db, "runs/add",
		    ARGS(DB_TEXT("uid", run->uid ? run->uid : uid),
			 DB_TEXT("question", run->question), DB_TEXT("tier", run->tier),
			 DB_TEXT("split", split_name(run->heldout)), DB_TEXT("setup", run->setup),
			 DB_INT("repeat", run->repeat), DB_TEXT("fingerprint", run->fingerprint),
			 DB_TEXT("source", run->source), DB_TEXT("agent", run->agent),
			 DB_TEXT("model", run->model), DB_TEXT("cli_version", run->cli_version),
			 DB_TEXT("sandbox", run->sandbox), DB_TEXT("host", run->host),
			 DB_REAL("beside", run->beside), DB_REAL("started_at", run->started_at)),
		    err) < 0)
		return -1;
	run->id = db_last_id(db);
	return 0;
}

int store_add_step(struct db *db, long long run, const struct step *step, struct err *err)
{
	return db_exec(db, "runs/add_step",
		       ARGS(DB_INT("run", run), DB_REAL("at_ms", step->at_ms),
			    DB_TEXT("kind", step->kind), DB_TEXT("message", step->message),
			    DB_TEXT("model", step->model), DB_TEXT("parent", step->parent),
			    DB_TEXT("call", step->call), DB_TEXT("tool", step->tool),
			    DB_INT("watched", step->watched), DB_INT("is_error", step->is_error),
			    DB_TEXT("text", step->text)),
		       err);
}

int store_flag(struct db *db, long long run, const char *kind, const char *detail, struct err *err)
{
	return db_exec(db, "runs/flag",
		       ARGS(DB_INT("run", run), DB_TEXT("kind", kind), DB_TEXT("detail", detail)),
		       err);
}

int store_end_run(struct db *db, long long run, const struct ending *end, struct err *err)
{
	return db_exec(db, "runs/end",
		       ARGS(DB_INT("run", run), DB_TEXT("outcome", outcome_name(end->outcome)),
			    DB_INT("counted", outcome_counts(end->outcome)),
			    DB_TEXT("detail", end->detail), DB_REAL("ended_at", end->ended_at),
			    DB_REAL("seconds", end->seconds), DB_REAL("turns", end->turns),
			    DB_REAL("cost_usd", end->cost_usd),
			    DB_REAL("peak_memory_mib", rint(end->peak_memory_mib)),
			    DB_INT("cost_estimated", end->cost_estimated),
			    DB_REAL("input_tokens", end->input_tokens),
			    DB_REAL("output_tokens", end->output_tokens),
			    DB_REAL("cache_read_tokens", end->cache_read_tokens),
			    DB_REAL("cache_write_tokens", end->cache_write_tokens),
			    DB_INT("used_tool", end->used_tool), DB_INT("scripted", end->scripted),
			    DB_TEXT("offered", end->offered), DB_TEXT("answer", end->answer)),
		       err);
}

int store_set_aside(struct db *db, long long run, const char *kind, const char *reason,
		    struct err *err)
{
	return db_exec(db, "runs/set_aside",
		       ARGS(DB_INT("run", run), DB_TEXT("kind", kind), DB_TEXT("reason", reason),
			    DB_REAL("at", clock_now())),
		       err);
}

int store_note(struct db *db, const char *kind, const char *subject, const char *detail,
	       struct err *err)
{
	return db_exec(db, "runs/note",
		       ARGS(DB_REAL("at", clock_now()), DB_TEXT("kind", kind),
			    DB_TEXT("subject", subject), DB_TEXT("detail", detail)),
		       err);
}

int store_left_out(struct db *db, struct strvec *ids, struct err *err)
{
	struct rows rows = db_query(db, "runs/left_out", NULL);

	while (rows_next(&rows))
		strvec_push(ids, rows_text(&rows, "question"));
	return rows_end(&rows, err);
}
