#include "plan/against.h"

#include <string.h>

static const struct variant *find_variant(struct arena *arena, const struct suite *suite,
                                          const struct variant *custom, const char *name,
                                          struct error *error)
{
    const struct variant *variant =
        custom && text_equal(name, custom->name) ? custom : suite_find_variant(suite, name);
    if (variant)
        return variant;
    struct words known = {0};
    ARRAY_EACH (each, suite->variants)
        words_add(arena, &known, each->name);
    error_set(error, "--against: there is no variant '%s'; choose from: %s", name,
              words_join(arena, known, ", "));
    return NULL;
}

/* One of the run's own, or else one of the suite's, which --cc and the device's options leave as it
 * is: they describe what is being tested. */
static const struct target_plan *find_target(struct arena *arena, const struct settings *settings,
                                             const struct suite *suite,
                                             const struct target_plans *plans, const char *name,
                                             struct error *error)
{
    struct words known = {0};
    ARRAY_EACH (plan, *plans) {
        if (plan->suite == suite && text_equal(plan->target.name, name))
            return plan;
        words_add_new(arena, &known, plan->target.name);
    }
    if (!suite_find_target(suite, name) ||
        words_find_prefix(known, text_format(arena, "%s@", name))) {
        error_set(error, "--against: this run has no target '%s'; choose from: %s", name,
                  words_join(arena, known, ", "));
        return NULL;
    }
    struct settings plain = {
        .targets = WORDS(name), .cflags = settings->cflags, .ldflags = settings->ldflags};
    struct target_plans made = {0};
    return targets_add_plans(arena, &plain, suite, &made, error) ? made.items : NULL;
}

/* It takes the size of the target that it serves, since outputs of two sizes cannot be compared. */
static struct target_plan *plan_baseline(struct arena *arena, const struct target_plan *served,
                                         const struct target *target, const struct variant *variant)
{
    struct target_plan *plan = ARENA_NEW(arena, struct target_plan);
    *plan = (struct target_plan){
        .suite = served->suite, .target = *target, .size = served->size, .strict = served->strict};
    ARRAY_PUSH(arena, plan->variants, plan->strict);
    if (variant != plan->strict)
        ARRAY_PUSH(arena, plan->variants, variant);
    ARRAY_EACH (test_plan, served->tests) {
        struct test_plan alone = {.test = test_plan->test};
        const char *name = text_format(arena, "%s :: %s/%s/%s", plan->suite->name, target->name,
                                       alone.test->name, variant->name);
        ARRAY_PUSH(arena, alone.cells, ((struct cell){name, variant, false}));
        ARRAY_PUSH(arena, plan->tests, alone);
    }
    return plan;
}

/* The baseline's target needs its --target and --cc too, so a filter leaves its cells out. */
static struct words select_among_all(struct arena *arena, const struct settings *settings,
                                     const struct target_plan *plan)
{
    struct words options = {0};
    ARRAY_EACH (target, settings->targets)
        words_extend(arena, &options, WORDS("--target", *target));
    ARRAY_EACH (cc, settings->compilers)
        words_extend(arena, &options, WORDS("--cc", *cc));
    struct text filter = {.arena = arena};
    for (const char *at = plan->target.name; *at; at++)
        text_append(&filter, strchr(".[]()*+?{}|^$\\", *at) ? "\\%c" : "%c", *at);
    words_extend(arena, &options, WORDS("--filter", text_format(arena, " :: %s/", filter.bytes)));
    return options;
}

bool against_plan(struct arena *arena, const struct settings *settings,
                  const struct variant *custom, struct target_plans *plans, struct error *error)
{
    const char *slash = strchr(settings->against, '/');
    const char *name = text_copy_bytes(arena, settings->against, strcspn(settings->against, "/"));
    ARRAY_EACH (plan, *plans) {
        const struct target_plan *other =
            find_target(arena, settings, plan->suite, plans, name, error);
        const struct variant *variant =
            other ? find_variant(arena, plan->suite, custom, slash ? slash + 1 : "strict", error)
                  : NULL;
        if (!variant)
            return false;
        ARRAY_EACH (test_plan, plan->tests)
            if (variant->keeps_recorded && !test_plan->test->recorded)
                return error_set(error,
                                 "--against: %s is for recorded tests, and %s is not one; "
                                 "choose another variant, or other tests with --test",
                                 variant->name, test_plan->test->name);
        plan->against = plan_baseline(arena, plan, &other->target, variant);
        if (settings->targets.count > 1 || settings->compilers.count > 1)
            plan->target_options = select_among_all(arena, settings, plan);
    }
    return true;
}
