#include "explain/explain.h"

#include "accuracy/aside.h"
#include "base/interrupt.h"
#include "explain/rival.h"
#include "explain/stage_target.h"
#include "explain/stages.h"
#include "report/layout.h"
#include "run/judge.h"

enum {
    LONGEST_QUOTE = 900,
    MOST_RERUNS = 8
};

static const double RERUN_SECONDS = 0.5;

/* Of one test on one target. */
struct baseline_digest {
    const struct target_plan *target_plan;
    const struct test *test;
    struct digest digest;
};

struct explainer {
    struct pipeline *pipeline;
    const struct explain_options *options;
    ARRAY(struct baseline_digest) digests;
    struct testbed *against; /* while a target is visited under --against */
    bool *is_settled;        /* for each cell, by its position */
};

static bool can_go_on(const struct testbed *testbed, struct error *error)
{
    const struct workspace *workspace = testbed->workspace;
    if (workspace_stopped(workspace))
        return error_set(error, "%s",
                         workspace->failed ? workspace->failure.message : "interrupted");
    return !testbed->device.lost ||
           error_set(error, "target %s: %s", testbed->plan->target.name, testbed->device.lost);
}

enum finding explain_verdict(struct testbed *testbed, const struct prepared_test *prepared,
                             const struct prepared_cell *cell, struct search_cache *cache)
{
    remark_list unread = {0};
    struct search search = search_open(testbed, prepared, cell, cache, &unread);
    return stages_verdict(&search);
}

static const char *message_of(struct arena *arena, const struct result *result)
{
    return text_shorten(arena, result->output, LONGEST_QUOTE);
}

static void remark_on_symptom(const struct search *search, const struct prepared_cell *cell)
{
    const struct observation *seen = &search->trial->observation;
    const struct comparison *comparison = &seen->comparison;
    if (search->symptom == SYMPTOM_RAISES || search->symptom == SYMPTOM_ENDS_BADLY) {
        search_remark(search, "Result", "%s", message_of(search->arena, &cell->result));
        return;
    }
    const char *standing = search->symptom == SYMPTOM_OUT_OF_TOLERANCE ? ", beyond the tolerance"
                           : cell->result.code == CODE_PASS && !search->testbed->plan->against
                               ? ", and the cell passes"
                               : "";
    if (comparison->differing && !comparison->errors_unknown)
        search_remark(search, "Result", "It differs from %s in %llu of %s%s.",
                      search->baseline->name, (unsigned long long)comparison->differing,
                      layout_count(search->arena, comparison->compared, "value"), standing);
    else
        search_remark(search, "Result", "Its output differs from %s's%s.", search->baseline->name,
                      standing);
    if (comparison->worst)
        search_remark(search, "Result", "%s", comparison->worst);
}

static void remark_not_deterministic(const struct search *search, const char *why)
{
    search_remark(search, "Result", "The test is not deterministic: %s", why);
    search_remark(
        search, "Result",
        "So no difference can be laid to a flag. Leave lines with a time, a pid or an "
        "address out with the test's `ignore`; seed its random numbers; run it on one "
        "thread; look for uninitialised memory, and for a result that depends on an address.");
}

/* One rerun often misses a race, so a quick test gets several. */
static long reruns_of(const struct search *search)
{
    const struct observation *seen = &search->baseline->observation;
    if (!seen->run_seconds.count || search->symptom == SYMPTOM_ENDS_BADLY)
        return 1;
    double seconds = seen->run_seconds.items[0];
    return seconds * MOST_RERUNS < RERUN_SECONDS ? MOST_RERUNS
                                                 : 1 + (long)(RERUN_SECONDS / seconds);
}

/* A search by a result that varies would blame flags at random. NULL if none was seen to. */
static const char *why_not_repeatable(const struct search *search)
{
    if (search->test->nondeterministic)
        return "it has `deterministic: false`.";
    struct candidate both[] = {search->whole_baseline, search->whole_trial};
    const struct trial *again =
        search_observe(search, search->test, both, COUNT_OF(both), reruns_of(search));
    if (!search_judge(search, &again[0].observation).is_baseline)
        return text_format(search->arena, "two runs of %s differ.", search->baseline->name);
    if (!search_judge(search, &again[1].observation).is_variant)
        return text_format(search->arena, "two runs of %s differ.", search->variant->name);
    return NULL;
}

struct cell_progress {
    const struct explain_options *options;
    size_t position;
};

