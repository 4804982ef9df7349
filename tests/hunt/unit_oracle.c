/* The sets of legal values, the generator's promises, and the stored findings of format 1. */
#include "base/hash.h"
#include "hunt/edit.h"
#include "hunt/failure.h"
#include "hunt/findings.h"
#include "hunt/oracle.h"
#include "hunt/print.h"
#include "hunt/profiles.h"
#include "hunt/script.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

struct bench {
    struct arena arena;
    struct formats formats;
    struct rules rules;
};

static int set_up(void **state)
{
    struct arena arena = {0};
    struct bench *bench = ARENA_NEW(&arena, struct bench);
    *bench = (struct bench){arena, formats_make(true, 64, 16), {.formats = &bench->formats}};
    *state = bench;
    return 0;
}

static int tear_down(void **state)
{
    struct arena arena = ((struct bench *)*state)->arena;
    arena_free(&arena);
    mpfr_free_cache();
    return 0;
}

static const struct legal *number(struct bench *bench, double value)
{
    const struct format *format = &bench->formats.of[TYPE_DOUBLE];
    return legal_one(&bench->arena, &bench->rules, format, value_of_double(format, value));
}

static const struct legal *apply(struct bench *bench, enum operation operation, enum type type,
                                 const struct legal *left, const struct legal *right)
{
    const struct legal *operands[3] = {left, right};
    return legal_apply(&bench->arena, &bench->rules, operation, &bench->formats.of[type], operands);
}

static bool has(const struct legal *legal, double value)
{
    return legal_has(legal, value_of_double(legal->format, value));
}

static void only_contraction_allows_a_fused_sum(void **state)
{
    struct bench *bench = *state;
    for (enum promise promise = PROMISE_EXACT; promise <= PROMISE_FUSES_WITHIN; promise++) {
        bench->rules.promise = promise;
        const struct legal *product =
            apply(bench, OP_MUL, TYPE_DOUBLE, number(bench, 10), number(bench, 0.7));
        const struct legal *negated = apply(bench, OP_NEG, TYPE_DOUBLE, product, NULL);
        const struct legal *sum = apply(bench, OP_ADD, TYPE_DOUBLE, number(bench, 7), negated);
        assert_true(has(sum, 0));
        assert_int_equal(has(sum, 0x1p-51), promise == PROMISE_FUSES_WITHIN);
        assert_false(has(apply(bench, OP_ADD, TYPE_DOUBLE, number(bench, 7),
                               legal_rounded(&bench->arena, negated)),
                         0x1p-51));
    }
}

static void what_c_leaves_open_is_never_held_to_one_value(void **state)
{
    struct bench *bench = *state;
    assert_null(apply(bench, OP_CAST, TYPE_I32, number(bench, 0x1p31), NULL));
    assert_null(apply(bench, OP_CAST, TYPE_U8, number(bench, -1), NULL));
    assert_true(has(apply(bench, OP_CAST, TYPE_U8, number(bench, -0.5), NULL), 0));
    assert_null(apply(bench, OP_BITS, TYPE_U64, number(bench, NAN), NULL));
    assert_int_equal(
        apply(bench, OP_FMIN, TYPE_DOUBLE, number(bench, 0), number(bench, -0.0))->count, 2);
    assert_int_equal(
        apply(bench, OP_COPYSIGN, TYPE_DOUBLE, number(bench, 1), number(bench, NAN))->count, 2);

    bench->rules.promise = PROMISE_ANY_ORDER;
    assert_null(number(bench, 0.1));
    assert_null(apply(bench, OP_MUL, TYPE_DOUBLE, number(bench, 0x1p30), number(bench, 0x1p30)));
    assert_null(apply(bench, OP_CAST, TYPE_FLOAT, number(bench, 0x1p30), NULL));
}

static void values_round_to_nearest_even_at_the_limits(void **state)
{
    const struct formats *formats = &((struct bench *)*state)->formats;
    const struct format *half = &formats->of[TYPE_HALF];
    assert_int_equal(value_of_double(half, 65519).low, 0x7bff);
    assert_int_equal(value_of_double(half, 65520).low, 0x7c00);
    assert_int_equal(value_of_double(half, -0x1p-25).low, 0x8000);
    assert_int_equal(value_of_double(half, 0x3p-25).low, 2);
    assert_int_equal(value_of_double(half, 0x1.ffcp-15).low, 0x400);
    struct value extended = value_of_double(&formats->of[TYPE_LONG_DOUBLE], -1.5);
    assert_int_equal(extended.high, 0xbfff);
    assert_int_equal(extended.low, 0xc000000000000000);
}

