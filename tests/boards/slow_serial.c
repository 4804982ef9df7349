/* A Cortex-M4 with its own linker script, start-up code and UART, behind a flash command. */
#include "boards/boards.h"

/* qemu takes a second to notice that its pty is open, so most tests give it a FIFO. */
#define QEMU                                                                                       \
    "qemu-system-arm -M mps2-an386 -display none -monitor none -serial stdio -kernel \"$1\""

/* `script` gets the images of kernels, and their number in $run. `usual` gets the probes. */
static void write_flash(struct sandbox *sandbox, const char *usual, const char *script)
{
    sandbox_write_script(sandbox, "flash",
                         text_format(&sandbox->arena,
                                     "usual() { %s; }\n"
                                     "grep -q fpk_cells \"$1\" || { usual \"$1\"; exit; }\n"
                                     "echo >>runs; run=$(wc -l <runs)\n%s",
                                     usual, script));
}

static void set_up_fifo(struct sandbox *sandbox, const char *script)
{
    boards_need_arm(sandbox);
    planted_write_clean(sandbox, 2, SERIAL_TARGET(""));
    write_flash(sandbox, QEMU " >port", script);
    expect_run(sandbox, 0, "mkfifo port");
}

/* The flash command exits at once, and leaves the board running. */
static void garbage_is_ignored_and_a_damaged_record_runs_again(void **state)
{
    struct sandbox *sandbox = *state;
    set_up_fifo(sandbox,
                "head -c 5000 /bin/sh >port\n" QEMU
                " | sed -u \"s/^/$(printf '\\377')/; $((run * run * 6))s/./x/30\" >port &");
    json_t *results = planted_run(sandbox, 0, "--target board --variant ofast");
    assert_int_equal(expect_count_code(results, "PASS"), 4);
    expect_run(sandbox, 0, "test $(wc -l <runs) = 2");
}

static void a_board_learns_to_wait_for_a_late_port(void **state)
{
    struct sandbox *sandbox = *state;
    set_up_fifo(sandbox, QEMU " | { read -r lost; timeout 0.1 cat >/dev/null; cat >port; }");
    json_t *results = planted_run(sandbox, 0, "--target board --variant ofast");
    assert_int_equal(expect_count_code(results, "PASS"), 4);
}

/* Line 7 starts the second test. */
static void a_cut_connection_keeps_the_finished_cells(void **state)
{
    struct sandbox *sandbox = *state;
    set_up_fifo(sandbox, "if [ $run = 1 ]; then " QEMU " | { sed -u 7q >port; kill $$; }; fi\n"
                         "echo no probe found; exit 1");
    json_t *results = planted_run(sandbox, 1, "--target board --variant ofast");
    assert_int_equal(expect_count_code(results, "PASS"), 2);
    planted_expect(sandbox, results, "clean1/strict", "UNRESOLVED", "device-lost",
                   "no probe found");
    expect_verdict(sandbox, results, "clean1/ofast", "UNRESOLVED", "device-lost");
}

/* The flash "succeeds", and the board goes on with the last run's image, which would pass. */
static void a_board_that_was_not_flashed_passes_nothing(void **state)
{
    struct sandbox *sandbox = *state;
    set_up_fifo(sandbox, "if [ $run = 1 ]; then " QEMU " | tee old >port; else cat old >port; fi");
    planted_run(sandbox, 0, "--target board --variant strict");
    expect_run(sandbox, 1,
               "FPREPRO_SERIAL_PATIENCE=1 fprepro run -v --target board --variant strict");
    expect_output(sandbox, "another run's");
    expect_no_output(sandbox, "PASS");
}

/* On qemu's own pty. The board is killed once, in a cell that would take for ever. */
static void a_killed_board_is_flashed_again(void **state)
{
    struct sandbox *sandbox = *state;
    const struct plant plants[] = {
        {"first", "", "PASS", NULL, NULL},
        {"slow", "while (*(volatile char *)0x20100000) __asm__(\"wfi\");", "PASS", NULL, NULL}};
    boards_need_arm(sandbox);
    planted_write(sandbox, plants, COUNT_OF(plants), SERIAL_TARGET("-DWAIT_FOR_HOST"));
    write_flash(sandbox, "mps2/flash-pty.sh \"$1\"",
                "[ $run = 1 ] || exec mps2/flash-pty.sh \"$1\"\n"
                "mps2/flash-pty.sh \"$1\" -device loader,addr=0x20100000,data=1,data-len=1 &\n"
                "sleep 3; kill -9 \"$(cat qemu.pid)\"; wait");
    json_t *results = planted_run(sandbox, 0, "--target board --variant ofast");
    assert_int_equal(expect_count_code(results, "PASS"), 4);
    expect_run(sandbox, 0, "test $(wc -l <runs) = 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(garbage_is_ignored_and_a_damaged_record_runs_again),
        SANDBOX_TEST(a_board_learns_to_wait_for_a_late_port),
        SANDBOX_TEST(a_cut_connection_keeps_the_finished_cells),
        SANDBOX_TEST(a_board_that_was_not_flashed_passes_nothing),
        SANDBOX_TEST(a_killed_board_is_flashed_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