static void pass_progress_on(void *context, const struct explanation *so_far, const char *stage)
{
    const struct cell_progress *progress = context;
    progress->options->on_progress(progress->options->context, progress->position, so_far, stage);
}

/* The same test's baseline on another target, where that has other bits. */
static const struct baseline_digest *find_other_bits(const struct explainer *explainer,
                                                     const struct search *search)
{
    ARRAY_EACH (other, explainer->digests)
        if (other->test == search->test &&
            other->target_plan->size == search->testbed->plan->size &&
            !digest_equal(&other->digest, &search->baseline->observation.digest))
            return other;
    return NULL;
}

/* For a cell with its baseline's bits, which may themselves be wrong. */
static void explain_same_bits(const struct explainer *explainer, const struct search *search,
                              const struct result *result, struct explanation *found)
{
    const struct prepared_test *prepared = search->prepared;
    const struct result *baseline = &prepared->baseline->result;
    bool is_exact = search->variant->expect == EXPECT_EXACT;
    bool meets_reference =
        baseline->code == CODE_PASS && (prepared->reference || search->test->reference_output);
    const struct baseline_digest *other =
        meets_reference ? NULL : find_other_bits(explainer, search);

    found->cause = (struct cause){.verdict = FINDING_TARGET, .has_flags = true};
    if (is_exact && baseline->reason == REASON_HASH_MISMATCH) {
        const struct digest *stored = &prepared->experiment.reference;
        found->cure.flags = stage_target(search, stored->hex[0] ? stored : NULL, NULL);
    } else if (is_exact && other) {
        found->cure.flags = stage_target(search, &other->digest, other->target_plan->target.name);
    } else {
        found->cause.verdict = FINDING_SAME;
        if (code_is_failure(result->code))
            search_remark(search, "Result", "It has %s's bits, and is %s for another reason:\n%s",
                          search->baseline->name, code_name(result->code),
                          message_of(search->arena, result));
    }
}

static void explain_difference(const struct explainer *explainer, const struct search *search,
                               size_t position, struct explanation *found)
{
    const struct observation *baseline = &search->baseline->observation;
    const char *varies = baseline->baseline_varies
                             ? text_format(search->arena, "two runs of %s differ.\n%s",
                                           search->baseline->name, baseline->variation)
                             : why_not_repeatable(search);
    if (varies && !workspace_stopped(search->testbed->workspace)) {
        found->not_deterministic = true;
        search->remarks->count = 0; /* the symptom means nothing */
        remark_not_deterministic(search, varies);
        return;
    }
    found->compared[0] = search->trial->name;
    found->compared[1] = search->baseline->name;
    struct cell_progress progress = {explainer->options, position};
    stages_run(search, explainer->options->save_folder,
               (struct stage_listener){pass_progress_on, &progress}, found);
}

/* A wide build compiles every file once more, which innocent ones are spared. */
static void remark_on_accuracy(const struct search *search, const struct prepared_cell *cell,
                               const struct explanation *found)
{
    size_t sources = search->test->sources.count;
    enum aside_effort effort = search->is_thorough ? ASIDE_AT_ANY_COST
                               : sources == 1 || sources == found->files.sources.count
                                   ? ASIDE_IF_QUICK
                                   : ASIDE_IF_CACHED;
    const char *accuracy = accuracy_aside(search->testbed, search->prepared, cell, effort);
    if (accuracy)
        search_remark(search, "Accuracy", "%s", accuracy);
}

static void explain_own(const struct explainer *explainer, struct search *search,
                        const struct prepared_cell *cell, size_t position,
                        struct explanation *found)
{
    if (search->baseline->observation.baseline_varies || search_find_symptom(search)) {
        remark_on_symptom(search, cell);
        explain_difference(explainer, search, position, found);
        if (!found->not_deterministic)
            remark_on_accuracy(search, cell, found);
    } else if (search->test->check != CHECK_EXIT_STATUS) {
        explain_same_bits(explainer, search, &cell->result, found);
    } else if (cell != search->prepared->baseline) {
        search_remark(search, "Result", "It passes its own check, and no output is compared.");
    }
}

