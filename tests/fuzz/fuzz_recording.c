/* Any bytes give steps that each follow their inputs and can be written again, or an error that
 * names the file. */
#include "scratch.h"
#include "suite/recording.h"

#include <string.h>

static void check(struct arena *arena, const struct recording *recording)
{
    struct error error;
    struct recorded_steps executables = recording_executables(arena, recording);
    struct recorded_steps steps = recording_steps_for(arena, executables);
    bool *is_made = ARENA_NEW_ARRAY(arena, bool, recording->steps.count);
    ARRAY_EACH (step, steps) {
        ARRAY_EACH (argument, (*step)->arguments)
            if (argument->maker && !is_made[argument->maker - recording->steps.items])
                abort();
        is_made[*step - recording->steps.items] = true;
    }
    recording_describe_prebuilt(arena, recording_prebuilt(arena, steps));
    ARRAY_EACH (executable, executables)
        recording_executable_name(recording, *executable);
    recording_find_executable(arena, recording, "app", "/nowhere", &error);

    struct recording again;
    const char *text = recording_text(arena, NULL, steps);
    if (!recording_load(arena, scratch_write(arena, "again.json", text, strlen(text)), &again,
                        &error) ||
        again.steps.count != steps.count)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct arena arena = {0};
    struct recording recording;
    struct error error;
    const char *path = scratch_write(&arena, "build.json", bytes, length);
    if (recording_load(&arena, path, &recording, &error))
        check(&arena, &recording);
    else if (!text_starts_with(error.message, path))
        abort();
    arena_free(&arena);
    return 0;
}
