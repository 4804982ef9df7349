#include "explain/parts.h"

#include "build/driver.h"
#include "build/replay.h"
#include "explain/delta.h"
#include "toolchain/dialect.h"
#include "toolchain/flag_files.h"
#include "toolchain/flags.h"

#include <string.h>

static const struct response_limits RESPONSE_FILES = {
    .prefix = "@", .deepest = 1, .largest = 1 << 20};

/* No trait in the table of flags tells these known flags from the flags that turn an optimisation
 * on. */
static const char ALSO_CONTEXT[] =
    "-mfpmath=sse -fno-* -fwrapv -std=* -ansi -g* -W* -pipe -fuse-ld=* -ffreestanding";

/* A dry run leaves macros out, and clang passes on no -fno-math-errno. */
static const char NOT_PASSED_ON[] = "-D__FAST_MATH__ -fno-math-errno";

struct expansion {
    const struct search *search;
    struct parts *parts;
    const struct unit *unit; /* one of the language's, as the variant builds it */
    enum language language;
};

static struct part *add_part(struct expansion *expansion, const char *name, const char *allows)
{
    ARRAY_EACH (part, expansion->parts->all)
        if (text_equal(part->name, name))
            return part;
    struct part *part = ARRAY_ADD(expansion->search->arena, expansion->parts->all);
    *part = (struct part){.name = name, .allows = allows};
    return part;
}

/* Whether the row is one of the narrowest flags that fast-math comes apart into for this unit. */
static bool is_part(const struct flag_row *row, const struct unit *unit)
{
    return (row->part_of || (row->negation && !row->umbrella)) &&
           unit->compiler->major >= row->since &&
           flag_row_applies(row, unit_driver(unit), unit->compiler->language);
}

bool parts_are_known(const struct unit *unit)
{
    struct flag_table table = flag_table();
    ARRAY_EACH (row, table)
        if (is_part(row, unit))
            return true;
    return false;
}

static bool is_on_by_default(const struct flag_row *row, const struct unit *unit,
                             struct words passed)
{
    if (!text_equal(row->spellings, "-ffp-contract=fast") || unit_driver(unit) == DRIVER_CLANG)
        return false;
    const char *dialect = words_find_prefix(passed, "-std=");
    bool is_iso = dialect ? !text_starts_with(dialect, "-std=gnu") : words_contain(passed, "-ansi");
    bool is_unsafe = false;
    ARRAY_EACH (word, passed) {
        struct flag flag = flag_of(*word);
        is_unsafe = is_unsafe || (flag.row->umbrella && !flag.is_negation);
    }
    return !is_iso || is_unsafe || unit->compiler->language != LANGUAGE_C;
}

/* As -ffp-contract=on is of -ffp-contract=fast. */
static bool is_other_value(const char *word, const char *spelling)
{
    const char *equals = strchr(spelling, '=');
    return equals && strncmp(word, spelling, (size_t)(equals + 1 - spelling)) == 0;
}

/* It goes by what the driver passes to the compiler proper, where the last word wins. That spares
 * knowing what -ffp-model or a default means in each version of clang, which spells its umbrellas
 * out there. */
static bool is_on(const struct flag_row *row, const struct unit *unit, struct words passed)
{
    bool is_spelled_out =
        unit_driver(unit) == DRIVER_CLANG && !flag_matches(NOT_PASSED_ON, row->spellings);
    unsigned umbrellas = is_spelled_out ? 0 : row->part_of;
    /* Wherever it stands, gcc's -Ofast yields to the other flags. */
    bool on = is_on_by_default(row, unit, passed) ||
              (unit_driver(unit) == DRIVER_GCC && umbrellas & UMBRELLA_OFAST &&
               text_equal(words_find_prefix(passed, "-O"), "-Ofast"));
    ARRAY_EACH (word, passed) {
        struct flag flag = flag_of(*word);
        if (text_equal(*word, row->spellings) ||
            (row->passed_as && flag_matches(row->passed_as, *word)))
            on = true;
        else if (text_equal(*word, row->negation) || is_other_value(*word, row->spellings) ||
                 (row->passed_as && is_other_value(*word, row->passed_as)))
            on = false;
        else if (flag.row->umbrella & umbrellas & ~(unsigned)UMBRELLA_OFAST)
            on = !flag.is_negation;
    }
    return on;
}

