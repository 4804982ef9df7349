/* Feeds fpcmp from memory, in reads of a chosen size. */
#ifndef TESTS_FPCMP_MEMORY_INPUT_H
#define TESTS_FPCMP_MEMORY_INPUT_H

#include "fpcmp.h"

#include <errno.h>
#include <string.h>

struct memory {
    const char *bytes;
    size_t size;
    size_t chunk; /* the most that one read gives; 0 is no limit */
    int error;    /* if not 0, the errno that comes in place of the end */
};

static inline struct memory memory_of(const char *text)
{
    return (struct memory){.bytes = text, .size = strlen(text)};
}

static inline ptrdiff_t memory_read(void *context, void *buffer, size_t size)
{
    struct memory *memory = context;
    if (memory->size == 0) {
        errno = memory->error;
        return memory->error ? -1 : 0;
    }
    size = size < memory->size ? size : memory->size;
    size = memory->chunk && memory->chunk < size ? memory->chunk : size;
    memcpy(buffer, memory->bytes, size);
    memory->bytes += size;
    memory->size -= size;
    return (ptrdiff_t)size;
}

static inline enum fpcmp_status memory_compare(struct memory actual, struct memory reference,
                                               const struct fpcmp_options *options,
                                               struct fpcmp_result *result)
{
    struct fpcmp_input left = {.name = "actual", .read = memory_read, .context = &actual};
    struct fpcmp_input right = {.name = "reference", .read = memory_read, .context = &reference};
    return fpcmp_compare(&left, &right, options, result);
}

static inline enum fpcmp_status memory_compare_text(const char *actual, const char *reference,
                                                    const struct fpcmp_options *options,
                                                    struct fpcmp_result *result)
{
    return memory_compare(memory_of(actual), memory_of(reference), options, result);
}

#endif
