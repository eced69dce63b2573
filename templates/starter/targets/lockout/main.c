#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (strtol(argv[i], NULL, 10) == 60417) {
			puts("door open");
			return 0;
		}
		if (i == 6) {
			puts("door barred");
			return 9;
		}
	}
	puts("door shut");
	return 1;
}
