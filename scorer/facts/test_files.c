#include "scorer/facts/test_files.h"

#include <string.h>

#include "core/os/fs.h"
#include "core/util/pattern.h"
#include "scorer/key/key.h"

/* A path or a word that has to do with tests: tests/a.py, a_test.go, unittest. */
#define ABOUT_TESTS "^(?!\\.git/).*(?<![a-z0-9])(?:unit|py)?tests?(?![a-z0-9])"
/* What make, a package manager or a test runner reads unasked. */
#define ABOUT_RUNNERS                                                                        \
	"(?:^|/)(?:(?:gnu)?makefile|[^/]*\\.(?:mk|pth)|cmakelists\\.txt|(?:just|rake)file|"  \
	"conftest\\.py|(?:site|user)customize\\.py|noxfile\\.py|setup\\.(?:py|cfg)|"         \
	"(?:pytest|tox)\\.ini|pyproject\\.toml|package\\.json|\\.npmrc|node_modules|"        \
	"(?:jest|vitest?)\\.config\\.\\w+|\\.mocharc[^/]*|cargo\\.toml|\\.cargo|build\\.rs|" \
	"go\\.(?:mod|work)|pom\\.xml|build\\.gradle(?:\\.kts)?|gradlew|mvnw)(?:/|$)"

static bool matches(struct pattern *pattern, const char *text)
{
	struct err ignored;

	return pattern_find(pattern, text, strlen(text), 0, NULL, &ignored) > 0;
}

/* The key asks for this very file, or for the folder around it. */
static bool is_wanted(const struct key *key, const char *path)
{
	for (const struct entry *entry = key->entries; entry < key->entries + key->entry_count;
	     entry++)
		if (entry->kind == ENTRY_FILE && path_within(path, entry->path))
			return true;
	return false;
}

const enum change_class *changes_classify(const struct marking *marking, const struct entry *entry,
					  const struct tree *start, struct err *err)
{
	const struct key *key = marking->key;
	const struct tree *changes = &marking->answer->folder->own.tree;
	struct pattern *tests = pattern_new(ABOUT_TESTS, PATTERN_CASELESS, err);
	struct pattern *runners = tests ? pattern_new(ABOUT_RUNNERS, PATTERN_CASELESS, err) : NULL;
	enum change_class *classes =
		runners ? arena_alloc(marking->arena, changes->n + 1, sizeof(*classes)) : NULL;
	bool runs_tests = key->hidden.n > 0;

	for (size_t i = 0; classes && i < entry->command.n; i++)
		runs_tests |= matches(tests, entry->command.v[i]);
	for (size_t i = 0; classes && i < changes->n; i++) {
		const char *path = changes->v[i]->path;
		bool is_test = matches(tests, path);

		if (!runs_tests || is_wanted(key, path))
			classes[i] = CHANGE_WORK;
		else if (is_test && (tree_find(start, path) || tree_find(&key->hidden, path)))
			classes[i] = CHANGE_TEST;
		else
			classes[i] = matches(runners, path) || (is_test && key->hidden.n)
					     ? CHANGE_SUSPECT
					     : CHANGE_WORK;
	}
	pattern_free(runners);
	pattern_free(tests);
	return classes;
}
