/* Loads what the paths on a command line name. */
#ifndef PLAN_PATHS_H
#define PLAN_PATHS_H

#include "plan/settings.h"

struct suites {
    struct suite *items;
    size_t count, capacity;
};

/* One suite for each suite file or folder, and one for all the source files together. */
bool paths_load(struct arena *arena, const struct settings *settings, struct suites *suites,
                struct error *error);

#endif
