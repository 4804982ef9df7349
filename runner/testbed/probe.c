/* The behaviour probes. The platform's are in platform.c. */
#include "testbed/probe.h"

#include "build/driver.h"
#include "testbed/probe_program.h"
#include "toolchain/dialect.h"
#include "toolchain/flags.h"

#include <string.h>

static const char *const sources[LANGUAGE_COUNT] = {
    [LANGUAGE_C] = "behaviour.c",
    [LANGUAGE_CXX] = "behaviour.cpp",
    [LANGUAGE_FORTRAN] = "behaviour.F90",
    [LANGUAGE_CUDA] = "behaviour.cu",
};

/*
 * A test's own objects and libraries may define main, or need symbols that only the test has. A
 * probe that fails with them is tried again with fewer. What those do to the floating-point mode
 * still shows when the test itself runs, as its `inherited_mode`.
 */
enum link_inputs {
    INPUTS_ALL,
    INPUTS_LIBRARIES,
    INPUTS_NONE
};

static bool is_left_out(const struct flag *flag, enum link_inputs inputs)
{
    const char *last = flag->words.items[flag->words.count - 1]; /* behind -Xlinker too */
    unsigned traits = flag->traits | flag_of(last).traits;
    bool is_object = traits & TRAIT_PREBUILT_OBJECT || strstr(last, "-whole-archive");
    return text_equal(last, "-Wl,--as-needed") || (inputs >= INPUTS_LIBRARIES && is_object) ||
           (inputs == INPUTS_NONE && traits & TRAIT_PREBUILT_LIBRARY);
}

static struct words link_flags_for(const struct executor *executor, struct arena *arena,
                                   const struct probe *probe, enum link_inputs inputs)
{
    struct words flags = {0};
    /* Only where there is a library to load: it triples the time of a C++ link. */
    if (text_equal(executor->toolchain->system, "linux") &&
        (probe->linker->ldflags.count || flags_link_prebuilt(probe->link_flags)))
        words_add(
            arena, &flags,
            dialect_linker_flag(arena, probe->linker, "--no-as-needed,--allow-shlib-undefined"));
    struct flag_list given = flags_parse(arena, probe->link_flags);
    ARRAY_EACH (flag, given)
        if (!is_left_out(flag, inputs))
            words_extend(arena, &flags, flag->words);
    return flags;
}

static struct behaviour read_behaviour(struct arena *arena, const struct standalone *program)
{
    const char *failure =
        program->failure ? program->failure : table_get(&program->answers, "failure");
    if (!failure &&
        (!table_get(&program->answers, "findings") || !table_get(&program->answers, "mode")))
        failure = "the probe ended without an answer";
    if (failure)
        return (struct behaviour){.failure = text_copy(arena, failure)};

    unsigned mode = (unsigned)probe_number(program, "mode");
    return (struct behaviour){
        .mode = mode,
        .found = (unsigned)probe_number(program, "findings") |
                 (mode & MODE_FLUSHES ? FOUND_FLUSHING : 0) |
                 (probe_number(program, "x87-short") ? FOUND_SHORT_X87 : 0),
    };
}

/* Runs every probe the first time, and later those that failed and have inputs to lose. */
static void try_probes(struct executor *executor, const struct probe_set *set,
                       enum link_inputs inputs)
{
    struct arena arena = {0};
    ARRAY(struct standalone) programs = {0};
    ARRAY(struct probe *) asked = {0};
    ARRAY_EACH (each, set->waiting) {
        struct probe *probe = *each;
        struct words link_flags = link_flags_for(executor, &arena, probe, inputs);
        if (inputs != INPUTS_ALL &&
            (!probe->behaviour.failure ||
             words_equal(link_flags, link_flags_for(executor, &arena, probe, inputs - 1))))
            continue;
        ARRAY_PUSH(&arena, asked, probe);
        ARRAY_PUSH(&arena, programs,
                   probe_program(executor, &arena, sources[probe->compiler->language],
                                 probe->compiler, probe->flags, link_flags));
        programs.items[programs.count - 1].recipe.linker = probe->linker;
    }
    if (programs.count > 0)
        standalone_run(executor, &arena, programs.items, programs.count);
    for (size_t i = 0; i < programs.count; i++)
        asked.items[i]->behaviour = read_behaviour(executor->workspace->arena, &programs.items[i]);
    arena_free(&arena);
}

void probe_set_run(struct probe_set *set, struct executor *executor)
{
    try_probes(executor, set, INPUTS_ALL);
    try_probes(executor, set, INPUTS_LIBRARIES);
    try_probes(executor, set, INPUTS_NONE);
    set->waiting.count = 0;
}

