#include "testbed/cell_probes.h"

#include "testbed/baseline.h"
#include "testbed/effect.h"
#include "testbed/kernel_link.h"
#include "testbed/unknown_flags.h"
#include "toolchain/flags.h"

/* One of the distinct ways in which a cell's sources are compiled. */
struct compile {
    struct controlled_probe probe;
    const struct probe *fusing;         /* must fuse, if the variant tests contraction */
    const struct probed_variant *plain; /* the variant without the test's flags */
};

struct question {
    const struct test *test;
    const struct variant *variant;
    ARRAY(struct compile) compiles; /* none where the variant cannot be built */
    struct probe_findings *findings;
    const struct probe_findings *stricts; /* of the same test, which are found first */
};

struct survey {
    struct testbed *testbed;
    struct probe_set *set;
    ARRAY(struct question) questions;
    struct words *unknown;
    struct words losses; /* those that have a note */
};

static const char *cell_key(struct arena *arena, const struct test *test,
                            const struct variant *variant)
{
    return text_format(arena, "%s\n%s", variant->name, test->name);
}

static bool has_compile(const struct question *question, const struct probe *built)
{
    ARRAY_EACH (compile, question->compiles)
        if (compile->probe.built == built)
            return true;
    return false;
}

static struct controlled_probe ask_unit(const struct survey *survey, const struct recipe *recipe,
                                        size_t index, struct words variant_flags)
{
    const struct compiler *linker = survey->testbed->toolchain.linker;
    /* A recorded link may get another language's run time from a library. */
    if (!linker && recipe->assemblies.count)
        linker = recipe->units.items[index].compiler;
    struct probe probe = {.compiler = recipe->units.items[index].compiler,
                          .linker = linker ? linker : recipe->linker,
                          .flags = recipe->units.items[index].flags,
                          .link_flags = recipe->link_flags};
    return control_ask(survey->set, probe, variant_flags);
}

static void ask_compiles(const struct survey *survey, struct question *question)
{
    const struct testbed *testbed = survey->testbed;
    struct arena *arena = survey->set->arena;
    struct words without_pragma[LANGUAGE_COUNT];
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        const struct probed_variant *plain = testbed_variant(testbed, question->variant, language);
        if (test_languages(question->test) & 1u << language && plain->obstacle.kind)
            return;
        without_pragma[language] = plain->chosen.flags;
    }

    /* A kernel is to behave as the same code would in a program of its own. */
    struct test program = *question->test;
    program.kind = TEST_PROGRAM;
    struct recipe recipe = testbed_cell_recipe(testbed, arena, &program, question->variant);
    bool forbids_fusing = question->variant->pragma == PRAGMA_OFF;
    struct recipe fusing =
        forbids_fusing ? testbed_recipe(testbed, arena, &program, without_pragma) : recipe;

    struct table seen = {0};
    for (size_t i = 0; i < recipe.units.count; i++) {
        enum language language = recipe.units.items[i].compiler->language;
        struct compile compile = {.plain = testbed_variant(testbed, question->variant, language)};
        if (!control_is_new(arena, &seen, &recipe.units.items[i], compile.plain->flags))
            continue;
        compile.probe = ask_unit(survey, &recipe, i, compile.plain->flags);
        compile.fusing = forbids_fusing
                             ? ask_unit(survey, &fusing, i, without_pragma[language]).built
                             : compile.probe.built;
        if (!has_compile(question, compile.probe.built))
            ARRAY_PUSH(arena, question->compiles, compile);
    }
}

static struct probe_findings *ask_cell(struct survey *survey, const struct test *test,
                                       const struct variant *variant,
                                       const struct probe_findings *stricts)
{
    struct testbed *testbed = survey->testbed;
    struct arena *lasting = testbed->workspace->arena, *arena = survey->set->arena;
    struct question question = {.test = test,
                                .variant = variant,
                                .findings = ARENA_NEW(lasting, struct probe_findings),
                                .stricts = stricts};
    table_put(lasting, &testbed->cells, cell_key(arena, test, variant), question.findings);
    if (test->openmp_threads && testbed->plan->target.microcontroller)
        question.findings->obstacle =
            (struct obstacle){OBSTACLE_NEEDS_SYSTEM, "OpenMP needs an operating system"};
    else if (test->kind == TEST_KERNEL || !testbed->plan->target.microcontroller)
        ask_compiles(survey, &question);
    ARRAY_PUSH(arena, survey->questions, question);
    return question.findings;
}

