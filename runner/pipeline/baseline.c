#include "pipeline/baseline.h"

#include "build/driver.h"
#include "pipeline/recipe.h"
#include "pipeline/setup.h"
#include "toolchain/flags.h"

#include <stdlib.h>

#define WAY_OUT "To test such flags, give them with --flags, or in a variant of their own."

const char *baseline_liberties(struct arena *arena, const struct behaviour *behaviour)
{
    const char *liberties = behaviour_liberties(arena, behaviour);
    if (!behaviour->fuses)
        return liberties;
    return liberties ? text_format(arena, "fuses a * b + c, %s", liberties) : "fuses a * b + c";
}

struct obstacle baseline_spoiled_by_test(struct arena *arena, const struct test *test,
                                         struct words flags, const char *effect)
{
    return (struct obstacle){
        CODE_UNRESOLVED, "no-baseline",
        text_format(arena,
                    "%s: under the test's flags, %s, strict %s, so it is no baseline.\n" WAY_OUT,
                    origin_describe(arena, test->origin), words_command(arena, flags), effect)};
}

void baseline_add_obstacle(struct station *station, const struct test *test,
                           struct obstacle obstacle)
{
    struct arena *arena = station->pipeline->arena;
    struct obstacle *kept = ARENA_NEW(arena, struct obstacle);
    *kept = obstacle;
    table_put(arena, &station->obstacles, test->name, kept);
}

static bool refuse_flags(struct station *station, struct words flags, const char *where,
                         struct error *error)
{
    const char *spoiler = flags_find_spoiler(flags);
    return !spoiler ||
           error_set(
               error,
               "%s in %s would spoil strict, the baseline of every comparison on %s.\n" WAY_OUT,
               spoiler, where, station->section->target.name);
}

static bool check_compiler_flags(struct station *station, const struct compiler *compiler,
                                 struct error *error)
{
    struct arena *arena = station->pipeline->arena;
    const struct family_variant *strict = &setups_strict(station, compiler->language)->chosen;
    const char *target = origin_describe(arena, station->section->target.origin);
    return refuse_flags(station, compiler->command, "the compiler's command", error) &&
           refuse_flags(station, compiler->cflags,
                        text_format(arena, "the target's cflags (%s)", target), error) &&
           refuse_flags(station, compiler->ldflags,
                        text_format(arena, "the target's ldflags (%s)", target), error) &&
           refuse_flags(
               station, strict->flags,
               text_format(arena, "strict's flags (%s)", origin_describe(arena, strict->origin)),
               error);
}

static void check_test(struct station *station, const struct test *test)
{
    struct arena *arena = station->pipeline->arena;
    const char *spoiler = flags_find_spoiler(test->cflags);
    spoiler = spoiler ? spoiler : flags_find_spoiler(test->ldflags);
    if (spoiler)
        baseline_add_obstacle(
            station, test,
            baseline_spoiled_by_test(arena, test, WORDS(spoiler), "no longer follows IEEE 754"));
    else if (test->openmp_threads && station->section->target.board)
        baseline_add_obstacle(station, test,
                              (struct obstacle){CODE_UNSUPPORTED, "needs-system",
                                                "OpenMP needs an operating system"});
}

bool baseline_check_flags(struct station *station, struct error *error)
{
    const struct settings *settings = station->pipeline->settings;
    if (!refuse_flags(station, settings->cflags, "--cflags", error) ||
        !refuse_flags(station, settings->ldflags, "--ldflags", error))
        return false;
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        if (station->languages & 1u << language &&
            !check_compiler_flags(station, &station->site.toolchain.compilers[language], error))
            return false;
    ARRAY_EACH (task, station->section->tasks)
        check_test(station, task->test);
    return true;
}

static const char *list_suspects(struct arena *arena, const struct compiler *compiler,
                                 const struct variant_setup *strict)
{
    struct text text = {.arena = arena};
    text_append(&text, "The source of it is among these:\n");
    if (compiler->cflags.count)
        text_append(&text, "  --cflags, or the target's cflags: %s\n",
                    words_command(arena, compiler->cflags));
    if (compiler->ldflags.count)
        text_append(&text, "  a flag or library in --ldflags, or the target's ldflags: %s\n",
                    words_command(arena, compiler->ldflags));
    if (!strict->chosen.origin.built_in)
        text_append(&text, "  strict's flags (%s): %s\n",
                    origin_describe(arena, strict->chosen.origin),
                    words_command(arena, strict->flags));
    const char *preloaded = getenv("LD_PRELOAD");
    if (preloaded && *preloaded)
        text_append(&text, "  a library in LD_PRELOAD: %s\n", preloaded);
    text_append(&text, "  the compiler, if it is a wrapper that adds flags such as -ffast-math: %s",
                words_command(arena, compiler->command));
    return text.bytes;
}

/* What the driver passes on shows the flags of a wrapper, a response file or a configuration. */
static const char *find_hidden_spoiler(struct station *station, const struct probe *probe)
{
    struct arena *arena = station->pipeline->arena;
    struct builder *builder = &station->site.builder;
    struct words compiles =
        driver_dry_run(builder, probe->compiler, DRIVER_COMPILES, probe->flags)->commands;
    struct words passed = {0};
    ARRAY_EACH (word, compiles)
        if (!text_equal(*word, "-Ofast")) /* the -O0 after it wins, and a probe sees what is left */
            words_add(arena, &passed, *word);
    return words_contain(passed, "-ffast-math") ? "-ffast-math" : flags_find_spoiler(passed);
}

static bool check_probe(struct station *station, enum language language, struct error *error)
{
    struct arena *arena = station->pipeline->arena;
    const struct variant_setup *strict = setups_strict(station, language);
    if (strict->unsupported)
        return true;

    struct probe probe = recipe_probe(station, arena, language, (struct words){0}, strict->flags);
    const char *liberties = baseline_liberties(arena, &strict->behaviour);
    const char *hidden = find_hidden_spoiler(station, &probe);
    if (!liberties && !hidden)
        return true;
    return error_set(error,
                     "on %s, strict is spoiled for %s, so it is no baseline: %s%s%s.\n%s\n" WAY_OUT,
                     station->section->target.name, language_name(language),
                     hidden ? text_format(arena, "the compiler really gets %s", hidden) : "",
                     hidden && liberties ? ", and " : "",
                     liberties ? text_format(arena, "a probe shows that it %s", liberties) : "",
                     list_suspects(arena, probe.compiler, strict));
}

bool baseline_check_probes(struct station *station, struct error *error)
{
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        if (station->languages & 1u << language && !check_probe(station, language, error))
            return false;
    return true;
}
