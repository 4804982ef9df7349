#include "accuracy/aside.h"

#include "accuracy/accuracy.h"
#include "accuracy/wide_runs.h"

#include <math.h>

/* Of strict. The wide build and its checks cost some ten times as much. */
static const double MOST_COMPILE_SECONDS = 3, MOST_RUN_SECONDS = 0.5;

static bool is_worth_it(struct testbed *testbed, const struct experiment *experiment,
                        enum aside_effort effort)
{
    const struct observation *strict = &experiment_baseline(experiment)->observation;
    if (effort == ASIDE_AT_ANY_COST)
        return true;
    if (testbed->device.operations->is_remote || !strict->run_seconds.count)
        return false;
    return (effort == ASIDE_IF_QUICK && strict->run_seconds.items[0] <= MOST_RUN_SECONDS &&
            strict->compile_seconds <= MOST_COMPILE_SECONDS) ||
           wide_runs_are_cached(testbed, experiment);
}

static struct trial capturing(const struct trial *trial)
{
    return (struct trial){.name = trial->name,
                          .recipe = trial->recipe,
                          .mode = trial->mode,
                          .exact = true,
                          .captures = true,
                          .tolerances = trial->tolerances};
}

static const char *describe(struct arena *arena, const struct accuracy *accuracy)
{
    static const char *const standings[] = {[JUDGEMENT_WORSE] = "worse than",
                                            [JUDGEMENT_ALIKE] = "about as good as",
                                            [JUDGEMENT_BETTER] = "better than"};
    if (accuracy->digits == 0 && accuracy->strict_digits == 0)
        return "A field has no correct digits, in strict either.";
    if (accuracy->judgement == JUDGEMENT_UNKNOWN ||
        isnan(accuracy->digits + accuracy->strict_digits))
        return NULL;
    return text_format(arena, "It is %s strict, with %.1f correct digits beside strict's %.1f.",
                       standings[accuracy->judgement], accuracy->digits, accuracy->strict_digits);
}

const char *accuracy_aside(struct testbed *testbed, const struct prepared_test *prepared,
                           const struct prepared_cell *cell, enum aside_effort effort)
{
    const struct trial *strict = experiment_baseline(&prepared->experiment);
    if (prepared->against || prepared->baseline->cell->variant != testbed->plan->strict ||
        !cell->trial || cell->trial->observation.ending != ENDING_FINISHED ||
        digest_equal(&cell->trial->observation.digest, &strict->observation.digest) ||
        !is_worth_it(testbed, &prepared->experiment, effort))
        return NULL;

    struct trial *trials = ARENA_NEW_ARRAY(prepared->experiment.arena, struct trial, 2);
    trials[0] = capturing(strict);
    trials[1] = capturing(cell->trial);
    struct prepared_cell again = {.cell = cell->cell, .trial = &trials[1]};
    struct prepared_test pair = {.test = prepared->test,
                                 .experiment = {.test = prepared->test,
                                                .arena = prepared->experiment.arena,
                                                .timeout = prepared->experiment.timeout,
                                                .repeat = 1,
                                                .expects_differences = true,
                                                .trials = {trials, 2, 2}},
                                 .cells = {&again, 1, 1}};
    experiments_run(&testbed->executor, (struct experiment *[]){&pair.experiment}, 1);
    struct accuracy *accuracy;
    accuracy_judge(testbed, &pair, 1, &accuracy);
    experiment_discard_outputs(&pair.experiment);
    return describe(pair.experiment.arena, accuracy);
}
