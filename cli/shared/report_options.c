#include "cli/shared/report_options.h"

#include "core/os/fs.h"
#include "report/paper/context.h"
#include "report/template/lookup.h"

cJSON *report_context(struct cli *cli, struct err *err)
{
	if (cli_store(cli, STORE_READ, err) < 0 || marks_update(cli->db, cli->study, err) < 0)
		return NULL;
	return report_context_as_marked(cli, err);
}

cJSON *report_context_as_marked(struct cli *cli, struct err *err)
{
	struct analysis *analysis = analysis_new(cli->db, cli->study, err);
	cJSON *context;

	if (!analysis)
		return NULL;
	if (!analysis->scored_count)
		log_warn("the study has no scored runs yet; `reastudy sweep` makes them");
	context = context_new(cli->db, analysis, REASTUDY_VERSION, err);
	analysis_free(analysis);
	return context;
}

static cJSON *files_written(struct cli *cli)
{
	cJSON *files = cJSON_GetObjectItemCaseSensitive(cli->data, "files");

	return files ? files : json_add_array(cli->data, "files");
}

void report_wrote(struct cli *cli, const char *path)
{
	json_add_text(files_written(cli), NULL, path);
	log_out("%s\n", path_shown(path));
}

int report_write(struct cli *cli, const struct outputs *outputs, size_t first_shown,
		 struct err *err)
{
	if (outputs_write(outputs, err) < 0)
		return -1;
	for (size_t i = 0; i < outputs->n; i++) {
		if (i < first_shown)
			json_add_text(files_written(cli), NULL, outputs->v[i]->path);
		else
			report_wrote(cli, outputs->v[i]->path);
	}
	return 0;
}

int report_copy_templates(struct cli *cli, const char *dir, struct err *err)
{
	struct strvec written = STRVEC_INIT;
	int rc;

	if (cli_study(cli, err) < 0)
		return -1;
	rc = template_source_copy(cli->study, dir, &written, err);
	files_written(cli);
	for (size_t i = 0; rc == 0 && i < written.n; i++)
		report_wrote(cli, written.v[i]);
	if (rc == 0)
		log_note(written.n ? "Edit what you need in %s/; delete a copy to use the built-in "
				     "file again."
				   : "The study already has its own copy of each file in %s/.",
			 dir);
	strvec_release(&written);
	return rc;
}
