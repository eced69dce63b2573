#include "cli/shared/profile_checks.h"

#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/strvec.h"
#include "scorer/key/check/key_check.h"

static int first_fault(const struct key_checker *checker, const char *profile, struct err *err)
{
	const cJSON *problem;

	cJSON_ArrayForEach (problem, checker->problems)
		if (json_is(problem, "severity", "fault"))
			break;
	return err_set(err, ERR_FAULT,
		       "the profile '%s' does not keep %s true to its key, so nothing was run: %s",
		       profile, checker->question->id, json_text_or(problem, "cause", ""));
}

static int check_question(struct key_checker *checker, struct targets *targets,
			  const struct strvec *profiles, struct err *err)
{
	for (const char **profile = profiles->v; *profile; profile++) {
		const struct binary *binary =
			targets_get(targets, checker->question, *profile, BUILD_NEEDED, err);
		struct task *task =
			binary ? targets_task(targets, checker->question, binary, err) : NULL;

		if (!task || key_check_task(checker, task, *profile, err) < 0)
			return -1;
		if (checker->faults)
			return first_fault(checker, *profile, err);
	}
	if (!checker->checks)
		log_warn("the key of %s has no checks, so nothing shows that its builds behave "
			 "alike",
			 checker->question->id);
	return 0;
}

int profiles_check(const struct study *study, struct targets *targets,
		   const struct question *const *questions, bool unconfined, struct err *err)
{
	struct strvec profiles = STRVEC_INIT;
	int rc = 0;

	for (size_t i = 0; i < study->setup_count; i++)
		if (study->setups[i].build)
			strvec_push_new(&profiles, study->setups[i].build);
	for (; rc == 0 && profiles.n && *questions; questions++) {
		struct key *key = key_of(study, *questions, err);
		struct key_checker checker = { study, *questions, key, unconfined,
					       mem_need(cJSON_CreateArray()) };

		rc = key ? check_question(&checker, targets, &profiles, err) : -1;
		cJSON_Delete(checker.problems);
		key_check_release(&checker);
		key_free(key);
	}
	strvec_release(&profiles);
	return rc;
}
