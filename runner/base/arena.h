/*
 * Memory that is freed all at once. Whatever a function returns lives in the arena it was given.
 * A zeroed struct is an empty arena. Running out of memory ends the program.
 */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

struct arena {
    struct arena_block *newest;
};

/* Returns zeroed memory, aligned for any type. */
void *arena_allocate(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void arena_free(struct arena *arena);

/* Returns `items`, or a larger copy of them, with room for `wanted` items. */
void *arena_reserve(struct arena *arena, void *items, size_t *capacity, size_t wanted,
                    size_t item_size) __attribute__((returns_nonnull));

#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define ARENA_NEW_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

/* A growing array. Growth moves the items, so keep no pointer to one until the array is complete.
 */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* Appends an item and returns its address. */
#define ARRAY_ADD(arena, array)                                                                    \
    ((array).items = arena_reserve(arena, (void *)(array).items, &(array).capacity,                \
                                   (array).count + 1, sizeof *(array).items),                      \
     &(array).items[(array).count++])

#define ARRAY_PUSH(arena, array, value)                                                            \
    do {                                                                                           \
        __typeof__(*(array).items) pushed_ = (value);                                              \
        *ARRAY_ADD(arena, array) = pushed_;                                                        \
    } while (0)

/* Declares `item`, a pointer to each item in turn. */
#define ARRAY_EACH(item, array)                                                                    \
    for (__typeof__ (&*(array).items)(item) = (array).items;                                       \
         (item) && (item) < (array).items + (array).count; (item)++)

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

#endif
