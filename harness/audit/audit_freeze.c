#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/credential.h"
#include "core/util/text.h"
#include "harness/audit/audit_runs.h"
#include "harness/heldout/freeze.h"

static bool has_hash(const struct rows *rows)
{
	size_t len;
	const char *content = rows_blob(rows, "content", &len);

	/* `publish` cuts credentials and local paths from a set-up. */
	if (!content || (text_same(rows_text(rows, "kind"), "setup") &&
			 (strstr(content, MASKED) || strstr(content, ".../"))))
		return true;
	return text_same(hash_bytes(content, len).hex, rows_text(rows, "fingerprint"));
}

/* Takes each thing that the store has frozen off the file's list. */
static int compare_frozen(struct audit *audit, struct db *db, cJSON *frozen, const char *name,
			  struct err *err)
{
	struct rows rows = db_query(db, "audit/frozen", NULL);
	const cJSON *kind;

	while (rows_next(&rows)) {
		cJSON *hash = cJSON_DetachItemFromObjectCaseSensitive(
			json_member(frozen, rows_text(&rows, "kind")), rows_text(&rows, "name"));

		if (!text_same(cJSON_GetStringValue(hash), rows_text(&rows, "fingerprint")) ||
		    !has_hash(&rows))
			audit_fault(audit, rows_int(&rows, "run"),
				    "the frozen %s %s is not that of %s", rows_text(&rows, "kind"),
				    rows_text(&rows, "name"), name);
		cJSON_Delete(hash);
	}
	cJSON_ArrayForEach (kind, frozen)
		if (kind->child)
			audit_fault(audit, 0, "%s has a frozen %s that the store lacks", name,
				    kind->string);
	return rows_end(&rows, err);
}

static int compare_runs(struct audit *audit, struct db *db, const cJSON *heldout, const char *name,
			struct err *err)
{
	const cJSON *digests = json_get(heldout, "runs");
	struct buf listed = BUF_INIT;
	struct rows rows;
	int rc;

	if (!digests)
		return 0;
	json_print(&listed, digests);
	rows = db_query(db, "workspace/heldout_without_digest",
			ARGS(DB_TEXT("listed", listed.data)));
	while (json_true(heldout, "complete") && rows_next(&rows))
		audit_fault(audit, rows_int(&rows, "id"), "it is held out, and %s does not list it",
			    name);
	rc = rows_end(&rows, err);
	buf_release(&listed);
	return rc < 0 ? -1 : audit_digests(audit, db, digests, name, err);
}

int audit_freeze(struct audit *audit, struct db *db, const struct study *study, struct err *err)
{
	char *stored = NULL;
	cJSON *file = json_load(study->freeze_path);
	const char *name = path_base(study->freeze_path);
	int rc = freeze_of_store(db, &stored, err);

	if (rc == 0 && stored && !file)
		audit_fault(audit, 0, "%s is missing or damaged", name);
	else if (rc == 0 && stored && !json_is(file, "fingerprint", stored))
		audit_fault(audit, 0, "%s is of another freeze than the store", name);
	else if (rc == 0 && stored)
		rc = compare_frozen(audit, db, json_member(file, "frozen"), name, err);
	if (rc == 0)
		rc = compare_runs(audit, db, json_get(file, "heldout"), name, err);
	cJSON_Delete(file);
	free(stored);
	return rc;
}
