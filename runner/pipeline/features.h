/* Evaluates a test's `xfail`, `requires` and `unsupported` for one cell. */
#ifndef PIPELINE_FEATURES_H
#define PIPELINE_FEATURES_H

#include "pipeline/pipeline.h"

/* The first of `expressions` whose value for this cell is `wanted`, or NULL. */
const char *features_find(const struct station *station, const struct test *test,
                          const struct variant *variant, struct words expressions, bool wanted);

#endif
