#include "core/reply/typography.h"

#include "core/util/mem.h"

const char *typography_plain(uint32_t code)
{
	static const struct {
		uint32_t first, last;
		const char *plain;
	} signs[] = {
		{ 0x00A0, 0x00A0, " " },  { 0x00AB, 0x00AB, "\"" }, { 0x00AD, 0x00AD, "" },
		{ 0x00BB, 0x00BB, "\"" }, { 0x00D7, 0x00D7, "*" },  { 0x2000, 0x200A, " " },
		{ 0x200B, 0x200B, "" },   { 0x2010, 0x2013, "-" },  { 0x2018, 0x201B, "'" },
		{ 0x201C, 0x201F, "\"" }, { 0x202F, 0x202F, " " },  { 0x205F, 0x205F, " " },
		{ 0x2060, 0x2060, "" },   { 0x2212, 0x2212, "-" },  { 0x2217, 0x2217, "*" },
		{ 0x2715, 0x2715, "*" },  { 0x2A2F, 0x2A2F, "*" },  { 0x3000, 0x3000, " " },
		{ 0xFE00, 0xFE0F, "" },   { 0xFEFF, 0xFEFF, "" },   { 0xFF0D, 0xFF0D, "-" },
	};

	for (size_t i = 0; i < COUNT(signs) && code >= signs[i].first; i++)
		if (code <= signs[i].last)
			return signs[i].plain;
	return NULL;
}
