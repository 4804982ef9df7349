/* Planted faults that take longer: those that might hide, and those hunted from afar. */
#include "hunt/planted.h"
#include "ssh/namespace.h"
#include "support/sshd.h"

#define TWO_FILES "--variant strict --profile small --functions 400 "

static json_int_t number(json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* This seed's first function takes the greater of a ceiling and of a sum with a magnitude. */
static void one_bug_hides_no_other_in_the_same_function(void **state)
{
    struct sandbox *sandbox = *state;
    plant(sandbox, "sed 's/ceilf(/floorf(/g; s/fabsf(/-&/g' \"$file\" >edited.c; file=edited.c");
    json_t *hunted = hunt(sandbox, 1, "--variant strict --profile tiny --seed 85 --functions 1");
    assert_int_equal(number(find(hunted, "value scalar f32 ceil(x)"), "count"), 1);
    assert_int_equal(number(find(hunted, "value scalar f32 fabs(x)"), "count"), 1);
}

/* A miscompiled probe is itself a sign of a bug, so it must not excuse the variant. */
static void a_variant_whose_probe_dies_is_still_hunted(void **state)
{
    struct sandbox *sandbox = *state;
    plant(sandbox, "case \"$*\" in *-O3*) " LOSE_A_SIGN ";; esac");
    sandbox_write(sandbox, "dies.h",
                  "__attribute__((constructor)) static void die(void) { __builtin_trap(); }\n");
    sandbox_write_script(sandbox, "cc",
                         "case \"$*\" in *-O3*behaviour.c*|*behaviour.c*-O3*)\n"
                         "  set -- \"$@\" -include \"${0%/*}/dies.h\"; touch \"${0%/*}/died\";;\n"
                         "esac\nexec \"${0%/*}/faulty-cc\" \"$@\"");
    expect_run(sandbox, 1,
               "fprepro hunt --cc ./cc --variant contract-off --profile small --functions 8 "
               "--work-dir work; status=$?; test -e died && exit $status; exit 9");
    expect_output(sandbox, "host/contract-off: value scalar f64 neg(sqrt(x))");
}

/* libgcc computes them in the x87, and C leaves their accuracy to the implementation. */
static void complex_products_on_i386_are_no_finding(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "i686-linux-gnu-gcc");
    expect_program_or_skip(sandbox, "qemu-i386");
    expect_run(
        sandbox, 0,
        "fprepro hunt --target i686-qemu --variant strict --profile complex --functions 200");
    expect_output(sandbox, "only where they are exact");
}

static void shards_share_the_functions(void **state)
{
    struct sandbox *sandbox = *state;
    plant(sandbox, LOSE_A_SIGN);
    json_t *whole = hunt(sandbox, 1, TWO_FILES);
    json_t *first = hunt(sandbox, 1, TWO_FILES "--num-shards 2 --run-shard 1");
    sandbox_run(sandbox, "fprepro hunt --cc ./faulty-cc -o second.json " TWO_FILES
                         "--num-shards 2 --run-shard 2");
    json_t *second = sandbox_read_json(sandbox, "second.json");
    assert_int_equal(number(second, "functions"), 100);
    assert_int_equal(number(first, "values") + number(second, "values"), number(whole, "values"));
    assert_string_equal(expect_field(find(first, "value scalar f64 neg(sqrt"), "id"),
                        expect_field(find(whole, "value scalar f64 neg(sqrt"), "id"));
}

static void slurm_merges_the_findings(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "sbatch");
    if (sandbox_run(sandbox, "test -x /usr/sbin/slurmd && unshare --net true") != 0)
        skip_because("this needs slurmd, and the right to make a network namespace");
    plant(sandbox, LOSE_A_SIGN);
    expect_run(sandbox, 1,
               "\"$SOURCE_DIR\"/tests/integration/with_slurm.sh fprepro hunt --slurm 2 "
               "--cc ./faulty-cc --save found -o hunt.json " TWO_FILES);
    json_t *hunted = sandbox_read_json(sandbox, "hunt.json");
    assert_int_equal(number(hunted, "functions"), 400);
    expect_run(sandbox, 0, "test -s '%s'",
               expect_field(find(hunted, "value scalar f64 neg(sqrt"), "file"));
}

static void a_board_is_hunted_through_ssh(void **state)
{
    struct sandbox *sandbox = *state;
    struct sshd board = {0};
    if (!sshd_start(&board))
        skip();
    plant(sandbox, LOSE_A_SIGN);
    sandbox_run(sandbox, "fprepro hunt --cc ./faulty-cc -o hunt.json " TWO_FILES "%s",
                board.options);
    size_t connections = sshd_count_in_log(&board, "Accepted publickey");
    sshd_stop(&board);
    expect_status(sandbox, 1);
    assert_int_equal(connections, 1);
    json_t *finding = find(sandbox_read_json(sandbox, "hunt.json"), "value scalar f64 neg(sqrt");
    assert_true(json_is_true(json_object_get(finding, "confirmed")));
}

int main(int count, char **arguments)
{
    (void)count;
    namespace_enter(arguments[0]);
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(one_bug_hides_no_other_in_the_same_function),
        SANDBOX_TEST(a_variant_whose_probe_dies_is_still_hunted),
        SANDBOX_TEST(complex_products_on_i386_are_no_finding),
        SANDBOX_TEST(shards_share_the_functions),
        SANDBOX_TEST(slurm_merges_the_findings),
        SANDBOX_TEST(a_board_is_hunted_through_ssh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
