/* The runs on this machine that yardsticks rest on. Each is made once, however many targets ask,
 * and is then cached. */
#ifndef ACCURACY_WIDE_RUNS_H
#define ACCURACY_WIDE_RUNS_H

#include "accuracy/distance.h"
#include "accuracy/wide_recipe.h"

enum rounding {
    ROUNDING_NEAREST,
    ROUNDING_UP,
    ROUNDING_DOWN,
    ROUNDINGS
};

/* One build, run in each rounding mode. It lives in the workspace's arena. */
struct rounded_runs {
    const char *failure;             /* why there is no result when rounding to nearest */
    bool has_float;                  /* as its wide recipe says */
    struct values values[ROUNDINGS]; /* not whole where that run failed */
};

struct runs_request {
    const struct experiment *experiment; /* the target's, whose baseline has run */
    const struct rounded_runs *runs;     /* the answer */
};

/* Of the wide build. */
void wide_runs_widened(struct testbed *served, enum width width, struct runs_request *requests,
                       size_t count);

/* Of strict as it is. */
void wide_runs_strict(struct testbed *served, struct runs_request *requests, size_t count);

/* Whether an earlier command left the wide result, as far as that can be told with no compile. */
bool wide_runs_are_cached(struct testbed *served, const struct experiment *experiment);

/* Removes the outputs of all a test's runs. They are made again if they are asked for. */
void wide_runs_forget(struct testbed *served, const struct test *test);

#endif
