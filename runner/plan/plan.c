#include "plan/plan.h"

#include "base/table.h"
#include "plan/against.h"
#include "plan/overrides.h"
#include "plan/paths.h"
#include "suite/pattern.h"

#include <regex.h>
#include <string.h>

struct filter {
    bool is_set;
    regex_t regex;
};

struct planner {
    struct arena *arena;
    const struct settings *settings;
    struct plan *plan;
    struct filter keep, drop;
    const struct variant *custom;
    struct table shards; /* suite and test name to the test's shard, the same on every target */
    long tests_sharded;
    struct hash cell_names;
};

static bool filter_open(struct arena *arena, struct filter *filter, const char *option,
                        const char *written, struct error *error)
{
    struct pattern pattern = {.posix = {.arena = arena}};
    if (!written)
        return true;
    if (!pattern_add(&pattern, written, error))
        return error_set(error, "%s '%s' is not a regular expression: %s", option,
                         text_shorten(arena, written, 200), error->message);
    filter->is_set = regcomp(&filter->regex, text_string(&pattern.posix),
                             REG_EXTENDED | REG_ICASE | REG_NOSUB) == 0;
    return filter->is_set || error_set(error, "%s: cannot compile '%s'", option, written);
}

static bool filter_finds(const struct filter *filter, const char *name)
{
    return filter->is_set && regexec(&filter->regex, name, 0, NULL, 0) == 0;
}

static void filter_close(struct filter *filter)
{
    if (filter->is_set)
        regfree(&filter->regex);
}

static bool check_names(struct arena *arena, const char *option, struct words asked,
                        struct words known, struct error *error)
{
    ARRAY_EACH (name, asked) {
        if (words_contain(known, *name))
            continue;
        const char *nearest = words_nearest(known, *name);
        return error_set(
            error, "--%s %s: there is no such %s%s", option, *name, option,
            nearest ? text_format(arena, "; did you mean %s?", nearest)
                    : text_format(arena, "; choose from: %s",
                                  text_shorten(arena, words_join(arena, known, ", "), 800)));
    }
    return true;
}

static bool check_selection(struct planner *planner, const struct suites *suites,
                            struct error *error)
{
    struct arena *arena = planner->arena;
    struct words variants = words_copy(arena, WORDS("all")), tests = {0};
    bool can_be_as_built = false;
    if (planner->custom)
        words_add(arena, &variants, planner->custom->name);
    ARRAY_EACH (suite, *suites) {
        ARRAY_EACH (variant, suite->variants)
            words_add_new(arena, &variants, variant->name);
        ARRAY_EACH (test, suite->tests) {
            words_add(arena, &tests, test->name);
            can_be_as_built |=
                test->recorded || !suite_find_variant(suite, "as-built")->keeps_recorded;
        }
    }
    if (!can_be_as_built && words_contain(planner->settings->variants, "as-built"))
        return error_set(error, "--variant as-built is for recorded tests, and there is none; see "
                                "`fprepro record --help`");
    return check_names(arena, "variant", planner->settings->variants, variants, error) &&
           check_names(arena, "test", planner->settings->tests, tests, error);
}

/* `test` may be NULL: whether the command selects the variant for tests in general. */
static bool is_wanted(const struct planner *planner, const struct variant *variant,
                      const struct test *test)
{
    struct words asked = planner->settings->variants;
    if (text_equal(variant->name, "strict"))
        return true;
    if (variant->keeps_recorded && !(test && test->recorded))
        return false;
    if (planner->settings->lifts_pins &&
        (variant == planner->custom || words_contain(asked, variant->name)))
        return true;
    if (test && test->variants.count && !words_contain(test->variants, variant->name))
        return false;
    if (variant == planner->custom)
        return true;
    if (asked.count || planner->custom)
        return words_contain(asked, variant->name) || words_contain(asked, "all");
    return !variant->on_request || (test && words_contain(test->named_variants, variant->name));
}

static void add_variant(struct planner *planner, struct target_plan *target_plan,
                        const struct variant *variant)
{
    bool wanted = is_wanted(planner, variant, NULL);
    ARRAY_EACH (test, target_plan->suite->tests)
        wanted = wanted || is_wanted(planner, variant, test_at_size(test, target_plan->size));
    if (wanted)
        ARRAY_PUSH(planner->arena, target_plan->variants, variant);
}

/* Tests are dealt out in turn, and keep their shard on every target. */
static bool is_in_shard(struct planner *planner, const struct suite *suite, const struct test *test)
{
    const struct settings *settings = planner->settings;
    if (!settings->num_shards)
        return true;
    const char *key = text_format(planner->arena, "%s :: %s", suite->name, test->name);
    long *shard = table_get(&planner->shards, key);
    if (!shard) {
        shard = ARENA_NEW(planner->arena, long);
        *shard = planner->tests_sharded++ % settings->num_shards + 1;
        table_put(planner->arena, &planner->shards, key, shard);
    }
    return !settings->run_shard || *shard == settings->run_shard;
}

