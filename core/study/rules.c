#include "core/study/rules.h"

#include <math.h>

#include "core/study/study.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

static const char *const score_names[SCORE_COUNT + 1] = { "right", "facts" };

const char *score_name(enum score score)
{
	return score_names[score];
}

static enum score score_named(const char *name)
{
	return text_same(name, score_name(SCORE_FACTS)) ? SCORE_FACTS : SCORE_RIGHT;
}

static int check_pair(const struct study *study, const struct yaml *node, struct setup_pair pair,
		      struct err *err)
{
	for (const char *const *name = LIST(pair.baseline, pair.other); *name; name++)
		if (!study_setup(study, *name))
			return yaml_fail(node, err, "the study has no set-up '%.64s' to compare",
					 *name);
	if (text_same(pair.baseline, pair.other))
		return yaml_fail(node, err, "the set-up '%s' is compared with itself", pair.other);
	return 0;
}

static struct setup_pair reversed(struct setup_pair pair)
{
	return (struct setup_pair){ pair.other, pair.baseline };
}

static bool same_pair(struct setup_pair a, struct setup_pair b)
{
	return text_same(a.baseline, b.baseline) && text_same(a.other, b.other);
}

static bool is_listed(const struct rules *rules, struct setup_pair pair)
{
	for (size_t i = 0; i < rules->pair_count; i++)
		if (same_pair(rules->pairs[i], pair))
			return true;
	return false;
}

enum standing rules_standing(const struct study *study, size_t baseline, size_t other)
{
	const struct rules *rules = &study->rules;
	struct setup_pair pair = { study->setups[baseline].name, study->setups[other].name };

	if (same_pair(rules->primary, pair))
		return STANDING_PRIMARY;
	if (rules->pair_count ? !is_listed(rules, pair) : baseline != 0)
		return STANDING_NONE;
	return rules->primary.other ? STANDING_SECONDARY : STANDING_DECLARED;
}

static int read_pair(struct study *study, const struct yaml *node, struct err *err)
{
	struct rules *rules = &study->rules;
	struct setup_pair pair;

	if (node->type != YAML_LIST || node->count != 2 || !node->items[0].text ||
	    !node->items[1].text)
		return yaml_fail(node, err,
				 "'compare' is a list of pairs of set-ups, each with its baseline "
				 "first: [[none, tool]]");
	pair = (struct setup_pair){ node->items[0].text, node->items[1].text };
	if (check_pair(study, node, pair, err) < 0)
		return -1;
	if (is_listed(rules, pair) || is_listed(rules, reversed(pair)))
		return yaml_fail(node, err, "'%s' and '%s' are compared twice", pair.baseline,
				 pair.other);
	rules->pairs[rules->pair_count++] = pair;
	return 0;
}

static int read_primary(struct study *study, const struct yaml *node, struct err *err)
{
	struct rules *rules = &study->rules;
	const char *score = NULL;
	const struct field fields[] = {
		{ "setup", FIELD_NAME, &rules->primary.other, true },
		{ "against", FIELD_NAME, &rules->primary.baseline },
		{ "score", FIELD_CHOICE, &score, .choices = score_names },
		{ 0 },
	};

	rules->primary.baseline = study->setups[0].name;
	if (yaml_fields(&study->arena, node, "the primary comparison", fields, err) < 0)
		return -1;
	rules->primary_score = score_named(score);
	if (is_listed(rules, reversed(rules->primary)))
		return yaml_fail(node, err,
				 "'compare' has this pair the other way round, with '%s' "
				 "as its baseline",
				 rules->primary.other);
	return check_pair(study, node, rules->primary, err);
}

int rules_read(struct study *study, const struct yaml *node, const struct yaml *compare,
	       struct err *err)
{
	struct rules *rules = &study->rules;
	const struct yaml *primary = NULL;
	size_t count = compare ? compare->count : 0;
	const struct field fields[] = {
		{ "direction_share", FIELD_NUMBER, &rules->direction_share, false, 0.5, 1 },
		{ "accuracy_gap", FIELD_NUMBER, &rules->accuracy_gap, false, 0.001, 1e6 },
		{ "equivalence_margin", FIELD_NUMBER, &rules->equivalence_margin, false, 0.001, 1 },
		{ "primary", FIELD_MAP, &primary },
		{ 0 },
	};

	*rules = (struct rules){ NAN, NAN, NAN };
	rules->pairs = arena_alloc(&study->arena, count, sizeof(*rules->pairs));
	for (size_t i = 0; i < count; i++)
		if (read_pair(study, &compare->items[i], err) < 0)
			return -1;
	if (node && yaml_fields(&study->arena, node, "the rules", fields, err) < 0)
		return -1;
	return primary ? read_primary(study, primary, err) : 0;
}

/* A freeze is a hash of this text, so a member that is not set must add nothing to it. */
void rules_to_json(const struct rules *rules, cJSON *object)
{
	json_add_number(object, "direction_share", rules->direction_share);
	json_add_number(object, "accuracy_gap", rules->accuracy_gap);
	json_add_number(object, "equivalence_margin", rules->equivalence_margin);
	if (rules->pair_count) {
		cJSON *pairs = json_add_array(object, "compare");

		for (size_t i = 0; i < rules->pair_count; i++)
			json_add_list(pairs, NULL,
				      LIST(rules->pairs[i].baseline, rules->pairs[i].other));
	}
	if (rules->primary.other) {
		cJSON *primary = json_add_object(object, "primary");

		json_add_text(primary, "setup", rules->primary.other);
		json_add_text(primary, "against", rules->primary.baseline);
		json_add_text(primary, "score", score_name(rules->primary_score));
	}
}

struct rules rules_from_json(const cJSON *object, struct arena *arena)
{
	const cJSON *pairs = json_get(object, "compare"), *primary = json_get(object, "primary");
	const cJSON *pair;
	struct rules rules = {
		json_number(object, "direction_share"),
		json_number(object, "accuracy_gap"),
		json_number(object, "equivalence_margin"),
		arena_alloc(arena, (size_t)cJSON_GetArraySize(pairs), sizeof(*rules.pairs)),
		.primary = { arena_strdup(arena, json_text(primary, "against")),
			     arena_strdup(arena, json_text(primary, "setup")) },
		.primary_score = score_named(json_text(primary, "score")),
	};

	cJSON_ArrayForEach (pair, pairs)
		rules.pairs[rules.pair_count++] = (struct setup_pair){
			arena_strdup(arena, cJSON_GetStringValue(cJSON_GetArrayItem(pair, 0))),
			arena_strdup(arena, cJSON_GetStringValue(cJSON_GetArrayItem(pair, 1))),
		};
	return rules;
}
