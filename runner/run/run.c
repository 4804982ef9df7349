#include "run/run.h"

#include "base/interrupt.h"
#include "run/against.h"
#include "run/judge.h"
#include "run/skipped.h"
#include "verdict/verdict.h"

#include <string.h>

/* Kernels share a link, and a board's upload or flash. Small groups spread over the cores. */
enum {
    FEWEST_KERNELS = 4,
    MOST_LOCAL_KERNELS = 16,
    MOST_REMOTE_KERNELS = 128
};

struct placed_test {
    const struct test_plan *test_plan;
    struct result *results; /* of its selected cells */
};

struct group {
    struct placed_test *items;
    size_t count, capacity;
};

struct run {
    struct pipeline *pipeline;
    run_listener *listener;
    void *context;
    struct results *results;
    size_t next_cell;
    long failures;
    struct table flag_lists; /* most cells have the same flags as many others */

    struct testbed *testbed;
    struct testbed *against; /* of its plan's `against`, or NULL */
    ARRAY(struct group) groups;
};

static bool has_failed_enough(const struct run *run)
{
    long most = run->pipeline->settings->max_failures;
    return most > 0 && run->failures >= most;
}

static bool must_stop(const struct run *run)
{
    return has_failed_enough(run) || workspace_stopped(&run->pipeline->workspace);
}

static const char *keep_text(struct arena *arena, const char *text)
{
    return text ? text_copy(arena, text) : NULL;
}

static struct words keep_words(struct arena *arena, struct words words)
{
    struct words kept = words_copy(arena, words);
    ARRAY_EACH (word, kept)
        *word = text_copy(arena, *word);
    return kept;
}

static struct words keep_flags(struct run *run, struct arena *scratch, struct words flags)
{
    struct arena *arena = run->pipeline->arena;
    const char *key = words_command(scratch, flags);
    struct words *kept = table_get(&run->flag_lists, key);
    if (!kept) {
        kept = ARENA_NEW(arena, struct words);
        *kept = keep_words(arena, flags);
        table_put(arena, &run->flag_lists, key, kept);
    }
    return *kept;
}

/* Copies a result out of its group's arena, and announces it. */
static void deliver(struct run *run, struct arena *scratch, const struct result *result,
                    struct result *kept)
{
    struct arena *arena = run->pipeline->arena;
    if (result->code == CODE_SKIPPED || has_failed_enough(run))
        return;
    *kept = *result;
    kept->output = text_copy(arena, result->output);
    kept->warnings = keep_words(arena, result->warnings);
    kept->flags = keep_flags(run, scratch, result->flags);
    kept->same_code_as = keep_text(arena, result->same_code_as);
    kept->rerun = keep_text(arena, result->rerun);
    kept->explain = keep_text(arena, result->explain);
    memset(&kept->metrics.exec_times, 0, sizeof kept->metrics.exec_times);
    ARRAY_EACH (seconds, result->metrics.exec_times)
        ARRAY_PUSH(arena, kept->metrics.exec_times, *seconds);

    run->failures += code_is_failure(kept->code);
    if (run->listener)
        run->listener(run->context, kept);
}

static void run_group(void *context, size_t index)
{
    struct run *run = context;
    const struct group *group = &run->groups.items[index];
    if (must_stop(run))
        return;

    struct arena arena = {0};
    struct prepared_test *prepared = ARENA_NEW_ARRAY(&arena, struct prepared_test, group->count);
    struct experiment **experiments = ARENA_NEW_ARRAY(&arena, struct experiment *, group->count);
    for (size_t i = 0; i < group->count; i++) {
        struct error error;
        if (!prepare_test(run->testbed, &arena, group->items[i].test_plan, &prepared[i], &error))
            workspace_fail(&run->pipeline->workspace, &error);
        experiments[i] = &prepared[i].experiment;
    }
    if (run->against)
        against_run(run->testbed, run->against, &arena, prepared, group->count);
    else
        experiments_run(&run->testbed->executor, experiments, group->count);

    for (size_t i = 0; i < group->count; i++) {
        judge_test(run->testbed, &prepared[i]);
        struct result *next = group->items[i].results;
        ARRAY_EACH (cell, prepared[i].cells)
            if (cell->cell->selected)
                deliver(run, &arena, &cell->result, next++);
    }
    arena_free(&arena);
}

static size_t kernels_per_group(const struct run *run)
{
    const struct target_plan *target_plan = run->testbed->plan;
    if (target_plan->target.microcontroller || run->testbed->device.operations->is_remote)
        return MOST_REMOTE_KERNELS;
    size_t jobs = (size_t)run->pipeline->settings->jobs;
    size_t share = (target_plan->tests.count + jobs - 1) / jobs;
    return share < FEWEST_KERNELS       ? FEWEST_KERNELS
           : share > MOST_LOCAL_KERNELS ? MOST_LOCAL_KERNELS
                                        : share;
}

static struct result *take_results(struct run *run, const struct test_plan *test_plan)
{
    struct result *first = &run->results->cells.items[run->next_cell];
    ARRAY_EACH (cell, test_plan->cells)
        run->next_cell += cell->selected;
    return first;
}

/* Each program is a group of its own. They come last, and so keep the cores busy while the last
 * kernels link and run. */
