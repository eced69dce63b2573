#include "scorer/review/blind.h"

#include <strings.h>

#include "core/os/fs.h"
#include "core/store/db.h"
#include "core/util/text.h"
#include "scorer/reply/ascii.h"

/* To hide these would spoil the text, and they give nothing away. */
static const char everyday[] = "none base baseline control default plain bare with without tool "
			       "tools skill skills strings probes constants one two first second "
			       "other old new good bad right wrong run read call";

static void add_name(struct strvec *names, const char *name)
{
	if (strlen(name) > 2 && !is_listed(name, strlen(name), everyday))
		strvec_push_new(names, name);
}

static void add_setup(struct strvec *names, const struct setup *setup)
{
	add_name(names, setup->name);
	for (size_t i = 0; i < setup->server_count; i++)
		add_name(names, setup->servers[i].name);
	for (size_t i = 0; i < setup->skills.n; i++)
		add_name(names, path_base(setup->skills.v[i]));
	for (size_t i = 0; i < setup->plugin_count; i++)
		if (setup->plugins[i].name)
			add_name(names, setup->plugins[i].name);
}

/* A reply may call mcp__SERVER__open_binary just open_binary; but "echo" is a word like any. */
static int add_tools(struct strvec *names, struct db *db, struct err *err)
{
	struct rows rows = db_query(db, "readings/watched_tools", NULL);

	while (rows_next(&rows)) {
		const char *tool = rows_text(&rows, "tool");
		const char *own =
			text_starts(tool, "mcp__") ? strstr(tool + strlen("mcp__"), "__") : NULL;

		if (!own)
			add_name(names, tool);
		else if (strpbrk(own + 2, "_-"))
			add_name(names, own + 2);
	}
	return rows_end(&rows, err);
}

struct pattern *blind_names(struct db *db, const struct study *study, const char *const *extra,
			    struct err *err)
{
	struct strvec names = STRVEC_INIT;
	struct pattern *pattern = NULL;
	struct buf source = BUF_INIT;

	strvec_push_all(&names, extra);
	for (size_t i = 0; i < study->setup_count; i++)
		add_setup(&names, &study->setups[i]);
	if (add_tools(&names, db, err) == 0) {
		strvec_sort(&names);
		buf_adds(&source, "(?<!\\p{Xan})(?:mcp__[\\w-]++");
		for (size_t i = names.n; i-- > 0;) { /* "rea-directed" before "rea" */
			buf_adds(&source, *names.v[i] ? "|" : "");
			for (const char *c = names.v[i]; *c; c++)
				buf_addf(&source, "%s%c", is_alnum(*c) || *c & 0x80 ? "" : "\\",
					 *c);
		}
		buf_adds(&source, ")(?!\\p{Xan})");
		pattern = pattern_new(source.data, PATTERN_CASELESS, err);
	}
	buf_release(&source);
	strvec_release(&names);
	return pattern;
}

static bool key_uses(const struct key *key, const char *name, size_t len)
{
	for (size_t i = 0; i < key->entry_count; i++) {
		const char *says = key->entries[i].says;

		for (const char *at = says; *at; at++)
			if ((at == says || !is_alnum(at[-1])) && strncasecmp(at, name, len) == 0 &&
			    !is_alnum(at[len]))
				return true;
	}
	return false;
}

int blind_reply(struct pattern *names, const struct key *key, const char *reply, struct buf *out,
		struct err *err)
{
	size_t len = strlen(reply), copied = 0;
	struct span name = { 0 };
	int rc;

	while ((rc = pattern_find(names, reply, len, name.end, &name, err)) > 0) {
		if (key_uses(key, reply + name.start, name.end - name.start))
			continue;
		buf_add(out, reply + copied, name.start - copied);
		buf_adds(out, BLIND_MASK);
		copied = name.end;
	}
	buf_add(out, reply + copied, len - copied);
	return rc;
}
