#include "hunt/triage.h"

#include "hunt/edit.h"
#include "hunt/reduce.h"
#include "hunt/shape.h"

#include <stdlib.h>

enum {
    MOST_REDUCTIONS = 8, /* for one file, once the hunt has failed anyway */
    FIRST_AUDIT = 8
};

struct cause {
    struct routine routine;
    enum symptom symptom;
    const char *pattern, *id;
    const char *crash_site;
    const struct known_bug *bug;
    uint64_t lookalikes;
    struct words audited; /* the variants and profiles of which a lookalike was reduced */
};

struct suspect {
    const struct failure *failure; /* NULL once it is settled */
    size_t causes_tried;
    bool is_audited; /* it is to be reduced, whatever it looks like */
    bool is_counted; /* it was reduced, and may still hold a second bug */
};

struct inquiry {
    struct triage *triage;
    struct ledger *ledger;
    struct ground *ground;
    const struct hunted_variant *hunted;
    struct arena arena;
    ARRAY(struct suspect) suspects;
};

static const struct term *keep_term(void *context, const struct term *term)
{
    struct term copy = *term;
    for (size_t i = 0; i < COUNT_OF(copy.operands); i++)
        copy.operands[i] = term_rewrite(context, term->operands[i], keep_term, context);
    return term_copy(context, copy);
}

static void remember(struct inquiry *inquiry, const struct failure *reduced, const char *id)
{
    struct arena *arena = inquiry->ledger->arena;
    const char *pattern = shape_pattern(&inquiry->arena, reduced);
    ARRAY_EACH (cause, inquiry->triage->causes)
        if (text_equal((*cause)->pattern, pattern) && (*cause)->id == id)
            return;
    struct cause *cause = ARENA_NEW(arena, struct cause);
    *cause = (struct cause){reduced->routine, reduced->symptom, text_copy(arena, pattern), id,
                            .bug = ground_find_known(inquiry->ground, inquiry->hunted, pattern)};
    cause->crash_site = shape_crash_site(arena, reduced);
    for (int i = 0; i < cause->routine.statement_count; i++)
        statement_rewrite(arena, &cause->routine.statements[i], keep_term, arena);
    cause->audited =
        words_copy(arena, WORDS(inquiry->hunted->variant->name, reduced->routine.profile));
    ARRAY_PUSH(arena, inquiry->triage->causes, cause);
}

/* What a vectoriser gets wrong depends on more than a shape, and a symptom alone proves less still.
 * So the first such lookalike of each variant and profile is reduced, and ever fewer of the rest.
 */
static bool wants_audit(struct inquiry *inquiry, struct cause *cause, const struct failure *failure)
{
    struct arena *arena = inquiry->ledger->arena;
    size_t before = cause->audited.count;
    words_add_new(arena, &cause->audited, inquiry->hunted->variant->name);
    words_add_new(arena, &cause->audited, failure->routine.profile);
    uint64_t count = ++cause->lookalikes;
    return cause->bug &&
           (cause->audited.count > before || (count >= FIRST_AUDIT && !(count & (count - 1))));
}

static void count_for(struct inquiry *inquiry, struct suspect *suspect, const struct cause *cause)
{
    if (!suspect->is_counted)
        ledger_count(inquiry->ledger, inquiry->hunted, cause->id);
    suspect->failure = NULL;
}

static bool has_shape(const void *context, const struct term *term)
{
    return shape_matches(context, term);
}

/* Counts the suspect at once where it can. Otherwise cuts the new causes' shapes out of `rest`, and
 * returns the first that it had, if any. */
static const struct cause *compare(struct inquiry *inquiry, struct suspect *suspect,
                                   struct routine *rest)
{
    const struct failure *failure = suspect->failure;
    const char *pattern = shape_pattern(&inquiry->arena, failure);
    const char *site = shape_crash_site(&inquiry->arena, failure);
    const struct cause *first = NULL;
    while (suspect->causes_tried < inquiry->triage->causes.count) {
        struct cause *cause = inquiry->triage->causes.items[suspect->causes_tried++];
        bool is_scalar = shape_is_scalar(&cause->routine);
        bool by_symptom = cause->symptom == SYMPTOM_FUSED || cause->symptom == SYMPTOM_FLUSHED;
        if (!symptom_may_cause(cause->symptom, failure->symptom) ||
            !text_equal(site, cause->crash_site) ||
            (!is_scalar && shape_is_scalar(&failure->routine)) ||
            cause->bug != ground_find_known(inquiry->ground, inquiry->hunted, cause->pattern))
            continue;
        bool is_same = site || text_equal(pattern, cause->pattern);
        if (!is_same && (by_symptom ? cause->symptom != failure->symptom
                                    : !edit_cut(&inquiry->arena, rest, has_shape, &cause->routine)))
            continue;
        if (!is_same && !suspect->is_counted && (by_symptom || !is_scalar) &&
            wants_audit(inquiry, cause, failure)) {
            suspect->is_audited = true;
            return NULL;
        }
        if (is_same || by_symptom) {
            count_for(inquiry, suspect, cause);
            return NULL;
        }
        first = first ? first : cause;
    }
    return first;
}

