/* The same kinds of cause on every compiler, language and target that is installed. */
#include "explain/explaining.h"
#include "explain/samples.h"
#include "support/haystack.h"
#include "support/sshd.h"

/* FPREPRO_TEST_COMPILERS replaces the list: "/opt/bin/icx /opt/bin/gcc-16". */
static struct words installed_compilers(struct sandbox *sandbox)
{
    const char *list = getenv("FPREPRO_TEST_COMPILERS");
    struct words named = {0}, installed = {0};
    struct error error;
    assert_true(words_split(
        &sandbox->arena, &named,
        list ? list : "gcc-11 gcc-12 clang-13 clang-14 clang-16 clang-19 clang-22 icx", &error));
    ARRAY_EACH (name, named)
        if (sandbox_has_program(sandbox, *name))
            words_add(&sandbox->arena, &installed, *name);
    return installed;
}

static json_t *explain_with(struct sandbox *sandbox, const char *path, const char *compiler,
                            const char *flags)
{
    return explain(sandbox, text_format(&sandbox->arena, "%s --cc %s", path, compiler), flags);
}

static void finds_fusing_lines(void **state)
{
    struct sandbox *sandbox = *state;
    need_fma(sandbox);
    sandbox_write(sandbox, "two.c", TWO_FUSING_LINES);
    struct words compilers = installed_compilers(sandbox);
    ARRAY_EACH (compiler, compilers) {
        json_t *found = explain_with(sandbox, "two.c", *compiler, "-O2 -ffp-contract=fast");
        assert_non_null(strstr(field(sandbox, found, "flags"), "-ffp-contract=fast"));
        expect_finding(sandbox, found, "lines", "5");
        expect_finding(sandbox, found, "function", "rest");
        expect_finding(sandbox, found, "cure.flags", "-ffp-contract=off");
    }
}

static void finds_flush_to_zero_alone(void **state)
{
    struct sandbox *sandbox = *state;
    struct words compilers = installed_compilers(sandbox);
    ARRAY_EACH (compiler, compilers) {
        json_t *found = explain_with(sandbox, CASES "link-ftz.c", *compiler, "-O2 -ffast-math");
        expect_finding(sandbox, found, "flags", "flush-to-zero");
        expect_finding(sandbox, found, "cure.gives_strict_result", "true");
    }
}

static void finds_reassociation_in_a_static_function(void **state)
{
    struct sandbox *sandbox = *state;
    struct haystack haystack = haystack_write(sandbox, 2, 4);
    struct words compilers = installed_compilers(sandbox);
    ARRAY_EACH (compiler, compilers) {
        json_t *found = explain_with(sandbox, haystack.suite, *compiler, "-O2 -ffast-math");
        assert_true(text_starts_with(field(sandbox, found, "flags"), "-fassociative-math"));
        expect_finding(sandbox, found, "function", haystack.function);
        assert_string_not_equal(field(sandbox, found, "pass"), "null");
    }
}

static void names_a_cxx_method(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "sum.cpp", CXX_SUM);
    struct words compilers = WORDS("gcc", "clang");
    ARRAY_EACH (compiler, compilers) {
        expect_program_or_skip(sandbox, *compiler);
        json_t *found = explain_with(sandbox, "sum.cpp", *compiler, "-Ofast");
        expect_finding(sandbox, found, "function", "series::Total<float>::add(float)");
        assert_string_not_equal(field(sandbox, found, "cure.source"), "null");
    }
}

static void names_a_fortran_module_procedure(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "main.f90", FORTRAN_MAIN);
    sandbox_write(sandbox, "tiles.f90", FORTRAN_MODULE);
    struct words compilers = WORDS("gfortran", "flang-new-19");
    ARRAY_EACH (compiler, compilers) {
        expect_program_or_skip(sandbox, *compiler);
        json_t *found = explain(
            sandbox, text_format(&sandbox->arena, "main.f90 --with tiles.f90 --fc %s", *compiler),
            "-Ofast");
        expect_finding(sandbox, found, "flags", "-freciprocal-math");
        expect_finding(sandbox, found, "file", "*/tiles.f90");
        expect_finding(sandbox, found, "function", "tile");
    }
}

static void explains_an_exception_under_traps(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "clang-14");
    json_t *found =
        explain(sandbox,
                "\"$SOURCE_DIR\"/kernels/optimiser/guarded-division-vector.c --cc clang-14 --traps",
                "-O2 -ffp-contract=off");
    expect_finding(sandbox, found, "flags", "-fno-trapping-math");
    expect_finding(sandbox, found, "cure.flags", "-ffp-exception-behavior=maytrap");
}

