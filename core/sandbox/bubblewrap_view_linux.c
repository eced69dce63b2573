#include "core/sandbox/bubblewrap_view.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/fs.h"
#include "core/util/text.h"

/* The system's programs, and enough of /etc for them to work. Each mount costs time, so the
 * certificates come only with a network. */
#define SYSTEM_PATHS \
	"/{usr,bin,sbin,lib,lib32,lib64,libx32,etc/{alternatives,ld.so.cache,java,java-*,fonts}}"
#define NETWORK_PATHS                                                                        \
	"/etc/{ssl/certs,ssl/cert.pem,pki/tls/certs,pki/ca-trust,ca-certificates/extracted," \
	"crypto-policies}"

/* Bubblewrap reads the table of mounts again for each that it makes. */
#define MOST_MOUNTS_IN_A_FOLDER 200

static struct {
	struct strvec mounted, steps, network_steps;
} host;

struct view {
	const struct strvec *withheld;
	struct strvec *steps, *covers;
};

bool sandbox_is_system(const char *path)
{
	for (const char *const *dir = LIST("/usr", "/bin", "/sbin", "/lib", "/lib64"); *dir; dir++)
		if (path_within(path, *dir))
			return true;
	return false;
}

static void survey(const char *paths, struct strvec *steps)
{
	glob_t found;

	if (glob(paths, GLOB_BRACE, NULL, &found) != 0)
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];
		char *real = path_real(path);

		if (strcmp(real, path) != 0 && path_within(real, "/usr")) {
			strvec_push_all(steps, LIST("--symlink", real, path));
		} else if (fs_exists(path)) {
			strvec_push_all(steps, LIST("--ro-bind", path, path));
			strvec_push(&host.mounted, path);
		}
		free(real);
	}
	globfree(&found);
}

void view_survey(void)
{
	host.mounted = host.steps = host.network_steps = STRVEC_INIT;
	survey(SYSTEM_PATHS, &host.steps);
	survey(NETWORK_PATHS, &host.network_steps);
}

static bool is_below_any(const char *path, const struct strvec *dirs)
{
	for (size_t i = 0; i < dirs->n; i++)
		if (path_within(path, dirs->v[i]) && strcmp(path, dirs->v[i]) != 0)
			return true;
	return false;
}

/* Lays an empty folder, or a file that cannot be opened, over what the box would see of `real`. */
static void cover(const struct view *view, const char *real, const char *inside)
{
	if (list_has(view->covers->v, inside))
		return;
	if (fs_is_dir(real)) {
		strvec_push_all(view->steps, LIST("--tmpfs", inside));
		strvec_push(view->covers, inside);
	} else if (fs_exists(real)) {
		strvec_push_all(view->steps, LIST("--ro-bind", "/dev/null", inside));
	}
}

void view_add_system(const struct sandbox *box, struct strvec *steps, struct strvec *covers)
{
	const struct view view = { box->spec.withheld, steps, covers };

	strvec_push_all(steps, host.steps.v);
	if (box->port_count)
		strvec_push_all(steps, host.network_steps.v);
	for (const char **path = box->hidden.v; *path; path++)
		if (is_below_any(*path, &host.mounted) && !is_below_any(*path, &box->hidden))
			cover(&view, *path, *path);
	for (const char **path = view.withheld->v; *path; path++)
		if (sandbox_is_system(*path) && !is_below_any(*path, covers))
			cover(&view, *path, *path);
}

/* The first withheld path that sorts at or after `text`, or the NULL that ends them. */
static const char **withheld_from(const struct view *view, const char *text)
{
	size_t low = 0, high = view->withheld->n;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(view->withheld->v[middle], text) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return view->withheld->v + low;
}

static void show(const struct view *view, const char *real, const char *inside);

static void show_entry(const struct view *view, const char *dir, const char *inside_dir,
		       const char *name)
{
	char *real = path_join(dir, name), *inside = path_join(inside_dir, name), link[PATH_MAX];
	ssize_t len = readlink(real, link, sizeof(link) - 1);

	/* A link stays a link: to mount it would show whatever it leads to. */
	if (len >= 0) {
		link[len] = '\0';
		strvec_push_all(view->steps, LIST("--symlink", link, inside));
	} else {
		show(view, real, inside);
	}
	free(inside);
	free(real);
}

static void list_shown_names(const struct view *view, const char *dir, struct strvec *shown)
{
	struct strvec names = STRVEC_INIT;
	struct err ignored;

	fs_list(dir, &names, &ignored);
	for (const char **name = names.v; *name; name++) {
		char *path = path_join(dir, *name);

		if (!text_same(*withheld_from(view, path), path))
			strvec_push(shown, *name);
		free(path);
	}
	strvec_release(&names);
}

/* A folder that holds withheld paths is built anew from its other entries, so that not even their
 * names show. Where there are too many of those, the withheld ones are covered instead. */
static void show(const struct view *view, const char *real, const char *inside)
{
	char *prefix = xformat("%s/", real);
	const char **below = withheld_from(view, prefix);
	bool whole = !*below || !text_starts(*below, prefix);
	struct strvec names = STRVEC_INIT;

	if (!whole)
		list_shown_names(view, real, &names);
	if (whole || names.n > MOST_MOUNTS_IN_A_FOLDER) {
		strvec_push_all(view->steps, LIST("--ro-bind", real, inside));
		for (; *below && text_starts(*below, prefix); below++) {
			char *path = path_join(inside, *below + strlen(prefix));

			if (!is_below_any(path, view->covers))
				cover(view, *below, path);
			free(path);
		}
	} else {
		strvec_push_all(view->steps, LIST("--dir", inside));
		for (const char **name = names.v; *name; name++)
			show_entry(view, real, inside, *name);
	}
	strvec_release(&names);
	free(prefix);
}

static int by_inside(const void *a, const void *b)
{
	return strcmp(((const struct share *)a)->inside, ((const struct share *)b)->inside);
}

/* Outer paths go first. What a share or the system already shows is left out: it may be a link,
 * on which nothing can be mounted. */
void view_add_shares(struct sandbox *box, struct strvec *steps, struct strvec *covers)
{
	struct strvec shown = STRVEC_INIT, own_covers = STRVEC_INIT;
	const struct view view = { box->spec.withheld, steps, &own_covers };

	if (box->share_count)
		qsort(box->shares, box->share_count, sizeof(*box->shares), by_inside);
	for (const struct share *s = box->shares; s < box->shares + box->share_count; s++) {
		bool in_place = s->host == s->inside;
		bool in_system = sandbox_is_system(s->host) && !is_below_any(s->host, &box->hidden);
		char *real;

		if (in_place && (in_system || is_below_any(s->host, &shown)))
			continue;
		real = path_real(s->host);
		if (!list_has(view.withheld->v, real) && !is_below_any(real, view.withheld))
			show(&view, real, s->inside);
		free(real);
		if (in_place)
			strvec_push(&shown, s->host);
	}
	strvec_push_all(covers, own_covers.v);
	strvec_release(&own_covers);
	strvec_release(&shown);
}
