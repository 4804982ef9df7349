/* The library functions that a test calls, and whose last bit no standard fixes. */
#ifndef EXPLAIN_LIBRARY_H
#define EXPLAIN_LIBRARY_H

#include "explain/inquiry.h"

/* Every name that a setting's code refers to; `setting` may be NULL, for strict. */
struct words library_references(struct inquiry *inquiry, const struct setting *setting);

/* Those of `names` that come under `use`. */
struct words library_select(struct arena *arena, struct words names, enum platform_use use);

#endif
