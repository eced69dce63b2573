#include "harness/setup/digest.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/os/fs.h"
#include "core/os/signals.h"
#include "core/util/clock.h"
#include "core/util/log.h"
#include "core/util/mem.h"
#include "core/util/text.h"

#define HEX_LEN 64
#define SETTLED_SECONDS 2 /* a newer file could change again within one tick of its clock */
#define MUCH_READING (512 * MIB)

struct walk {
	const struct study *study;
	FTS *fts;
};

/* The hashes of one root's files, as sorted lines of a stamp and then a hash. */
struct hashes {
	struct buf kept;
	struct strvec found;
	size_t bytes_read;
};

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static struct walk walk_start(const struct study *study, const char *root)
{
	return (struct walk){ study, mem_need(fts_open((char *const *)LIST(root),
						       FTS_LOGICAL | FTS_NOCHDIR, by_name)) };
}

/* All of a Python environment but its packages names the place where it was made. */
static bool is_environment_record(const FTSENT *entry)
{
	char *dir, *mark;
	bool found;

	if (list_has(LIST("RECORD", "direct_url.json"), entry->fts_name))
		return text_ends(entry->fts_parent->fts_name, ".dist-info");
	if (!list_has(LIST("bin", "lib64", "pyvenv.cfg"), entry->fts_name))
		return false;
	dir = path_dir(entry->fts_path);
	mark = path_join(dir, "pyvenv.cfg");
	found = fs_exists(mark);
	free(mark);
	free(dir);
	return found;
}

static bool is_left_out(const struct walk *walk, const FTSENT *entry)
{
	if (!entry->fts_level)
		return false;
	return list_has(LIST(".git", "__pycache__", ".DS_Store"), entry->fts_name) ||
	       is_environment_record(entry) ||
	       (entry->fts_info == FTS_D && list_has(walk->study->private_paths, entry->fts_path));
}

static const FTSENT *next_file(struct walk *walk)
{
	for (FTSENT *entry = fts_read(walk->fts); entry; entry = fts_read(walk->fts)) {
		if (is_left_out(walk, entry))
			fts_set(walk->fts, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F)
			return entry;
	}
	return NULL;
}

static void add_stamp(struct buf *out, const FTSENT *file)
{
	const struct stat *info = file->fts_statp;

	buf_addf(out, "%llx %llx %llx %s\n", (unsigned long long)fs_stamp_of(info),
		 (unsigned long long)info->st_ino, (unsigned long long)info->st_ctime,
		 file->fts_path);
}

static int by_stamp(const void *stamp, const void *line)
{
	return memcmp(stamp, line, HEX_LEN);
}

static struct hash hash_of(struct hashes *hashes, const FTSENT *file)
{
	const size_t line_len = 2 * HEX_LEN + 1;
	struct buf text = BUF_INIT;
	struct hash stamp, hash = { "" };
	struct err ignored;
	const char *line;

	add_stamp(&text, file);
	stamp = hash_text(text.data);
	buf_release(&text);
	line = bsearch(stamp.hex, hashes->kept.data, hashes->kept.len / line_len, line_len,
		       by_stamp);
	if (line)
		memcpy(hash.hex, line + HEX_LEN, HEX_LEN);
	else if (hash_path(file->fts_path, &hash, &ignored) < 0)
		return (struct hash){ "unreadable" };
	else
		hashes->bytes_read += (size_t)file->fts_statp->st_size;
	if ((double)file->fts_statp->st_ctime < clock_now() - SETTLED_SECONDS)
		strvec_pushf(&hashes->found, "%s%s\n", stamp.hex, hash.hex);
	return hash;
}

/* A failure here costs only time. */
static void keep_hashes(struct hashes *hashes, const char *path)
{
	struct buf text = BUF_INIT;
	struct err ignored;

	strvec_sort(&hashes->found);
	list_join(&text, hashes->found.v, "");
	if (!text_same(text.data, hashes->kept.data))
		fs_write(path, text.data, text.len, &ignored);
	buf_release(&text);
}

int digest_take(const struct study *study, struct guard *guard, const char *path,
		struct hash *digest, struct err *err)
{
	char *kept = xformat("%s/digests/%.16s", study->runs_dir, hash_text(path).hex);
	struct hashes hashes = { BUF_INIT, STRVEC_INIT };
	struct walk walk = walk_start(study, path);
	struct buf listing = BUF_INIT;
	struct err ignored;
	bool told = false;
	int rc = 0;

	fs_read(kept, 1024 * MIB, &hashes.kept, &ignored);
	for (const FTSENT *file = next_file(&walk); file && rc == 0; file = next_file(&walk)) {
		if (!guard_knows(guard, file->fts_path, file->fts_statp))
			buf_addf(&listing, "%s%s%c", hash_of(&hashes, file).hex,
				 file->fts_path + strlen(path), '\0');
		if (hashes.bytes_read > MUCH_READING && !told) {
			log_note("Reading %s once, so that a change there is noticed",
				 path_shown(path));
			told = true;
		}
		rc = signals_check(err);
	}
	*digest = hash_bytes(listing.data, listing.len);
	keep_hashes(&hashes, kept);
	fts_close(walk.fts);
	buf_release(&listing);
	buf_release(&hashes.kept);
	strvec_release(&hashes.found);
	free(kept);
	return rc;
}

struct hash digest_stamp(const struct study *study, const char *path)
{
	struct walk walk = walk_start(study, path);
	struct buf listing = BUF_INIT;
	struct hash stamp;

	for (const FTSENT *file = next_file(&walk); file; file = next_file(&walk))
		add_stamp(&listing, file);
	stamp = hash_bytes(listing.data, listing.len);
	fts_close(walk.fts);
	buf_release(&listing);
	return stamp;
}
