/* One target, opened for a hunt: its types, and what each variant is held to. */
#ifndef HUNT_GROUND_H
#define HUNT_GROUND_H

#include "hunt/legal.h"
#include "run/pipeline.h"

struct hunted_variant {
    const struct variant *variant;
    struct probe build; /* its compilers and flags */
    struct rules rules;
    uint64_t tried, checked; /* routines, so far */
};

/* It must not move, since its rules point into it. */
struct ground {
    const char *name;
    struct testbed *testbed;
    struct formats formats;
    ARRAY(struct hunted_variant) variants; /* strict first */
    size_t memory;                         /* bytes for one routine's arrays */
    size_t routines_per_file;
    bool is_emulated; /* or may be */

    struct builder builder; /* the testbed's, until ground_use_cache() */
    struct executor executor;
};

/* Adds to `notes` what it must leave out. Close it after a success only. */
bool ground_open(struct pipeline *pipeline, const struct target_plan *plan, struct ground *ground,
                 struct words *notes, struct error *error);
void ground_close(struct ground *ground);

void ground_use_cache(struct ground *ground, struct workspace *workspace, struct cache *cache);

/* After an interrupt, a fatal error or the loss of the device, outcomes mean nothing. */
bool ground_stopped(const struct ground *ground);

/* One of the hunt's own sources, built strictly whatever the variant. */
struct unit ground_support_unit(const struct ground *ground, struct arena *arena,
                                const char *source);

/* The first of the suite's known bugs that holds for this variant and has this pattern, or NULL. */
const struct known_bug *ground_find_known(const struct ground *ground,
                                          const struct hunted_variant *hunted, const char *pattern);
bool ground_expects(const struct ground *ground, const struct hunted_variant *hunted,
                    const struct known_bug *bug);

#endif
