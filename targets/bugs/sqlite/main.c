/* Runs the SQL on standard input in an in-memory database, and prints the rows and the errors.
 * Its system layer opens no file, and has a stopped clock and a constant random seed. ATTACH,
 * VACUUM (which attaches), PRAGMA and EXPLAIN are refused. */
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

static int open_nothing(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out)
{
	file->pMethods = NULL;
	return SQLITE_CANTOPEN;
}

static int constant_seed(sqlite3_vfs *vfs, int size, char *seed)
{
	memset(seed, 0, size);
	return size;
}

static int stopped_clock(sqlite3_vfs *vfs, double *julian_day)
{
	*julian_day = 2451544.5;
	return SQLITE_OK;
}

int sqlite3_os_init(void)
{
	static sqlite3_vfs vfs = {
		.iVersion = 1,
		.szOsFile = sizeof(sqlite3_file),
		.mxPathname = 512,
		.zName = "none",
		.xOpen = open_nothing,
		.xRandomness = constant_seed,
		.xCurrentTime = stopped_clock,
	};

	return sqlite3_vfs_register(&vfs, 1);
}

int sqlite3_os_end(void)
{
	return SQLITE_OK;
}

static int authorize(void *data, int action, const char *first, const char *second,
		     const char *schema, const char *trigger)
{
	return action == SQLITE_ATTACH || action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

static void print_value(sqlite3_stmt *statement, int column)
{
	int type = sqlite3_column_type(statement, column);

	if (type == SQLITE_NULL) {
		fputs("NULL", stdout);
	} else if (type == SQLITE_BLOB) {
		const unsigned char *bytes = sqlite3_column_blob(statement, column);

		fputs("X'", stdout);
		for (int i = 0; i < sqlite3_column_bytes(statement, column); i++)
			printf("%02X", bytes[i]);
		putchar('\'');
	} else {
		const unsigned char *text = sqlite3_column_text(statement, column);

		if (text)
			fwrite(text, 1, sqlite3_column_bytes(statement, column), stdout);
	}
}

static void run(sqlite3 *db, const char *sql)
{
	sqlite3_stmt *statement;
	int status = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);

	if (statement && sqlite3_stmt_isexplain(statement)) {
		puts("error: not authorized");
	} else if (statement) {
		while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
			for (int i = 0; i < sqlite3_column_count(statement); i++) {
				if (i)
					putchar('|');
				print_value(statement, i);
			}
			putchar('\n');
		}
	}
	if (status != SQLITE_OK && status != SQLITE_DONE)
		printf("error: %s\n", sqlite3_errmsg(db));
	sqlite3_finalize(statement);
}

int main(void)
{
	static char sql[1 << 20];
	size_t length = 0;
	sqlite3 *db;
	int c;

	if (sqlite3_open(":memory:", &db) != SQLITE_OK)
		return 1;
	sqlite3_db_config(db, SQLITE_DBCONFIG_DEFENSIVE, 1, (int *)NULL);
	sqlite3_set_authorizer(db, authorize, NULL);
	while ((c = getchar()) != EOF) {
		if (length == sizeof(sql) - 1) {
			puts("error: the statement is too long");
			return 1;
		}
		sql[length++] = c;
		sql[length] = '\0';
		if (c == ';' && sqlite3_complete(sql)) {
			run(db, sql);
			length = 0;
		}
	}
	if (length)
		run(db, sql);
	sqlite3_close(db);
	return 0;
}
