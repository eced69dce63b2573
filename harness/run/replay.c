#include "harness/run/replay.h"

#include <math.h>
#include <string.h>

#include "core/util/text.h"
#include "harness/agents/agent.h"

/* What a replay needs to know of the run, besides its messages. */
struct setting {
	struct db *db;
	const struct run *run;
	const struct agent_kind *reader;
	struct price price;
	size_t max_turns;
	struct strvec members;
	bool submits, used_tool, stopped;
};

static void read_inputs(const cJSON *inputs, struct setting *setting)
{
	const cJSON *agent = json_get(inputs, "agent"), *price = json_get(agent, "price"), *member;
	const cJSON *own = json_get(inputs, "question"), *limits = json_get(inputs, "limits");
	const struct agent_kind *kind = agent_kind_named(setting->run->agent);
	double *rates[] = { &setting->price.input, &setting->price.output,
			    &setting->price.cache_read, &setting->price.cache_write };

	setting->reader = agent_reader(&(struct agent){ .kind = setting->run->agent,
							.output = json_text(agent, "output") });
	setting->price.given = price != NULL;
	for (size_t i = 0; i < COUNT(rates); i++)
		*rates[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(price, (int)i));
	if (kind && !kind->limits_turns)
		setting->max_turns = (size_t)fmax(
			json_number(json_get(own, "turns") ? own : limits, "turns"), 0);
	setting->submits = json_text(inputs, "submit") || json_true(inputs, "leaves_files");
	cJSON_ArrayForEach (member, json_get(inputs, "ask"))
		if (member->valuestring)
			strvec_push(&setting->members, member->valuestring);
}

static int read_setting(struct setting *setting, struct err *err)
{
	struct rows rows =
		db_query(setting->db, "messages/facts", ARGS(DB_INT("run", setting->run->id)));

	if (rows_next(&rows)) {
		const char *text = rows_text(&rows, "shape");
		cJSON *inputs = text ? json_parse(text, strlen(text)) : NULL;

		read_inputs(inputs, setting);
		setting->used_tool = rows_int(&rows, "used_tool");
		setting->stopped = rows_int(&rows, "stopped");
		cJSON_Delete(inputs);
	}
	return rows_end(&rows, err);
}

/* Reads the messages of replay->last, which are those after `after`, into a new transcript. */
static int read_messages(const struct setting *setting, long long after, struct replay *replay,
			 struct err *err)
{
	struct transcript *t = &replay->transcript;
	struct rows rows = db_query(setting->db, "messages/list",
				    ARGS(DB_INT("run", setting->run->id), DB_INT("after", after),
					 DB_INT("last", replay->last.last_message)));

	transcript_release(t);
	transcript_init(t, NULL, NULL, setting->run->id);
	t->max_turns = setting->max_turns;
	t->answer.members = setting->members.v;
	while (rows_next(&rows)) {
		size_t len;
		const char *line = rows_blob(&rows, "line", &len);

		if (t->phase != PHASE_FINISHED)
			t->at_ms = rows_real(&rows, "at_ms");
		if (text_same(rows_text(&rows, "stream"), "stdout"))
			agent_read_line(setting->reader, t, line ? line : "", len);
	}
	return rows_end(&rows, err);
}

static void finish_round(const struct setting *setting, struct replay *replay,
			 struct ending *earlier)
{
	struct transcript *t = &replay->transcript;

	if (replay->last.imposed)
		t->outcome = replay->last.imposed;
	t->left_file = replay->last.left_file;
	finish_transcript(t, &setting->price);
	t->end.seconds = replay->last.seconds;
	t->end.used_tool = setting->used_tool;
	if (replay->last.number)
		finish_add_rounds(&t->end, earlier);
	*earlier = t->end;
}

static int replay_recorded(const struct setting *setting, struct replay *replay,
			   struct ending *earlier, struct err *err)
{
	struct rows rows =
		db_query(setting->db, "messages/rounds", ARGS(DB_INT("run", setting->run->id)));
	struct err ignored;
	int rc = 0;

	for (int number = 0; rc == 0 && rows_next(&rows); number++) {
		long long after = replay->last.last_message;

		replay->recorded = true;
		replay->last = (struct round_record){
			.number = number,
			.last_message = rows_int(&rows, "last_message"),
			.imposed = outcome_named(rows_text(&rows, "imposed")),
			.seconds = rows_real(&rows, "seconds"),
			.left_file = rows_int(&rows, "left_file"),
		};
		rc = read_messages(setting, after, replay, err);
		finish_round(setting, replay, earlier);
	}
	return rows_end(&rows, rc < 0 ? &ignored : err) < 0 ? -1 : rc;
}

static int replay_rest(const struct setting *setting, struct replay *replay, struct ending *earlier,
		       struct err *err)
{
	struct transcript *t = &replay->transcript;
	long long after = replay->last.last_message;
	bool whole;

	replay->last =
		(struct round_record){ .number = replay->recorded ? replay->last.number + 1 : 0,
				       .last_message = setting->run->messages,
				       .imposed = setting->run->end.outcome };
	replay->recorded = false;
	if (read_messages(setting, after, replay, err) < 0)
		return -1;
	replay->last.seconds = fmax(t->at_ms / 1000 - fmax(earlier->seconds, 0), 0);
	whole = t->phase == PHASE_FINISHED && !setting->stopped;
	if (!replay->last.imposed && !whole)
		replay->last.imposed = OUTCOME_INTERRUPTED;
	finish_round(setting, replay, earlier);
	/* Files are lost with their sandbox. The reply is kept, to show that there
	 * was one. */
	if (!setting->run->end.outcome && (setting->submits || !whole)) {
		t->end.outcome = replay->last.imposed = OUTCOME_INTERRUPTED;
		t->end.detail = "the harness died during the run";
	}
	return 0;
}

int replay_run(struct db *db, const struct run *run, struct replay *replay, struct err *err)
{
	struct setting setting = { .db = db, .run = run, .members = STRVEC_INIT };
	struct ending earlier = ENDING_INIT;
	int rc;

	*replay = (struct replay){ 0 };
	rc = read_setting(&setting, err) < 0 ? -1
					     : replay_recorded(&setting, replay, &earlier, err);
	if (rc == 0 && !(replay->recorded && run->end.outcome))
		rc = replay_rest(&setting, replay, &earlier, err);
	strvec_release(&setting.members);
	return rc;
}

void replay_release(struct replay *replay)
{
	transcript_release(&replay->transcript);
}
