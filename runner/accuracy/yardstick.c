#include "accuracy/yardstick.h"

#include "accuracy/wide_runs.h"

#include <float.h>
#include <math.h>

/* Strict may lie this many times further from the wide result than rounding up and down move it,
 * and a few last digits besides: libm and folded constants do not follow the mode. */
static const double REACH = 8, REACH_IN_LAST_DIGITS = 4;

/* An error is known well enough when it is this many times the wide build's own. */
static const double MARGIN = 16;

/* A field that moves by this share of its scale has hardly a digit. */
static const double NOISE = 0.01;

static const char WAY_OUT[] = "The `wide` key can give the test a wide build of its own.";

/* A yardstick on its way. */
struct draft {
    const struct experiment *experiment;
    struct yardstick *yardstick;
    bool has_float;
    bool is_unsettled; /* a wider build may help */
    bool has_stray;    /* strict is out of reach */
};

static struct distance measure(const struct experiment *experiment, const struct values *own,
                               const struct values *reference)
{
    return distance_measure(experiment, experiment_baseline(experiment), own, reference);
}

struct distance yardstick_measure(const struct yardstick *yardstick,
                                  const struct experiment *experiment, const struct trial *trial)
{
    struct values own = {trial->name, trial->observation.captured, FPCMP_F64};
    struct distance distance = measure(experiment, &own, &yardstick->wide), reversed = {0};
    ARRAY_EACH (field, distance.fields) {
        if (!field->is_text || field->apart == 0)
            continue;
        if (!reversed.fields.count)
            reversed = measure(experiment, &yardstick->wide, &own);
        const struct field_distance *other = distance_find(&reversed, field->key);
        if (other && other->is_real && other->scale > 0 && field->scale > 0) {
            double decades = floor(log10(field->scale)) - floor(log10(other->scale));
            field->last_digit = fmin(field->last_digit, other->last_digit * pow(10, decades));
        }
        field->is_real |= other && other->is_real;
    }
    return distance;
}

static void doubt(struct draft *draft, const char *why)
{
    draft->yardstick->doubt = text_format(draft->experiment->arena, "%s. %s", why, WAY_OUT);
}

/* The field that the wide build's own rounding moves most, of those where it shows. */
static const struct field_distance *find_unsteadiest(const struct yardstick *yardstick,
                                                     const struct distance moves[ROUNDINGS])
{
    const struct field_distance *worst = NULL;
    for (enum rounding rounding = ROUNDING_UP; rounding < ROUNDINGS; rounding++)
        ARRAY_EACH (move, moves[rounding].fields) {
            const struct field_distance *strict = distance_find(&yardstick->strict, move->key);
            /* The conversion to decimal may follow the mode too. */
            double unseen = !strict || !strict->is_real ? 0
                            : strict->is_text           ? 1.01 * strict->last_digit
                                                        : strict->last_digit / 4;
            if (move->apart > unseen && (!worst || distance_share(move) > distance_share(worst)))
                worst = move;
        }
    return worst;
}

static void check_steadiness(struct draft *draft, const struct rounded_runs *runs)
{
    struct arena *arena = draft->experiment->arena;
    struct yardstick *yardstick = draft->yardstick;
    struct distance moves[ROUNDINGS] = {{0}};
    for (enum rounding rounding = ROUNDING_UP; rounding < ROUNDINGS; rounding++) {
        moves[rounding] = measure(draft->experiment, &runs->values[rounding], &yardstick->wide);
        if (moves[rounding].mismatch) {
            doubt(draft, text_format(arena, "its wide build takes another course when %s",
                                     runs->values[rounding].name));
            return;
        }
    }
    const struct field_distance *moved = find_unsteadiest(yardstick, moves);
    double own_error = moved ? distance_share(moved) : 0;
    draft->is_unsettled =
        own_error >= NOISE || own_error * MARGIN > distance_error(&yardstick->strict);
    if (!draft->is_unsettled)
        return;

    const struct field_distance *strict = distance_find(&yardstick->strict, moved->key);
    yardstick->has_no_digits =
        own_error >= NOISE && strict && strict->is_real && distance_share(strict) >= NOISE;
    if (yardstick->has_no_digits)
        yardstick->doubt = text_format(arena,
                                       "%s has no correct digits in either build: it is chaotic, "
                                       "or only rounding noise, since "
                                       "even the wide build's value changes with the rounding mode",
                                       moved->name);
    else
        doubt(draft,
              text_format(arena, "the rounding mode moves the wide build's %s by %.2g of its scale",
                          moved->name, own_error));
}

/* A residual or an error term is about rounding itself, so a build that loses it is no better. */
static void check_residues(struct draft *draft)
{
    ARRAY_EACH (field, draft->yardstick->strict.fields)
        if (field->scale == 0 && field->apart > 0 && isfinite(field->apart) &&
            !draft->yardstick->doubt)
            draft->yardstick->doubt = text_format(
                draft->experiment->arena,
                "%s is zero in the wide build and not in strict, so it holds only rounding errors",
                field->name);
}

