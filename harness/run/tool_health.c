#include "harness/run/tool_health.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/mem.h"
#include "harness/run/streak.h"
#include "harness/setup/prepared_setup.h"

static void explain(const struct job *job, const char *server, const struct rows *row,
		    struct err *verdict)
{
	const char *said = rows_text(row, "said");

	err_set(verdict, ERR_MISSING,
		"every call of the MCP server '%s' has failed, in %lld runs of the set-up '%s'; "
		"the last said: "
		"%.500s%s. Mend it, and free their cells with %s%s --reason TEXT`. If these are "
		"the agent's own "
		"mistakes, the same command goes on",
		server, rows_int(row, "count"), job->prepared->setup->name, said,
		strstr(said, "EROFS") || strstr(said, "ead-only") ? "; it may need `writable: true`"
								  : "",
		job->question->heldout ? "`--redo " : "`set-aside ", rows_text(row, "runs"));
}

int tool_health_check(struct db *db, const struct job *job, struct err *verdict, struct err *err)
{
	const struct setup *setup = job->prepared->setup;
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < setup->server_count; i++) {
		struct rows rows;
		char *prefix;

		if (job->prepared->servers[i].has_worked)
			continue;
		prefix = xformat("mcp__%s__*", setup->servers[i].name);
		rows = db_query(db, "messages/server_calls",
				ARGS(DB_TEXT("setup", setup->name), DB_TEXT("tools", prefix),
				     DB_INT("run", job->run),
				     DB_TEXT("between", job->question->heldout ? "," : " ")));
		if (rows_next(&rows)) {
			job->prepared->servers[i].has_worked = rows_int(&rows, "worked") > 0;
			rc = !rows_int(&rows, "worked") &&
			     rows_int(&rows, "count") % STREAK_LENGTH == 0;
		}
		if (rc)
			explain(job, setup->servers[i].name, &rows, verdict);
		if (rows_end(&rows, err) < 0)
			rc = -1;
		free(prefix);
	}
	return rc;
}
