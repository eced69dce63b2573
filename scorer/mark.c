#include "scorer/mark.h"

#include "core/util/json.h"
#include "core/util/text.h"

static const char *const grade_names[] = { NULL, "failed", "wrong", "partial", "right" };
static const char *const role_names[] = { "fact", "overclaim", "unknown" };

const char *grade_name(enum grade grade)
{
	return grade_names[grade];
}

enum grade grade_named(const char *name)
{
	enum grade grade = GRADE_RIGHT;

	while (grade && !text_same(name, grade_names[grade]))
		grade--;
	return grade;
}

enum grade grade_of(size_t facts, size_t found, size_t overclaims)
{
	if (overclaims || 2 * found < facts)
		return GRADE_WRONG;
	return found == facts ? GRADE_RIGHT : GRADE_PARTIAL;
}

const char *role_name(enum role role)
{
	return role_names[role];
}

const char *role_list_name(enum role role)
{
	static const char *const names[] = { "facts", "overclaims", "unknowns" };

	return names[role];
}

enum role role_named(const char *name)
{
	enum role role = 0;

	while (role < ROLE_COUNT && !text_same(name, role_names[role]))
		role++;
	return role;
}

static const char *const kind_names[] = { "prose", "field", "judge", "call",
					  "regex", "file",  "run",   "category" };

const char *kind_name(enum entry_kind kind)
{
	return kind_names[kind];
}

enum entry_kind kind_named(const char *name)
{
	enum entry_kind kind = ENTRY_KINDS - 1;

	while (kind && !text_same(name, kind_names[kind]))
		kind--;
	return kind;
}

static void weigh(struct mark *mark)
{
	double all = 0, found = 0;

	mark->is_weighted = false;
	for (const struct finding *f = mark->findings; f < mark->findings + mark->finding_count;
	     f++) {
		if (f->role != ROLE_FACT || f->weight == 0)
			continue;
		mark->is_weighted |= f->weight != 1;
		all += f->weight;
		found += is_found(f) ? f->weight : 0;
	}
	mark->share = mark->is_weighted ? found / all : 0;
}

void mark_tally(struct mark *mark)
{
	size_t all[ROLE_COUNT] = { 0 }, found[ROLE_COUNT] = { 0 };
	bool whole = true;

	mark->doubtful = false;
	mark->kinds = 0;
	for (const struct finding *f = mark->findings; f < mark->findings + mark->finding_count;
	     f++) {
		whole &= f->decision != DECISION_PENDING;
		if (f->weight == 0)
			continue;
		all[f->role]++;
		found[f->role] += is_found(f);
		mark->doubtful |= f->doubtful;
		mark->kinds |= KIND_BIT(f->kind);
	}
	mark->facts = all[ROLE_FACT];
	mark->facts_found = found[ROLE_FACT];
	mark->unknowns = all[ROLE_UNKNOWN];
	mark->unknowns_named = found[ROLE_UNKNOWN];
	mark->overclaims = found[ROLE_OVERCLAIM];
	mark->grade =
		whole ? grade_of(mark->facts, mark->facts_found, mark->overclaims) : GRADE_NONE;
	weigh(mark);
}

bool mark_can_be_read(const struct mark *mark)
{
	return !mark->summary && (!mark->kinds || (mark->kinds & KINDS_READ));
}

const struct finding *mark_pending(const struct mark *mark)
{
	for (size_t i = 0; i < mark->finding_count; i++)
		if (mark->findings[i].decision == DECISION_PENDING && mark->findings[i].note)
			return &mark->findings[i];
	return NULL;
}

const struct finding *mark_finding(const struct mark *mark, enum role role, const char *id)
{
	for (size_t i = 0; i < mark->finding_count; i++)
		if (mark->findings[i].role == role && text_same(mark->findings[i].id, id))
			return &mark->findings[i];
	return NULL;
}

static void add_excerpt(cJSON *object, const char *name, const char *reply, struct span span)
{
	struct buf text = BUF_INIT;

	text_clean(&text, reply + span.start, span.end - span.start);
	json_add_text(object, name, text.data);
	buf_release(&text);
}

cJSON *finding_json(const struct finding *finding, const char *reply)
{
	cJSON *object = mem_need(finding ? cJSON_CreateObject() : cJSON_CreateNull()), *evidence;

	if (!finding)
		return object;
	json_add_text(object, "id", finding->id);
	json_add_bool(object, "found", is_found(finding));
	json_add_bool(object, "pending", finding->decision == DECISION_PENDING);
	json_add_bool(object, "scored", finding->weight > 0);
	json_add_bool(object, "doubtful", finding->doubtful);
	json_add_text(object, "note", finding->note);
	if (!reply || !finding->statement.end) {
		json_add_text(object, "evidence", NULL);
		return object;
	}
	evidence = json_add_object(object, "evidence");
	json_add_count(evidence, "start", finding->words.start);
	json_add_count(evidence, "end", finding->words.end);
	add_excerpt(evidence, "text", reply, finding->words);
	add_excerpt(evidence, "statement", reply, finding->statement);
	return object;
}

void mark_json(cJSON *object, const struct mark *mark, const char *reply)
{
	json_add_text(object, "grade", grade_name(mark->grade));
	json_add_number(object, "confidence", mark->confidence);
	json_add_bool(object, "doubtful", mark->doubtful);
	if (mark->summary)
		json_add_text(object, "summary", mark->summary);
	for (enum role role = 0; role < ROLE_COUNT; role++) {
		cJSON *list = json_add_array(object, role_list_name(role));

		for (size_t i = 0; i < mark->finding_count; i++)
			if (mark->findings[i].role == role)
				json_add(list, NULL, finding_json(&mark->findings[i], reply));
	}
}
