/* A variant's flags and its compiler's defaults, taken apart into the narrowest flags. */
#ifndef EXPLAIN_PARTS_H
#define EXPLAIN_PARTS_H

#include "explain/search.h"

struct part {
    const char *name;
    const char *allows; /* the liberty that it gives, to follow "lets the compiler"; or NULL */
    bool is_own;        /* a flag as the variant has it, not taken apart */
    bool is_unknown;    /* the table of flags has no row for it */
    bool is_shared;     /* the baseline has it too, so it is on in every build */
    bool is_umbrella;
    bool flushes;
    struct words on[LANGUAGE_COUNT], off[LANGUAGE_COUNT];
    const char *remedy[LANGUAGE_COUNT]; /* added to the variant's flags, it turns the part off */
};

struct parts {
    ARRAY(struct part) all;               /* the umbrellas last */
    struct words neutral[LANGUAGE_COUNT]; /* strict's flags, without its -O */
    struct words context[LANGUAGE_COUNT]; /* in every build: -O, the CPU, and what only forbids */
};

struct parts parts_expand(const struct search *search);

/* A negation does not undo a flag, so this builds the set up from nothing. */
struct candidate parts_candidate(const struct search *search, const struct parts *parts,
                                 const bool *wanted);

/* Whether the table of flags can take this unit's compiler's flags apart. */
bool parts_are_known(const struct unit *unit);

/* The units of `focused`, optimised as the variant has them, with every part off. `search` is the
 * same with no focus. */
struct candidate parts_plain(const struct search *search, const struct search *focused);

#endif
