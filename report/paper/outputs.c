#include "report/paper/outputs.h"

#include "core/os/fs.h"
#include "core/util/text.h"

#define MAX_COMPARED (1024 * MIB)

void outputs_release(struct outputs *outputs)
{
	for (size_t i = 0; i < outputs->n; i++) {
		free(outputs->v[i]->path);
		buf_release(&outputs->v[i]->bytes);
		free(outputs->v[i]);
	}
	free(outputs->v);
	*outputs = (struct outputs){ 0 };
}

struct buf *outputs_add(struct outputs *outputs, const char *dir, const char *name)
{
	struct output *output = xmalloc(sizeof(*output));

	*output = (struct output){ path_join(dir, name), BUF_INIT };
	*PUSH(outputs->v, outputs->n) = output;
	return &output->bytes;
}

const struct buf *outputs_find(const struct outputs *outputs, const char *name)
{
	for (size_t i = 0; i < outputs->n; i++)
		if (text_same(path_base(outputs->v[i]->path), name))
			return &outputs->v[i]->bytes;
	return NULL;
}

int outputs_write(const struct outputs *outputs, struct err *err)
{
	for (size_t i = 0; i < outputs->n; i++) {
		const struct output *output = outputs->v[i];

		if (fs_write(output->path, output->bytes.data, output->bytes.len, err) < 0)
			return -1;
	}
	return 0;
}

int output_compare(const struct output *output, char **fault, struct err *err)
{
	const struct buf *made = &output->bytes;
	struct buf found = BUF_INIT;
	size_t same = 0, line = 1;
	int rc;

	*fault = NULL;
	if (!fs_exists(output->path)) {
		*fault = xstrdup("is missing");
		return 0;
	}
	rc = fs_read(output->path, MAX_COMPARED, &found, err);
	for (; same < found.len && same < made->len && found.data[same] == made->data[same]; same++)
		if (found.data[same] == '\n')
			line++;
	if (rc == 0 && (same < found.len || same < made->len))
		*fault = xformat("is stale or was edited, from line %zu", line);
	buf_release(&found);
	return rc;
}
