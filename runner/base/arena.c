#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under ASan each allocation gets a block of its own, so that overruns are seen. */
#ifdef __SANITIZE_ADDRESS__
enum {
    FIRST_BLOCK = 0,
    LATER_BLOCK = 0
};
#else
enum {
    FIRST_BLOCK = 1000, /* most arenas hold a few words, for a moment */
    LATER_BLOCK = 16 * 1024
};
#endif

struct arena_block {
    struct arena_block *older;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
};

void *arena_allocate(struct arena *arena, size_t size)
{
    const size_t alignment = alignof(max_align_t);
    struct arena_block *block = arena->newest;
    size_t start = block ? (block->used + alignment - 1) / alignment * alignment : 0;

    if (!block || start + size > block->size) {
        size_t least = block ? LATER_BLOCK : FIRST_BLOCK, block_size = size > least ? size : least;
        block = calloc(1, sizeof *block + block_size);
        if (!block) {
            fputs("fprepro: out of memory\n", stderr);
            _Exit(2);
        }
        block->older = arena->newest;
        block->size = block_size;
        arena->newest = block;
        start = 0;
    }
    block->used = start + size;
    return block->bytes + start;
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}

void *arena_reserve(struct arena *arena, void *items, size_t *capacity, size_t wanted,
                    size_t item_size)
{
    if (items && wanted <= *capacity)
        return items;
    size_t grown = *capacity * 2 > wanted ? *capacity * 2 : wanted;
    void *copy = arena_allocate(arena, grown * item_size);
    if (items)
        memcpy(copy, items, *capacity * item_size);
    *capacity = grown;
    return copy;
}
