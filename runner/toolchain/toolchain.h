/* A target's compilers, known by their macros and never by their names. */
#ifndef TOOLCHAIN_TOOLCHAIN_H
#define TOOLCHAIN_TOOLCHAIN_H

#include "base/workspace.h"
#include "toolchain/compiler.h"

/*
 * Identifies the C compiler, and those of the other `languages` (bit `1 << language`). It is an
 * error if the C compiler is missing, or if a compiler that the user named is broken or unknown.
 */
bool toolchain_open(struct workspace *workspace, const struct suite *suite,
                    const struct target *target, unsigned languages, struct toolchain *toolchain,
                    struct error *error);

/* Its family and major version: "gcc-12". */
const char *compiler_label(struct arena *arena, const struct compiler *compiler);

/* Whether its command starts this file, under any name. */
bool compiler_is_file(const struct compiler *compiler, const char *path);

/* The compiler that links C. */
const struct compiler *toolchain_linker(const struct toolchain *toolchain);

/* "; install the Debian package NAME" where the target knows who provides the tool, else "". */
const char *toolchain_package_hint(struct arena *arena, const struct target *target,
                                   const char *tool);

/* A line that names all the target's packages, for when a header or a library may be missing. */
const char *toolchain_all_packages_hint(struct arena *arena, const struct target *target);

#endif
