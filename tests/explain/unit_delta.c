#include "support/expect.h"

#include "explain/delta.h"

enum {
    ITEMS = 1000
};

/* The effect needs all of `first`, or all of `second`. An item of ITEMS ends a list. */
struct cause {
    size_t first[4], second[4];
    size_t tests;
};

static bool has_all(const size_t *items, const bool *chosen)
{
    for (; *items < ITEMS; items++)
        if (!chosen[*items])
            return false;
    return true;
}

static bool has_cause(void *context, const bool *chosen)
{
    struct cause *cause = context;
    cause->tests++;
    return has_all(cause->first, chosen) || has_all(cause->second, chosen);
}

static size_t count_chosen(const bool *chosen, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += chosen[i];
    return total;
}

static void finds_any_single_item_in_few_tests(void **state)
{
    struct sandbox *sandbox = *state;
    for (size_t item = 0; item < ITEMS; item++) {
        struct cause cause = {{item, ITEMS}, {item, ITEMS}, 0};
        const bool *chosen = delta_minimise(&sandbox->arena, ITEMS, has_cause, &cause);
        assert_true(chosen[item]);
        assert_int_equal(count_chosen(chosen, ITEMS), 1);
        assert_in_range(cause.tests, 1, 12);
        assert_int_equal(delta_shortest_prefix(&sandbox->arena, ITEMS, has_cause, &cause),
                         item + 1);
    }
}

static void finds_a_conjunction_and_prefers_earlier_items(void **state)
{
    struct sandbox *sandbox = *state;
    struct cause cause = {{3, 500, 501, ITEMS}, {900, ITEMS}, 0};
    const bool *chosen = delta_minimise(&sandbox->arena, ITEMS, has_cause, &cause);
    assert_true(has_all(cause.first, chosen));
    assert_int_equal(count_chosen(chosen, ITEMS), 3);
    assert_in_range(cause.tests, 1, 40);
}

static void finds_that_nothing_is_needed(void **state)
{
    struct sandbox *sandbox = *state;
    struct cause cause = {{ITEMS}, {ITEMS}, 0};
    assert_int_equal(count_chosen(delta_minimise(&sandbox->arena, ITEMS, has_cause, &cause), ITEMS),
                     0);
    assert_int_equal(cause.tests, 1);
}

static bool looks_up(void *table, const bool *chosen)
{
    unsigned set = 0;
    for (unsigned i = 0; i < 6; i++)
        set |= (unsigned)chosen[i] << i;
    return *(uint64_t *)table >> set & 1;
}

/* Items mask one another at random here, as flags and lines really can. */
static void leaves_no_idle_item_whatever_the_effect(void **state)
{
    struct sandbox *sandbox = *state;
    uint64_t random = 1;
    for (int round = 0; round < 2000; round++) {
        random = random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        uint64_t table = (random & random >> 7) | UINT64_C(1) << 63;
        bool *chosen = delta_minimise(&sandbox->arena, 6, looks_up, &table);
        assert_true(looks_up(&table, chosen));
        for (size_t i = 0; i < 6; i++) {
            if (!chosen[i])
                continue;
            chosen[i] = false;
            assert_false(looks_up(&table, chosen));
            chosen[i] = true;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(finds_any_single_item_in_few_tests),
        SANDBOX_TEST(finds_a_conjunction_and_prefers_earlier_items),
        SANDBOX_TEST(finds_that_nothing_is_needed),
        SANDBOX_TEST(leaves_no_idle_item_whatever_the_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
