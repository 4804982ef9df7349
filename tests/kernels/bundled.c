#include "bundled.h"

struct fixture {
    const struct bundled_run *run;
    struct sandbox *sandbox;
};

static int open_fixture(void **state)
{
    struct sandbox *sandbox = sandbox_open();
    struct fixture *fixture = ARENA_NEW(&sandbox->arena, struct fixture);

    *fixture = (struct fixture){*state, sandbox};
    *state = fixture;
    return 0;
}

static int close_fixture(void **state)
{
    sandbox_close(((struct fixture *)*state)->sandbox);
    return 0;
}

bool bundled_host_is_x86_with_fma(struct sandbox *sandbox)
{
    return sandbox_run(sandbox, "[ $(uname -m) = x86_64 ] && grep -qw fma /proc/cpuinfo") == 0;
}

struct tally {
    int tests, strict_passes, ofast_runs, moved;
};

static struct tally tally_tests(json_t *results)
{
    json_t *cells = json_object_get(results, "tests");
    struct tally tally = {0};

    for (size_t i = 0; i < json_array_size(cells); i++) {
        json_t *cell = json_array_get(cells, i), *metrics = json_object_get(cell, "metrics");
        if (text_equal(expect_field(cell, "variant"), "strict")) {
            tally.tests++;
            tally.strict_passes += text_equal(expect_field(cell, "code"), "PASS");
        } else if (text_equal(expect_field(cell, "variant"), "ofast")) {
            tally.ofast_runs += !text_equal(expect_field(cell, "code"), "UNSUPPORTED");
            tally.moved += json_number_value(json_object_get(metrics, "differing")) > 0;
        }
    }
    return tally;
}

static void run_is_green(void **state)
{
    const struct bundled_run *run = ((struct fixture *)*state)->run;
    struct sandbox *sandbox = ((struct fixture *)*state)->sandbox;

    for (size_t i = 0; i < COUNT_OF(run->needs) && run->needs[i]; i++)
        expect_program_or_skip(sandbox, run->needs[i]);
    expect_run(sandbox, 0, "fprepro run \"$SOURCE_DIR/kernels\" -q -o r.json %s", run->options);

    json_t *results = sandbox_read_json(sandbox, "r.json");
    size_t passed = expect_count_code(results, "PASS"), known = expect_count_code(results, "XFAIL");
    struct tally tally = tally_tests(results);
    print_message("%zu cells PASS, %zu XFAIL; %d of %d tests pass strict; ofast moves %d of %d\n",
                  passed, known, tally.strict_passes, tally.tests, tally.moved, tally.ofast_runs);
    assert_true(known * 100 < 3 * (passed + known));

    if (run->on_host && !bundled_host_is_x86_with_fma(sandbox))
        return;
    assert_true(tally.strict_passes * 100 >= run->strict_percent * tally.tests);
    assert_true(tally.moved * 100 >= run->moved_percent * tally.ofast_runs);
    for (size_t i = 0; i < COUNT_OF(run->finds) && run->finds[i]; i++)
        expect_verdict(sandbox, results, run->finds[i], "XFAIL", NULL);
}

struct CMUnitTest bundled_test(const struct bundled_run *run)
{
    return (struct CMUnitTest){run->name, run_is_green, open_fixture, close_fixture, (void *)run};
}
