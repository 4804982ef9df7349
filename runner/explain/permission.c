#include "explain/permission.h"

#include "explain/delta.h"
#include "explain/emit.h"
#include "explain/extremes.h"
#include "explain/library.h"
#include "explain/source.h"
#include "explain/unfuse.h"
#include "report/layout.h"
#include "toolchain/flags.h"

#include <string.h>

enum {
    MOST_NAMES = 6,
    GCC = 1 << DRIVER_GCC,
    CLANG = 1 << DRIVER_CLANG
};

struct grounds {
    const struct search *search;
    struct candidate bad;
    struct words calls;     /* the baseline's */
    struct words functions; /* those of libm */
    hint_list hints;
};

static bool calls_any(const struct grounds *grounds, const char *patterns)
{
    return library_find(grounds->calls, patterns);
}

static bool is_trap(const struct grounds *grounds)
{
    return search_is_about_trap(grounds->search) ||
           calls_any(grounds, "fetestexcept fegetexceptflag");
}

static bool sets_rounding(const struct grounds *grounds)
{
    return calls_any(grounds, "fesetround fesetenv *ieee_set_rounding_mode");
}

static bool has_x87(const struct grounds *grounds)
{
    return words_contain(grounds->search->testbed->toolchain.features, "x87");
}

static bool multiplies_matrices(const struct grounds *grounds)
{
    return calls_any(grounds, "_gfortran_matmul_*");
}

static struct words calls_with(const struct grounds *grounds, const char *flag)
{
    const struct search *search = grounds->search;
    struct words c_flags = WORDS(flag), none = {0};
    bool is_for_fortran = !text_equal(flag, "-fno-builtin");
    struct candidate candidate =
        candidate_with(search->arena, grounds->bad,
                       (struct words[]){c_flags, c_flags, is_for_fortran ? c_flags : none, none});
    return library_references(search, &candidate);
}

/* A call that the optimiser removes in spite of -fno-builtin, and keeps under -frounding-math. */
static bool drops_calls(const struct grounds *grounds)
{
    if (!grounds->functions.count)
        return false;
    struct words left = calls_with(grounds, "-fno-builtin");
    ARRAY_EACH (name, grounds->functions)
        if (!words_contain(left, *name) &&
            words_contain(calls_with(grounds, "-frounding-math"), *name))
            return true;
    return false;
}

static bool calls_vector_routines(const struct grounds *grounds)
{
    return library_find(library_references(grounds->search, &grounds->bad), "_ZGV* __svml_*");
}

static bool raises_to_integer(const struct grounds *grounds)
{
    return calls_any(grounds, "__powi[a-z]f2");
}

static bool has_complex(const struct grounds *grounds)
{
    return calls_any(grounds, "__div[a-z]c3 __mul[a-z]c3") ||
           source_mention(grounds->search, "^ *(double +)?complex *[(*,:a-z]");
}

/* The remedy would also hide gcc's fusing of complex products, which is a bug. */
static bool divides_complex_unfused(const struct grounds *grounds)
{
    const struct search *search = grounds->search;
    if (!library_divides_complex(search))
        return false;
    ARRAY_EACH (unit, grounds->bad.recipe.units) {
        struct listing listing =
            listing_parse(search->arena, emit_text(search, unit, WORDS("-S", "-fno-lto")));
        ARRAY_EACH (line, listing.lines)
            if (unfuse_is_fused(search->testbed->toolchain.architecture, line))
                return false;
    }
    return true;
}

static bool always(const struct grounds *grounds)
{
    (void)grounds;
    return true;
}

static const char VECTOR_ROUTINES[] = "under which a loop calls the library's vector routines. "
                                      "They are less exact than the scalar ones";
static const char INTEGER_POWER[] = "but the language leaves open in which order a power with an "
                                    "integer exponent is multiplied out";

