#include "accuracy/judging.h"
#include "record/project.h"

static void tells_worse_from_better(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "careful.c", CAREFUL_PROGRAM);
    write_main(sandbox, "plain.c",
               "static float x[4000000]; float sum = 0;\n"
               "for (int i = 0; i < 4000000; i++) x[i] = 0.1f * one;\n"
               "for (int i = 0; i < 4000000; i++) sum += x[i];\n"
               "printf(\"%.9g\\n\", sum);");
    run_accuracy(sandbox, "careful.c plain.c --flags -Ofast");
    expect_output(sandbox, "contract-off's");
    json_t *worse = expect_judgement(sandbox, "careful/custom", "worse");
    assert_true(figure(worse, "error") > 1e-5 && figure(worse, "strict_error") < 1e-7);
    assert_true(figure(worse, "digits") < 5 && json_is_null(json_object_get(worse, "reason")));
    assert_int_equal(json_object_size(worse), 6);
    expect_judgement(sandbox, "plain/custom", "better");
    assert_null(strstr(sandbox_read(sandbox, "accuracy.json"), "contract-off"));
}

static void judges_no_finer_than_the_last_digit(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "careful.c", CAREFUL_PROGRAM);
    expect_run(sandbox, 0, "sed -i s/%%.9g/%%.1e/ careful.c");
    write_main(sandbox, "echo.c", "printf(\"step 0.2\\nthird %.17g\\n\", one / 3.0);");
    run_accuracy(sandbox, "careful.c echo.c --variant ofast,pragma-off --cc gcc");
    assert_true(figure(expect_judgement(sandbox, "careful/ofast", "alike"), "digits") < 2);
    assert_true(figure(expect_judgement(sandbox, "echo/ofast", "alike"), "digits") > 15);
    expect_output(sandbox, "careful, echo: ");
}

/* Each value would move by a float's last digit if it were read or folded in the wide type. */
static void keeps_inputs_and_constants(void **state)
{
    struct sandbox *sandbox = *state;
    write_main(
        sandbox, "same.c",
        "float a, y1, z; y1 = 0.3f; double b, (*f)(double) = fabs; char text[80], word[9]; int n;\n"
        "sscanf(\"0.1 ab 7 0.7 9\", \"%f %8[a-z] %*d %lf %d\", &a, word, &b, &n);\n"
        "snprintf(text, sizeof text, \"%*.*lf %s %ld%%\", 30, 25, b, word, 5L * n);\n"
        "printf(\"%.25f %s %.25f %.25f\\n\", a, text, f(y1), atof(\"0.9\"));\n"
        "printf(\"%.25f %.25f %g\\n\", strtof(\"0.2\", 0), drand48(), INFINITY);");
    run_accuracy(sandbox, "same.c --variant strict");
    assert_true(figure(expect_judgement(sandbox, "/strict", "alike"), "strict_error") == 0);
}

static void widens_cxx_and_fortran(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "g++");
    expect_program_or_skip(sandbox, "gfortran");
    sandbox_write(sandbox, "stream.cpp",
                  "#include <complex>\n#include <iostream>\n"
                  "template <class REAL> " COMPENSATED "int main(int count, char **) {\n"
                  "    if (count) std::cout.precision(17);\n"
                  "    std::cout << sqrt(total(300000L * count, double(0.1))) << '\\n';\n}\n");
    sandbox_write(sandbox, "sum.f90",
                  "real :: s = 0, lost = 0, term, next\n"
                  "do i = 0, 300000 + command_argument_count()\n"
                  "  term = 0.1 - lost; next = s + term\n"
                  "  lost = next - s; lost = lost - term; s = next\n"
                  "end do\nprint *, 'total', s\nend\n");
    run_accuracy(sandbox, "stream.cpp sum.f90 --variant ofast");
    assert_true(figure(expect_judgement(sandbox, "stream/ofast", "worse"), "strict_error") < 3e-16);
    assert_true(figure(expect_judgement(sandbox, "sum/ofast", "worse"), "strict_error") < 2e-7);
}

static void widens_a_recorded_project(void **state)
{
    struct sandbox *sandbox = *state;
    write_make_project(sandbox);
    expect_run(sandbox, 0, "fprepro record -- make");
    run_accuracy(sandbox, "--build fprepro-build.json --executable app --variant as-built");
    expect_judgement(sandbox, "/as-built", "worse");
}

static void makes_the_wide_build_here_for_another_target(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "s390x-linux-gnu-gcc");
    expect_program_or_skip(sandbox, "qemu-s390x");
    sandbox_write(
        sandbox, "clock.c",
        "#include <fpkernel.h>\n#define REAL float\n" COMPENSATED
        "void fpk_kernel(struct fpk *k) {\n"
        "    *fpk_output_f32(k, \"t\", 1) = total(90000, *fpk_input_f32(k, 1, 0.1f, 1));\n"
        "}\n");
    run_accuracy(sandbox, "clock.c --variant ofast --cc 's390x-linux-gnu-gcc -static' "
                          "--run-under qemu-s390x");
    assert_true(figure(expect_judgement(sandbox, "/ofast", "worse"), "strict_error") < 1e-7);
}

