/* Gathers the evidence on each cell of a task, and adds to the verdict what only the run knows. */
#include "pipeline/pipeline.h"

#include "pipeline/features.h"
#include "pipeline/recipe.h"
#include "pipeline/setup.h"
#include "pipeline/source_pragmas.h"

#include <string.h>

/* What the probes say of a cell, over all the languages of its test. */
struct findings {
    const char *broken_promise, *probe_failure;
    bool ineffective;
};

static struct findings gather_findings(const struct station *station, struct arena *arena,
                                       const struct test *test, const struct variant *variant)
{
    struct findings findings = {.ineffective = true};
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        if (!(test_languages(test) & 1u << language))
            continue;
        const struct variant_setup *setup = station_setup(station, variant, language);
        const struct variant_setup *strict =
            station_setup(station, station->section->variants.items[0], language);
        findings.ineffective =
            findings.ineffective && setups_is_ineffective(station, arena, test, variant, language);
        if (setup->broken_promise)
            findings.broken_promise = setup->broken_promise;
        if (setup->behaviour.failure || strict->behaviour.failure)
            findings.probe_failure = (setup->behaviour.failure ? setup : strict)->behaviour.failure;
    }
    return findings;
}

static bool names_cell(struct words names, const struct result *result)
{
    const char *without_suite = result->name + strlen(result->suite) + strlen(" :: ");
    return words_contain(names, result->name) || words_contain(names, without_suite) ||
           words_contain(names, without_suite + strlen(result->target) + 1) ||
           words_contain(names, result->test);
}

static void apply_xfail(const struct station *station, struct arena *arena, const struct test *test,
                        const struct variant *variant, struct result *result)
{
    const struct settings *settings = station->pipeline->settings;
    const char *expression = features_find(station, test, variant, test->xfail, true);
    if (names_cell(settings->xfail_not, result))
        return;
    if (expression)
        verdict_expect_failure(arena,
                               text_format(arena, "`xfail: %s` (%s)", expression,
                                           origin_describe(arena, test->origin)),
                               result);
    else if (names_cell(settings->xfail, result))
        verdict_expect_failure(arena, "--xfail", result);
}

static void add_commands(const struct station *station, struct arena *arena,
                         const struct test *test, const struct variant *variant,
                         struct result *result)
{
    const struct settings *settings = station->pipeline->settings;
    result->output =
        text_format(arena, "%sRerun: %s\n", result->output,
                    plan_command(arena, settings, station->section, test, variant, "run"));
    struct words explicable =
        WORDS("out-of-tolerance", "not-exact", "hash-mismatch", "trap", "crash", "exit-status");
    if (words_contain(explicable, result->reason))
        result->output =
            text_format(arena, "%sExplain: %s\n", result->output,
                        plan_command(arena, settings, station->section, test, variant, "explain"));
}

static void judge_cell(const struct station *station, struct arena *arena, struct evidence evidence,
                       struct prepared_cell *cell)
{
    struct result *result = &cell->result;
    evidence.variant = cell->cell->variant;
    evidence.trial = cell->trial;
    struct findings findings = gather_findings(station, arena, evidence.test, evidence.variant);
    evidence.broken_promise = findings.broken_promise;
    result->ineffective = findings.ineffective;
    if (cell->trial)
        verdict_judge(arena, &evidence, result);

    if (result->code == CODE_PASS && findings.probe_failure) {
        result->code = CODE_UNRESOLVED;
        result->reason = "probe-failed";
        result->output = text_format(arena,
                                     "The outputs agree, but what these flags really do is "
                                     "unknown, because their probe failed:\n%s\n",
                                     text_trim(arena, findings.probe_failure));
    }
    apply_xfail(station, arena, evidence.test, evidence.variant, result);
    if (code_is_failure(result->code))
        add_commands(station, arena, evidence.test, evidence.variant, result);
}

bool test_has_reference(const struct test *test)
{
    return !test->no_reference && !test->reference_output && !test->nondeterministic;
}

bool station_judge(struct station *station, struct prepared_task *prepared, struct error *error)
{
    struct experiment *experiment = &prepared->experiment;
    struct arena *arena = experiment->arena;
    const struct test *test = experiment->test;
    struct evidence evidence = {
        .test = test,
        .variant = prepared->cells.items[0].cell->variant,
        .strict = experiment->trials.count ? experiment->trials.items : NULL,
        .size = station->site.size,
        .platform_class = platform_class(arena, &station->site.platform, test->uses),
        .traps = station->pipeline->settings->traps,
    };

    struct reference reference;
    if (evidence.strict && test_has_reference(test)) {
        if (!reference_load(arena, station->section->suite, test, &reference, error))
            return false;
        evidence.reference = &reference;
    }

    struct words pragmas = source_pragmas_warn(arena, test);
    ARRAY_EACH (cell, prepared->cells) {
        judge_cell(station, arena, evidence, cell);
        if (cell->trial)
            words_extend(arena, &cell->result.warnings, pragmas);
    }
    return true;
}