static void sees_type_punning_and_a_read_of_freed_memory(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "gcc-12");
    sandbox_write(sandbox, "pun.c",
                  "#include <stdio.h>\n"
                  "__attribute__((noipa)) float flip(float *f, unsigned *u)\n"
                  "{ *f = 1.5f; *u ^= 0x80000000u; return *f; }\n"
                  "int main(void) { float x; printf(\"%g\\n\", flip(&x, (unsigned *)&x)); }\n");
    json_t *found = explain_with(sandbox, "pun.c", "gcc-12", "-O2");
    expect_finding(sandbox, found, "suspicion", "undefined-behaviour");
    expect_finding(sandbox, found, "cure.flags", "-fno-strict-aliasing");

    sandbox_write(sandbox, "past.c",
                  "#include <stdio.h>\n#include <stdlib.h>\n"
                  "int main(void) { double *p = calloc(8, 8); p[4] = 1.5; free(p);\n"
                  "  printf(\"%g\\n\", p[4]); }\n");
    found = explain_with(sandbox, "past.c", "gcc-12", "-O2");
    expect_finding(sandbox, found, "suspicion", "undefined-behaviour");
    expect_output(sandbox, "heap-use-after-free");
}

static void finds_fusing_lines_on_other_processors(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "two.c", TWO_FUSING_LINES);
    static const char *const targets[][3] = {
        {"aarch64-qemu", "aarch64-linux-gnu-gcc", "5"},
        {"riscv64-qemu", "riscv64-linux-gnu-gcc", "5"},
        {"s390x-qemu", "s390x-linux-gnu-gcc", "5"},
        {"ppc64le-qemu", "powerpc64le-linux-gnu-gcc", "5"},
    };
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (!sandbox_has_program(sandbox, targets[i][1]))
            continue;
        json_t *found = explain(
            sandbox, text_format(&sandbox->arena, "two.c --target %s", targets[i][0]), "-O2");
        expect_finding(sandbox, found, "lines", targets[i][2]);
        expect_finding(sandbox, found, "function", "rest");
    }
}

static void explains_a_kernel_on_a_microcontroller(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "arm-none-eabi-gcc");
    expect_program_or_skip(sandbox, "qemu-system-arm");
    sandbox_write(sandbox, "k.c",
                  "#include <fpkernel.h>\nvoid fpk_kernel(struct fpk *k) {\n"
                  "    const float *x = fpk_input_f32(k, 32, -1, 1);\n"
                  "    float *y = fpk_output_f32(k, \"y\", 32);\n"
                  "    y[0] = x[0] * 2 + x[1];\n"
                  "    for (int i = 1; i < 32; i++) y[i] = 0.9f * y[i - 1] + x[i];\n}\n");
    json_t *found = explain(sandbox, "k.c --target cortex-m4-qemu", "-O2");
    expect_finding(sandbox, found, "flags", "-ffp-contract=fast");
    expect_finding(sandbox, found, "lines", "6");
}

static void reproduces_on_a_microcontroller(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "arm-none-eabi-gcc");
    expect_program_or_skip(sandbox, "qemu-system-arm");
    sandbox_write(sandbox, "k.c",
                  "#include <fpkernel.h>\n"
                  "__attribute__((noipa)) float flip(float *f, unsigned *u)\n"
                  "{ *f = 1.5f; *u ^= 0x80000000u; return *f; }\n"
                  "void fpk_kernel(struct fpk *k)\n"
                  "{ float x; *fpk_output_f32(k, \"y\", 1) = flip(&x, (unsigned *)&x); }\n");
    json_t *found = explain(sandbox, "k.c --target cortex-m4-qemu", "-O2");
    expect_finding(sandbox, found, "function", "flip");
    expect_run(sandbox, 0, "'%s/reproduce.sh'", field(sandbox, found, "reproducer"));
}

