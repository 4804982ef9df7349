#include "calibrate/suggest.h"

#include "calibrate/write.h"
#include "suite/starter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Another compiler makes other choices, with errors of the same order. Directed rounding is biased,
 * so its spread is on the high side already, and needs less room. */
static const double VARIANT_MARGIN = 4, SPREAD_MARGIN = 2;

static const double MOST_ULPS = 64;
static const double CANCELLATION = 16; /* relative errors this far above norm errors show it */
static const double OUTLIER = 100;     /* what errs this far above the rest gets its own bound */

enum {
    MOST_RULES = 6,
    MOST_UNSTABLE_SHOWN = 3
};

struct suggestion {
    struct arena *arena;
    struct calibration *calibration;
    enum fpcmp_measure measure;
    struct words apart;         /* variants that the test's own bounds do not serve */
    struct words ruled_outputs; /* those in which the test's own bounds have a rule */
};

#define COMMENT(suggestion, ...)                                                                   \
    words_add((suggestion)->arena, &(suggestion)->calibration->comments,                           \
              text_format((suggestion)->arena, __VA_ARGS__))

/* Up to the next 1, 2 or 5 times a power of ten; for ulps, to a power of two. */
static const char *round_up(const struct suggestion *suggestion, double least)
{
    if (least == 0)
        return "0";
    if (suggestion->measure == FPCMP_ULP)
        return text_format(suggestion->arena, "%.0f", exp2(ceil(log2(fmax(least, 1)))));
    for (int exponent = (int)floor(log10(fmin(least, 1))); exponent < -2; exponent++)
        for (const char *digit = "125"; *digit; digit++) {
            const char *bound = text_format(suggestion->arena, "%ce%d", *digit, exponent);
            if (strtod(bound, NULL) >= least)
                return bound;
        }
    return WIDEST_BOUND;
}

static const char *write_place(struct arena *arena, const char *output,
                               struct fpcmp_field_rule place)
{
    struct words keys = {0};
    if (output)
        words_add(arena, &keys, text_format(arena, "output: %s", suite_quote(arena, output)));
    if (place.line)
        words_add(arena, &keys, text_format(arena, "line: %s", write_quoted(arena, place.line)));
    if (place.column_name && *place.column_name)
        words_add(arena, &keys,
                  text_format(arena, "column: %s", write_quoted(arena, place.column_name)));
    else if (place.column)
        words_add(arena, &keys, text_format(arena, "column: %u", place.column));
    return words_join(arena, keys, ", ");
}

/* The words before a line's first number are enough, unless another line starts with them. */
static const char *shorten_pattern(struct arena *arena, const struct calibration *calibration,
                                   const char *pattern)
{
    const char *number = pattern ? strstr(pattern, "[[:space:]]*[-+]?") : NULL;
    if (!number || number == pattern + strlen("^"))
        return pattern;
    const char *start = text_copy_bytes(arena, pattern, (size_t)(number - pattern));
    ARRAY_EACH (other, calibration->fields)
        if (other->place.line && text_starts_with(other->place.line, start) &&
            !text_equal(other->place.line, pattern))
            return pattern;
    return start;
}

const char *suggest_place(struct arena *arena, const struct calibration *calibration,
                          const struct measured_field *field)
{
    if (calibration->test->kind == TEST_KERNEL)
        return write_place(arena, field->output, (struct fpcmp_field_rule){0});
    struct fpcmp_field_rule place = field->place;
    place.line = shorten_pattern(arena, calibration, place.line);
    bool is_plain = calibration->test->outputs.count == 1 && place.column;
    return write_place(arena, is_plain ? NULL : field->output, place);
}

/* For each field, the largest error of the variant's kept cells; with NULL, of all not apart. */
static double *errors_of(const struct suggestion *suggestion, const char *variant,
                         enum fpcmp_measure measure)
{
    const struct calibration *calibration = suggestion->calibration;
    double *errors = ARENA_NEW_ARRAY(suggestion->arena, double, calibration->fields.count + 1);
    ARRAY_EACH (sample, calibration->samples)
        if (!sample->left_out && (variant ? text_equal(sample->variant, variant)
                                          : !words_contain(suggestion->apart, sample->variant)))
            ARRAY_EACH (move, sample->moves)
                errors[move->field] = fmax(errors[move->field], move->error[measure]);
    return errors;
}

static double worst_error(const struct suggestion *suggestion, const char *variant,
                          enum fpcmp_measure measure)
{
    double worst = suggestion->calibration->stored_error[measure];
    const double *errors = errors_of(suggestion, variant, measure);
    for (size_t i = 0; i < suggestion->calibration->fields.count; i++)
        worst = fmax(worst, errors[i]);
    return worst;
}

