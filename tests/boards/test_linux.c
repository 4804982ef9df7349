/* A big-endian Linux target, under qemu-user. */
#include "boards/boards.h"

static void need_s390x(struct sandbox *sandbox)
{
    expect_program_or_skip(sandbox, "s390x-linux-gnu-gcc");
    expect_program_or_skip(sandbox, "qemu-s390x");
}

static void the_host_s_references_hold_on_a_big_endian_machine(void **state)
{
    need_s390x(*state);
    boards_prove(*state, "--target s390x-qemu", "!little && " RUNS("lgr %r0, %r0"));
}

static void faults_stay_in_their_cells_under_qemu(void **state)
{
    static const struct plant plants[] = {
        {"drift", "y[7] *= 1 + 1e-8;", "FAIL", "out-of-tolerance", "y[7]"},
        {"input", "((volatile double *)x)[3] = 0;", "FAIL", "input-modified", NULL},
        {"recursion", "descend(\"1\");", "FAIL", "crash", "signal 11"},
    };
    struct sandbox *sandbox = *state;
    need_s390x(sandbox);
    planted_write(sandbox, plants, COUNT_OF(plants), "");
    planted_check(sandbox, planted_run(sandbox, 1, "--target s390x-qemu"), plants,
                  COUNT_OF(plants));
}

static void a_missing_tool_names_its_package(void **state)
{
    struct sandbox *sandbox = *state;
    planted_write_clean(sandbox, 1, "");
    expect_run(sandbox, 2,
               "self=$(command -v fprepro); PATH=/nowhere $self run --target rv32-qemu");
    expect_output(sandbox, "gcc-riscv64-unknown-elf");

    need_s390x(sandbox);
    expect_run(sandbox, 2, "fprepro run --target s390x-qemu --cflags -nostdinc");
    expect_output(sandbox, "libc6-dev-s390x-cross");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(the_host_s_references_hold_on_a_big_endian_machine),
        SANDBOX_TEST(faults_stay_in_their_cells_under_qemu),
        SANDBOX_TEST(a_missing_tool_names_its_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
