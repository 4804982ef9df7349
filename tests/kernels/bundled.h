/* Runs of the bundled suite, as rows of a table. Each must be green, with under 3% XFAIL. */
#ifndef KERNELS_BUNDLED_H
#define KERNELS_BUNDLED_H

#include "support/expect.h"

struct bundled_run {
    const char *name;
    const char *options;
    const char *needs[2]; /* programs, without which it is skipped */
    const char *finds[2]; /* cells that must be XFAIL, such as "3mm/ofast" */
    int strict_percent;   /* of the tests, at least this many pass `strict` */
    int moved_percent;    /* of those that run under `ofast`, it moves the bits of this many */
    bool on_host;         /* then the last three are checked only on x86-64 with FMA */
};

/* A CMocka test of one row, which must outlive it. */
struct CMUnitTest bundled_test(const struct bundled_run *run);

bool bundled_host_is_x86_with_fma(struct sandbox *sandbox);

#endif
