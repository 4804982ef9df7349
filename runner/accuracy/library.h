/* What the system's headers declare with float or double. A wide build cannot change any of it. */
#ifndef ACCURACY_LIBRARY_H
#define ACCURACY_LIBRARY_H

#include "accuracy/tokens.h"
#include "base/table.h"

/* Each is a set of names. */
struct library_names {
    struct table types;     /* float or double under another name, or made of them */
    struct table takers;    /* functions that take those */
    struct table givers;    /* functions that only return them, such as drand48 */
    struct table overloads; /* functions that take a long double */
    struct table stand_ins; /* each NAME for which harness/wide has fprepro_wide_NAME */
    struct table libm;      /* those of them that are libm's */
};

#define STAND_IN_PREFIX "fprepro_wide_"

struct library_names library_read(struct arena *arena, struct tokens tokens);

/* The NAME of the stand-in for a function, be it NAME, NAMEf or __builtin_NAME; or NULL. */
const char *library_stand_in(struct arena *arena, const struct library_names *library,
                             const char *function);

/* Whether it opens a template of <random> whose numbers depend on the type that it is given. */
bool library_draws(const struct token *name);

#endif
