#include "support/expect.h"

#include "base/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

static struct process_result run_shell(void **state, const char *script, struct process process)
{
    struct process_result result;
    process.command = WORDS("sh", "-c", script);
    process_run(&((struct sandbox *)*state)->arena, NULL, &process, &result);
    return result;
}

static void each_ending_is_told_apart(void **state)
{
    struct process_result result = run_shell(state, "exit 3", (struct process){0});
    assert_true(result.ending == PROCESS_EXITED && result.status == 3);
    result = run_shell(state, "kill -FPE $$", (struct process){0});
    assert_true(result.ending == PROCESS_SIGNALLED && result.status == SIGFPE);
    result = run_shell(state, "exec >&- 2>&-; sleep 600", (struct process){.timeout = 0.1});
    assert_int_equal(result.ending, PROCESS_TIMED_OUT);
    result = run_shell(state, "true", (struct process){.folder = "/no/such/folder"});
    assert_true(result.ending == PROCESS_NOT_STARTED && result.status == ENOENT);
}

static void large_input_and_output_do_not_block_each_other(void **state)
{
    const size_t length = 3000000;
    struct process process = {
        .input = arena_allocate(&((struct sandbox *)*state)->arena, length),
        .input_length = length,
        .keep_limit = 2000000,
        .separate_errors = true,
    };
    struct process_result result = run_shell(state, "cat; echo done >&2", process);
    assert_int_equal(result.output.length, process.keep_limit);
    assert_string_equal(text_string(&result.errors), "done\n");
}

static void the_last_setting_of_a_variable_wins(void **state)
{
    setenv("INHERITED", "yes", 1);
    struct process process = {.environment = WORDS("A=1", "INHERITED", "A=2")};
    struct process_result result = run_shell(state, "echo $A ${INHERITED-unset}", process);
    assert_string_equal(text_string(&result.output), "2 unset\n");
}

static void no_descendant_outlives_the_run(void **state)
{
    process_adopt_orphans();
    struct process_result result = run_shell(
        state, "sleep 600 & echo $!; setsid -f sh -c 'echo $$; exec sleep 600' | head -n 1",
        (struct process){0});
    char *rest;
    pid_t in_group = (pid_t)strtol(text_string(&result.output), &rest, 10);
    pid_t escaped = (pid_t)strtol(rest, NULL, 10);
    assert_true(in_group > 0 && escaped > 0);
    assert_int_equal(kill(in_group, 0), -1);
    assert_int_equal(kill(escaped, 0), 0);
    process_kill_orphans();
    assert_int_equal(kill(escaped, 0), -1);
}

struct crowd {
    struct scheduler scheduler;
    struct gate gate;
    size_t inside, most_inside, visits;
};

static void visit(void *context, size_t index)
{
    (void)index;
    struct crowd *crowd = context;
    gate_enter(&crowd->scheduler, &crowd->gate);
    if (++crowd->inside > crowd->most_inside)
        crowd->most_inside = crowd->inside;
    while (crowd->most_inside < crowd->gate.width)
        scheduler_poll(&crowd->scheduler, NULL, 0, 0.001);
    scheduler_poll(&crowd->scheduler, NULL, 0, 0.001);
    crowd->inside--;
    crowd->visits++;
    gate_leave(&crowd->scheduler, &crowd->gate);
}

static void visit_many(void *context, size_t index)
{
    (void)index;
    scheduler_map(&((struct crowd *)context)->scheduler, 10, visit, context);
}

static void a_gate_bounds_nested_maps(void **state)
{
    (void)state;
    struct crowd crowd = {.gate.width = 3};
    scheduler_open(&crowd.scheduler, 4);
    scheduler_map(&crowd.scheduler, 5, visit_many, &crowd);
    scheduler_close(&crowd.scheduler);
    assert_int_equal(crowd.visits, 50);
    assert_int_equal(crowd.most_inside, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(each_ending_is_told_apart),
        SANDBOX_TEST(large_input_and_output_do_not_block_each_other),
        SANDBOX_TEST(the_last_setting_of_a_variable_wins),
        SANDBOX_TEST(no_descendant_outlives_the_run),
        cmocka_unit_test(a_gate_bounds_nested_maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