static double worst_spread(const struct calibration *calibration, enum fpcmp_measure measure)
{
    double worst = 0;
    ARRAY_EACH (field, calibration->fields)
        worst = fmax(worst, field->spread[measure]);
    return worst;
}

/* Never `abs`, which knows nothing of a field's scale. */
static const char *choose_measure(struct suggestion *suggestion)
{
    const struct calibration *calibration = suggestion->calibration;
    double worst[FPCMP_MEASURES], step = 0;
    for (enum fpcmp_measure measure = 0; measure < FPCMP_MEASURES; measure++)
        worst[measure] =
            fmax(worst_spread(calibration, measure), worst_error(suggestion, NULL, measure));
    ARRAY_EACH (field, calibration->fields)
        step = fmax(step, field->step);

    suggestion->measure = FPCMP_ULP;
    double most_ulps = 2 * VARIANT_MARGIN * worst[FPCMP_ULP];
    if (worst[FPCMP_ULP] > 0 && worst[FPCMP_ULP] <= MOST_ULPS && most_ulps * step < WIDEST_SHARE)
        return "every value is right to its last few bits";
    suggestion->measure = FPCMP_REL;
    if (worst[FPCMP_REL] <= fmin(CANCELLATION * worst[FPCMP_NORM], WIDEST_SHARE))
        return "each error is in proportion to its value";
    suggestion->measure = FPCMP_NORM;
    return "small values carry errors as large as the large ones do";
}

static int larger_first(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first < second) - (first > second);
}

/* What the steadiest fields need, or more where the others would take too many rules. */
static double common_need(const struct suggestion *suggestion, const double *needs)
{
    const struct calibration *calibration = suggestion->calibration;
    double *sorted = ARENA_NEW_ARRAY(suggestion->arena, double, calibration->fields.count + 1);
    double common = VARIANT_MARGIN * calibration->stored_error[suggestion->measure];
    size_t count = 0, first = 0;
    for (size_t i = 0; i < calibration->fields.count; i++) {
        if (needs[i] > 0)
            sorted[count++] = needs[i];
        if (!calibration->fields.items[i].place.column) /* no rule can name it */
            common = fmax(common, needs[i]);
    }
    qsort(sorted, count, sizeof *sorted, larger_first);
    while (first < MOST_RULES && first < count && sorted[first] > OUTLIER * sorted[count - 1])
        first++;
    return fmax(common, sorted[first]);
}

static void add_rule(struct suggestion *suggestion, struct words *rules, const char *place,
                     const char *bound)
{
    words_add_new(suggestion->arena, rules,
                  text_format(suggestion->arena, "{%s, %s: %s}", place,
                              bound ? fpcmp_measure_name(suggestion->measure) : "ignore",
                              bound ? bound : "true"));
}

/* The bound and the field rules of the test or, with `variant`, of that alone. */
static const char *write_bounds(struct suggestion *suggestion, const char *variant, bool is_held)
{
    const struct calibration *calibration = suggestion->calibration;
    struct arena *arena = suggestion->arena;
    double *needs = errors_of(suggestion, variant, suggestion->measure);
    for (size_t i = 0; i < calibration->fields.count; i++)
        needs[i] = fmax(VARIANT_MARGIN * needs[i],
                        SPREAD_MARGIN * calibration->fields.items[i].spread[suggestion->measure]);
    const char *bound = is_held ? "0" : round_up(suggestion, common_need(suggestion, needs));

    struct words rules = {0};
    for (size_t i = 0; i < calibration->fields.count && !is_held; i++) {
        const struct measured_field *field = &calibration->fields.items[i];
        const char *own = round_up(suggestion, needs[i]);
        if (strtod(own, NULL) <= strtod(bound, NULL))
            continue;
        add_rule(suggestion, &rules, suggest_place(arena, calibration, field), own);
        if (!variant)
            words_add_new(arena, &suggestion->ruled_outputs, field->output);
    }
    ARRAY_EACH (kept, calibration->kept_rules)
        add_rule(suggestion, &rules, write_place(arena, kept->output, kept->rule),
                 kept->rule.ignore ? NULL : bound);
    /* The test's rules would otherwise serve the variant too. */
    for (size_t i = 0; variant && i < suggestion->ruled_outputs.count; i++)
        add_rule(
            suggestion, &rules,
            write_place(arena, suggestion->ruled_outputs.items[i], (struct fpcmp_field_rule){0}),
            bound);

    struct text text = {.arena = arena};
    text_append(&text, "%s: %s", fpcmp_measure_name(suggestion->measure), bound);
    if (!variant && suggestion->measure != FPCMP_ULP)
        text_append(&text, ", scale: field");
    if (rules.count)
        text_append(&text, ", fields: [\n        %s]", words_join(arena, rules, ",\n        "));
    return text.bytes;
}