/* Without the flags with which a test or one of its files chooses a processor. */
static struct words for_device(struct arena *arena, const struct controlled_probe *probe,
                               struct words words)
{
    struct words kept = {0};
    struct flag_list flags = flags_parse(arena, words);
    ARRAY_EACH (flag, flags)
        if (flag->class != FLAG_PROCESSOR || flag->traits & TRAIT_ABI || flag->row->allows ||
            words_contain(probe->variant_flags, flag->words.items[0]) ||
            words_contain(probe->built->compiler->cflags, flag->words.items[0]))
            words_extend(arena, &kept, flag->words);
    return kept;
}

/* A program that dispatches at run time has files for processors that the device lacks. That code
 * cannot run here, and neither can its probe, so the file's other flags are probed alone. */
static void ask_again_for_device(struct probe_set *set, struct compile *compile)
{
    struct probe probe = *compile->probe.built, fusing = *compile->fusing;
    probe.flags = for_device(set->arena, &compile->probe, probe.flags);
    fusing.flags = for_device(set->arena, &compile->probe, fusing.flags);
    if (!probe.behaviour.failure || words_equal(probe.flags, compile->probe.built->flags))
        return;
    probe.link_flags = for_device(set->arena, &compile->probe, probe.link_flags);
    fusing.link_flags = for_device(set->arena, &compile->probe, fusing.link_flags);
    probe.behaviour = fusing.behaviour = (struct behaviour){0};
    compile->probe = control_ask(set, probe, compile->probe.variant_flags);
    compile->fusing = probe_set_ask(set, fusing);
}

/* Those of a probe that are neither the target's nor the variant's. */
static struct words test_flags(const struct testbed *testbed, struct arena *arena,
                               const struct controlled_probe *probe)
{
    const struct probe *built = probe->built;
    struct words common =
        testbed_probe(testbed, arena, built->compiler->language, probe->variant_flags).flags;
    struct words all = words_copy(arena, built->flags), own = {0};
    words_extend(arena, &all, built->link_flags);
    ARRAY_EACH (word, all)
        if (!words_contain(common, *word))
            words_add_new(arena, &own, *word);
    return own;
}

static struct obstacle judge_strict(struct survey *survey, const struct test *test,
                                    const struct controlled_probe *probe)
{
    struct testbed *testbed = survey->testbed;
    struct arena *lasting = testbed->workspace->arena, *arena = survey->set->arena;
    struct words flags = test_flags(testbed, arena, probe);
    if (!flags.count) /* the variant's probe has said it all */
        return (struct obstacle){0};

    const char *spoiler = flags_find_spoiler(flags);
    if (spoiler)
        return baseline_spoiled_by_test(lasting, test, WORDS(spoiler),
                                        "it no longer follows IEEE 754");
    const char *fault = baseline_find_fault(&testbed->builder, arena, probe);
    if (fault)
        return baseline_spoiled_by_test(lasting, test, flags, fault);
    if (test->openmp_threads && behaviour_lacks_library(&probe->built->behaviour))
        return (struct obstacle){OBSTACLE_NO_RUNTIME,
                                 text_format(lasting, "OpenMP's run-time library is missing.\n%s",
                                             probe->built->behaviour.failure)};
    unknown_flags_collect(&testbed->builder, lasting, probe->built, survey->unknown);
    return (struct obstacle){0};
}

