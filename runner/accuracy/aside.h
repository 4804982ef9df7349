/* One cell's accuracy in a sentence, for a command whose business is something else. */
#ifndef ACCURACY_ASIDE_H
#define ACCURACY_ASIDE_H

#include "run/prepare.h"

/* Whether the wide build is made. */
enum aside_effort {
    ASIDE_IF_CACHED,
    ASIDE_IF_QUICK,
    ASIDE_AT_ANY_COST
};

/* Runs the cell and strict again, for their values. NULL where that would take more than the
 * effort, or where nothing is learnt. It lives in the experiment's arena. */
const char *accuracy_aside(struct testbed *testbed, const struct prepared_test *prepared,
                           const struct prepared_cell *cell, enum aside_effort effort);

#endif
