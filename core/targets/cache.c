#include "core/targets/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>

#include "core/os/fs.h"
#include "core/os/signals.h"
#include "core/store/store.h"
#include "core/util/clock.h"
#include "core/util/json.h"
#include "core/util/log.h"
#include "core/util/text.h"

#define MAX_RECORD MIB

char *cache_dir(const struct study *study, const char *id, const char *profile)
{
	return xformat("%s/targets/%s%s%s", study->runs_dir, id, profile ? "@" : "",
		       profile ? profile : "");
}

/* Returns 1, or 0 if there is no such file. */
static int read_in(const char *dir, const char *name, size_t max, struct buf *out, struct err *err)
{
	char *path = path_join(dir, name);
	int rc = 0;

	if (fs_is_file(path))
		rc = fs_read(path, max, out, err) < 0 ? -1 : 1;
	free(path);
	return rc;
}

static int write_in(const char *dir, const char *name, const struct buf *bytes, mode_t mode,
		    struct err *err)
{
	char *path = path_join(dir, name);
	int rc = fs_write_mode(path, bytes->data, bytes->len, mode, err);

	free(path);
	return rc;
}

int cache_read(const char *dir, struct cached_target *cached, struct err *err)
{
	struct buf text = BUF_INIT;
	int found = read_in(dir, "build.json", MAX_RECORD, &text, err);

	*cached = (struct cached_target){ .bytes = BUF_INIT };
	if (found > 0)
		found = read_in(dir, "target", RECIPE_MAX_BINARY, &cached->bytes, err);
	if (found > 0) {
		cached->record = json_parse(text.data, text.len);
		cached->sha256 = hash_bytes(cached->bytes.data, cached->bytes.len);
		cached->altered = !json_is(cached->record, "sha256", cached->sha256.hex);
		if (!cached->record)
			cached->record = mem_need(cJSON_CreateObject());
	}
	buf_release(&text);
	return found < 0 ? -1 : 0;
}

void cached_target_release(struct cached_target *cached)
{
	cJSON_Delete(cached->record);
	cached->record = NULL;
	buf_release(&cached->bytes);
}

bool cache_is_current(const char *dir, const struct recipe_plan *plan)
{
	struct buf stamp = BUF_INIT;
	struct err ignored;
	bool current = read_in(dir, "stamp", MAX_RECORD, &stamp, &ignored) > 0 &&
		       strcmp(stamp.data, plan->stamp.hex) == 0;

	buf_release(&stamp);
	return current;
}

cJSON *licence_json(cJSON *list, const struct licence *licence)
{
	cJSON *json = json_add_object(list, NULL);

	json_add_text(json, "name", licence->name);
	json_add_text(json, "version", licence->version);
	json_add_text(json, "licence", licence->licence);
	json_add_text(json, "source", licence->source);
	return json;
}

/* Building the same bytes again must not make the runs on them look older than the binary. */
static double first_built(const char *dir, const struct hash *sha256)
{
	struct buf text = BUF_INIT;
	struct err ignored;
	double time = NAN;

	if (read_in(dir, "build.json", MAX_RECORD, &text, &ignored) > 0) {
		cJSON *old = json_parse(text.data, text.len);

		if (json_is(old, "sha256", sha256->hex))
			time = json_number(old, "built_at");
		cJSON_Delete(old);
	}
	buf_release(&text);
	return isnan(time) ? clock_now() : time;
}

static void print_record(struct buf *out, const char *dir, const struct recipe_plan *plan,
			 const struct buf *binary, bool private_seed)
{
	const struct catalog_entry *entry = plan->entry;
	const char *seed = private_seed ? "private" : "public";
	struct hash sha256 = hash_bytes(binary->data, binary->len);
	cJSON *record = mem_need(cJSON_CreateObject()), *licences;

	json_add_count(record, "format", 1);
	json_add_text(record, "id", entry->id);
	json_add_text(record, "profile", plan->profile->name);
	json_add_text(record, "tier", entry->tier);
	json_add_text(record, "sha256", sha256.hex);
	json_add_count(record, "bytes", binary->len);
	json_add_number(record, "built_at", first_built(dir, &sha256));
	json_add_text(record, "compiler", plan->compiler.len ? plan->compiler.data : NULL);
	json_add_list(record, "command", plan->command);
	json_add_list(record, "after", plan->profile->after.v);
	recipe_plan_flags(plan, json_add_object(record, "flags"));
	json_add_text(record, "seed", entry->seeded ? seed : NULL);
	json_add_bool(record, "redistribute", !entry->sha256);
	licences = json_add_array(record, "third_party");
	for (size_t i = 0; i < entry->licence_count; i++)
		licence_json(licences, &entry->licences[i]);
	json_print_pretty(out, record);
	buf_addc(out, '\n');
	cJSON_Delete(record);
}

