/* Turns float and double into a wider type, in the user's part of a preprocessed source. */
#ifndef ACCURACY_REWRITE_H
#define ACCURACY_REWRITE_H

#include "accuracy/functions.h"
#include "accuracy/library.h"
#include "accuracy/preprocessed.h"

/* A function that the wide build must not enter. If it does, it prints this and aborts. */
struct barred_function {
    const struct function *function;
    const char *message;
};

struct rewriting {
    struct preprocessed source; /* it began with harness/wide/wide.h */
    struct library_names library;
    const char *wide_type;
    bool is_cxx;
    ARRAY(struct barred_function) barred;
};

/* Each literal keeps the value that it has in strict. */
const char *rewrite_wide(struct arena *arena, const struct rewriting *rewriting);

#endif