static void every_digit_survives_the_way_through_mpfr(void **state)
{
    struct formats formats = formats_make(true, 113, 16);
    const struct {
        enum type type;
        struct value value;
    } cases[] = {{TYPE_LONG_DOUBLE, {0xfedcba9876543211, 0xc0008123456789ab}},
                 {TYPE_LONG_DOUBLE, {1, 1}},
                 {TYPE_DOUBLE, {0x800fffffffffffff, 0}},
                 {TYPE_U64, {UINT64_MAX, 0}},
                 {TYPE_I64, {0x8000000000000000, 0}},
                 {TYPE_I8, {0xfd, 0}}};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        WIDE(wide);
        struct value back;
        value_load(wide, &formats.of[cases[i].type], cases[i].value);
        assert_true(value_store(wide, &formats.of[cases[i].type], &back));
        assert_true(value_equal(back, cases[i].value));
    }
}

/* A stricter script would be a false alarm, and another would name samples that cannot be redrawn.
 */
static void a_script_is_kept_only_for_a_promise_that_gives_the_same(void **state)
{
    struct bench *bench = *state;
    size_t kept_scripts = 0;
    for (size_t i = 0; i < 300; i++) {
        struct routine routine = profile_generate(&bench->arena, (struct words){0}, 7, i);
        struct subject kept = {.routine = &routine};
        for (enum promise promise = 0; promise < PROMISE_COUNT; promise++) {
            struct subject fresh = {.routine = &routine};
            bench->rules.promise = promise;
            script_write(&bench->arena, &bench->rules, 1 << 15, &kept);
            script_write(&bench->arena, &bench->rules, 1 << 15, &fresh);
            assert_true(kept.script ? text_equal(kept.script, fresh.script) : !fresh.script);
            kept_scripts += kept.script && kept.promise != promise;
        }
    }
    assert_true(kept_scripts > 100);
}

/* A wrong truth value is always one step off, which is a sign of rounding only in a real. */
static void a_comparison_of_flushed_operands_is_called_flushed(void **state)
{
    struct bench *bench = *state;
    struct arena *arena = &bench->arena;
    struct routine routine = {.statement_count = 1};
    int output = routine_add_variable(&routine, ROLE_OUTPUT, TYPE_I32, 1);
    routine.statements[0] = (struct statement){
        .target = term_load(arena, &routine, output, (struct subscript){0}),
        .value = TERM(arena, OP_GE, TYPE_I32, term_constant(arena, TYPE_FLOAT, 0),
                      term_constant(arena, TYPE_FLOAT, 0x1p-140))};
    struct outcome outcome = {OUTCOME_WRONG, .variable = output, .got = {1, 0}};
    assert_int_equal(
        failure_of(arena, &bench->rules, &(struct subject){.routine = &routine}, &outcome)->symptom,
        SYMPTOM_FLUSHED);
}

static bool has_candidate(struct arena *arena, const struct routine *routine, const char *body)
{
    struct routines candidates = edit_candidates(arena, routine);
    ARRAY_EACH (candidate, candidates)
        if (text_equal(print_body(arena, candidate), body))
            return true;
    return false;
}

static bool reduces_to(struct arena *arena, struct routine routine, const struct term *value,
                       const char *body)
{
    int output = routine_add_variable(&routine, ROLE_OUTPUT, value->type, 1);
    routine.statements[routine.statement_count++] = (struct statement){
        .target = term_load(arena, &routine, output, (struct subscript){0}), .value = value};
    return has_candidate(arena, &routine, body);
}

