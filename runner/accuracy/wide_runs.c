#include "accuracy/wide_runs.h"

#include "accuracy/host.h"
#include "accuracy/watch.h"
#include "accuracy/wide_cache.h"
#include "build/cache.h"

#include <math.h>
#include <string.h>

/* A loop may never end in another rounding mode, so the limit follows strict's time. */
static const double SHORTEST_TIMEOUT = 20, LONGEST_SLOWDOWN = 100;

/* Beside the widths. */
enum {
    NOT_WIDENED = WIDTHS
};

static const struct {
    const char *name;
    unsigned mode;
} roundings[ROUNDINGS] = {
    {"rounding to nearest", 0},
    {"rounding up", MODE_ROUND_UP},
    {"rounding down", MODE_ROUND_DOWN},
};

struct job {
    struct memo *memo;
    struct experiment experiment; /* with no trials where there is nothing to run */
    struct words hazards;
    struct wide_entry entry;
    struct rounded_runs *runs;
};

struct batch {
    struct testbed *served;
    struct host host;
    int width;
    struct runs_request *requests;
    struct job *jobs;
};

static struct memo *enter_memo(struct testbed *served, const struct test *test, int width)
{
    struct arena scratch = {0};
    /* Targets that define other macros do not share. */
    const char *macros = words_command(&scratch, host_macros(&scratch, served));
    struct memo *memo = cache_enter_memo(
        served->cache, text_format(&scratch, "wide runs %p %d %d %s", (const void *)test,
                                   (int)served->plan->size, width, macros));
    arena_free(&scratch);
    return memo;
}

static double choose_timeout(const struct experiment *served)
{
    const struct observation *strict = &experiment_baseline(served)->observation;
    if (!strict->run_seconds.count)
        return served->timeout;
    return fmin(served->timeout,
                fmax(SHORTEST_TIMEOUT, LONGEST_SLOWDOWN * strict->run_seconds.items[0]));
}

static struct rounded_runs *new_runs(const struct batch *batch, const struct test *test)
{
    struct rounded_runs *runs = ARENA_NEW(batch->served->workspace->arena, struct rounded_runs);
    runs->failure = batch->host.failure;
    for (enum rounding rounding = 0; rounding < ROUNDINGS; rounding++)
        runs->values[rounding] = (struct values){
            .name = roundings[rounding].name,
            .wide_type =
                batch->width == NOT_WIDENED ? FPCMP_F64 : wide_recipe_type(test, batch->width)};
    return runs;
}

/* Returns whether there is something to run, which is not so where the cache has the outputs. */
static bool find_recipe(const struct batch *batch, struct job *job, const struct experiment *served,
                        struct recipe *recipe)
{
    struct testbed *host = batch->host.testbed;
    struct arena *arena = served->arena;
    const struct test *test = served->test;
    const struct watch *watch = &test->wide.watch;
    struct words macros =
        host == batch->served ? (struct words){0} : host_macros(arena, batch->served);
    *recipe = batch->width == NOT_WIDENED ? wide_recipe_strict(host, arena, test, macros)
                                          : wide_recipe_plain(host, arena, test, macros);
    job->entry = wide_cache_entry(host, served, recipe, batch->width);
    if (wide_cache_fetch(host, &job->entry, job->runs))
        return false;
    if (batch->width == NOT_WIDENED)
        return !watch->function || watch_recipe(&host->builder, arena, watch, recipe);

    struct wide_recipe made = wide_recipe_make(host, arena, test, *recipe, batch->width);
    *recipe = made.recipe;
    job->hazards = made.hazards;
    job->runs->has_float = made.has_float;
    if (made.refusal)
        job->runs->failure = text_copy(host->workspace->arena, made.refusal);
    return !made.refusal;
}

static void prepare_job(void *context, size_t index)
{
    struct batch *batch = context;
    struct job *job = &batch->jobs[index];
    const struct experiment *served = batch->requests[index].experiment;
    job->memo = enter_memo(batch->served, served->test, batch->width);
    if (job->memo->value)
        return;
    job->memo->value = job->runs = new_runs(batch, served->test);
    struct recipe recipe;
    if (!batch->host.testbed || !find_recipe(batch, job, served, &recipe))
        return;

    job->experiment = (struct experiment){.test = served->test,
                                          .arena = served->arena,
                                          .timeout = choose_timeout(served),
                                          .repeat = 1,
                                          .expects_differences = true};
    for (enum rounding rounding = 0; rounding < ROUNDINGS; rounding++)
        *ARRAY_ADD(served->arena, job->experiment.trials) =
            (struct trial){.name = roundings[rounding].name,
                           .recipe = recipe,
                           .mode = roundings[rounding].mode,
                           .exact = true,
                           .captures = true};
}

