#include "pipeline/setup.h"

#include "base/path.h"
#include "build/driver.h"
#include "pipeline/baseline.h"
#include "pipeline/recipe.h"
#include "toolchain/flags.h"

#include <string.h>

static struct variant_setup *find_setup(const struct station *station,
                                        const struct variant *variant, enum language language)
{
    size_t index = 0;
    while (station->section->variants.items[index] != variant)
        index++;
    return &station->setups[index * LANGUAGE_COUNT + language];
}

const struct variant_setup *station_setup(const struct station *station,
                                          const struct variant *variant, enum language language)
{
    return find_setup(station, variant, language);
}

const struct variant_setup *setups_strict(const struct station *station, enum language language)
{
    return find_setup(station, station->section->variants.items[0], language);
}

static void set_unsupported(struct variant_setup *setup, const char *reason, const char *message)
{
    setup->unsupported_reason = reason;
    setup->unsupported = message;
}

static struct words replace_flag(struct arena *arena, struct words flags, const char *old,
                                 struct words replacement)
{
    struct words replaced = {0};
    ARRAY_EACH (flag, flags)
        words_extend(arena, &replaced, text_equal(*flag, old) ? replacement : WORDS(*flag));
    return replaced;
}

static struct words spell_flags(struct station *station, const struct compiler *compiler,
                                const struct family_variant *chosen)
{
    struct arena *arena = station->pipeline->arena;
    const char *folder = chosen->origin.file ? path_folder(arena, chosen->origin.file) : ".";
    struct words flags = flags_resolve_paths(arena, chosen->flags, folder);
    flags = flags_for_language(arena, flags, compiler->language);
    flags = driver_match_lld(&station->site.builder, arena, compiler, flags);
    if (chosen->origin.built_in && words_contain(flags, "-Ofast") &&
        driver_dry_run(&station->site.builder, compiler, DRIVER_COMPILES, flags)
            ->calls_ofast_deprecated)
        return replace_flag(arena, flags, "-Ofast", WORDS("-O3", "-ffast-math"));
    return flags;
}

static void choose_flags(struct station *station, const struct variant *variant,
                         const struct compiler *compiler)
{
    struct arena *arena = station->pipeline->arena;
    const struct family *family = compiler->family;
    struct variant_setup *setup = find_setup(station, variant, compiler->language);
    setup->chosen = family_variant_of(family, variant);
    setup->chosen.flags = spell_flags(station, compiler, &setup->chosen);
    setup->flags = words_copy(arena, setup->chosen.flags);

    if (variant->unroll && family->unroll_pragma)
        words_add(arena, &setup->flags,
                  text_format(arena, "-DFPK_UNROLL_PRAGMA=%s", family->unroll_pragma));
    if (variant->pragma != PRAGMA_NONE && family->pragma != PRAGMA_ABSENT) {
        const char *header =
            variant->pragma == PRAGMA_ON ? "harness/pragma/on.h" : "harness/pragma/off.h";
        words_extend(arena, &setup->flags, WORDS("-include", workspace_data_path(arena, header)));
    }

    if (setup->chosen.unsupported)
        set_unsupported(setup, "no-such-flag", setup->chosen.unsupported);
    else if (variant->pragma != PRAGMA_NONE && family->pragma == PRAGMA_ABSENT)
        set_unsupported(setup, "no-pragma",
                        text_format(arena, "%s has no #pragma STDC FP_CONTRACT", family->name));
    else if (station->site.toolchain.linker && words_find_prefix(setup->flags, "-flto"))
        set_unsupported(setup, "no-lto",
                        "this target links with another compiler, which cannot read "
                        "this one's intermediate code");
    else if (station->site.toolchain.target->board && compiler->language > LANGUAGE_CXX)
        set_unsupported(
            setup, "needs-system",
            text_format(arena, "%s needs an operating system", language_name(compiler->language)));
}

static void choose_for_language(void *context, size_t language)
{
    struct station *station = context;
    const struct compiler *compiler = &station->site.toolchain.compilers[language];
    ARRAY_EACH (variant, station->section->variants) {
        if (compiler->missing)
            set_unsupported(find_setup(station, *variant, language), "no-compiler",
                            compiler->missing);
        else
            choose_flags(station, *variant, compiler);
    }
}

