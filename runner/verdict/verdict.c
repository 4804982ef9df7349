/* docs/verdicts.md has these rules as tables. A cell passes only where a rule says so. */
#include "verdict/verdict.h"

#include "suite/pattern.h"
#include "testbed/probe.h"
#include "toolchain/tool.h"
#include "verdict/stored.h"
#include "verdict/warnings.h"

#include <string.h>

#define MISSING_SOURCE                                                                             \
    "If another file defines it, add that to the test's sources, or give it with --with: each "    \
    "file on the command line is a test of its own. A library goes in --ldflags."

static const struct {
    enum code code;
    enum reason reason;
    const char *words;
} endings[] = {
    [ENDING_NOT_RUN] = {CODE_SKIPPED, REASON_NOT_RUN, "did not run, because the run was stopped"},
    [ENDING_FINISHED] = {CODE_UNRESOLVED, REASON_NONE, "finished"},
    [ENDING_BUILD_FAILED] = {CODE_FAIL, REASON_BUILD_FAILED, "did not build"},
    [ENDING_CRASH] = {CODE_FAIL, REASON_CRASH, "did not run to its end"},
    [ENDING_TRAP] = {CODE_FAIL, REASON_TRAP, "died of a floating-point trap"},
    [ENDING_EXIT_STATUS] = {CODE_FAIL, REASON_EXIT_STATUS, "exited with the wrong status"},
    [ENDING_INPUT_MODIFIED] = {CODE_FAIL, REASON_INPUT_MODIFIED, "wrote to a read-only input"},
    [ENDING_TIMEOUT] = {CODE_TIMEOUT, REASON_TIMEOUT, "ran out of time"},
    [ENDING_NO_OUTPUT] = {CODE_UNRESOLVED, REASON_NO_OUTPUT, "gave no output to judge"},
    [ENDING_DOES_NOT_FIT] = {CODE_UNSUPPORTED, REASON_DOES_NOT_FIT, "does not fit the board"},
    [ENDING_NEEDS_SYSTEM] = {CODE_UNSUPPORTED, REASON_NEEDS_SYSTEM, "needs an operating system"},
    [ENDING_DEVICE_LOST] = {CODE_UNRESOLVED, REASON_DEVICE_LOST, "got no answer from the device"},
    [ENDING_BROKEN_HARNESS] = {CODE_UNRESOLVED, REASON_BROKEN_HARNESS,
                               "ran under a harness that failed its self-check"},
};

static const struct {
    enum code code;
    enum reason reason;
} obstacles[OBSTACLE_KINDS] = {
    [OBSTACLE_REQUIRES] = {CODE_UNSUPPORTED, REASON_REQUIRES},
    [OBSTACLE_UNSUPPORTED] = {CODE_UNSUPPORTED, REASON_UNSUPPORTED},
    [OBSTACLE_NO_COMPILER] = {CODE_UNSUPPORTED, REASON_NO_COMPILER},
    [OBSTACLE_NO_RUNTIME] = {CODE_UNSUPPORTED, REASON_NO_RUNTIME},
    [OBSTACLE_NO_GPU] = {CODE_UNSUPPORTED, REASON_NO_GPU},
    [OBSTACLE_NO_SUCH_FLAG] = {CODE_UNSUPPORTED, REASON_NO_SUCH_FLAG},
    [OBSTACLE_NO_PRAGMA] = {CODE_UNSUPPORTED, REASON_NO_PRAGMA},
    [OBSTACLE_PRAGMA_IGNORED] = {CODE_UNSUPPORTED, REASON_PRAGMA_IGNORED},
    [OBSTACLE_NO_LTO] = {CODE_UNSUPPORTED, REASON_NO_LTO},
    [OBSTACLE_OWN_LIBRARY] = {CODE_UNSUPPORTED, REASON_OWN_LIBRARY},
    [OBSTACLE_LINK_FLAG] = {CODE_UNSUPPORTED, REASON_LINK_FLAG},
    [OBSTACLE_NEEDS_SYSTEM] = {CODE_UNSUPPORTED, REASON_NEEDS_SYSTEM},
    [OBSTACLE_BROKEN_PRAGMA] = {CODE_FAIL, REASON_BROKEN_PROMISE},
    [OBSTACLE_SPOILED_STRICT] = {CODE_UNRESOLVED, REASON_NO_BASELINE},
};

