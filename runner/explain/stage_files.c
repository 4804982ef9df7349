/* Which sources: each is compiled either as `good` or as `bad`. */
#include "explain/stages.h"

#include "explain/delta.h"

static void choose_units(struct inquiry *inquiry, const bool *chosen)
{
    inquiry->units.count = 0;
    for (size_t i = 0; i < inquiry->bad.recipe.units.count; i++)
        if (chosen[i])
            ARRAY_PUSH(inquiry->arena, inquiry->units, i);
}

static bool shows(void *context, const bool *chosen)
{
    struct inquiry *inquiry = context;
    choose_units(inquiry, chosen);
    return inquiry_try(inquiry, inquiry_narrowed(inquiry)).shows;
}

void stage_files(struct inquiry *inquiry)
{
    struct explanation *explanation = &inquiry->explanation;
    choose_units(inquiry,
                 delta_minimise(inquiry->arena, inquiry->bad.recipe.units.count, shows, inquiry));
    ARRAY_EACH (index, inquiry->units)
        words_add(inquiry->arena, &explanation->sources,
                  inquiry->strict->recipe.units.items[*index].source);
    if (explanation->sources.count)
        explanation->file = explanation->sources.items[0];
    else
        inquiry_remark(inquiry, "Place", "The link: it is there however the sources are compiled.");
}
