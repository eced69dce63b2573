#include "harness/setup/prepare.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/hash.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "harness/setup/digest.h"
#include "harness/setup/program_files.h"

#define OUTPUT_SHOWN 1500

static const struct setup *owner_of(const struct setup *setup)
{
	while (setup && !setup->prepare.n)
		setup = setup->parent;
	return setup;
}

const char *prepare_dir(const struct study *study, const struct setup *setup, struct arena *arena)
{
	const struct setup *owner = owner_of(setup);
	char *name, *path;

	if (!owner)
		return NULL;
	/* The agent sees this path, so it tells nothing of the study or the set-up. */
	name = xformat("%s/%s", study->name, owner->name);
	path = xformat("%s/tools/%.12s", study->runs_dir, hash_text(name).hex);
	free(name);
	name = path_real(path);
	free(path);
	return arena_take(arena, name);
}

bool prepare_names_folder(const char *word, const char *dir)
{
	char *path = path_join(dir, word), *real = path_real(path);
	bool below = word[0] != '/' && fs_is_dir(real) && path_within(real, dir) &&
		     strcmp(real, dir) != 0;

	free(real);
	free(path);
	return below;
}

/* The real path of a folder that a word names outside the study's own, such as a checkout of the
 * tool; else NULL. The caller frees it. */
static char *outside_folder(const struct setup *setup, const char *text)
{
	const char *dir = setup->node->dir, *home = getenv("HOME");
	char *word = word_expanded(text, NULL), *path = word && *word ? path_join(dir, word) : NULL;
	char *real = path && fs_is_dir(path) ? path_real(path) : NULL;

	if (real && (prepare_names_folder(text, dir) || sandbox_is_system(real) ||
		     path_within(home ? home : "/", real))) {
		free(real);
		real = NULL;
	}
	free(path);
	free(word);
	return real;
}

/* Returns whether the commands name any such folder. A new commit there counts as a change. */
static bool describe_outside(const struct prepared_setup *prepared, struct buf *out)
{
	size_t before = out->len;

	for (const struct setup *setup = prepared->setup; setup; setup = setup->parent) {
		for (size_t i = 0; i < setup->prepare.n; i++) {
			char *folder = outside_folder(setup, setup->prepare.v[i]);
			char *log = folder ? path_join(folder, ".git/logs/HEAD") : NULL;

			if (folder)
				buf_addf(out, "%s %llx\n",
					 digest_stamp(prepared->study, folder).hex,
					 (unsigned long long)fs_stamp(log));
			free(log);
			free(folder);
		}
	}
	return out->len > before;
}

bool prepare_is_told_by_versions(const struct prepared_setup *prepared)
{
	struct buf text = BUF_INIT;
	bool told = *prepared->tool_versions && !describe_outside(prepared, &text);

	buf_release(&text);
	return told;
}

/* The commands, with the bytes of any file or folder that they name and the folder that
 * they fill. */
static void describe(const struct prepared_setup *prepared, struct buf *out)
{
	buf_addf(out, "%s\n", prepared->tools_dir);
	for (const struct setup *setup = prepared->setup; setup; setup = setup->parent) {
		for (size_t i = 0; i < setup->prepare.n; i++) {
			const char *word = setup->prepare.v[i], *dir = setup->node->dir;
			char *file = prepare_names_folder(word, dir)
					     ? path_join(dir, word)
					     : mounts_locate(word, dir, false);
			struct hash hash;
			struct err ignored;

			buf_addf(out, "%s\n", word);
			if (file && (word[0] != '/' || !sandbox_is_system(file)) &&
			    hash_path(file, &hash, &ignored) == 0)
				buf_addf(out, "%s\n", hash.hex);
			free(file);
		}
	}
}

bool prepare_is_done(const struct prepared_setup *prepared)
{
	struct buf now = BUF_INIT, then = BUF_INIT;
	struct err ignored;
	char *stamp;
	bool done;

	if (!prepared->tools_dir)
		return true;
	stamp = xformat("%s.done", prepared->tools_dir);
	describe(prepared, &now);
	describe_outside(prepared, &now);
	done = fs_is_dir(prepared->tools_dir) && fs_read(stamp, 8 * MIB, &then, &ignored) == 0 &&
	       strcmp(now.data, then.data) == 0;
	buf_release(&then);
	buf_release(&now);
	free(stamp);
	return done;
}

int prepare_run(const char *const *argv, const struct yaml *node, struct err *err)
{
	const struct proc_spec spec = { .argv = argv, .dir = node->dir, .merge_err = true };
	struct proc_result result;
	int rc = proc_run(&spec, &result, err);

	buf_trim(&result.out);
	if (result.out.len > OUTPUT_SHOWN)
		buf_drop(&result.out, result.out.len - OUTPUT_SHOWN);
	if (rc == 0 && result.status)
		rc = err_set(err, ERR_MISSING, "'%s' exited with %d:\n%s",
			     text_same(node->name, "prepare") ? node->name : argv[0], result.status,
			     result.out.data);
	proc_result_release(&result);
	return rc < 0 ? yaml_blame(node, err) : 0;
}

