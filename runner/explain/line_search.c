#include "explain/line_search.h"

#include "explain/delta.h"
#include "explain/emit.h"

#include <stdlib.h>
#include <string.h>

struct minimising {
    const struct line_search *lines;
    site_builder *build;
    void *context;
    const char *wanted; /* a result; NULL for any that has the symptom */
};

bool line_is_own(const struct line_search *lines, struct place place)
{
    return place.file && (lines->unit->compiler->language == LANGUAGE_FORTRAN ||
                          words_contain(lines->own_files, place.file));
}

size_t line_site_at(const struct line_search *lines, site_list *sites, struct site site)
{
    for (size_t i = sites->count; i-- > 0;)
        if (place_equal(sites->items[i].place, site.place))
            return i;
    ARRAY_PUSH(lines->search->arena, *sites, site);
    return sites->count - 1;
}

struct outcome line_try(const struct line_search *lines, struct unit unit)
{
    struct candidate candidate = candidate_copy(lines->search->arena, lines->files->narrowed);
    candidate.recipe.units.items[lines->files->unit] = unit;
    return search_try(lines->search, emit_untied(lines->search, candidate));
}

static bool matters(void *context, const bool *chosen)
{
    const struct minimising *minimising = context;
    struct outcome outcome =
        line_try(minimising->lines, minimising->build(minimising->context, chosen));
    return minimising->wanted ? text_equal(outcome.result, minimising->wanted) : outcome.shows;
}

/* The search has then kept sites of which it knows nothing. */
static bool gave_up(const bool *chosen, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        kept += chosen[i];
    return kept >= DELTA_MOST_KEPT;
}

const bool *line_minimise(const struct line_search *lines, size_t count, site_builder *build,
                          void *context)
{
    const struct search *search = lines->search;
    if (!count ||
        !line_try(lines, build(context, delta_uniform(search->arena, count, false))).is_clean)
        return NULL;
    struct outcome all = line_try(lines, build(context, delta_uniform(search->arena, count, true)));
    if (!all.shows)
        return NULL;

    /* Every line that moves a bit matters, unless the cell fails by more than a bit. In a large
     * file there are too many, and one is enough. */
    bool wants_all = search->symptom == SYMPTOM_OTHER_BITS && !search->is_thrifty;
    struct minimising minimising = {lines, build, context, wants_all ? all.result : NULL};
    const bool *chosen = delta_minimise(search->arena, count, matters, &minimising);
    if (gave_up(chosen, count) && minimising.wanted) {
        minimising.wanted = NULL;
        chosen = delta_minimise(search->arena, count, matters, &minimising);
    }
    return !gave_up(chosen, count) && matters(&minimising, chosen) ? chosen : NULL;
}

static int by_place(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    int files = strcmp(a->file, b->file);
    return files ? files : (a->line > b->line) - (a->line < b->line);
}

/* Those in `file` come first. Inlining may have moved a line to another symbol than that of its own
 * function. There are none if a line is in several functions, as a template's can be. */
static struct words symbols_of(const struct line_search *lines, site_list sites, const char *file)
{
    struct arena *arena = lines->search->arena;
    struct words symbols = {0}, others = {0};
    ARRAY_EACH (site, sites) {
        if (!site->symbol)
            continue;
        struct words holders = listing_functions_at(
            arena, source_plain_listing(lines->search, lines->files->unit), site->place);
        if (holders.count > 1)
            return (struct words){0};
        words_add_new(arena, text_equal(site->place.file, file) ? &symbols : &others,
                      holders.count ? holders.items[0] : site->symbol);
    }
    ARRAY_EACH (symbol, others)
        words_add_new(arena, &symbols, *symbol);
    return symbols;
}

/* The lines may be in several files, and only one is named: the guilty source, if it has any. */
struct guilty_lines line_describe(const struct line_search *lines, site_list sites,
                                  const bool *chosen, const char *heading)
{
    struct arena *arena = lines->search->arena;
    struct guilty_lines found = {0};
    site_list own = {0};
    bool has_others = false;
    for (size_t i = 0; chosen && i < sites.count; i++) {
        if (chosen[i] && line_is_own(lines, sites.items[i].place))
            line_site_at(lines, &own, sites.items[i]);
        else if (chosen[i])
            has_others = true;
    }
    if (!own.count)
        return found;
    qsort(own.items, own.count, sizeof *own.items, by_place);

    struct text quoted = {.arena = arena};
    text_append(&quoted, "%s%s:", heading,
                has_others ? ", and in code that has no line of yours" : "");
    ARRAY_EACH (site, own) {
        if (!found.file || text_equal(site->place.file, lines->files->sources.items[0]))
            found.file = site->place.file;
        ARRAY_PUSH(arena, found.places, site->place);
        text_append(&quoted, "\n  %s:%ld: %s", site->place.file, site->place.line,
                    source_line(lines->search, site->place));
    }
    found.quoted = quoted.bytes;
    ARRAY_EACH (site, own)
        if (text_equal(site->place.file, found.file))
            ARRAY_PUSH(arena, found.numbers, site->place.line);
    found.symbols = symbols_of(lines, own, found.file);
    return found;
}
