/* db.h: SQLite through named statements.
 *
 * Statements live in embedded .sql files, each after a line "-- name: NAME", and are called as
 * "FILE/NAME", where FILE is the file's base name without ".sql". Parameters are named and bound:
 *
 *     db_exec(db, "runs/flag", ARGS(DB_INT("run", id), DB_TEXT("kind", kind)), err);
 *
 *     struct rows rows = db_query(db, "runs/flags", ARGS(DB_INT("run", id)));
 *     while (rows_next(&rows))
 *             puts(rows_text(&rows, "kind"));
 *     return rows_end(&rows, err);
 *
 * Arguments are not copied, so they must last until rows_end. Unbound parameters are NULL. */
#ifndef CORE_STORE_DB_H
#define CORE_STORE_DB_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stddef.h>

struct db;
struct err;
struct hash;

struct db_arg {
	const char *name;
	char type;
	long long integer;
	double real;
	const void *data;
	size_t len;
};

/* A NULL pointer or a NAN binds NULL. */
#define DB_INT(n, value) ((struct db_arg){ (n), 'i', .integer = (long long)(value) })
#define DB_REAL(n, value) ((struct db_arg){ (n), 'r', .real = (value) })
#define DB_TEXT(n, text) ((struct db_arg){ (n), 't', .data = (text) })
#define DB_BLOB(n, bytes, size) ((struct db_arg){ (n), 'b', .data = (bytes), .len = (size) })
#define ARGS(...) ((const struct db_arg[]){ __VA_ARGS__, { 0 } })

struct rows {
	struct db *db;
	struct sqlite3_stmt *statement;
	int state;
};

/* Opens a plain SQLite file, or ":memory:". For a study's database use store_open. */
struct db *db_open(const char *path, bool create, struct err *err);

/* Opens a temporary copy of a file that need not be writable, and leaves the file as it is. */
struct db *db_open_copy(const char *path, struct err *err);

/* The same, without opening the original as a database. This process must not have it open. */
struct db *db_open_snapshot(const char *path, struct err *err);

void db_close(struct db *db); /* NULL is harmless; an open transaction is rolled back */

const char *db_path(const struct db *db); /* as it was opened */
const char *db_file(const struct db *db); /* the same, or else its temporary copy */

/* Closes `fd` with the database. */
void db_keep_fd(struct db *db, int fd);

/* Runs one statement; `args` may be NULL. */
int db_exec(struct db *db, const char *name, const struct db_arg *args, struct err *err);

/* Runs every statement of an embedded file, named by its path. */
int db_script(struct db *db, const char *path, struct err *err);

/* The first column of the first row, or 0 if there is none. */
int db_integer(struct db *db, const char *name, const struct db_arg *args, long long *out,
	       struct err *err);

/* Appends each row to a JSON array, as an object. */
int db_json(struct db *db, const char *name, const struct db_arg *args, cJSON *array,
	    struct err *err);

/* Hashes every value of every row that the statements give. The list ends with NULL. */
int db_hash(struct db *db, const char *const *names, const struct db_arg *args, struct hash *out,
	    struct err *err);

long long db_last_id(struct db *db);

/* A write transaction; they nest. db_end commits if `rc` is 0 and otherwise rolls back, and
 * returns `rc` or the commit's failure: `return db_end(db, work(db, err), err)`. */
int db_begin(struct db *db, struct err *err);
int db_end(struct db *db, int rc, struct err *err);

/* Any failure shows as the end of the rows, and is reported by rows_end, which is always owed. */
struct rows db_query(struct db *db, const char *name, const struct db_arg *args);
bool rows_next(struct rows *rows);
int rows_end(struct rows *rows, struct err *err);

/* Columns of the current row, by name. Pointers last until the next row. */
long long rows_int(const struct rows *rows, const char *column);                 /* 0 for NULL */
double rows_real(const struct rows *rows, const char *column);                   /* NAN for NULL */
const char *rows_text(const struct rows *rows, const char *column);              /* NULL for NULL */
const char *rows_blob(const struct rows *rows, const char *column, size_t *len); /* terminated */

#endif