static const char *const ways_out[COUNT_OF(endings)] = {
    [ENDING_EXIT_STATUS] = "If that status is right, give it in the test's `exit`.",
    [ENDING_INPUT_MODIFIED] = "Copy the input to fpk_scratch() or to an output first.",
    [ENDING_TIMEOUT] = "If it is slow and not stuck, raise --timeout or the test's `timeout`.",
    [ENDING_BROKEN_HARNESS] = "Suspect the compiler, which builds the harness, or its flags.",
};

/* What linkers and loaders say, in GNU's words and in lld's. The first that is found counts. */
static const struct {
    const char *sign, *way_out;
} link_troubles[] = {
    {"loading shared librar", "Link it by its path, or add -Wl,-rpath,FOLDER to the link flags."},
    {"undefined reference to", MISSING_SOURCE},
    {"undefined symbol: ", MISSING_SOURCE},
};

bool verdict_needs_same_bits(const struct test *test, const struct variant *variant)
{
    /* A library may be inlined or folded. The format of long double is the same in every build. */
    unsigned loose = test->uses & ~(1U << USE_LONG_DOUBLE);
    return variant->expect == EXPECT_EXACT && !loose && !test->nondeterministic;
}

static const char *find_way_out(const struct observation *seen)
{
    for (size_t i = 0; seen->detail && i < COUNT_OF(link_troubles); i++)
        if (strstr(seen->detail, link_troubles[i].sign))
            return link_troubles[i].way_out;
    return ways_out[seen->ending];
}

/* By what fpkernel.h says, or a linker whose libgcc is older than the compiler. */
static const char *find_missing_type(const struct observation *seen)
{
    static const struct {
        const char *sign, *type;
    } signs[] = {
        {"fpkernel.h finds no _Float16", "_Float16"},
        {"fpkernel.h finds no __bf16", "__bf16"},
        {"fpkernel.h finds no _Float128", "_Float128"},
        {"fpkernel.h finds no known long double", "a long double of a known format"},
        {"__truncsfhf2", "the run-time library's rounding to _Float16"},
        {"__truncsfbf2", "the run-time library's rounding to __bf16"},
    };
    for (size_t i = 0; seen->ending == ENDING_BUILD_FAILED && i < COUNT_OF(signs); i++)
        if (seen->detail && strstr(seen->detail, signs[i].sign))
            return signs[i].type;
    return NULL;
}

static void judge_ending(struct judgement *judgement, const char *who,
                         const struct observation *seen)
{
    const char *type = find_missing_type(seen);
    if (type) {
        judgement_decide(judgement, CODE_UNSUPPORTED, REASON_REQUIRES,
                         "The kernel needs %s, which this toolchain lacks on this target.", type);
        return;
    }
    if (seen->ending == ENDING_BUILD_FAILED && seen->detail &&
        tool_log_shows_timeout(seen->detail)) {
        judgement_decide(judgement, CODE_TIMEOUT, REASON_TIMEOUT,
                         "%s ran out of time in its build:\n%s", who, seen->detail);
        judgement_add_lines(judgement, "If the compiler is slow and not stuck, raise --timeout.");
        return;
    }
    judgement_decide(judgement, endings[seen->ending].code, endings[seen->ending].reason, "%s %s%s",
                     who, endings[seen->ending].words, seen->detail ? ":" : ".");
    judgement_add_lines(judgement, seen->detail);
    bool failed_own_check =
        seen->ending == ENDING_EXIT_STATUS && judgement->evidence->test->check == CHECK_EXIT_STATUS;
    judgement_add_lines(judgement, failed_own_check
                                       ? "The test checks itself, and its check failed."
                                       : find_way_out(seen));
}

