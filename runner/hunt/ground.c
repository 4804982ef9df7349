#include "hunt/ground.h"

#include "testbed/features.h"
#include "testbed/probe_program.h"
#include "toolchain/dialect.h"
#include "toolchain/flags.h"

#include <fnmatch.h>
#include <string.h>

enum {
    MOST_MEMORY = 32 * 1024,
    MOST_ROUTINES_PER_FILE = 300,
    FLASH_PER_ROUTINE = 6 * 1024
};

static bool only_fuses(const struct flag *flag)
{
    return flag->class != FLAG_LIBERTY || flag->row->liberty == LIBERTY_CONTRACTION ||
           flag->row->liberty == LIBERTY_ENVIRONMENT;
}

/* It goes by what the flags say. A probe that sees more than that has seen a bug. */
static enum promise find_promise(struct arena *arena, const struct variant *variant,
                                 const struct probed_variant *probed, struct words all_flags)
{
    if (variant->expect == EXPECT_EXACT)
        return PROMISE_EXACT;
    struct flag_list flags = flags_parse(arena, probed->chosen.flags);
    const char *contraction = NULL;
    ARRAY_EACH (flag, flags) {
        if (flag->class == FLAG_UNKNOWN || !only_fuses(flag))
            return PROMISE_ANY_ORDER;
        if (flag->row->liberty == LIBERTY_CONTRACTION)
            contraction = flag->spelling;
    }
    /* What a user's own flags leave unsaid is the compiler's default, which may be fast-math. */
    if (!probed->chosen.origin.built_in &&
        (probed->behaviour.failure || behaviour_liberties(arena, &probed->behaviour)))
        return PROMISE_ANY_ORDER;
    if (text_equal(contraction, "-ffp-contract=off"))
        return variant->pragma == PRAGMA_ON ? PROMISE_FUSES_WITHIN : PROMISE_EXACT;
    return text_equal(contraction, "-ffp-contract=on") &&
                   !words_find_prefix(all_flags, "-ffp-contract=fast")
               ? PROMISE_FUSES_WITHIN
               : PROMISE_FUSES_ACROSS;
}

static const struct test *no_test(void)
{
    static const struct test test = {.name = "hunt", .kind = TEST_PROGRAM};
    return &test;
}

static void add_variant(struct ground *ground, const struct variant *variant, struct words *notes)
{
    struct testbed *testbed = ground->testbed;
    struct arena *arena = testbed->workspace->arena;
    const struct probed_variant *probed = testbed_variant(testbed, variant, LANGUAGE_C);
    const char *unmet = features_find(testbed, no_test(), variant, variant->requirements, false);
    const char *obstacle = probed->obstacle.kind ? probed->obstacle.message
                           : unmet               ? text_format(arena, "it requires: %s", unmet)
                                                 : NULL;
    /* Any other variant whose probe failed is hunted all the same: that may be a bug. */
    if (!obstacle && variant == testbed->plan->strict)
        obstacle = probed->behaviour.failure;
    if (obstacle) {
        words_add(arena, notes,
                  text_format(arena, "%s/%s was not hunted: %s", ground->name, variant->name,
                              text_trim(arena, obstacle)));
        return;
    }
    struct hunted_variant hunted = {variant,
                                    testbed_probe(testbed, arena, LANGUAGE_C, probed->flags),
                                    .rules = {.formats = &ground->formats}};
    hunted.build.flags = flags_without(arena, hunted.build.flags, TRAIT_HINDERS_PROBE);
    const struct probed_variant *witness =
        probed->behaviour.failure ? testbed_variant(testbed, testbed->plan->strict, LANGUAGE_C)
                                  : probed;
    bool is_wide = witness->behaviour.found & FOUND_WIDE_MACRO;
    hunted.rules.promise =
        is_wide ? PROMISE_ANY_ORDER : find_promise(arena, variant, probed, hunted.build.flags);
    if (is_wide || (hunted.rules.promise == PROMISE_ANY_ORDER && !probed->chosen.origin.built_in))
        words_add(arena, notes,
                  text_format(
                      arena, "%s/%s may %s, so it gets only inputs for which every order is exact.",
                      ground->name, variant->name,
                      is_wide ? "evaluate in a wider type" : "do more than fuse"));
    ARRAY_PUSH(arena, ground->variants, hunted);
}

