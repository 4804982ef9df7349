#include "explain/meaning.h"

#include "explain/delta.h"
#include "explain/macro_change.h"
#include "toolchain/flags.h"

#include <string.h>

struct meaning {
    const struct search *search;
    const struct parts *parts;
    const bool *chosen;
    struct words options; /* of the context, but for the level; a value follows a space */
    struct words levels;
    bool optimises;
};

static const char *option_of(struct arena *arena, const struct flag *flag)
{
    return words_join(arena, flag->words, " ");
}

static struct words names_of(const struct meaning *meaning, const bool *kept)
{
    struct words names = {0};
    for (size_t i = 0; i < meaning->options.count; i++)
        if (kept[i])
            words_add(meaning->search->arena, &names, meaning->options.items[i]);
    return names;
}

static struct candidate candidate_for(const struct meaning *meaning, struct words options)
{
    struct arena *arena = meaning->search->arena;
    struct parts parts = *meaning->parts;
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        struct flag_list flags = flags_parse(arena, parts.context[language]);
        parts.context[language] = words_copy(arena, WORDS("-O0"));
        ARRAY_EACH (flag, flags)
            if (flag->traits & TRAIT_LEVEL ? meaning->optimises
                                           : words_contain(options, option_of(arena, flag)))
                words_extend(arena, &parts.context[language], flag->words);
    }
    return parts_candidate(meaning->search, &parts, meaning->chosen);
}

static bool shows_with(void *context, const bool *kept)
{
    const struct meaning *meaning = context;
    return search_try(meaning->search, candidate_for(meaning, names_of(meaning, kept))).shows;
}

static struct words needed_options(struct meaning *meaning)
{
    return names_of(meaning, delta_minimise(meaning->search->arena, meaning->options.count,
                                            shows_with, meaning));
}

static struct permission permitted_by(const struct meaning *meaning, struct words flags,
                                      struct candidate good)
{
    return (struct permission){.found = true,
                               .flags = words_copy(meaning->search->arena, flags),
                               .are_given = true,
                               .good = good};
}

static bool is_by_macros(const struct meaning *meaning, struct words flags, struct candidate good,
                         struct candidate bad)
{
    const struct search *search = meaning->search;
    struct words macros = macro_change_find(search, good, bad);
    if (macros.count)
        search_remark(search, "Cause",
                      "%s, which changes the macro%s %s. The source or a header chooses other code "
                      "by that, so the two builds are different programs.",
                      words_join(search->arena, flags, " "), macros.count > 1 ? "s" : "",
                      words_join(search->arena, macros, ", "));
    return macros.count > 0;
}

/* An ISO dialect or a stricter flag may change arithmetic. Where any other safe flag, such as
 * -fstack-protector, moves a result, something is wrong. */
static bool may_change_arithmetic(struct words options)
{
    ARRAY_EACH (option, options)
        if (flag_of(*option).traits & (TRAIT_FLOATING_POINT | TRAIT_ABI) ||
            flag_matches("-std=* -ansi -fno-builtin* -ffreestanding", *option))
            return true;
    return false;
}

static struct permission by_rules(const struct meaning *meaning, struct words options,
                                  struct candidate good)
{
    const struct search *search = meaning->search;
    struct permission permission = permitted_by(meaning, options, good);
    search_remark(search, "Cause",
                  "%s, which changes the rules of arithmetic: it moves the result at -O0 too. %s "
                  "lacks it, so %s may be the side that is wrong.",
                  words_join(search->arena, options, " "), search->baseline->name,
                  search->baseline->name);
    if (words_find_prefix(options, "-std=") || words_contain(options, "-ansi"))
        for (enum language language = LANGUAGE_C; language <= LANGUAGE_CXX; language++)
            words_add(search->arena, &permission.remedies[language], "-fexcess-precision=fast");
    return permission;
}

static struct meaning meaning_of(const struct search *search, const struct parts *parts,
                                 const bool *chosen)
{
    struct meaning meaning = {.search = search, .parts = parts, .chosen = chosen};
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        struct flag_list flags = flags_parse(search->arena, parts->context[language]);
        ARRAY_EACH (flag, flags)
            if (!words_contain(parts->neutral[language], flag->spelling))
                words_add_new(search->arena,
                              flag->traits & TRAIT_LEVEL ? &meaning.levels : &meaning.options,
                              option_of(search->arena, flag));
    }
    return meaning;
}

struct permission meaning_find(const struct search *search, const struct parts *parts,
                               const bool *chosen)
{
    struct meaning meaning = meaning_of(search, parts, chosen);
    struct candidate baseline = candidate_of(search->baseline);
    struct candidate unoptimised = candidate_for(&meaning, meaning.options);
    struct candidate bad = parts_candidate(search, parts, chosen);

    if (search_try(search, unoptimised).shows) {
        struct words options = needed_options(&meaning);
        if (options.count &&
            is_by_macros(&meaning, options, baseline, candidate_for(&meaning, options)))
            return permitted_by(&meaning, options, baseline);
        if (may_change_arithmetic(options))
            return by_rules(&meaning, options, baseline);
    } else if (is_by_macros(&meaning, meaning.levels, unoptimised, bad)) {
        struct permission permission = permitted_by(&meaning, meaning.levels, baseline);
        permission.are_given = false; /* leaving the level out is no cure */
        return permission;
    }

    if (!macro_change_has(search, baseline, bad, "__FLT_EVAL_METHOD__"))
        return (struct permission){0};
    meaning.optimises = true;
    struct words options = needed_options(&meaning);
    if (!macro_change_has(search, baseline, candidate_for(&meaning, options),
                          "__FLT_EVAL_METHOD__"))
        return (struct permission){0};
    search_remark(search, "Cause",
                  "%s, under which intermediate values have another precision: it changes "
                  "FLT_EVAL_METHOD.",
                  words_join(search->arena, options, " "));
    return permitted_by(&meaning, options, baseline);
}
