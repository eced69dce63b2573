#include "core/targets/recipe.h"

#include <sys/stat.h>

#include "core/os/fs.h"
#include "core/os/proc.h"
#include "core/util/http_client.h"
#include "core/util/json.h"
#include "core/util/text.h"

#define EXIT_LEFT_OUT 77
#define MAX_SECONDS 1800
#define MAX_OUTPUT (16 * MIB)
#define SHOWN_OUTPUT 3000 /* the end of a failed command's output; an error holds 4096 bytes */

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS declares none */

static const struct profile plain_profile;

static int add_source(struct recipe_plan *plan, const struct yaml *node, const char *path,
		      const char *name, struct err *err)
{
	/* What a build by hand left among the sources must not pass for this build's result. */
	if (strcmp(name, "target") == 0 || text_starts(name, "target/"))
		return 0;
	if (list_has(plan->names.v, name))
		return yaml_fail(node, err, "two sources of '%s' are called %s", plan->entry->id,
				 name);
	strvec_push(&plan->paths, path);
	strvec_push(&plan->names, name);
	return 0;
}

static int add_folder(struct recipe_plan *plan, const struct yaml *node, const char *dir,
		      struct err *err)
{
	struct strvec files = STRVEC_INIT;
	int rc = fs_walk(dir, &files, err);

	for (size_t i = 0; rc == 0 && i < files.n; i++) {
		char *path = path_join(dir, files.v[i]);

		rc = add_source(plan, node, path, files.v[i], err);
		free(path);
	}
	strvec_release(&files);
	return rc;
}

static int add_sources(struct recipe_plan *plan, const struct texts *sources, struct err *err)
{
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < sources->n; i++) {
		char *path = path_join(sources->node->dir, sources->v[i]);

		if (fs_is_dir(path))
			rc = add_folder(plan, sources->node, path, err);
		else if (fs_is_file(path))
			rc = add_source(plan, sources->node, path, path_base(path), err);
		else
			rc = yaml_fail(sources->node, err, "a source of '%s' is missing: %s",
				       plan->entry->id, path_shown(path));
		free(path);
	}
	return rc;
}

void recipe_plan_flags(const struct recipe_plan *plan, cJSON *object)
{
	for (size_t layer = 0; layer < COUNT(plan->flags); layer++) {
		const struct yaml *env = plan->flags[layer];

		for (size_t i = 0; env && i < env->count; i++) {
			cJSON_DeleteItemFromObjectCaseSensitive(object, env->items[i].name);
			json_add_text(object, env->items[i].name, env->items[i].text);
		}
	}
}

/* Each target gets a seed of its own, from which the others' cannot be worked out. */
static unsigned long long own_seed(long long seed, const char *id)
{
	char *text = xformat("%lld %s", seed, id);
	struct hash hash = hash_text(text);

	free(text);
	hash.hex[16] = '\0';
	return strtoull(hash.hex, NULL, 16) >> 1;
}

static int take_stamp(struct recipe_plan *plan, struct err *err)
{
	cJSON *inputs = mem_need(cJSON_CreateObject()), *files = json_add_object(inputs, "files");
	struct buf text = BUF_INIT;
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < plan->paths.n; i++) {
		struct hash hash;

		rc = hash_path(plan->paths.v[i], &hash, err);
		if (rc == 0)
			json_add_text(files, plan->names.v[i], hash.hex);
	}
	json_add_list(inputs, "command", plan->command);
	json_add_list(inputs, "after", plan->profile->after.v);
	json_add_text(inputs, "pin", plan->entry->sha256);
	recipe_plan_flags(plan, json_add_object(inputs, "flags"));
	json_print(&text, inputs);
	buf_addf(&text, "%llu", plan->seed);
	plan->stamp = hash_text(text.data);
	buf_release(&text);
	cJSON_Delete(inputs);
	return rc;
}

