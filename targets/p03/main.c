/* Key-value store of integers, driven by commands on standard input. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 59
#define MAX_ENTRIES 45
#define MAX_NAME 22

struct entry {
	struct entry *next;
	long value;
	char name[MAX_NAME + 1];
};

static struct entry *buckets[BUCKETS];
static int entries;

/* The link that points, or would point, to the entry. */
static struct entry **find(const char *name)
{
	struct entry **link;
	unsigned hash = 0;

	for (const char *p = name; *p; p++)
		hash = hash * 131 + (unsigned char)*p;
	link = &buckets[hash % BUCKETS];
	while (*link && strcmp((*link)->name, name) != 0)
		link = &(*link)->next;
	return link;
}

static void stow(const char *name, long value)
{
	struct entry **link = find(name);

	if (!*link) {
		if (entries == MAX_ENTRIES || !(*link = calloc(1, sizeof(**link)))) {
			puts("full");
			return;
		}
		memcpy((*link)->name, name, strlen(name));
		entries++;
	}
	(*link)->value = value;
	puts("ok");
}

static void peek(const char *name)
{
	const struct entry *entry = *find(name);

	if (entry)
		printf("%ld\n", entry->value);
	else
		puts("none");
}

static void evict(const char *name)
{
	struct entry **link = find(name), *entry = *link;

	puts(entry ? "ok" : "none");
	if (!entry)
		return;
	*link = entry->next;
	free(entry);
	entries--;
}

static int obey(const char *line)
{
	char verb[16], name[64] = "";
	long value;
	int fields = sscanf(line, "%15s %63s %ld", verb, name, &value);

	if (strlen(name) > MAX_NAME)
		return 0;
	if (fields == 3 && strcmp(verb, "stow") == 0)
		stow(name, value);
	else if (fields == 2 && strcmp(verb, "peek") == 0)
		peek(name);
	else if (fields == 2 && strcmp(verb, "evict") == 0)
		evict(name);
	else if (fields == 1 && strcmp(verb, "tally") == 0)
		printf("%d\n", entries);
	else
		return 0;
	return 1;
}

int main(void)
{
	char line[256];
	int status = 0;

	while (fgets(line, sizeof(line), stdin)) {
		if (!obey(line)) {
			puts("what?");
			status = 36;
		}
	}
	return status;
}
