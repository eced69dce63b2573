#include "report/paper/figures.h"

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "core/os/proc.h"
#include "core/util/log.h"
#include "core/util/text.h"
#include "report/template/escape.h"

#define MAX_PICTURE (256 * MIB)
#define GNUPLOT_SECONDS 120

struct drawing {
	const struct study *study;
	const struct figures_options *options;
	struct outputs *outputs;
	const char *out_dir;
	char *scratch; /* holds the scripts and the data while gnuplot runs */
	bool adopted;  /* a picture was taken from the disk */
	struct arena arena;
};

static int put(struct drawing *drawing, const char *name, const char *text, struct err *err)
{
	const char *path = arena_take(&drawing->arena, path_join(drawing->scratch, name));

	return fs_write(path, text, strlen(text), err);
}

static int put_scripts(struct drawing *drawing, const struct strvec *scripts, struct err *err)
{
	for (size_t i = 0; i < scripts->n; i++) {
		const char *path = arena_format(&drawing->arena, "figures/%s", scripts->v[i]);
		struct template_source source;

		if (template_source_load(&drawing->arena, drawing->study, path, &source, err) < 0 ||
		    put(drawing, scripts->v[i], source.text, err) < 0)
			return -1;
	}
	return 0;
}

/* The user's locale, time zone and gnuplot settings stay out; fonts are still found. */
static void gnuplot_environment(struct strvec *env)
{
	static const char *const kept[] = { "PATH", "HOME", "FONTCONFIG_FILE", "FONTCONFIG_PATH" };

	for (size_t i = 0; i < COUNT(kept); i++)
		if (getenv(kept[i]))
			strvec_set(env, kept[i], getenv(kept[i]));
	strvec_push_all(env, LIST("LC_ALL=C.UTF-8", "TZ=UTC"));
}

static int run_gnuplot(struct drawing *drawing, const char *name, const char *script,
		       const char *format, struct buf *picture, struct err *err)
{
	const char *settings =
		arena_format(&drawing->arena, "data = '%s.dat'; format = '%s'", name, format);
	struct proc_result result = PROC_RESULT_INIT;
	struct strvec env = STRVEC_INIT;
	struct proc_spec spec = { .argv = LIST("gnuplot", "--default-settings", "-e", settings,
					       script),
				  .dir = drawing->scratch,
				  .seconds = GNUPLOT_SECONDS,
				  .max_output = MAX_PICTURE };
	int rc;

	gnuplot_environment(&env);
	spec.env = env.v;
	rc = proc_run(&spec, &result, err);
	buf_trim(&result.err);
	if (rc < 0 && err->code == ERR_MISSING)
		rc = err_wrap(err, "the figures need gnuplot 5.4 or later");
	else if (rc == 0 && result.stopped)
		rc = err_set(err, ERR_MACHINE, "gnuplot reached its %s limit on figures/%s",
			     result.stopped, script);
	else if (rc == 0 && (result.status || !result.out.len))
		rc = err_set(err, ERR_INPUT, "gnuplot drew nothing from figures/%s\n%s", script,
			     result.err.data);
	buf_add(picture, result.out.data, result.out.len);
	proc_result_release(&result);
	strvec_release(&env);
	return rc;
}

static int draw_formats(struct drawing *drawing, const char *name, const char *script,
			struct err *err)
{
	const struct figures_options *options = drawing->options;
	const struct {
		const char *name;
		bool asked;
	} formats[] = { { "svg", true }, { "png", options->png }, { "pdf", options->pdf } };

	for (size_t i = 0; i < COUNT(formats); i++) {
		const char *file = arena_format(&drawing->arena, "%s.%s", name, formats[i].name);
		const char *path = arena_take(&drawing->arena, path_join(drawing->out_dir, file));

		if ((formats[i].asked || (options->refresh && fs_exists(path))) &&
		    run_gnuplot(drawing, name, script, formats[i].name,
				outputs_add(drawing->outputs, drawing->out_dir, file), err) < 0)
			return -1;
	}
	return 0;
}

