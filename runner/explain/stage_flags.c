#include "explain/stage_flags.h"

#include "explain/delta.h"
#include "explain/meaning.h"
#include "explain/stage_files.h"
#include "toolchain/flags.h"

#include <string.h>

/* Patterns for the parts that are the cause nearly every time. */
static const char *const usual_causes[] = {
    "-ffp-contract=*",
    "-fassociative-math -fno-signed-zeros -fno-trapping-math",
};

struct flag_stage {
    const struct search *search;
    struct parts parts;
    bool wants_answer; /* the variant's own result, and not just its symptom */
    const char *among; /* patterns for the parts that are searched */
    struct cause cause;
};

static struct outcome try_parts(struct flag_stage *stage, const bool *chosen)
{
    return search_try(stage->search, parts_candidate(stage->search, &stage->parts, chosen));
}

static const bool *only_among(struct flag_stage *stage, const bool *chosen)
{
    bool *kept = delta_uniform(stage->search->arena, stage->parts.all.count, false);
    for (size_t i = 0; i < stage->parts.all.count; i++)
        kept[i] = chosen[i] && flag_matches(stage->among, stage->parts.all.items[i].name);
    return kept;
}

static bool parts_suffice(void *context, const bool *chosen)
{
    struct flag_stage *stage = context;
    struct outcome outcome = try_parts(stage, only_among(stage, chosen));
    return stage->wants_answer ? outcome.is_variant : outcome.shows;
}

static const bool *minimise(struct flag_stage *stage)
{
    return delta_minimise(stage->search->arena, stage->parts.all.count, parts_suffice, stage);
}

/* Leaves `among` as the first that shows the symptom, or as every part. */
static bool try_usual_causes(struct flag_stage *stage)
{
    const bool *every = delta_uniform(stage->search->arena, stage->parts.all.count, true);
    for (size_t i = 0; i < COUNT_OF(usual_causes); i++) {
        stage->among = usual_causes[i];
        if (parts_suffice(stage, every))
            return true;
    }
    stage->among = "*";
    return false;
}

/* An umbrella is an answer only where its parts together fall short of it. */
static struct outcome try_whole(struct flag_stage *stage)
{
    struct parts *parts = &stage->parts;
    size_t all = parts->all.count;
    const bool *every = delta_uniform(stage->search->arena, all, true);
    while (parts->all.count && parts->all.items[parts->all.count - 1].is_umbrella)
        parts->all.count--;
    struct outcome narrow = try_parts(stage, every);
    size_t narrow_count = parts->all.count;
    if (narrow.is_variant || narrow_count == all)
        return narrow;

    parts->all.count = all;
    struct outcome wide = try_parts(stage, every);
    if (wide.is_variant || !narrow.shows)
        return wide;
    parts->all.count = narrow_count;
    return narrow;
}

static struct words names_of(struct flag_stage *stage, const bool *chosen)
{
    struct words names = {0};
    for (size_t i = 0; i < stage->parts.all.count; i++)
        if (chosen[i])
            words_add(stage->search->arena, &names, stage->parts.all.items[i].name);
    return names;
}

static void add_remedies(struct flag_stage *stage, const bool *chosen)
{
    const struct search *search = stage->search;
    for (size_t i = 0; i < stage->parts.all.count; i++) {
        const struct part *part = &stage->parts.all.items[i];
        for (enum language language = 0; chosen[i] && !part->is_shared && language < LANGUAGE_COUNT;
             language++) {
            if (part->remedy[language])
                words_add_new(search->arena, &stage->cause.remedies[language],
                              part->remedy[language]);
            if (part->is_own && part->on[language].count)
                words_add_new(search->arena, &stage->cause.droppable,
                              words_join(search->arena, part->on[language], " "));
        }
    }
}

static const char *join_prose(struct arena *arena, struct words phrases)
{
    if (phrases.count < 2)
        return words_join(arena, phrases, "");
    const char *last = phrases.items[--phrases.count];
    return text_format(arena, "%s, and %s", words_join(arena, phrases, ", "), last);
}

static const char *const effects[] = {
    [SYMPTOM_OTHER_BITS] = "has other bits",
    [SYMPTOM_OUT_OF_TOLERANCE] = "is out of tolerance",
    [SYMPTOM_RAISES] = "comes with an exception",
    [SYMPTOM_ENDS_BADLY] = "is a failure",
};

static void remark_on_reach(const struct search *search, const struct cause *cause)
{
    const char *context = words_command(search->arena, cause->context);
    const char *with = !*context ? "That"
                       : cause->flags.count || cause->hints.count
                           ? text_format(search->arena, "With %s, that", context)
                           : context;
    if (cause->gives_answer)
        search_remark(search, "Cause", "%s alone gives %s's own result.", with,
                      search->variant->name);
    else if (cause->reach_is_unknown)
        search_remark(search, "Cause", "%s moves the result from the worst file alone.", with);
    else
        search_remark(search, "Cause", "%s gives a result that %s, but not %s's own%s%s.", with,
                      effects[search->symptom], search->variant->name,
                      cause->all_flags.count ? ", which takes " : "",
                      words_join(search->arena, cause->all_flags, " "));
}