static bool is_given(struct flag_list flags, const char *spelling)
{
    ARRAY_EACH (flag, flags)
        if (text_equal(flag->spelling, spelling))
            return true;
    return false;
}

/* In the table's order, which the search and the cure prefer where several sets would do. */
static void add_known_parts(struct expansion *expansion, struct flag_list flags)
{
    struct arena *arena = expansion->search->arena;
    const struct unit *unit = expansion->unit;
    struct words passed = driver_dry_run(&expansion->search->testbed->builder, unit->compiler,
                                         DRIVER_COMPILES, unit->flags)
                              ->commands;
    struct words left_off = {0};
    struct flag_table table = flag_table();
    ARRAY_EACH (row, table) {
        if (!is_part(row, unit))
            continue;
        bool on = is_on(row, unit, passed) ||
                  (flag_matches(NOT_PASSED_ON, row->spellings) && is_given(flags, row->spellings));
        /* gcc's -funsafe-math-optimizations is a part itself, and would bring these with it. */
        bool spells_off = unit_driver(unit) == DRIVER_GCC && row->part_of & UMBRELLA_UNSAFE_MATH;
        if (!on) {
            if (spells_off)
                words_add(arena, &left_off, row->negation);
            continue;
        }
        struct part *part = add_part(expansion, row->spellings, row->allows);
        part->on[expansion->language] = words_copy(arena, WORDS(row->spellings));
        part->remedy[expansion->language] = row->negation;
        if (spells_off)
            part->off[expansion->language] = words_copy(arena, WORDS(row->negation));
        if (row->umbrella == UMBRELLA_UNSAFE_MATH)
            words_extend(arena, &part->on[expansion->language], left_off);
    }
}

static bool is_umbrella(const struct flag *flag)
{
    return flag->row->umbrella & (UMBRELLA_FAST_MATH | UMBRELLA_FAST_MODEL) && !flag->is_negation &&
           !flag->is_forwarded;
}

/* Whether the known parts and flush-to-zero already say all that the flag does. */
static bool is_accounted_for(const struct unit *unit, const struct flag *flag)
{
    if (flag->is_forwarded || is_umbrella(flag) || !parts_are_known(unit))
        return false;
    struct flag_table table = flag_table();
    ARRAY_EACH (row, table)
        if (is_part(row, unit) && (text_equal(flag->spelling, row->spellings) ||
                                   text_equal(flag->spelling, row->negation)))
            return true;
    return flag->row->umbrella || flag->row->liberty == LIBERTY_CONTRACTION ||
           flag->row->liberty == LIBERTY_FINITE_ONLY || is_flushing_option(flag->spelling);
}

/* Those that choose the optimiser and the instructions, and those that take a liberty away. */
static bool is_context(const struct flag *flag)
{
    if (flag->traits & TRAIT_CHOOSES_CPU)
        return true;
    if (flag->is_forwarded || flag->class == FLAG_UNKNOWN || flag->class == FLAG_LIBERTY)
        return false;
    return flag->traits & (TRAIT_LEVEL | TRAIT_ABI) ||
           (flag->class == FLAG_PROCESSOR && !flag->row->allows) ||
           (flag->class == FLAG_SAFE && flag->traits & (TRAIT_FLOATING_POINT | TRAIT_NO_CODE)) ||
           flag_matches(ALSO_CONTEXT, flag->spelling) ||
           text_ends_with(flag->spelling, "harness/pragma/off.h");
}

static void add_own_part(struct expansion *expansion, struct flag flag)
{
    struct arena *arena = expansion->search->arena;
    struct part *part = text_ends_with(flag.spelling, "harness/pragma/on.h")
                            ? add_part(expansion, "#pragma STDC FP_CONTRACT ON",
                                       flag_of("-ffp-contract=on").row->allows)
                            : add_part(expansion, words_join(arena, flag.words, " "),
                                       flag.is_negation ? NULL : flag.row->allows);
    part->is_own = true;
    part->is_unknown = flag.class == FLAG_UNKNOWN;
    part->is_umbrella = is_umbrella(&flag) && parts_are_known(expansion->unit);
    part->on[expansion->language] = words_copy(arena, flag.words);
}

