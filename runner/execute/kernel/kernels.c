/*
 * Runs kernel experiments in rounds. Each links the waiting batches, runs them in one call to the
 * device, and queues what is left of each, or its parts, until every trial is settled.
 */
#include "base/table.h"
#include "execute/kernel/batch_pack.h"
#include "execute/kernel/batch_run.h"

#include <inttypes.h>

struct round {
    struct batch_queue *queue;
    ARRAY(struct batch) batches;
};

static bool stopped(const struct batch_queue *queue)
{
    return workspace_stopped(queue->executor->workspace);
}

static struct members slice(struct members members, size_t from, size_t to)
{
    return (struct members){members.items + from, to - from, to - from};
}

/* The first boundary between experiments at or after `index`. */
static size_t next_boundary(struct members members, size_t index)
{
    while (index > 0 && index < members.count &&
           members.items[index]->baseline == members.items[index - 1]->baseline)
        index++;
    return index;
}

static void enqueue(struct batch_queue *queue, struct batch batch)
{
    ARRAY_PUSH(queue->arena, queue->batches, batch);
}

/* Queues smaller batches in its place, cut between experiments where it holds several. Returns
 * false if only one trial can be to blame. */
static bool split(struct batch_queue *queue, const struct batch *batch)
{
    struct members members = batch->members;
    if (members.count == 1)
        return false;
    size_t cut = next_boundary(members, members.count / 2);
    if (cut == members.count)
        cut = next_boundary(members, 1);

    /* Within one experiment every part needs the baseline, so that is tried alone, and first. */
    const struct member *waits_for = NULL;
    if (cut == members.count) {
        waits_for = members.items[0]->baseline;
        cut = members.items[0] == waits_for ? 1 : members.count / 2;
    }
    enqueue(queue, (struct batch){slice(members, 0, cut), NULL, cut == 1 ? NULL : waits_for,
                                  batch->has_stalled});
    enqueue(queue, (struct batch){slice(members, cut, members.count), NULL, waits_for,
                                  batch->has_stalled});
    return true;
}

static const char *describe_misfit(struct batch_queue *queue, const struct linked *linked)
{
    struct footprint sum = {0};
    ARRAY_EACH (member, linked->members) {
        sum.flash += (*member)->footprint.flash;
        sum.ram += (*member)->footprint.ram;
    }
    return text_format(queue->arena,
                       "the image is %" PRIu64 " bytes too large for the board, which has %" PRIu64
                       " bytes of flash and %" PRIu64 " of RAM. Besides the harness, the libraries "
                       "and the stack, the kernel%s takes %" PRIu64 " bytes of flash and %" PRIu64
                       " of static RAM.\n%s",
                       linked->image.excess, queue->microcontroller->flash,
                       queue->microcontroller->ram,
                       linked->members.count > 1 ? ", with its baseline," : "", sum.flash, sum.ram,
                       linked->image.overflow);
}

static void settle_unlinked(struct batch_queue *queue, struct members members,
                            const struct linked *linked)
{
    if (linked->image.excess)
        members_settle(members, ENDING_DOES_NOT_FIT, describe_misfit(queue, linked));
    else
        members_settle(members, ENDING_BUILD_FAILED, linked->image.executable.log);
}

/* If the harness and the flags that they all share fail by themselves, no kernel is to blame. */
static void narrow_link_failure(struct batch_queue *queue, const struct batch *batch)
{
    const struct recipe *recipe = &batch->members.items[0]->trial->recipe;
    bool share_flags =
        words_equal(recipe->link_flags, batch_link_flags(queue->arena, batch->members));
    struct batch control;
    bool links = batch->members.count == 1 ||
                 batch_link_control(queue->executor, queue->arena, &control, recipe->linker,
                                    share_flags ? recipe->link_flags : (struct words){0});
    if (stopped(queue))
        return;
    if (!links)
        settle_unlinked(queue, batch->members, control.linked);
    else if (!split(queue, batch))
        settle_unlinked(queue, batch->members, batch->linked);
}

static void link_batch(void *context, size_t index)
{
    struct round *round = context;
    struct batch *batch = &round->batches.items[index];
    if (stopped(round->queue))
        return;
    bool links = batch->linked ? !batch->linked->image.executable.log
                               : batch_link(round->queue->executor, round->queue->arena, batch);
    if (!links && !stopped(round->queue))
        narrow_link_failure(round->queue, batch);
}

/* Runs the harness with no kernel. If even that fails, it is the retry of a lost device. */
static struct batch_outcome try_device(struct batch_queue *queue)
{
    struct executor *executor = queue->executor;
    struct batch control;
    struct batch_outcome outcome = {.fate = BATCH_ADVANCED};
    if (batch_link_control(executor, queue->arena, &control, toolchain_linker(executor->toolchain),
                           (struct words){0}))
        outcome = *batch_run(executor, queue->arena, &control, 1);
    if (outcome.fate == BATCH_STALLED && !executor->device->lost)
        executor->device->lost =
            text_format(executor->workspace->arena,
                        "the device does not run even an empty harness: it %s", outcome.detail);
    return outcome;
}

/* A stall names no kernel. Unless the control blames the harness or the device, the batch runs once
 * more in case it was chance, and is then halved until one trial is left. */
static void narrow_stall(struct batch_queue *queue, struct batch *batch,
                         const struct batch_outcome *outcome, const struct batch_outcome *control)
{
    if (control->fate == BATCH_BROKEN) {
        members_settle(batch->members, ENDING_BROKEN_HARNESS, control->detail);
    } else if (control->fate == BATCH_STALLED) {
        members_settle(batch->members, ENDING_DEVICE_LOST, queue->executor->device->lost);
    } else if (!batch->has_stalled) {
        batch->has_stalled = true;
        enqueue(queue, *batch);
    } else if (!split(queue, batch)) {
        members_settle(batch->members, outcome->timed_out ? ENDING_TIMEOUT : ENDING_CRASH,
                       text_format(queue->arena,
                                   "outside the kernel, perhaps in a library's start-up code, the "
                                   "executable %s",
                                   outcome->detail));
    }
}

