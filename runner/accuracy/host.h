/* Where the wide builds of a target's tests are made and run: always on this machine. */
#ifndef ACCURACY_HOST_H
#define ACCURACY_HOST_H

#include "testbed/testbed.h"

struct host {
    struct testbed *testbed; /* NULL where it cannot be opened */
    const char *failure;     /* then: why */
};

/* Whether the target's own testbed will do. */
bool host_is_own(const struct testbed *testbed);

/* That one, or else one with this machine's default compilers.
 * That is opened once, and lasts as long as the workspace. */
struct host host_for(struct testbed *served);

/* Whether it has gcc's or clang's command line, which a wide build needs. */
bool host_knows_driver(const struct compiler *compiler);

/* The first error in the log of a failed build, as " (ERROR)"; or "". */
const char *host_first_error(struct arena *arena, const char *log);

/* What a test may need of the target's own flags: macros, include folders and the dialect. */
struct words host_macros(struct arena *arena, const struct testbed *served);

#endif
