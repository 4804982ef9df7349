#include "hunt/hunt.h"

#include "base/file.h"
#include "build/cache.h"
#include "hunt/profiles.h"
#include "hunt/triage.h"

enum {
    BATCH = 300,          /* routines: the unit of work, and of a shard's share */
    BATCHES_PER_JOB = 12, /* in one wave */
    LONGEST_NOTE = 600
};

struct hunted_ground {
    struct ground ground;
    struct triage triage;
};

struct hunt {
    struct pipeline *pipeline;
    const struct hunt_request *request;
    struct ledger ledger;
    ARRAY(struct hunted_ground *) grounds;
    double deadline;
    uint64_t batches_begun; /* of this shard */
};

/* One batch on one ground. */
struct visit {
    struct hunt *hunt;
    struct hunted_ground *place;
    struct subject *subjects;
    size_t count;
    struct arena arena;
    ARRAY(size_t) variants; /* those with the promise that the subjects' scripts serve */
    bool checked;
};

static bool is_stopped(const struct hunt *hunt)
{
    ARRAY_EACH (place, hunt->grounds)
        if (ground_stopped(&(*place)->ground))
            return true;
    return false;
}

static bool is_late(const struct hunt *hunt)
{
    return hunt->request->seconds > 0 && scheduler_now() > hunt->deadline;
}

/* Only the first of each kind for a target. */
static void note_failure(struct visit *visit, const char *what, const char *message)
{
    struct ledger *ledger = &visit->hunt->ledger;
    const char *start = text_format(&visit->arena, "On %s, %s", visit->place->ground.name, what);
    if (!words_find_prefix(ledger->findings->notes, start))
        words_add(ledger->arena, &ledger->findings->notes,
                  text_format(ledger->arena, "%s: %s", start,
                              text_shorten(&visit->arena, message, LONGEST_NOTE)));
}

static void hunt_variant(void *context, size_t index)
{
    struct visit *visit = context;
    struct hunt *hunt = visit->hunt;
    struct ground *ground = &visit->place->ground;
    struct findings *findings = hunt->ledger.findings;
    struct hunted_variant *hunted = &ground->variants.items[visit->variants.items[index]];
    const struct subject *subjects = visit->subjects;
    struct arena arena = {0};
    const char *unexplained = NULL;
    const struct outcome *outcomes =
        attempt_run(ground, &arena, hunted, subjects, visit->count, &unexplained);
    if (unexplained)
        note_failure(visit, "a file failed, though none of its functions fails alone", unexplained);

    ARRAY(const struct failure *) failures = {0};
    for (size_t i = 0; i < visit->count; i++) {
        hunted->tried += subjects[i].script != NULL;
        if (outcomes[i].kind == OUTCOME_UNLINKABLE)
            note_failure(visit, "some functions could not be linked, and were not checked",
                         outcomes[i].message);
        if (outcomes[i].kind < OUTCOME_RIGHT)
            continue;
        visit->checked = true;
        hunted->checked++;
        findings->checks++;
        findings->values += outcomes[i].kind == OUTCOME_RIGHT ? subjects[i].values : 0;
        if (outcomes[i].kind > OUTCOME_RIGHT)
            ARRAY_PUSH(&arena, failures,
                       failure_of(&arena, &hunted->rules, &subjects[i], &outcomes[i]));
    }
    if (failures.count)
        triage_failures(&visit->place->triage, &hunt->ledger, ground, hunted, failures.items,
                        failures.count);
    hunt->request->on_progress(hunt->request->context, findings);
    arena_free(&arena);
}

/* Scripts are most of a hunt's memory, so it keeps those of one promise at a time. */
static void hunt_promise(struct visit *visit, enum promise promise)
{
    struct ground *ground = &visit->place->ground;
    struct arena arena = {0};
    visit->variants = (__typeof__(visit->variants)){0};
    for (size_t i = 0; i < ground->variants.count; i++)
        if (ground->variants.items[i].rules.promise == promise)
            ARRAY_PUSH(&arena, visit->variants, i);
    if (!visit->variants.count)
        return;
    attempt_prepare(ground, &arena, &ground->variants.items[visit->variants.items[0]].rules,
                    visit->subjects, visit->count);
    arena_free(&visit->arena);
    visit->arena = arena;
    scheduler_map(ground->builder.workspace->scheduler, visit->variants.count, hunt_variant, visit);
}

/* How many routines this shard's next batch has, and the number of the first. */
static size_t next_batch(const struct hunt *hunt, uint64_t *first)
{
    const struct settings *settings = hunt->pipeline->settings;
    uint64_t batch = hunt->batches_begun, limit = hunt->request->functions;
    if (settings->run_shard)
        batch = batch * (uint64_t)settings->num_shards + (uint64_t)settings->run_shard - 1;
    *first = batch * BATCH;
    if (is_stopped(hunt) || (hunt->batches_begun && is_late(hunt)) || (limit && *first >= limit))
        return 0;
    return limit && limit - *first < BATCH ? (size_t)(limit - *first) : BATCH;
}

