/* Any bytes give a suite that keeps its header's promises, or an error with a file and a line. */
#include "scratch.h"
#include "suite/suite.h"

#include <ctype.h>
#include <string.h>

/* Globs outside the scratch folder would only fuzz the file system. */
static bool may_leave_folder(const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (bytes[i] == '/' && (i < 2 || !isalpha(bytes[i - 1]) || !isalpha(bytes[i - 2])))
            return true;
    return false;
}

static bool keeps_promises(const struct suite *suite)
{
    ARRAY_EACH (test, suite->tests)
        if (test_check_name(test->name) || !test->sources.count ||
            (test->kind == TEST_PROGRAM) != (test->outputs.count > 0))
            return false;
    const struct variant *strict = suite->variants.items;
    return text_equal(strict->name, "strict") && strict->expect == EXPECT_EXACT;
}

static bool names_line(const char *message, const char *path)
{
    return text_starts_with(message, path) && message[strlen(path)] == ':' &&
           strtol(message + strlen(path) + 1, NULL, 10) > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (may_leave_folder(bytes, length))
        return 0;
    struct arena arena = {0};
    struct suite suite;
    struct error error;
    scratch_write(&arena, "a.c", "", 0);
    const char *path = scratch_write(&arena, "fprepro.yaml", bytes, length);
    if (suite_load(&arena, path, &suite, &error) ? !keeps_promises(&suite)
                                                 : !names_line(error.message, path))
        abort();
    arena_free(&arena);
    return 0;
}
