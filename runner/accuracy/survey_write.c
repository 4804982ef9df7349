#include "accuracy/survey_write.h"

#include "report/json.h"
#include "report/layout.h"

#include <math.h>

enum {
    NAMED_TESTS = 3
};

static const char *show_digits(struct arena *arena, double digits)
{
    return isnan(digits) ? "" : text_format(arena, "%.1f", digits);
}

static const char *show_time(struct arena *arena, double seconds)
{
    if (isnan(seconds))
        return "";
    return seconds < 1 ? text_format(arena, "%.3g ms", seconds * 1e3)
                       : text_format(arena, "%.3g s", seconds);
}

/* Strict's figures are in every row, so it gets one only where it is its test's only cell. */
static bool has_row(const struct survey *survey, const struct surveyed_cell *cell)
{
    const struct surveyed_cell *next = cell + 1;
    return !cell->is_baseline || next == survey->cells.items + survey->cells.count ||
           next->test != cell->test || next->target != cell->target;
}

static const char *name_test(struct arena *arena, const struct survey *survey,
                             const struct surveyed_cell *cell)
{
    bool has_one_target = text_equal(survey->cells.items[0].target,
                                     survey->cells.items[survey->cells.count - 1].target);
    return has_one_target ? cell->test : text_format(arena, "%s/%s", cell->target, cell->test);
}

/* A reason that several cells share is given once. */
static void write_reasons(struct text *text, const struct survey *survey)
{
    struct arena *arena = text->arena;
    struct words reasons = {0};
    struct table tests_by_reason = {0};
    ARRAY_EACH (cell, survey->cells) {
        const char *reason = cell->accuracy.reason;
        if (!reason || !has_row(survey, cell))
            continue;
        if (!table_get(&tests_by_reason, reason)) {
            words_add(arena, &reasons, reason);
            table_put(arena, &tests_by_reason, reason, ARENA_NEW(arena, struct words));
        }
        words_add_new(arena, table_get(&tests_by_reason, reason), name_test(arena, survey, cell));
    }
    text_append(text, "%s", reasons.count ? "\n" : "");
    ARRAY_EACH (reason, reasons) {
        const struct words *tests = table_get(&tests_by_reason, *reason);
        const char *names =
            tests->count <= NAMED_TESTS
                ? words_join(arena, *tests, ", ")
                : text_format(arena, "%s and %zu more tests", tests->items[0], tests->count - 1);
        text_append(text, "%s%s\n",
                    layout_name(arena, text_format(arena, "%s: %s", names, *reason)),
                    text_ends_with(*reason, ".") ? "" : ".");
    }
}

const char *survey_write_table(struct arena *arena, const struct survey *survey)
{
    struct words fields =
        words_copy(arena, WORDS("Test", "Variant", "Judgement", "Digits", "strict's", "Time",
                                "strict's", "contract-off's"));
    size_t counts[JUDGEMENT_BETTER + 1] = {0};
    ARRAY_EACH (cell, survey->cells) {
        if (!has_row(survey, cell))
            continue;
        const struct accuracy *accuracy = &cell->accuracy;
        counts[accuracy->judgement]++;
        words_extend(arena, &fields,
                     WORDS(name_test(arena, survey, cell), cell->variant,
                           judgement_name(accuracy->judgement),
                           show_digits(arena, accuracy->digits),
                           show_digits(arena, accuracy->strict_digits),
                           show_time(arena, cell->seconds), show_time(arena, cell->strict_seconds),
                           show_time(arena, cell->contract_off_seconds)));
    }
    struct text text = {.arena = arena};
    ARRAY_EACH (note, survey->notes)
        text_append(&text, "note: %s\n", text_printable(arena, *note));
    layout_columns(&text, "", "lllrrrrr", fields);
    write_reasons(&text, survey);
    text_append(&text, "\n%zu worse, %zu better, %zu alike, %zu unknown\n", counts[JUDGEMENT_WORSE],
                counts[JUDGEMENT_BETTER], counts[JUDGEMENT_ALIKE], counts[JUDGEMENT_UNKNOWN]);
    return text_string(&text);
}

static json_t *number_or_null(double number)
{
    return isnan(number) ? json_null() : report_json_number(number);
}

const char *survey_write_json(struct arena *arena, const struct survey *survey)
{
    json_t *accuracies = json_array();
    ARRAY_EACH (cell, survey->cells) {
        const struct accuracy *accuracy = &cell->accuracy;
        json_array_append_new(accuracies, json_pack("{s:o, s:s, s:o, s:o, s:o, s:o?}", "name",
                                                    report_json_text(cell->name), "judgement",
                                                    judgement_name(accuracy->judgement), "error",
                                                    number_or_null(accuracy->error), "strict_error",
                                                    number_or_null(accuracy->strict_error),
                                                    "digits", number_or_null(accuracy->digits),
                                                    "reason", report_json_text(accuracy->reason)));
    }
    struct text text = {.arena = arena};
    report_json_append(&text, json_pack("{s:i, s:o}", "format", 1, "accuracies", accuracies),
                       JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    text_append(&text, "\n");
    return text_string(&text);
}
