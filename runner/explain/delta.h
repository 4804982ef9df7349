/* Delta debugging: the one search, for flags, files, functions, lines, passes and cures. */
#ifndef EXPLAIN_DELTA_H
#define EXPLAIN_DELTA_H

#include "base/arena.h"

#include <stdbool.h>

/* Whether the effect is there with just the `chosen` items. */
typedef bool delta_test(void *context, const bool *chosen);

enum {
    DELTA_MOST_KEPT = 48
};

/* Each of `count` items, all chosen or none. */
bool *delta_uniform(struct arena *arena, size_t count, bool chosen);

/*
 * Both need the effect to be there with every item.
 *
 * delta_minimise() returns a set that has the effect, and loses it without any one of its items.
 * Of several such sets it prefers the one of earlier items. For k of n items it takes about
 * k log n tests. Past DELTA_MOST_KEPT items, it keeps all that it has not ruled out.
 */
bool *delta_minimise(struct arena *arena, size_t count, delta_test *test, void *context);

/* An n for which the first n items have the effect, and the first n - 1 do not; or 0. */
size_t delta_shortest_prefix(struct arena *arena, size_t count, delta_test *test, void *context);

#endif
