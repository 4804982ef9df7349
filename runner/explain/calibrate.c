#include "explain/calibrate.h"

#include "explain/explain.h"

#include <math.h>
#include <string.h>

/* What fails even under this has a NaN, an infinity, an integer or a word that differs. */
static const struct output_tolerance ANY_NUMBER = {NULL, {.bound = {[FPCMP_ABS] = "1e308"}}};

static const struct {
    const char *name;
    unsigned mode;
} roundings[] = {
    {"rounding down", MODE_ROUND_DOWN},
    {"rounding up", MODE_ROUND_UP},
    {"rounding to zero", MODE_ROUND_TO_ZERO},
};

struct calibrator {
    struct calibrations *calibrations;
    struct station *station;
};

static struct calibration *find(struct calibrations *calibrations, const struct test *test)
{
    ARRAY_EACH (calibration, calibrations->tests)
        if (calibration->test == test)
            return calibration;
    return NULL;
}

static void accept_any_number(struct arena *arena, struct trial *trial)
{
    trial->exact = false;
    memset(&trial->tolerances, 0, sizeof trial->tolerances);
    ARRAY_PUSH(arena, trial->tolerances, ANY_NUMBER);
}

/* An experiment's trials must not move, so the modes get one of their own. */
static struct experiment rounding_experiment(const struct station *station,
                                             const struct prepared_task *prepared)
{
    struct experiment experiment = prepared->experiment;
    const struct trial *strict = prepared->cells.items[0].trial;
    memset(&experiment.trials, 0, sizeof experiment.trials);
    experiment.check_determinism = false;
    experiment.reference = (struct digest){""};
    if (!strict || !station->site.platform.has_rounding_modes)
        return experiment;
    ARRAY_PUSH(experiment.arena, experiment.trials, *strict);
    for (size_t i = 0; i < COUNT_OF(roundings); i++) {
        struct trial trial = {
            .name = roundings[i].name, .recipe = strict->recipe, .mode = roundings[i].mode};
        accept_any_number(experiment.arena, &trial);
        ARRAY_PUSH(experiment.arena, experiment.trials, trial);
    }
    return experiment;
}

static bool has_numeric_errors(const struct observation *seen)
{
    return seen->ending == ENDING_FINISHED && seen->comparison.made && seen->comparison.matches;
}

static void add_spread(struct calibration *calibration, const struct experiment *experiment)
{
    for (size_t i = 1; i < experiment->trials.count; i++) {
        const struct observation *seen = &experiment->trials.items[i].observation;
        if (!has_numeric_errors(seen)) {
            calibration->spread_is_unbounded |= seen->ending == ENDING_FINISHED;
            continue;
        }
        calibration->has_spread = true;
        for (int measure = 0; measure < FPCMP_MEASURES; measure++)
            calibration->spread[measure] =
                fmax(calibration->spread[measure], seen->comparison.max_error[measure]);
    }
}

static const char *why_left_out(struct bench *bench, const struct prepared_cell *cell,
                                bool *is_suspect)
{
    const struct test *test = bench->prepared->task->test;
    const struct observation *seen = &cell->trial->observation;
    const struct observation *strict = &bench->prepared->cells.items[0].trial->observation;
    if (seen->ending == ENDING_TRAP || text_equal(cell->result.reason, "trap"))
        return "it traps";
    if (seen->ending != ENDING_FINISHED)
        return "it does not build, or does not run to its end";
    if (digest_equal(&seen->digest, &strict->digest))
        return NULL;
    if (verdict_needs_same_bits(test, cell->cell->variant))
        return "it must give strict's bits, whatever the tolerance, and gives others";
    if (!has_numeric_errors(seen))
        return "a NaN, an infinity, an integer or a word differs";
    if (test->nondeterministic)
        return NULL;
    enum finding verdict = explain_verdict(bench, cell);
    *is_suspect = verdict != FINDING_PERMITTED;
    if (verdict == FINDING_SUSPECT)
        return "it is suspect: it differs under flags that promise strict's bits";
    return *is_suspect ? "nothing was found that permits its difference" : NULL;
}

