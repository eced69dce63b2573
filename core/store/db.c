#include "core/store/db.h"

#include <math.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/util/embed.h"
#include "core/util/hash.h"
#include "core/util/json.h"
#include "core/util/text.h"

#define BUSY_MS 30000

#define SNAPSHOT_TRIES 5

struct prepared {
	char *name;
	sqlite3_stmt *statement;
};

struct db {
	sqlite3 *sqlite;
	char *path;
	struct prepared *prepared;
	size_t prepared_count;
	int depth;     /* of transactions */
	char *scratch; /* the folder of a temporary copy, or NULL */
	int kept_fd;
};

static int fail(struct db *db, struct err *err)
{
	int cause = sqlite3_errcode(db->sqlite);

	return err_set(err, cause == SQLITE_NOTADB ? ERR_INPUT : ERR_MACHINE, "%s: %s",
		       path_shown(db->path), sqlite3_errmsg(db->sqlite));
}

static struct db *open_as(const char *path, const char *file, int flags, struct err *err)
{
	struct db *db = xcalloc(1, sizeof(*db));

	db->path = xstrdup(path);
	db->kept_fd = -1;
	if (sqlite3_open_v2(file, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
		fail(db, err);
		db_close(db);
		return NULL;
	}
	sqlite3_busy_timeout(db->sqlite, BUSY_MS);
	return db;
}

struct db *db_open(const char *path, bool create, struct err *err)
{
	return open_as(path, path, SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), err);
}

/* Without a write-ahead log nobody has the file open, and SQLite must be told not to make one. */
static struct db *open_read_only(const char *path, struct err *err)
{
	char *log = xformat("%s-wal", path), *real = path_real(path);
	struct buf uri = BUF_INIT;
	struct db *db;

	buf_adds(&uri, "file:");
	for (const char *c = real; *c; c++)
		buf_addf(&uri, strchr("%?#", *c) ? "%%%02X" : "%c", *c);
	buf_adds(&uri, fs_exists(log) ? "" : "?immutable=1");
	db = open_as(path, uri.data, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, err);
	buf_release(&uri);
	free(real);
	free(log);
	return db;
}

/* Commits only add to the log, so the two agree unless the main file changed meanwhile. */
static int copy_with_log(const char *path, const char *copy, struct err *err)
{
	char *log = xformat("%s-wal", path), *log_copy = xformat("%s-wal", copy);
	int rc = -1;

	for (int tries = 0; rc < 0 && tries < SNAPSHOT_TRIES; tries++) {
		uint64_t stamp = fs_stamp(path);

		fs_remove(log_copy);
		rc = fs_copy(path, copy, err) < 0 ||
				     (fs_exists(log) && fs_copy(log, log_copy, err) < 0)
			     ? -1
			     : 0;
		if (rc == 0 && fs_stamp(path) != stamp)
			rc = err_set(err, ERR_REFUSED, "%s changes too fast to be read",
				     path_shown(path));
	}
	free(log_copy);
	free(log);
	return rc;
}

struct db *db_open_snapshot(const char *path, struct err *err)
{
	char *scratch = scratch_new(err),
	     *copy = scratch ? path_join(scratch, "copy.sqlite") : NULL;
	struct db *db = copy && copy_with_log(path, copy, err) == 0
				? open_as(path, copy, SQLITE_OPEN_READWRITE, err)
				: NULL;

	if (db)
		db->scratch = scratch;
	else
		scratch_free(scratch);
	free(copy);
	return db;
}

struct db *db_open_copy(const char *path, struct err *err)
{
	struct db *original = open_read_only(path, err), *db = NULL;
	char *scratch = original ? scratch_new(err) : NULL;
	char *copy = scratch ? path_join(scratch, "copy.sqlite") : NULL;

	if (copy && db_exec(original, "db/copy", ARGS(DB_TEXT("path", copy)), err) == 0)
		db = open_as(path, copy, SQLITE_OPEN_READWRITE, err);
	if (db)
		db->scratch = scratch;
	else
		scratch_free(scratch);
	db_close(original);
	free(copy);
	return db;
}

const char *db_file(const struct db *db)
{
	return sqlite3_db_filename(db->sqlite, "main");
}

