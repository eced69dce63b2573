/* The number of the bug comes on descriptor 3, which is closed before any input is read. So the
 * program's file, arguments and environment are the same with every bug. */
#include <stdlib.h>
#include <unistd.h>

int planted_bug;

__attribute__((constructor)) static void choose_bug(void)
{
	char text[16] = "";

	if (read(3, text, sizeof(text) - 1) > 0)
		planted_bug = atoi(text);
	close(3);
}
