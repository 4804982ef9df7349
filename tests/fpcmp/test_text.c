/* What counts as a number, and what the result says. */
#include "memory_input.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ABS(text) .bound[FPCMP_ABS] = (text)
#define REL(text) .bound[FPCMP_REL] = (text)
#define ULP(text) .bound[FPCMP_ULP] = (text)
#define NORM(text) .bound[FPCMP_NORM] = (text)

struct text_case {
    const char *actual, *reference;
    struct fpcmp_options options;
};

static const struct text_case matching[] = {
    {"", "", {REL("0")}},
    {"+1.50 .5 5. 1e0", "1.5 0.5 5 1", {REL("0")}},
    {"1.5d3 1.5Q+003 1.5E3", "1500 1500 1500", {REL("0")}},
    {"-0.0", "0e99999999999999999999", {REL("0")}},
    {"0x1.8p1 0X.8P+1 0x10 0xFF", "3 1 16 0xff", {REL("0")}},
    {"0x1.999999999999ap-4",
     "0.1000000000000000055511151231257827021181583404541015625",
     {REL("0")}},
    {"nan -NaN nan(0x7) NaNQ qnan sNaN",
     "1.#QNAN0 -1.#IND00 1.#SNAN nan(ind) 1.#R nan",
     {REL("0")}},
    {"inf +Infinity -INF \xe2\x88\x9e", "1.#INF00e+000 inf -1.#INF inf", {REL("0")}},
    {"1e99999999999999999999", "10e99999999999999999998", {REL("0")}},
    {"1e-100000000000000000000", "0.1e-99999999999999999999", {REL("0")}},
    {"1e-99999999999999999999", "0", {ABS("1e-999")}},
    {"1e999 1e-999", "inf 0", {ULP("0")}},
    {"1.7976931348623158e308", "0x1.fffffffffffffp1023", {ULP("0")}},
    {"2.4703282292062327e-324", "0", {ULP("0")}},
    {"5", "0", {REL("1"), .llvm_zero = true}},
    {"1.0E-017\nend", "0.0     \nend", {ABS("1e-9"), .padded_numbers = true}},
    {"|9.9999  |", "|10.     |", {REL("1e-3"), .padded_numbers = true}},
    {"1.1", "1", {REL("0.1")}},
    {"1e999999", "1", {ABS("1e999999")}},
    {"t=1.0000001s x1.0000001 1000001ns", "t=1s x1.0 1000000ns", {REL("1e-6")}},
    {"N1000000", "N 999999", {REL("1e-5")}},
    {"1,2,3\n0.5,1e-17,7", "1,2,3\n0.5000001,0,7", {REL("1e-6"), ABS("1e-12")}},
    {"1,0.5000001", "1,0.5", {REL("1e-6")}},
    {"1.234,5", "1.235,5", {ABS("0.001")}},
    {"3,1415926", "3,1415927", {REL("1e-6")}},
    {"1.5, 2.5", "1.5,2.5", {REL("0")}},
    {"a\r\nb\r\n",
     "\xef\xbb\xbf"
     "a\nb",
     {REL("0")}},
    {"1\n\n2", "1\t2", {REL("0")}},
    {"x nan", "x \n -nan", {REL("0")}},
    {"5.25-100.00 .1+100", "5.25 -100 1e99", {REL("0"), .fortran = true}},
    {"1 2\n", "12", {.ignore_whitespace = true}},
    {" a b 1 c \n\n", "ab1c", {REL("0"), .ignore_whitespace = true}},
    {"\xef\xbb\xbftime 1\r\n1\ntime 2", "1\ntime 3\n", {REL("0"), .ignore = "^time [0-9]$"}},
    {"\r10%\r20%\nx\n", "x\n", {.ignore = "%$"}},
    {"1e-9 5 1000", "0 5 1000", {NORM("1e-12")}},
    {"1e-9 inf nan -1e3", "0 inf nan -1000", {NORM("1e-12")}},
};