static const struct compiler_default {
    bool (*applies)(const struct grounds *grounds);
    unsigned drivers;
    bool is_fortran_only;
    const char *flag;    /* the default, spelled out; NULL where the language allows it */
    const char *remedy;  /* flags, with spaces between */
    const char *meaning; /* follows the flag */
} defaults[] = {
    {is_trap, CLANG, false, "-fno-trapping-math", "-ffp-exception-behavior=maytrap",
     "clang's default, which lets it run an operation that the source guards, as if nothing could "
     "trap"},
    {sets_rounding, GCC | CLANG, false, "-fno-rounding-math", "-frounding-math",
     "the default, which lets the compiler assume rounding to nearest. The test changes the mode"},
    {has_x87, GCC, false, "-fexcess-precision=fast", "-fexcess-precision=standard",
     "the default, which lets the compiler keep values in the x87's 80-bit registers, and round "
     "them to their type only when it stores them"},
    {has_x87, GCC | CLANG, false, "-mfpmath=387", "-msse2 -mfpmath=sse",
     "the default, under which intermediate values have the x87's 80 bits until they are stored"},
    {multiplies_matrices, GCC, true, "-ffrontend-optimize", "-finline-matmul-limit=0",
     "which comes with optimisation, and replaces the library's matmul with a loop that adds in "
     "another order"},
    {always, GCC, true, "-ffrontend-optimize", "-fno-frontend-optimize",
     "which comes with optimisation, and rewrites expressions as Fortran allows: it may leave out "
     "a call of a function"},
    /* -nostdinc leaves out the file that tells gfortran of them, and also its own modules. */
    {calls_vector_routines, GCC, true, "-ftree-loop-vectorize", "-nostdinc", VECTOR_ROUTINES},
    {calls_vector_routines, GCC, false, "-ftree-loop-vectorize", "-fno-tree-loop-vectorize",
     VECTOR_ROUTINES},
    /* gcc 13 moved this to a pass of its own. */
    {raises_to_integer, GCC, false, NULL, "-fdisable-tree-powcab", INTEGER_POWER},
    {raises_to_integer, GCC, false, NULL, "-fdisable-tree-sincos", INTEGER_POWER},
    {has_complex, GCC | CLANG, false, NULL, "-frounding-math",
     "but the language fixes no formula for complex division or multiplication, and the compiler "
     "works out constants by another than the program uses"},
    {divides_complex_unfused, GCC, false, NULL, "-frounding-math -fdisable-tree-cplxlower1",
     "but the language fixes no formula for complex division, and the optimiser uses another"},
    /* C++ and Fortran name the built-in functions directly, so -fno-builtin misses them. */
    {drops_calls, GCC | CLANG, false, "-fbuiltin", "-frounding-math",
     "the default, which lets the compiler work out a library function itself. Its value can "
     "differ from the library's in the last bit"},
};

static bool is_restored(const struct grounds *grounds, const struct words flags[LANGUAGE_COUNT])
{
    const struct search *search = grounds->search;
    return search_now_agree(search, candidate_with(search->arena, grounds->bad, flags),
                            candidate_with(search->arena, candidate_of(search->baseline), flags));
}

static struct permission by_default(const struct grounds *grounds, const char *flag,
                                    const struct words remedies[LANGUAGE_COUNT])
{
    struct permission permission = {
        .found = true, .good = candidate_with(grounds->search->arena, grounds->bad, remedies)};
    if (flag)
        words_add(grounds->search->arena, &permission.flags, flag);
    memcpy(permission.remedies, remedies, sizeof permission.remedies);
    return permission;
}

static struct permission try_default(const struct grounds *grounds,
                                     const struct compiler_default *row)
{
    const struct search *search = grounds->search;
    struct words remedies[LANGUAGE_COUNT] = {{0}};
    struct error never;
    bool any = false;
    ARRAY_EACH (unit, grounds->bad.recipe.units) {
        enum language language = unit->compiler->language;
        if (row->drivers & 1u << unit_driver(unit) && !remedies[language].count &&
            (!row->is_fortran_only || language == LANGUAGE_FORTRAN))
            any = words_split(search->arena, &remedies[language], row->remedy, &never);
    }
    if (!any || !row->applies(grounds) || !is_restored(grounds, remedies))
        return (struct permission){0};
    search_remark(search, "Cause", "%s, %s.", row->flag ? row->flag : "No flag", row->meaning);
    return by_default(grounds, row->flag, remedies);
}