static void add_samples(struct calibration *calibration, struct bench *bench)
{
    ARRAY_EACH (cell, bench->prepared->cells) {
        if (cell == bench->prepared->cells.items || !cell->trial ||
            cell->result.code == CODE_UNSUPPORTED)
            continue;
        struct sample sample = {.target = bench->station->section->target.name,
                                .variant = cell->cell->variant->name};
        sample.left_out = why_left_out(bench, cell, &sample.is_suspect);
        memcpy(sample.error, cell->trial->observation.comparison.max_error, sizeof sample.error);
        ARRAY_PUSH(bench->station->pipeline->arena, calibration->samples, sample);
    }
}

static const char *find_obstacle(struct arena *arena, const struct station *station,
                                 const struct prepared_cell *strict)
{
    const char *target = station->section->target.name, *rest = strict->result.output;
    if (!strict->trial || strict->trial->observation.ending != ENDING_FINISHED ||
        text_equal(strict->result.reason, "no-baseline"))
        return text_format(arena, "On %s there is no baseline: %s", target,
                           *rest ? text_next_line(arena, &rest) : "strict gave no result.");
    if (strict->trial->observation.baseline_varies)
        return text_format(arena,
                           "On %s it is not deterministic: two runs of strict differ. Leave such "
                           "lines out with `ignore`, or say `deterministic: false`.",
                           target);
    if (strict->trial->observation.all_nan)
        return text_format(arena, "On %s every value of strict is a NaN.", target);
    return NULL;
}

static void measure_task(void *context, size_t index)
{
    struct calibrator *calibrator = context;
    struct station *station = calibrator->station;
    const struct task *task = &station->section->tasks.items[index];
    struct calibration *calibration = find(calibrator->calibrations, task->test);
    struct arena arena = {0};
    struct prepared_task prepared;
    station_prepare(station, &arena, task, &prepared);
    prepared.experiment.expects_differences = prepared.experiment.check_determinism = true;
    ARRAY_EACH (trial, prepared.experiment.trials)
        if (!trial->exact && trial > prepared.experiment.trials.items)
            accept_any_number(&arena, trial);
    struct experiment roundings_run = rounding_experiment(station, &prepared);
    experiments_run(&station->site, (struct experiment *[]){&prepared.experiment, &roundings_run},
                    2);

    struct error error;
    struct bench bench = {.station = station, .arena = &arena, .prepared = &prepared};
    if (!station_judge(station, &prepared, &error)) {
        workspace_fail(station->site.workspace, &error);
    } else {
        const struct prepared_cell *strict = prepared.cells.items;
        const char *obstacle = find_obstacle(station->pipeline->arena, station, strict);
        if (obstacle) {
            calibration->obstacle = obstacle;
        } else {
            calibration->was_measured = true;
            if (strict->trial->observation.printed_digits)
                calibration->printed_digits = strict->trial->observation.printed_digits;
            add_spread(calibration, &roundings_run);
            add_samples(calibration, &bench);
        }
    }
    bench_close(&bench);
    arena_free(&arena);
}

bool calibrate_run(struct pipeline *pipeline, struct calibrations *calibrations,
                   struct error *error)
{
    *calibrations = (struct calibrations){0};
    ARRAY_EACH (section, pipeline->plan.sections)
        ARRAY_EACH (task, section->tasks)
            if (!find(calibrations, task->test))
                *ARRAY_ADD(pipeline->arena, calibrations->tests) =
                    (struct calibration){.suite = section->suite, .test = task->test};

    struct calibrator calibrator = {.calibrations = calibrations};
    return explain_each_task(pipeline, &calibrator.station, measure_task, &calibrator, error);
}
