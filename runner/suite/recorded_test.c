#include "suite/recorded_test.h"

#include "base/file.h"
#include "base/path.h"

#include <string.h>

enum {
    LARGEST_EXECUTABLE = 1024 * 1024 * 1024
};

static bool has_string(const struct text *file, const char *string)
{
    return memmem(text_string(file), file->length, string, strlen(string) + 1);
}

/* Whether a file has a path, alone or in a command, that ends in the helper's name. */
static bool is_named_in(const struct text *file, const struct recorded_step *helper)
{
    const char *name = strrchr(helper->output, '/'), *at = text_string(file),
               *end = at + file->length;
    for (; (at = memmem(at, (size_t)(end - at), name, strlen(name))); at++)
        if (strchr(" \"'", at[strlen(name)]))
            return true;
    return false;
}

/* Another product of the build that this linked file may load or start, or NULL. */
static const char *find_companion(const struct recorded_test *recorded, const struct table *linked,
                                  const char *path)
{
    struct arena scratch = {0};
    struct text file = {.arena = &scratch};
    struct error gone;
    bool loads = !file_read(path, LARGEST_EXECUTABLE, &file, &gone) || has_string(&file, "dlopen");
    bool starts = false;
    struct words starters = WORDS("system", "popen", "execl", "execlp", "execv", "execvp", "execve",
                                  "posix_spawn", "posix_spawnp", "execute_command_line_i4");
    ARRAY_EACH (starter, starters)
        starts = starts || has_string(&file, *starter);

    const char *companion = NULL;
    ARRAY_EACH (step, recorded->recording->steps)
        if (step->kind >= STEP_SHARED_LIBRARY && !companion && !table_get(linked, step->output) &&
            (step->kind == STEP_SHARED_LIBRARY ? loads : starts && is_named_in(&file, step)))
            companion = step->output;
    arena_free(&scratch);
    return companion;
}

static const char *find_unvaried(const struct recorded_test *recorded)
{
    struct arena scratch = {0};
    struct table linked = {0};
    ARRAY_EACH (step, recorded->steps)
        if ((*step)->kind >= STEP_SHARED_LIBRARY)
            table_put(&scratch, &linked, (*step)->output, *step);
    const char *companion = NULL;
    ARRAY_EACH (step, recorded->steps)
        if (!companion && (*step)->kind >= STEP_SHARED_LIBRARY)
            companion = find_companion(recorded, &linked, (*step)->output);
    arena_free(&scratch);
    return companion;
}

bool recorded_test_attach(struct arena *arena, const struct recording *recording, const char *name,
                          struct test *test, struct error *error)
{
    const struct recorded_step *executable =
        recording_find_executable(arena, recording, name, test->folder, error);
    if (!executable)
        return false;
    struct recorded_test *recorded = ARENA_NEW(arena, struct recorded_test);
    *recorded = (struct recorded_test){
        .recording = recording,
        .executable = executable,
        .steps = recording_steps_for(arena, (struct recorded_steps){&executable, 1, 1}),
    };
    recorded->prebuilt = recording_prebuilt(arena, recorded->steps);
    recorded->companion = find_unvaried(recorded);
    test->recorded = recorded;
    test->sources = (struct words){0};
    ARRAY_EACH (item, recorded->steps) {
        const struct recorded_step *step = *item;
        if (step->tool)
            recorded->languages |= 1u << step->language;
        if (step->source && !file_exists(step->source))
            return error_set(
                error,
                "%s: '%s' is made from %s, which is gone; build the project again, and "
                "if it has moved or changed, record a clean build",
                recording->path, name, step->source);
        if (step->source)
            words_add(arena, &test->sources, step->source);
    }
    return test->sources.count ||
           error_set(error,
                     "%s: all of '%s' is prebuilt, so there is nothing to vary: the recording saw "
                     "its link, and none of its compiles; record a clean build",
                     recording->path, name);
}

bool recorded_tests_add(struct arena *arena, const char *path, struct words names,
                        struct suite *suite, struct error *error)
{
    struct recording *recording = ARENA_NEW(arena, struct recording);
    if (!recording_load(arena, path, recording, error))
        return false;
    struct recorded_steps all = recording_executables(arena, recording);
    if (!names.count && all.count != 1)
        return error_set(error, "%s has %s", path,
                         all.count ? text_format(arena, "%s; choose with --executable",
                                                 recording_list_executables(arena, recording, all))
                                   : "no executable; record a clean build");
    if (!names.count)
        names = words_copy(arena, WORDS(all.items[0]->output));

    struct table taken = {0};
    ARRAY_EACH (test, suite->tests)
        table_put(arena, &taken, test->name, test->name);
    ARRAY_EACH (name, names) {
        struct test test = {
            .kind = TEST_PROGRAM, .folder = path_absolute(arena, "."), .no_reference = true};
        ARRAY_ADD(arena, test.outputs)->name = "stdout";
        if (!recorded_test_attach(arena, recording, *name, &test, error))
            return false;
        test.name = recording_executable_name(recording, test.recorded->executable);
        if (table_get(&taken, test.name))
            return error_set(error, "--executable %s: there is a test named '%s' already", *name,
                             test.name);
        table_put(arena, &taken, test.name, test.name);
        ARRAY_PUSH(arena, suite->tests, test);
    }
    return true;
}
