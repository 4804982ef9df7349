/* Plain text for people: names that stay on their line, short lists and aligned columns. */
#ifndef REPORT_LAYOUT_H
#define REPORT_LAYOUT_H

#include "base/words.h"

/* text_printable(), with newlines and tabs escaped too. NULL gives "". */
const char *layout_name(struct arena *arena, const char *name);

/* "a, b, c and 4 more", printable. */
const char *layout_list(struct arena *arena, struct words names, size_t limit);

/* "1 cell" or "2 cells". */
const char *layout_count(struct arena *arena, size_t count, const char *noun);

/*
 * Appends a table. `alignments` has an 'l' or an 'r' for each column, and `fields` holds one row
 * after another. A column that has nothing under its heading is left out. Fields are made
 * printable.
 */
void layout_columns(struct text *text, const char *indent, const char *alignments,
                    struct words fields);

#endif