/* Returns the variants that are held to equality. That binds all of a variant's cells. */
static struct words comment_on_left_out(struct suggestion *suggestion)
{
    struct words held = {0};
    bool any = false;
    ARRAY_EACH (sample, suggestion->calibration->samples)
        if (sample->needs_hold)
            words_add_new(suggestion->arena, &held, sample->variant);
    ARRAY_EACH (sample, suggestion->calibration->samples) {
        if (!sample->left_out && sample->moves.count && words_contain(held, sample->variant))
            sample->left_out = "its variant is held to equality, for another target's sake";
        if (sample->left_out)
            COMMENT(suggestion, "Left out: %s/%s: %s.", sample->target, sample->variant,
                    sample->left_out);
        any = any || sample->left_out;
    }
    if (any)
        COMMENT(suggestion, "No tolerance should hide that: see `fprepro explain`.");
    return held;
}

/* Returns false where no floating-point field is stable. */
static bool comment_on_unstable(struct suggestion *suggestion)
{
    const struct calibration *calibration = suggestion->calibration;
    size_t unstable = 0, stable = 0;
    ARRAY_EACH (field, calibration->fields) {
        stable += !field->is_whole && !field->instability;
        if (field->instability && unstable++ < MOST_UNSTABLE_SHOWN)
            COMMENT(
                suggestion,
                "Ill-conditioned, or only rounding noise: the rounding mode alone moves {%s} %s.",
                suggest_place(suggestion->arena, calibration, field),
                isinf(field->instability)
                    ? "from zero"
                    : text_format(suggestion->arena, "by %.2g of its scale", field->instability));
    }
    if (unstable > MOST_UNSTABLE_SHOWN)
        COMMENT(suggestion, "So it does %zu more.", unstable - MOST_UNSTABLE_SHOWN);
    if (unstable) {
        COMMENT(suggestion, "Shorten the run, compare a stabler quantity, pin the test with "
                            "`variants: [exact]`,");
        COMMENT(suggestion, "or, for noise, add a rule of your own under `fields`.");
    }
    if (calibration->spread_is_unbounded)
        COMMENT(suggestion, "Another rounding mode changes an integer, a word or a special value, "
                            "so another compiler may too.");
    return stable || !unstable;
}

static void comment_on_margins(struct suggestion *suggestion, const char *why)
{
    const struct calibration *calibration = suggestion->calibration;
    double seen = worst_error(suggestion, NULL, suggestion->measure);
    double spread = worst_spread(calibration, suggestion->measure);
    double most = fmax(VARIANT_MARGIN * seen, SPREAD_MARGIN * spread);
    if (most == 0) {
        COMMENT(suggestion, "Nothing that it covers moves, so the values must be equal.");
        return;
    }
    COMMENT(suggestion, "`%s` fits, because %s.", fpcmp_measure_name(suggestion->measure), why);
    COMMENT(suggestion, "Largest error: %.2g. Spread under the four rounding modes: %s.", seen,
            calibration->has_spread ? text_format(suggestion->arena, "%.2g", spread) : "unknown");
    COMMENT(suggestion, "Margin: %.3g times the larger.",
            strtod(round_up(suggestion, most), NULL) / fmax(seen, spread));
}

void suggest_tolerance(struct arena *arena, struct calibration *calibration)
{
    struct suggestion suggestion = {.arena = arena, .calibration = calibration};
    if (calibration->obstacle)
        COMMENT(&suggestion, "%s", calibration->obstacle);
    if (!calibration->was_measured || !comment_on_unstable(&suggestion))
        return;
    struct words held = comment_on_left_out(&suggestion), variants = {0};
    const char *why = choose_measure(&suggestion);

    suggestion.apart = words_copy(arena, held);
    double spread = worst_spread(calibration, suggestion.measure);
    double explained = fmax(spread, calibration->stored_error[suggestion.measure]);
    ARRAY_EACH (sample, calibration->samples) {
        double error = worst_error(&suggestion, sample->variant, suggestion.measure);
        if (!spread || error <= OUTLIER * explained ||
            words_contain(suggestion.apart, sample->variant))
            continue;
        COMMENT(&suggestion,
                "%s errs by %.2g, far more than rounding explains. It has its own bound.",
                sample->variant, error);
        words_add(arena, &suggestion.apart, sample->variant);
    }
    comment_on_margins(&suggestion, why);

    const char *bounds = write_bounds(&suggestion, NULL, false);
    ARRAY_EACH (variant, suggestion.apart)
        words_add(arena, &variants,
                  text_format(arena, "%s: {%s}", suite_quote(arena, *variant),
                              write_bounds(&suggestion, *variant, words_contain(held, *variant))));
    calibration->tolerance = variants.count
                                 ? text_format(arena, "{%s, variants: {\n      %s}}", bounds,
                                               words_join(arena, variants, ",\n      "))
                                 : text_format(arena, "{%s}", bounds);
}
