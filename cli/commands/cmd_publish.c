#include <stdlib.h>

#include "cli/shared/paper_check.h"
#include "cli/shared/report_options.h"
#include "cli/shared/run_options.h"
#include "core/os/fs.h"
#include "core/os/new_folder.h"
#include "harness/heldout/freeze.h"
#include "report/local_paths.h"
#include "report/paper/context.h"
#include "report/paper/figures.h"
#include "report/paper/paper.h"
#include "report/publish/manifest.h"
#include "report/publish/publish.h"
#include "report/publish/unspent.h"
#include "report/viewer/viewer.h"

static int write_report(const struct study *study, struct db *db, const struct analysis *analysis,
			const cJSON *licences, struct err *err)
{
	cJSON *context = context_new(db, analysis, REASTUDY_VERSION, err);
	char *dir = xformat("%s/paper/%s", study->dir, study->name);
	struct outputs outputs = { 0 };
	int rc = -1;

	/* The check will take these from the manifest, which is yet to be written. */
	if (context)
		cJSON_ReplaceItemInObjectCaseSensitive(context, "target_licences",
						       mem_need(cJSON_Duplicate(licences, true)));
	if (context &&
	    figures_draw(study, context, &(struct figures_options){ 0 }, &outputs, err) == 0 &&
	    paper_fill(study, context, &outputs, NULL, err) == 0 &&
	    viewer_page(db, analysis, false, outputs_add(&outputs, dir, "viewer.html"), err) == 0 &&
	    outputs_write(&outputs, err) == 0 && publish_readme(study, context, err) == 0)
		rc = manifest_write(study, db, licences, REASTUDY_VERSION, err);
	outputs_release(&outputs);
	cJSON_Delete(context);
	free(dir);
	return rc;
}

/* From the new folder alone, so that the check gives a stranger the same bytes. */
static int finish_folder(const char *dir, const cJSON *licences, struct err *err)
{
	char *path = path_join(dir, "study.yaml");
	struct study *study = study_load(path, err);
	struct db *db = study ? store_open(study->store_path, STORE_READ, err) : NULL;
	struct analysis *analysis = db ? analysis_new(db, study, err) : NULL;
	int rc = analysis ? write_report(study, db, analysis, licences, err) : -1;

	analysis_free(analysis);
	db_close(db);
	study_free(study);
	free(path);
	return rc;
}

static int write_folder(struct cli *cli, const struct freeze *freeze, struct err *err)
{
	cJSON *licences = mem_need(cJSON_CreateArray());
	struct new_folder folder;
	int rc = context_licences(cli->study, licences, err);

	local_paths_hide(licences, NULL);
	if (rc == 0)
		rc = new_folder_begin(&folder, cli->operands.v[0], err);
	if (rc == 0) {
		rc = publish_sources(cli->study, cli->db, freeze->file, folder.draft, err);
		rc = new_folder_end(&folder,
				    rc < 0 ? -1 : finish_folder(folder.draft, licences, err), err);
	}
	cJSON_Delete(licences);
	return rc;
}

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	struct analysis *analysis = analysis_new(cli->db, cli->study, err);
	struct freeze freeze = { 0 };
	int rc = -1;

	if (analysis && freeze_load(&freeze, workspace, err) == 0 &&
	    unspent_refuse(analysis, freeze_is_complete(&freeze), err) == 0 &&
	    (!freeze.file || freeze_add_digests(&freeze, err) == 0))
		rc = write_folder(cli, &freeze, err);
	freeze_release(&freeze);
	analysis_free(analysis);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	const char *dir = cli->operands.v[0];
	struct audit audit = { 0 };
	int rc;

	if (cli_study(cli, err) < 0)
		return -1;
	if (store_has_writer(cli->study->store_path))
		return err_set(err, ERR_REFUSED, "a sweep is still writing to this study");
	if (cli_store(cli, STORE_COPY, err) < 0)
		return -1;
	audit.keys_may_change = true;
	rc = check_store(cli, &audit, err);
	audit_release(&audit);
	if (rc < 0 || cli_with_workspace(cli, work, err) < 0)
		return -1;
	json_add_text(cli->data, "dir", dir);
	log_out("Published in %s, with the keys and every transcript.\n", dir);
	log_out("`reastudy paper --check` in that folder checks it.\n");
	return 0;
}

const struct command cmd_publish = {
	.name = "publish",
	.operands = "DIR",
	.summary = "write a folder in which a stranger can check the report",
	.details = "It holds the study, its freeze, every version of the keys, the store, the "
		   "figures, the paper, the viewer, and a README that says how to check them. That "
		   "gives the "
		   "keys away, so it is refused while the held-out set is unspent.",
	.example = "reastudy publish ../published",
	.run = run,
};
