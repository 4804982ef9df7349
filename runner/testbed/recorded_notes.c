#include "testbed/recorded_notes.h"

#include "record/tool_command.h"
#include "suite/recorded_test.h"

static void note_compiler(struct testbed *testbed, struct arena *arena, const char *recorded)
{
    const struct compiler *used = &testbed->toolchain.compilers[tool_language(recorded)];
    if (!used->missing && !compiler_is_file(used, recorded))
        testbed_note(testbed,
                     text_format(arena,
                                 "On %s, as-built has the recorded flags, but %s stands in for %s, "
                                 "so it may not give the project's own bits.",
                                 testbed->plan->target.name, used->command.items[0], recorded));
}

static bool is_built_as_recorded(const struct test_plan *test_plan)
{
    ARRAY_EACH (cell, test_plan->cells)
        if (cell->variant->keeps_recorded)
            return true;
    return false;
}

void recorded_notes_add(struct testbed *testbed)
{
    struct arena arena = {0};
    struct words tools = {0};
    ARRAY_EACH (test_plan, testbed->plan->tests)
        if (is_built_as_recorded(test_plan))
            ARRAY_EACH (step, test_plan->test->recorded->steps)
                if ((*step)->kind == STEP_COMPILE)
                    words_add_new(&arena, &tools, (*step)->tool);
    ARRAY_EACH (tool, tools)
        note_compiler(testbed, &arena, *tool);
    arena_free(&arena);
}
