#include "plan/overrides.h"

#include "suite/files.h"

#include <string.h>

static bool override_outputs(struct arena *arena, struct words names, struct test *test,
                             struct error *error)
{
    test->check = CHECK_OUTPUT;
    const struct test before = *test;
    struct words seen = {0};
    memset(&test->outputs, 0, sizeof test->outputs);
    ARRAY_EACH (given, names) {
        const char *name = files_output_name(arena, *given);
        if (!name)
            return error_set(error,
                             "--outputs %s: this is no file inside the program's own folder; give "
                             "a relative path that stays in it",
                             *given);
        struct output output = {.name = name};
        ARRAY_EACH (typed, before.outputs)
            if (text_equal(typed->name, name))
                output = *typed;
        if (!words_contain(seen, name))
            ARRAY_PUSH(arena, test->outputs, output);
        words_add(arena, &seen, name);
    }
    return true;
}

static bool override(struct arena *arena, const struct settings *settings, struct test *test,
                     struct error *error)
{
    if (settings->has_check)
        test->check = settings->check;
    if (!settings->has_args && !settings->outputs.count)
        return true;
    if (test->reference_output && test->check == CHECK_OUTPUT)
        return error_set(
            error,
            "%s: the `reference_output` of %s holds only for its own arguments and outputs; "
            "leave out --args and --outputs, or choose other tests with --test",
            origin_describe(arena, test->origin), test->name);
    test->no_reference = true;
    if (settings->has_args)
        test->args = settings->args;
    return !settings->outputs.count || override_outputs(arena, settings->outputs, test, error);
}

static bool override_each_size(struct arena *arena, const struct settings *settings,
                               struct test *test, struct error *error)
{
    for (enum problem_size size = 0; size < SIZE_COUNT; size++)
        if (test->sizes[size] && !override(arena, settings, test->sizes[size], error))
            return false;
    return override(arena, settings, test, error);
}

bool overrides_apply(struct arena *arena, const struct settings *settings, struct suites *suites,
                     struct error *error)
{
    if (settings->outputs.count && settings->check == CHECK_EXIT_STATUS)
        return error_set(
            error, "--outputs would not be compared under --check exit-status; leave one out");

    bool has_program = false;
    ARRAY_EACH (suite, *suites)
        ARRAY_EACH (test, suite->tests) {
            if (test->kind != TEST_PROGRAM)
                continue;
            has_program = true;
            bool is_named = !settings->tests.count || words_contain(settings->tests, test->name);
            if (is_named && !override_each_size(arena, settings, test, error))
                return false;
        }
    const char *option = settings->has_args                     ? "--args"
                         : settings->outputs.count              ? "--outputs"
                         : settings->check == CHECK_EXIT_STATUS ? "--check"
                                                                : NULL;
    return has_program || !option ||
           error_set(error,
                     "%s is for programs, which have their own main(), and no test here is one",
                     option);
}