static void reproduces_over_ssh_with_input_and_data(void **state)
{
    struct sandbox *sandbox = *state;
    struct sshd sshd;
    if (!sshd_start(&sshd))
        skip();
    sandbox_write(sandbox, "in put", "2147483647\n");
    sandbox_write(sandbox, "scale.dat", "1.5\n");
    sandbox_write(
        sandbox, "p.c",
        "#include <stdio.h>\n"
        "int main(void) { int n; double s;\n"
        "  if (scanf(\"%d\", &n) != 1 || fscanf(fopen(\"scale.dat\", \"r\"), \"%lf\", &s) != 1) "
        "return 3;\n"
        "  int m = n + 1; fprintf(fopen(\"out\", \"w\"), \"%g\\n\", m > n ? s : -s); }\n");
    sandbox_write(sandbox, "fprepro.yaml",
                  "suite: s\ntests: [{name: p, program: p.c, reference: none, stdin: in put, data: "
                  "scale.dat, outputs: out}]\n");
    sandbox_run(sandbox, "fprepro explain --cc gcc --flags -O2 -o why.json %s", sshd.options);
    sshd_stop(&sshd);
    expect_status(sandbox, 0);
    expect_output(sandbox, "This script reproduces it");
}

static void names_a_fortran_kernel(void **state)
{
    struct sandbox *sandbox = *state;
    need_fma(sandbox);
    expect_program_or_skip(sandbox, "gfortran");
    json_t *found = explain(sandbox, "\"$SOURCE_DIR\"/kernels/fortran/romberg.f90", "-O2");
    expect_finding(sandbox, found, "flags", "-ffp-contract=fast");
    assert_string_not_equal(field(sandbox, found, "function"), "null");
    expect_finding(sandbox, found, "pass", "widening_mul");
}

static void lets_an_openmp_reduction_permit_the_change(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "sum.c",
                  "#include <fpkernel.h>\nvoid fpk_kernel(struct fpk *k) {\n"
                  "    const float *x = fpk_input_f32(k, 1000, -1, 1);\n"
                  "    float sum = 0;\n"
                  "#pragma omp simd reduction(+ : sum)\n"
                  "    for (int i = 0; i < 1000; i++) sum += x[i];\n"
                  "    *fpk_output_f32(k, \"sum\", 1) = sum;\n}\n");
    json_t *found = explain(sandbox, "sum.c --cflags -fopenmp-simd", "-O3 -ffp-contract=off");
    expect_finding(sandbox, found, "verdict", "permitted");
    expect_finding(sandbox, found, "cure.source", "*sum.c:5");

    found = explain(sandbox, "sum.c", "-O3 -funroll-loops -fopenmp-simd");
    expect_finding(sandbox, found, "verdict", "permitted");
    expect_finding(sandbox, found, "flags", "-fopenmp-simd");
    expect_finding(sandbox, found, "cure.without", "-fopenmp-simd");
}

static void sees_an_uninitialised_variable(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "clang-14");
    sandbox_write(
        sandbox, "unset.c",
        "#include <stdio.h>\nvolatile int no;\n"
        "__attribute__((noinline)) static double f(void) { double x; if (no) x = 2.5; return x; }\n"
        "int main(void) { printf(\"%.3f\\n\", f()); }\n");
    json_t *found = explain_with(sandbox, "unset.c", "clang-14", "-O2");
    expect_finding(sandbox, found, "suspicion", "undefined-behaviour");
    expect_output(sandbox, "uninitialised");
}

static void suspects_a_compiler_that_fuses_behind_its_flags(void **state)
{
    struct sandbox *sandbox = *state;
    need_fma(sandbox);
    sandbox_write(sandbox, "two.c", TWO_FUSING_LINES);
    sandbox_write_script(
        sandbox, "faulty-cc",
        "case \"$*\" in *-O3*) exec gcc \"$@\" -ffp-contract=fast;; esac; exec gcc \"$@\"");
    expect_run(sandbox, 0,
               "fprepro explain two.c --cc ./faulty-cc --variant contract-off -o why.json");
    json_t *found = explanation_of(sandbox, "/contract-off");
    expect_finding(sandbox, found, "verdict", "suspect");
    expect_finding(sandbox, found, "lines", "5");
}

static void excuses_a_folded_call_and_no_bug_beside_one(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "gfortran");
    sandbox_write(sandbox, "cable.f90",
                  "program cable\n  real(8) :: x\n  x = 0.2d0\n  print *, sinh(x)\nend program\n");
    json_t *found = explain(sandbox, "cable.f90", "-O2 -ffp-contract=off");
    expect_finding(sandbox, found, "verdict", "permitted");
    expect_finding(sandbox, found, "flags", "-fbuiltin");

    expect_program_or_skip(sandbox, "clang-14");
    sandbox_write(
        sandbox, "both.c",
        "#include <math.h>\n#include <stdio.h>\nvolatile double zero;\n"
        "__attribute__((noinline)) double clamp(double r) { return r < 0 ? -0.0 : r; }\n"
        "int main(void) { double one = 0; printf(\"%g %g\\n\", 1 / clamp(zero), cos(one)); }\n");
    found = explain_with(sandbox, "both.c", "clang-14", "-O2 -ffp-contract=off");
    expect_finding(sandbox, found, "verdict", "suspect");
}

