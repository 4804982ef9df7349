/* Turns a task into an experiment, and settles the cells that cannot run. */
#include "pipeline/pipeline.h"

#include "pipeline/features.h"
#include "pipeline/recipe.h"
#include "pipeline/setup.h"
#include "toolchain/flags.h"

#include <string.h>

static const double DEFAULT_TIMEOUT = 300;

static struct obstacle unsupported(const char *reason, const char *message)
{
    return (struct obstacle){CODE_UNSUPPORTED, reason, message};
}

static struct obstacle find_unmet_condition(const struct station *station, struct arena *arena,
                                            const struct test *test, const struct variant *variant)
{
    const char *expression = features_find(station, test, variant, test->requirements, false);
    if (expression)
        return unsupported("requires", text_format(arena, "the test requires: %s", expression));
    expression = features_find(station, test, variant, test->unsupported, true);
    if (expression)
        return unsupported("unsupported",
                           text_format(arena, "the test is unsupported where: %s", expression));
    return (struct obstacle){0};
}

/* A kernel's variants share one link, so such a library would serve strict too, and they would
 * agree. */
static bool links_own_library(const struct station *station, const struct variant *variant,
                              enum language language)
{
    struct words stricts = setups_strict(station, language)->flags;
    ARRAY_EACH (flag, station_setup(station, variant, language)->flags)
        if (flags_link_prebuilt(WORDS(*flag)) && !words_contain(stricts, *flag))
            return true;
    return false;
}

static struct obstacle find_build_obstacle(const struct station *station, const struct test *test,
                                           const struct variant *variant)
{
    if (test->kind == TEST_PROGRAM && station->section->target.board)
        return unsupported("needs-system", "a program needs an operating system");

    const char *broken_pragma = NULL;
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        const struct variant_setup *setup = station_setup(station, variant, language);
        if (!(test_languages(test) & 1u << language))
            continue;
        if (setup->unsupported)
            return unsupported(setup->unsupported_reason, setup->unsupported);
        if (test->kind == TEST_KERNEL && links_own_library(station, variant, language))
            return unsupported(
                "own-library",
                "a kernel's variants share one executable, so a library in one variant's flags "
                "would reach strict too; test it with a program, or give it to all with --ldflags");
        if (variant->pragma != PRAGMA_NONE && setup->broken_promise)
            broken_pragma = setup->broken_promise;
    }

    const struct obstacle *own = table_get(&station->obstacles, test->name);
    if (own)
        return *own;
    return (struct obstacle){CODE_FAIL, broken_pragma ? "broken-promise" : NULL, broken_pragma};
}

static struct obstacle find_obstacle(const struct station *station, struct arena *arena,
                                     const struct task *task, const struct variant *variant)
{
    struct obstacle unmet = find_unmet_condition(station, arena, task->test, variant);
    if (unmet.reason)
        return unmet;
    struct obstacle own = find_build_obstacle(station, task->test, variant);
    struct obstacle stricts =
        find_build_obstacle(station, task->test, task->cells.items[0].variant);
    return own.code == CODE_UNSUPPORTED || !stricts.reason ? own : stricts;
}

static struct recipe make_recipe(const struct station *station, struct arena *arena,
                                 const struct test *test, const struct variant *variant)
{
    if (test_languages(test) & ~station->languages)
        return (struct recipe){0};
    struct words flags[LANGUAGE_COUNT];
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        flags[language] = station_setup(station, variant, language)->flags;
    return station_recipe(station, arena, test, flags);
}

static struct trial make_trial(const struct station *station, struct arena *arena,
                               const struct test *test, const struct variant *variant,
                               struct recipe recipe)
{
    const struct settings *settings = station->pipeline->settings;
    struct trial trial = {
        .name = variant->name,
        .recipe = recipe,
        .mode = station_setup(station, variant, test_link_language(test))->behaviour.mode,
        .exact = verdict_needs_same_bits(test, variant),
    };

    struct words outputs = words_copy(arena, WORDS(NULL));
    ARRAY_EACH (rule, test->tolerances)
        words_add_new(arena, &outputs, rule->output);
    ARRAY_EACH (output, outputs)
        *ARRAY_ADD(arena, trial.tolerances) = (struct output_tolerance){
            *output, plan_tolerance(settings, test, variant->name, *output)};
    return trial;
}

/* A program that misses it runs again at once, to tell whether it is deterministic. */
static struct digest stored_digest(const struct station *station, struct arena *arena,
                                   const struct test *test)
{
    struct reference reference;
    struct error reported_when_judged;
    if (test->kind != TEST_PROGRAM || !test_has_reference(test) ||
        !reference_load(arena, station->section->suite, test, &reference, &reported_when_judged))
        return (struct digest){""};
    const struct reference_entry *entry = reference_find(
        &reference, station->site.size, platform_class(arena, &station->site.platform, test->uses));
    return entry ? entry->digest : (struct digest){""};
}

void station_prepare(struct station *station, struct arena *arena, const struct task *task,
                     struct prepared_task *prepared)
{
    const struct settings *settings = station->pipeline->settings;
    const struct test *test = task->test;
    *prepared = (struct prepared_task){.task = task};
    struct experiment *experiment = &prepared->experiment;
    *experiment = (struct experiment){
        .test = test,
        .arena = arena,
        .timeout = settings->timeout > 0 ? settings->timeout
                   : test->timeout > 0   ? test->timeout
                                         : DEFAULT_TIMEOUT,
        .repeat = settings->repeat > 0 ? settings->repeat : 1,
        .reference = stored_digest(station, arena, test),
    };
    /* The cells point to their trials, which therefore must not move. */
    experiment->trials.items = ARENA_NEW_ARRAY(arena, struct trial, task->cells.count);
    experiment->trials.capacity = task->cells.count;

    struct trial strict = {0};
    ARRAY_EACH (cell, task->cells) {
        struct prepared_cell *entry = ARRAY_ADD(arena, prepared->cells);
        *entry =
            (struct prepared_cell){cell, NULL, pipeline_blank_result(station->section, test, cell)};
        struct recipe recipe = make_recipe(station, arena, test, cell->variant);
        ARRAY_EACH (unit, recipe.units)
            if (unit->source == test->sources.items[0])
                entry->result.flags = unit->flags;

        struct trial trial = make_trial(station, arena, test, cell->variant, recipe);
        if (cell == task->cells.items)
            strict = trial;
        struct obstacle obstacle = find_obstacle(station, arena, task, cell->variant);
        if (obstacle.reason) {
            entry->result.code = obstacle.code;
            entry->result.reason = obstacle.reason;
            entry->result.output = text_format(arena, "%s\n", text_trim(arena, obstacle.message));
            continue;
        }

        /* A condition such as `requires: fuses` leaves out strict's verdict, not its work. */
        if (cell != task->cells.items && !experiment->trials.count)
            ARRAY_PUSH(arena, experiment->trials, strict);
        entry->trial = ARRAY_ADD(arena, experiment->trials);
        *entry->trial = trial;
    }
}