/* Or a known bug would fail the night in each new spelling. */
static void a_reduction_tries_the_plainest_spelling(void **state)
{
    struct arena *arena = &((struct bench *)*state)->arena;
    struct routine routine = {0};
    enum type type = TYPE_FLOAT;
    const struct term *x =
        term_load(arena, &routine, routine_add_variable(&routine, ROLE_INPUT, type, 1),
                  (struct subscript){0});
    const struct term *root = TERM(arena, OP_SQRT, type, x);
    const struct {
        const struct term *value;
        const char *body;
    } cases[] = {
        {TERM(arena, OP_MUL, type, root, term_constant(arena, type, -1)), "o[0] = -sqrtf(a[0]);"},
        {TERM(arena, OP_SUB, type, term_constant(arena, type, -0.0), root), "o[0] = -sqrtf(a[0]);"},
        {TERM(arena, OP_ADD, type, TERM(arena, OP_NEG, type, x), root),
         "o[0] = sqrtf(a[0]) - a[0];"},
        {TERM(arena, OP_COPYSIGN, type, x, term_constant(arena, type, -2)), "o[0] = -fabsf(a[0]);"},
        {TERM(arena, OP_DIV, type, root, TERM(arena, OP_SQRT, type, x)), "o[0] = a[0] / a[0];"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!reduces_to(arena, routine, cases[i].value, cases[i].body))
            fail_msg("case %zu does not become `%s`", i, cases[i].body);
}

static void a_reduction_tries_a_late_trip_by_itself(void **state)
{
    struct arena *arena = &((struct bench *)*state)->arena;
    struct routine routine = {.statement_count = 2};
    struct subscript every_other = {.stride = {2}};
    int input = routine_add_variable(&routine, ROLE_INPUT, TYPE_FLOAT, 7);
    int output = routine_add_variable(&routine, ROLE_OUTPUT, TYPE_FLOAT, 7);
    routine.statements[0].condition =
        TERM(arena, OP_LT, TYPE_I32, term_copy(arena, (struct term){OP_COUNTER, .type = TYPE_I32}),
             term_constant(arena, TYPE_I32, 4));
    routine.statements[1] =
        (struct statement){1, term_load(arena, &routine, output, every_other),
                           .value = term_load(arena, &routine, input, every_other)};
    assert_true(has_candidate(arena, &routine, "o[6] = a[6];"));
}

/* A change to the generator changes the digest too, and is then to be recorded here. */
static void a_seed_gives_the_same_functions_on_every_host(void **state)
{
    struct bench *bench = *state;
    struct text text = {.arena = &bench->arena};
    size_t checkable = 0, count = 2000;
    for (size_t i = 0; i < count; i++) {
        struct routine routine = profile_generate(&bench->arena, (struct words){0}, 7, i);
        struct sample sample;
        print_routine(&text, &routine, "f", PRINT_PLAIN);
        checkable += oracle_sample(&bench->arena, &bench->rules, &routine, 0, NULL, &sample);
    }
    assert_true(checkable > count * 9 / 10);
    assert_string_equal(hash_bytes(text.bytes, text.length).hex,
                        "77b5e19ae7fa6eec1267b0368db3906b821d6c66aefda7669c81850fdc0c2d31");
}

static void stored_findings_still_open_and_merge(void **state)
{
    struct arena *arena = &((struct bench *)*state)->arena;
    struct findings stored, merged = {0};
    struct error error;
    assert_true(
        findings_read(arena, SOURCE_DIR "/tests/fixtures/format-1/hunt.json", &stored, &error));
    findings_merge(arena, &merged, &stored);
    findings_merge(arena, &merged, &stored);
    assert_true(stored.list.count > 0 && stored.functions > 0);
    assert_int_equal(merged.functions, 2 * stored.functions);
    assert_int_equal(merged.list.count, stored.list.count);
    assert_int_equal(merged.list.items[0].count, 2 * stored.list.items[0].count);
    assert_string_equal(merged.list.items[0].blame, "compiler");
    assert_false(
        findings_read(arena, SOURCE_DIR "/tests/fixtures/format-1/results.json", &stored, &error));
}

#define BENCH_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(only_contraction_allows_a_fused_sum),
        BENCH_TEST(what_c_leaves_open_is_never_held_to_one_value),
        BENCH_TEST(values_round_to_nearest_even_at_the_limits),
        BENCH_TEST(every_digit_survives_the_way_through_mpfr),
        BENCH_TEST(a_script_is_kept_only_for_a_promise_that_gives_the_same),
        BENCH_TEST(a_comparison_of_flushed_operands_is_called_flushed),
        BENCH_TEST(a_reduction_tries_the_plainest_spelling),
        BENCH_TEST(a_reduction_tries_a_late_trip_by_itself),
        BENCH_TEST(a_seed_gives_the_same_functions_on_every_host),
        BENCH_TEST(stored_findings_still_open_and_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
