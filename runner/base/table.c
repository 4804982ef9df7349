#include "base/table.h"

#include "base/text.h"

#include <stdint.h>

struct table_entry {
    const char *key;
    const void *value;
};

static struct table_entry *find_slot(const struct table *table, const char *key)
{
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (const char *at = key; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3;
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        struct table_entry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key || text_equal(entry->key, key))
            return entry;
    }
}

void *table_get(const struct table *table, const char *key)
{
    return table->count ? (void *)find_slot(table, key)->value : NULL;
}

void table_put(struct arena *arena, struct table *table, const char *key, const void *value)
{
    if (table->count * 2 >= table->capacity) {
        struct table old = *table;
        table->capacity = old.capacity ? old.capacity * 2 : 16;
        table->entries = ARENA_NEW_ARRAY(arena, struct table_entry, table->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *find_slot(table, old.entries[i].key) = old.entries[i];
    }
    struct table_entry *entry = find_slot(table, key);
    if (!entry->key) {
        entry->key = text_copy(arena, key);
        table->count++;
    }
    entry->value = value;
}
