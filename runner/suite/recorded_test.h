/* A test that is one executable of a recording. */
#ifndef SUITE_RECORDED_TEST_H
#define SUITE_RECORDED_TEST_H

#include "suite/recording.h"

struct recorded_test {
    const struct recording *recording;
    const struct recorded_step *executable;
    struct recorded_steps steps; /* each after its inputs; the compiles are the test's sources */
    unsigned languages;          /* bit `1 << language` for each that a step is in */
    struct words prebuilt;
    const char *companion; /* a library that it may dlopen, or an executable that it may start */
};

/* Gives the test its `recorded` and its sources. A path in `name` starts at the test's folder. */
bool recorded_test_attach(struct arena *arena, const struct recording *recording, const char *name,
                          struct test *test, struct error *error);

/* Adds a test for each name to the suite of the command line. With no name, the recording must
 * have just one executable. */
bool recorded_tests_add(struct arena *arena, const char *path, struct words names,
                        struct suite *suite, struct error *error);

#endif
