/* A Cortex-M0 with 16 KiB of RAM, under qemu, through semihosting. */
#include "boards/boards.h"

/* The built-in target with less flash, behind a script that counts the images of kernels. */
#define SMALL_TARGET                                                                               \
    "targets:\n"                                                                                   \
    "  small:\n"                                                                                   \
    "    like: cortex-m0-qemu\n"                                                                   \
    "    board: {flash: 52K}\n"                                                                    \
    "    device: {command: './flash {exe}'}\n"

static void the_host_s_references_hold_on_a_cortex_m0(void **state)
{
    boards_need_arm(*state);
    boards_prove(*state, "--target cortex-m0-qemu", CORTEX_PART("0xc20"));
}

static void each_fault_is_blamed_and_the_run_goes_on(void **state)
{
    static const struct plant plants[] = {
        {"fault", "puts(\"last words\"); __builtin_trap();", "FAIL", "crash", "last words"},
        {"leaves", "exit(0);", "FAIL", "crash", "exited with status 0"},
        {"hangs", "for (;;) __asm__(\"wfi\");", "TIMEOUT", "timeout", NULL},
        {"input", "((volatile double *)x)[3] = 0;", "FAIL", "input-modified", "input 1"},
        {"overrun", "y[n] = 0;", "FAIL", "crash", "`y`"},
        {"baseline", "((volatile double *)y)[-9] = 0;", "FAIL", "crash", "not its own"},
        {"recursion", "descend(\"1\");", "FAIL", "crash", NULL},
        {"resets", "*(volatile uint32_t *)0xe000ed0c = 0x05fa0004; for (;;);", "FAIL", "crash",
         "reset"},
        {"hungry", "fpk_scratch(k, 20000);", "UNSUPPORTED", NULL, "16384 bytes of RAM"},
    };
    struct sandbox *sandbox = *state;
    boards_need_arm(sandbox);
    planted_write(sandbox, plants, COUNT_OF(plants), "");
    planted_check(sandbox, planted_run(sandbox, 1, "--target cortex-m0-qemu"), plants,
                  COUNT_OF(plants));
}

static void write_bulky(struct sandbox *sandbox, const char *name, int flash, int ram, int scratch)
{
    sandbox_write(sandbox, text_format(&sandbox->arena, "%s.c", name),
                  text_format(&sandbox->arena,
                              "#include <fpkernel.h>\n"
                              "const char table[%d] = {1};\nchar state[%d];\n"
                              "void fpk_kernel(struct fpk *k) {\n"
                              "  const char *volatile keep = table; keep = state;\n"
                              "  fpk_scratch(k, %d);\n"
                              "  *fpk_output_f32(k, \"y\", 1) = 1;\n"
                              "}\n",
                              flash, ram, scratch));
}

/* About 33 KiB of flash and 12 KiB of RAM are free. */
static void tests_are_packed_split_or_refused_by_size(void **state)
{
    struct sandbox *sandbox = *state;
    boards_need_arm(sandbox);
    sandbox_write_script(
        sandbox, "flash",
        "grep -q fpk_cells \"$1\" && echo >>\"${0%/*}/images\"\n"
        "exec qemu-system-arm -M microbit -display none -monitor none -serial none "
        "-chardev stdio,id=c -semihosting-config enable=on,chardev=c -kernel \"$1\"");
    planted_write_clean(sandbox, 4, SMALL_TARGET);
    for (int i = 0; i < 4; i++)
        write_bulky(sandbox, text_format(&sandbox->arena, "clean%d", i), 7000, 4, i + 1);
    json_t *results = planted_run(sandbox, 0, "--target small --variant O1");
    assert_int_equal(expect_count_code(results, "PASS"), 8);
    expect_run(sandbox, 0, "test $(wc -l <images) = 2");

    write_bulky(sandbox, "clean0", 14000, 4, 1);   /* flash for two variants at a time */
    write_bulky(sandbox, "clean1", 4, 3000, 5000); /* RAM likewise */
    write_bulky(sandbox, "clean2", 50000, 4, 1);
    write_bulky(sandbox, "clean3", 4, 4, 16000);
    results = planted_run(sandbox, 0, "--target small");
    assert_int_equal(expect_count_code(results, "PASS"), 6);
    planted_expect(sandbox, results, "clean2/strict", "UNSUPPORTED", NULL, "53248 bytes of flash");
    planted_expect(sandbox, results, "clean3/ofast", "UNSUPPORTED", NULL, "16384 bytes of RAM");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(the_host_s_references_hold_on_a_cortex_m0),
        SANDBOX_TEST(each_fault_is_blamed_and_the_run_goes_on),
        SANDBOX_TEST(tests_are_packed_split_or_refused_by_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
