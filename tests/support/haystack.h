/* A generated program of many files and functions, of which one is sensitive to reassociation. */
#ifndef SUPPORT_HAYSTACK_H
#define SUPPORT_HAYSTACK_H

#include "support/sandbox.h"

struct haystack {
    const char *suite;           /* its folder in the sandbox */
    const char *file, *function; /* the sensitive one */
};

struct haystack haystack_write(struct sandbox *sandbox, int files, int functions_per_file);

#endif
