/*
 * A suite, once loaded: tests, variants, compiler families and targets, as plain data. Paths are
 * absolute, defaults are applied and the built-in tables are merged in. Later stages only read it.
 */
#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H

#include "base/words.h"

#include <fpcmp.h>

enum language {
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_FORTRAN,
    LANGUAGE_CUDA,
    LANGUAGE_COUNT /* also "no source language" */
};

enum problem_size {
    SIZE_TINY,
    SIZE_SMALL,
    SIZE_LARGE,
    SIZE_COUNT
};

/* Where a thing was written. `file` is NULL for what came from the command line. */
struct origin {
    const char *file;
    int line;
    bool built_in;
};

/* What `norm` divides by: the largest strict magnitude in the output, or in the value's field. */
enum norm_scale {
    SCALE_NOT_GIVEN, /* which means the output */
    SCALE_OUTPUT,
    SCALE_FIELD
};

/* An entry of a program's `fields`. With no `output` it serves them all. */
struct field_rule {
    const char *output;
    struct fpcmp_field_rule rule;
};

/* Each bound is valid decimal text, or NULL. The rest bears only on programs. */
struct tolerance {
    const char *bound[FPCMP_MEASURES];
    enum norm_scale scale;
    ARRAY(struct field_rule) fields;
    bool ignore_whitespace;
};

/* A tolerance for one variant, one output, both, or (with both NULL) the whole test. */
struct tolerance_rule {
    const char *variant, *output;
    struct tolerance tolerance;
    struct origin origin;
    bool keeps_bounds; /* it gives only a scale or fields, so a wider rule's bounds stand */
};

enum test_kind {
    TEST_KERNEL,
    TEST_PROGRAM
};

/* What decides whether a program passes: `check: output|exit-status`. */
enum check {
    CHECK_OUTPUT,
    CHECK_EXIT_STATUS /* it checks itself, and nothing is compared */
};

enum {
    LONGEST_TIMEOUT = 10000000, /* seconds */
    EXIT_NONZERO = 256          /* as a test's `exit_status`: any but 0 */
};

/* What a test's bits rightly depend on: bit `1 << use` of `uses`. */
enum platform_use {
    USE_LIBM,
    USE_COMPLEX,
    USE_FORTRAN_RUNTIME,
    USE_LONG_DOUBLE,
    USE_FLOAT16,
    USE_COUNT
};

/* A file or folder that a program reads, and its relative path in the program's own folder. */
struct data_file {
    const char *path, *name;
};

/* Flags for one of a test's sources. They follow the test's own. */
struct file_flags {
    const char *source;
    struct words cflags;
};

/* What a program writes, and how to read it. */
struct output {
    const char *name; /* "stdout", "stderr" or a relative file name */
    enum fpcmp_format format;
    enum fpcmp_type type; /* a raw array's elements, or a text's `precision` */
    struct words filter;  /* a command whose standard output is compared instead; or empty */
};

/* `watch`: the values that `fprepro accuracy` measures in place of a program's outputs. */
struct watch {
    const char *function;      /* NULL where none is given */
    const char *value, *count; /* expressions of its parameters; with a count, the value points */
};

/* `wide`: what a test adds to strict's flags to get a wider type, for `fprepro accuracy`. */
struct wide_build {
    bool is_given;
    bool rewrites; /* its sources are widened too, whatever hazards they seem to have */
    struct words cflags, ldflags;
    struct watch watch;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): grouped by meaning */
struct test {
    const char *name;
    struct origin origin;
    enum test_kind kind;
    const char *folder; /* relative paths in its flags start here */
    struct words sources, cflags, ldflags;
    ARRAY(struct file_flags) file_flags;
    ARRAY(struct tolerance_rule) tolerances;
    double timeout;                                /* seconds per cell; 0 where not given */
    struct words xfail, requirements, unsupported; /* valid boolean expressions */
    struct words variants; /* the pin, with `exact` and `tolerance` expanded; empty for none */
    struct words named_variants; /* those that the pin names one by one: they need no request */
    unsigned uses;
    int openmp_threads;    /* 0: no OpenMP */
    bool nondeterministic; /* `deterministic: false` */
    bool no_reference;     /* `reference: none`, or a source file given on the command line */
    struct wide_build wide;
    struct test *sizes[SIZE_COUNT]; /* the whole test as `sizes` changes it, or NULL */

