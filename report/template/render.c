#include "report/template/template.h"

#include "core/os/fs.h"
#include "core/util/text.h"
#include "report/template/expr.h"
#include "report/template/filters.h"
#include "report/template/syntax.h"

#define MAX_CALLS 16 /* of macros and includes within each other */
#define MAX_OUTPUT (64 * MIB)

struct macro {
	const char *name;
	const char *parameters; /* what follows its opening bracket */
	const struct piece *piece;
};

struct filler {
	const struct template_job *job;
	struct buf *out;
	struct arena arena;
	const struct binding *bindings;
	struct macro *macros;
	size_t macro_count;
	int calls;
	size_t written;             /* of the template's own text, to stop a runaway */
	const struct piece *blamed; /* the innermost piece that failed */
};

static int fill_block(struct filler *filler, const struct piece *first, struct err *err);
static int fill_source(struct filler *filler, const struct template_source *source,
		       struct err *err);

static struct expr expr_at(struct filler *filler, const char *text)
{
	return (struct expr){ .at = text,
			      .data = filler->job->data,
			      .bindings = filler->bindings,
			      .arena = &filler->arena };
}

/* A value that must end its tag. */
static const cJSON *last_value(struct expr *expr, struct err *err)
{
	const cJSON *value = expr_value(expr, err);

	return value && expr_expect(expr, "", err) == 0 ? value : NULL;
}

/* A name and then a token, as in "NAME in" and "NAME =". */
static const char *name_before(struct expr *expr, const char *token, struct err *err)
{
	const char *name = expr_name(expr);

	if (!name)
		(void)err_set(err, ERR_INPUT, "expected a name and then '%s'", token);
	return name && expr_expect(expr, token, err) == 0 ? name : NULL;
}

static void bind_name(struct filler *filler, const char *name, const cJSON *value)
{
	struct binding *binding = arena_alloc(&filler->arena, 1, sizeof(*binding));

	*binding = (struct binding){ name, value, filler->bindings };
	filler->bindings = binding;
}

static int go_deeper(struct filler *filler, struct err *err)
{
	if (filler->calls++ < MAX_CALLS)
		return 0;
	return err_set(err, ERR_INPUT, "macros and includes go more than %d deep", MAX_CALLS);
}

static int bind_arguments(struct filler *filler, const struct macro *macro, struct expr *call,
			  struct err *err)
{
	struct expr parameters = expr_at(filler, macro->parameters);

	for (const char *name = expr_name(&parameters); name; name = expr_name(&parameters)) {
		const cJSON *value = expr_value(call, err);

		if (!value || (expr_take(&parameters, ",") && expr_expect(call, ",", err) < 0))
			return -1;
		bind_name(filler, name, value);
	}
	return expr_expect(call, ")", err) < 0 ? -1 : expr_expect(call, "", err);
}

/* The latest definition stands. */
static const struct macro *find_macro(const struct filler *filler, const char *name)
{
	for (size_t i = filler->macro_count; i > 0; i--)
		if (text_same(filler->macros[i - 1].name, name))
			return &filler->macros[i - 1];
	return NULL;
}

/* What a macro writes is trimmed, so that it can be laid out on lines of its own. */
static int call_macro(struct filler *filler, const char *name, struct expr *call, struct err *err)
{
	const struct binding *outer = filler->bindings;
	struct buf text = BUF_INIT, *out = filler->out;
	const struct macro *macro = find_macro(filler, name);
	int rc;

	if (!macro)
		return err_set(err, ERR_INPUT, "unknown macro '%s'", name);
	if (go_deeper(filler, err) < 0 || bind_arguments(filler, macro, call, err) < 0)
		return err_wrap(err, "in the call of %s", name);
	filler->out = &text;
	rc = fill_block(filler, macro->piece->next, err);
	filler->out = out;
	filler->bindings = outer;
	filler->calls--;
	buf_trim(&text);
	buf_add(out, text.data, text.len);
	buf_release(&text);
	return rc;
}

