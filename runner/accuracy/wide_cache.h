/* Keeps the outputs of a build's rounded runs in the build cache, for later commands. */
#ifndef ACCURACY_WIDE_CACHE_H
#define ACCURACY_WIDE_CACHE_H

#include "accuracy/wide_runs.h"

struct wide_entry {
    struct digest key;   /* "" where the runs cannot be kept */
    struct words inputs; /* the files that they rest on, which the cache checks */
};

/*
 * `served` is the target's experiment, whose baseline has run. `plain` is the recipe on `host`
 * before any source is rewritten, and `width` tells the builds that are made of it apart.
 */
struct wide_entry wide_cache_entry(struct testbed *host, const struct experiment *served,
                                   const struct recipe *plain, int width);

/* Fills in `has_float` and each rounding's captured outputs, in the workspace's arena. */
bool wide_cache_fetch(struct testbed *host, const struct wide_entry *entry,
                      struct rounded_runs *runs);

/* Moves the outputs into the cache, and gives them their new paths. A run that failed may do
 * better another time, so then nothing is kept. */
void wide_cache_store(struct testbed *host, const struct wide_entry *entry,
                      struct rounded_runs *runs);

#endif