int recipe_plan_init(struct recipe_plan *plan, const struct catalog_entry *entry,
		     const struct profile *profile, long long seed, struct err *err)
{
	const struct recipe *changes = &(profile ? profile : &plain_profile)->recipe;

	*plan = (struct recipe_plan){
		.entry = entry,
		.profile = profile ? profile : &plain_profile,
		.command = changes->command.v ? changes->command.v : entry->recipe.command.v,
		.flags = { entry->recipe.env, entry->env, changes->env },
		.paths = STRVEC_INIT,
		.names = STRVEC_INIT,
		.seed = entry->seeded ? own_seed(seed, entry->id) : 0,
		.compiler = BUF_INIT,
		.left_out = BUF_INIT,
	};
	if (entry->sha256 && profile && (changes->command.v || !profile->after.v))
		return yaml_fail(
			entry->node, err,
			"'%s' has no sources, so the profile '%s' can change it only with 'after'",
			entry->id, profile->name);
	if (add_sources(plan, &entry->recipe.sources, err) < 0 ||
	    add_sources(plan, &entry->sources, err) < 0 ||
	    add_sources(plan, &changes->sources, err) < 0)
		return -1;
	return take_stamp(plan, err);
}

void recipe_plan_release(struct recipe_plan *plan)
{
	strvec_release(&plan->paths);
	strvec_release(&plan->names);
	buf_release(&plan->compiler);
	buf_release(&plan->left_out);
}

/* The caller's flags would shape the binary without being recorded. */
static bool is_inherited(const char *variable)
{
	static const char *const dropped[] = { "CFLAGS=",  "CXXFLAGS=",  "CPPFLAGS=",  "LDFLAGS=",
					       "GOFLAGS=", "RUSTFLAGS=", "MAKEFLAGS=", "SEED=" };

	for (size_t i = 0; i < COUNT(dropped); i++)
		if (text_starts(variable, dropped[i]))
			return false;
	return true;
}

static void make_env(const struct recipe_plan *plan, const char *dir, struct strvec *env)
{
	cJSON *flags = mem_need(cJSON_CreateObject());
	const cJSON *flag;

	for (char **variable = environ; *variable; variable++)
		if (is_inherited(*variable))
			strvec_push(env, *variable);
	strvec_set(env, "LC_ALL", "C");
	strvec_set(env, "TZ", "UTC");
	strvec_set(env, "PWD", dir);
	recipe_plan_flags(plan, flags);
	cJSON_ArrayForEach (flag, flags)
		strvec_set(env, flag->string, flag->valuestring);
	strvec_set(env, "TARGET_ID", plan->entry->id);
	if (plan->entry->seeded)
		strvec_pushf(env, "SEED=%llu", plan->seed);
	cJSON_Delete(flags);
}

/* Runs a command in the build's folder. One that is not installed leaves the target out. */
static int run(struct recipe_plan *plan, const char *const *argv, const char *dir,
	       struct proc_result *result, struct err *err)
{
	struct strvec env = STRVEC_INIT, words = STRVEC_INIT;
	struct proc_spec spec = {
		.dir = dir, .merge_err = true, .seconds = MAX_SECONDS, .max_output = MAX_OUTPUT
	};
	bool is_path = strchr(argv[0], '/');
	int rc;

	make_env(plan, dir, &env);
	strvec_take(&words, is_path ? path_join(dir, argv[0]) : xstrdup(argv[0]));
	strvec_push_all(&words, argv + 1);
	spec.argv = words.v;
	spec.env = env.v;
	rc = proc_run(&spec, result, err);
	if (rc < 0 && err->code == ERR_MISSING && !is_path) {
		buf_addf(&plan->left_out, "%s is not installed", argv[0]);
		rc = 0;
	}
	buf_trim(&result->out);
	strvec_release(&words);
	strvec_release(&env);
	return rc;
}

static int ask_compiler(struct recipe_plan *plan, const char *dir, struct err *err)
{
	const char *const *argv = plan->profile->recipe.compiler.v
					  ? plan->profile->recipe.compiler.v
					  : plan->entry->recipe.compiler.v;
	struct proc_result result = PROC_RESULT_INIT;
	int rc = argv ? run(plan, argv, dir, &result, err) : 0;
	int line = (int)strcspn(result.out.data, "\n");

	if (rc == 0 && (result.status || result.stopped) && !plan->left_out.len)
		buf_addf(&plan->left_out, "%s does not work: %.*s", argv[0], line, result.out.data);
	buf_add(&plan->compiler, result.out.data, (size_t)line);
	proc_result_release(&result);
	return rc;
}