static void judge_no_baseline(struct judgement *judgement)
{
    enum ending ending = judgement->baseline->ending;
    if (ending == ENDING_NOT_RUN || ending == ENDING_DEVICE_LOST)
        judge_ending(judgement, judgement->baseline_name, judgement->baseline);
    else if (ending == ENDING_FINISHED)
        judgement_decide(judgement, CODE_UNRESOLVED, REASON_NO_BASELINE,
                         "The output could not be compared with %s's.", judgement->baseline_name);
    else
        judgement_decide(judgement, CODE_UNRESOLVED, REASON_NO_BASELINE,
                         "There is nothing to compare with: %s %s. Mend that cell first.",
                         judgement->baseline_name, endings[ending].words);
}

static void judge_spoiled_strict(struct judgement *judgement)
{
    struct arena *arena = judgement->arena;
    const struct test *test = judgement->evidence->test;
    unsigned mode = judgement->baseline->inherited_mode;
    struct behaviour behaviour = {.mode = mode};
    judgement_decide(judgement, CODE_UNRESOLVED, REASON_NO_BASELINE,
                     "strict is no baseline: its process %s before the test starts.",
                     behaviour_liberties(arena, &behaviour));
    if (test->ldflags.count > 0)
        text_append(&judgement->message, "The likely source is in the test's link flags (%s): %s\n",
                    origin_describe(arena, test->origin), words_command(arena, test->ldflags));
    else
        judgement_add_lines(judgement,
                            "The likely source is a library in --ldflags, the target's `ldflags` "
                            "or LD_PRELOAD, or a static constructor.");
    judgement_add_lines(judgement,
                        "A library that was linked with -Ofast or -ffast-math sets flush-to-zero "
                        "for the whole process. Rebuild it without them.");
}

static void show_differences(struct judgement *judgement)
{
    const struct comparison *comparison = &judgement->seen->comparison;
    if (comparison->made && comparison->differing > 0 && !comparison->errors_unknown)
        text_append(&judgement->message, "%llu of %llu values differ, and %llu fail.\n",
                    (unsigned long long)comparison->differing,
                    (unsigned long long)comparison->compared,
                    (unsigned long long)comparison->failing);
    judgement_add_lines(judgement, comparison->worst);
}

static bool has_tolerance(const struct trial *trial)
{
    ARRAY_EACH (rule, trial->tolerances)
        if (tolerance_is_set(&rule->tolerance) || rule->tolerance.fields.count)
            return true;
    return false;
}

/* Strict may lie within the tolerance of the reference, and a variant within that of strict, and
 * the variant still lie beyond it. */
static void judge_by_stored_output(struct judgement *judgement)
{
    if (judgement->seen->stored_output != STORED_OUTPUT_DIFFERS) {
        judgement->code = CODE_PASS;
        return;
    }
    judgement_decide(judgement, CODE_FAIL, REASON_OUT_OF_TOLERANCE,
                     "The output is close enough to strict's, but too far from %s.",
                     judgement->evidence->test->reference_output);
    stored_show(judgement, judgement->seen);
}

static void judge_by_tolerance(struct judgement *judgement)
{
    const struct comparison *comparison = &judgement->seen->comparison;
    if (judgement->baseline->ending != ENDING_FINISHED || !comparison->made) {
        judge_no_baseline(judgement);
    } else if (comparison->matches && comparison->failing == 0) {
        judge_by_stored_output(judgement);
    } else {
        judgement_decide(judgement, CODE_FAIL, REASON_OUT_OF_TOLERANCE,
                         "The output is too far from %s's.", judgement->baseline_name);
        show_differences(judgement);
        if (!has_tolerance(judgement->evidence->trial))
            judgement_add_lines(judgement,
                                "No tolerance is set, so the values must be equal. Give one with "
                                "--abs, --rel, --ulp or --norm, or in the test's `tolerance`; "
                                "`fprepro calibrate` suggests one.");
    }
}

