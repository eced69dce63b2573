/* Runs the Jx9 script on standard input against a database in memory, and prints its output and
 * errors. The build has no operating system layer, the clock's functions are removed, and the
 * random generator starts from a constant. array_erase is removed too: it takes any number for a
 * pointer. */
#include <stdio.h>
#include <string.h>

#include "unqlite.c"

UNQLITE_PRIVATE const unqlite_vfs *unqliteExportBuiltinVfs(void)
{
	static const unqlite_vfs none = { .zName = "none", .iVersion = 1 };

	return &none;
}

static sxi32 constant_seed(void *seed, unsigned int size, void *unused)
{
	memset(seed, 1, size);
	return SXRET_OK;
}

static int print(const void *text, unsigned int size, void *unused)
{
	fwrite(text, 1, size, stdout);
	return UNQLITE_OK;
}

int main(void)
{
	static const char *const removed[] = { "time",         "microtime",  "getdate",
					       "gettimeofday", "date",       "strftime",
					       "idate",        "gmdate",     "localtime",
					       "mktime",       "gmmktime",   "include",
					       "import",       "array_erase" };
	static char script[1 << 20];
	int size = (int)fread(script, 1, sizeof(script) - 16, stdin);
	unqlite *database;
	unqlite_vm *vm;

	if (unqlite_open(&database, ":mem:", UNQLITE_OPEN_IN_MEMORY) != UNQLITE_OK)
		return 2;
	if (unqlite_compile(database, script, size, &vm) != UNQLITE_OK) {
		const char *log = "";
		int length = 0;

		unqlite_config(database, UNQLITE_CONFIG_JX9_ERR_LOG, &log, &length);
		if (length > 0)
			print(log, length, NULL);
		return 1;
	}
	for (size_t i = 0; i < sizeof(removed) / sizeof(*removed); i++)
		unqlite_delete_function(vm, removed[i]);
	unqlite_delete_constant(vm, "__TIME__");
	unqlite_delete_constant(vm, "__DATE__");
	memset(&vm->pJx9Vm->sPrng, 0, sizeof(vm->pJx9Vm->sPrng));
	SyRandomnessInit(&vm->pJx9Vm->sPrng, constant_seed, NULL);
	unqlite_vm_config(vm, UNQLITE_VM_CONFIG_OUTPUT, print, NULL);
	unqlite_vm_config(vm, UNQLITE_VM_CONFIG_ERR_REPORT);
	unqlite_vm_config(vm, UNQLITE_VM_CONFIG_RECURSION_DEPTH, 32);
	return unqlite_vm_exec(vm) != UNQLITE_OK;
}
