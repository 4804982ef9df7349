#include "accuracy/accuracy.h"

#include "accuracy/watch.h"
#include "accuracy/yardstick.h"

#include <math.h>

/* How many times the other's an error must be to count. */
static const double FACTOR = 4;

/* The same for a field that is not the worst, which gets only a remark. */
static const double REMARKABLE_FACTOR = 1000;

/* Errors that leave less than one correct digit, and less than two. */
static const double NO_DIGIT = 0.1, ONE_DIGIT = 0.01;

const char *judgement_name(enum judgement judgement)
{
    static const char *const names[] = {"unknown", "worse", "alike", "better"};
    return names[judgement];
}

static struct accuracy unknown(const char *reason)
{
    return (struct accuracy){JUDGEMENT_UNKNOWN, NAN, NAN, NAN, NAN, reason};
}

/* Half a last digit of the finest field is the most that the outputs can vouch for. A coarser one
 * sets no limit, since it may only repeat an input, such as 0.2. */
static double count_digits(const struct distance *distance)
{
    double error = distance_error(distance), finest = NAN;
    if (error >= NO_DIGIT)
        return 0;
    ARRAY_EACH (field, distance->fields)
        if (field->is_real && field->scale > 0)
            finest = fmin(finest, field->last_digit / 2 / field->scale);
    error = fmax(error, finest);
    return error > 0 ? floor(-10 * log10(error)) / 10 : NAN;
}

/* The worst error, and the worst of those that are more than a last digit. */
struct errors {
    double any, visible;
};

static struct errors find_errors(const struct distance *distance, bool only_reals)
{
    struct errors errors = {0};
    ARRAY_EACH (field, distance->fields) {
        double error = field->is_real || !only_reals ? distance_share(field) : 0;
        errors.any = fmax(errors.any, error);
        if (field->apart > 1.01 * field->last_digit)
            errors.visible = fmax(errors.visible, error);
    }
    return errors;
}

static enum judgement weigh(const struct distance *own, const struct distance *strict,
                            bool only_reals)
{
    struct errors owns = find_errors(own, only_reals), stricts = find_errors(strict, only_reals);
    return owns.visible > FACTOR * stricts.any   ? JUDGEMENT_WORSE
           : stricts.visible > FACTOR * owns.any ? JUDGEMENT_BETTER
                                                 : JUDGEMENT_ALIKE;
}

/* The worst field decides, and may hide that another has lost many digits. */
static const char *find_hidden_loss(struct arena *arena, const struct distance *own,
                                    const struct distance *strict)
{
    ARRAY_EACH (field, own->fields) {
        const struct field_distance *other = distance_find(strict, field->key);
        if (other && field->apart > REMARKABLE_FACTOR * fmax(other->apart, field->last_digit))
            return text_format(arena,
                               "%s is not the worst field, but its error grows from %.2g to %.2g",
                               field->name, distance_share(other), distance_share(field));
    }
    return NULL;
}

static struct accuracy compare(struct arena *arena, const struct yardstick *yardstick,
                               const struct distance *own)
{
    const struct distance *strict = &yardstick->strict;
    struct accuracy accuracy = {
        .judgement = JUDGEMENT_ALIKE,
        .error = distance_error(own),
        .strict_error = distance_error(strict),
        .digits = count_digits(own),
        .strict_digits = count_digits(strict),
    };
    /* Whole numbers may be checksums, whose distance means nothing. */
    if (!distance_has_reals(own) && !distance_has_reals(strict)) {
        accuracy.reason = "its outputs have no floating-point number, and equal the wide build's";
        return accuracy.error > 0 ? unknown("its outputs differ, and have no floating-point number")
                                  : accuracy;
    }
    accuracy.judgement = weigh(own, strict, false);
    if (weigh(own, strict, true) < accuracy.judgement)
        return unknown(text_format(arena,
                                   "%s holds whole numbers, such as a count or a checksum, that "
                                   "outweigh the other fields; leave it out with `ignore`",
                                   distance_worst(strict)->name));

    /* Two values that are both lost may lie at any distance from the truth. */
    double smaller = fmin(accuracy.error, accuracy.strict_error);
    if (smaller >= NO_DIGIT) {
        accuracy.judgement = JUDGEMENT_ALIKE;
        accuracy.reason = text_format(arena, "%s has no correct digits in either build",
                                      distance_worst(strict)->name);
    } else if (smaller >= ONE_DIGIT && accuracy.judgement != JUDGEMENT_ALIKE &&
               fmax(accuracy.error, accuracy.strict_error) >= NO_DIGIT) {
        accuracy.judgement = JUDGEMENT_UNKNOWN;
        accuracy.reason = "one build has no correct digits, and the other's one digit may be luck";
    } else if (accuracy.judgement != JUDGEMENT_WORSE) {
        accuracy.reason = find_hidden_loss(arena, own, strict);
    }
    return accuracy;
}