/*
 * What is left runs again from the same image, except for those that it left too little RAM. Each
 * experiment's get an image of their own or, if they had that already, are split further.
 */
static void queue_rest(struct batch_queue *queue, const struct batch *batch, struct members crowded)
{
    struct members rest = {0}, linked = batch->linked->members;
    bool was_alone = next_boundary(linked, 1) == linked.count;
    for (size_t from = 0, to; from < batch->members.count; from = to) {
        to = next_boundary(batch->members, from + 1);
        struct batch smaller = {0};
        for (size_t i = from; i < to; i++) {
            struct member *member = batch->members.items[i];
            if (member_is_settled(member))
                continue;
            if (members_include(crowded, member) || members_include(crowded, member->baseline))
                ARRAY_PUSH(queue->arena, smaller.members, member);
            else
                ARRAY_PUSH(queue->arena, rest, member);
        }
        if (smaller.members.count && !(was_alone && split(queue, &smaller)))
            enqueue(queue, smaller);
    }
    enqueue(queue, (struct batch){.members = rest, .linked = batch->linked});
}

/* Takes the batches that have work to do and can start. */
static struct round begin_round(struct batch_queue *queue)
{
    struct round round = {.queue = queue};
    size_t waiting = 0;
    ARRAY_EACH (batch, queue->batches) {
        struct members unsettled = {0};
        ARRAY_EACH (member, batch->members)
            if (!member_is_settled(*member) &&
                (*member)->baseline->trial->observation.ending != ENDING_DOES_NOT_FIT)
                ARRAY_PUSH(queue->arena, unsettled, *member);
        batch->members = unsettled;
        if (queue->executor->device->lost)
            members_settle(unsettled, ENDING_DEVICE_LOST, queue->executor->device->lost);
        else if (unsettled.count && batch->waits_for && !member_is_settled(batch->waits_for))
            queue->batches.items[waiting++] = *batch;
        else if (unsettled.count)
            ARRAY_PUSH(queue->arena, round.batches, *batch);
    }
    queue->batches.count = waiting;
    return round;
}

static void play_round(struct batch_queue *queue)
{
    struct round links = begin_round(queue), runs = {.queue = queue};
    scheduler_map(queue->executor->workspace->scheduler, links.batches.count, link_batch, &links);
    ARRAY_EACH (batch, links.batches)
        if (!stopped(queue) && !batch->linked->image.executable.log)
            ARRAY_PUSH(queue->arena, runs.batches, *batch);

    size_t count = runs.batches.count;
    struct batch_outcome *outcomes =
        batch_run(queue->executor, queue->arena, runs.batches.items, count);

    struct batch_outcome control = {.fate = BATCH_ADVANCED};
    bool device_tried = false;
    for (size_t i = 0; i < count && !stopped(queue); i++) {
        struct batch *batch = &runs.batches.items[i];
        if (outcomes[i].fate == BATCH_STALLED && !device_tried) {
            control = try_device(queue);
            device_tried = true;
        }
        if (outcomes[i].fate == BATCH_BROKEN)
            members_settle(batch->members, ENDING_BROKEN_HARNESS, outcomes[i].detail);
        else if (outcomes[i].fate == BATCH_ADVANCED)
            queue_rest(queue, batch, outcomes[i].crowded);
        else if (!stopped(queue))
            narrow_stall(queue, batch, &outcomes[i], &control);
    }
}

/* Only tests that would link alike share an executable, so that one's libraries reach no other. */
static const char *group_key(struct arena *arena, struct members members)
{
    const struct member *member = members.items[0];
    return text_format(arena, "%p %d %s", (const void *)member->trial->recipe.linker,
                       member->experiment->test->openmp_threads,
                       words_command(arena, batch_link_flags(arena, members)));
}

/* Without room for its baseline, no part of a test fits. */
static void spread_misfit(struct experiment *experiment)
{
    const struct observation *baseline = &experiment_baseline(experiment)->observation;
    ARRAY_EACH (trial, experiment->trials) {
        if (baseline->ending == ENDING_DOES_NOT_FIT && trial_is_to_run(trial)) {
            trial->observation.ending = ENDING_DOES_NOT_FIT;
            trial->observation.detail = baseline->detail;
        }
    }
}

void kernels_run(struct executor *executor, struct experiment **experiments, size_t count)
{
    struct arena arena = {0};
    struct batch_queue queue = {
        executor, &arena, executor->toolchain->target->microcontroller, {0}};
    struct table known = {0};
    ARRAY(struct members *) groups = {0};
    for (size_t i = 0; i < count; i++) {
        struct members members = members_enrol(&arena, experiments[i]);
        if (!members.count)
            continue;
        const char *key = group_key(&arena, members);
        struct members *group = table_get(&known, key);
        if (!group) {
            group = ARENA_NEW(&arena, struct members);
            table_put(&arena, &known, key, group);
            ARRAY_PUSH(&arena, groups, group);
        }
        ARRAY_EACH (member, members)
            ARRAY_PUSH(&arena, *group, *member);
    }
    ARRAY_EACH (group, groups)
        batch_pack(&queue, **group);
    while (queue.batches.count && !stopped(&queue))
        play_round(&queue);
    for (size_t i = 0; i < count; i++)
        if (experiments[i]->trials.count)
            spread_misfit(experiments[i]);
    arena_free(&arena);
}