static int run_step(struct recipe_plan *plan, const char *const *argv, const char *dir,
		    struct err *err)
{
	struct proc_result result = PROC_RESULT_INIT;
	const struct buf *out = &result.out;
	int rc;

	if (!argv || plan->left_out.len)
		return 0;
	rc = run(plan, argv, dir, &result, err);
	if (rc == 0 && result.stopped) {
		rc = err_set(err, ERR_INPUT, "%s passed the %s limit of a build (%d s, %zu MiB)",
			     argv[0], result.stopped, MAX_SECONDS, MAX_OUTPUT / MIB);
	} else if (rc == 0 && result.status == EXIT_LEFT_OUT) {
		const char *end = strrchr(out->data, '\n'), *last_line = end ? end + 1 : out->data;

		buf_adds(&plan->left_out, *last_line ? last_line : "its recipe exited 77");
	} else if (rc == 0 && result.status && !plan->left_out.len) {
		rc = err_set(err, ERR_INPUT, "%s exited %d%s%s", argv[0], result.status,
			     out->len ? ":\n" : "",
			     out->data + (out->len > SHOWN_OUTPUT ? out->len - SHOWN_OUTPUT : 0));
	}
	proc_result_release(&result);
	return rc;
}

static int copy_sources(const struct recipe_plan *plan, const char *dir, struct err *err)
{
	char *out = path_join(dir, "out");
	int rc = fs_mkdir(out, err);

	for (size_t i = 0; rc == 0 && i < plan->paths.n; i++) {
		char *copy = path_join(dir, plan->names.v[i]);

		rc = fs_copy(plan->paths.v[i], copy, err);
		free(copy);
	}
	free(out);
	return rc;
}

static int fetch_pinned(struct recipe_plan *plan, const char *target, struct err *err)
{
	const struct catalog_entry *entry = plan->entry;
	const char *origin = entry->file ? path_shown(entry->file) : entry->url;
	struct buf bytes = BUF_INIT;
	struct hash found;
	int rc;

	if (entry->file && !fs_is_file(entry->file)) {
		buf_addf(&plan->left_out, "%s is missing; it comes from %s", origin,
			 entry->licences[entry->licence_count - 1].source);
		return 0;
	}
	rc = entry->file ? fs_read(entry->file, RECIPE_MAX_BINARY, &bytes, err)
			 : http_download(entry->url, RECIPE_MAX_BINARY, &bytes, err);
	found = hash_bytes(bytes.data, bytes.len);
	if (rc == 0 && strcmp(found.hex, entry->sha256) != 0)
		rc = err_set(err, ERR_FAULT, "%s has the SHA-256 %s, but the catalog pins %s",
			     origin, found.hex, entry->sha256);
	if (rc == 0)
		rc = fs_write_mode(target, bytes.data, bytes.len, 0755, err);
	buf_release(&bytes);
	return rc;
}

int recipe_run(struct recipe_plan *plan, const char *dir, struct err *err)
{
	char *target = path_join(dir, "target");
	struct stat info;
	int rc = -1;

	if (copy_sources(plan, dir, err) < 0 ||
	    (plan->entry->sha256 && fetch_pinned(plan, target, err) < 0) ||
	    (!plan->left_out.len && ask_compiler(plan, dir, err) < 0) ||
	    run_step(plan, plan->command, dir, err) < 0 ||
	    run_step(plan, plan->profile->after.v, dir, err) < 0)
		goto out;
	if (!plan->left_out.len &&
	    (stat(target, &info) < 0 || !S_ISREG(info.st_mode) || !info.st_size)) {
		err_set(err, ERR_INPUT, "its recipe left no file called 'target', or an empty one");
		goto out;
	}
	rc = 0;
out:
	free(target);
	return rc;
}
