#include "hunt/failure.h"

static bool would_give(struct rules rules, const struct failure *failure)
{
    const struct outcome *outcome = &failure->outcome;
    struct arena scratch = {0};
    struct sample sample;
    bool gives =
        oracle_sample(&scratch, &rules, &failure->routine, 0, &failure->witness, &sample) &&
        legal_has(sample.after[outcome->variable][outcome->cell], outcome->got);
    arena_free(&scratch);
    return gives;
}

/* Losing a tiny operand and rounding twice give the same value, so that is no sign of flushing. */
static bool is_one_step_off(const struct legal *right, struct value got)
{
    return right->format->exponent_bits && !value_is_zero(right->format, got) &&
           (legal_has(right, (struct value){got.low + 1, got.high}) ||
            legal_has(right, (struct value){got.low - 1, got.high}));
}

static enum symptom find_symptom(const struct rules *rules, const struct failure *failure)
{
    const struct outcome *outcome = &failure->outcome;
    if (outcome->kind != OUTCOME_WRONG)
        return outcome->kind == OUTCOME_CRASHED ? SYMPTOM_CRASH : SYMPTOM_COMPILER_CRASH;
    if (rules->promise < PROMISE_FUSES_ACROSS &&
        would_give((struct rules){rules->formats, PROMISE_FUSES_ACROSS, .signs_fused_zero = true},
                   failure))
        return SYMPTOM_FUSED;
    const struct legal *right = failure->witness.after[outcome->variable][outcome->cell];
    if (!is_one_step_off(right, outcome->got) &&
        would_give((struct rules){rules->formats, rules->promise, .flushes = true}, failure))
        return SYMPTOM_FLUSHED;
    return right->format->exponent_bits && value_is_zero(right->format, outcome->got) &&
                   legal_has(right, value_negate(right->format, outcome->got))
               ? SYMPTOM_ZERO_SIGN
               : SYMPTOM_VALUE;
}

const struct failure *failure_of(struct arena *arena, const struct rules *rules,
                                 const struct subject *subject, const struct outcome *outcome)
{
    if (outcome->kind <= OUTCOME_RIGHT)
        return NULL;
    struct failure *failure = ARENA_NEW(arena, struct failure);
    *failure = (struct failure){.routine = *subject->routine, .outcome = *outcome};
    if (!oracle_sample(arena, rules, subject->routine, outcome->sample, subject->like,
                       &failure->witness)) {
        /* The driver named a sample that it was never given. */
        failure->outcome = (struct outcome){OUTCOME_CRASHED, subject->first_sample,
                                            .message = "it overwrote the memory of its caller"};
        oracle_sample(arena, rules, subject->routine, subject->first_sample, subject->like,
                      &failure->witness);
    }
    failure->symptom = find_symptom(rules, failure);
    return failure;
}

bool symptom_may_cause(enum symptom inner, enum symptom outer)
{
    return inner == outer || (inner < SYMPTOM_CRASH && outer <= SYMPTOM_ZERO_SIGN) ||
           (inner == SYMPTOM_ZERO_SIGN && outer < SYMPTOM_CRASH);
}

const char *symptom_name(enum symptom symptom)
{
    static const char *const names[] = {"value",   "zero-sign", "fused",
                                        "flushed", "crash",     "compiler-crash"};
    return names[symptom];
}
