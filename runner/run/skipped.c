#include "run/skipped.h"

#include "verdict/verdict.h"

#include <time.h>

struct result skipped_result(const struct target_plan *target, const struct test *test,
                             const struct cell *cell)
{
    struct result result = {
        .name = cell->name,
        .suite = target->suite->name,
        .target = target->target.name,
        .test = test->name,
        .variant = cell->variant->name,
        .sources = test->sources,
    };
    verdict_skip(&result);
    return result;
}

static void hash_tolerance(struct hash *hash, const struct tolerance *tolerance)
{
    for (int measure = 0; measure < FPCMP_MEASURES; measure++)
        hash_add_field(hash, "bound", tolerance->bound[measure] ? tolerance->bound[measure] : "");
    if (tolerance->scale)
        hash_add_field(hash, "scale", tolerance->scale == SCALE_FIELD ? "field" : "output");
    if (tolerance->ignore_whitespace)
        hash_add_field(hash, "whitespace", "ignored");
}

/* Paths stay out of it: the shards of a run may have their checkouts in different folders. */
static struct digest digest_plan(const struct settings *settings, const struct plan *plan)
{
    struct hash hash = hash_begin();
    hash_add_field(&hash, "cells", plan->cell_names.hex);
    hash_add_words(&hash, "cflags", settings->cflags);
    hash_add_words(&hash, "ldflags", settings->ldflags);
    hash_add_words(&hash, "custom", settings->custom_flags);
    hash_add_words(&hash, "xfail", settings->xfail);
    hash_add_words(&hash, "xfail-not", settings->xfail_not);
    hash_add_words(&hash, settings->has_args ? "args" : "own args", settings->args);
    hash_add_words(&hash, "outputs", settings->outputs);
    hash_add_field(&hash, "check", settings->has_check ? check_name(settings->check) : "");
    if (settings->against)
        hash_add_field(&hash, "against", settings->against);
    if (settings->as_given)
        hash_add_field(&hash, "as-given", "yes");
    hash_add_field(&hash, "traps", settings->traps ? "yes" : "no");
    hash_tolerance(&hash, &settings->tolerance);
    hash_tolerance(&hash, &settings->default_tolerance);
    ARRAY_EACH (target_plan, plan->targets)
        hash_add_field(&hash, "size", size_name(target_plan->size));
    return hash_end(&hash);
}

static const char *time_now(struct arena *arena)
{
    char text[32];
    time_t now = time(NULL);
    struct tm fields;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &fields));
    return text_copy(arena, text);
}

void skipped_results(struct arena *arena, const struct settings *settings, const struct plan *plan,
                     struct results *results)
{
    *results = (struct results){
        .started = time_now(arena),
        .discovered = plan->discovered,
        .shard = settings->run_shard,
        .shards = settings->run_shard ? settings->num_shards : 0,
        .planned = plan->unsharded,
        .plan = digest_plan(settings, plan),
    };
    results->cells.items = arena_reserve(arena, NULL, &results->cells.capacity, plan->selected,
                                         sizeof *results->cells.items);
    struct words targets = {0};
    ARRAY_EACH (target_plan, plan->targets) {
        if (target_plan->tests.count && !words_contain(targets, target_plan->target.name)) {
            words_add(arena, &targets, target_plan->target.name);
            *ARRAY_ADD(arena, results->targets) = (struct target_facts){
                .name = target_plan->target.name, .size = size_name(target_plan->size)};
        }
        ARRAY_EACH (test_plan, target_plan->tests)
            ARRAY_EACH (cell, test_plan->cells)
                if (cell->selected)
                    ARRAY_PUSH(arena, results->cells,
                               skipped_result(target_plan, test_plan->test, cell));
    }
}
