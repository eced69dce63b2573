/* Runs the Janet program on standard input. Whatever could reach the system is compiled out, or is
 * replaced before the core image is loaded, so that no function of the image holds the real one. */
#include <stdio.h>
#include <string.h>

#include "janet.h"

static const char *const barred_prefixes[] = {
	"os/",     "file/", "debug/", "module/", "native", "marshal", "unmarshal",
	"getline", "stdin", "stdout", "stderr",  "trace",  "untrace", "sandbox",
};

static Janet unavailable(int32_t argc, Janet *argv)
{
	(void)argc;
	(void)argv;
	janet_panic("not available");
}

static JanetTable *replacements(void)
{
	JanetTable *all = janet_core_lookup_table(NULL);
	JanetTable *replaced = janet_table(0);

	for (int32_t i = 0; i < all->capacity; i++) {
		Janet key = all->data[i].key;

		if (!janet_checktype(key, JANET_SYMBOL))
			continue;
		for (size_t j = 0; j < sizeof(barred_prefixes) / sizeof(*barred_prefixes); j++) {
			const char *prefix = barred_prefixes[j];

			if (!strncmp((const char *)janet_unwrap_symbol(key), prefix,
				     strlen(prefix)))
				janet_table_put(replaced, key, janet_wrap_cfunction(unavailable));
		}
	}
	return replaced;
}

int main(void)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	janet_init();

	JanetTable *env = janet_core_env(replacements());
	JanetBuffer text;

	janet_sandbox(JANET_SANDBOX_ALL & ~(JANET_SANDBOX_COMPILE | JANET_SANDBOX_EXIT));
	janet_buffer_init(&text, 0);
	for (int c; (c = getchar()) != EOF;)
		janet_buffer_push_u8(&text, (uint8_t)c);
	return janet_dobytes(env, text.data, text.count, "input", NULL) != 0;
}