static bool has_baseline_bits(const struct judgement *judgement)
{
    const struct comparison *comparison = &judgement->seen->comparison;
    /* A digest leaves out the names, types and lengths of a kernel's outputs, and the CRs of a
     * program's untyped ones. */
    bool differs = comparison->made && !comparison->matches;
    return judgement->baseline->ending == ENDING_FINISHED && !differs &&
           same_digest(&judgement->seen->digest, &judgement->baseline->digest);
}

static void judge_exact(struct judgement *judgement)
{
    const struct evidence *evidence = judgement->evidence;
    bool baseline_finished = judgement->baseline->ending == ENDING_FINISHED;
    enum standing own = stored_standing(evidence, judgement->seen);
    enum standing baselines =
        baseline_finished ? stored_standing(evidence, judgement->baseline) : STANDING_MISSING;
    bool needs_bits = verdict_needs_same_bits(evidence->test, evidence->variant);

    if (has_baseline_bits(judgement) && (needs_bits || baselines == STANDING_DIFFERS)) {
        stored_judge(judgement);
    } else if (own == STANDING_MATCHES && baselines != STANDING_MATCHES) {
        judgement->code = CODE_PASS; /* it is strict that is wrong */
    } else if (!needs_bits) {
        judge_by_tolerance(judgement);
    } else if (!baseline_finished && own != STANDING_DIFFERS) {
        judge_no_baseline(judgement);
    } else {
        judgement_decide(judgement, CODE_FAIL, REASON_NOT_EXACT,
                         "%s promises the strict bits, and gives others.", evidence->variant->name);
        show_differences(judgement);
        if (own == STANDING_DIFFERS && baselines != STANDING_MATCHES)
            stored_show(judgement, judgement->seen);
    }
}

static const char *exception_names(struct arena *arena, unsigned raised)
{
    struct words names = {0};
    if (raised & RAISED_INVALID)
        words_add(arena, &names, "invalid");
    if (raised & RAISED_DIVIDE_BY_ZERO)
        words_add(arena, &names, "divide-by-zero");
    if (raised & RAISED_OVERFLOW)
        words_add(arena, &names, "overflow");
    return words_join(arena, names, " and ");
}

static void judge_traps(struct judgement *judgement)
{
    const struct observation *seen = judgement->seen, *baseline = judgement->baseline;
    unsigned raised = seen->raised & RAISED_ANY; /* flags that are kept only in part still count */
    if (!raised)
        return;
    if (baseline->ending != ENDING_FINISHED ||
        baseline->exceptions_known != seen->exceptions_known) {
        if (judgement->code == CODE_PASS)
            judgement_decide(judgement, CODE_UNRESOLVED, REASON_NO_BASELINE,
                             "It raises %s, and it is unknown whether strict does.",
                             exception_names(judgement->arena, raised));
    } else if (raised & ~baseline->raised) {
        judgement_decide(
            judgement, CODE_FAIL, REASON_TRAP,
            "It raises %s, which strict does not, so it would die where traps are enabled.",
            exception_names(judgement->arena, raised & ~baseline->raised));
    }
}

static void show_variation(struct judgement *judgement)
{
    const struct observation *varied =
        judgement->seen->baseline_varies ? judgement->seen : judgement->baseline;
    if (!varied->baseline_varies || judgement->evidence->test->nondeterministic)
        return;
    judgement_add_lines(judgement, "The program is not deterministic: two runs of strict differ.");
    judgement_add_lines(judgement, varied->variation);
    judgement_add_lines(judgement,
                        "If a line holds a time or a pid, leave it out with the test's `ignore`.");
}

/* It has finished with the right status, and needs no baseline to pass. */
static void judge_own_check(struct judgement *judgement)
{
    if (judgement->seen->lacks_output)
        judgement_decide(judgement, CODE_UNRESOLVED, REASON_NO_OUTPUT,
                         "The status is right, but %s", judgement->seen->detail);
    else
        judgement->code = CODE_PASS;
}

/* Only the outputs are held to the other cell. Its traps and its mode say nothing about this one.
 */
