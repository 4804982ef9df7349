/* The flags that name response files and dependency files. */
#ifndef TOOLCHAIN_FLAG_FILES_H
#define TOOLCHAIN_FLAG_FILES_H

#include "base/words.h"

struct response_limits {
    const char *prefix; /* "@", or "@/" to leave out relative paths */
    int deepest;
    size_t largest; /* in bytes */
};

/* With the words of each response file that can be read in place of its @PATH. */
struct words flag_files_expand_within(struct arena *arena, struct words flags,
                                      struct response_limits limits);

/* The same for a test's flags, whose paths are absolute. */
struct words flag_files_expand(struct arena *arena, struct words flags);

/* Without the user's own requests for a dependency file, which would replace the cache's with one
 * that lists less, and write in the user's folders. */
struct words flag_files_drop_depfile(struct arena *arena, struct words flags);

/* Without forced headers that are precompiled, and so fit only the user's dialect and level. */
struct words flag_files_drop_precompiled(struct arena *arena, struct words words);

#endif
