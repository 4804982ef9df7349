#include "accuracy/judging.h"

/* Rounding up or down moves so long a sum of long doubles by about as much as strict errs. */
static void goes_wider_where_long_double_will_not_do(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "clang");
    write_main(sandbox, "sum.c",
               "unsigned r = 1; double sum = 0;\n"
               "for (int i = 0; i < 1000000; i++) sum += (r = r * 1664525 + 1) / 4294967291.0;\n"
               "printf(\"%.17g\\n\", sum);");
    run_accuracy(sandbox, "sum.c --cc gcc --cc clang --filter '/strict$'");
    assert_true(figure(expect_judgement(sandbox, "gcc/sum/strict", "alike"), "error") < 1e-12);
    run_accuracy(sandbox, "sum.c --cc clang --filter '/strict$'");
    assert_true(figure(expect_judgement(sandbox, "/strict", "alike"), "error") < 1e-12);
}

static void watches_what_a_checksum_hides(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "p.c",
                  "#include <stdio.h>\n#define REAL float\n" COMPENSATED BITS_OF
                  "unsigned mix(const float *a, int n) { return *(unsigned *)a * n; }\n"
                  "void never(float x) {}\n"
                  "int main(int one, char **words) {\n"
                  "    float x[2] = {total(300000L * one, 0.1f), 1};\n"
                  "    printf(\"%u\\n\", one ? HASH : 0);\n}\n");
    sandbox_write(sandbox, "fprepro.yaml",
                  "defaults: {reference: none, variants: exact, cflags: -DHASH=bits(*x)}\n"
                  "tests:\n"
                  "  - {name: one, program: p.c, wide: {watch: {function: bits, value: x}}}\n"
                  "  - {name: array, program: p.c, cflags: ['-UHASH', '-DHASH=mix(x,2)'],\n"
                  "     wide: {watch: {function: mix, value: a, count: n}}}\n"
                  "  - {name: moved, program: p.c, wide: {watch: {function: bits, value: x++}}}\n"
                  "  - {name: typo, program: p.c, wide: {watch: {function: bits, value: y}}}\n"
                  "  - {name: idle, program: p.c, wide: {watch: {function: never, value: x}}}\n"
                  "  - {name: absent, program: p.c, wide: {watch: {function: byts, value: x}}}\n");
    run_accuracy(sandbox, "--variant ofast");
    assert_true(figure(expect_judgement(sandbox, "one/ofast", "worse"), "strict_error") < 1e-7);
    assert_true(figure(expect_judgement(sandbox, "array/ofast", "worse"), "strict_error") < 1e-7);
    expect_unknown(sandbox, "moved/ofast", "another result");
    expect_unknown(sandbox, "typo/ofast", "does not build");
    expect_unknown(sandbox, "idle/ofast", "no value");
    expect_unknown(sandbox, "absent/ofast", "byts");
}

/* Of what the wide result rests on, each part changes in a way that strict's outputs hide. */
static void serves_no_stale_wide_result(void **state)
{
    static const struct {
        const char *keys, *change;
    } parts[] = {
        {"cflags: -include small.h", "echo '#define X @' >small.h"},
        {"data: [in], args: [in]", "echo @ >in"},
        {"args: ['$PWD/in']", "echo @ >in"},
        {"cflags: '-DX=1.0f/large()', ldflags: -L$PWD -llarge",
         "echo 'int large() { return 1 / @; }' >large.c && cc -c large.c && ar r liblarge.a "
         "large.o"},
    };
    struct sandbox *sandbox = *state;
    write_main(sandbox, "p.c",
               "float x; int large(void);\n"
               "#ifdef X\nx = X;\n#else\nfscanf(fopen(words[1], \"r\"), \"%f\", &x);\n#endif\n"
               "printf(\"%.9g\\n\", 1.5f + x);");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (int is_changed = 0; is_changed < 2; is_changed++) {
            const char *change = parts[i].change, *value = strchr(change, '@');
            expect_run(sandbox, 0, "%.*s%s%s && echo \"tests: [{program: p.c, %s}]\" >fprepro.yaml",
                       (int)(value - change), change, is_changed ? "5e-8f" : "1e-8f", value + 1,
                       parts[i].keys);
            run_accuracy(sandbox, "--variant strict");
            double error = figure(expect_judgement(sandbox, "/strict", "alike"), "error");
            if ((error > 2e-8) != is_changed)
                fail_msg("with %s, the error is %g", parts[i].keys, error);
        }
}