static void judge_against(struct judgement *judgement)
{
    const struct observation *own = judgement->baseline;
    const char *own_name = judgement->baseline_name;
    judgement->baseline = &judgement->evidence->against->observation;
    judgement->baseline_name = judgement->evidence->against_name;
    if (endings[judgement->baseline->ending].code == CODE_UNSUPPORTED)
        judge_ending(judgement, judgement->baseline_name, judgement->baseline);
    else
        judge_by_tolerance(judgement);
    judgement->baseline = own;
    judgement->baseline_name = own_name;
}

static void judge_output(struct judgement *judgement)
{
    if (judgement->evidence->test->check == CHECK_EXIT_STATUS)
        judge_own_check(judgement);
    else if (judgement->evidence->against)
        judge_against(judgement);
    else if (judgement->is_baseline)
        stored_judge(judgement);
    else if (judgement->evidence->variant->expect == EXPECT_EXACT)
        judge_exact(judgement);
    else
        judge_by_tolerance(judgement);

    if (judgement->code == CODE_FAIL)
        show_variation(judgement);
    if (judgement->evidence->traps)
        judge_traps(judgement);
}

/* A project may rule out some flags by itself, as many do -ffast-math. */
static bool source_refuses(const struct judgement *judgement)
{
    const struct evidence *evidence = judgement->evidence;
    return evidence->test->recorded && !evidence->variant->keeps_recorded &&
           judgement->seen->ending == ENDING_BUILD_FAILED &&
           judgement->baseline->ending == ENDING_FINISHED && judgement->seen->detail &&
           pattern_matches("(error: |\n[ 0-9|]*)#[ \t]*error", judgement->seen->detail);
}

static void judge_cell(struct judgement *judgement)
{
    enum ending own = judgement->seen->ending, baselines = judgement->baseline->ending;
    bool baseline_settles_all =
        endings[baselines].code == CODE_UNSUPPORTED || baselines == ENDING_BROKEN_HARNESS;
    bool has_started = own != ENDING_NOT_RUN && own != ENDING_BUILD_FAILED;

    if (baseline_settles_all && own != ENDING_BUILD_FAILED)
        judge_ending(judgement, judgement->baseline_name, judgement->baseline);
    else if (has_started && (judgement->baseline->inherited_mode & (MODE_FLUSHES | MODE_ROUNDING)))
        judge_spoiled_strict(judgement);
    else if (source_refuses(judgement))
        judgement_decide(judgement, CODE_UNSUPPORTED, REASON_SOURCE_REFUSES,
                         "The project refuses the flags of %s with #error:\n%s",
                         judgement->evidence->variant->name, judgement->seen->detail);
    else if (own != ENDING_FINISHED)
        judge_ending(judgement, judgement->evidence->variant->name, judgement->seen);
    else
        judge_output(judgement);
}

static void judge_promise(struct judgement *judgement)
{
    const char *broken = judgement->evidence->probes.broken_promise;
    if (!broken)
        return;
    if (judgement->code == CODE_PASS) {
        judgement_decide(judgement, CODE_FAIL, REASON_BROKEN_PROMISE, "%s", broken);
    } else if (code_is_failure(judgement->code)) {
        judgement_add_lines(judgement, "A probe also found a broken promise:");
        judgement_add_lines(judgement, broken);
    }
}

static void copy_comparison(const struct comparison *comparison, enum reason reason,
                            struct metrics *metrics)
{
    /* Another shape, or other text, counts as one value that fails. */
    bool unmeasured = !comparison->matches && !comparison->differing;
    bool only_misses_reference = !comparison->differing && (reason == REASON_HASH_MISMATCH ||
                                                            reason == REASON_OUT_OF_TOLERANCE);
    metrics->was_compared = true;
    metrics->compared = comparison->compared;
    metrics->differing = comparison->differing + unmeasured;
    metrics->failing = comparison->failing + unmeasured;
    metrics->errors_unknown = comparison->errors_unknown || unmeasured || only_misses_reference;
    if (metrics->errors_unknown)
        return;
    memcpy(metrics->max_error, comparison->max_error, sizeof metrics->max_error);
    metrics->bound_share = comparison->bound_share;
}