static void take_wide_runs(struct draft *draft, const struct rounded_runs *runs)
{
    struct yardstick *yardstick = draft->yardstick;
    *yardstick = (struct yardstick){.wide = runs->values[ROUNDING_NEAREST]};
    draft->has_float = runs->has_float;
    draft->is_unsettled = draft->has_stray = false;
    if (runs->failure) {
        doubt(draft, runs->failure);
        return;
    }
    yardstick->strict =
        yardstick_measure(yardstick, draft->experiment, experiment_baseline(draft->experiment));
    if (yardstick->strict.mismatch)
        doubt(draft,
              text_format(draft->experiment->arena, "its wide build gives something else: %s",
                          yardstick->strict.mismatch));
    else if (!distance_has_reals(&yardstick->strict) && distance_error(&yardstick->strict) > 0)
        yardstick->doubt = "its outputs have no floating-point number, and its wide build's differ";
    else
        check_steadiness(draft, runs);
}

/* The first field of strict that is out of reach. With no `moves`, only last digits count. */
static const struct field_distance *find_stray(const struct draft *draft,
                                               const struct distance *moves)
{
    ARRAY_EACH (field, draft->yardstick->strict.fields) {
        double last_digit = field->last_digit;
        if (field->is_text && draft->has_float)
            last_digit = fmax(last_digit, field->scale * FLT_EPSILON);
        double reach = field->is_real ? REACH_IN_LAST_DIGITS * last_digit : 0;
        for (enum rounding rounding = ROUNDING_UP; moves && rounding < ROUNDINGS; rounding++) {
            const struct field_distance *move = distance_find(&moves[rounding], field->key);
            reach += move ? REACH * move->apart : 0;
        }
        if (field->apart > reach)
            return field;
    }
    return NULL;
}

static void take_strict_runs(struct draft *draft, const struct rounded_runs *runs)
{
    struct distance moves[ROUNDINGS] = {{0}};
    for (enum rounding rounding = ROUNDING_UP; rounding < ROUNDINGS; rounding++)
        moves[rounding] =
            measure(draft->experiment, &runs->values[rounding], &runs->values[ROUNDING_NEAREST]);
    const struct field_distance *stray = find_stray(draft, moves);
    draft->has_stray = stray;
    if (stray)
        doubt(draft, text_format(draft->experiment->arena,
                                 "its wide build may compute something else: %s lies further from "
                                 "strict's than strict's own rounding could put it",
                                 stray->name));
}

struct questions {
    ARRAY(struct runs_request) requests;
    ARRAY(struct draft *) drafts;
};

static void ask(struct arena *arena, struct questions *questions, struct draft *draft)
{
    ARRAY_PUSH(arena, questions->requests, (struct runs_request){.experiment = draft->experiment});
    ARRAY_PUSH(arena, questions->drafts, draft);
}

static bool wants_width(const struct draft *draft, enum width width)
{
    return (width == WIDTH_ONLY_DOUBLES ? draft->has_stray : draft->is_unsettled) &&
           wide_recipe_has_width(draft->experiment->test, width);
}

/* The drafts that want this width get it, if it can be made, and have their reach checked. */
static void try_width(struct testbed *served, enum width width, struct draft *drafts, size_t count)
{
    struct arena scratch = {0};
    struct questions wide = {0}, strict = {0};
    for (struct draft *draft = drafts; draft < drafts + count; draft++)
        if (wants_width(draft, width))
            ask(&scratch, &wide, draft);
    wide_runs_widened(served, width, wide.requests.items, wide.requests.count);
    for (size_t i = 0; i < wide.requests.count; i++) {
        struct draft *draft = wide.drafts.items[i];
        if (width == WIDTH_LONG_DOUBLE || !wide.requests.items[i].runs->failure)
            take_wide_runs(draft, wide.requests.items[i].runs);
        if (!draft->yardstick->doubt && find_stray(draft, NULL))
            ask(&scratch, &strict, draft);
    }
    wide_runs_strict(served, strict.requests.items, strict.requests.count);
    for (size_t i = 0; i < strict.requests.count; i++)
        take_strict_runs(strict.drafts.items[i], strict.requests.items[i].runs);
    arena_free(&scratch);
}

void yardsticks_make(struct testbed *served, const struct experiment **experiments, size_t count,
                     struct yardstick *yardsticks)
{
    struct arena scratch = {0};
    struct draft *drafts = ARENA_NEW_ARRAY(&scratch, struct draft, count);
    for (size_t i = 0; i < count; i++)
        drafts[i] = (struct draft){experiments[i], &yardsticks[i], .is_unsettled = true};
    for (enum width width = 0; width < WIDTHS; width++)
        try_width(served, width, drafts, count);
    for (struct draft *draft = drafts; draft < drafts + count; draft++)
        check_residues(draft);
    arena_free(&scratch);
}
