/* Any bytes give whole, distinct digests, or an error that names the file. */
#include "scratch.h"
#include "suite/reference.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct arena arena = {0};
    struct reference reference;
    struct error error;
    const char *path = scratch_write(&arena, "test.ref", bytes, length);
    struct suite suite = {.references = path_folder(&arena, path)};
    if (!reference_load(&arena, &suite, &(struct test){.name = "test"}, &reference, &error) &&
        (reference.entries.count || !text_starts_with(error.message, path)))
        abort();
    ARRAY_EACH (entry, reference.entries)
        if (strspn(entry->digest.hex, "0123456789abcdef") != 64 ||
            reference_find(&reference, entry->size, entry->platform_class) != entry)
            abort();
    arena_free(&arena);
    return 0;
}