static void explain_against(const struct explainer *explainer, const struct rival *rival,
                            struct search *search, const struct prepared_cell *cell,
                            size_t position, struct explanation *found)
{
    size_t index = (size_t)(cell - search->prepared->cells.items);
    const struct trial *judged = rival->judged.cells.items[index].trial;
    struct search_cache spare = {0};
    enum route route = rival_route(rival, index, search, &spare);
    if (route == ROUTE_OWN)
        explain_own(explainer, search, cell, position, found);
    else if (route == ROUTE_PAIR)
        explain_difference(explainer, search, position, found);
    else if (route != ROUTE_NONE)
        found->cause = (struct cause){
            .verdict = route == ROUTE_SAME ? FINDING_SAME : FINDING_TARGET, .has_flags = true};
    if (route == ROUTE_TARGET)
        found->cure.flags = stage_target(
            search, &experiment_baseline(&rival->theirs.experiment)->observation.digest,
            rival->testbed->plan->target.name);
    found->builds = spare.builds;
    search_cache_close(&spare);

    if (found->cause.verdict == FINDING_SAME && judged && judged->observation.comparison.made &&
        !judged->observation.comparison.matches) {
        found->cause = (struct cause){.verdict = FINDING_NONE};
        found->not_deterministic = true;
        remark_not_deterministic(search,
                                 text_format(search->arena, "it failed against %s in one run.",
                                             rival->judged.against_name));
    }
}

static void explain_cell(const struct explainer *explainer, const struct rival *rival,
                         struct search *search, const struct prepared_cell *cell, size_t position,
                         struct explanation *found)
{
    const struct result *result = &cell->result;
    if (!cell->trial || !search_has_run(&cell->trial->observation) ||
        search->baseline->observation.ending != ENDING_FINISHED ||
        result->reason == REASON_NO_BASELINE)
        search_remark(search, "Result", "It is %s, with nothing to compare: %s",
                      code_name(result->code), message_of(search->arena, result));
    else if (rival->testbed)
        explain_against(explainer, rival, search, cell, position, found);
    else
        explain_own(explainer, search, cell, position, found);
}

static bool run_test(struct testbed *testbed, struct arena *arena,
                     const struct test_plan *test_plan, bool checks_determinism,
                     struct prepared_test *prepared)
{
    struct error error;
    if (!prepare_test(testbed, arena, test_plan, prepared, &error))
        return workspace_fail(testbed->workspace, &error);
    prepared->experiment.expects_differences = true;
    prepared->experiment.check_determinism = checks_determinism;
    /* Where that is cheap, its values are kept, and spare it a run beside each candidate. */
    if (checks_determinism && prepared->experiment.trials.count &&
        prepared->test->kind == TEST_PROGRAM && !testbed->device.operations->is_remote)
        experiment_baseline(&prepared->experiment)->captures = true;
    experiments_run(&testbed->executor, (struct experiment *[]){&prepared->experiment}, 1);
    judge_test(testbed, prepared);
    return !workspace_stopped(testbed->workspace);
}

static size_t position_of(const struct plan *plan, const struct test_plan *wanted)
{
    size_t position = 0;
    ARRAY_EACH (target_plan, plan->targets)
        ARRAY_EACH (test_plan, target_plan->tests) {
            if (test_plan == wanted)
                return position;
            position += test_plan->cells.count;
        }
    return position;
}

static void explain_test(void *context, struct testbed *testbed, const struct test_plan *planned)
{
    const struct explainer *explainer = context;
    size_t position = position_of(&explainer->pipeline->plan, planned);
    struct arena arena = {0};
    struct prepared_test prepared = {0};
    struct search_cache cache = {0};
    struct error stopped;
    struct rival rival = {.testbed = explainer->against};
    bool ran = run_test(testbed, &arena, planned, true, &prepared) &&
               (!rival.testbed || rival_run(&rival, testbed, &arena, planned));
    for (size_t i = 0; ran && i < prepared.cells.count; i++) {
        const struct prepared_cell *cell = &prepared.cells.items[i];
        if (!cell->cell->selected && !code_is_failure(cell->result.code))
            continue;
        struct explanation found = {.name = cell->cell->name};
        struct search search = search_open(testbed, &prepared, cell, &cache, &found.remarks);
        cache.builds = 0;
        search.is_thorough = explainer->options->is_thorough;
        explain_cell(explainer, &rival, &search, cell, position + i, &found);
        found.builds += cache.builds;

        /* That the baseline equals itself is no news. */
        bool has_news =
            cell != prepared.baseline || found.remarks.count || prepared.cells.count == 1;
        bool was_cut_short = found.not_reached.count && !testbed->workspace->failed;
        ran = can_go_on(testbed, &stopped);
        explainer->is_settled[position + i] = ran || (was_cut_short && !testbed->device.lost);
        if (explainer->is_settled[position + i] && has_news)
            explainer->options->on_explanation(explainer->options->context, position + i, &found);
    }
    experiment_discard_outputs(&prepared.experiment);
    search_cache_close(&cache);
    arena_free(&arena);
}