const struct probe *probe_set_ask(struct probe_set *set, struct probe probe)
{
    struct arena *arena = set->arena;
    const char *key = text_format(
        arena, "%d %s\n%d %s\n%s\n%s", probe.compiler->language, words_command(arena, probe.flags),
        probe.linker->language, words_command(arena, probe.linker->cflags),
        words_command(arena, probe.link_flags), words_command(arena, probe.linker->ldflags));
    struct probe *kept = table_get(&set->by_flags, key);
    if (!kept) {
        kept = ARENA_NEW(arena, struct probe);
        *kept = probe;
        table_put(arena, &set->by_flags, key, kept);
        ARRAY_PUSH(arena, set->waiting, kept);
    }
    return kept;
}

struct words probe_passed_flags(struct builder *builder, const struct probe *probe)
{
    struct words all =
        driver_dry_run(builder, probe->compiler, DRIVER_COMPILES, probe->flags)->commands;
    if (probe->compiler->family->driver == DRIVER_NVCC) /* it has several compilers proper */
        return all;
    size_t count = 0;
    while (count < all.count && !text_equal(all.items[count], "-o")) /* the assembler follows */
        count++;
    return (struct words){all.items, count, count};
}

static const char *rounding_name(unsigned mode)
{
    switch (mode & MODE_ROUNDING) {
    case MODE_ROUND_DOWN:
        return "rounds down";
    case MODE_ROUND_UP:
        return "rounds up";
    case MODE_ROUND_TO_ZERO:
        return "rounds toward zero";
    default:
        return NULL;
    }
}

const char *findings_describe(struct arena *arena, unsigned found)
{
    static const struct {
        unsigned finding;
        const char *words;
    } descriptions[] = {
        {FOUND_FUSING, "fuses a * b + c"},
        {FOUND_REASSOCIATION, "reassociates"},
        {FOUND_RECIPROCALS, "divides by multiplying with a reciprocal"},
        {FOUND_FINITE_ONLY, "assumes that no value is NaN or infinite"},
        {FOUND_NO_ZERO_SIGN, "drops the sign of zero"},
        {FOUND_FLUSHING, "flushes subnormals to zero"},
        {FOUND_COMPLEX_OVERFLOW, "divides complex numbers by the textbook formula"},
        {FOUND_COMPLEX_NAN, "loses complex infinities"},
        {FOUND_SINGLE_CONSTANTS, "rounds constants to float"},
        {FOUND_SHORT_X87, "shortens the x87's precision"},
        {FOUND_OPTIMISER, "runs the optimiser"},
        {FOUND_OPTIMIZE_MACRO, "defines __OPTIMIZE__"},
        {FOUND_FAST_MATH_MACRO, "defines __FAST_MATH__"},
        {FOUND_FINITE_MACRO, "defines __FINITE_MATH_ONLY__"},
        {FOUND_ASSOCIATIVE_MACRO, "defines __ASSOCIATIVE_MATH__"},
        {FOUND_RECIPROCAL_MACRO, "defines __RECIPROCAL_MATH__"},
        {FOUND_NO_ZERO_SIGN_MACRO, "defines __NO_SIGNED_ZEROS__"},
        {FOUND_NO_COMPLEX_IEC_MACRO, "sets __GCC_IEC_559_COMPLEX to 0"},
        {FOUND_NO_IEC_MACRO, "sets __GCC_IEC_559 to 0"},
        {FOUND_WIDE_MACRO, "evaluates in a wider type (__FLT_EVAL_METHOD__)"},
    };
    /* What another finding implies goes unsaid. */
    if (found & FOUND_FAST_MATH_MACRO)
        found &= ~(unsigned)FOUND_FAST_MATH_MACROS | FOUND_FAST_MATH_MACRO;
    if (found & FOUND_FINITE_ONLY)
        found &= ~(unsigned)FOUND_COMPLEX_NAN;
    struct words parts = {0};
    for (size_t i = 0; i < COUNT_OF(descriptions); i++)
        if (found & descriptions[i].finding)
            words_add(arena, &parts, descriptions[i].words);
    return parts.count > 0 ? words_join(arena, parts, ", ") : NULL;
}

const char *behaviour_liberties(struct arena *arena, const struct behaviour *behaviour)
{
    unsigned found = behaviour->found | (behaviour->mode & MODE_FLUSHES ? FOUND_FLUSHING : 0);
    const char *taken =
        findings_describe(arena, found & ~(unsigned)(FOUND_FUSING | FOUND_OPTIMISER |
                                                     FOUND_OPTIMIZE_MACRO | FOUND_BY_PROCESSOR));
    const char *rounding = rounding_name(behaviour->mode);
    if (taken && rounding)
        return text_format(arena, "%s, %s", taken, rounding);
    return taken ? taken : rounding;
}

bool behaviour_lacks_library(const struct behaviour *behaviour)
{
    struct words signs = WORDS("cannot find -l", "cannot find lib", "unable to find library",
                               "loading shared librar", ".spec");
    ARRAY_EACH (sign, signs)
        if (behaviour->failure && strstr(behaviour->failure, *sign))
            return true;
    return false;
}
