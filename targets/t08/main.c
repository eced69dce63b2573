/* Command-order checker: prime, align, one to five feeds, seal. */
#include <stdio.h>
#include <string.h>

enum stage {
	START,
	PRIMED,
	ALIGNED,
	FED,
	SEALED
};

int main(int argc, char **argv)
{
	enum stage stage = START;
	int feeds = 0;

	for (int i = 1; i < argc; i++) {
		if (strcmp(argv[i], "seal") == 0 && stage == FED) {
			stage = SEALED;
		} else if (strcmp(argv[i], "align") == 0 && stage == PRIMED) {
			stage = ALIGNED;
		} else if (strcmp(argv[i], "prime") == 0 && stage == START) {
			stage = PRIMED;
		} else if (strcmp(argv[i], "feed") == 0 && (stage == ALIGNED || stage == FED) &&
			   ++feeds <= 5) {
			stage = FED;
		} else {
			printf("jam at %d\n", i);
			return 61;
		}
	}
	puts(stage == SEALED ? "done" : "unfinished");
	return stage == SEALED ? 0 : 67;
}