/* The commands of the set-ups that this one extends come first. */
static int run_chain(const struct prepared_setup *prepared, const struct setup *setup,
		     struct err *err)
{
	struct strvec argv = STRVEC_INIT;
	int rc = setup->parent ? run_chain(prepared, setup->parent, err) : 0;

	for (size_t i = 0; rc == 0 && i < setup->prepare.n; i++) {
		struct buf word = BUF_INIT;

		rc = setup_expand(prepared, setup->prepare.node, setup->prepare.v[i], &word, err);
		strvec_take(&argv, buf_detach(&word));
	}
	if (rc == 0 && argv.n) {
		log_note("Preparing the set-up '%s' with %s, which may take minutes", setup->name,
			 argv.v[0]);
		rc = prepare_run(argv.v, setup->prepare.node, err);
	}
	strvec_release(&argv);
	return rc;
}

static int fill(const struct prepared_setup *prepared, struct err *err)
{
	char *stamp = xformat("%s.done", prepared->tools_dir);
	struct buf text = BUF_INIT;
	int rc = -1;

	describe(prepared, &text);
	if (fs_remove(stamp) < 0 || fs_remove(prepared->tools_dir) < 0)
		err_sys(err, "cannot clear %s", prepared->tools_dir);
	else if (fs_mkdir(prepared->tools_dir, err) == 0 &&
		 run_chain(prepared, prepared->setup, err) == 0)
		rc = 0;
	describe_outside(prepared, &text); /* now, as the commands may have built something there */
	if (rc == 0)
		rc = fs_write(stamp, text.data, text.len, err);
	buf_release(&text);
	free(stamp);
	return rc;
}

/* Adds "NAME VERSION" for a Node package's manifest or a Python package's dist-info folder. */
static void add_version(const char *path, struct strvec *versions)
{
	const char *base = path_base(path), *dash = strchr(base, '-');
	cJSON *manifest = dash ? NULL : json_load(path);

	if (dash)
		strvec_pushf(versions, "%.*s %.*s", (int)(dash - base), base,
			     (int)(strlen(dash + 1) - strlen(".dist-info")), dash + 1);
	else if (json_text(manifest, "name"))
		strvec_pushf(versions, "%s %s", json_text(manifest, "name"),
			     json_text_or(manifest, "version", "unknown"));
	cJSON_Delete(manifest);
}

void prepare_list_versions(const char *dir, struct strvec *versions)
{
	static const char *const places[] = {
		"node_modules/*/package.json",       "node_modules/@*/*/package.json",
		"lib/node_modules/*/package.json",   "*-*.dist-info",
		"lib/*/site-packages/*-*.dist-info", "*/lib/*/site-packages/*-*.dist-info",
	};

	for (size_t i = 0; i < COUNT(places); i++) {
		struct buf pattern = BUF_INIT;
		glob_t found;

		for (const char *c = dir; *c; c++)
			buf_addf(&pattern, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
		buf_addf(&pattern, "/%s", places[i]);
		if (glob(pattern.data, 0, NULL, &found) == 0) {
			for (size_t j = 0; j < found.gl_pathc; j++)
				add_version(found.gl_pathv[j], versions);
			globfree(&found);
		}
		buf_release(&pattern);
	}
	strvec_sort(versions);
}

/* True if a word of the commands is the package's name, with or without a version. */
static bool is_asked_for(const struct setup *setup, const char *version)
{
	size_t len = strcspn(version, " ");

	for (; setup; setup = setup->parent)
		for (size_t i = 0; i < setup->prepare.n; i++)
			if (strncmp(setup->prepare.v[i], version, len) == 0 &&
			    strchr("@=<>~[", setup->prepare.v[i][len]))
				return true;
	return false;
}

/* The versions of the packages that the commands name, or else of all. Dependencies are left out
 * where they can be, since the same commands may install newer ones on a second machine. */
static const char *summarise(struct prepared_setup *prepared)
{
	struct strvec versions = STRVEC_INIT;
	struct buf text = BUF_INIT;

	prepare_list_versions(prepared->tools_dir, &versions);
	for (size_t i = 0; i < versions.n; i++) {
		if (is_asked_for(prepared->setup, versions.v[i])) {
			buf_separate(&text, ", ");
			buf_adds(&text, versions.v[i]);
		}
	}
	if (!text.len)
		list_join(&text, versions.v, ", ");
	strvec_release(&versions);
	return arena_take(&prepared->arena, buf_detach(&text));
}

int prepare_tools(struct prepared_setup *prepared, struct err *err)
{
	if (!prepared->tools_dir)
		return 0;
	if (!prepare_is_done(prepared) && fill(prepared, err) < 0)
		return -1;
	prepared->tool_versions = summarise(prepared);
	return 0;
}
