/*
 * Parallel work that reads like sequential code.
 *
 * Tasks are threads that share one lock, and a task lets go of it only while it waits: in
 * scheduler_poll(), scheduler_map() or gate_enter(), and so in process_run(). Between two waits a
 * task has all the runner's data to itself. The real work happens in child processes, and the
 * `seats` gate bounds how many of those run at once.
 *
 * Every function accepts a NULL scheduler, which means one task and no limit.
 */
#ifndef BASE_SCHEDULER_H
#define BASE_SCHEDULER_H

#include <poll.h>
#include <pthread.h>
#include <stddef.h>

/* Lets in a bounded number of tasks, in order of arrival. A zeroed gate lets in one. */
struct gate {
    size_t width, inside;
    struct gate_waiter *first, *last;
};

struct scheduler {
    pthread_mutex_t lock;
    struct gate seats;
};

/* The calling thread becomes the first task. */
void scheduler_open(struct scheduler *scheduler, size_t seats);
void scheduler_close(struct scheduler *scheduler);

/* Calls work(context, i) for each i below count, started in order, one more at a time than there
 * are seats, so that a seat never stands empty. Returns when all have. Maps may nest. */
void scheduler_map(struct scheduler *scheduler, size_t count, void (*work)(void *, size_t),
                   void *context);

/* poll(), while other tasks run. */
int scheduler_poll(struct scheduler *scheduler, struct pollfd *descriptors, size_t count,
                   double seconds);

/* Around long work that touches only the task's own data: other tasks run meanwhile. */
void scheduler_step_out(struct scheduler *scheduler);
void scheduler_step_in(struct scheduler *scheduler);

void gate_enter(struct scheduler *scheduler, struct gate *gate);
void gate_leave(struct scheduler *scheduler, struct gate *gate);

/* Seconds on a monotonic clock. */
double scheduler_now(void);

#endif
