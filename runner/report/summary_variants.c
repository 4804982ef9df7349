/* The table by variant. */
#include "report/figures.h"
#include "report/layout.h"
#include "report/summary.h"

#include <math.h>

struct tally {
    size_t codes[CODE_COUNT], tried, compared, unmeasured, moved, ineffective;
    const struct result *worst, *worst_passing, *nearest;
};

static void keep_worse(const struct result **worst, const struct result *cell)
{
    if (figures_error(cell) > (*worst ? figures_error(*worst) : 0))
        *worst = cell;
}

static struct tally tally_variant(const struct results *results, const char *target,
                                  const char *variant)
{
    struct tally tally = {0};
    ARRAY_EACH (cell, results->cells) {
        if (!text_equal(cell->variant, variant) || !text_equal(cell->target, target))
            continue;
        tally.codes[cell->code]++;
        if (!figures_was_tried(cell))
            continue;
        tally.tried++;
        tally.compared += cell->metrics.was_compared;
        tally.unmeasured += cell->metrics.errors_unknown;
        tally.moved += figures_bits_moved(cell);
        tally.ineffective += cell->ineffective;
        keep_worse(&tally.worst, cell);
        if (cell->code != CODE_PASS)
            continue;
        keep_worse(&tally.worst_passing, cell);
        if (cell->metrics.bound_share > (tally.nearest ? tally.nearest->metrics.bound_share : 0))
            tally.nearest = cell;
    }
    return tally;
}

static const char *describe_error(struct arena *arena, const struct result *cell)
{
    return text_format(arena, "%s (%s)", figures_error_text(arena, figures_error(cell)),
                       cell->test);
}

static const char *remarks(struct arena *arena, const struct tally *tally)
{
    static const struct {
        enum code code;
        const char *word;
    } counted[] = {
        {CODE_XFAIL, "xfail"}, {CODE_UNSUPPORTED, "unsupported"}, {CODE_SKIPPED, "skipped"}};

    struct words remarks = {0};
    if (tally->ineffective)
        words_add(arena, &remarks,
                  tally->ineffective == tally->tried
                      ? "not effective"
                      : text_format(arena, "not effective on %zu", tally->ineffective));
    if (tally->unmeasured && tally->worst)
        words_add(arena, &remarks, text_format(arena, "%zu with unknown error", tally->unmeasured));
    for (size_t i = 0; i < COUNT_OF(counted); i++)
        if (tally->codes[counted[i].code])
            words_add(arena, &remarks,
                      text_format(arena, "%zu %s", tally->codes[counted[i].code], counted[i].word));
    return words_join(arena, remarks, ", ");
}

static void add_row(struct arena *arena, struct words *fields, const char *variant,
                    const struct tally *tally)
{
    const char *passed = text_format(arena, "%zu/%zu", tally->codes[CODE_PASS], tally->tried);
    /* A test that checks itself passes with nothing compared, and its bits may have moved. */
    bool is_unknown = tally->codes[CODE_PASS] && !tally->compared && !tally->moved;
    const char *moved = is_unknown ? "-" : text_format(arena, "%zu", tally->moved);
    const char *worst = tally->worst        ? describe_error(arena, tally->worst)
                        : tally->unmeasured ? "unknown"
                        : tally->compared   ? "0"
                                            : "-";
    /* One known failure with an infinite error would otherwise hide all the rest. */
    const char *worst_passing = tally->worst_passing && tally->worst_passing != tally->worst
                                    ? describe_error(arena, tally->worst_passing)
                                    : "";
    const char *nearest =
        tally->nearest
            ? text_format(arena, "%.0f%% (%s)", ceil(100 * tally->nearest->metrics.bound_share),
                          tally->nearest->test)
            : "";
    const char *notes = remarks(arena, tally);
    words_extend(arena, fields,
                 WORDS(variant, tally->tried ? passed : "-", tally->tried ? moved : "-", worst,
                       worst_passing, nearest, notes));
}

static void append_target(struct text *text, const struct results *results, const char *target)
{
    struct arena *arena = text->arena;
    struct words variants = {0};
    ARRAY_EACH (cell, results->cells)
        if (text_equal(cell->target, target))
            words_add_new(arena, &variants, cell->variant);

    struct words fields = words_copy(arena, WORDS("Variant", "Passed", "Bits moved", "Worst error",
                                                  "Worst that passed", "Nearest its bound", ""));
    ARRAY_EACH (variant, variants) {
        struct tally tally = tally_variant(results, target, *variant);
        add_row(arena, &fields, *variant, &tally);
    }

    const char *compiler = results_target(arena, results, target)->compiler;
    text_append(text, "\nTarget %s%s%s\n", layout_name(arena, target), compiler ? ": " : "",
                layout_name(arena, compiler));
    layout_columns(text, "  ", "lrrllll", fields);
}

void summary_variants(struct text *text, const struct results *results)
{
    struct words targets = results_target_names(text->arena, results);
    ARRAY_EACH (target, targets)
        append_target(text, results, *target);
}