static bool has_finished(const struct trial *trial)
{
    return trial && trial->observation.ending == ENDING_FINISHED;
}

static const char *find_obstacle(const struct prepared_test *prepared)
{
    if (!has_finished(experiment_baseline(&prepared->experiment)))
        return "strict gives no result; `fprepro run` shows why";
    if (prepared->test->check == CHECK_EXIT_STATUS)
        return "it checks itself by its exit status, so it has no outputs to measure";
    if (prepared->test->kind == TEST_KERNEL && prepared->test->wide.watch.function)
        return "`watch` is for programs, since a kernel's outputs are values already";
    if (prepared->test->nondeterministic)
        return "it is not deterministic, so one run of each build shows nothing";
    return NULL;
}

/* A test, and the experiment whose outputs are measured: its own, or its watched one. */
struct subject {
    const struct prepared_test *prepared;
    const struct experiment *measured;
    struct experiment watched;
    const char *obstacle;
};

static void open_subject(struct testbed *testbed, const struct prepared_test *prepared,
                         struct subject *subject)
{
    *subject =
        (struct subject){prepared, &prepared->experiment, .obstacle = find_obstacle(prepared)};
    if (subject->obstacle || !prepared->test->wide.watch.function)
        return;
    watch_run(testbed, &prepared->experiment, &subject->watched);
    subject->measured = &subject->watched;
    const struct trial *strict = experiment_baseline(&subject->watched);
    subject->obstacle = has_finished(strict) ? NULL : strict->observation.detail;
}

static struct accuracy judge_cell(const struct subject *subject, const struct prepared_cell *cell,
                                  const struct yardstick *yardstick)
{
    const struct experiment *experiment = subject->measured;
    if (!cell->trial)
        return unknown(cell->obstacle.message ?: "it cannot run here");
    if (subject->obstacle)
        return unknown(subject->obstacle);
    if (!has_finished(cell->trial))
        return unknown("it gives no result; `fprepro run` shows why");
    const struct trial *trial =
        &experiment->trials.items[cell->trial - subject->prepared->experiment.trials.items];
    if (!has_finished(trial))
        return unknown(trial->observation.detail);
    if (yardstick->doubt) {
        struct accuracy accuracy = unknown(yardstick->doubt);
        accuracy.digits = accuracy.strict_digits = yardstick->has_no_digits ? 0 : NAN;
        return accuracy;
    }
    if (digest_equal(&trial->observation.digest,
                     &experiment_baseline(experiment)->observation.digest))
        return compare(experiment->arena, yardstick, &yardstick->strict);
    struct distance own = yardstick_measure(yardstick, experiment, trial);
    if (own.mismatch)
        return unknown(text_format(experiment->arena, "it cannot be measured: %s", own.mismatch));
    return compare(experiment->arena, yardstick, &own);
}

void accuracy_judge(struct testbed *testbed, const struct prepared_test *tests, size_t count,
                    struct accuracy **accuracies)
{
    struct arena scratch = {0};
    struct subject *subjects = ARENA_NEW_ARRAY(&scratch, struct subject, count);
    ARRAY(const struct experiment *) experiments = {0};
    for (size_t i = 0; i < count; i++) {
        open_subject(testbed, &tests[i], &subjects[i]);
        if (!subjects[i].obstacle)
            ARRAY_PUSH(&scratch, experiments, subjects[i].measured);
    }
    struct yardstick *yardsticks = ARENA_NEW_ARRAY(&scratch, struct yardstick, experiments.count);
    yardsticks_make(testbed, experiments.items, experiments.count, yardsticks);

    for (size_t i = 0; i < count; i++) {
        const struct prepared_test *prepared = &tests[i];
        const struct yardstick *yardstick = subjects[i].obstacle ? NULL : yardsticks++;
        accuracies[i] =
            ARENA_NEW_ARRAY(prepared->experiment.arena, struct accuracy, prepared->cells.count);
        for (size_t j = 0; j < prepared->cells.count; j++)
            accuracies[i][j] = judge_cell(&subjects[i], &prepared->cells.items[j], yardstick);
        experiment_discard_outputs(&subjects[i].watched);
    }
    arena_free(&scratch);
}
