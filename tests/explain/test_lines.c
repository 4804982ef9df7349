/* The line of each kind of cause, and the cure that changes only lines. */
#include "explain/explaining.h"

/* Lines 5 and 6 are vectorised, and only the sum of line 6 rounds. */
static const char TWO_LOOPS[] =
    "#include <stdio.h>\n"
    "float whole[999], part[999];\n"
    "__attribute__((noinline)) float sums(float *exact) {\n"
    "    float a = 0, b = 0;\n"
    "    for (int i = 0; i < 999; i++) a += whole[i];\n"
    "    for (int i = 0; i < 999; i++) b += part[i];\n"
    "    *exact = a;\n"
    "    return b;\n"
    "}\n"
    "int main(void) {\n"
    "    for (volatile int i = 0; i < 999; i++) whole[i] = i, part[i] = 0.1f;\n"
    "    float a, b = sums(&a);\n"
    "    printf(\"%.9g %.9g\\n\", a, b);\n"
    "}\n";

/* gcc fuses the intrinsics of lines 6 and 7, whose code is in its own header. */
static const char INTRINSICS[] = "#include <emmintrin.h>\n"
                                 "#include <stdio.h>\n"
                                 "volatile double seven = 7, ten = 10, part = 0.7;\n"
                                 "int main(void) {\n"
                                 "    __m128d a = _mm_set1_pd(ten), b = _mm_set1_pd(part);\n"
                                 "    __m128d product = _mm_mul_pd(a, b);\n"
                                 "    __m128d rest = _mm_sub_pd(_mm_set1_pd(seven), product);\n"
                                 "    printf(\"%.17g\\n\", rest[0]);\n"
                                 "}\n";

/* Only the division of line 5 is inexact. */
static const char TWO_DIVISIONS[] = "#include <stdio.h>\n"
                                    "volatile double x = 147;\n"
                                    "int main(void) {\n"
                                    "    double half = x / 2;\n"
                                    "    double tile = x / 49;\n"
                                    "    printf(\"%.17g %.17g\\n\", half, tile);\n"
                                    "}\n";

static void finds_the_vectorised_loop_that_matters(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "loops.c", TWO_LOOPS);
    json_t *found = explain(sandbox, "loops.c --cc gcc", "-O3 -ffast-math");
    expect_finding(sandbox, found, "lines", "6");
    assert_non_null(strstr(field(sandbox, found, "remarks"), "vectorised only here"));
}

static void places_a_header_s_code_at_the_user_s_line(void **state)
{
    struct sandbox *sandbox = *state;
    need_fma(sandbox);
    expect_program_or_skip(sandbox, "clang");
    sandbox_write(sandbox, "vector.c", INTRINSICS);
    json_t *found =
        explain(sandbox, "vector.c --cc gcc", "-O2 -std=c11 -funsafe-math-optimizations");
    assert_null(strstr(field(sandbox, found, "remarks"), "'s default")); /* ISO C does not fuse */
    expect_finding(sandbox, found, "file", "*/vector.c");
    expect_finding(sandbox, found, "lines", "7");
    found = explain(sandbox, "vector.c --cc clang", "-O2 -ffp-contract=fast");
    expect_finding(sandbox, found, "file", "*/vector.c");
    expect_finding(sandbox, found, "lines", "6 7");
}

static void offers_a_change_that_works_when_pasted(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "tile.c", TWO_DIVISIONS);
    json_t *found = explain(sandbox, "tile.c --cc gcc", "-O2 -freciprocal-math");
    expect_finding(sandbox, found, "lines", "5");

    json_t *changes =
        json_object_get(json_object_get(json_object_get(found, "cure"), "lines"), "changes");
    assert_int_equal(json_array_size(changes), 1);
    const char *before = field(sandbox, json_array_get(changes, 0), "before");
    const char *at = strstr(TWO_DIVISIONS, before);
    assert_non_null(at);
    sandbox_write(
        sandbox, "tile.c",
        text_format(&sandbox->arena, "%s\n%.*s%s%s", field(sandbox, found, "cure.lines.definition"),
                    (int)(at - TWO_DIVISIONS), TWO_DIVISIONS,
                    field(sandbox, json_array_get(changes, 0), "after"), at + strlen(before)));
    expect_finding(sandbox, explain(sandbox, "tile.c --cc gcc", "-O2 -freciprocal-math"), "verdict",
                   "same");
}

/* The head of a `for` is never held, so no build can show that this line is the one. */
static void gives_no_line_that_was_not_confirmed(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "head.c",
                  "#include <stdio.h>\n"
                  "volatile double x = 147;\n"
                  "int main(void) {\n"
                  "    for (double tile = x / 49; tile < 4; tile++)\n"
                  "        printf(\"%.17g\\n\", tile * 2);\n"
                  "}\n");
    json_t *found = explain(sandbox, "head.c --cc gcc", "-O2 -freciprocal-math");
    expect_finding(sandbox, found, "function", "main");
    expect_finding(sandbox, found, "lines", "null");
}

static void names_the_instance_of_a_template_that_matters(void **state)
{
    struct sandbox *sandbox = *state;
    need_fma(sandbox);
    sandbox_write(sandbox, "rest.cpp",
                  "extern \"C\" int printf(const char *, ...);\n"
                  "template <class T> T rest(T a) { return a * 10 - 7; }\n"
                  "volatile float exact = 2;\n"
                  "volatile double inexact = 0.7;\n"
                  "int main() { printf(\"%g %g\\n\", rest(exact), rest(inexact)); }\n");
    json_t *found = explain(sandbox, "rest.cpp --cc gcc", "-O2");
    expect_finding(sandbox, found, "lines", "2");
    expect_finding(sandbox, found, "function", "double rest<double>(double)");
    assert_non_null(strstr(field(sandbox, found, "remarks"), "'s default"));
}

static void blames_no_compiler_for_a_macro_s_fma(void **state)
{
    struct sandbox *sandbox = *state;
    need_fma(sandbox);
    sandbox_write(sandbox, "mad.c",
                  "int printf(const char *, ...);\n"
                  "#ifdef __AVX2__\n#define MAD(a, b, c) __builtin_fma(a, b, c)\n"
                  "#else\n#define MAD(a, b, c) (a * b + c)\n#endif\n"
                  "volatile double part = 0.7;\n"
                  "int main(void) { printf(\"%g\\n\", MAD(part, 10, -7)); }\n");
    json_t *found = explain(sandbox, "mad.c --cc gcc", "-O2 -ffp-contract=off -mfma -mavx2");
    expect_finding(sandbox, found, "flags", "-mavx2");
    assert_null(strstr(field(sandbox, found, "remarks"), "although"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(finds_the_vectorised_loop_that_matters),
        SANDBOX_TEST(places_a_header_s_code_at_the_user_s_line),
        SANDBOX_TEST(offers_a_change_that_works_when_pasted),
        SANDBOX_TEST(gives_no_line_that_was_not_confirmed),
        SANDBOX_TEST(names_the_instance_of_a_template_that_matters),
        SANDBOX_TEST(blames_no_compiler_for_a_macro_s_fma),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
