/* A folder for the fuzzers of parsers that read files. */
#ifndef FUZZ_SCRATCH_H
#define FUZZ_SCRATCH_H

#include "base/file.h"
#include "base/path.h"

#include <stdint.h>
#include <stdlib.h>

/* Writes a file into a folder beside the fuzzer, and returns its path. */
static inline const char *scratch_write(struct arena *arena, const char *name, const void *bytes,
                                        size_t length)
{
    struct error error;
    const char *folder = text_format(arena, "%s.scratch", path_of_self(arena));
    const char *path = path_join(arena, folder, name);
    if (!file_make_folder(folder, &error) || !file_write(path, bytes, length, &error))
        abort();
    return path;
}

#endif