/* The first variant is the baseline, which runs even where the filters leave it out. */
static void add_test(struct planner *planner, struct target_plan *target_plan,
                     const struct test *test)
{
    struct words named = planner->settings->tests;
    struct test_plan test_plan = {.test = test};
    size_t selected = 0;
    ARRAY_EACH (variant, target_plan->variants) {
        if (!is_wanted(planner, *variant, test))
            continue;
        struct cell cell = {.variant = *variant};
        cell.name = text_format(planner->arena, "%s :: %s/%s/%s", target_plan->suite->name,
                                target_plan->target.name, test->name, cell.variant->name);
        cell.selected = (!named.count || words_contain(named, test->name)) &&
                        (!planner->keep.is_set || filter_finds(&planner->keep, cell.name)) &&
                        !filter_finds(&planner->drop, cell.name);
        planner->plan->discovered++;
        if (cell.selected) {
            selected++;
            hash_add_field(&planner->cell_names, "cell", cell.name);
        }
        if (cell.selected || variant == target_plan->variants.items)
            ARRAY_PUSH(planner->arena, test_plan.cells, cell);
    }

    planner->plan->unsharded += selected;
    if (selected && is_in_shard(planner, target_plan->suite, test)) {
        planner->plan->selected += selected;
        ARRAY_PUSH(planner->arena, target_plan->tests, test_plan);
    }
}

static bool add_targets(struct planner *planner, struct error *error)
{
    struct suites suites = {0};
    if (!paths_load(planner->arena, planner->settings, &suites, error) ||
        !overrides_apply(planner->arena, planner->settings, &suites, error) ||
        !check_selection(planner, &suites, error))
        return false;
    ARRAY_EACH (suite, suites)
        if (!targets_add_plans(planner->arena, planner->settings, suite, &planner->plan->targets,
                               error))
            return false;

    ARRAY_EACH (target_plan, planner->plan->targets) {
        ARRAY_EACH (variant, target_plan->suite->variants)
            add_variant(planner, target_plan, variant);
        if (planner->custom)
            add_variant(planner, target_plan, planner->custom);
        ARRAY_EACH (test, target_plan->suite->tests)
            add_test(planner, target_plan, test_at_size(test, target_plan->size));
    }
    return !planner->settings->against ||
           against_plan(planner->arena, planner->settings, planner->custom, &planner->plan->targets,
                        error);
}

bool plan_make(struct arena *arena, const struct settings *settings, struct plan *plan,
               struct error *error)
{
    *plan = (struct plan){0};
    struct planner planner = {
        .arena = arena, .settings = settings, .plan = plan, .cell_names = hash_begin()};
    if (settings->has_custom) {
        struct variant *custom = ARENA_NEW(arena, struct variant);
        *custom = (struct variant){
            .name = "custom", .flags = settings->custom_flags, .expect = EXPECT_TOLERANCE};
        planner.custom = custom;
    }

    bool planned = filter_open(arena, &planner.keep, "--filter", settings->filter, error) &&
                   filter_open(arena, &planner.drop, "--filter-out", settings->filter_out, error) &&
                   add_targets(&planner, error);
    plan->cell_names = hash_end(&planner.cell_names);
    filter_close(&planner.keep);
    filter_close(&planner.drop);
    return planned;
}

static bool gives_bounds(const struct test *test)
{
    ARRAY_EACH (rule, test->tolerances)
        if (!rule->keeps_bounds)
            return true;
    return false;
}

struct tolerance plan_tolerance(struct arena *arena, const struct settings *settings,
                                const struct test *test, const char *variant, const char *output)
{
    const struct tolerance *given = &settings->tolerance, *fallback = &settings->default_tolerance;
    struct tolerance tolerance = test_tolerance(test, variant, output);
    test_add_fields(arena, test, variant, output, &tolerance);
    tolerance.ignore_whitespace |= fallback->ignore_whitespace;
    if (given->scale)
        tolerance.scale = given->scale;
    if (tolerance_is_set(given)) {
        memcpy(tolerance.bound, given->bound, sizeof given->bound);
        ARRAY_EACH (field, tolerance.fields)
            if (!field->rule.ignore)
                memcpy(field->rule.bound, given->bound, sizeof given->bound);
    } else if (!gives_bounds(test)) {
        memcpy(tolerance.bound, fallback->bound, sizeof fallback->bound);
    }
    return tolerance;
}
