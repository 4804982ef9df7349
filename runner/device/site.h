/* A target at work: its builder, its device, and what the probes found there. */
#ifndef DEVICE_SITE_H
#define DEVICE_SITE_H

#include "device/device.h"

/* What the device and its libraries are like, whatever the flags. */
struct platform {
    const char *cpu, *libc; /* for people: "AMD EPYC 9B14", "glibc 2.36" */
    bool has_fma;           /* on x86-64: the CPU has the instructions */
    bool has_rounding_modes;
    bool has_gpu;
    struct words features; /* for boolean expressions: glibc, picolibc, fma, fenv, gpu */
    /* A short hash of each library's answers; NULL where it was not or could not be asked. */
    const char *answers[USE_COUNT];
};

struct site {
    struct workspace *workspace;
    struct toolchain toolchain;
    struct builder builder;
    struct device device;
    struct platform platform;
    enum problem_size size;
};

#endif
