/* A target's compilers, known by their macros and never by their names. */
#ifndef TOOLCHAIN_TOOLCHAIN_H
#define TOOLCHAIN_TOOLCHAIN_H

#include "base/workspace.h"
#include "suite/suite.h"

struct compiler {
    enum language language;
    struct words command; /* its first word is an absolute path */
    const char *missing;  /* why it cannot be used, in which case nothing below is set */
    const struct family *family;
    long major;
    const char *version;  /* the first line of --version */
    const char *build;    /* "release", "assertions" or "debug" */
    struct words cflags;  /* the target's and --cflags, for this family */
    struct words ldflags; /* the target's and --ldflags */
};

struct toolchain {
    const struct target *target; /* with the command line applied */
    struct compiler compilers[LANGUAGE_COUNT];
    const struct compiler *linker; /* where the target links with another compiler, else NULL */

    /* From the C compiler. */
    struct words strict_flags; /* its family's, for `strict` */
    const char *architecture;  /* x86_64, i386, aarch64, arm, riscv64, riscv32, s390x, ppc64le... */
    const char *system;        /* "linux", "bare-metal" or "other" */
    bool big_endian;
    bool has_x86_fma;      /* under the target's flags alone */
    struct words features; /* for boolean expressions: the above, soft-double, thumb1, x87 */
};

/*
 * Identifies the C compiler, and those of the other `languages` (bit `1 << language`). It is an
 * error if the C compiler is missing, or if a compiler that the user named is broken or unknown.
 */
bool toolchain_open(struct workspace *workspace, const struct suite *suite,
                    const struct target *target, unsigned languages, struct toolchain *toolchain,
                    struct error *error);

/* Its family and major version: "gcc-12". */
const char *compiler_label(struct arena *arena, const struct compiler *compiler);

/* The compiler that links C. */
const struct compiler *toolchain_linker(const struct toolchain *toolchain);

/* "; install the Debian package NAME" where the target knows who provides the tool, else "". */
const char *toolchain_package_hint(struct arena *arena, const struct target *target,
                                   const char *tool);

/* A line that names all the target's packages, for when a header or a library may be missing. */
const char *toolchain_all_packages_hint(struct arena *arena, const struct target *target);

#endif