    /* Programs only. */
    const struct recorded_test *recorded; /* how a project built it, or NULL */
    enum check check;
    struct words launcher;          /* the command that starts it, perhaps with {exe}; or empty */
    struct words args, environment; /* NAME=VALUE */
    const char *stdin_path;
    ARRAY(struct data_file) data;
    int exit_status;
    ARRAY(struct output) outputs; /* never empty */
    bool ignore_whitespace;
    const char *ignore;           /* one valid POSIX extended regex, or NULL */
    const char *reference_output; /* before LLVM's suffix rules, or NULL */
};

enum expectation {
    EXPECT_EXACT,
    EXPECT_TOLERANCE
};

enum injected_pragma {
    PRAGMA_NONE,
    PRAGMA_OFF,
    PRAGMA_ON
};

struct variant {
    const char *name;
    struct origin origin;
    struct words flags;
    struct words requirements; /* valid boolean expressions */
    enum expectation expect;
    enum injected_pragma pragma; /* `pragma: on|off` */
    bool unroll;                 /* turns FPK_UNROLL on */
    bool contracts;              /* it exists to test contraction, so fusing nothing is idle */
    bool on_request;
    bool keeps_recorded; /* it replays a recorded test unchanged, and no other test has it */
};

/* A family's own flags for a variant, or why it cannot build it. */
struct family_variant {
    const char *name;
    struct origin origin;
    struct words flags;
    const char *unsupported;
};

/* Whose command line a compiler has: `driver: gcc|clang|flang|nvcc|other`. */
enum driver {
    DRIVER_OTHER,
    DRIVER_GCC,
    DRIVER_CLANG,
    DRIVER_FLANG,
    DRIVER_NVCC
};

/* What a family promises for `#pragma STDC FP_CONTRACT`: `pragma: honoured|ignored|none`. */
enum pragma_support {
    PRAGMA_HONOURED,
    PRAGMA_IGNORED,
    PRAGMA_ABSENT
};

/* `like: NAME` starts a family as a copy of another. A known name changes only the keys given. */
struct family {
    const char *name;
    struct origin origin;
    unsigned languages;        /* bit `1 << language` */
    const char *macro;         /* a compiler that defines this is of the family */
    struct words unless;       /* ...unless it defines one of these */
    const char *version_macro; /* `version`: holds the major version */
    long version_divisor;      /* ...once divided by this; 1 by default */
    enum driver driver;
    enum pragma_support pragma;
    ARRAY(struct family_variant) variants;
    const char *unroll_pragma; /* "GCC unroll", or NULL */
    struct words openmp, fma;  /* flags that turn on OpenMP, and x86-64's FMA instructions */
    struct words isolate;      /* compile flags that let a C++ kernel's symbols be made local */
    struct words no_main;      /* link flags that leave out the main() of Fortran's run time */
    struct words finish_lto;   /* link flags that turn LTO objects into one ordinary object */
    bool never_run;            /* written from its manual */
};

enum device_kind {
    DEVICE_LOCAL,
    DEVICE_UNDER,
    DEVICE_SSH,
    DEVICE_COMMAND,
    DEVICE_SERIAL,
    DEVICE_KINDS
};

struct device_description {
    enum device_kind kind;
    struct words command; /* `under`; `command` or `flash`, with {exe}; or ssh's `client` */
    const char *address;  /* ssh's host, or the serial port */
    long baud;            /* 0 where not given */
    long jobs;            /* at once; 0 where not given */
};

/* A microcontroller: `board: {flash: 256K, ram: 16K, ...}`. The last four may be absent. */
struct microcontroller {
    uint64_t flash, ram, flash_origin, ram_origin;
    uint64_t stack;
    const char *linker_script;
    struct words startup;  /* source files */
    const char *send_byte; /* a source file */
};

