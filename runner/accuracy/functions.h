/* The functions that the user's code defines. One of an unusual form may be missed. */
#ifndef ACCURACY_FUNCTIONS_H
#define ACCURACY_FUNCTIONS_H

#include "accuracy/tokens.h"

struct function {
    const struct token *name, *opening, *closing; /* the last two are its body's braces */
};

struct functions {
    struct function *items; /* in order, and none within another */
    size_t count, capacity;
};

struct functions functions_find(struct arena *arena, struct tokens tokens);

#endif
