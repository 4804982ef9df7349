#include "cli/command.h"
#include "record/recorder.h"
#include "report/layout.h"

static void summarise(struct arena *arena, const struct recording *recording)
{
    size_t compiles = 0;
    ARRAY_EACH (step, recording->steps)
        compiles += step->kind == STEP_COMPILE;
    struct recorded_steps executables = recording_executables(arena, recording);
    fprintf(stderr, "fprepro: %s has %s and %s.\n", recording->path,
            layout_count(arena, compiles, "compile"),
            layout_count(arena, executables.count, "executable"));

    const char *prebuilt = recording_describe_prebuilt(
        arena, recording_prebuilt(arena, recording_steps_for(arena, executables)));
    if (prebuilt)
        fprintf(stderr, "fprepro: warning: %s.\n", text_printable(arena, prebuilt));
    if (executables.count) {
        const char *name =
            recording_executable_name(recording, executables.items[executables.count - 1]);
        fprintf(stderr, "Test one with: fprepro run --build %s --executable %s\n",
                words_quote(arena, recording->path), words_quote(arena, name));
    }
}

static enum status record(struct invocation *invocation, struct error *error)
{
    struct recorded_build build;
    if (!recorder_run(invocation->arena, invocation->settings.paths,
                      invocation->output ?: DEFAULT_RECORDING, &build, error))
        return STATUS_ERROR;
    ARRAY_EACH (source, build.rewritten)
        fprintf(stderr,
                "fprepro: warning: %s changed after it was compiled. A replay reads it as it is "
                "now, and so may not build the same program.\n",
                text_printable(invocation->arena, *source));
    if (build.new_steps)
        summarise(invocation->arena, &build.recording);
    else if (!build.exit_status)
        fputs(
            "fprepro: warning: the command ran no compiler, so nothing was recorded. If all was up "
            "to date, record a clean build.\n",
            stderr);
    return (enum status)build.exit_status;
}

const struct command command_record = {
    .name = "record",
    .operands = "-- COMMAND...",
    .summary = "record a project's build, to test it as it is built",
    .description = "Runs any build command, and notes its compiles, archives and links in "
                   "fprepro-build.json. If that exists, it adds to it. The command's output and "
                   "exit status pass through.\n"
                   "Only what is built is seen, so start from a clean build.",
    .examples = "fprepro record -- make -j8\n"
                "fprepro record -o release.json -- cmake --build build --clean-first\n",
    .fewest_operands = 1,
    .operands_are_a_command = true,
    .run = record,
};
