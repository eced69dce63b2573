/* Keeps a box within its limits by looking at what it uses. No limit of the kernel would do:
 * control groups need privilege, RLIMIT_AS stops Java and Node, which reserve far more than they
 * touch, and RLIMIT_NPROC does not bind root. */
#include <fts.h>
#include <math.h>
#include <sys/stat.h>

#include "core/sandbox/backend.h"
#include "core/util/clock.h"

#define NOTABLE_GROWTH 1.05

static long long mib_below(const char *dir)
{
	FTS *walk = fts_open((char *const *)LIST(dir), FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	long long blocks = 0;

	if (!walk)
		return 0;
	for (const FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk))
		if (entry->fts_info == FTS_F)
			blocks += entry->fts_statp->st_blocks;
	fts_close(walk);
	return blocks / 2048;
}

/* A folder of many files is slow to add up, so that gets at most a twentieth of the time. */
static bool has_full_folder(struct sandbox *box)
{
	double began = clock_awake();

	if (began < box->next_walk)
		return false;
	for (int place = 0; place < SANDBOX_PLACES; place++) {
		bool borrowed = place == SANDBOX_TASK && box->spec.beside;

		if (box->real_dirs[place] && !borrowed &&
		    mib_below(box->real_dirs[place]) >= box->spec.disk_mib)
			return true;
	}
	box->next_walk = began + 20 * (clock_awake() - began);
	return false;
}

static struct usage measure(struct sandbox *first, bool exact)
{
	struct usage usage = { .exact = exact };

	for (struct sandbox *box = first; box; box = box->next_beside) {
		box->backend->measure(box, &usage);
		usage.disk_full |= has_full_folder(box);
	}
	return usage;
}

const char *sandbox_excess(struct sandbox *box)
{
	struct usage usage = measure(box, false);
	double limit_mib = (double)box->spec.memory_mib;

	if (usage.processes > box->spec.processes)
		return "processes";
	if (usage.disk_full)
		return "disk";
	/* The exact figure is slow to take, and is never above the quick one. */
	if (usage.memory_mib > fmin(box->quick_peak_mib * NOTABLE_GROWTH, limit_mib)) {
		box->quick_peak_mib = fmax(box->quick_peak_mib, usage.memory_mib);
		box->peak_mib = fmax(box->peak_mib, measure(box, true).memory_mib);
	}
	return box->peak_mib > limit_mib ? "memory" : NULL;
}

double sandbox_peak_mib(const struct sandbox *box)
{
	return box->peak_mib > 0 ? box->peak_mib : NAN;
}
