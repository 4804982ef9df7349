#include "base/scheduler.h"

#include "base/arena.h"

#include <stdbool.h>
#include <time.h>

enum {
    TASK_STACK_SIZE = 1024 * 1024
};

struct gate_waiter {
    pthread_cond_t turn;
    bool admitted;
    struct gate_waiter *next;
};

struct map {
    struct scheduler *scheduler;
    size_t next, count;
    void (*work)(void *, size_t);
    void *context;
};

void scheduler_step_in(struct scheduler *scheduler)
{
    if (scheduler)
        pthread_mutex_lock(&scheduler->lock);
}

void scheduler_step_out(struct scheduler *scheduler)
{
    if (scheduler)
        pthread_mutex_unlock(&scheduler->lock);
}

void scheduler_open(struct scheduler *scheduler, size_t seats)
{
    *scheduler = (struct scheduler){.seats.width = seats};
    pthread_mutex_init(&scheduler->lock, NULL);
    scheduler_step_in(scheduler);
}

void scheduler_close(struct scheduler *scheduler)
{
    scheduler_step_out(scheduler);
    pthread_mutex_destroy(&scheduler->lock);
}

static void drain(struct map *map)
{
    while (map->next < map->count)
        map->work(map->context, map->next++);
}

static void *run_task(void *argument)
{
    struct map *map = argument;
    scheduler_step_in(map->scheduler);
    drain(map);
    scheduler_step_out(map->scheduler);
    return NULL;
}

void scheduler_map(struct scheduler *scheduler, size_t count, void (*work)(void *, size_t),
                   void *context)
{
    struct map map = {scheduler, 0, count, work, context};
    size_t wanted = scheduler ? scheduler->seats.width : 0, started = 0;
    struct arena arena = {0};
    pthread_t *threads = ARENA_NEW_ARRAY(&arena, pthread_t, wanted);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, TASK_STACK_SIZE);
    while (started < wanted && started + 1 < count &&
           pthread_create(&threads[started], &attributes, run_task, &map) == 0)
        started++;
    pthread_attr_destroy(&attributes);

    drain(&map);
    scheduler_step_out(scheduler);
    while (started)
        pthread_join(threads[--started], NULL);
    scheduler_step_in(scheduler);
    arena_free(&arena);
}

int scheduler_poll(struct scheduler *scheduler, struct pollfd *descriptors, size_t count,
                   double seconds)
{
    if (seconds < 0)
        seconds = 0;
    struct timespec wait = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    scheduler_step_out(scheduler);
    int ready = ppoll(descriptors, count, &wait, NULL);
    scheduler_step_in(scheduler);
    return ready;
}

void gate_enter(struct scheduler *scheduler, struct gate *gate)
{
    if (!scheduler)
        return;
    if (!gate->inside || gate->inside < gate->width) {
        gate->inside++;
        return;
    }
    struct gate_waiter waiter = {.admitted = false};
    pthread_cond_init(&waiter.turn, NULL);
    *(gate->first ? &gate->last->next : &gate->first) = &waiter;
    gate->last = &waiter;
    while (!waiter.admitted)
        pthread_cond_wait(&waiter.turn, &scheduler->lock);
    pthread_cond_destroy(&waiter.turn);
}

void gate_leave(struct scheduler *scheduler, struct gate *gate)
{
    if (!scheduler)
        return;
    struct gate_waiter *waiter = gate->first;
    if (!waiter) {
        gate->inside--;
        return;
    }
    gate->first = waiter->next;
    waiter->admitted = true;
    pthread_cond_signal(&waiter->turn);
}

double scheduler_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
