/* Opens a store: its lock, its identity and its migrations. */
#include "core/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/embed.h"
#include "core/util/text.h"

#define APPLICATION_ID 0x52454153

/* A record lock on a file beside the store: no child inherits it, and death releases it. */
static int open_lock(const char *path, int flags)
{
	char *name = xformat("%s.lock", path);
	int fd = open(name, flags | O_CLOEXEC, 0666);

	free(name);
	return fd;
}

int store_lock(const char *path, const char *doing, struct err *err)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	char *dir = path_dir(path);
	int fd, rc = fs_mkdir(dir, err);

	free(dir);
	if (rc < 0)
		return -1;
	fd = open_lock(path, O_RDWR | O_CREAT);
	if (fd < 0)
		return err_sys(err, "cannot lock %s", path_shown(path));
	if (fcntl(fd, F_SETLK, &lock) == 0)
		return fd;
	if ((errno == EAGAIN || errno == EACCES) && fcntl(fd, F_GETLK, &lock) == 0)
		err_set(err, ERR_REFUSED,
			"another reastudy (process %ld) is %s; wait for it to end",
			(long)lock.l_pid, doing);
	else
		err_sys(err, "cannot lock %s", path_shown(path));
	close(fd);
	return -1;
}

bool store_has_writer(const char *path)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	int fd = open_lock(path, O_RDONLY);
	bool held = fd >= 0 && fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;

	fs_close(&fd);
	return held;
}

static int read_version(struct db *db, long long *version, struct err *err)
{
	const char *name = path_shown(db_path(db));
	long long tables, id;

	if (db_integer(db, "db/count_tables", NULL, &tables, err) < 0 ||
	    db_integer(db, "db/application_id", NULL, &id, err) < 0 ||
	    db_integer(db, "db/version", NULL, version, err) < 0)
		return -1;
	if (tables && id != APPLICATION_ID)
		return err_set(err, ERR_INPUT, "%s is not a reastudy database", name);
	if (*version > STORE_VERSION)
		return err_set(
			err, ERR_INPUT,
			"%s has format %lld, and this version reads up to %d; upgrade reastudy",
			name, *version, STORE_VERSION);
	return 0;
}

static int migrate(struct db *db, struct err *err)
{
	long long version;

	/* Read again under the lock: another process may have got here first. */
	if (read_version(db, &version, err) < 0)
		return -1;
	for (version++; version <= STORE_VERSION; version++) {
		char prefix[64];

		snprintf(prefix, sizeof(prefix), "core/sql/schema/%lld-", version);
		for (const struct embedded *sql = embedded_files; sql->path; sql++)
			if (text_starts(sql->path, prefix) && db_script(db, sql->path, err) < 0)
				return -1;
	}
	return 0;
}

static int bring_up_to_date(struct db *db, struct err *err)
{
	long long version;

	if (read_version(db, &version, err) < 0 || db_script(db, "core/sql/connect.sql", err) < 0)
		return -1;
	if (version == STORE_VERSION)
		return 0;
	if (db_exec(db, "db/use_wal", NULL, err) < 0 || db_begin(db, err) < 0)
		return -1;
	return db_end(db, migrate(db, err), err);
}

/* SQLite writes beside the file, even to read it. */
static bool is_writable(const char *path)
{
	char *dir = path_dir(path);
	bool writable = access(path, W_OK) == 0 && access(dir, W_OK) == 0;

	free(dir);
	return writable;
}

static struct db *open_file(const char *path, enum store_mode mode, struct err *err)
{
	if (mode == STORE_WRITE || !fs_exists(path))
		return db_open(mode == STORE_WRITE ? path : ":memory:", mode == STORE_WRITE, err);
	if (mode == STORE_FOREIGN)
		return db_open_snapshot(path, err);
	if (mode == STORE_COPY || (mode == STORE_READ && !is_writable(path)))
		return db_open_copy(path, err);
	if (is_writable(path))
		return db_open(path, false, err);
	err_sys(err, "cannot write to %s", path_shown(path));
	return NULL;
}

struct db *store_open(const char *path, enum store_mode mode, struct err *err)
{
	bool write = mode == STORE_WRITE;
	struct db *db;
	int lock = write ? store_lock(path, "writing to this study", err) : -1;

	if (write && lock < 0)
		return NULL;
	db = open_file(path, mode, err);
	if (!db) {
		fs_close(&lock);
		return NULL;
	}
	db_keep_fd(db, lock);
	if (bring_up_to_date(db, err) < 0) {
		db_close(db);
		return NULL;
	}
	return db;
}

struct db *store_scratch(struct err *err)
{
	return store_open("", STORE_READ, err);
}