static const struct text_case differing[] = {
    {"", "1", {ABS("9")}},
    {"", "\n", {ABS("9")}},
    {"1\n", "1\n\n", {ABS("9")}},
    {"1 \n", "1\n", {ABS("9")}},
    {"1.5e", "1.5e-03", {ABS("9")}},
    {"1.5e+", "1.5", {ABS("9")}},
    {"a\rb", "a\nb", {ABS("9")}},
    {"1.5 ,2.5", "1.5,2.5", {ABS("9")}},
    {"1.5,,2.5", "1.5,2.5", {ABS("9")}},
    {"1.5,2.5", "1.5 2.5", {ABS("9")}},
    {"2.5\xff\xff\xff\xff\xff\xff\xff\xff 1", "2.6\xff\xff\xff\xff\xff\xff\xff\xff 99", {ABS("9")}},
    {"-. 1", "-.5 1", {ABS("9")}},
    {"1 2", "12", {ABS("99"), .ignore_whitespace = true}},
    {"1 2", "12", {ABS("99"), .padded_numbers = true}},
    {"1 a  b", "1 a b", {ABS("9"), .padded_numbers = true}},
    {"1 \n\nend", "1\nend", {ABS("9"), .padded_numbers = true}},
    {"1.0E-017\nend", "0.0     \nend", {ABS("1e-9")}},
    {"1\n", "1\r\n", {.summarize = false}},
    {"1\n", "1", {.summarize = false}},
    {"5", "0", {REL("1e300")}},
    {"5", "0", {REL("0.999"), .llvm_zero = true}},
    {"1.1000000000000000000000000000000000000001", "1", {REL("0.1")}},
    {"1e999999", "-1", {ABS("1e999999")}},
    {"1e18446744073709551616", "1e18446744073709551615", {REL("0.5")}},
    {"1e-18446744073709551616", "1e-18446744073709551615", {REL("0.5")}},
    {"1e4294967296", "1", {REL("0.5")}},
    {"1e-999", "0", {ABS("1e-1000")}},
    {"1e999", "inf", {REL("1e9")}},
    {"1e999", "1.7976931348623157e308", {ULP("1e30")}},
    {"2.4703282292062328e-324", "0", {ULP("0")}},
    {"1", "1.0000000000000002", {ULP("0.99999999999999999999")}},
    {"nan", "inf", {ULP("1e30")}},
    {"info", "INFO", {REL("0")}},
    {"banan", "baNaN", {REL("0")}},
    {"nan_count nan2", "NaN_count nan2", {REL("0")}},
    {"nan2", "NaN2", {REL("0")}},
    {"inf\xc3\xa9rieur", "Inf\xc3\xa9rieur", {REL("0")}},
    {"1.#INF", "1.#IND", {ABS("9")}},
    {"1.#J", "inf", {ABS("9")}},
    {"time\r1.0\r", "time\r2.0\r", {REL("0"), .ignore = "^time"}},
    {"1e-9 5 999", "0 5 999", {NORM("1e-12")}},
    {"1e-9 1e9", "0 1e9 1", {NORM("1e-12")}},
    {"1e-9 1.00000000000000000001e-9 1000", "0 0 1000", {NORM("1e-12")}},
    {"1 inf", "2 inf", {NORM("0.1")}},
    {"1 id99999999", "2 id99999999", {NORM("1e-3")}},
    {"1,5 0,123456789", "2,5 0,123456789", {NORM("1e-3")}},
};

/* Read as plain numbers, each of these would pass. */
static const struct {
    struct text_case texts;
    enum fpcmp_hint hint;
} hidden[] = {
    {{"3,05", "3,5", {REL("1e-6")}}, FPCMP_HINT_DECIMAL_COMMA},
    {{"-0,5", "0,5", {REL("1e-6")}}, FPCMP_HINT_DECIMAL_COMMA},
    {{"0,9", "0,10", {REL("0.2")}}, FPCMP_HINT_DECIMAL_COMMA},
    {{"1,000e10", "1,000e20", {REL("1e-6")}}, FPCMP_HINT_DECIMAL_COMMA},
    {{"1,5e10", "1,50e9", {REL("1e-6")}}, FPCMP_HINT_DECIMAL_COMMA},
    {{"1,5,2,5,3,05", "1,5,2,5,3,5", {REL("1e-6")}}, FPCMP_HINT_DECIMAL_COMMA},
    {{"1.000,05", "1.000,5", {REL("1e-6")}}, FPCMP_HINT_DECIMAL_COMMA},
    {{"1,000", "1,0", {REL("1e-6")}}, FPCMP_HINT_DECIMAL_COMMA},
    {{"1,000,000.5", "2,000,000.5", {ABS("5")}}, FPCMP_HINT_THOUSANDS},
    {{"1.0+100", "1.0+101", {REL("0.1")}}, FPCMP_HINT_FORTRAN},
    {{"node1000001", "node1000002", {REL("1e-3")}}, FPCMP_HINT_NAME},
    {{"9f0e12c", "9f0e34c", {REL("0")}}, FPCMP_HINT_NAME},
    {{"10.0.0.1", "10.0.0.10", {REL("0")}}, FPCMP_HINT_DOTTED},
    {{"100.000200.000", "100.000300.000", {REL("1e-5")}}, FPCMP_HINT_DOTTED},
    {{"0x3ff0000000000000", "0x3ff0010000000000", {REL("1e-6")}}, FPCMP_HINT_HEX_INTEGER},
};

/* The read size and the summary choose different paths, which must agree. */
static enum fpcmp_hint check(const struct text_case *texts, enum fpcmp_status expected)
{
    struct fpcmp_result result;
    for (int way = 0; way < 4; way++) {
        struct memory actual = memory_of(texts->actual), reference = memory_of(texts->reference);
        struct fpcmp_options options = texts->options;
        options.summarize = way & 1;
        actual.chunk = way & 2 ? 1 : 0;
        if (memory_compare(actual, reference, &options, &result) != expected)
            fail_msg("'%s' against '%s', way %d %s", texts->actual, texts->reference, way,
                     result.message);
    }
    return result.first.hint;
}