static int keep_out_folder(const char *scratch, const char *dir, struct err *err)
{
	char *from = path_join(scratch, "out"), *to = path_join(dir, "out");
	int rc = fs_is_dir(from) ? fs_copy(from, to, err) : 0;

	free(from);
	free(to);
	return rc;
}

/* The folder is filled under another name, so that it is never seen half made. */
int cache_write(const char *dir, const struct recipe_plan *plan, const char *scratch,
		bool private_seed, struct err *err)
{
	struct buf binary = BUF_INIT, record = BUF_INIT, stamp = BUF_INIT;
	char *cache = path_dir(dir), *fresh = path_join(cache, ".new");
	int rc = -1;

	if (read_in(scratch, "target", RECIPE_MAX_BINARY, &binary, err) < 0)
		goto out;
	print_record(&record, dir, plan, &binary, private_seed);
	buf_adds(&stamp, plan->stamp.hex);
	if (fs_remove(fresh) < 0) {
		err_sys(err, "cannot remove %s", path_shown(fresh));
		goto out;
	}
	if (write_in(fresh, "target", &binary, 0755, err) < 0 ||
	    write_in(fresh, "build.json", &record, 0644, err) < 0 ||
	    write_in(fresh, "stamp", &stamp, 0644, err) < 0 ||
	    keep_out_folder(scratch, fresh, err) < 0)
		goto out;
	rc = 0;
	if (fs_remove(dir) < 0 || rename(fresh, dir) < 0)
		rc = err_sys(err, "cannot replace %s", path_shown(dir));
out:
	buf_release(&binary);
	buf_release(&record);
	buf_release(&stamp);
	free(cache);
	free(fresh);
	return rc;
}

static int wait_for_lock(int fd, struct err *err)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET };

	for (bool told = false; fcntl(fd, F_SETLK, &lock) < 0; told = true) {
		if (errno != EAGAIN && errno != EACCES)
			return err_sys(err, "cannot lock runs/targets");
		if (signals_check(err) < 0)
			return -1;
		if (!told)
			log_note("Waiting for another command that is building targets.");
		clock_sleep(0.05);
	}
	return 0;
}

int cache_lock(const struct study *study, struct err *err)
{
	char *path = cache_dir(study, ".lock", NULL), *cache = path_dir(path);
	int fd = -1;

	if (fs_mkdir(cache, err) == 0) {
		fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
		if (fd < 0)
			err_sys(err, "cannot write in %s", path_shown(cache));
		else if (wait_for_lock(fd, err) < 0)
			fs_close(&fd);
	}
	free(path);
	free(cache);
	return fd;
}

/* A database that cannot be read may hold anything. */
static bool store_uses(const char *path, double built_at, const char *const *questions)
{
	struct runs runs = { 0 };
	struct err ignored;
	struct db *db = store_open(path, STORE_READ, &ignored);
	bool used = !db || store_runs(db, &runs, &ignored) < 0;

	for (size_t i = 0; !used && i < runs.n; i++)
		used = runs.v[i].started_at >= built_at || list_has(questions, runs.v[i].question);
	runs_release(&runs);
	db_close(db);
	return used;
}

bool cache_in_use(const struct study *study, const cJSON *record, const char *const *questions)
{
	struct strvec names = STRVEC_INIT;
	struct err ignored;
	bool used = fs_list(study->runs_dir, &names, &ignored) < 0;

	for (size_t i = 0; !used && i < names.n; i++) {
		char *path = path_join(study->runs_dir, names.v[i]);

		used = text_ends(path, ".sqlite") &&
		       store_uses(path, json_number(record, "built_at"), questions);
		free(path);
	}
	strvec_release(&names);
	return used;
}
