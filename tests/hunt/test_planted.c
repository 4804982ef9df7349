/* Compilers with a planted fault, each of which a hunt must find, reduce and save. */
#include "hunt/planted.h"

/* The saved program is wrong with the faulty compiler, and right with the real one. */
static void expect_reproducer(struct sandbox *sandbox, json_t *finding)
{
    struct words flags = {0};
    size_t index;
    json_t *flag;
    json_array_foreach(json_object_get(finding, "flags"), index, flag)
        words_add(&sandbox->arena, &flags, json_string_value(flag));
    words_add(&sandbox->arena, &flags, expect_field(finding, "file"));
    assert_true(json_is_true(json_object_get(finding, "confirmed")));
    expect_run(sandbox, 1, "./faulty-cc %s -lm -o wrong || exit 2; ./wrong",
               words_command(&sandbox->arena, flags));
    expect_output(sandbox, "expected ");
    expect_run(sandbox, 0, "gcc %s -lm -o right && ./right", words_command(&sandbox->arena, flags));
}

static void fusing_across_statements_is_found_under_contract_on(void **state)
{
    struct sandbox *sandbox = *state;
    if (sandbox_run(sandbox, "test $(uname -m) = aarch64 || grep -qw fma /proc/cpuinfo") != 0)
        skip_because("this processor has no fused multiply-add");
    plant(sandbox, "case \"$*\" in *-ffp-contract=on*) extra=-ffp-contract=fast;; esac");
    json_t *hunted =
        hunt(sandbox, 1, "--variant contract-on,contract-fast --profile sums --functions 40");
    json_t *finding = find(hunted, "fused scalar");
    assert_int_equal(json_array_size(json_object_get(finding, "variants")), 1);
    assert_string_equal(expect_field(finding, "variant"), "contract-on");
    assert_string_equal(expect_field(finding, "blame"), "compiler");
    expect_reproducer(sandbox, finding);
}

static void reassociation_is_found_where_fusing_is_allowed(void **state)
{
    struct sandbox *sandbox = *state;
    plant(sandbox, "case \"$*\" in *-O3*) extra='-fassociative-math -fno-signed-zeros "
                   "-fno-trapping-math';; esac");
    expect_reproducer(
        sandbox,
        find(hunt(sandbox, 1, "--variant contract-fast --profile sums --functions 10"), "value"));
}

/* Twice, through double, which only a 64-bit integer close to a tie shows. */
static void one_conversion_that_rounds_wrongly_is_found_and_can_be_known(void **state)
{
    struct sandbox *sandbox = *state;
    const char *options = "--variant strict --profile small --functions 330";
    plant(sandbox, "sed '/unsigned long long .restrict a/,/^}/s/= (float)a/= (float)(volatile "
                   "double){a[0]} + 0 * a/' \"$file\" >edited.c; file=edited.c");
    json_t *finding = find(hunt(sandbox, 1, options), "value scalar f32 f32_from_u64(x)");
    assert_string_equal(expect_field(finding, "expression"), "o[0] = (float)a[0];");
    expect_reproducer(sandbox, finding);

    sandbox_write(sandbox, "fprepro.yaml",
                  "known_bugs:\n"
                  "  twice: {where: gcc, patterns: ['value * f32_from_u64(x)']}\n"
                  "  mended: {where: gcc, patterns: ['* sqrt(x)']}\n"
                  "  elsewhere: {where: clang, patterns: ['*']}\n");
    assert_string_equal(
        expect_field(find(hunt(sandbox, 0, options), "value scalar f32 f32_from_u64"), "known"),
        "twice");
    expect_output(sandbox, "host: mended");
    expect_no_output(sandbox, "elsewhere");
}

static void a_crash_of_the_compiler_costs_one_function(void **state)
{
    struct sandbox *sandbox = *state;
    plant(sandbox, "grep -q '= -sqrt(' \"$file\" && kill -s SEGV $$");
    json_t *hunted = hunt(sandbox, 1, "--variant strict --profile small --functions 8");
    json_t *finding = find(hunted, "compiler-crash scalar f64 neg(sqrt(x))");
    assert_int_equal(json_integer_value(json_object_get(finding, "count")), 1);
    assert_int_equal(json_integer_value(json_object_get(hunted, "checks")), 8);
    assert_string_equal(expect_field(finding, "blame"), "compiler");
}

