#include "harness/agents/model_name.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/err.h"
#include "core/util/pattern.h"
#include "core/util/strvec.h"
#include "core/util/text.h"

/* A size, a date or a provider's own version. */
#define DRESSING "[\\[@]|-20\\d\\d|-v\\d+(?::\\d+)?(?:$|\\[)|-latest|-0$"

/* The caller frees it. */
static char *undressed(const char *name)
{
	const char *maker = strstr(name, "claude-");
	char *bare = text_compose(maker ? maker : name, true);
	struct err ignored;
	struct pattern *dressing = pattern_new(DRESSING, 0, &ignored);
	struct span found;

	if (pattern_find(dressing, bare, strlen(bare), 0, &found, &ignored) > 0)
		bare[found.start] = '\0';
	pattern_free(dressing);
	return bare;
}

bool model_name_fits(const char *asked, const char *model)
{
	char *wanted, *got;
	bool fits;

	if (text_same(asked, model))
		return true;
	wanted = undressed(asked);
	got = undressed(model);
	fits = text_same(wanted, got) || list_has(LIST("default", "best", "opusplan"), wanted) ||
	       text_starts(wanted, "arn:") ||
	       (!strpbrk(wanted, "0123456789") && strstr(got, wanted));
	free(got);
	free(wanted);
	return fits;
}