static void sort_flags(struct expansion *expansion, struct flag_list flags)
{
    struct arena *arena = expansion->search->arena;
    struct words *context = &expansion->parts->context[expansion->language];
    ARRAY_EACH (flag, flags) {
        if (flag->row->umbrella == UMBRELLA_OFAST && !flag->is_forwarded) {
            words_add(arena, context, "-O3");
            add_own_part(expansion, flags_parse(arena, WORDS("-ffast-math")).items[0]);
        } else if (is_accounted_for(expansion->unit, flag)) {
            continue;
        } else if (is_context(flag)) {
            words_extend(arena, context, flag->words);
        } else {
            add_own_part(expansion, *flag);
        }
    }
}

/* The variant's flags for a unit: under as-built, those of its own that a variant would replace. */
static struct words given_flags(const struct search *search, const struct unit *unit)
{
    return search->variant->keeps_recorded
               ? replay_replaced_flags(search->arena, unit->flags)
               : testbed_variant(search->testbed, search->variant, unit->compiler->language)->flags;
}

static struct flag_list flags_of_unit(const struct expansion *expansion)
{
    struct arena *arena = expansion->search->arena;
    return flags_parse(
        arena, flag_files_expand_within(arena, given_flags(expansion->search, expansion->unit),
                                        RESPONSE_FILES));
}

static void expand_language(struct expansion *expansion)
{
    const struct search *search = expansion->search;
    enum language language = expansion->language;
    struct flag_list flags = flags_of_unit(expansion);
    add_known_parts(expansion, flags);
    sort_flags(expansion, flags);

    /* nvcc refuses a second value for an option. */
    struct words strict = testbed_strict(search->testbed, language)->flags;
    ARRAY_EACH (flag, strict)
        if (!text_starts_with(*flag, "-O") && unit_driver(expansion->unit) != DRIVER_NVCC)
            words_add(search->arena, &expansion->parts->neutral[language], *flag);
}

/* Where the compiler is told of the mode too, the two are one part: icx sets it by that flag. */
static void add_flushing(struct expansion *expansion)
{
    const char *told = "-fdenormal-fp-math=preserve-sign";
    struct part *part = add_part(expansion, told, NULL);
    part->name = "flush-to-zero";
    part->allows = "have the processor treat subnormal numbers as zero";
    part->flushes = true;
}

struct parts parts_expand(const struct search *search)
{
    struct parts parts = {0};
    struct expansion expansion = {.search = search, .parts = &parts};
    unsigned done = 0;
    /* The link may be in a language that no unit in focus has. */
    struct recipe recipe = candidate_copy(search->arena, candidate_of(search->trial)).recipe;
    ARRAY_EACH (unit, search->whole_trial.recipe.units)
        ARRAY_PUSH(search->arena, recipe.units, *unit);
    ARRAY_EACH (unit, recipe.units) {
        expansion.unit = unit;
        expansion.language = unit->compiler->language;
        bool is_in_focus = (size_t)(unit - recipe.units.items) < search->trial->recipe.units.count;
        if (unit->shared_module)
            continue;
        if (!(done & 1u << expansion.language))
            expand_language(&expansion);
        else if (is_in_focus && search->variant->keeps_recorded) /* each has flags of its own */
            add_known_parts(&expansion, flags_of_unit(&expansion));
        done |= 1u << expansion.language;
    }
    if ((search->trial->mode | search->trial->observation.inherited_mode) & MODE_FLUSHES)
        add_flushing(&expansion);