/* Tests that lose the same thing for the same reason share a note. */
static void note_loss(struct survey *survey, const struct question *question, const char *loss)
{
    struct arena *arena = survey->set->arena;
    const char *key = text_format(arena, "%s %s", question->variant->name, loss);
    if (words_contain(survey->losses, key))
        return;
    words_add(arena, &survey->losses, key);
    testbed_note(survey->testbed,
                 text_format(arena,
                             "On %s, %s is not effective for %s and tests with its flags "
                             "(\"effective\": false). %s",
                             survey->testbed->plan->target.name, question->variant->name,
                             question->test->name, loss));
}

static struct obstacle judge_variant(struct survey *survey, const struct question *question,
                                     const struct compile *compile)
{
    struct testbed *testbed = survey->testbed;
    if (question->stricts->obstacle.kind)
        return question->stricts->obstacle;
    const char *loss = effect_find_loss(&testbed->builder, survey->set->arena, &compile->probe);
    question->findings->ineffective |= loss != NULL;
    if (loss && !text_equal(loss, compile->plain->loss))
        note_loss(survey, question, loss);
    if (question->test->kind != TEST_KERNEL)
        return (struct obstacle){0};

    struct obstacle obstacle = kernel_link_obstacle(
        &testbed->builder, survey->set->arena, &compile->probe,
        testbed_strict(testbed, compile->probe.built->compiler->language)->flags);
    if (obstacle.kind)
        obstacle.message = text_copy(testbed->workspace->arena, obstacle.message);
    return obstacle;
}

static void judge(struct survey *survey, const struct question *question)
{
    struct probe_findings *findings = question->findings;
    bool may_fuse = false, may_have_fused = false;
    findings->failure = question->stricts ? question->stricts->failure : NULL;
    findings->behaviour =
        testbed_variant(survey->testbed, question->variant, test_link_language(question->test))
            ->behaviour;
    ARRAY_EACH (compile, question->compiles) {
        const struct probe *built = compile->probe.built;
        struct obstacle obstacle = question->stricts
                                       ? judge_variant(survey, question, compile)
                                       : judge_strict(survey, question->test, &compile->probe);
        if (!findings->obstacle.kind)
            findings->obstacle = obstacle;
        if (compile->plain->broken_promise)
            findings->broken_promise = compile->plain->broken_promise;
        if (built->behaviour.failure)
            findings->failure = built->behaviour.failure;
        else if (built->compiler->language == test_link_language(question->test))
            findings->behaviour = built->behaviour;
        const struct behaviour *fusing = &compile->fusing->behaviour;
        may_fuse |= fusing->failure || fusing->found & FOUND_FUSING;
        may_have_fused |= !compile->plain->fuses_nothing;
    }
    if (!question->variant->contracts || may_fuse)
        return;
    findings->ineffective = true;
    if (may_have_fused && !findings->obstacle.kind)
        note_loss(survey, question, "A probe with those flags found nothing fused.");
}

void cell_probes_run(struct testbed *testbed, struct probe_set *set, struct words *unknown)
{
    struct survey survey = {.testbed = testbed, .set = set, .unknown = unknown};
    const struct variant *strict = testbed->plan->strict;
    ARRAY_EACH (test_plan, testbed->plan->tests) {
        const struct probe_findings *stricts = ask_cell(&survey, test_plan->test, strict, NULL);
        ARRAY_EACH (cell, test_plan->cells)
            if (cell->variant != strict)
                ask_cell(&survey, test_plan->test, cell->variant, stricts);
    }
    probe_set_run(set, &testbed->executor);
    ARRAY_EACH (question, survey.questions)
        ARRAY_EACH (compile, question->compiles)
            ask_again_for_device(set, compile);
    probe_set_run(set, &testbed->executor);
    ARRAY_EACH (question, survey.questions)
        judge(&survey, question);
}

struct probe_findings cell_probes_find(const struct testbed *testbed, const struct test *test,
                                       const struct variant *variant)
{
    struct arena arena = {0};
    const struct probe_findings *findings =
        table_get(&testbed->cells, cell_key(&arena, test, variant));
    arena_free(&arena);
    return findings ? *findings : (struct probe_findings){.failure = "this cell was not probed"};
}