static const char *describe_failure(const struct job *job)
{
    struct arena *arena = job->experiment.arena;
    const struct observation *seen = &job->experiment.trials.items[ROUNDING_NEAREST].observation;
    if (seen->ending == ENDING_FINISHED)
        return NULL;
    if (seen->ending == ENDING_BUILD_FAILED)
        return text_format(arena, "it does not build in a wider type%s",
                           host_first_error(arena, seen->detail));
    if (seen->ending == ENDING_TIMEOUT)
        return "its wide build takes too long";
    ARRAY_EACH (hazard, job->hazards)
        if (seen->detail && strstr(seen->detail, *hazard))
            return *hazard;
    return "its wide build does not end as strict does";
}

static struct captured keep_captured(struct arena *arena, const struct captured *captured)
{
    struct captured kept = {.folder = captured->folder ? text_copy(arena, captured->folder) : NULL,
                            .big_endian = captured->big_endian,
                            .is_whole = captured->is_whole};
    ARRAY_EACH (output, captured->outputs)
        *ARRAY_ADD(arena, kept.outputs) = (struct captured_output){
            text_copy(arena, output->name), text_copy(arena, output->path), output->type};
    return kept;
}

static void keep_runs(const struct batch *batch, struct job *job)
{
    struct arena *lasting = batch->served->workspace->arena;
    const char *failure = describe_failure(job);
    job->runs->failure = failure ? text_copy(lasting, failure) : NULL;
    for (enum rounding rounding = 0; rounding < ROUNDINGS; rounding++) {
        struct captured *kept = &job->runs->values[rounding].captured;
        *kept =
            keep_captured(lasting, &job->experiment.trials.items[rounding].observation.captured);
        if (job->experiment.test->wide.watch.function)
            watch_keep_values(kept);
    }
    wide_cache_store(batch->host.testbed, &job->entry, job->runs);
}

static void run_batch(struct testbed *served, int width, struct runs_request *requests,
                      size_t count)
{
    if (!count)
        return;
    struct arena scratch = {0};
    struct batch batch = {served, host_for(served), width, requests,
                          ARENA_NEW_ARRAY(&scratch, struct job, count)};
    scheduler_map(served->workspace->scheduler, count, prepare_job, &batch);
    ARRAY(struct experiment *) experiments = {0};
    for (struct job *job = batch.jobs; job < batch.jobs + count; job++)
        if (job->experiment.trials.count)
            ARRAY_PUSH(&scratch, experiments, &job->experiment);
    if (experiments.count)
        experiments_run(&batch.host.testbed->executor, experiments.items, experiments.count);
    for (size_t i = 0; i < count; i++) {
        if (batch.jobs[i].experiment.trials.count)
            keep_runs(&batch, &batch.jobs[i]);
        requests[i].runs = cache_leave_memo(served->cache, batch.jobs[i].memo);
    }
    arena_free(&scratch);
}

void wide_runs_widened(struct testbed *served, enum width width, struct runs_request *requests,
                       size_t count)
{
    run_batch(served, (int)width, requests, count);
}

void wide_runs_strict(struct testbed *served, struct runs_request *requests, size_t count)
{
    run_batch(served, NOT_WIDENED, requests, count);
}

bool wide_runs_are_cached(struct testbed *served, const struct experiment *experiment)
{
    const struct test *test = experiment->test;
    if (!host_is_own(served) || test->wide.cflags.count || test->wide.watch.function)
        return false;
    struct recipe plain = wide_recipe_plain(served, experiment->arena, test, (struct words){0});
    struct wide_entry entry = wide_cache_entry(served, experiment, &plain, WIDTH_LONG_DOUBLE);
    return wide_cache_fetch(served, &entry, &(struct rounded_runs){0});
}

void wide_runs_forget(struct testbed *served, const struct test *test)
{
    for (int width = 0; width <= NOT_WIDENED; width++) {
        struct memo *memo = enter_memo(served, test, width);
        struct rounded_runs *runs = memo->value;
        for (enum rounding rounding = 0; runs && rounding < ROUNDINGS; rounding++)
            captured_discard(&runs->values[rounding].captured);
        memo->value = NULL;
        cache_leave_memo(served->cache, memo);
    }
}