    ARRAY_EACH (part, parts.all)
        part->is_shared = words_contain(search->shared_parts, part->name);
    struct parts sorted = parts;
    memset(&sorted.all, 0, sizeof sorted.all);
    ARRAY_EACH (part, parts.all)
        if (!part->is_umbrella)
            ARRAY_PUSH(search->arena, sorted.all, *part);
    ARRAY_EACH (part, parts.all)
        if (part->is_umbrella)
            ARRAY_PUSH(search->arena, sorted.all, *part);
    return sorted;
}

/* The known parts go in reverse, so that -funsafe-math-optimizations comes before those that it
 * implies. A link gets none of them, since some would make it flush to zero. */
static struct words spell(struct arena *arena, const struct parts *parts, const bool *chosen,
                          enum language language, bool for_link)
{
    struct words flags = words_copy(arena, parts->neutral[language]);
    words_extend(arena, &flags, parts->context[language]);
    for (size_t i = parts->all.count; i-- > 0;) {
        const struct part *part = &parts->all.items[i];
        if (!for_link && !part->is_own)
            words_extend(arena, &flags, chosen[i] ? part->on[language] : part->off[language]);
        if (!for_link && part->is_umbrella && chosen[i])
            words_extend(arena, &flags, part->on[language]);
    }
    for (size_t i = 0; i < parts->all.count; i++)
        if (chosen[i] && parts->all.items[i].is_own && !parts->all.items[i].is_umbrella)
            words_extend(arena, &flags, parts->all.items[i].on[language]);
    return flags;
}

/* A recorded build that is replayed as it was gets no -mfma. */
static struct recipe recipe_with(const struct search *search,
                                 const struct words flags[LANGUAGE_COUNT])
{
    if (!search->variant->keeps_recorded)
        return testbed_recipe(search->testbed, search->arena, search->test, flags);
    struct recipe_basis basis = search->testbed->basis;
    basis.adds_fma = false;
    return replay_recipe(&basis, search->arena, search->test, flags);
}

struct candidate parts_candidate(const struct search *search, const struct parts *parts,
                                 const bool *wanted)
{
    struct arena *arena = search->arena;
    bool *chosen = delta_uniform(arena, parts->all.count, false);
    for (size_t i = 0; i < parts->all.count; i++)
        chosen[i] = wanted[i] || parts->all.items[i].is_shared;
    struct words compiles[LANGUAGE_COUNT], links[LANGUAGE_COUNT];
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        compiles[language] = spell(arena, parts, chosen, language, false);
        links[language] = spell(arena, parts, chosen, language, true);
    }
    struct candidate candidate = {.recipe = recipe_with(search, compiles)};
    struct recipe linked = recipe_with(search, links);
    candidate.recipe.link_flags = linked.link_flags;
    candidate.recipe.assemblies = linked.assemblies;
    candidate = focus_narrow(arena, &search->focus, candidate);

    /* gcc warns of a part without its companions, and the user may have -Werror. */
    ARRAY_EACH (unit, candidate.recipe.units)
        if (dialect_of(unit->compiler)->no_warnings && !unit->shared_module)
            *unit = unit_with(arena, *unit, WORDS(dialect_of(unit->compiler)->no_warnings));

    for (size_t i = 0; i < parts->all.count; i++) {
        if (!chosen[i] || !parts->all.items[i].flushes)
            continue;
        candidate.mode = search->trial->mode;
        if (search->test->kind == TEST_PROGRAM)
            words_add(arena, &candidate.recipe.link_flags, "-ffast-math");
    }
    return candidate;
}

static struct candidate with_no_part(const struct search *search)
{
    struct parts parts = parts_expand(search);
    return parts_candidate(search, &parts, delta_uniform(search->arena, parts.all.count, false));
}

struct candidate parts_plain(const struct search *search, const struct search *focused)
{
    struct candidate plain = with_no_part(focused);
    size_t count = search->trial->recipe.units.count;
    struct unit *next = plain.recipe.units.items;
    for (size_t i = 0; i < count && search->variant->keeps_recorded; i++) {
        if (!focused->focus.chosen[i])
            continue;
        bool *alone = delta_uniform(search->arena, count, false);
        alone[i] = true;
        struct search one = search_focus(search, alone, false);
        *next++ = with_no_part(&one).recipe.units.items[0];
    }
    return plain;
}