static int fill_value(struct filler *filler, const struct piece *piece, struct err *err)
{
	const struct escaping *escaping = filler->job->escaping;
	struct expr expr = expr_at(filler, piece->text);
	const char *name = expr_name(&expr);
	const cJSON *value;

	if (name && *expr.at == '(' && expr_take(&expr, "("))
		return call_macro(filler, name, &expr, err);
	expr.at = piece->text;
	value = last_value(&expr, err);
	if (!value)
		return -1;
	if (cJSON_IsString(value))
		escaping->escape(filler->out, value->valuestring);
	else if (cJSON_IsNumber(value))
		filter_add_number(filler->out, value->valuedouble);
	else if (cJSON_IsBool(value))
		buf_adds(filler->out, cJSON_IsTrue(value) ? "yes" : "no");
	else if (cJSON_IsNull(value))
		buf_adds(filler->out, escaping->null);
	else
		return err_set(err, ERR_INPUT, "{{%s}} is a list or a mapping; name a part of it",
			       piece->text);
	return 0;
}

static int fill_if(struct filler *filler, const struct piece *piece, struct err *err)
{
	for (; piece->kind == PIECE_IF || piece->kind == PIECE_ELIF; piece = piece->branch) {
		struct expr expr = expr_at(filler, piece->text);
		const cJSON *value = last_value(&expr, err);

		if (!value) {
			filler->blamed = piece;
			return -1;
		}
		if (value_true(value))
			break;
	}
	return piece->kind == PIECE_ENDIF ? 0 : fill_block(filler, piece->next, err);
}

struct loop {
	const char *name;
	const cJSON **items;
	size_t count;
};

static int choose_items(struct filler *filler, const struct piece *piece, struct loop *loop,
			struct err *err)
{
	struct expr expr = expr_at(filler, piece->text);
	const cJSON *all, *item;
	bool filtered;

	loop->name = name_before(&expr, "in", err);
	all = loop->name ? expr_value(&expr, err) : NULL;
	if (!all)
		return -1;
	if (!(all->type & (cJSON_Array | cJSON_Object | cJSON_NULL)))
		return err_set(err, ERR_INPUT, "'for' needs a list or a mapping");
	filtered = expr_take(&expr, "if");
	if (!filtered && expr_expect(&expr, "", err) < 0)
		return -1;
	cJSON_ArrayForEach (item, all) {
		struct binding binding = { loop->name, item, filler->bindings };
		struct expr test = expr;
		const cJSON *wanted;

		test.bindings = &binding;
		wanted = filtered ? last_value(&test, err) : value_bool(true);
		if (!wanted)
			return -1;
		if (value_true(wanted))
			*PUSH(loop->items, loop->count) = item;
	}
	return 0;
}

static const cJSON *loop_state(struct arena *arena, const struct loop *loop, size_t at)
{
	static const char *const names[] = { "index", "first", "last", "length", "key" };
	const cJSON *values[] = { value_number(arena, (double)at + 1), value_bool(at == 0),
				  value_bool(at + 1 == loop->count),
				  value_number(arena, (double)loop->count),
				  value_text(arena, loop->items[at]->string) };
	cJSON *state = arena_alloc(arena, 1 + COUNT(names), sizeof(*state)), *members = state + 1;

	*state = (cJSON){ .type = cJSON_Object, .child = members };
	for (size_t i = 0; i < COUNT(names); i++) {
		members[i] = *values[i];
		members[i].string = (char *)names[i];
		members[i].next = i + 1 < COUNT(names) ? &members[i + 1] : NULL;
	}
	return state;
}

static int fill_for(struct filler *filler, const struct piece *piece, struct err *err)
{
	const struct binding *outer = filler->bindings;
	struct loop loop = { 0 };
	int rc = choose_items(filler, piece, &loop, err);

	for (size_t i = 0; rc == 0 && i < loop.count; i++) {
		bind_name(filler, "loop", loop_state(&filler->arena, &loop, i));
		bind_name(filler, loop.name, loop.items[i]);
		rc = fill_block(filler, piece->next, err);
		filler->bindings = outer;
	}
	if (rc == 0 && !loop.count && piece->branch->kind == PIECE_ELSE)
		rc = fill_block(filler, piece->branch->next, err);
	free(loop.items);
	return rc;
}

static int fill_set(struct filler *filler, const struct piece *piece, struct err *err)
{
	struct expr expr = expr_at(filler, piece->text);
	const char *name = name_before(&expr, "=", err);
	const cJSON *value = name ? last_value(&expr, err) : NULL;

	if (!value)
		return -1;
	bind_name(filler, name, value);
	return 0;
}