void setups_choose_flags(struct station *station)
{
    station->setups = ARENA_NEW_ARRAY(station->pipeline->arena, struct variant_setup,
                                      station->section->variants.count * LANGUAGE_COUNT);
    scheduler_map(station->site.workspace->scheduler, LANGUAGE_COUNT, choose_for_language, station);
}

/* The probes of a station. It is walked twice: first to ask, then to read the answers. */
struct inquiry {
    struct station *station;
    struct arena arena;
    ARRAY(struct probe) probes;
    struct table asked; /* a probe's flags to its index */
    bool answered;
};

static struct behaviour ask(struct inquiry *inquiry, enum language language,
                            struct words test_flags, struct words variant_flags)
{
    struct arena *arena = &inquiry->arena;
    struct probe probe = recipe_probe(inquiry->station, arena, language, test_flags, variant_flags);
    const char *key = text_format(arena, "%d %s", language, words_command(arena, probe.flags));
    size_t *index = table_get(&inquiry->asked, key);
    if (!index) {
        index = ARENA_NEW(arena, size_t);
        *index = inquiry->probes.count;
        table_put(arena, &inquiry->asked, key, index);
        ARRAY_PUSH(arena, inquiry->probes, probe);
    }
    return inquiry->probes.items[*index].behaviour;
}

static bool lacks_library(const struct behaviour *behaviour)
{
    struct words signs = WORDS("cannot find -l", "cannot find lib", "unable to find library",
                               "cannot open shared object", ".spec");
    ARRAY_EACH (sign, signs)
        if (behaviour->failure && strstr(behaviour->failure, *sign))
            return true;
    return false;
}

/* A pragma is proved only against controls: the same flags without it, and flags that must fuse. */
static void check_pragma(struct inquiry *inquiry, const struct variant *variant,
                         const struct compiler *compiler, struct variant_setup *setup)
{
    struct arena *arena = inquiry->station->pipeline->arena;
    struct words plain = setup->chosen.flags, none = {0};
    struct words fusing =
        replace_flag(&inquiry->arena, plain, "-ffp-contract=off", WORDS("-ffp-contract=on"));
    struct behaviour without = ask(inquiry, compiler->language, none, plain);
    struct behaviour control = ask(inquiry, compiler->language, none, fusing);
    if (!inquiry->answered || setup->behaviour.failure)
        return;

    bool asks_fusing = variant->pragma == PRAGMA_ON, fuses = setup->behaviour.fuses;
    setup->pragma_honoured = fuses == asks_fusing && !without.failure && without.fuses != fuses;
    setup->ineffective = asks_fusing ? !fuses : !without.fuses;
    bool ignored = asks_fusing ? !fuses && control.fuses : fuses;
    if (compiler->family->pragma == PRAGMA_IGNORED && !setup->pragma_honoured)
        set_unsupported(setup, "pragma-ignored",
                        text_format(arena, "%s %ld ignores #pragma STDC FP_CONTRACT",
                                    compiler->family->name, compiler->major));
    else if (ignored)
        setup->broken_promise = text_format(
            arena, "%s promises to honour #pragma STDC FP_CONTRACT %s, but under it a probe %s.",
            compiler->family->name, asks_fusing ? "ON" : "OFF",
            fuses ? "fused a * b + c" : "did not fuse a * b + c, as -ffp-contract=on does");
}

static void check_variant(struct inquiry *inquiry, const struct variant *variant,
                          const struct compiler *compiler)
{
    struct arena *arena = inquiry->station->pipeline->arena;
    struct variant_setup *setup = find_setup(inquiry->station, variant, compiler->language);
    if (compiler->language == LANGUAGE_CUDA && !inquiry->station->site.platform.has_gpu)
        set_unsupported(setup, "no-gpu", "the device has no CUDA GPU");
    if (setup->unsupported)
        return;

    setup->behaviour = ask(inquiry, compiler->language, (struct words){0}, setup->flags);
    if (variant->pragma != PRAGMA_NONE) {
        check_pragma(inquiry, variant, compiler, setup);
        return;
    }
    if (!inquiry->answered)
        return;

    if (compiler->language != LANGUAGE_C && lacks_library(&setup->behaviour))
        set_unsupported(setup, "no-runtime",
                        text_format(arena, "%s's run-time library is missing:\n%s",
                                    language_name(compiler->language), setup->behaviour.failure));
    setup->ineffective = variant->contracts && !setup->behaviour.failure && !setup->behaviour.fuses;
    const char *liberties = baseline_liberties(arena, &setup->behaviour);
    if (liberties && variant->expect == EXPECT_EXACT && setup->chosen.origin.built_in)
        setup->broken_promise = text_format(
            arena, "%s promises the strict bits under %s, but a probe shows that it %s.",
            compiler->family->name, words_command(arena, setup->flags), liberties);
}

