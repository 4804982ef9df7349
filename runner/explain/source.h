/* Finds and edits things in a unit's source, after preprocessing, so headers and macros count. */
#ifndef EXPLAIN_SOURCE_H
#define EXPLAIN_SOURCE_H

#include "explain/inquiry.h"
#include "explain/listing.h"

/* Adds each pragma and attribute that loosens arithmetic to the inquiry's `hints`. */
void source_find_hints(struct inquiry *inquiry, struct setting setting);

/* A copy without those of the inquiry's `hints` that `removed` marks. */
struct setting source_without_hints(struct inquiry *inquiry, struct setting setting,
                                    const bool *removed);

/* The first pragma of the user's that turns contraction off; its `file` is NULL if none does. */
struct hint source_find_contract_off(struct inquiry *inquiry);

/* A function, by its bare name and the line at which its code starts. */
struct definition {
    const char *name;
    struct place start;
};

/*
 * Replaces a C or C++ unit with one that has `attribute` before each of these definitions, and
 * `pragmas` first in its body. Returns false if one was not found.
 */
bool source_annotate(struct inquiry *inquiry, struct unit *unit,
                     const struct definition *definitions, size_t count, const char *attribute,
                     const char *pragmas);

/* A Fortran source, and the files that it includes. */
struct words source_fortran_includes(struct inquiry *inquiry, const struct unit *unit);

/* That line of that file, or "". */
const char *source_line(struct inquiry *inquiry, struct place place);

/* A symbol as the source spells it: demangled, and without a compiler's prefixes and suffixes. */
const char *source_function_name(struct inquiry *inquiry, const struct unit *unit,
                                 const char *symbol);

/* The unit's assembly with lines, as strict builds it: nothing is inlined or folded there. */
const struct listing *source_plain_listing(struct inquiry *inquiry, size_t unit);

#endif
