#include "core/targets/leak.h"

#include <ctype.h>
#include <stdint.h>

#include "core/util/text.h"

#define SHORTEST_NAME 3
#define UNLIKELY_BY_CHANCE 5 /* the length from which a name is no accident */
#define TEXT_AROUND 6        /* printable bytes beside a short name that make it part of a text */

/* The formats are read by offset, because each system has headers only for its own. */
#define ELF_SYMTAB 2
#define MACHO_64 0xfeedfacfu
#define MACHO_SEGMENT 0x19
#define MACHO_DYSYMTAB 0x0b

static const char symbol_table[] = "a symbol table", debugging[] = "debugging information";

struct image {
	const struct buf *file;
	bool big_endian;
};

/* An unsigned field, or 0 if it lies outside the file. */
static uint64_t field(const struct image *image, uint64_t at, size_t size)
{
	uint64_t value = 0;

	if (at > image->file->len || size > image->file->len - at)
		return 0;
	for (size_t i = 0; i < size; i++)
		value = value << 8 |
			(unsigned char)
				image->file->data[at + (image->big_endian ? i : size - 1 - i)];
	return value;
}

static bool starts_at(const struct buf *file, uint64_t at, const char *prefix)
{
	return at < file->len && text_starts(file->data + at, prefix);
}

static const char *elf_symbols(const struct buf *file)
{
	const struct image image = { file, file->data[5] == 2 };
	size_t word = file->data[4] == 2 ? 8 : 4;
	uint64_t sections = field(&image, 24 + 2 * word, word),
		 size = field(&image, 34 + 3 * word, 2);
	uint64_t count = field(&image, 36 + 3 * word, 2),
		 names_index = field(&image, 38 + 3 * word, 2);
	uint64_t names = field(&image, sections + names_index * size + 8 + 2 * word, word);
	const char *found = NULL;

	for (uint64_t i = 0; i < count; i++) {
		uint64_t name = names + field(&image, sections + i * size, 4);

		if (field(&image, sections + i * size + 4, 4) == ELF_SYMTAB)
			return symbol_table;
		if (starts_at(file, name, ".debug_info") || starts_at(file, name, ".zdebug_info"))
			found = debugging;
	}
	return found;
}

static const char *macho_symbols(const struct image *image)
{
	uint64_t at = 32, count = field(image, 16, 4);

	for (uint64_t i = 0; i < count; i++) {
		uint64_t command = field(image, at, 4), size = field(image, at + 4, 4);

		/* `strip` leaves one local symbol, its own marker. */
		if (command == MACHO_DYSYMTAB && field(image, at + 12, 4) > 1)
			return symbol_table;
		if (command == MACHO_SEGMENT && starts_at(image->file, at + 8, "__DWARF"))
			return debugging;
		if (size < 8)
			break;
		at += size;
	}
	return NULL;
}

const char *leak_symbols(const struct buf *file)
{
	const struct image image = { file, false };

	if (file->len > 5 && starts_at(file, 0, "\177ELF"))
		return elf_symbols(file);
	return field(&image, 0, 4) == MACHO_64 ? macho_symbols(&image) : NULL;
}

static bool is_text(char byte)
{
	return byte == '\n' || (byte >= ' ' && byte <= '~');
}

/* True for a whole C string, or for part of a longer run of printable bytes. */
static bool within_text(const struct buf *file, size_t start, size_t end)
{
	size_t from = start, to = end;

	while (from > 0 && start - from < TEXT_AROUND && is_text(file->data[from - 1]))
		from--;
	while (to - end < TEXT_AROUND && is_text(file->data[to]))
		to++;
	return (start - from) + (to - end) >= TEXT_AROUND ||
	       (!file->data[to] && (from == 0 || !file->data[from - 1]));
}

bool leak_name(const struct buf *file, const char *name)
{
	size_t len = strlen(name), start = 0;

	if (len < SHORTEST_NAME)
		return false;
	for (;; start++) {
		const char *hit = text_find(file->data + start, file->len - start, name, len);

		if (!hit)
			return false;
		start = (size_t)(hit - file->data);
		if ((start > 0 && isalnum((unsigned char)name[0]) &&
		     isalnum((unsigned char)hit[-1])) ||
		    isalnum((unsigned char)hit[len]))
			continue;
		if (len >= UNLIKELY_BY_CHANCE || within_text(file, start, start + len))
			return true;
	}
}
