/* A link that loses, repeats, spoils or replays records. None of it may become a pass. */
#include "harness/planted.h"

#define TARGET "targets:\n  wire: {cc: cc, device: {command: './wire {exe}'}}\n"

/* Of two tests, of which the second drifts in ofast. The script gets only the kernels' runs. */
static json_t *run_through(struct sandbox *sandbox, const char *script)
{
    const struct plant plants[] = {{"good", "", "PASS", NULL, NULL},
                                   {"bad", "y[0] += 1;", "FAIL", NULL, NULL}};
    planted_write(sandbox, plants, COUNT_OF(plants), TARGET);
    sandbox_write_script(sandbox, "wire",
                         text_format(&sandbox->arena,
                                     "grep -q fpk_cells \"$1\" || exec \"$1\"\n"
                                     "cd \"${0%%/*}\" && echo >>runs && run=$(wc -l <runs)\n%s",
                                     script));
    expect_run(sandbox, 0, "rm -f runs");
    return planted_run(sandbox, 1, "--target wire");
}

static void expect_true_verdicts(struct sandbox *sandbox, json_t *results, const char *runs)
{
    expect_verdict(sandbox, results, "bad/ofast", "FAIL", "out-of-tolerance");
    assert_int_equal(expect_count_code(results, "PASS"), 5);
    expect_run(sandbox, 0, "test $(wc -l <runs) = %s", runs);
}

static void noise_and_echoes_do_no_harm(void **state)
{
    struct sandbox *sandbox = *state;
    json_t *results = run_through(
        sandbox, "head -c 3000 /bin/sh; \"$1\" | sed 's/^/@fp @/; s/$/\\r/; p'; \"$1\"");
    expect_true_verdicts(sandbox, results, "1");
}

/* Lines 1 and 2 greet. Each cell then has two, and 12 is the result of bad/ofast. */
static void what_was_lost_once_runs_again(void **state)
{
    struct sandbox *sandbox = *state;
    const char *losses[] = {"12d", "1d", "2d", "4s/./x/20", "8q", "7q"};
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        json_t *results = run_through(
            sandbox, text_format(&sandbox->arena, "[ $run = 1 ] || exec \"$1\"; \"$1\" | sed '%s'",
                                 losses[i]));
        expect_true_verdicts(sandbox, results, "2");
    }
}

/* Only a comparison with differences makes a line this long. */
static void a_record_lost_twice_is_no_pass(void **state)
{
    struct sandbox *sandbox = *state;
    json_t *results = run_through(sandbox, "\"$1\" | sed '/.\\{150\\}/s/.$//'");
    planted_expect(sandbox, results, "bad/ofast", "UNRESOLVED", "device-lost", "damaged");
    expect_verdict(sandbox, results, "bad/O1", "PASS", NULL);
}

static void an_earlier_run_s_records_count_for_nothing(void **state)
{
    struct sandbox *sandbox = *state;
    expect_true_verdicts(sandbox, run_through(sandbox, "\"$1\" | tee recording"), "1");
    expect_run(sandbox, 0, "test $(wc -c <recording) -lt $((6 * 250))");

    json_t *results = run_through(sandbox, "cat recording");
    assert_int_equal(expect_count_code(results, "UNRESOLVED"), 6);
    planted_expect(sandbox, results, "good/strict", "UNRESOLVED", "device-lost", "another run's");
}

static void a_device_that_dies_keeps_its_finished_cells(void **state)
{
    struct sandbox *sandbox = *state;
    json_t *results =
        run_through(sandbox, "[ $run = 1 ] && \"$1\" | sed 9q; echo unplugged >&2; exit 1");
    assert_int_equal(expect_count_code(results, "PASS"), 3);
    assert_int_equal(expect_count_code(results, "UNRESOLVED"), 3);
    planted_expect(sandbox, results, "bad/strict", "UNRESOLVED", "device-lost", "unplugged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(noise_and_echoes_do_no_harm),
        SANDBOX_TEST(what_was_lost_once_runs_again),
        SANDBOX_TEST(a_record_lost_twice_is_no_pass),
        SANDBOX_TEST(an_earlier_run_s_records_count_for_nothing),
        SANDBOX_TEST(a_device_that_dies_keeps_its_finished_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
