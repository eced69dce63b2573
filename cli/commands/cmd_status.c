#include <math.h>

#include "cli/shared/run_options.h"
#include "core/os/fs.h"
#include "core/util/table.h"
#include "core/util/text.h"
#include "harness/heldout/freeze.h"
#include "harness/remote/shard.h"

struct tally {
	size_t cells, done, running, uncounted, aside;
	double usd;
};

static struct tally count(const struct plan *plan, const struct runs *runs, bool heldout)
{
	struct tally tally = { .usd = NAN };
	bool imported = false;

	for (const struct cell *cell = plan->cells; cell < plan->cells + plan->count; cell++) {
		tally.cells++;
		if (cell->run)
			tally.done++;
	}
	for (const struct run *run = runs->v; run < runs->v + runs->n; run++) {
		if (run->heldout != heldout)
			continue;
		imported |= text_same(run->source, "imported");
		if (run->aside)
			tally.aside++;
		else if (!run->end.outcome)
			tally.running++;
		else if (!run->counted)
			tally.uncounted++;
		if (!isnan(run->end.cost_usd))
			tally.usd = fmax(tally.usd, 0) + run->end.cost_usd;
	}
	if (imported)
		tally.cells = tally.done; /* nothing more can be run here */
	return tally;
}

static void add_row(struct cli *cli, struct table *table, const struct plan_spec *spec,
		    const struct tally *tally)
{
	cJSON *json = json_add_object(cli->data, split_name(spec->heldout));
	const struct {
		const char *name;
		size_t value;
	} counts[] = {
		{ "repeats", (size_t)spec->repeats },
		{ "cells", tally->cells },
		{ "done", tally->done },
		{ "free", tally->cells - tally->done },
		{ "running", tally->running },
		{ "uncounted", tally->uncounted },
		{ "set_aside", tally->aside },
	};

	table_cell(table, "%s", split_name(spec->heldout));
	for (size_t i = 0; i < COUNT(counts); i++) {
		json_add_count(json, counts[i].name, counts[i].value);
		table_cell(table, "%zu", counts[i].value);
	}
	json_add_number(json, "cost_usd", tally->usd);
	table_number(table, tally->usd, 2);
}

static int print_splits(struct cli *cli, struct tally *tallies, struct err *err)
{
	struct table *table = table_new(LIST("split", ">repeats", ">cells", ">done", ">free",
					     ">running", ">not counted", ">set aside", ">usd"));
	struct strvec left_out = STRVEC_INIT;
	struct runs runs = { 0 };
	int rc = store_runs(cli->db, &runs, err) < 0 ? -1 : store_left_out(cli->db, &left_out, err);

	for (int heldout = 0; rc == 0 && heldout <= 1; heldout++) {
		struct plan_spec spec = { heldout, heldout ? 1 : plan_repeats_so_far(&runs),
					  .without = left_out.v };
		struct plan plan;

		rc = plan_make(cli->study, &spec, &plan, err);
		plan_fill(&plan, &runs);
		tallies[heldout] = count(&plan, &runs, heldout);
		add_row(cli, table, &spec, &tallies[heldout]);
		plan_release(&plan);
	}
	table_print(table);
	json_add_list(cli->data, "left_out", left_out.v);
	for (size_t i = 0; i < left_out.n; i++)
		log_out("%s is left out.\n", left_out.v[i]);
	strvec_release(&left_out);
	runs_release(&runs);
	return rc;
}

static int print_unmerged(struct cli *cli, struct err *err)
{
	struct strvec paths = STRVEC_INIT;
	int rc = shard_list_unmerged(cli->study, cli->db, &paths, err);

	json_add_list(cli->data, "unmerged", paths.v);
	for (size_t i = 0; i < paths.n; i++)
		log_out("%s has runs that are not counted here until `merge` takes them.\n",
			paths.v[i]);
	strvec_release(&paths);
	return rc;
}

static const char *heldout_state(const struct freeze *freeze, const struct tally *tally)
{
	if ((freeze->behind && freeze_is_complete(freeze)) ||
	    (tally->cells && tally->done == tally->cells))
		return "complete";
	if (freeze_pack(freeze))
		return "handed to a pack";
	return freeze_runs_started(freeze) ? "started" : "unopened";
}

static int work(struct cli *cli, struct workspace *workspace, struct err *err)
{
	bool writing = store_has_writer(cli->study->store_path);
	struct tally tallies[2] = { { 0 } };
	struct freeze freeze = { 0 };
	const char *state;
	int rc = -1;

	if (print_splits(cli, tallies, err) == 0 && print_unmerged(cli, err) == 0)
		rc = freeze_load(&freeze, workspace, err);
	state = heldout_state(&freeze, &tallies[1]);
	if (rc == 0) {
		json_add_text(cli->data, "freeze", freeze_fingerprint(&freeze));
		json_add_text(cli->data, "heldout_state", state);
		json_add_bool(cli->data, "writing", writing);
		log_out("\nThe study '%s' is %sfrozen, and its held-out set is %s.%s\n",
			cli->study->name, freeze.file ? "" : "not ", state,
			writing ? " A sweep is running." : "");
	}
	if (rc == 0 && !writing)
		cli_next(cli, text_same(state, "started")          ? "heldout --run-held-out-once"
			      : tallies[0].done < tallies[0].cells ? "sweep"
								   : "results");
	freeze_release(&freeze);
	return rc;
}

static int run(struct cli *cli, struct err *err)
{
	return cli_store(cli, STORE_READ, err) < 0 ? -1 : cli_with_workspace(cli, work, err);
}

const struct command cmd_status = {
	.name = "status",
	.summary = "say how far the study has come, also while a sweep runs",
	.example = "reastudy status",
	.run = run,
};
