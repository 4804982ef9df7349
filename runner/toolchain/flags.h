/* What the runner knows about compiler flags. */
#ifndef TOOLCHAIN_FLAGS_H
#define TOOLCHAIN_FLAGS_H

#include "base/words.h"
#include "suite/suite.h"

/* Makes the paths in them absolute, from `folder`: each build runs in a folder of its own. */
struct words flags_resolve_paths(struct arena *arena, struct words flags, const char *folder);

/* Whether the next word is this option's value. */
bool flags_takes_value(const char *flag);

/* The values of an option that may be glued to them or not: "-I" finds a in -Ia and in -I a. */
struct words flags_values(struct arena *arena, struct words flags, const char *option);

/* The first that changes results and that no later `-O0 -ffp-contract=off` undoes, or NULL. */
const char *flags_find_spoiler(struct words flags);

/* Whether they say which instructions to use, in which case fprepro adds no -mfma. */
bool flags_choose_cpu(struct words flags);

/* What one language's compiler gets of flags that serve them all: no other language's -std, none of
 * Fortran's usual options elsewhere, and no folder for module files, in which parallel builds would
 * read each other's. */
struct words flags_for_language(struct arena *arena, struct words flags, enum language language);

/* Without macros, include folders and warnings: those that can change what a compiler does to
 * arithmetic. */
struct words flags_for_code(struct arena *arena, struct words flags);

/* Without those that only a compile reads, so that more variants can share one link. */
struct words flags_for_link(struct arena *arena, struct words flags);

/* Those that bring a library or a run time to a link, and cannot change the floating-point mode. */
struct words flags_for_libraries(struct arena *arena, struct words flags);

/* Whether they link anything that was compiled elsewhere, other than the system's usual libraries.
 */
bool flags_link_prebuilt(struct words flags);

#endif