static const char *effect_key(struct arena *arena, const struct test *test,
                              const struct variant *variant, enum language language)
{
    return text_format(arena, "%d %s\n%s", language, variant->name, test->name);
}

bool setups_is_ineffective(const struct station *station, struct arena *arena,
                           const struct test *test, const struct variant *variant,
                           enum language language)
{
    const bool *fuses = table_get(&station->effects, effect_key(arena, test, variant, language));
    return fuses ? !*fuses : station_setup(station, variant, language)->ineffective;
}

static void check_own_cpu(struct inquiry *inquiry, const struct task *task, enum language language,
                          struct words test_flags)
{
    struct station *station = inquiry->station;
    struct arena *arena = station->pipeline->arena;
    ARRAY_EACH (cell, task->cells) {
        const struct variant *variant = cell->variant;
        const struct variant_setup *setup = station_setup(station, variant, language);
        if (!variant->contracts || setup->unsupported)
            continue;
        struct behaviour behaviour =
            ask(inquiry, language, test_flags,
                variant->pragma == PRAGMA_OFF ? setup->chosen.flags : setup->flags);
        if (!inquiry->answered || behaviour.failure)
            continue;
        bool *fuses = ARENA_NEW(arena, bool);
        *fuses = behaviour.fuses;
        table_put(arena, &station->effects, effect_key(arena, task->test, variant, language),
                  fuses);
    }
}

static void check_test_flags(struct inquiry *inquiry, const struct task *task,
                             enum language language)
{
    const struct test *test = task->test;
    struct station *station = inquiry->station;
    struct arena *arena = station->pipeline->arena;
    const struct variant_setup *strict = setups_strict(station, language);
    if (strict->unsupported || table_get(&station->obstacles, test->name))
        return;
    struct words flags = flags_for_code(
        &inquiry->arena, recipe_test_flags(station, &inquiry->arena, test, language));
    if (!flags.count)
        return;
    if (flags_choose_cpu(flags))
        check_own_cpu(inquiry, task, language, flags);

    struct behaviour behaviour = ask(inquiry, language, flags, strict->flags);
    const char *liberties = baseline_liberties(arena, &behaviour);
    struct obstacle obstacle = {0};
    if (liberties)
        obstacle = baseline_spoiled_by_test(arena, test, flags, liberties);
    else if (test->openmp_threads && lacks_library(&behaviour))
        obstacle = (struct obstacle){
            CODE_UNSUPPORTED, "no-runtime",
            text_format(arena, "OpenMP's run-time library is missing:\n%s", behaviour.failure)};
    if (obstacle.reason)
        baseline_add_obstacle(station, test, obstacle);
}

static void inquire(struct inquiry *inquiry)
{
    const struct station *station = inquiry->station;
    const struct section *section = station->section;
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        if (!(station->languages & 1u << language))
            continue;
        struct words used = words_copy(&inquiry->arena, WORDS("strict"));
        ARRAY_EACH (task, section->tasks)
            if (test_languages(task->test) & 1u << language)
                ARRAY_EACH (cell, task->cells)
                    words_add_new(&inquiry->arena, &used, cell->variant->name);
        ARRAY_EACH (variant, section->variants)
            if (station->extra_languages & 1u << language || words_contain(used, (*variant)->name))
                check_variant(inquiry, *variant, &station->site.toolchain.compilers[language]);

        ARRAY_EACH (task, section->tasks)
            if (test_languages(task->test) & 1u << language)
                check_test_flags(inquiry, task, language);
    }
}

void setups_probe(struct station *station)
{
    struct inquiry inquiry = {.station = station};
    inquire(&inquiry);
    probe_behaviours(&station->site, inquiry.probes.items, inquiry.probes.count);
    inquiry.answered = true;
    inquire(&inquiry);
    arena_free(&inquiry.arena);
}