/* An SVG file's line on the gnuplot that drew it; empty if it has none. The caller frees it. */
static char *drawn_by(const char *svg)
{
	const char *line = strstr(svg, "<desc>Produced by GNUPLOT");

	return xmemdup(line ? line : "", line ? strcspn(line, "\n") : 0);
}

/* No two versions of gnuplot draw the same bytes, so another's picture is taken as it is. */
static void adopt_other_picture(struct drawing *drawing, struct output *output)
{
	struct buf found = BUF_INIT;
	struct err missing;
	int rc = fs_read(output->path, MAX_PICTURE, &found, &missing);
	char *theirs = drawn_by(found.data), *ours = drawn_by(output->bytes.data);

	if (rc == 0 && *theirs && !text_same(theirs, ours)) {
		buf_set_len(&output->bytes, 0);
		buf_add(&output->bytes, found.data, found.len);
		if (!drawing->adopted)
			log_note("Another version of gnuplot drew the figures, so their data are "
				 "checked, and not how they were drawn.");
		drawing->adopted = true;
	}
	buf_release(&found);
	free(theirs);
	free(ours);
}

/* The first record is the caption. */
static bool has_data(const char *text)
{
	size_t records = 0;

	for (; *text; text += strcspn(text, "\n")) {
		text += strspn(text, " \t\n");
		if (*text && *text != '#')
			records++;
	}
	return records > 1;
}

static int draw(struct drawing *drawing, const char *name, const cJSON *context, cJSON *drawn,
		struct err *err)
{
	struct template_job job = { .study = drawing->study,
				    .escaping = &escaping_for_gnuplot,
				    .data = context };
	const char *file = arena_format(&drawing->arena, "%s.dat", name);
	const char *path = arena_format(&drawing->arena, "figures/%s", file);
	struct buf *data = outputs_add(drawing->outputs, drawing->out_dir, file);
	const char *script = arena_format(&drawing->arena, "%s.gp", name);

	/* The name goes into a line of script. */
	if (!yaml_is_name(name))
		return err_set(err, ERR_INPUT, "%s: name a figure with letters, digits and _ . + -",
			       path);
	if (template_fill_file(&job, path, data, err) < 0 ||
	    put(drawing, file, data->data, err) < 0)
		return -1;
	json_add_bool(drawn, name, has_data(data->data));
	if (draw_formats(drawing, name, has_data(data->data) ? script : "empty.gp", err) < 0)
		return -1;
	if (drawing->options->checking)
		adopt_other_picture(drawing, drawing->outputs->v[drawing->outputs->n - 1]);
	return 0;
}

/* A script without a data file, or the reverse, is only a part that others load. */
static int draw_all(struct drawing *drawing, cJSON *context, struct err *err)
{
	struct strvec scripts = STRVEC_INIT, templates = STRVEC_INIT;
	cJSON *drawn = json_add_object(context, "figures");
	int rc = -1;

	if (template_source_list(drawing->study, "figures", ".gp", &scripts, err) == 0 &&
	    template_source_list(drawing->study, "figures", ".dat", &templates, err) == 0)
		rc = put_scripts(drawing, &scripts, err);
	for (size_t i = 0; rc == 0 && i < templates.n; i++) {
		const char *name = arena_memdup(&drawing->arena, templates.v[i],
						strlen(templates.v[i]) - strlen(".dat"));

		if (list_has(scripts.v, arena_format(&drawing->arena, "%s.gp", name)))
			rc = draw(drawing, name, context, drawn, err);
	}
	strvec_release(&scripts);
	strvec_release(&templates);
	return rc;
}

int figures_draw(const struct study *study, cJSON *context, const struct figures_options *options,
		 struct outputs *outputs, struct err *err)
{
	struct drawing drawing = {
		.study = study, .options = options, .outputs = outputs, .scratch = scratch_new(err)
	};
	int rc;

	if (!drawing.scratch)
		return -1;
	drawing.out_dir = arena_format(&drawing.arena, "%s/figures/%s", study->dir, study->name);
	rc = draw_all(&drawing, context, err);
	scratch_free(drawing.scratch);
	arena_release(&drawing.arena);
	return rc;
}
