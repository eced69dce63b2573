/* Config parser: NAME=NUMBER lines, with defaults and one clamp. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
	long workers = 6, port = 7420, linger = 95;
	char line[128];

	if (!file)
		return 2;
	for (int number = 1; fgets(line, sizeof(line), file); number++) {
		if (line[0] == ';' || line[0] == '\n')
			continue;
		if (strncmp(line, "workers=", 8) == 0) {
			workers = strtol(line + 8, NULL, 10);
		} else if (strncmp(line, "port=", 5) == 0) {
			port = strtol(line + 5, NULL, 10);
		} else if (strncmp(line, "linger=", 7) == 0) {
			linger = strtol(line + 7, NULL, 10);
		} else {
			printf("bad line %d\n", number);
			return 78;
		}
	}
	if (workers > 46)
		workers = 46;
	printf("%ld %ld %ld\n", workers, port, linger);
	return 0;
}
