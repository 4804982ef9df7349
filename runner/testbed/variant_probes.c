#include "testbed/variant_probes.h"

#include "testbed/baseline.h"
#include "testbed/effect.h"
#include "testbed/unknown_flags.h"

struct question {
    const struct variant *variant;
    struct probed_variant *probed;
    struct controlled_probe probe;
    /* A pragma is proved only against the same flags without it, and flags that must fuse. */
    const struct probe *without_pragma, *fusing;
};

static struct controlled_probe ask(const struct testbed *testbed, struct probe_set *set,
                                   enum language language, struct words flags)
{
    return control_ask(set, testbed_probe(testbed, set->arena, language, flags), flags);
}

static void judge_pragma(struct arena *arena, const struct question *question)
{
    const struct compiler *compiler = question->probe.built->compiler;
    const struct behaviour *without = &question->without_pragma->behaviour;
    struct probed_variant *probed = question->probed;
    bool asks_fusing = question->variant->pragma == PRAGMA_ON;
    bool fuses = probed->behaviour.found & FOUND_FUSING;
    bool fuses_without = without->found & FOUND_FUSING;

    probed->pragma_honoured = fuses == asks_fusing && !without->failure && fuses_without != fuses;
    probed->fuses_nothing = asks_fusing ? !fuses : !fuses_without;
    bool ignored = asks_fusing ? !fuses && question->fusing->behaviour.found & FOUND_FUSING : fuses;
    if (compiler->family->pragma == PRAGMA_IGNORED && !probed->pragma_honoured)
        probed->obstacle = (struct obstacle){
            OBSTACLE_PRAGMA_IGNORED, text_format(arena, "%s %ld ignores #pragma STDC FP_CONTRACT",
                                                 compiler->family->name, compiler->major)};
    else if (ignored)
        probed->broken_promise = text_format(
            arena, "%s promises to honour #pragma STDC FP_CONTRACT %s, but under it a probe %s.",
            compiler->family->name, asks_fusing ? "ON" : "OFF",
            fuses ? "fused a * b + c" : "did not fuse a * b + c, as -ffp-contract=on does");
}

static void judge_flags(struct arena *arena, const struct question *question)
{
    const struct compiler *compiler = question->probe.built->compiler;
    struct probed_variant *probed = question->probed;
    const struct behaviour *behaviour = &probed->behaviour;
    if (compiler->language != LANGUAGE_C && behaviour_lacks_library(behaviour))
        probed->obstacle =
            (struct obstacle){OBSTACLE_NO_RUNTIME,
                              text_format(arena, "%s's run-time library is missing.\n%s",
                                          language_name(compiler->language), behaviour->failure)};
    probed->fuses_nothing =
        question->variant->contracts && !behaviour->failure && !(behaviour->found & FOUND_FUSING);
    const char *liberties = baseline_liberties(arena, behaviour);
    if (liberties && question->variant->expect == EXPECT_EXACT && probed->chosen.origin.built_in)
        probed->broken_promise = text_format(
            arena, "%s promises the strict bits under %s, but a probe shows that it %s.",
            compiler->family->name, words_command(arena, probed->flags), liberties);
}

static void judge(struct testbed *testbed, const struct question *question, struct words *unknown)
{
    struct arena *arena = testbed->workspace->arena;
    struct probed_variant *probed = question->probed;
    probed->behaviour = question->probe.built->behaviour;
    if (question->variant->pragma == PRAGMA_NONE)
        judge_flags(arena, question);
    else if (!probed->behaviour.failure)
        judge_pragma(arena, question);
    if (probed->obstacle.kind)
        return;

    if (question->variant == testbed->plan->strict) {
        probed->fault = baseline_find_fault(&testbed->builder, arena, &question->probe);
        unknown_flags_collect(&testbed->builder, arena, question->probe.built, unknown);
    } else {
        probed->loss = effect_find_loss(&testbed->builder, arena, &question->probe);
    }
}

static bool is_used(const struct testbed *testbed, const struct variant *variant,
                    enum language language)
{
    if (variant == testbed->plan->strict || testbed->extra_languages & 1u << language)
        return true;
    ARRAY_EACH (test_plan, testbed->plan->tests)
        ARRAY_EACH (cell, test_plan->cells)
            if (cell->variant == variant && test_languages(test_plan->test) & 1u << language)
                return true;
    return false;
}

static struct question ask_variant(const struct testbed *testbed, struct probe_set *set,
                                   const struct variant *variant, enum language language)
{
    struct probed_variant *probed = testbed_variant(testbed, variant, language);
    struct question question = {
        .variant = variant, .probed = probed, .probe = ask(testbed, set, language, probed->flags)};
    if (variant->pragma != PRAGMA_NONE) {
        struct words plain = probed->chosen.flags;
        struct words fusing =
            words_replace(set->arena, plain, "-ffp-contract=off", WORDS("-ffp-contract=on"));
        question.without_pragma = ask(testbed, set, language, plain).built;
        question.fusing = ask(testbed, set, language, fusing).built;
    }
    return question;
}

void variant_probes_run(struct testbed *testbed, struct probe_set *set, struct words *unknown)
{
    ARRAY(struct question) questions = {0};
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        ARRAY_EACH (variant, testbed->plan->variants) {
            if (!(testbed->languages & 1u << language) || !is_used(testbed, *variant, language))
                continue;
            struct obstacle *obstacle = &testbed_variant(testbed, *variant, language)->obstacle;
            if (language == LANGUAGE_CUDA && !testbed->platform.has_gpu)
                *obstacle = (struct obstacle){OBSTACLE_NO_GPU, "the device has no CUDA GPU"};
            if (!obstacle->kind)
                ARRAY_PUSH(set->arena, questions, ask_variant(testbed, set, *variant, language));
        }
    }
    probe_set_run(set, &testbed->executor);
    ARRAY_EACH (question, questions)
        judge(testbed, question, unknown);
}
