/* Tells a kernel from a program by reading its source, without a compiler. */
#ifndef SUITE_SCAN_H
#define SUITE_SCAN_H

#include "base/text.h"

/* What is defined, as opposed to declared, called, or named in a comment or a string. */
struct definitions {
    bool kernel; /* fpk_kernel */
    bool main;
};

/* Adds what the file defines to `found`. */
bool scan_source(const char *path, struct definitions *found, struct error *error);

#endif
