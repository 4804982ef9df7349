/*
 * A test's wide result, with the evidence for believing it.
 *
 * The wide build also runs rounding up and rounding down, which shows its own error. If that is
 * too large beside strict's, a still wider build replaces it. And strict must lie within reach of
 * the result, as strict's own runs in those modes measure it.
 */
#ifndef ACCURACY_YARDSTICK_H
#define ACCURACY_YARDSTICK_H

#include "accuracy/distance.h"
#include "testbed/testbed.h"

struct yardstick {
    const char *doubt;  /* why it is not believed; or NULL */
    bool has_no_digits; /* then: the test is chaotic, and neither build has any */

    struct values wide;
    struct distance strict; /* from the wide result */
};

/* One for each experiment, whose baseline is strict on `served`, and has finished and captured its
 * outputs. Kernels share their links. Each lives in its experiment's arena. */
void yardsticks_make(struct testbed *served, const struct experiment **experiments, size_t count,
                     struct yardstick *yardsticks);

/* Of a trial that has captured its outputs. A field's last digit is the finest that either shows,
 * since %g drops zeros. */
struct distance yardstick_measure(const struct yardstick *yardstick,
                                  const struct experiment *experiment, const struct trial *trial);

#endif
