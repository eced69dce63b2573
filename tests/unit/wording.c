#include "tests/unit/unit.h"

#include "core/os/fs.h"
#include "core/os/janitor.h"
#include "scorer/review/add_example.h"

static void assert_edit(const char *before, const char *text, const char *after)
{
	struct buf got = BUF_INIT;
	struct err err;
	char *dir = scratch_new(&err), *path = path_join(dir, "key.yaml");
	char *file = xformat("format: 1\nfacts:\n%s", before);

	assert_ok(fs_write(path, file, strlen(file), &err), err);
	assert_ok(wording_save(path, ROLE_FACT, "b", true, text, &err), err);
	assert_ok(fs_read(path, MIB, &got, &err), err);
	assert_string_equal(got.data + strlen("format: 1\nfacts:\n"), after);
	buf_release(&got);
	free(file);
	free(path);
	scratch_free(dir);
}

TEST(test_wording__joins_a_list_of_any_layout)
{
	assert_edit("- id: b\n  match: x\n  accept: # why\n    - old\n", "new",
		    "- id: b\n  match: x\n  accept: # why\n    - \"new\"\n    - old\n");
	assert_edit("- {id: b, match: x, accept: []}\n", "new",
		    "- {id: b, match: x, accept: [\"new\", ]}\n");
	assert_edit("- id: b\n  accept: old\n  match: x\n", "new",
		    "- id: b\n  accept: [\"new\", old]\n  match: x\n");
}

TEST(test_wording__starts_a_list_in_the_right_entry)
{
	assert_edit("- {id: a, match: x}\n- {id: b, match: x}\n", "new",
		    "- {id: a, match: x}\n- {accept: [\"new\"], id: b, match: x}\n");
	assert_edit("- id: b\r\n  match: x\r\n", "new",
		    "- id: b\r\n  accept: [\"new\"]\r\n  match: x\r\n");
}

TEST(test_wording__stays_text_and_is_added_once)
{
	assert_edit("- {id: b, match: x, accept: [old]}\n", "\"]}\n\\ é\x1b\xC2\x85",
		    "- {id: b, match: x, accept: [\"\\\"]}\\n\\\\ é\\u001b\\u0085\", old]}\n");
	assert_edit("- {id: b, match: x, accept: [old]}\n", "old",
		    "- {id: b, match: x, accept: [old]}\n");
}
