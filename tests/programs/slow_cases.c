/* Each program in tests/cases fails under its recorded flags, and passes under strict ones. */
#include "programs/suite.h"

#include <stdio.h>

static json_t *run_case(struct sandbox *sandbox, json_t *entry, int status, const char *flags)
{
    const char *file = expect_field(entry, "file");
    return run_suite(sandbox, status,
                     text_format(&sandbox->arena,
                                 "\"$SOURCE_DIR/tests/cases/%s\" %s %s --flags '%s'", file,
                                 text_ends_with(file, ".c") ? "--cc" : "--fc",
                                 expect_field(entry, "compiler"), flags));
}

/* What the recorded release does, a later one may not. */
static bool has_recorded_compiler(struct sandbox *sandbox, json_t *entry)
{
    const char *compiler = expect_field(entry, "compiler");
    return sandbox_has_program(sandbox, compiler) &&
           (strchr(compiler, '-') ||
            sandbox_run(sandbox, "%s -dumpversion | grep -q ^12", compiler) == 0);
}

static void each_case_is_caught(void **state)
{
    struct sandbox *sandbox = *state;
    if (sandbox_run(sandbox, "test $(uname -m) = x86_64 && grep -qw fma /proc/cpuinfo") != 0)
        skip();
    const char *cursor = sandbox_read(sandbox, SOURCE_DIR "/tests/cases/cases.jsonl");
    size_t caught = 0;
    for (const char *line; (line = text_next_line(&sandbox->arena, &cursor));) {
        sandbox_write(sandbox, "case.json", line);
        json_t *entry = sandbox_read_json(sandbox, "case.json");
        if (!text_equal(expect_field(entry, "target"), "host"))
            continue;
        if (!has_recorded_compiler(sandbox, entry)) {
            printf("skipping %s: it needs Debian 12's %s\n", expect_field(entry, "file"),
                   expect_field(entry, "compiler"));
            continue;
        }
        json_t *results = run_case(sandbox, entry, 1, expect_field(entry, "flags"));
        expect_verdict(sandbox, results, "strict", "PASS", NULL);
        expect_verdict(sandbox, results, "custom", "FAIL",
                       text_equal(expect_field(entry, "kind"), "trap") ? "trap"
                                                                       : "out-of-tolerance");
        results = run_case(sandbox, entry, 0, "-O0 -ffp-contract=off");
        expect_verdict(sandbox, results, "custom", "PASS", NULL);
        caught++;
    }
    if (!caught)
        skip();
}

static void bless_on_the_host(struct sandbox *sandbox, const char *file)
{
    expect_run(sandbox, 0, "cp \"$SOURCE_DIR/tests/cases/%s\" a.c", file);
    write_suite(sandbox, "- {name: a, program: a.c, variants: [strict, contract-off]}\n");
    expect_run(sandbox, 0, "fprepro bless");
}

static void a_nans_sign_is_no_difference(void **state)
{
    struct sandbox *sandbox = *state;
    const char *cpu = sandbox_has_program(sandbox, "aarch64-linux-gnu-gcc") ? "aarch64" : "s390x";
    expect_program_or_skip(sandbox, text_format(&sandbox->arena, "%s-linux-gnu-gcc", cpu));
    expect_program_or_skip(sandbox, text_format(&sandbox->arena, "qemu-%s", cpu));
    bless_on_the_host(sandbox, "nan-sign.c");
    const char *options = text_format(
        &sandbox->arena, "--cc %s-linux-gnu-gcc --ldflags -static --run-under qemu-%s", cpu, cpu);
    assert_int_equal(expect_count_code(run_suite(sandbox, 0, options), "PASS"), 2);
}

static void x87_is_a_difference(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "i686-linux-gnu-gcc");
    expect_program_or_skip(sandbox, "qemu-i386");
    bless_on_the_host(sandbox, "x87-excess.c");
    json_t *results =
        run_suite(sandbox, 1, "--cc i686-linux-gnu-gcc --ldflags -static --run-under qemu-i386");
    expect_verdict(sandbox, results, "a/contract-off", "FAIL", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(each_case_is_caught),
        SANDBOX_TEST(a_nans_sign_is_no_difference),
        SANDBOX_TEST(x87_is_a_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
