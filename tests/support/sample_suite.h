/* A tiny suite whose verdicts a test chooses. */
#ifndef SUPPORT_SAMPLE_SUITE_H
#define SUPPORT_SAMPLE_SUITE_H

#include "support/sandbox.h"

/*
 * Writes fprepro.yaml, for a suite named `demo`, and sample.c. `tests` is the YAML under `tests:`.
 * By default a test has no reference, and the variants strict and O1. The kernel passes, unless it
 * is built with -DDRIFT (O1 fails) or -DHANG (it creates the file `hanging`, and never ends).
 */
void sample_suite_write(struct sandbox *sandbox, const char *tests);

#endif
