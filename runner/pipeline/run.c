/* Runs a plan: section after section, and the batches of a section in parallel. */
#include "pipeline/pipeline.h"

#include "base/interrupt.h"

#include <string.h>

/* Kernels share a link, and a board's upload or flash. Small batches spread over the cores. */
enum {
    FEWEST_KERNELS = 4,
    MOST_LOCAL_KERNELS = 16,
    MOST_REMOTE_KERNELS = 128
};

struct placed_task {
    const struct task *task;
    struct result *results; /* of its selected cells */
};

struct batch {
    struct placed_task *items;
    size_t count, capacity;
};

struct run {
    struct pipeline *pipeline;
    pipeline_listener *listener;
    void *context;
    struct results *results;
    size_t next_cell;
    long failures;
    struct table flag_lists; /* most cells have the same flags as many others */

    struct station *station;
    ARRAY(struct batch) batches;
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

/* Copies a result out of its batch's arena, and announces it. */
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
    kept->same_code_as = result->same_code_as ? text_copy(arena, result->same_code_as) : NULL;
    memset(&kept->metrics.exec_times, 0, sizeof kept->metrics.exec_times);
    ARRAY_EACH (seconds, result->metrics.exec_times)
        ARRAY_PUSH(arena, kept->metrics.exec_times, *seconds);

    run->failures += code_is_failure(kept->code);
    if (run->listener)
        run->listener(run->context, kept);
}

static void run_batch(void *context, size_t index)
{
    struct run *run = context;
    const struct batch *batch = &run->batches.items[index];
    if (must_stop(run))
        return;

    struct arena arena = {0};
    struct prepared_task *prepared = ARENA_NEW_ARRAY(&arena, struct prepared_task, batch->count);
    struct experiment **experiments = ARENA_NEW_ARRAY(&arena, struct experiment *, batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        station_prepare(run->station, &arena, batch->items[i].task, &prepared[i]);
        experiments[i] = &prepared[i].experiment;
    }
    experiments_run(&run->station->site, experiments, batch->count);

    for (size_t i = 0; i < batch->count; i++) {
        struct error error;
        if (!station_judge(run->station, &prepared[i], &error)) {
            workspace_fail(&run->pipeline->workspace, &error);
            continue;
        }
        struct result *next = batch->items[i].results;
        ARRAY_EACH (cell, prepared[i].cells)
            if (cell->cell->selected)
                deliver(run, &arena, &cell->result, next++);
    }
    arena_free(&arena);
}

static size_t kernels_per_batch(const struct run *run)
{
    const struct section *section = run->station->section;
    if (section->target.board || run->station->site.device.operations->is_remote)
        return MOST_REMOTE_KERNELS;
    size_t jobs = (size_t)run->pipeline->settings->jobs;
    size_t share = (section->tasks.count + jobs - 1) / jobs;
    return share < FEWEST_KERNELS       ? FEWEST_KERNELS
           : share > MOST_LOCAL_KERNELS ? MOST_LOCAL_KERNELS
                                        : share;
}

static struct result *take_results(struct run *run, const struct task *task)
{
    struct result *first = &run->results->cells.items[run->next_cell];
    ARRAY_EACH (cell, task->cells)
        run->next_cell += cell->selected;
    return first;
}

/* Each program is a batch of its own. They come last, and so keep the cores busy while the last
 * kernels link and run. */
static void make_batches(struct run *run)
{
    struct arena *arena = run->pipeline->arena;
    size_t limit = kernels_per_batch(run);
    struct batch programs = {0};
    run->batches.count = 0;
    ARRAY_EACH (task, run->station->section->tasks) {
        struct placed_task placed = {task, take_results(run, task)};
        if (task->test->kind == TEST_PROGRAM) {
            ARRAY_PUSH(arena, programs, placed);
            continue;
        }
        if (!run->batches.count || run->batches.items[run->batches.count - 1].count == limit)
            ARRAY_PUSH(arena, run->batches, (struct batch){0});
        ARRAY_PUSH(arena, run->batches.items[run->batches.count - 1], placed);
    }
    ARRAY_EACH (program, programs)
        *ARRAY_ADD(arena, run->batches) = (struct batch){program, 1, 1};
}

static void record_target(struct run *run)
{
    const struct site *site = &run->station->site;
    const struct compiler *compiler = &site->toolchain.compilers[LANGUAGE_C];
    ARRAY_EACH (facts, run->results->targets) {
        if (!text_equal(facts->name, run->station->section->target.name))
            continue;
        facts->compiler = compiler->version;
        facts->family = compiler_label(run->pipeline->arena, compiler);
        facts->compiler_build = compiler->build;
        facts->architecture = site->toolchain.architecture;
        facts->cpu = site->platform.cpu;
        facts->libc = site->platform.libc;
    }
}

/* For a board that was reached, and then lost during the probes. */
static void lose_section(struct run *run, const char *cause)
{
    struct arena *arena = run->pipeline->arena;
    ARRAY_EACH (task, run->station->section->tasks) {
        struct result *next = take_results(run, task);
        for (; next < run->results->cells.items + run->next_cell; next++) {
            struct result lost = *next;
            lost.code = CODE_UNRESOLVED;
            lost.reason = "device-lost";
            lost.output = text_format(arena, "The device was lost before this cell: %s\n", cause);
            deliver(run, arena, &lost, next);
        }
    }
}

static bool run_station(struct run *run, struct station *station, struct error *error)
{
    run->station = station;
    bool connected = station_connect(station, error);
    record_target(run);
    if (connected) {
        make_batches(run);
        scheduler_map(run->pipeline->workspace.scheduler, run->batches.count, run_batch, run);
        station_close(station);
    } else if (station->site.device.lost && !must_stop(run)) {
        lose_section(run, station->site.device.lost);
        return true;
    }
    return connected;
}

/* So that a damaged one stops the run before any work, not in the middle of the night. */
static bool check_references(const struct section *section, struct error *error)
{
    bool readable = true;
    ARRAY_EACH (task, section->tasks) {
        struct arena arena = {0};
        struct reference reference;
        readable =
            readable && (!test_has_reference(task->test) ||
                         reference_load(&arena, section->suite, task->test, &reference, error));
        arena_free(&arena);
    }
    return readable;
}

static bool run_sections(struct run *run, struct error *error)
{
    struct pipeline *pipeline = run->pipeline;
    ARRAY(struct station *) stations = {0};
    ARRAY_EACH (section, pipeline->plan.sections) {
        if (!section->tasks.count)
            continue;
        struct station *station = ARENA_NEW(pipeline->arena, struct station);
        if (!check_references(section, error) ||
            !station_identify(pipeline, section, 0, station, error))
            return false;
        ARRAY_PUSH(pipeline->arena, stations, station);
    }
    ARRAY_EACH (station, stations)
        if (!must_stop(run) && !run_station(run, *station, error))
            return false;
    return !pipeline->workspace.failed ||
           error_set(error, "%s", pipeline->workspace.failure.message);
}

bool pipeline_run(struct pipeline *pipeline, pipeline_listener *listener, void *context,
                  struct results *results, struct error *error)
{
    double started = scheduler_now();
    pipeline_blank_results(pipeline->arena, pipeline->settings, &pipeline->plan, results);
    struct run run = {
        .pipeline = pipeline, .listener = listener, .context = context, .results = results};
    bool ran = run_sections(&run, error);
    results->elapsed = scheduler_now() - started;
    results->notes = pipeline->notes;
    results->interrupted = interrupt_requested() || !ran;
    return ran;
}