static void count_lookalikes(struct inquiry *inquiry)
{
    struct arena *arena = &inquiry->arena, scratch = {0};
    size_t most = inquiry->suspects.count, count = 0;
    struct subject *subjects = ARENA_NEW_ARRAY(&scratch, struct subject, most);
    struct routine *rests = ARENA_NEW_ARRAY(&scratch, struct routine, most);
    struct pair {
        struct suspect *suspect;
        const struct cause *cause;
    } *pairs = ARENA_NEW_ARRAY(&scratch, struct pair, most);
    ARRAY_EACH (suspect, inquiry->suspects) {
        if (!suspect->failure || suspect->is_audited)
            continue;
        rests[count] = suspect->failure->routine;
        subjects[count] =
            (struct subject){.routine = &rests[count], .like = &suspect->failure->witness};
        pairs[count] = (struct pair){suspect, compare(inquiry, suspect, &rests[count])};
        count += pairs[count].cause != NULL;
    }

    const struct rules *rules = &inquiry->hunted->rules;
    attempt_prepare(inquiry->ground, &scratch, rules, subjects, count);
    const struct outcome *outcomes =
        attempt_run(inquiry->ground, arena, inquiry->hunted, subjects, count, NULL);
    for (size_t i = 0; i < count; i++) {
        const struct failure *rest = failure_of(arena, rules, &subjects[i], &outcomes[i]);
        if (rest) {
            pairs[i].suspect->failure = rest;
            pairs[i].suspect->is_counted = false;
        } else if (outcomes[i].kind == OUTCOME_RIGHT) {
            count_for(inquiry, pairs[i].suspect, pairs[i].cause);
        }
    }
    ARRAY_EACH (suspect, inquiry->suspects)
        if (suspect->is_counted)
            suspect->failure = NULL;
    arena_free(&scratch);
}

static struct suspect *lightest_suspect(const struct inquiry *inquiry)
{
    struct suspect *lightest = NULL;
    ARRAY_EACH (suspect, inquiry->suspects)
        if (suspect->failure && (!lightest || edit_weight(&suspect->failure->routine) <
                                                  edit_weight(&lightest->failure->routine)))
            lightest = suspect;
    return lightest;
}

static void examine(struct inquiry *inquiry)
{
    for (int reductions = 0;; reductions++) {
        count_lookalikes(inquiry);
        struct suspect *suspect = lightest_suspect(inquiry);
        if (!suspect || ground_stopped(inquiry->ground) ||
            (reductions >= MOST_REDUCTIONS && findings_count_new(inquiry->ledger->findings)))
            return;
        const struct failure *reduced =
            reduce_failure(inquiry->ground, &inquiry->arena, inquiry->hunted, suspect->failure);
        remember(inquiry, reduced,
                 ledger_enter(inquiry->ledger, inquiry->ground, inquiry->hunted, reduced));
        *suspect = (struct suspect){suspect->failure, .is_counted = true};
    }
}

void triage_failures(struct triage *triage, struct ledger *ledger, struct ground *ground,
                     const struct hunted_variant *hunted, const struct failure **failures,
                     size_t count)
{
    struct scheduler *scheduler = ground->builder.workspace->scheduler;
    struct inquiry inquiry = {
        .triage = triage, .ledger = ledger, .ground = ground, .hunted = hunted};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(&inquiry.arena, inquiry.suspects, (struct suspect){.failure = failures[i]});
    gate_enter(scheduler, &triage->gate);
    examine(&inquiry);
    gate_leave(scheduler, &triage->gate);
    ARRAY_EACH (suspect, inquiry.suspects)
        ledger->findings->unexamined += suspect->failure != NULL;
    arena_free(&inquiry.arena);
}
