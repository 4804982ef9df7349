#include "verdict/warnings.h"

#include "suite/recorded_test.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Roughly the relative error that a tolerance lets pass. `abs` is taken for values near 1. */
static double loosest_bound(const struct tolerance *tolerance, enum fpcmp_type type)
{
    double step = ldexp(1, -fpcmp_types[type].fraction_bits), loosest = step / 2;
    for (int measure = 0; measure < FPCMP_MEASURES; measure++) {
        if (tolerance->bound[measure]) {
            double unit = measure == FPCMP_ULP ? step : 1;
            loosest = fmax(loosest, unit * strtod(tolerance->bound[measure], NULL));
        }
    }
    return loosest;
}

static struct output find_output(const struct test *test, const char *name)
{
    ARRAY_EACH (output, test->outputs)
        if (text_equal(output->name, name))
            return *output;
    return (struct output){.name = name};
}

static bool tolerance_is_finer_than_print(const struct test *test, const struct trial *trial)
{
    int digits = trial->observation.printed_digits;
    if (digits == 0)
        return false;
    double print_error = 5 * pow(10, -digits);
    ARRAY_EACH (rule, trial->tolerances) {
        struct output output = find_output(test, rule->output);
        bool is_printed = output.format == FPCMP_UNTYPED || output.format == FPCMP_TEXT ||
                          output.format == FPCMP_CSV;
        /* Where a program's outputs have rules by name, the one without a name serves none. */
        bool serves = rule->output || trial->tolerances.count == 1;
        if (is_printed && serves && !rule->tolerance.fields.count &&
            loosest_bound(&rule->tolerance, output.type) < print_error)
            return true;
    }
    return trial->tolerances.count == 0 &&
           loosest_bound(&(struct tolerance){0}, FPCMP_F64) < print_error;
}

/* Whether a bound lets a value pass that has no correct digit, such as 0. */
static bool checks_nothing(enum fpcmp_measure measure, const char *bound)
{
    double least = measure == FPCMP_ULP ? 1 / DBL_EPSILON : 1;
    return bound && measure != FPCMP_ABS && strtod(bound, NULL) >= least;
}

static void warn_of_loose_bounds(struct arena *arena, const char *const *bounds,
                                 struct words *warnings)
{
    for (enum fpcmp_measure measure = 0; measure < FPCMP_MEASURES; measure++)
        if (checks_nothing(measure, bounds[measure]))
            words_add_new(arena, warnings,
                          text_format(arena,
                                      "`%s: %s` is so loose that a value with no correct digit "
                                      "passes; `fprepro calibrate` suggests a bound",
                                      fpcmp_measure_name(measure), bounds[measure]));
}

static void warn_of_tolerance(struct arena *arena, const struct trial *trial,
                              struct words *warnings)
{
    ARRAY_EACH (rule, trial->tolerances) {
        warn_of_loose_bounds(arena, rule->tolerance.bound, warnings);
        ARRAY_EACH (field, rule->tolerance.fields)
            warn_of_loose_bounds(arena, field->rule.bound, warnings);
    }
}

static void warn_of_unvaried_parts(struct arena *arena, const struct recorded_test *recorded,
                                   struct words *warnings)
{
    if (recorded->prebuilt.count)
        words_add(arena, warnings, recording_describe_prebuilt(arena, recorded->prebuilt));
    if (recorded->companion)
        words_add(arena, warnings,
                  text_format(arena,
                              "a library that the program loads with dlopen, or an executable that "
                              "it starts, is the same under every variant: %s is not varied",
                              recorded->companion));
}

void warnings_add(struct arena *arena, const struct evidence *evidence, struct words *warnings)
{
    const struct trial *trial = evidence->trial;
    const struct observation *seen = &trial->observation;
    bool is_baseline = trial == evidence->baseline;

    if (evidence->traps && !seen->exceptions_known)
        words_add(arena, warnings,
                  "--traps can miss exceptions here: the device keeps no floating-point "
                  "exception flags, or keeps them only for float");
    if (is_baseline && evidence->test->recorded)
        warn_of_unvaried_parts(arena, evidence->test->recorded, warnings);
    if (is_baseline && seen->all_nan)
        words_add(arena, warnings,
                  "every floating-point value that strict gives is NaN, so any variant that gives "
                  "NaN passes; check the test's inputs");
    if (is_baseline && evidence->test->kind == TEST_PROGRAM &&
        evidence->test->check == CHECK_OUTPUT && !evidence->test->reference_output &&
        seen->comparison.made && seen->lacks_floats)
        words_add(
            arena, warnings,
            text_format(arena,
                        "the program's output holds no %s compared; if its "
                        "results go to a file or to stderr, name that in the test's `outputs`",
                        seen->comparison.compared
                            ? "floating-point number, so only its words and integers are"
                            : "number, so only its words are"));
    ARRAY_EACH (doubt, seen->doubts)
        words_add(arena, warnings, text_copy(arena, *doubt));
    if (!is_baseline && !trial->exact && seen->comparison.matches)
        warn_of_tolerance(arena, trial, warnings);
    if (!is_baseline && !trial->exact && tolerance_is_finer_than_print(evidence->test, trial))
        words_add(arena, warnings,
                  text_format(arena,
                              "the tolerance is finer than the %d significant digits that the "
                              "program prints, so a larger drift can hide; print more digits "
                              "(%%.17g for double, %%.9g for float)",
                              seen->printed_digits));
}