/* Widened, each would have other inputs than strict, and that error would hide the variant's. */
static void keeps_random_numbers_and_single_literals(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "g++");
    expect_program_or_skip(sandbox, "gfortran");
    sandbox_write(sandbox, "drawn.cpp",
                  "#include <cstdio>\n#include <random>\nfloat x[1000000];\n"
                  "int main() {\n"
                  "    std::mt19937 engine; std::uniform_real_distribution<float> draw;\n"
                  "    float sum = 0;\n"
                  "    for (float &value : x) value = draw(engine);\n"
                  "    for (float value : x) sum += value;\n"
                  "    std::printf(\"%.9g\\n\", sum);\n}\n");
    sandbox_write(
        sandbox, "literal.f90",
        "double precision :: s = 0, lost = 0, term, next, step\nstep = 0.1; step = step / 3\n"
        "do i = 0, 300000 + command_argument_count()\n"
        "  term = step - lost; next = s + term\n"
        "  lost = next - s; lost = lost - term; s = next\n"
        "end do\nprint *, s\nend\n");
    run_accuracy(sandbox, "drawn.cpp literal.f90 --variant ofast");
    assert_true(figure(expect_judgement(sandbox, "drawn/strict", "alike"), "error") < 2e-5);
    assert_true(figure(expect_judgement(sandbox, "literal/ofast", "worse"), "strict_error") <
                3e-16);
}

static void refuses_draws_and_casts_that_depend_on_the_type(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "g++");
    sandbox_write(
        sandbox, "drawn.cpp",
        "#include <cstdio>\n#include <random>\ntypedef float real;\nstd::mt19937 engine;\n"
        "int main() { std::printf(\"%g\", std::normal_distribution<real>()(engine)); }\n");
    sandbox_write(sandbox, "cast.cpp",
                  "#include <cstdio>\nfloat x = 2;\n"
                  "int main() { std::printf(\"%g\", 0.5 + !reinterpret_cast<int &>(x)); }\n");
    run_accuracy(sandbox, "drawn.cpp cast.cpp --variant strict");
    expect_unknown(sandbox, "drawn/strict", "drawn.cpp:5 draws");
    expect_unknown(sandbox, "cast/strict", "cast.cpp:3 reads the bits");
}

static void reads_a_binary_output_in_the_type_that_it_has(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "p.c",
                  "#include <stdio.h>\n" COMPENSATED "int main(int one, char **words) {\n"
                  "    REAL x[2] = {total(300000L * one, 0.1f), 1};\n"
                  "    fwrite(x, sizeof x, 1, fopen(\"x\", \"wb\"));\n}\n");
    sandbox_write(sandbox, "fprepro.yaml",
                  "defaults: {cflags: -DREAL=float, outputs: [{file: x, as: f32}]}\n"
                  "tests:\n"
                  "  - {name: rewritten, program: p.c}\n"
                  "  - {name: own, program: p.c, wide: {cflags: -UREAL -DREAL=double}}\n");
    run_accuracy(sandbox, "--variant ofast");
    assert_true(figure(expect_judgement(sandbox, "rewritten/ofast", "worse"), "strict_error") <
                1e-7);
    assert_true(figure(expect_judgement(sandbox, "own/ofast", "worse"), "strict_error") < 1e-7);
}

/* An innocent file is not compiled for it, but a wide result that is at hand is used. */
static void explain_uses_a_cached_wide_result(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "careful.c", CAREFUL_PROGRAM);
    const char *both = "careful.c --with other.c --flags '-O1 -ffast-math'";
    sandbox_write(sandbox, "other.c", "int other;\n");
    expect_run(sandbox, 0, "fprepro explain %s", both);
    assert_null(strstr(sandbox->output, "It is worse"));
    expect_run(sandbox, 0, "fprepro accuracy %s >table && fprepro explain %s", both, both);
    expect_output(sandbox, "It is worse than strict, with ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(goes_wider_where_long_double_will_not_do),
        SANDBOX_TEST(watches_what_a_checksum_hides),
        SANDBOX_TEST(serves_no_stale_wide_result),
        SANDBOX_TEST(keeps_random_numbers_and_single_literals),
        SANDBOX_TEST(refuses_draws_and_casts_that_depend_on_the_type),
        SANDBOX_TEST(reads_a_binary_output_in_the_type_that_it_has),
        SANDBOX_TEST(explain_uses_a_cached_wide_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
