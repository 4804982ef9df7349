#include "explain/delta.h"

#include <string.h>

struct search {
    size_t count;
    delta_test *test;
    void *context;
    bool *kept, *chosen;
};

bool *delta_uniform(struct arena *arena, size_t count, bool chosen)
{
    bool *set = ARENA_NEW_ARRAY(arena, bool, count + 1);
    memset(set, chosen, count);
    return set;
}

static bool test_prefix(struct search *search, size_t length)
{
    for (size_t i = 0; i < search->count; i++)
        search->chosen[i] = search->kept[i] || i < length;
    return search->test(search->context, search->chosen);
}

/* The kept items have the effect together with the first `enough`. */
static size_t shorten(struct search *search, size_t enough, bool try_neighbour)
{
    if (enough == 0 || test_prefix(search, 0))
        return 0;
    /* Causes come in runs, and then one test finds the next. */
    if (try_neighbour && enough > 1) {
        if (!test_prefix(search, enough - 1))
            return enough;
        enough--;
    }
    for (size_t too_few = 0; enough - too_few > 1;) {
        size_t middle = too_few + (enough - too_few) / 2;
        if (test_prefix(search, middle))
            enough = middle;
        else
            too_few = middle;
    }
    return enough;
}

static struct search begin(struct arena *arena, size_t count, delta_test *test, void *context)
{
    return (struct search){count, test, context, delta_uniform(arena, count, false),
                           delta_uniform(arena, count, false)};
}

size_t delta_shortest_prefix(struct arena *arena, size_t count, delta_test *test, void *context)
{
    struct search search = begin(arena, count, test, context);
    return shorten(&search, count, false);
}

/* One item can mask another, so what was needed earlier may be idle by now. */
static void drop_idle(struct search *search, size_t kept)
{
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (size_t i = search->count; kept > 1 && i-- > 0;) {
            if (!search->kept[i])
                continue;
            search->kept[i] = false;
            search->kept[i] = !test_prefix(search, 0);
            kept -= !search->kept[i];
            dropped = dropped || !search->kept[i];
        }
    }
}

bool *delta_minimise(struct arena *arena, size_t count, delta_test *test, void *context)
{
    struct search search = begin(arena, count, test, context);
    size_t kept = 0;
    for (size_t enough = count; (enough = shorten(&search, enough, kept > 0)) > 0;) {
        search.kept[--enough] = true;
        if (++kept == DELTA_MOST_KEPT) {
            memset(search.kept, true, enough);
            return search.kept;
        }
    }
    drop_idle(&search, kept);
    return search.kept;
}