static int define_macro(struct filler *filler, const struct piece *piece, struct err *err)
{
	struct expr expr = expr_at(filler, piece->text);
	const char *name = name_before(&expr, "(", err), *parameters = expr.at;

	if (!name)
		return -1;
	while (expr_name(&expr) && expr_take(&expr, ","))
		continue;
	*PUSH(filler->macros, filler->macro_count) = (struct macro){ name, parameters, piece };
	return expr_expect(&expr, ")", err) < 0 ? -1 : expr_expect(&expr, "", err);
}

static int fill_path(struct filler *filler, const char *path, struct err *err)
{
	struct template_source *source = arena_alloc(&filler->arena, 1, sizeof(*source));

	if (template_source_load(&filler->arena, filler->job->study, path, source, err) < 0)
		return -1;
	if (!text_ends(path, ".css") && !text_ends(path, ".js"))
		return fill_source(filler, source, err);
	buf_adds(filler->out, source->text); /* their braces are their own */
	return 0;
}

static int fill_include(struct filler *filler, const struct piece *piece, struct err *err)
{
	const char *dir = arena_take(&filler->arena, path_dir(piece->source->path));
	struct expr expr = expr_at(filler, piece->text);
	const cJSON *name = last_value(&expr, err);
	const char *path;

	if (!name || go_deeper(filler, err) < 0)
		return -1;
	if (!cJSON_IsString(name) || strchr(name->valuestring, '/'))
		return err_set(err, ERR_INPUT, "'include' needs the name of a file in %s/", dir);
	path = arena_format(&filler->arena, "%s/%s", dir, name->valuestring);
	if (fill_path(filler, path, err) < 0)
		return -1;
	filler->calls--;
	return 0;
}

static int fill_text(struct filler *filler, const struct piece *piece, struct err *err)
{
	buf_adds(filler->out, piece->text);
	filler->written += strlen(piece->text) + 1;
	if (filler->written > MAX_OUTPUT)
		return err_set(err, ERR_INPUT, "the output is over %zu MiB", MAX_OUTPUT / MIB);
	return 0;
}

static int fill_body(struct filler *filler, const struct piece *piece, struct err *err)
{
	if (!filler->job->body)
		return err_set(err, ERR_INPUT, "%s has no body to insert", piece->source->path);
	buf_add(filler->out, filler->job->body->data, filler->job->body->len);
	return 0;
}

/* Fills pieces up to the one that ends their block. */
static int fill_block(struct filler *filler, const struct piece *first, struct err *err)
{
	static int (*const fill[PIECE_END + 1])(struct filler *, const struct piece *,
						struct err *) = {
		[PIECE_TEXT] = fill_text,       [PIECE_VALUE] = fill_value,
		[PIECE_IF] = fill_if,           [PIECE_FOR] = fill_for,
		[PIECE_SET] = fill_set,         [PIECE_MACRO] = define_macro,
		[PIECE_INCLUDE] = fill_include, [PIECE_BODY] = fill_body,
	};

	for (const struct piece *piece = first; fill[piece->kind]; piece = piece->next) {
		if (fill[piece->kind](filler, piece, err) < 0) {
			if (!filler->blamed)
				filler->blamed = piece;
			return -1;
		}
		while (piece->branch)
			piece = piece->branch;
	}
	return 0;
}

static int fill_source(struct filler *filler, const struct template_source *source, struct err *err)
{
	const struct piece *first = template_parse(&filler->arena, source, err);
	struct strvec *typed = filler->job->typed;

	if (!first || (typed && template_typed_numbers(first, typed, err) < 0))
		return -1;
	return fill_block(filler, first, err);
}

static int finish(struct filler *filler, int rc, struct err *err)
{
	if (rc < 0 && filler->blamed)
		rc = err_wrap(err, "%s:%d", filler->blamed->source->name, filler->blamed->line);
	free(filler->macros);
	arena_release(&filler->arena);
	return rc;
}

int template_fill(const struct template_job *job, const struct template_source *source,
		  struct buf *out, struct err *err)
{
	struct filler filler = { .job = job, .out = out };

	return finish(&filler, fill_source(&filler, source, err), err);
}

int template_fill_file(const struct template_job *job, const char *path, struct buf *out,
		       struct err *err)
{
	struct filler filler = { .job = job, .out = out };

	return finish(&filler, fill_path(&filler, path, err), err);
}
