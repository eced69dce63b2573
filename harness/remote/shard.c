#include "harness/remote/shard.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"
#include "harness/run/recover.h"

#define MAX_SHARDS 100000

static bool parse_share(const char *share, long long *index, long long *count)
{
	const char *slash = strchr(share, '/');
	char *first = xmemdup(share, strcspn(share, "/"));
	bool good = slash && text_integer(first, index) && text_integer(slash + 1, count);

	free(first);
	return good && *index >= 1 && *index <= *count && *count <= MAX_SHARDS;
}

int shard_of_share(struct shard *shard, const struct study *study, const char *share,
		   struct err *err)
{
	long long index, count;

	if (!parse_share(share, &index, &count))
		return err_set(err, ERR_INPUT, "--shard takes I/N, with I from 1 to N, not '%s'",
			       share);
	shard->index = (int)index;
	shard->count = (int)count;
	shard->store_path = xformat("%s/%s.shard-%lld-of-%lld.sqlite", study->runs_dir, study->name,
				    index, count);
	shard->home = store_open(study->store_path, STORE_FOREIGN, err);
	return shard->home ? 0 : -1;
}

int shard_of_cells(struct shard *shard, const char *path, struct err *err)
{
	struct buf text = BUF_INIT;
	int rc = fs_read(path, 256 * MIB, &text, err);

	shard->index = shard->count = 1;
	shard->store_path = xformat("%s.sqlite", path);
	shard->only = STRVEC_INIT;
	for (const char *line = text.data; *line; line += strspn(line, "\n")) {
		strvec_take(&shard->only, xmemdup(line, strcspn(line, "\n")));
		line += strcspn(line, "\n");
	}
	buf_release(&text);
	return rc;
}

/* A run that was merged and then set aside at home frees its cell here too. */
static int follow_asides(const struct shard *shard, struct db *db, struct err *err)
{
	struct runs runs = { 0 };
	int rc = shard->home ? store_runs(shard->home, &runs, err) : 0;

	for (const struct run *run = runs.v; rc == 0 && run < runs.v + runs.n; run++)
		if (run->aside)
			rc = db_exec(db, "merge/follow_aside",
				     ARGS(DB_TEXT("uid", run->uid), DB_TEXT("kind", run->aside),
					  DB_TEXT("reason", run->aside_reason)),
				     err);
	runs_release(&runs);
	return rc;
}

struct db *shard_open(const struct shard *shard, struct err *err)
{
	struct db *db = store_open(shard->store_path, STORE_WRITE, err);

	if (db && (recover_runs(db, STORE_WRITE, err) < 0 || follow_asides(shard, db, err) < 0)) {
		db_close(db);
		return NULL;
	}
	return db;
}

void shard_apply(const struct shard *shard, struct sweep *sweep)
{
	sweep->spec.shard = shard->index;
	sweep->spec.shards = shard->count;
	sweep->home = shard->home;
	sweep->only = shard->only.v;
}

void shard_release(struct shard *shard)
{
	free(shard->store_path);
	db_close(shard->home);
	strvec_release(&shard->only);
}

static void add_stores(const char *dir, const char *prefix, struct strvec *paths)
{
	struct strvec names = STRVEC_INIT;
	struct err ignored;

	fs_list(dir, &names, &ignored);
	for (const char **name = names.v; *name; name++)
		if (text_starts(*name, prefix) && text_ends(*name, ".sqlite"))
			strvec_take(paths, path_join(dir, *name));
	strvec_release(&names);
}

void shard_list(const struct study *study, struct strvec *paths)
{
	char *prefix = xformat("%s.shard-", study->name);
	char *slurm = xformat("%s/slurm/%s", study->runs_dir, study->name);

	add_stores(study->runs_dir, prefix, paths);
	add_stores(slurm, "", paths);
	free(slurm);
	free(prefix);
}

/* Runs arrive whole files at a time, so a shard's last run tells. */
static int is_merged(const char *path, struct db *home, long long *merged, struct err *err)
{
	struct db *db = store_open(path, STORE_FOREIGN, err);
	struct rows rows;
	int rc = 0;

	if (!db)
		return -1;
	rows = db_query(db, "merge/last_uid", NULL);
	*merged = 1;
	if (rows_next(&rows))
		rc = db_integer(home, "merge/is_known",
				ARGS(DB_TEXT("uid", rows_text(&rows, "uid"))), merged, err);
	if (rows_end(&rows, err) < 0)
		rc = -1;
	db_close(db);
	return rc;
}

int shard_list_unmerged(const struct study *study, struct db *home, struct strvec *paths,
			struct err *err)
{
	struct strvec all = STRVEC_INIT;
	int rc = 0;

	shard_list(study, &all);
	for (size_t i = 0; rc == 0 && i < all.n; i++) {
		long long merged;

		rc = is_merged(all.v[i], home, &merged, err);
		if (rc == 0 && !merged)
			strvec_push(paths, path_shown(all.v[i]));
	}
	strvec_release(&all);
	return rc;
}
