/* A hash table from strings to pointers. A zeroed struct is empty. Keys are copied. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/arena.h"

struct table {
    struct table_entry *entries;
    size_t count, capacity;
};

/* NULL where the key is absent. */
void *table_get(const struct table *table, const char *key);
void table_put(struct arena *arena, struct table *table, const char *key, const void *value);

#endif