/* Under a target's `families`: what changes when its compiler is of that family. */
struct target_family {
    const char *name;
    struct words cflags; /* replace the target's in compiles, and in links unless `link` is given */
    struct words ldflags; /* added */
    struct words link;    /* another compiler that links, with the target's own flags */
};

/* Under a target's `packages`: the Debian package that has a tool or a file. */
struct package {
    const char *provides, *name;
};

struct target {
    const char *name;
    struct origin origin;
    const char *folder; /* relative paths in its flags and commands start here */
    struct words compilers[LANGUAGE_COUNT]; /* cc, cxx, fc, nvcc; empty where not given */
    struct words cflags, ldflags;
    struct words harness_cflags; /* for fprepro's own code, after all its other flags */
    ARRAY(struct target_family) families;
    struct device_description device;
    const struct microcontroller
        *microcontroller; /* NULL where the device has an operating system */
    ARRAY(struct package) packages;
};

/* A documented fault, which `fprepro hunt` counts and does not fail for. */
struct known_bug {
    const char *name;
    struct words where;    /* valid boolean expressions, of which one must hold */
    struct words patterns; /* shell patterns, of which one must match the finding's */
    const char *blame;     /* "compiler", "emulator", "library" or NULL */
};

struct suite {
    const char *name;
    const char *path;       /* NULL for source files given on the command line */
    const char *references; /* a folder; NULL likewise */
    ARRAY(struct test) tests;
    ARRAY(struct variant) variants; /* `strict` first, then the built-in ones, then the suite's */
    ARRAY(struct family)
    families; /* in the order in which to try them: the suite's new ones first */
    ARRAY(struct target) targets;
    ARRAY(struct known_bug) known_bugs;
    struct words notes; /* what is allowed, but looks like a slip */
};

/* Loads the built-in tables and then, unless `path` is NULL, a suite file. */
bool suite_load(struct arena *arena, const char *path, struct suite *suite, struct error *error);

/* Makes each source file a test, with the sources in `with` added. With none, the suite holds just
 * the built-in tables. */
bool suite_from_sources(struct arena *arena, struct words sources, struct words with,
                        struct suite *suite, struct error *error);

/* NULL where there is none. */
const struct variant *suite_find_variant(const struct suite *suite, const char *name);
const struct target *suite_find_target(const struct suite *suite, const char *name);

/*
 * The flags with which a family builds a variant. The suite's family entry wins, then the suite's
 * variant, then the built-in family entry, then the built-in variant. `origin` is the winner's.
 */
struct family_variant family_variant_of(const struct family *family, const struct variant *variant);

/* The most specific rule gives the bounds and the scale: variant and output, then output, then
 * variant, then the test's. `output` may be NULL. The fields are left to test_add_fields(). */
struct tolerance test_tolerance(const struct test *test, const char *variant, const char *output);

/* Adds the field rules that serve an output, from the most specific rule to the least. */
void test_add_fields(struct arena *arena, const struct test *test, const char *variant,
                     const char *output, struct tolerance *tolerance);

/* Whether it has a bound of its own. */
bool tolerance_is_set(const struct tolerance *tolerance);

/* An output's filter, as it is run in the program's folder. */
struct words output_filter_command(struct arena *arena, const struct output *output);

struct words test_output_names(struct arena *arena, const struct test *test);

/* The test as it is built and run at a size. Where it has no entry for tiny, small's serves. */
const struct test *test_at_size(const struct test *test, enum problem_size size);

/* What only this one of the test's sources is compiled with. */
struct words test_file_flags(const struct test *test, const char *source);

/* NULL for a name that can be a reference's, or else a phrase that says why not. */
const char *test_check_name(const char *name);

/* By the file's extension. Objects, archives and unknown files give LANGUAGE_COUNT. */
enum language language_of(const char *path);
const char *language_name(enum language language); /* "C", "C++", "Fortran", "CUDA" */
const char *size_name(enum problem_size size);
const char *check_name(enum check check);
const char *use_name(enum platform_use use);

/* "FILE:LINE", or "the command line". */
const char *origin_describe(struct arena *arena, struct origin origin);

#endif