static void names_the_line_of_a_hazard(void **state)
{
    static const struct {
        const char *body, *reason;
    } hazards[] = {
        {"union { float f; unsigned u; } x = {1}; printf(\"%g\", x.f);", "union"},
        {"float x = 1; int i = *(int *)&x; printf(\"%g\", x + i);", "bits"},
        {"double a, x = 1; long i; memcpy(&i, &x, 8); printf(\"%g\", x);", "bits"},
        {"double v __attribute__((vector_size(16))) = {1, 2}; printf(\"%g\", v[1]);", "vector"},
        {"double x = (one * 2.7 + 0x1.8p52) - 0x1.8p52; printf(\"%g\", x);", "constant"},
        {"float x = 1; fread(&x, sizeof x, 1, stdin); printf(\"%g\", x);", "binary file"},
        {"printf(\"%g\", sizeof(float) == 4 ? 1.5 : 2.5);", "size"},
        {"long time(long *); srand(time(0)); printf(\"%g\", 0.5);", "seeds"},
        {"printf(\"%g\", significand(3.0 * one));", "calls significand"},
    };
    struct sandbox *sandbox = *state;
    struct arena *arena = &sandbox->arena;
    for (size_t i = 0; i < COUNT_OF(hazards); i++)
        write_main(sandbox, text_format(arena, "h%zu.c", i), hazards[i].body);
    run_accuracy(sandbox, "*.c --filter '/strict$'");
    for (size_t i = 0; i < COUNT_OF(hazards); i++) {
        const char *ending = text_format(arena, "h%zu/strict", i);
        expect_unknown(sandbox, ending, hazards[i].reason);
        expect_unknown(sandbox, ending, text_format(arena, "h%zu.c:6 ", i));
        expect_unknown(sandbox, ending, "`wide`");
    }
}

static void doubts_a_wide_result_that_no_scan_would(void **state)
{
    struct sandbox *sandbox = *state;
    write_main(sandbox, "far.c", "double x = 0.1 * one; printf(\"%.17g\", x + 1e-9 * sizeof x);");
    write_main(sandbox, "lost.c", "double x = 1e60 * one; printf(\"%.17g\", 2.5 + (x + 1 - x));");
    write_main(sandbox, "words.c", "double x = 0.5; printf(\"%g %c\", x, 'a' + (int)sizeof x);");
    write_main(sandbox, "residue.c", "float x = 0.1f * one; printf(\"%g\", (x + 1) - 1 - x);");
    run_accuracy(sandbox, "*.c --variant ofast");
    expect_unknown(sandbox, "far/ofast", "further from strict's");
    expect_unknown(sandbox, "lost/ofast", "rounding mode");
    expect_unknown(sandbox, "words/ofast", "more than numbers differ");
    expect_unknown(sandbox, "residue/ofast", "only rounding errors");
}

/* The first is still right in a wider type, and the second is not. */
static void finds_no_digits_in_chaos(void **state)
{
    struct sandbox *sandbox = *state;
    const char *map = "x = 0.3 * one;\n"
                      "for (int i = 0; i < STEPS; i++) printf(\"%.9g\\n\", x = 3.9 * x * (1 - x));";
    write_main(sandbox, "short.c", text_format(&sandbox->arena, "#define STEPS 60\nfloat %s", map));
    write_main(sandbox, "long.c",
               text_format(&sandbox->arena, "#define STEPS 900\ndouble %s", map));
    run_accuracy(sandbox, "short.c long.c --variant ofast");
    json_t *cells[] = {expect_judgement(sandbox, "short/ofast", "alike"),
                       expect_judgement(sandbox, "long/ofast", "unknown")};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        assert_true(figure(cells[i], "digits") == 0);
        assert_non_null(strstr(expect_field(cells[i], "reason"), "no correct digits in either"));
    }
}

static void takes_the_wide_key(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "p.c", "union tagged { float f; int i; };\n" CAREFUL_PROGRAM);
    sandbox_write(sandbox, "fprepro.yaml",
                  "defaults: {reference: none}\n"
                  "tests:\n"
                  "  - {name: plain, program: p.c}\n"
                  "  - {name: own, program: p.c, wide: {cflags: -DREAL=double}}\n"
                  "  - {name: anyway, program: p.c, wide: {rewrite: true}}\n"
                  "  - {name: idle, program: p.c, wide: {cflags: -DTYPO=double}}\n");
    run_accuracy(sandbox, "--variant ofast");
    expect_unknown(sandbox, "plain/ofast", "union");
    expect_judgement(sandbox, "own/ofast", "worse");
    expect_judgement(sandbox, "anyway/ofast", "worse");
    expect_unknown(sandbox, "idle/ofast", "rounding mode");

    sandbox_write(sandbox, "fprepro.yaml", "tests:\n  - {program: p.c, wide: {cflag: -DX}}\n");
    expect_run(sandbox, 2, "fprepro accuracy");
    expect_output(sandbox, "fprepro.yaml:2");
}

