/* The regular expressions that users write, under `ignore` and in boolean expressions. */
#ifndef SUITE_PATTERN_H
#define SUITE_PATTERN_H

#include "base/text.h"

/*
 * Returns a valid POSIX extended regex, or NULL. `\d`, `\D` and `\t`, which regcomp() would read as
 * letters, are spelt out. What could cost regcomp() unbounded time or memory is refused.
 */
const char *pattern_prepare(struct arena *arena, const char *written, struct error *error);

/* Whether a prepared pattern matches anywhere in the text. */
bool pattern_matches(const char *pattern, const char *text);

#endif
