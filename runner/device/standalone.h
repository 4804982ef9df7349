/* Runs small whole programs that answer through harness/answer.h, on any kind of device. */
#ifndef DEVICE_STANDALONE_H
#define DEVICE_STANDALONE_H

#include "base/table.h"
#include "device/site.h"

struct standalone {
    struct recipe recipe; /* one of its units defines main() */

    /* The outcome: name to text, only if it reached its end marker. Numbers are in hex. */
    struct table answers;
    const char *failure; /* otherwise why not */
    bool build_failed;
};

/* Builds them in parallel, and runs them in one call to the device. */
void standalone_run(struct site *site, struct arena *arena, struct standalone *programs,
                    size_t count);

#endif
