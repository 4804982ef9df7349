#include "execute/program_run.h"

#include "build/program.h"
#include "execute/program_board.h"
#include "execute/program_here.h"

#include <string.h>

static void link_trial(void *context, size_t index)
{
    struct program *program = context;
    struct trial *trial = program->trials[index];
    struct artifact executable = {0};
    if (!trial_is_to_run(trial) || workspace_stopped(program->executor->workspace))
        return;
    if (build_program(program->executor->builder, program->arena, &trial->recipe, &trial->objects,
                      trial->mode & MODE_ROUNDING, &executable, &program->libraries[index])) {
        program->executables[index] = executable;
    } else if (!workspace_stopped(program->executor->workspace)) {
        trial->observation.ending = ENDING_BUILD_FAILED;
        trial->observation.detail = text_copy(program->experiment->arena, executable.log);
    }
}

/* The judge gets the baseline first, built or not, and then each other trial that links. */
static void link_trials(struct program *program)
{
    size_t count = program->experiment->trials.count, kept = 1;
    program->trials = ARENA_NEW_ARRAY(program->arena, struct trial *, count);
    program->executables = ARENA_NEW_ARRAY(program->arena, struct artifact, count);
    program->libraries = ARENA_NEW_ARRAY(program->arena, struct libraries, count);
    struct trial **next = program->trials, *baseline = experiment_baseline(program->experiment);
    *next++ = baseline;
    ARRAY_EACH (trial, program->experiment->trials)
        if (trial != baseline)
            *next++ = trial;
    scheduler_map(program->executor->workspace->scheduler, count, link_trial, program);

    for (size_t i = 1; i < count; i++) {
        if (!program->executables[i].path)
            continue;
        program->trials[kept] = program->trials[i];
        program->libraries[kept] = program->libraries[i];
        program->executables[kept++] = program->executables[i];
    }
    program->judge.trial_count = kept;
}

static const char *copy_unless_empty(struct arena *arena, const char *text)
{
    return *text ? text_copy(arena, text) : NULL;
}

static void observe_stored(const struct program *program, size_t index,
                           struct observation *observation)
{
    struct arena *arena = program->experiment->arena;
    const struct judge_trial *trial = &program->judge.trials[index];
    const char *named = program->experiment->test->reference_output;
    if (trial->finding.stored == JUDGE_STORED_MATCHES) {
        observation->stored_output = STORED_OUTPUT_MATCHES;
    } else if (trial->finding.stored == JUDGE_STORED_DIFFERS) {
        observation->stored_output = STORED_OUTPUT_DIFFERS;
        observation->stored_output_detail =
            text_format(arena, "%s: %s", program->judge.stored_path, trial->finding.stored_detail);
    } else if (named && observation->ending == ENDING_FINISHED && (index == 0 || trial->exact)) {
        observation->stored_output = STORED_OUTPUT_MISSING;
        observation->stored_output_detail = text_format(
            arena, "%s: no such file, with or without a suffix for this size and target\n", named);
    }
}

static void observe(const struct program *program, size_t index)
{
    static const enum ending endings[JUDGE_ENDINGS] = {
        [JUDGE_FINISHED] = ENDING_FINISHED, [JUDGE_CRASH] = ENDING_CRASH,
        [JUDGE_TRAP] = ENDING_TRAP,         [JUDGE_EXIT_STATUS] = ENDING_EXIT_STATUS,
        [JUDGE_TIMEOUT] = ENDING_TIMEOUT,
    };
    struct arena *arena = program->experiment->arena;
    const struct judge_trial *trial = &program->judge.trials[index];
    const struct judge_finding *finding = &trial->finding;
    struct observation *observation = &program->trials[index]->observation;
    if (finding->ending == JUDGE_NOT_RUN || finding->ending >= JUDGE_ENDINGS)
        return;

    observation->ending = endings[finding->ending];
    observation->detail = copy_unless_empty(arena, finding->detail);
    memcpy(observation->digest.hex, finding->digest, sizeof observation->digest.hex);
    observation->comparison = program_comparison(arena, finding);
    observation->inherited_mode = (unsigned)finding->inherited_mode;
    observation->exceptions_known = finding->exceptions_known;
    observation->raised = (unsigned)finding->raised;
    for (size_t run = 0; run < trial->runs; run++)
        ARRAY_PUSH(arena, observation->run_seconds, trial->seconds[run]);
    observation->lacks_output = finding->lacks_output;
    observation->lacks_floats = finding->lacks_floats;
    for (char *rest = text_copy(arena, finding->doubts); rest && *rest;)
        words_add_new(arena, &observation->doubts, strsep(&rest, "\n"));
    observation->all_nan = finding->all_nan;
    observation->printed_digits = (int)finding->printed_digits;
    observation->variation = copy_unless_empty(arena, program->judge.variation);
    observation->baseline_varies = observation->variation != NULL;
    observe_stored(program, index, observation);
}

static void link_and_run(struct program *program)
{
    link_trials(program);
    bool any = program->executables[0].path || program->judge.trial_count > 1;
    if (!any || workspace_stopped(program->executor->workspace) || !program_describe(program))
        return;
    if (program->executor->device->target->device.kind == DEVICE_SSH)
        program_run_on_board(program);
    else
        program_run_here(program);
    for (size_t i = 0; i < program->judge.trial_count; i++)
        observe(program, i);
}

void program_run(struct executor *executor, struct experiment *experiment)
{
    struct arena arena = {0};
    struct program program = {.executor = executor, .experiment = experiment, .arena = &arena};
    const struct target *target = executor->device->target;

    if (target->microcontroller || target->device.kind == DEVICE_SERIAL ||
        text_equal(executor->toolchain->system, "bare-metal"))
        program_give_up(&program, ENDING_NEEDS_SYSTEM,
                        "a program needs an operating system on the device");
    else if (experiment->trials.count)
        link_and_run(&program);
    arena_free(&arena);
}