static bool may_set_contraction(const struct trial *trial)
{
    ARRAY_EACH (unit, trial->recipe.units)
        ARRAY_EACH (word, unit->flags)
            if (flag_of(*word).row->umbrella || flag_matches("*fp-contract=* *fp-model* @*", *word))
                return true;
    return false;
}

static void remark_on_parts(struct flag_stage *stage, const bool *chosen, struct words liberties)
{
    const struct search *search = stage->search;
    struct words flags = stage->cause.flags;
    if (stage->cause.only_flushes) {
        search_remark(search, "Cause",
                      "flush-to-zero: the processor treats subnormal numbers as zero. Fast-math on "
                      "the link line turns that on for the whole process.");
        return;
    }
    search_remark(search, "Cause", "%s, which %s the compiler %s.",
                  words_join(search->arena, flags, " "), flags.count > 1 ? "together let" : "lets",
                  join_prose(search->arena, liberties));

    const struct compiler *compiler = guilty_compiler(search, NULL);
    const char *fusing = words_find_prefix(names_of(stage, chosen), "-ffp-contract=");
    if (fusing && !may_set_contraction(search->trial))
        search_remark(search, "Cause", "%s is %s's default.", fusing,
                      compiler_label(search->arena, compiler));
    struct hint pragma = fusing ? source_find_contract_off(search) : (struct hint){0};
    if (pragma.file)
        search_remark(
            search, "Cause", "The pragma at %s:%ld does not forbid it: %s.", pragma.file,
            pragma.line,
            compiler->family->pragma == PRAGMA_IGNORED ? "this compiler ignores STDC FP_CONTRACT"
            : text_equal(fusing, "-ffp-contract=fast") ? "-ffp-contract=fast overrides every pragma"
                                                       : "it does not cover this code");
}

/* The injected pragma takes back what -ffp-contract=on allows. */
static bool is_forbidden(const struct search *search, const struct part *part)
{
    return search->variant->pragma == PRAGMA_OFF && text_equal(part->name, "-ffp-contract=on");
}

/* Nothing says that such a flag keeps strict's result. */
static bool needs_unknown_flag(struct flag_stage *stage, const bool *chosen)
{
    const struct search *search = stage->search;
    struct words unknown = {0};
    for (size_t i = 0; i < stage->parts.all.count; i++)
        if (chosen[i] && stage->parts.all.items[i].is_unknown)
            words_add(search->arena, &unknown, stage->parts.all.items[i].name);
    if (!unknown.count)
        return false;
    struct candidate plain = candidate_with_alike(search->arena, stage->cause.bad, WORDS("-O0"));
    search_remark(search, "Cause", "%s: without that, the difference is gone. %s",
                  words_join(search->arena, unknown, " "),
                  search_try(search, plain).shows
                      ? "It moves the result at -O0 too, so it changes what the source means."
                      : "fprepro does not know what it allows, so see the compiler's manual. If it "
                        "only turns an optimisation on, suspect the test or the compiler.");
    return true;
}

static bool is_permitted_otherwise(struct flag_stage *stage, const bool *chosen)
{
    const struct search *search = stage->search;
    struct cause *cause = &stage->cause;
    struct permission permission = meaning_find(search, &stage->parts, chosen);
    cause->good_is_baseline = permission.found;
    if (!permission.found)
        permission = permission_find(search, cause->bad);
    if (!permission.found)
        return false;
    cause->good = permission.good;
    cause->hints = permission.hints;
    words_extend(search->arena, &cause->flags, permission.flags);
    if (permission.are_given)
        words_extend(search->arena, &cause->droppable, permission.flags);
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        words_extend(search->arena, &cause->remedies[language], permission.remedies[language]);
    return true;
}

static const char *optimisation_of(struct arena *arena, const struct trial *trial)
{
    struct words shown = {0};
    ARRAY_EACH (unit, trial->recipe.units)
        ARRAY_EACH (flag, unit->flags)
            if (flag_matches("-O* -m*", *flag))
                words_add_new(arena, &shown, *flag);
    return shown.count ? words_command(arena, shown) : "no -O or -m flag";
}

/* Both builds were found to be permitted to differ from strict. */
static void permit_by_shared_parts(const struct search *search, struct cause *cause)
{
    cause->verdict = FINDING_PERMITTED;
    cause->good = candidate_of(search->baseline);
    cause->good_is_baseline = true;
    search_remark(search, "Cause",
                  "No liberty that only %s has. %s has %s, and each may use its liberties in its "
                  "own way: %s is built with %s, and %s with %s.",
                  search->trial->name, search->baseline->name,
                  words_join(search->arena, search->shared_parts, " "), search->trial->name,
                  optimisation_of(search->arena, search->trial), search->baseline->name,
                  optimisation_of(search->arena, search->baseline));
}

