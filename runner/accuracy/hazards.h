/*
 * Finds what makes a source mean something else in a wider type. These find the usual ones and
 * their lines. What they miss is left to the checks on the wide build's result.
 */
#ifndef ACCURACY_HAZARDS_H
#define ACCURACY_HAZARDS_H

#include "accuracy/library.h"

struct hazard {
    const struct token *token;
    const char *description; /* "FILE:LINE has a union of ..." */
};

struct hazards {
    struct hazard *items;
    size_t count, capacity;
};

struct hazards hazards_in_c(struct arena *arena, struct tokens tokens,
                            const struct library_names *library);

/* The first one's description, or NULL. */
const char *hazards_in_fortran(struct arena *arena, const char *path, const char *text,
                               bool is_quadruple);

#endif
