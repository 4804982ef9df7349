/* What the bundled suite must hold, read from its files without running anything. */
#include "base/file.h"
#include "suite/reference.h"
#include "support/expect.h"

#include <string.h>

struct bundle {
    struct arena arena;
    struct suite suite;
};

static int load(void **state)
{
    struct bundle *bundle = test_calloc(1, sizeof *bundle);
    struct error error;

    *state = bundle;
    if (suite_load(&bundle->arena, SOURCE_DIR "/kernels/fprepro.yaml", &bundle->suite, &error))
        return 0;
    print_error("%s\n", error.message);
    return -1;
}

static int unload(void **state)
{
    struct bundle *bundle = *state;

    arena_free(&bundle->arena);
    test_free(bundle);
    return 0;
}

static const char *contents(struct arena *arena, const char *path)
{
    struct text text = {.arena = arena};
    struct error error;

    assert_true(file_read(path, (size_t)1 << 20, &text, &error));
    return text_string(&text);
}

static void every_kind_of_test_is_there(void **state)
{
    struct bundle *bundle = *state;
    size_t by_language[LANGUAGE_COUNT + 1] = {0}, portable = 0, in_double = 0, threaded = 0;

    ARRAY_EACH (test, bundle->suite.tests) {
        enum language language = language_of(test->sources.items[0]);
        by_language[language]++;
        threaded += test->openmp_threads > 0;
        if (language == LANGUAGE_C && test->kind == TEST_KERNEL && !test->uses &&
            !test->openmp_threads && test->requirements.count == 0) {
            portable++;
            in_double += !!strstr(contents(&bundle->arena, test->sources.items[0]), "output_f64");
        }
    }
    assert_true(bundle->suite.tests.count >= 72);
    assert_true(by_language[LANGUAGE_CXX] >= 4);
    assert_true(by_language[LANGUAGE_FORTRAN] >= 4);
    assert_true(by_language[LANGUAGE_CUDA] >= 2);
    assert_true(threaded >= 2);
    assert_true(in_double >= 30);
    /* What a microcontroller can run. */
    assert_true(portable * 100 >= bundle->suite.tests.count * 70);
}

static void every_test_has_a_reference_at_every_size(void **state)
{
    struct bundle *bundle = *state;
    size_t files = 0;

    ARRAY_EACH (test, bundle->suite.tests) {
        struct reference reference = {0};
        struct error error;
        unsigned sizes = 0;

        if (test->no_reference || test->nondeterministic)
            continue;
        assert_true(reference_load(&bundle->arena, &bundle->suite, test, &reference, &error));
        ARRAY_EACH (entry, reference.entries)
            sizes |= 1u << entry->size;
        if (sizes != (1u << SIZE_COUNT) - 1)
            fail_msg("%s lacks a reference at some size", test->name);
        files++;
    }
    assert_int_equal(file_list(&bundle->arena, bundle->suite.references).count, files);
}

static void every_test_has_a_tolerance_or_a_pin(void **state)
{
    struct bundle *bundle = *state;

    ARRAY_EACH (test, bundle->suite.tests) {
        struct tolerance tolerance = test_tolerance(test, "ofast", NULL);
        if (!tolerance_is_set(&tolerance) && test->variants.count == 0)
            fail_msg("%s has neither a tolerance nor a pin", test->name);
    }
}

static void every_bound_pin_and_xfail_gives_its_reason(void **state)
{
    static const char *const needs_reason[] = {
        "norm:", "rel:", "abs:", "ulp:", "variants: [", "xfail:"};
    struct bundle *bundle = *state;
    const char *cursor = contents(&bundle->arena, bundle->suite.path), *line, *previous = "";

    for (int number = 1; (line = text_next_line(&bundle->arena, &cursor)); number++) {
        bool explained = strchr(line, '#') || text_starts_with(previous, "#");
        for (size_t i = 0; i < COUNT_OF(needs_reason); i++)
            if (strstr(line, needs_reason[i]) && !explained)
                fail_msg("line %d gives no reason: %s", number, line);
        previous = text_trim(&bundle->arena, line);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_test_is_there),
        cmocka_unit_test(every_test_has_a_reference_at_every_size),
        cmocka_unit_test(every_test_has_a_tolerance_or_a_pin),
        cmocka_unit_test(every_bound_pin_and_xfail_gives_its_reason),
    };
    return cmocka_run_group_tests(tests, load, unload);
}