static void settle_verdict(struct flag_stage *stage, const bool *chosen)
{
    const struct search *search = stage->search;
    struct cause *cause = &stage->cause;
    bool *without = delta_uniform(search->arena, stage->parts.all.count, false);
    struct words liberties = {0};
    bool flushes = false;
    bool is_known = parts_are_known(&(struct unit){.compiler = guilty_compiler(search, NULL)});
    for (size_t i = 0; i < stage->parts.all.count; i++) {
        const struct part *part = &stage->parts.all.items[i];
        if (chosen[i] && part->allows && !is_forbidden(search, part))
            words_add_new(search->arena, &liberties, part->allows);
        flushes = flushes || (chosen[i] && part->flushes);
    }
    cause->only_flushes = flushes && cause->flags.count == 1;
    cause->good = parts_candidate(search, &stage->parts, without);

    if (liberties.count) {
        cause->verdict = FINDING_PERMITTED;
        remark_on_parts(stage, chosen, liberties);
    } else if (search->shared_parts.count && !cause->flags.count) {
        permit_by_shared_parts(search, cause);
    } else if ((is_known && needs_unknown_flag(stage, chosen)) ||
               is_permitted_otherwise(stage, chosen)) {
        cause->verdict = FINDING_PERMITTED;
    } else if (!is_known) {
        search_remark(search, "Cause", "What this compiler's flags allow is not known.");
    } else {
        cause->verdict = FINDING_SUSPECT;
        if (!cause->flags.count) {
            cause->good = candidate_of(search->baseline);
            cause->good_is_baseline = true;
        }
        search_remark(search, "Cause",
                      "%s%s, with every floating-point liberty off. That promises the strict "
                      "result, if the test has only one.",
                      cause->flags.count ? "" : "Optimisation alone",
                      words_join(search->arena, cause->flags, " "));
    }
}

static struct words shown_context(struct flag_stage *stage)
{
    struct words shown = {0};
    ARRAY_EACH (unit, stage->cause.bad.recipe.units)
        ARRAY_EACH (flag, unit->flags)
            if (flag_matches("-O* -m*", *flag) && !unit->shared_module &&
                !words_contain(unit->compiler->cflags, *flag) &&
                !words_contain(stage->cause.flags, *flag))
                words_add_new(stage->search->arena, &shown, *flag);
    return shown;
}

/* The fewest flags that show the symptom may give another result than the variant's, so a second
 * search can follow, in all the guilty files. Its first `named` flags are parts. */
static void find_reach(struct flag_stage *stage, const struct search *guilty, const bool *chosen,
                       size_t named)
{
    struct cause *cause = &stage->cause;
    bool has_others = guilty != stage->search;
    cause->gives_answer = search_try(stage->search, cause->bad).is_variant;
    cause->reach_is_unknown = !cause->gives_answer && has_others && guilty->is_thrifty;
    stage->search = guilty;
    if (!cause->gives_answer && !cause->reach_is_unknown)
        cause->gives_answer = try_parts(stage, chosen).is_variant;

    if (cause->gives_answer) {
        cause->all_flags = cause->flags;
    } else if (!guilty->is_thrifty && try_whole(stage).is_variant) {
        stage->wants_answer = true;
        stage->among = "*";
        const bool *needed = minimise(stage);
        cause->all_flags = names_of(stage, needed);
        for (size_t i = named; i < cause->flags.count; i++) /* a permission's */
            words_add(guilty->arena, &cause->all_flags, cause->flags.items[i]);
        add_remedies(stage, needed);
    }
}

struct cause stage_flags(const struct search *search, const struct search *guilty)
{
    struct arena *arena = search->arena;
    struct flag_stage stage = {.search = search, .parts = parts_expand(search)};
    struct cause *cause = &stage.cause;
    struct outcome whole =
        try_usual_causes(&stage) ? (struct outcome){.shows = true} : try_whole(&stage);
    if (!whole.shows) {
        search_remark(search, "Cause",
                      "Not found: %s's flags, once taken apart and given one by one, %s.",
                      search->variant->name,
                      whole.result ? "do not have this effect" : "do not build or run");
        return *cause;
    }

    const bool *chosen = minimise(&stage);
    cause->bad = parts_candidate(search, &stage.parts, chosen);
    cause->has_flags = true;
    cause->flags = names_of(&stage, chosen);
    cause->fuses = words_find_prefix(cause->flags, "-ffp-contract=") ||
                   words_find_prefix(cause->flags, "#pragma");
    add_remedies(&stage, chosen);
    size_t named = cause->flags.count;
    settle_verdict(&stage, chosen);
    cause->context = shown_context(&stage);
    if (!guilty)
        return *cause;

    find_reach(&stage, guilty, chosen, named);
    /* All other parts join the remedies last, for a cure that needs more than the cause. */
    stage.parts = parts_expand(guilty);
    add_remedies(&stage, delta_uniform(arena, stage.parts.all.count, true));
    remark_on_reach(search, cause);
    return *cause;
}
