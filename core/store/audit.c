#include "core/store/audit.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/buf.h"
#include "core/util/mem.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

void audit_add(struct audit *audit, struct audit_lines *lines, long long run, const char *format,
	       ...)
{
	struct buf text = BUF_INIT;
	va_list args;

	va_start(args, format);
	buf_vaddf(&text, format, args);
	va_end(args);
	*PUSH(lines->v, lines->n) =
		(struct audit_line){ run, arena_take(&audit->arena, buf_detach(&text)) };
}

int audit_query(struct audit *audit, struct db *db, const char *statement, struct err *err)
{
	struct rows rows = db_query(db, statement, NULL);

	while (rows_next(&rows))
		audit_fault(audit, rows_int(&rows, "run"), "%s", rows_text(&rows, "text"));
	return rows_end(&rows, err);
}

static int by_run(const void *a, const void *b)
{
	const struct audit_line *x = a, *y = b;

	if (x->run == y->run)
		return strcmp(x->text, y->text);
	return !y->run || (x->run && x->run < y->run) ? -1 : 1;
}

void audit_sort(struct audit_lines *lines)
{
	if (lines->n)
		qsort(lines->v, lines->n, sizeof(*lines->v), by_run);
}

void audit_release(struct audit *audit)
{
	free(audit->faults.v);
	free(audit->other_marker.v);
	arena_release(&audit->arena);
}

int run_digest(struct db *db, long long run, struct hash *digest, struct err *err)
{
	const char *const *parts = LIST("digest/run", "digest/messages", "digest/steps",
					"digest/rounds", "digest/files");

	return db_hash(db, parts, ARGS(DB_INT("run", run)), digest, err);
}

int audit_digests(struct audit *audit, struct db *db, const cJSON *digests, const char *source,
		  struct err *err)
{
	const cJSON *listed;

	cJSON_ArrayForEach (listed, digests) {
		struct hash digest;
		long long run;

		if (db_integer(db, "digest/by_uid", ARGS(DB_TEXT("uid", listed->string)), &run,
			       err) < 0 ||
		    run_digest(db, run, &digest, err) < 0)
			return -1;
		if (!run)
			audit_fault(audit, 0, "%s lists a run that the store lacks: %s", source,
				    listed->string ? listed->string : "");
		else if (!text_same(digest.hex, listed->valuestring))
			audit_fault(audit, run, "its record has changed since %s took its digest",
				    source);
		audit->digests++;
	}
	return 0;
}
