/* Which fused instructions matter: those of the other lines are split in the assembly. */
#include "explain/delta.h"
#include "explain/emit.h"
#include "explain/inlined.h"
#include "explain/unfuse.h"

#include <string.h>

struct fusing {
    const struct line_search *lines;
    struct listing listing;
    bool has_wide_registers;
    site_list sites;
    size_t *site_of; /* for each line of the listing, from 1; 0 if it stays as it is */
};

static const char *architecture(const struct fusing *fusing)
{
    return fusing->lines->search->testbed->toolchain.architecture;
}

static void list_sites(struct fusing *fusing)
{
    const struct search *search = fusing->lines->search;
    const struct place *places = NULL;
    fusing->sites.count = 0;
    fusing->site_of = ARENA_NEW_ARRAY(search->arena, size_t, fusing->listing.lines.count + 1);
    for (size_t i = 0; i < fusing->listing.lines.count; i++) {
        const struct listing_line *line = &fusing->listing.lines.items[i];
        if (!unfuse_is_fused(architecture(fusing), line))
            continue;
        /* fma() fuses in every build. */
        const char *source = source_line(search, line->place);
        if (strstr(source, "fma(") || strstr(source, "fmaf(") || strstr(source, "_fmadd_"))
            continue;
        if (!places && !line_is_own(fusing->lines, line->place))
            places = inlined_places(fusing->lines, &fusing->listing);
        struct site site = {places ? places[i] : line->place, line->function};
        fusing->site_of[i] = 1 + line_site_at(fusing->lines, &fusing->sites, site);
    }
}

static struct unit build(void *context, const bool *chosen)
{
    const struct fusing *fusing = context;
    struct arena scratch = {0};
    struct text text = {.arena = &scratch};
    for (size_t i = 0; i < fusing->listing.lines.count; i++) {
        const struct listing_line *line = &fusing->listing.lines.items[i];
        const char *unfused =
            fusing->site_of[i] && !chosen[fusing->site_of[i] - 1]
                ? unfuse_rewrite(&scratch, architecture(fusing), line, fusing->has_wide_registers)
                : NULL;
        text_append(&text, "%s\n", unfused ? unfused : line->text);
    }
    struct unit unit =
        emit_unit(fusing->lines->search, fusing->lines->unit, ".s", text_string(&text));
    arena_free(&scratch);
    return unit;
}

/* Returns whether it has fused lines, and gives the same result once assembled. */
static bool make_listing(struct fusing *fusing, bool inlines)
{
    const struct line_search *lines = fusing->lines;
    struct arena *arena = lines->search->arena;
    struct words flags = words_copy(arena, WORDS("-S", "-g1", "-fno-lto"));
    if (!inlines)
        words_add(arena, &flags, "-fno-inline");
    const char *text = emit_text(lines->search, lines->unit, flags);
    fusing->listing = listing_parse(arena, text);
    fusing->has_wide_registers = text && strstr(text, "%zmm");
    list_sites(fusing);
    ARRAY_EACH (site, fusing->sites)
        if (!inlines && site->place.file && !line_is_own(lines, site->place))
            return false;
    const bool *all = delta_uniform(arena, fusing->sites.count, true);
    return fusing->sites.count &&
           text_equal(line_try(lines, build(fusing, all)).result, lines->answer);
}

/* A flag may ask for it, or the source, also in code that a macro chooses for one build only. */
static bool fuses_unasked(const struct line_search *lines)
{
    const struct cause *cause = lines->cause;
    if (cause->fuses || cause->hints.count ||
        words_find_prefix(lines->search->shared_parts, "-ffp-contract="))
        return false;
    return cause->verdict == FINDING_SUSPECT ||
           (!cause->good_is_baseline &&
            !line_try(lines, unit_with(lines->search->arena, *lines->unit, WORDS("-O0"))).shows);
}

struct guilty_lines lines_by_assembly(const struct line_search *lines)
{
    struct fusing fusing = {.lines = lines};
    /* gcc gives the last operation of an inlined function the line of the call. */
    bool is_gcc = unit_driver(lines->unit) == DRIVER_GCC;
    if (!(is_gcc && make_listing(&fusing, false)) && !make_listing(&fusing, true))
        return (struct guilty_lines){0};

    const bool *chosen = line_minimise(lines, fusing.sites.count, build, &fusing);
    struct guilty_lines found = line_describe(
        lines, fusing.sites, chosen, "The difference stays when a * b + c is fused only here");
    found.needs_fusing = chosen;
    if (chosen && fuses_unasked(lines))
        search_remark(lines->search, "Cause",
                      "The compiler fuses a * b + c although -ffp-contract=off is in force. With "
                      "those instructions split, the difference is gone.");
    return found;
}