static void digest_baseline(void *context, struct testbed *testbed, const struct test_plan *planned)
{
    struct explainer *explainer = context;
    struct test_plan alone = *planned;
    alone.cells.items += planned->baseline;
    alone.cells.count = 1;
    alone.baseline = 0;

    struct arena arena = {0};
    struct prepared_test prepared;
    if (run_test(testbed, &arena, &alone, false, &prepared)) {
        const struct trial *baseline = experiment_baseline(&prepared.experiment);
        if (baseline && baseline->observation.ending == ENDING_FINISHED &&
            !planned->test->nondeterministic)
            *ARRAY_ADD(explainer->pipeline->arena, explainer->digests) = (struct baseline_digest){
                testbed->plan, planned->test, baseline->observation.digest};
    }
    arena_free(&arena);
}

struct visit {
    test_visitor *visit;
    void *context;
    struct testbed *testbed;
};

static void visit_test(void *context, size_t index)
{
    const struct visit *visit = context;
    visit->visit(visit->context, visit->testbed, &visit->testbed->plan->tests.items[index]);
}

/* Two targets may share a serial port, so their tests then take turns. */
static bool visit_tests(struct pipeline *pipeline, struct visit *visit, struct testbed **against,
                        struct error *error)
{
    const struct target_plan *plan = visit->testbed->plan;
    struct testbed *other =
        against && plan->against ? pipeline_testbed(pipeline, plan->against) : NULL;
    if (other && !testbed_open(other, error))
        return error_set(error, "--against: %s", error->message);
    if (against)
        *against = other;
    bool takes_turns = other && plan->target.device.kind == DEVICE_SERIAL;
    scheduler_map(takes_turns ? NULL : pipeline->workspace.scheduler, plan->tests.count, visit_test,
                  visit);
    bool finished = can_go_on(visit->testbed, error) && (!other || can_go_on(other, error));
    if (other)
        testbed_close(other);
    return finished;
}

/* One target at a time. `against`, unless NULL, gets the testbed of each one's baseline. */
static bool visit_targets(struct pipeline *pipeline, test_visitor *visit, void *context,
                          struct testbed **against, struct error *error)
{
    ARRAY_EACH (target_plan, pipeline->plan.targets) {
        if (!target_plan->tests.count)
            continue;
        struct testbed *testbed = pipeline_testbed(pipeline, target_plan);
        if (!testbed_open(testbed, error))
            return false;
        bool finished =
            visit_tests(pipeline, &(struct visit){visit, context, testbed}, against, error);
        testbed_close(testbed);
        if (!finished)
            return false;
    }
    return true;
}

bool explain_each_test(struct pipeline *pipeline, test_visitor *visit, void *context,
                       struct error *error)
{
    return visit_targets(pipeline, visit, context, NULL, error);
}

static void list_unreached_cells(const struct explainer *explainer)
{
    struct pipeline *pipeline = explainer->pipeline;
    size_t position = 0;
    ARRAY_EACH (target_plan, pipeline->plan.targets)
        ARRAY_EACH (planned, target_plan->tests)
            for (size_t i = 0; i < planned->cells.count; i++, position++) {
                const struct cell *cell = &planned->cells.items[i];
                if (explainer->is_settled[position] || !cell->selected ||
                    (i == planned->baseline && planned->cells.count > 1))
                    continue;
                struct explanation found = {.name = cell->name};
                stages_note_unreached(pipeline->arena, &found);
                explainer->options->on_explanation(explainer->options->context, position, &found);
            }
}

/* Where a suite has several targets, every baseline runs first, so that each target can be held
 * against the later ones too. */
bool explain_run(struct pipeline *pipeline, const struct explain_options *options,
                 struct error *error)
{
    struct explainer explainer = {
        .pipeline = pipeline,
        .options = options,
        .is_settled =
            ARENA_NEW_ARRAY(pipeline->arena, bool, position_of(&pipeline->plan, NULL) + 1)};
    const struct target_plan *targets = pipeline->plan.targets.items;
    bool has_several = false;
    for (size_t i = 1; i < pipeline->plan.targets.count; i++)
        has_several = has_several || targets[i].suite == targets[i - 1].suite;
    bool finished = (!has_several || pipeline->settings->against ||
                     explain_each_test(pipeline, digest_baseline, &explainer, error)) &&
                    visit_targets(pipeline, explain_test, &explainer, &explainer.against, error);
    if (interrupt_requested())
        list_unreached_cells(&explainer);
    return finished;
}