static void survey_types(struct ground *ground, struct words *notes)
{
    struct arena *arena = ground->testbed->workspace->arena;
    const struct probe *strict = &ground->variants.items[0].build;
    struct standalone programs[2];
    for (int i = 0; i < 2; i++) {
        struct words flags = words_copy(arena, strict->flags);
        words_add(arena, &flags, i ? "-DTRY_LONG" : "-DTRY_HALF");
        programs[i] = probe_program(&ground->executor, arena, "../hunt/types.c", strict->compiler,
                                    flags, strict->link_flags);
    }
    standalone_run(&ground->executor, arena, programs, COUNT_OF(programs));
    ground->formats = formats_make(!programs[0].failure, (int)probe_number(&programs[1], "digits"),
                                   (int)probe_number(&programs[1], "size"));
    ground->formats.has_half_fma = probe_number(&programs[0], "half-fma");
    ground->formats.widens_complex_products = probe_number(&programs[1], "x87-library");
    if (ground->formats.widens_complex_products)
        words_add(arena, notes,
                  text_format(arena,
                              "%s multiplies complex numbers in the x87's wider type, as C allows, "
                              "so such products are checked only where they are exact.",
                              ground->name));
    for (enum type type = 0; type < TYPE_COUNT; type++)
        if (!ground->formats.of[type].digits)
            words_add(arena, notes,
                      text_format(arena,
                                  "%s lacks an IEEE 754 %s or its library, so functions with that "
                                  "type are left out.",
                                  ground->name, TYPES[type].spelling));
}

static bool may_be_emulated(const struct device_description *device)
{
    return device->kind == DEVICE_UNDER || device->kind == DEVICE_COMMAND;
}

/* The suite lends its targets and variants, and none of its tests. */
static const struct target_plan *without_tests(const struct pipeline *pipeline,
                                               const struct target_plan *plan)
{
    struct target_plan *bare = ARENA_NEW(pipeline->arena, struct target_plan);
    *bare = (struct target_plan){
        .suite = plan->suite, .target = plan->target, .size = plan->size, .strict = plan->strict};
    ARRAY_EACH (variant, plan->variants)
        if (!(*variant)->on_request || pipeline->settings->variants.count)
            ARRAY_PUSH(pipeline->arena, bare->variants, *variant);
    return bare;
}

bool ground_open(struct pipeline *pipeline, const struct target_plan *plan, struct ground *ground,
                 struct words *notes, struct error *error)
{
    struct testbed *testbed = pipeline_testbed(pipeline, without_tests(pipeline, plan));
    testbed->extra_languages = 1u << LANGUAGE_C;
    if (!testbed_open(testbed, error))
        return false;
    *ground = (struct ground){
        .name = plan->target.name,
        .testbed = testbed,
        .memory = MOST_MEMORY,
        .routines_per_file = MOST_ROUTINES_PER_FILE,
        .is_emulated = may_be_emulated(&plan->target.device),
    };
    const struct microcontroller *board = plan->target.microcontroller;
    if (board && board->ram / 4 < MOST_MEMORY)
        ground->memory = (size_t)board->ram / 4;
    if (board && board->flash / FLASH_PER_ROUTINE < MOST_ROUTINES_PER_FILE)
        ground->routines_per_file = (size_t)board->flash / FLASH_PER_ROUTINE + 1;
    ground_use_cache(ground, testbed->workspace, testbed->cache);

    words_extend(pipeline->arena, notes, testbed->notes);
    ARRAY_EACH (variant, testbed->plan->variants)
        add_variant(ground, *variant, notes);
    if (!ground->variants.count || ground->variants.items[0].variant != plan->strict) {
        ground_close(ground);
        return error_set(error,
                         "target %s: strict cannot be built and run; `fprepro doctor` shows why",
                         ground->name);
    }
    survey_types(ground, notes);
    return true;
}

void ground_close(struct ground *ground)
{
    testbed_close(ground->testbed);
}

void ground_use_cache(struct ground *ground, struct workspace *workspace, struct cache *cache)
{
    ground->builder = ground->testbed->builder;
    ground->builder.workspace = workspace;
    ground->builder.cache = cache;
    ground->executor = ground->testbed->executor;
    ground->executor.workspace = workspace;
    ground->executor.builder = &ground->builder;
}

bool ground_stopped(const struct ground *ground)
{
    return workspace_stopped(ground->builder.workspace) ||
           workspace_stopped(ground->testbed->workspace) || ground->testbed->device.lost;
}

struct unit ground_support_unit(const struct ground *ground, struct arena *arena,
                                const char *source)
{
    const struct probe *strict = &ground->variants.items[0].build;
    struct unit unit = {strict->compiler, source, .flags = words_copy(arena, strict->flags)};
    if (dialect_of(strict->compiler)->takes_gnu_c_flags)
        words_extend(arena, &unit.flags, WORDS("-O1", "-std=c11", "-w", "-fno-lto"));
    return unit;
}

bool ground_expects(const struct ground *ground, const struct hunted_variant *hunted,
                    const struct known_bug *bug)
{
    return features_find(ground->testbed, no_test(), hunted->variant, bug->where, true);
}

const struct known_bug *ground_find_known(const struct ground *ground,
                                          const struct hunted_variant *hunted, const char *pattern)
{
    ARRAY_EACH (bug, ground->testbed->plan->suite->known_bugs)
        ARRAY_EACH (own, bug->patterns)
            if (fnmatch(*own, pattern, 0) == 0 && ground_expects(ground, hunted, bug))
                return bug;
    return NULL;
}
