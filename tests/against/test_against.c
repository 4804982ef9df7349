/* --against: one cell is the baseline of all, on other compilers and other devices. */
#include "support/expect.h"

#include <string.h>

/* Each target defines DRIFT, by which its result is off. */
static void write_suite(struct sandbox *sandbox, const char *targets)
{
    sandbox_write(sandbox, "k.c",
                  "#include <fpkernel.h>\nvoid fpk_kernel(struct fpk *k)\n{\n"
                  "    size_t n = fpk_size(k, 50, 3000, 3000);\n"
                  "    double *y = fpk_output_f64(k, \"y\", n);\n"
                  "    for (size_t i = 0; i < n; i++) y[i] = 1.5;\n"
                  "    y[n - 1] += DRIFT;\n"
                  "    fpk_output_i32(k, \"count\", 1)[0] = 1000000 + (DRIFT < 0);\n}\n");
    sandbox_write(sandbox, "p.c",
                  "#include <stdio.h>\nint main(void)\n{\n"
                  "    for (int i = 0; i < 20000; i++) printf(\"%.17g\\n\", i + 1.5);\n"
                  "    printf(\"%.17g\\n\", 1.5 + DRIFT);\n}\n");
    sandbox_write(sandbox, "fprepro.yaml",
                  text_format(&sandbox->arena,
                              "suite: s\ntargets:\n  base: {cflags: -DDRIFT=0}\n%s"
                              "defaults: {reference: none, tolerance: {rel: 1e-3}}\n"
                              "tests: [{kernel: k.c}, {program: p.c}]\n",
                              targets));
}

static json_t *run(struct sandbox *sandbox, int status, const char *options)
{
    expect_run(sandbox, status, "fprepro run --variant strict -o r.json %s", options);
    return sandbox_read_json(sandbox, "r.json");
}

static double relative_error(json_t *cell)
{
    return json_number_value(json_object_get(json_object_get(cell, "metrics"), "max_rel_error"));
}

static void targets_are_held_to_the_tolerance(void **state)
{
    write_suite(*state, "  near: {cflags: -DDRIFT=3e-6}\n  far: {cflags: -DDRIFT=0.5}\n"
                        "  count: {cflags: -DDRIFT=-1e-9}\n");
    run(*state, 0, "--target base,near,far");
    expect_output(*state, "--against base");

    json_t *results = run(*state, 1, "--target base,near,far,count --against base");
    expect_no_output(*state, "compared only with itself");
    expect_verdict(*state, results, "base/k/strict", "PASS", NULL);
    expect_verdict(*state, results, "count/k/strict", "FAIL", "out-of-tolerance");
    expect_verdict(*state, results, "far/k/strict", "FAIL", "out-of-tolerance");
    json_t *near = expect_verdict(*state, results, "near/p/strict", "PASS", NULL);
    assert_float_equal(relative_error(near) * 1e6, 2, 0.01);

    json_t *far = expect_verdict(*state, results, "far/p/strict", "FAIL", "out-of-tolerance");
    const char *rerun = strstr(expect_field(far, "output"), "Rerun: ") + strlen("Rerun: ");
    expect_run(*state, 1, "%.*s", (int)strcspn(rerun, "\n"), rerun);
    expect_output(*state, "Testing: 1 of");
    expect_output(*state, "too far from base/strict's");
}

static void another_variant_can_be_the_baseline(void **state)
{
    write_suite(*state, "variants: {old: {flags: -UDRIFT -DDRIFT=0.5, expect: tolerance}}\n");
    json_t *results = run(*state, 1, "--target base --variant old --against base/old");
    expect_verdict(*state, results, "k/old", "PASS", NULL);
    expect_verdict(*state, results, "k/strict", "FAIL", "out-of-tolerance");

    expect_run(*state, 2, "fprepro run --target base --against base/as-built");
    expect_output(*state, "as-built is for recorded tests");
    expect_run(*state, 2, "fprepro run --target base --against base/older");
    expect_output(*state, "no variant 'older'");
    expect_run(*state, 2, "fprepro run --target base --cc gcc --cc clang --against base");
    expect_output(*state, "base@gcc, base@clang");
}

static void a_baseline_that_fails_passes_nothing(void **state)
{
    write_suite(*state, "  broken: {cflags: -DDRIFT=undeclared}\n");
    json_t *results = run(*state, 1, "--target base --against broken");
    expect_verdict(*state, results, "k/strict", "UNRESOLVED", "no-baseline");
    expect_verdict(*state, results, "p/strict", "UNRESOLVED", "no-baseline");
}

static void byte_order_and_size_do_not_matter(void **state)
{
    expect_program_or_skip(*state, "qemu-s390x");
    expect_program_or_skip(*state, "s390x-linux-gnu-gcc");
    expect_program_or_skip(*state, "qemu-system-arm");
    expect_program_or_skip(*state, "arm-none-eabi-gcc");
    write_suite(*state, "  s390x-qemu: {cflags: -DDRIFT=3e-6}\n");
    json_t *results = run(*state, 0, "--test k --target s390x-qemu --against base");
    assert_float_equal(relative_error(expect_cell(*state, results, "k/strict")) * 1e6, 2, 0.01);

    results = run(*state, 1,
                  "--test k --target cortex-m4-qemu --against host "
                  "--cflags '-DDRIFT=(sizeof(long)==4)'");
    expect_verdict(*state, results, "k/strict", "FAIL", "out-of-tolerance");
    expect_output(*state, "1 of 51 values differ");
}

static void values_leave_a_board_only_where_digests_differ(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write_script(sandbox, "client",
                         "XDG_CACHE_HOME=$HERE/board sh -c \"$2\" | tee -a \"$HERE/sent\"");
    write_suite(sandbox, "  same: {cflags: -DDRIFT=0, device: {ssh: b, client: ./client}}\n"
                         "  far: {cflags: -DDRIFT=0.5, device: {ssh: b, client: ./client}}\n");
    expect_run(sandbox, 0, "HERE=$PWD fprepro run --variant strict --target same --against base");
    expect_run(sandbox, 0, "test $(wc -c <sent) -lt 20000");
    expect_run(sandbox, 1, "HERE=$PWD fprepro run --variant strict --target far --against base");
    expect_output(sandbox, "1 of 3001 values differ");
    expect_output(sandbox, "1 of 20001 values differ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(targets_are_held_to_the_tolerance),
        SANDBOX_TEST(another_variant_can_be_the_baseline),
        SANDBOX_TEST(a_baseline_that_fails_passes_nothing),
        SANDBOX_TEST(byte_order_and_size_do_not_matter),
        SANDBOX_TEST(values_leave_a_board_only_where_digests_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
