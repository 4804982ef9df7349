/* The probes under every compiler that is installed, awkward flags, and a microcontroller. */
#include "verdict/probed.h"

static void expect_usual_table(struct sandbox *sandbox, const char *language)
{
    probed_expect_row(sandbox, language, "strict", "no no no - baseline");
    probed_expect_row(sandbox, language, "contract-off", "no no no - effective");
    probed_expect_row(sandbox, language, "lto", "no no no - effective");
    probed_expect_row(sandbox, language, "contract-fast", "yes no no - effective");
    probed_expect_row(sandbox, language, "ofast", "yes yes yes - effective");
}

#define USUAL_VARIANTS "--variant contract-off,lto,contract-fast,ofast"

static void every_c_compiler_gives_the_same_table_and_class(void **state)
{
    struct sandbox *sandbox = *state;
    probed_need_x86_with_fma(sandbox);
    const char *libm = NULL;
    struct words compilers =
        WORDS("gcc", "gcc-11", "clang", "clang-13", "clang-16", "clang-19", "clang-22");
    ARRAY_EACH (compiler, compilers) {
        /* A clang's LTO needs the lld of its own version. */
        const char *lld = text_starts_with(*compiler, "clang")
                              ? text_format(&sandbox->arena, "ld.lld%s", *compiler + 5)
                              : "ld";
        if (!sandbox_has_program(sandbox, *compiler) || !sandbox_has_program(sandbox, lld))
            continue;
        expect_run(sandbox, 0, "fprepro doctor --cc %s --fc absent " USUAL_VARIANTS, *compiler);
        expect_usual_table(sandbox, "C");
        libm = libm ? libm : probed_class(sandbox, "libm");
        assert_string_equal(probed_class(sandbox, "libm"), libm);
    }
}

static void flang_is_probed_without_volatile(void **state)
{
    struct sandbox *sandbox = *state;
    probed_need_x86_with_fma(sandbox);
    expect_program_or_skip(sandbox, "flang-new-19");
    expect_run(sandbox, 0, "fprepro doctor --fc flang-new-19 --variant contract-fast,ofast");
    probed_expect_row(sandbox, "Fortran", "strict", "no no no - baseline");
    probed_expect_row(sandbox, "Fortran", "contract-fast", "yes no no - effective");
    probed_expect_row(sandbox, "Fortran", "ofast", "yes yes");
}

static void flags_that_govern_the_source_change_no_answer(void **state)
{
    static const struct {
        const char *language, *flags;
    } cases[] = {
        {"C", "-std=c89 -pedantic-errors -Wall -Wextra -Wconversion -Wfloat-equal -Werror"},
        {"C", "-static -Dmain=other"},
        {"C++", "-std=c++98 -pedantic-errors -Wold-style-cast -Werror"},
        {"Fortran", "-fdefault-real-8 -fdefault-integer-8 -fimplicit-none"},
        {"Fortran", "-ffixed-form -std=f95 -Wall -Werror -ffpe-trap=invalid,underflow"},
    };
    struct sandbox *sandbox = *state;
    probed_need_x86_with_fma(sandbox);
    expect_program_or_skip(sandbox, "gfortran");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sandbox_run(sandbox, "fprepro doctor --cc gcc --flags '-Ofast %s'", cases[i].flags);
        probed_expect_row(sandbox, cases[i].language, "custom", "yes yes yes - effective");
        sandbox_run(sandbox, "fprepro doctor --cc gcc --flags '-O2 -ffp-contract=off %s'",
                    cases[i].flags);
        probed_expect_row(sandbox, cases[i].language, "custom", "no no no - effective");
    }
}

static void an_fpu_with_only_float_is_seen_to_fuse(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "arm-none-eabi-gcc");
    expect_program_or_skip(sandbox, "qemu-system-arm");
    expect_run(sandbox, 0, "fprepro doctor --target cortex-m4-qemu --variant contract-fast");
    probed_expect_row(sandbox, "C", "contract-fast", "yes no no - effective");
    expect_no_output(sandbox, "fenv");

    expect_run(sandbox, 0, "fprepro doctor --target cortex-m0-qemu --variant contract-fast,ofast");
    probed_expect_row(sandbox, "C", "contract-fast", "no no no - not effective");
    probed_expect_row(sandbox, "C", "ofast", "no yes no - effective");
    expect_output(sandbox, "picolibc");
    probed_class(sandbox, "libm");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(every_c_compiler_gives_the_same_table_and_class),
        SANDBOX_TEST(flang_is_probed_without_volatile),
        SANDBOX_TEST(flags_that_govern_the_source_change_no_answer),
        SANDBOX_TEST(an_fpu_with_only_float_is_seen_to_fuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
