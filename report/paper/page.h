/* page.h: makes the report's HTML into a page to find one's way in. */
#ifndef REPORT_PAPER_PAGE_H
#define REPORT_PAPER_PAGE_H

#include "core/util/buf.h"

/* Appends `html`, as md4c wrote it, with contents before its first section. Labels such as C6 link
 * to their claims. Each cell is told its column's name, for
 * narrow screens. */
void page_link(struct buf *out, const char *html);

#endif