static void copy_figures(const struct judgement *judgement, struct result *result)
{
    struct arena *arena = judgement->arena;
    const struct test *test = judgement->evidence->test;
    const struct observation *seen = judgement->seen;
    struct metrics *metrics = &result->metrics;
    *metrics = (struct metrics){.compile_time = seen->compile_seconds,
                                .code_size = judgement->evidence->trial->code_size};
    result->code_sha256 = judgement->evidence->trial->code;
    result->elapsed = seen->compile_seconds;
    ARRAY_EACH (seconds, seen->run_seconds) {
        ARRAY_PUSH(arena, metrics->exec_times, *seconds);
        result->elapsed += *seconds;
    }
    if (seen->ending != ENDING_FINISHED || test->check == CHECK_EXIT_STATUS)
        return;

    result->sha256 = seen->digest;
    metrics->printed_digits = seen->printed_digits;
    if (seen->comparison.made)
        copy_comparison(&seen->comparison, judgement->reason, metrics);
}

static void judge_trial(struct judgement *judgement, struct result *result)
{
    struct arena *arena = judgement->arena;
    const struct evidence *evidence = judgement->evidence;
    const struct trial *trial = evidence->trial;
    judgement->seen = &trial->observation;
    judgement->baseline = &evidence->baseline->observation;
    judgement->baseline_name = evidence->baseline->name;
    judgement->is_baseline = trial == evidence->baseline;

    judge_cell(judgement);
    judge_promise(judgement);
    if (code_is_failure(judgement->code) && judgement->seen->kept_folder)
        text_append(&judgement->message, "Its outputs are kept in %s\n",
                    judgement->seen->kept_folder);
    if (judgement->code == CODE_PASS && evidence->probes.failure)
        judgement_decide(
            judgement, CODE_UNRESOLVED, REASON_PROBE_FAILED,
            "The outputs agree, but what these flags really do is unknown, because their probe "
            "failed:\n%s",
            text_trim(arena, evidence->probes.failure));

    result->same_code_as = trial->same_code_as ? text_copy(arena, trial->same_code_as->name) : NULL;
    copy_figures(judgement, result);
    if (judgement->seen->ending == ENDING_FINISHED)
        warnings_add(arena, evidence, &result->warnings);
}

/* An `xfail` covers a FAIL only: a timeout or a lost device says nothing about the known bug. */
static void judge_xfail(struct judgement *judgement, const char *why)
{
    if (judgement->code == CODE_FAIL)
        judgement_decide(judgement, CODE_XFAIL, judgement->reason, "Expected to fail, by %s.", why);
    else if (judgement->code == CODE_PASS)
        judgement_decide(
            judgement, CODE_XPASS, REASON_UNEXPECTED_PASS,
            "It passes, but is expected to fail, by %s.\nIf the bug is gone, remove or narrow "
            "that entry.",
            why);
}

void verdict_judge(struct arena *arena, const struct evidence *evidence, struct result *result)
{
    struct judgement judgement = {.arena = arena, .evidence = evidence, .message.arena = arena};
    enum obstacle_kind obstacle = evidence->obstacle.kind;
    if (obstacle)
        judgement_decide(&judgement, obstacles[obstacle].code, obstacles[obstacle].reason, "%s",
                         text_trim(arena, evidence->obstacle.message));
    else
        judge_trial(&judgement, result);
    if (evidence->xfail)
        judge_xfail(&judgement, evidence->xfail);

    result->code = judgement.code;
    result->reason = judgement.reason;
    result->output = text_string(&judgement.message);
    result->ineffective = evidence->probes.ineffective;
}

bool verdict_is_unsupported(enum obstacle_kind kind)
{
    return obstacles[kind].code == CODE_UNSUPPORTED;
}

void verdict_skip(struct result *result)
{
    result->code = CODE_SKIPPED;
    result->reason = REASON_NOT_RUN;
    result->output = "The run was stopped before this cell.\n";
}

void verdict_lose(struct result *result, const char *message)
{
    result->code = CODE_UNRESOLVED;
    result->reason = REASON_DEVICE_LOST;
    result->output = message;
}