static void texts_match(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(matching); i++)
        check(&matching[i], FPCMP_MATCH);
}

static void texts_differ(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(differing); i++)
        check(&differing[i], FPCMP_MISMATCH);
}

static void context_keeps_a_tolerance_from_hiding_a_difference(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(hidden); i++)
        assert_int_equal(check(&hidden[i].texts, FPCMP_MISMATCH), hidden[i].hint);
}

static void bounds_are_checked(void **state)
{
    (void)state;
    static const char *const bad[][2] = {
        {"", "empty"},       {"nan", "NaN"},         {"-1e-999", "negative"},
        {"inf", "infinite"}, {"0,001", "comma"},     {"1e-6x", "not a number"},
        {"1%", "not a"},     {"1e", "not a number"}, {"1e-99999999999", "limit"},
    };
    struct fpcmp_result result;
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_non_null(strstr(fpcmp_check_bound(bad[i][0], NULL), bad[i][1]));
        struct fpcmp_options options = {ULP(bad[i][0])};
        assert_int_equal(memory_compare_text("1", "1", &options, &result), FPCMP_ERROR);
        assert_non_null(strstr(result.message, bad[i][1]));
    }
    double value;
    assert_null(fpcmp_check_bound(" 1.0D-6\r", &value));
    assert_true(value == 1e-6);
    assert_null(fpcmp_check_bound("1e999", &value));
    assert_true(isfinite(value) && value > 1e308);
}

static void a_regex_that_drops_everything_is_refused(void **state)
{
    (void)state;
    static const char *const bad[] = {"", "time|", "x*", "^", "$", "^ *", "("};
    struct fpcmp_result result;
    for (size_t i = 0; i < COUNT(bad); i++) {
        struct fpcmp_options options = {.ignore = bad[i]};
        assert_int_equal(memory_compare_text("1", "2", &options, &result), FPCMP_ERROR);
        assert_non_null(strstr(result.message, "regex"));
    }
    struct fpcmp_options blank_lines = {.ignore = "^ *$"};
    assert_int_equal(memory_compare_text("\n1\n \n", "1\n", &blank_lines, &result), FPCMP_MATCH);
}

static void the_summary_says_how_much_and_where(void **state)
{
    (void)state;
    struct fpcmp_options options = {REL("0.01"), .ignore = "^#", .summarize = true};
    struct fpcmp_result result;
    assert_int_equal(memory_compare_text("# note\n1005.0 1.02\n  3.00 nan -0.0 1234567890\n",
                                         "1000.00 1.0\n2.00 nan 0.0 1234567890\n", &options,
                                         &result),
                     FPCMP_MISMATCH);
    assert_int_equal(result.compared, 6);
    assert_int_equal(result.differing, 4);
    assert_int_equal(result.failing, 2);
    assert_int_equal(result.printed_digits, 6);
    assert_string_equal(result.first.actual.text, "1.02");
    assert_string_equal(result.largest[FPCMP_ABS].actual.text, "1005.0");
    assert_true(fabs(result.largest[FPCMP_NORM].error[FPCMP_NORM] * 1234567890 - 5) < 1e-9);
    assert_true(result.largest[FPCMP_ULP].error[FPCMP_ULP] == 0x1p51);

    char text[256];
    fpcmp_describe(&result.worst, "a", "b", &options, text, sizeof text);
    assert_string_equal(text, "numbers differ at line 3, column 3\n  a:3:3: 3.00\n  b:2:1: 2.00\n"
                              "  abs error 1, rel error 0.5 (bound 0.01)\n");
    fpcmp_describe(&result.worst, "a", "b", &options, text, 8);
    assert_string_equal(text, "numbers");
}

static void norm_reports_the_failures_that_the_final_scale_leaves(void **state)
{
    (void)state;
    struct fpcmp_options options = {NORM("0.001"), .summarize = true};
    struct fpcmp_result result;
    assert_int_equal(memory_compare_text("1.5 4 3 1000", "1 1 1 1000", &options, &result),
                     FPCMP_MISMATCH);
    assert_int_equal(result.failing, 2);
    assert_string_equal(result.worst.actual.text, "4");
    assert_true(fabs(result.worst.error[FPCMP_NORM] - 0.003) < 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_match),
        cmocka_unit_test(texts_differ),
        cmocka_unit_test(context_keeps_a_tolerance_from_hiding_a_difference),
        cmocka_unit_test(bounds_are_checked),
        cmocka_unit_test(a_regex_that_drops_everything_is_refused),
        cmocka_unit_test(the_summary_says_how_much_and_where),
        cmocka_unit_test(norm_reports_the_failures_that_the_final_scale_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
