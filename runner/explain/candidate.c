#include "explain/candidate.h"

#include "toolchain/flags.h"

#include <string.h>

struct candidate candidate_of(const struct trial *trial)
{
    return (struct candidate){.recipe = trial->recipe, .mode = trial->mode};
}

struct candidate candidate_frozen(struct arena *arena, const struct trial *trial)
{
    if (!trial)
        return (struct candidate){.is_whole = true};
    struct candidate candidate = candidate_copy(arena, candidate_of(trial));
    candidate.is_whole = true;
    for (size_t i = 0; trial->ready && i < candidate.recipe.units.count; i++)
        candidate.recipe.units.items[i].compiled = &trial->objects.compiled[i];
    return candidate;
}

struct candidate candidate_copy(struct arena *arena, struct candidate candidate)
{
    struct candidate copy = candidate;
    memset(&copy.recipe.units, 0, sizeof copy.recipe.units);
    ARRAY_EACH (unit, candidate.recipe.units)
        ARRAY_PUSH(arena, copy.recipe.units, *unit);
    copy.recipe.link_flags = words_copy(arena, candidate.recipe.link_flags);
    memset(&copy.recipe.assemblies, 0, sizeof copy.recipe.assemblies);
    ARRAY_EACH (assembly, candidate.recipe.assemblies) {
        struct assembly own = *assembly;
        memset(&own.inputs, 0, sizeof own.inputs);
        ARRAY_EACH (input, assembly->inputs)
            ARRAY_PUSH(arena, own.inputs, *input);
        ARRAY_PUSH(arena, copy.recipe.assemblies, own);
    }
    return copy;
}

bool is_flushing_option(const char *word)
{
    return *word == '-' && flag_of(word).traits & TRAIT_LINKS_FLUSHING;
}

static struct words without_flushing(struct arena *arena, struct words flags)
{
    struct words kept = {0};
    ARRAY_EACH (flag, flags)
        if (!is_flushing_option(*flag))
            words_add(arena, &kept, *flag);
    return kept;
}

struct candidate candidate_without_flushing(struct arena *arena, struct candidate candidate)
{
    candidate = candidate_copy(arena, candidate);
    candidate.recipe.link_flags = without_flushing(arena, candidate.recipe.link_flags);
    ARRAY_EACH (assembly, candidate.recipe.assemblies)
        assembly->flags = without_flushing(arena, assembly->flags);
    candidate.mode &= ~(unsigned)MODE_FLUSHES;
    return candidate;
}

struct unit unit_with(struct arena *arena, struct unit unit, struct words flags)
{
    unit.flags = words_copy(arena, unit.flags);
    words_extend(arena, &unit.flags, flags);
    return unit;
}

enum driver unit_driver(const struct unit *unit)
{
    return unit->compiler->family->driver;
}

struct candidate candidate_with(struct arena *arena, struct candidate candidate,
                                const struct words flags[LANGUAGE_COUNT])
{
    candidate = candidate_copy(arena, candidate);
    ARRAY_EACH (unit, candidate.recipe.units)
        if (!unit->shared_module)
            *unit = unit_with(arena, *unit, flags[unit->compiler->language]);
    return candidate;
}

struct candidate candidate_with_alike(struct arena *arena, struct candidate candidate,
                                      struct words flags)
{
    return candidate_with(arena, candidate, (struct words[]){flags, flags, flags, flags});
}