static void make_groups(struct run *run)
{
    struct arena *arena = run->pipeline->arena;
    size_t limit = kernels_per_group(run);
    struct group programs = {0};
    run->groups.count = 0;
    ARRAY_EACH (test_plan, run->testbed->plan->tests) {
        struct placed_test placed = {test_plan, take_results(run, test_plan)};
        if (test_plan->test->kind == TEST_PROGRAM) {
            ARRAY_PUSH(arena, programs, placed);
            continue;
        }
        if (!run->groups.count || run->groups.items[run->groups.count - 1].count == limit)
            ARRAY_PUSH(arena, run->groups, (struct group){0});
        ARRAY_PUSH(arena, run->groups.items[run->groups.count - 1], placed);
    }
    ARRAY_EACH (program, programs)
        *ARRAY_ADD(arena, run->groups) = (struct group){program, 1, 1};
}

static void record_target(struct run *run)
{
    const struct testbed *testbed = run->testbed;
    const struct compiler *compiler = &testbed->toolchain.compilers[LANGUAGE_C];
    ARRAY_EACH (facts, run->results->targets) {
        if (!text_equal(facts->name, run->testbed->plan->target.name))
            continue;
        facts->compiler = compiler->version;
        facts->family = compiler_label(run->pipeline->arena, compiler);
        facts->compiler_build = compiler->build;
        facts->architecture = testbed->toolchain.architecture;
        facts->cpu = testbed->platform.cpu;
        facts->libc = testbed->platform.libc;
        facts->vector_bits = testbed->platform.vector_bits;
    }
}

/* For a board that was reached, and then lost during the probes. */
static void lose_target(struct run *run, const char *cause)
{
    struct arena *arena = run->pipeline->arena;
    ARRAY_EACH (test_plan, run->testbed->plan->tests) {
        struct result *next = take_results(run, test_plan);
        for (; next < run->results->cells.items + run->next_cell; next++) {
            struct result lost = *next;
            verdict_lose(&lost,
                         text_format(arena, "The device was lost before this cell: %s\n", cause));
            deliver(run, arena, &lost, next);
        }
    }
}

static bool run_groups(struct run *run, struct error *error)
{
    const struct target_plan *against = run->testbed->plan->against;
    run->against = against ? pipeline_testbed(run->pipeline, against) : NULL;
    if (against && !testbed_open(run->against, error))
        return error_set(error, "--against: %s", error->message);
    make_groups(run);
    scheduler_map(run->pipeline->workspace.scheduler, run->groups.count, run_group, run);
    if (against)
        testbed_close(run->against);
    return true;
}

static bool run_testbed(struct run *run, struct testbed *testbed, struct error *error)
{
    run->testbed = testbed;
    bool connected = testbed_connect(testbed, error);
    record_target(run);
    run->pipeline->compiler_unusable = testbed->compiler_unusable;
    ARRAY_EACH (note, testbed->plan->suite->notes)
        words_add_new(run->pipeline->arena, &run->results->notes, *note);
    ARRAY_EACH (note, testbed->notes)
        words_add_new(run->pipeline->arena, &run->results->notes, *note);
    if (connected) {
        connected = run_groups(run, error);
        testbed_close(testbed);
    } else if (testbed->device.lost && !must_stop(run)) {
        lose_target(run, testbed->device.lost);
        return true;
    }
    return connected;
}

/* So that a damaged one stops the run before any work, not in the middle of the night. */
static bool check_references(const struct target_plan *target_plan, struct error *error)
{
    bool readable = true;
    ARRAY_EACH (test_plan, target_plan->tests) {
        struct arena arena = {0};
        struct reference reference;
        readable = readable &&
                   (!test_has_reference(test_plan->test) ||
                    reference_load(&arena, target_plan->suite, test_plan->test, &reference, error));
        arena_free(&arena);
    }
    return readable;
}

static bool run_targets(struct run *run, struct error *error)
{
    struct pipeline *pipeline = run->pipeline;
    ARRAY(struct testbed *) testbeds = {0};
    ARRAY_EACH (target_plan, pipeline->plan.targets) {
        if (!target_plan->tests.count)
            continue;
        struct testbed *testbed = pipeline_testbed(pipeline, target_plan);
        if (!check_references(target_plan, error) || !testbed_identify(testbed, error)) {
            pipeline->compiler_unusable = testbed->compiler_unusable;
            return false;
        }
        ARRAY_PUSH(pipeline->arena, testbeds, testbed);
    }
    ARRAY_EACH (testbed, testbeds)
        if (!must_stop(run) && !run_testbed(run, *testbed, error))
            return false;
    return !pipeline->workspace.failed ||
           error_set(error, "%s", pipeline->workspace.failure.message);
}

bool run_plan(struct pipeline *pipeline, run_listener *listener, void *context,
              struct results *results, struct error *error)
{
    double started = scheduler_now();
    skipped_results(pipeline->arena, pipeline->settings, &pipeline->plan, results);
    struct run run = {
        .pipeline = pipeline, .listener = listener, .context = context, .results = results};
    bool ran = run_targets(&run, error);
    if (!pipeline->settings->against)
        against_note_disagreement(pipeline->arena, &pipeline->plan, results);
    results->elapsed = scheduler_now() - started;
    results->interrupted = interrupt_requested() || !ran;
    return ran;
}