static void a_hazard_counts_only_if_it_is_reached(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "idle.c", BITS_OF CAREFUL_PROGRAM);
    sandbox_write(sandbox, "used.c",
                  "#include <stdio.h>\nint other(float x) { return *(int *)&x; }\n" BITS_OF
                  "int main(void) { printf(\"%g\\n\", 0.5 + !bits(2)); }\n");
    run_accuracy(sandbox, "idle.c used.c --variant ofast");
    expect_judgement(sandbox, "idle/ofast", "worse");
    expect_unknown(sandbox, "used/ofast", "used.c:3 has a union");
}

/* The wide build tells of each of its runs. The input moves only digits that strict drops. */
static void runs_the_wide_build_once_for_each_input(void **state)
{
    struct sandbox *sandbox = *state;
    write_main(sandbox, "p.c",
               "float x; if (sizeof x > 4) fputc('w', fopen(getenv(\"LOG\"), \"a\"));\n"
               "scanf(\"%f\", &x); printf(\"%.9g\\n\", 1.5f + x);");
    expect_run(sandbox, 0,
               "echo 1e-8 >in && echo \"tests: [{program: p.c, stdin: in, env: {LOG: $PWD/log}}]\" "
               ">fprepro.yaml");
    for (int i = 0; i < 2; i++) {
        run_accuracy(sandbox, "--variant strict");
        assert_true(figure(expect_judgement(sandbox, "/strict", "alike"), "error") < 1e-8);
        assert_string_equal(sandbox_read(sandbox, "log"), "www");
    }
    sandbox_write(sandbox, "in", "5e-8\n");
    run_accuracy(sandbox, "--variant strict");
    assert_true(figure(expect_judgement(sandbox, "/strict", "alike"), "error") > 3e-8);
}

/* The count is far off in every narrow build, and the sum only under -Ofast. */
static void one_field_hides_no_other(void **state)
{
    struct sandbox *sandbox = *state;
    const char *source =
        "#include <stdio.h>\n#define REAL float\n" COMPENSATED "int main(int one, char **words) {\n"
        "    volatile float t = 0; int n = 0;\n"
        "    while (t < 100000) t += 0.1f, n++;\n"
        "    printf(\"sum %.9g\\n\", total(300000L * one, 0.1f));\n";
    sandbox_write(sandbox, "whole.c",
                  text_format(&sandbox->arena, "%s printf(\"n %%d\\n\", n); }", source));
    sandbox_write(sandbox, "real.c",
                  text_format(&sandbox->arena, "%s printf(\"n %%f\\n\", n / 7.0); }", source));
    run_accuracy(sandbox, "whole.c real.c --variant ofast");
    expect_unknown(sandbox, "whole/ofast", "whole numbers");
    expect_judgement(sandbox, "real/ofast", "alike");
    expect_output(sandbox, "is not the worst field, but its error grows");
}

static void calibrate_covers_no_worse_variant(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "careful.c", CAREFUL_PROGRAM);
    expect_run(sandbox, 0, "fprepro calibrate careful.c --variant ofast -o fprepro.yaml");
    expect_output(sandbox, "worse than strict");
    expect_run(sandbox, 1, "fprepro run --variant ofast -o results.json");
    expect_verdict(sandbox, sandbox_read_json(sandbox, "results.json"), "careful/ofast", "FAIL",
                   NULL);
}

static void explain_says_it_in_a_line(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "careful.c", CAREFUL_PROGRAM);
    expect_run(sandbox, 0, "fprepro explain careful.c --flags '-O1 -ffast-math'");
    expect_output(sandbox, "It is worse than strict, with ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(tells_worse_from_better),
        SANDBOX_TEST(judges_no_finer_than_the_last_digit),
        SANDBOX_TEST(keeps_inputs_and_constants),
        SANDBOX_TEST(widens_cxx_and_fortran),
        SANDBOX_TEST(widens_a_recorded_project),
        SANDBOX_TEST(makes_the_wide_build_here_for_another_target),
        SANDBOX_TEST(names_the_line_of_a_hazard),
        SANDBOX_TEST(doubts_a_wide_result_that_no_scan_would),
        SANDBOX_TEST(finds_no_digits_in_chaos),
        SANDBOX_TEST(takes_the_wide_key),
        SANDBOX_TEST(a_hazard_counts_only_if_it_is_reached),
        SANDBOX_TEST(runs_the_wide_build_once_for_each_input),
        SANDBOX_TEST(one_field_hides_no_other),
        SANDBOX_TEST(calibrate_covers_no_worse_variant),
        SANDBOX_TEST(explain_says_it_in_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
