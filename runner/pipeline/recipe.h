/* How a station puts a test's flags together. */
#ifndef PIPELINE_RECIPE_H
#define PIPELINE_RECIPE_H

#include "pipeline/pipeline.h"

/* Bit `1 << language` for each that its sources are in. */
unsigned test_languages(const struct test *test);

/* The language whose compiler links a test. */
enum language test_link_language(const struct test *test);

/* What a test adds to each of its compiles. */
struct words recipe_test_flags(const struct station *station, struct arena *arena,
                               const struct test *test, enum language language);

/* A probe of a whole program that is built as a test with these flags would be. */
struct probe recipe_probe(const struct station *station, struct arena *arena,
                          enum language language, struct words test_flags,
                          struct words variant_flags);

#endif