static void hunt_batch(void *context, size_t index)
{
    struct hunt *hunt = context;
    uint64_t first;
    size_t count = next_batch(hunt, &first);
    (void)index;
    if (!count)
        return;
    hunt->batches_begun++;
    struct arena arena = {0};
    struct routine *routines = ARENA_NEW_ARRAY(&arena, struct routine, count);
    for (size_t i = 0; i < count; i++)
        routines[i] =
            profile_generate(&arena, hunt->request->profiles, hunt->request->seed, first + i);
    bool checked = false;
    ARRAY_EACH (place, hunt->grounds) {
        struct visit visit = {hunt, *place, ARENA_NEW_ARRAY(&arena, struct subject, count),
                              .count = count};
        for (size_t i = 0; i < count; i++)
            visit.subjects[i].routine = &routines[i];
        for (enum promise promise = 0; promise < PROMISE_COUNT && !is_stopped(hunt); promise++)
            hunt_promise(&visit, promise);
        checked |= visit.checked;
        arena_free(&visit.arena);
    }
    hunt->ledger.findings->functions += checked ? count : 0;
    arena_free(&arena);
}

/* No generated file is ever built twice, so each wave has a cache that is thrown away. */
static void hunt_wave(struct hunt *hunt)
{
    struct pipeline *pipeline = hunt->pipeline;
    struct arena arena = {0};
    struct workspace own = pipeline->workspace;
    own.arena = &arena;
    own.work_folder = workspace_new_folder(&pipeline->workspace, &arena);
    struct cache *cache = own.work_folder ? cache_open(&own, &own.failure) : NULL;
    if (cache) {
        cache_inherit(cache, pipeline->cache);
        ARRAY_EACH (place, hunt->grounds)
            ground_use_cache(&(*place)->ground, &own, cache);
        scheduler_map(own.scheduler, BATCHES_PER_JOB * (size_t)pipeline->settings->jobs, hunt_batch,
                      hunt);
        ARRAY_EACH (place, hunt->grounds)
            ground_use_cache(&(*place)->ground, &pipeline->workspace, pipeline->cache);
        file_remove(own.work_folder);
    }
    if (own.failed || !cache)
        workspace_fail(&pipeline->workspace, &own.failure);
    arena_free(&arena);
}

static void list_known_bugs(struct arena *arena, const struct ground *ground,
                            struct findings *findings)
{
    ARRAY_EACH (bug, ground->testbed->plan->suite->known_bugs)
        ARRAY_EACH (hunted, ground->variants)
            if (ground_expects(ground, hunted, bug))
                words_add_new(arena, &findings->expected,
                              text_format(arena, "%s: %s", ground->name, bug->name));
}

static bool open_grounds(struct hunt *hunt, struct error *error)
{
    struct arena *arena = hunt->pipeline->arena;
    struct findings *findings = hunt->ledger.findings;
    ARRAY_EACH (plan, hunt->pipeline->plan.targets) {
        struct hunted_ground *place = ARENA_NEW(arena, struct hunted_ground);
        if (!ground_open(hunt->pipeline, plan, &place->ground, &findings->notes, error))
            return false;
        ARRAY_PUSH(arena, hunt->grounds, place);
        list_known_bugs(arena, &place->ground, findings);
    }
    return true;
}

bool hunt_run(struct pipeline *pipeline, const struct hunt_request *request,
              struct findings *findings, struct error *error)
{
    *findings = (struct findings){.seed = request->seed};
    struct hunt hunt = {
        .pipeline = pipeline,
        .request = request,
        .ledger = {pipeline->arena, findings, request->save_folder, request->on_finding,
                   request->context},
        .deadline = scheduler_now() + request->seconds,
    };
    bool hunted = open_grounds(&hunt, error);
    for (uint64_t first; hunted && next_batch(&hunt, &first);)
        hunt_wave(&hunt);
    if (hunted && is_stopped(&hunt))
        hunted = error_set(error, "%s",
                           pipeline->workspace.failed ? pipeline->workspace.failure.message
                                                      : "interrupted");
    ARRAY_EACH (place, hunt.grounds) {
        struct ground *ground = &(*place)->ground;
        ARRAY_EACH (variant, ground->variants)
            if (hunted && variant->tried && !variant->checked)
                hunted = error_set(error, "%s/%s: none of the functions could be linked",
                                   ground->name, variant->variant->name);
        if (ground->testbed->device.lost)
            hunted = error_set(error, "target %s: %s", ground->name, ground->testbed->device.lost);
        ground_close(ground);
    }
    findings->incomplete = !hunted;
    return hunted;
}
