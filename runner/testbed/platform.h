/* What a device and its libraries are like, whatever the flags. */
#ifndef TESTBED_PLATFORM_H
#define TESTBED_PLATFORM_H

#include "execute/executor.h"

struct platform {
    const char *cpu, *libc;  /* for people: "AMD EPYC 9B14", "glibc 2.36" */
    const char *vector_bits; /* the length of SVE's vectors, in decimal; NULL without SVE */
    bool has_fma;            /* on x86-64: the CPU has the instructions */
    bool has_rounding_modes;
    bool has_gpu;
    struct words features; /* for boolean expressions: glibc, picolibc, fma, fenv, gpu */
    /* A short hash of each library's answers; NULL where it was not or could not be asked. */
    const char *answers[USE_COUNT];
};

/*
 * Asks the device, with the libraries in `uses` (bit `1 << use`). `strict_flags` are each
 * language's complete flags for strict. It is an error if the C probe cannot be built or run.
 */
bool platform_probe(struct executor *executor, const struct words strict_flags[LANGUAGE_COUNT],
                    unsigned uses, bool as_given, struct platform *platform, struct error *error);

/* One word that names the platform class for a test's `uses`; NULL if it has none. */
const char *platform_class(struct arena *arena, const struct platform *platform, unsigned uses);

#endif
