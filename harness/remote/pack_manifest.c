#include "harness/remote/pack_manifest.h"

#include <stdlib.h>
#include <sys/utsname.h>

#include "core/os/fs.h"

char *pack_this_system(void)
{
	struct utsname name;

	return uname(&name) < 0 ? xstrdup("unknown") : xformat("%s %s", name.sysname, name.machine);
}

int pack_read(const struct study *study, cJSON **pack, struct err *err)
{
	char *path = path_join(study->dir, "pack.json"), *system = pack_this_system();
	int rc = 0;

	*pack = json_load(path);
	if (!json_is(*pack, "study", study->name)) {
		cJSON_Delete(*pack);
		*pack = NULL;
	} else if (!json_is(*pack, "system", system)) {
		rc = err_set(err, ERR_REFUSED,
			     "this pack's targets were built for %s, and this is %s",
			     json_text_or(*pack, "system", "another system"), system);
	}
	free(system);
	free(path);
	return rc;
}
