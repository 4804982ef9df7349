/* The bundled suite is green on a good compiler, and red on a bad one. */
#include "bundled.h"

static const struct bundled_run whole_suite = {
    "the_suite_is_green_and_ofast_moves_it", "", {"cc"}, {NULL}, 80, 85, true};

static void clang_14_loses_the_sign_of_zero(void **state)
{
    struct sandbox *sandbox = *state;

    expect_program_or_skip(sandbox, "clang-14");
    expect_run(sandbox, 0,
               "fprepro run \"$SOURCE_DIR/kernels\" --cc clang-14 --filter '/(select-zero|gemm)/' "
               "-o r.json");
    json_t *results = sandbox_read_json(sandbox, "r.json");
    expect_verdict(sandbox, results, "select-zero/strict", "PASS", NULL);
    expect_verdict(sandbox, results, "select-zero/contract-off", "XFAIL", "not-exact");
    expect_verdict(sandbox, results, "gemm/pragma-off", "PASS", NULL);
}

/* These have the widest bounds of the double kernels. `./dev bench mutation` tries every test. */
static void double_kernels_fail_when_done_in_float(void **state)
{
    struct sandbox *sandbox = *state;

    if (!bundled_host_is_x86_with_fma(sandbox))
        skip_because("the mutations are written for x86-64 with FMA");
    sandbox_write_script(
        sandbox, "mutant",
        "exec \"$SOURCE_DIR/bench/mutating-compiler.sh\" round /dev/null gcc \"$@\"\n");
    expect_run(sandbox, 1,
               "fprepro run \"$SOURCE_DIR/kernels\" --cc ./mutant --variant ofast -o r.json "
               "--filter '/(ludcmp|covariance|plain-sum|reductions)/'");
    json_t *results = sandbox_read_json(sandbox, "r.json");
    expect_verdict(sandbox, results, "ludcmp/ofast", "FAIL", "out-of-tolerance");
    expect_verdict(sandbox, results, "covariance/ofast", "FAIL", "out-of-tolerance");
    expect_verdict(sandbox, results, "plain-sum/ofast", "FAIL", "out-of-tolerance");
    expect_verdict(sandbox, results, "reductions/ofast", "FAIL", "out-of-tolerance");
    assert_int_equal(expect_count_code(results, "PASS"), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        bundled_test(&whole_suite),
        SANDBOX_TEST(clang_14_loses_the_sign_of_zero),
        SANDBOX_TEST(double_kernels_fail_when_done_in_float),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