static void a_function_that_crashes_is_reported_as_that(void **state)
{
    struct sandbox *sandbox = *state;
    plant(sandbox, "sed 's/o.0. = -sqrt(/__builtin_trap(); &/' \"$file\" >edited.c; file=edited.c");
    json_t *finding = find(hunt(sandbox, 1, "--variant strict --profile small --functions 8"),
                           "crash scalar f64 neg(sqrt(x))");
    assert_true(json_is_true(json_object_get(finding, "confirmed")));
    assert_true(json_is_null(json_object_get(finding, "blame")));
}

static void an_interrupt_keeps_the_findings(void **state)
{
    struct sandbox *sandbox = *state;
    plant(sandbox, LOSE_A_SIGN);
    expect_run(
        sandbox, 2,
        "fprepro hunt --cc ./faulty-cc --variant strict --profile small --time 600 -j1 -o "
        "hunt.json >log &\n"
        "until grep -q FOUND log; do kill -0 $! || exit 9; sleep 0.1; done; kill $!; wait $!");
    json_t *hunted = sandbox_read_json(sandbox, "hunt.json");
    assert_true(json_is_true(json_object_get(hunted, "incomplete")));
    expect_run(sandbox, 0, "test -s '%s'", expect_field(find(hunted, "value"), "file"));
}

static void a_variant_that_links_no_function_is_no_success(void **state)
{
    struct sandbox *sandbox = *state;
    plant(sandbox, "case \"$*\" in *-O3*) sed 's/^{/{ void absent(void); absent();/' \"$file\" "
                   ">edited.c; file=edited.c;; esac");
    hunt(sandbox, 2, "--variant contract-off --profile small --functions 2");
    expect_output(sandbox, "contract-off: none of the functions could be linked");
}

static void expect_fields_of(json_t *stored, json_t *fresh)
{
    for (void *at = json_object_iter(stored); at; at = json_object_iter_next(stored, at)) {
        json_t *field = json_object_get(fresh, json_object_iter_key(at));
        if (!field || json_typeof(field) != json_typeof(json_object_iter_value(at)))
            fail_msg("`%s` is gone, or has another type", json_object_iter_key(at));
    }
}

/* A real hunt wrote the fixture. Never edit it: users' scripts read these fields. */
static void the_result_has_every_field_of_format_1(void **state)
{
    struct sandbox *sandbox = *state;
    plant(sandbox, LOSE_A_SIGN);
    sandbox_write(sandbox, "fprepro.yaml",
                  "known_bugs: {root: {where: gcc, patterns: ['* neg(sqrt(x))']}}\n");
    json_t *fresh = hunt(sandbox, 0, "--variant strict --profile small --functions 8");
    json_t *stored = sandbox_read_json(sandbox, SOURCE_DIR "/tests/fixtures/format-1/hunt.json");
    expect_fields_of(stored, fresh);
    expect_fields_of(find(stored, ""), find(fresh, ""));
}

static void bad_requests_are_refused(void **state)
{
    struct sandbox *sandbox = *state;
    expect_run(sandbox, 2, "fprepro hunt --profile lane");
    expect_output(sandbox, "lanes");
    expect_run(sandbox, 2, "fprepro hunt --seed -1");
    sandbox_write(sandbox, "fprepro.yaml", "known_bugs:\n  vague: {where: gcc}\n");
    expect_run(sandbox, 2, "fprepro hunt");
    expect_output(sandbox, "fprepro.yaml:2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(fusing_across_statements_is_found_under_contract_on),
        SANDBOX_TEST(reassociation_is_found_where_fusing_is_allowed),
        SANDBOX_TEST(one_conversion_that_rounds_wrongly_is_found_and_can_be_known),
        SANDBOX_TEST(a_crash_of_the_compiler_costs_one_function),
        SANDBOX_TEST(a_function_that_crashes_is_reported_as_that),
        SANDBOX_TEST(an_interrupt_keeps_the_findings),
        SANDBOX_TEST(a_variant_that_links_no_function_is_no_success),
        SANDBOX_TEST(the_result_has_every_field_of_format_1),
        SANDBOX_TEST(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