static struct words choose(struct arena *arena, struct words names, const bool *chosen,
                           const char *prefix)
{
    struct words words = {0};
    for (size_t i = 0; i < names.count; i++)
        if (chosen[i])
            words_add(arena, &words, text_format(arena, "%s%s", prefix, names.items[i]));
    return words;
}

static bool restores_with_calls(void *context, const bool *chosen)
{
    struct grounds *grounds = context;
    struct words flags =
        choose(grounds->search->arena, grounds->functions, chosen, "-fno-builtin-");
    return flags.count && is_restored(grounds, (struct words[]){flags, flags, {0}, {0}});
}

static struct permission try_library(struct grounds *grounds)
{
    const struct search *search = grounds->search;
    struct arena *arena = search->arena;
    size_t count = grounds->functions.count;
    if (!restores_with_calls(grounds, delta_uniform(arena, count, true)))
        return (struct permission){0};
    const bool *chosen = delta_minimise(arena, count, restores_with_calls, grounds);
    struct words flags = choose(arena, grounds->functions, chosen, "-fno-builtin-");
    search_remark(search, "Cause",
                  "-fbuiltin, the default, which lets the compiler work out or replace a call of "
                  "%s. No standard fixes that function's every bit, so the compiler and the "
                  "library may disagree.",
                  layout_list(arena, choose(arena, grounds->functions, chosen, ""), MOST_NAMES));
    return by_default(grounds, "-fbuiltin", (struct words[]){flags, flags, {0}, {0}});
}

static hint_list choose_hints(const struct grounds *grounds, const bool *chosen)
{
    hint_list hints = {0};
    for (size_t i = 0; i < grounds->hints.count; i++)
        if (chosen[i])
            ARRAY_PUSH(grounds->search->arena, hints, grounds->hints.items[i]);
    return hints;
}

static bool is_clean_without(void *context, const bool *removed)
{
    const struct grounds *grounds = context;
    const struct search *search = grounds->search;
    hint_list hints = choose_hints(grounds, removed);
    return search_now_agree(search, source_without_hints(search, grounds->bad, hints),
                            source_without_hints(search, candidate_of(search->baseline), hints));
}

static struct permission try_hints(struct grounds *grounds)
{
    const struct search *search = grounds->search;
    size_t count = grounds->hints.count;
    if (!count || !is_clean_without(grounds, delta_uniform(search->arena, count, true)))
        return (struct permission){0};
    hint_list hints =
        choose_hints(grounds, delta_minimise(search->arena, count, is_clean_without, grounds));
    ARRAY_EACH (hint, hints)
        search_remark(search, "Cause", "No flag, but the source allows it, with `%s` at %s:%ld.",
                      hint->text, hint->file, hint->line);
    return (struct permission){.found = hints.count > 0,
                               .hints = hints,
                               .good = source_without_hints(search, grounds->bad, hints)};
}

static struct permission try_extremes(const struct search *search, struct candidate bad)
{
    if (!extremes_are_used(search))
        return (struct permission){0};
    struct candidate good = extremes_settled(search, bad);
    if (!search_now_agree(search, good, extremes_settled(search, candidate_of(search->baseline))))
        return (struct permission){0};
    search_remark(
        search, "Cause",
        "No flag, but the language leaves open which zero a maximum or a minimum returns, "
        "and Fortran also what it makes of a NaN. With one result for each, the two "
        "builds agree. %s is no more right than the other.",
        search->baseline->name);
    return (struct permission){.found = true, .good = good};
}

struct permission permission_find(const struct search *search, struct candidate bad)
{
    struct grounds grounds = {.search = search,
                              .bad = bad,
                              .calls = library_references(search, NULL),
                              .hints = source_find_hints(search, bad)};
    grounds.functions = library_select(search->arena, grounds.calls, USE_LIBM);
    struct permission permission = try_hints(&grounds);
    if (!permission.found)
        permission = try_library(&grounds);
    if (!permission.found)
        permission = try_extremes(search, bad);
    for (size_t i = 0; i < COUNT_OF(defaults) && !permission.found; i++)
        permission = try_default(&grounds, &defaults[i]);
    return permission;
}