static void knows_the_x87(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "i686-linux-gnu-gcc");
    json_t *found = explain(sandbox,
                            CASES "x87-excess.c --cc i686-linux-gnu-gcc --ldflags -static "
                                  "--run-under qemu-i386",
                            "-O2 -ffp-contract=off");
    expect_finding(sandbox, found, "verdict", "permitted");
    expect_finding(sandbox, found, "flags", "-fexcess-precision=fast");

    sandbox_write(sandbox, "wide.c",
                  "#include <stdio.h>\nvolatile double x = 6.3, s = 0x1p52;\n"
                  "int main(void) { printf(\"%.17g\\n\", x + s - s); }\n");
    sandbox_write(sandbox, "fprepro.yaml",
                  "suite: s\ntests: [{name: wide, program: wide.c, reference: none}]\n"
                  "targets:\n  x87: {cc: i686-linux-gnu-gcc, ldflags: -static, device: {under: "
                  "qemu-i386}}\n");
    expect_run(sandbox, 0,
               "fprepro explain --target host --target x87 --variant strict -o why.json");
    found = explanation_of(sandbox, "x87/wide/strict");
    expect_finding(sandbox, found, "verdict", "target");
    expect_finding(sandbox, found, "cure.flags", "-msse2 -mfpmath=sse");
}

static void measures_what_a_cure_costs(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "sum.c",
                  "#include <fpkernel.h>\nvoid fpk_kernel(struct fpk *k) {\n"
                  "    const float *x = fpk_input_f32(k, 4096, 0, 1);\n"
                  "    float sum = 0;\n"
                  "    for (int round = 0; round < 2000; round++)\n"
                  "        for (int i = round % 2; i < 4096; i++) sum += x[i];\n"
                  "    *fpk_output_f32(k, \"sum\", 1) = sum;\n}\n");
    json_t *found = explain(sandbox, "sum.c", "-Ofast");
    assert_string_not_equal(field(sandbox, found, "cure.slowdown"), "null");
}

/* gcc 12 loses the pair of casts, but only with `restrict`. */
static void two_pointers_that_only_read_may_overlap(void **state)
{
    struct sandbox *sandbox = *state;
    need_gcc_12(sandbox);
    sandbox_write(sandbox, "p.c",
                  "#include <stdio.h>\n__attribute__((noinline))\n"
                  "void f(double *restrict y, const double *restrict a, const double *restrict b)\n"
                  "{ y[0] = (float)(a[0] + b[0]); y[1] = (float)(a[1] + b[1]); }\n"
                  "double x[2] = {0.1, 0.7}, y[2];\n"
                  "int main(void) { f(y, x, x); printf(\"%.17g %.17g\\n\", y[0], y[1]); }\n");
    json_t *found = explain(sandbox, "p.c --cc gcc-12", "-O3 -ffp-contract=off");
    expect_finding(sandbox, found, "suspicion", "compiler-bug");
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(names_a_cxx_method),
        SANDBOX_TEST(names_a_fortran_module_procedure),
        SANDBOX_TEST(explains_an_exception_under_traps),
        SANDBOX_TEST(sees_type_punning_and_a_read_of_freed_memory),
        SANDBOX_TEST(reproduces_on_a_microcontroller),
        SANDBOX_TEST(reproduces_over_ssh_with_input_and_data),
        SANDBOX_TEST(names_a_fortran_kernel),
        SANDBOX_TEST(lets_an_openmp_reduction_permit_the_change),
        SANDBOX_TEST(sees_an_uninitialised_variable),
        SANDBOX_TEST(suspects_a_compiler_that_fuses_behind_its_flags),
        SANDBOX_TEST(excuses_a_folded_call_and_no_bug_beside_one),
        SANDBOX_TEST(two_pointers_that_only_read_may_overlap),
        SANDBOX_TEST(knows_the_x87),
        SANDBOX_TEST(measures_what_a_cure_costs),
        SANDBOX_TEST(explains_a_kernel_on_a_microcontroller),
        SANDBOX_TEST(finds_fusing_lines_on_other_processors),
        SANDBOX_TEST(finds_fusing_lines),
        SANDBOX_TEST(finds_flush_to_zero_alone),
        SANDBOX_TEST(finds_reassociation_in_a_static_function),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
