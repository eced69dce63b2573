#include "report/publish/manifest.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/fs.h"
#include "core/util/text.h"

#define MANIFEST "published.json"

cJSON *manifest_load(const struct study *study)
{
	char *path = path_join(study->dir, MANIFEST);
	cJSON *manifest = json_load(path);

	free(path);
	if (json_is(manifest, "study", study->name))
		return manifest;
	cJSON_Delete(manifest);
	return NULL;
}

static int grades_digest(struct db *db, long long run, const cJSON *manifest, struct hash *digest,
			 struct err *err)
{
	return db_hash(db, LIST("publish/marks", "publish/readings"),
		       ARGS(DB_INT("run", run),
			    DB_REAL("last_mark", json_number(manifest, "last_mark")),
			    DB_REAL("last_reading", json_number(manifest, "last_reading"))),
		       digest, err);
}

static int add_runs(cJSON *manifest, struct db *db, struct err *err)
{
	cJSON *records = json_add_object(manifest, "runs"),
	      *grades = json_add_object(manifest, "grades");
	struct rows rows = db_query(db, "publish/runs", NULL);
	struct err ignored;

	while (rows_next(&rows)) {
		struct hash record, marks;

		if (run_digest(db, rows_int(&rows, "id"), &record, err) < 0 ||
		    grades_digest(db, rows_int(&rows, "id"), manifest, &marks, err) < 0) {
			rows_end(&rows, &ignored);
			return -1;
		}
		json_add_text(records, rows_text(&rows, "uid"), record.hex);
		json_add_text(grades, rows_text(&rows, "uid"), marks.hex);
	}
	return rows_end(&rows, err);
}

static int add_files(cJSON *files, const char *dir, struct err *err)
{
	struct strvec names = STRVEC_INIT;
	int rc = fs_walk(dir, &names, err);

	for (size_t i = 0; rc == 0 && i < names.n; i++) {
		char *path = path_join(dir, names.v[i]);
		struct hash hash;

		if (!text_starts(names.v[i], "runs/")) {
			rc = hash_path(path, &hash, err);
			json_add_text(files, names.v[i], rc == 0 ? hash.hex : NULL);
		}
		free(path);
	}
	strvec_release(&names);
	return rc;
}

int manifest_write(const struct study *study, struct db *db, const cJSON *licences,
		   const char *version, struct err *err)
{
	cJSON *manifest = mem_need(cJSON_CreateObject());
	char *path = path_join(study->dir, MANIFEST);
	long long last_mark = 0, last_reading = 0;
	int rc = -1;

	if (db_integer(db, "publish/last_mark", NULL, &last_mark, err) == 0 &&
	    db_integer(db, "publish/last_reading", NULL, &last_reading, err) == 0) {
		json_add_number(manifest, "format", 1);
		json_add_text(manifest, "study", study->name);
		json_add_text(manifest, "version", version);
		json_add_number(manifest, "last_mark", (double)last_mark);
		json_add_number(manifest, "last_reading", (double)last_reading);
		json_add(manifest, "target_licences", mem_need(cJSON_Duplicate(licences, true)));
		rc = add_files(json_add_object(manifest, "files"), study->dir, err);
	}
	if (rc == 0 && (add_runs(manifest, db, err) < 0 || json_save(path, manifest, err) < 0))
		rc = -1;
	cJSON_Delete(manifest);
	free(path);
	return rc;
}

static int audit_grades(struct audit *audit, struct db *db, const cJSON *manifest, struct err *err)
{
	const cJSON *listed;

	cJSON_ArrayForEach (listed, json_get(manifest, "grades")) {
		struct hash digest;
		long long run;

		if (db_integer(db, "digest/by_uid", ARGS(DB_TEXT("uid", listed->string)), &run,
			       err) < 0 ||
		    grades_digest(db, run, manifest, &digest, err) < 0)
			return -1;
		if (run && !text_same(digest.hex, listed->valuestring))
			audit_fault(audit, run,
				    "its marks or readings have changed since it was published");
	}
	return 0;
}

static void audit_files(struct audit *audit, const char *dir, const cJSON *files)
{
	const cJSON *listed;

	cJSON_ArrayForEach (listed, files) {
		const char *name = listed->string ? listed->string : "";
		char *path = path_join(dir, name);
		struct err unreadable;
		struct hash hash;

		if (name[0] == '/' || strstr(name, "../") || !fs_is_file(path) ||
		    hash_path(path, &hash, &unreadable) < 0)
			audit_fault(audit, 0, "%s was published, and is missing", name);
		else if (!text_same(hash.hex, listed->valuestring))
			audit_fault(audit, 0, "%s has changed since it was published", name);
		free(path);
	}
}

int manifest_audit(struct audit *audit, struct db *db, const struct study *study, struct err *err)
{
	cJSON *manifest = manifest_load(study);
	long long published = 0;
	int rc = db_integer(db, "publish/was_published", NULL, &published, err);

	if (published && !(json_get(manifest, "runs") && json_get(manifest, "grades") &&
			   json_get(manifest, "files")))
		audit_fault(audit, 0, "this store was published, and %s is missing or damaged",
			    MANIFEST);
	if (rc == 0)
		rc = audit_digests(audit, db, json_get(manifest, "runs"), MANIFEST, err);
	if (rc == 0)
		rc = audit_grades(audit, db, manifest, err);
	audit_files(audit, study->dir, json_get(manifest, "files"));
	cJSON_Delete(manifest);
	return rc;
}