void db_close(struct db *db)
{
	if (!db)
		return;
	for (size_t i = 0; i < db->prepared_count; i++) {
		sqlite3_finalize(db->prepared[i].statement);
		free(db->prepared[i].name);
	}
	sqlite3_close(db->sqlite);
	scratch_free(db->scratch);
	fs_close(&db->kept_fd);
	free(db->prepared);
	free(db->path);
	free(db);
}

const char *db_path(const struct db *db)
{
	return db->path;
}

void db_keep_fd(struct db *db, int fd)
{
	db->kept_fd = fd;
}

static const char *find_sql(const char *name)
{
	int stem = (int)strcspn(name, "/");
	char file[128], heading[128];

	snprintf(file, sizeof(file), "/%.*s.sql", stem, name);
	snprintf(heading, sizeof(heading), "-- name: %s\n", path_base(name));
	for (const struct embedded *sql = embedded_files; sql->path; sql++)
		if (text_ends(sql->path, file) && strstr(sql->data, heading))
			return strstr(sql->data, heading);
	BUG("no SQL statement is named %s", name);
}

/* A statement that is in use, as by an outer loop, is prepared once more. */
static sqlite3_stmt *prepare(struct db *db, const char *name)
{
	sqlite3_stmt *statement;

	for (size_t i = 0; i < db->prepared_count; i++)
		if (strcmp(db->prepared[i].name, name) == 0 &&
		    !sqlite3_stmt_busy(db->prepared[i].statement))
			return db->prepared[i].statement;
	if (sqlite3_prepare_v2(db->sqlite, find_sql(name), -1, &statement, NULL) != SQLITE_OK)
		return NULL;
	*PUSH(db->prepared, db->prepared_count) = (struct prepared){ xstrdup(name), statement };
	return statement;
}

static int bind(sqlite3_stmt *statement, const struct db_arg *arg)
{
	int at = sqlite3_bind_parameter_count(statement);

	while (at && strcmp(sqlite3_bind_parameter_name(statement, at) + 1, arg->name) != 0)
		at--;
	if (!at)
		BUG("no parameter :%s in %s", arg->name, sqlite3_sql(statement));
	if (arg->type == 'i')
		return sqlite3_bind_int64(statement, at, arg->integer);
	if (arg->type == 'r')
		return sqlite3_bind_double(statement, at, arg->real);
	if (arg->type == 't')
		return sqlite3_bind_text(statement, at, arg->data, -1, SQLITE_STATIC);
	return sqlite3_bind_blob64(statement, at, arg->data, arg->len, SQLITE_STATIC);
}

struct rows db_query(struct db *db, const char *name, const struct db_arg *args)
{
	struct rows rows = { db, prepare(db, name), SQLITE_OK };
	int count = 0;

	if (!rows.statement)
		rows.state = SQLITE_ERROR;
	while (rows.state == SQLITE_OK && args && args[count].name)
		rows.state = bind(rows.statement, &args[count++]);
	if (rows.state == SQLITE_OK && count < sqlite3_bind_parameter_count(rows.statement))
		BUG("a parameter of %s has no value", name);
	return rows;
}

bool rows_next(struct rows *rows)
{
	if (rows->state == SQLITE_OK || rows->state == SQLITE_ROW)
		rows->state = sqlite3_step(rows->statement);
	return rows->state == SQLITE_ROW;
}

int rows_end(struct rows *rows, struct err *err)
{
	bool good =
		rows->state == SQLITE_OK || rows->state == SQLITE_ROW || rows->state == SQLITE_DONE;
	int rc = good ? 0 : fail(rows->db, err);

	if (rows->statement) {
		sqlite3_reset(rows->statement);
		sqlite3_clear_bindings(rows->statement);
	}
	return rc;
}

static int column_at(const struct rows *rows, const char *column)
{
	for (int i = sqlite3_column_count(rows->statement); i--;)
		if (strcmp(sqlite3_column_name(rows->statement, i), column) == 0)
			return i;
	BUG("no column %s in %s", column, sqlite3_sql(rows->statement));
}

long long rows_int(const struct rows *rows, const char *column)
{
	return sqlite3_column_int64(rows->statement, column_at(rows, column));
}

