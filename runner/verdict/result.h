/* The verdict on one cell, with its figures: one entry of a result file's "tests". */
#ifndef VERDICT_RESULT_H
#define VERDICT_RESULT_H

#include "base/hash.h"

#include <fpcmp_value.h>

/* lit's codes. A zeroed result is no pass. */
enum code {
    CODE_UNRESOLVED,
    CODE_PASS,
    CODE_XFAIL,
    CODE_UNSUPPORTED,
    CODE_SKIPPED, /* after Ctrl-C or --max-failures */
    CODE_FAIL,
    CODE_XPASS,
    CODE_TIMEOUT,
    CODE_COUNT
};

struct metrics {
    double compile_time;      /* 0 where it was not built */
    ARRAY(double) exec_times; /* one for each repeat; "exec_time" is their median */
    bool was_compared;        /* the next four are set */
    uint64_t compared, differing, failing;
    double max_error[FPCMP_MEASURES]; /* may be infinite */
    int printed_digits;               /* 0 where there are none */
};

struct result {
    const char *name; /* SUITE :: TARGET/TEST/VARIANT */
    const char *suite, *target, *test, *variant;
    enum code code;
    const char *reason; /* NULL for a plain pass */
    const char *output; /* for a person; any bytes; never NULL */
    struct words warnings;
    double elapsed;
    struct words sources, flags;
    struct digest sha256;
    const char *same_code_as; /* a variant, or NULL */
    bool ineffective;         /* "effective": false */
    struct metrics metrics;
};

const char *code_name(enum code code);
bool code_is_failure(enum code code);

#endif
