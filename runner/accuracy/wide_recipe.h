/* How a test is built in a wider type: by rewriting its sources, or as its `wide` key says. */
#ifndef ACCURACY_WIDE_RECIPE_H
#define ACCURACY_WIDE_RECIPE_H

#include "testbed/testbed.h"

enum width {
    WIDTH_LONG_DOUBLE,
    WIDTH_QUADRUPLE,    /* far slower, where long double is x87's */
    WIDTH_ONLY_DOUBLES, /* Fortran's: single precision is kept, and with it the value of `0.1` */
    WIDTHS
};

struct wide_recipe {
    struct recipe recipe;
    const char *refusal;  /* why there is none */
    struct words hazards; /* a refusal for each function that the build must not enter */
    bool has_float;       /* its C computes in single precision somewhere, or may */
};

/* Whether the test has a build of that width that differs from the first. */
bool wide_recipe_has_width(const struct test *test, enum width width);

/* The type of its binary values, where they are wider than double. */
enum fpcmp_type wide_recipe_type(const struct test *test, enum width width);

/* Strict's recipe on `host`, which builds for this machine. `extra_flags` are added to each
 * compile. */
struct recipe wide_recipe_strict(const struct testbed *host, struct arena *arena,
                                 const struct test *test, struct words extra_flags);

/* The same, with the flags of the test's `wide` key. */
struct recipe wide_recipe_plain(const struct testbed *host, struct arena *arena,
                                const struct test *test, struct words extra_flags);

/* Widens that. Its units are changed in place. */
struct wide_recipe wide_recipe_make(struct testbed *host, struct arena *arena,
                                    const struct test *test, struct recipe plain, enum width width);

#endif