double rows_real(const struct rows *rows, const char *column)
{
	int at = column_at(rows, column);

	if (sqlite3_column_type(rows->statement, at) == SQLITE_NULL)
		return NAN;
	return sqlite3_column_double(rows->statement, at);
}

const char *rows_text(const struct rows *rows, const char *column)
{
	return (const char *)sqlite3_column_text(rows->statement, column_at(rows, column));
}

const char *rows_blob(const struct rows *rows, const char *column, size_t *len)
{
	const char *bytes = rows_text(rows, column);

	*len = (size_t)sqlite3_column_bytes(rows->statement, column_at(rows, column));
	return bytes;
}

int db_exec(struct db *db, const char *name, const struct db_arg *args, struct err *err)
{
	struct rows rows = db_query(db, name, args);

	while (rows_next(&rows))
		continue;
	return rows_end(&rows, err);
}

int db_script(struct db *db, const char *path, struct err *err)
{
	if (sqlite3_exec(db->sqlite, embed_text(path), NULL, NULL, NULL) != SQLITE_OK)
		return fail(db, err);
	return 0;
}

int db_integer(struct db *db, const char *name, const struct db_arg *args, long long *out,
	       struct err *err)
{
	struct rows rows = db_query(db, name, args);

	*out = rows_next(&rows) ? sqlite3_column_int64(rows.statement, 0) : 0;
	return rows_end(&rows, err);
}

/* Each value with its kind and length, so that no two rows give the same bytes. */
static void hash_row(struct hasher *hasher, sqlite3_stmt *row)
{
	for (int i = 0; i < sqlite3_column_count(row); i++) {
		int type = sqlite3_column_type(row, i);
		bool has_bytes = type == SQLITE_TEXT || type == SQLITE_BLOB;
		const void *bytes = has_bytes ? sqlite3_column_blob(row, i) : NULL;
		size_t len = bytes ? (size_t)sqlite3_column_bytes(row, i) : 0;
		char head[64] = "null;";

		if (has_bytes)
			snprintf(head, sizeof(head), "%zu:", len);
		else if (type != SQLITE_NULL)
			snprintf(head, sizeof(head), "%.17g;", sqlite3_column_double(row, i));
		hasher_add(hasher, head, strlen(head));
		hasher_add(hasher, bytes, len);
	}
}

int db_hash(struct db *db, const char *const *names, const struct db_arg *args, struct hash *out,
	    struct err *err)
{
	struct hasher *hasher = hasher_new();
	int rc = 0;

	for (; rc == 0 && *names; names++) {
		struct rows rows = db_query(db, *names, args);

		while (rows_next(&rows))
			hash_row(hasher, rows.statement);
		hasher_add(hasher, "\n", 1);
		rc = rows_end(&rows, err);
	}
	*out = hasher_end(hasher);
	return rc;
}

int db_json(struct db *db, const char *name, const struct db_arg *args, cJSON *array,
	    struct err *err)
{
	struct rows rows = db_query(db, name, args);

	while (rows_next(&rows)) {
		cJSON *row = json_add_object(array, NULL);

		for (int i = 0; i < sqlite3_column_count(rows.statement); i++) {
			const char *column = sqlite3_column_name(rows.statement, i);
			int type = sqlite3_column_type(rows.statement, i);

			if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
				json_add_number(row, column, rows_real(&rows, column));
			else
				json_add_text(row, column, rows_text(&rows, column));
		}
	}
	return rows_end(&rows, err);
}

long long db_last_id(struct db *db)
{
	return sqlite3_last_insert_rowid(db->sqlite);
}

int db_begin(struct db *db, struct err *err)
{
	if (db_exec(db, db->depth ? "db/savepoint" : "db/begin", NULL, err) < 0)
		return -1;
	db->depth++;
	return 0;
}

int db_end(struct db *db, int rc, struct err *err)
{
	struct err ignored; /* SQLite may have rolled back already; the first error stands */
	bool nested = --db->depth > 0;

	if (rc >= 0 && db_exec(db, nested ? "db/release" : "db/commit", NULL, err) == 0)
		return rc;
	db_exec(db, nested ? "db/rollback_savepoint" : "db/rollback", NULL, &ignored);
	if (nested)
		db_exec(db, "db/release", NULL, &ignored);
	return -1;
}
