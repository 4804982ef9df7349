#include "explain/explain.h"

#include "explain/stages.h"
#include "report/layout.h"

#include <string.h>

enum {
    LONGEST_QUOTE = 900
};

/* Strict's digest for one test on one target. */
struct witness {
    const struct section *section;
    const struct test *test;
    struct digest digest;
};

struct explainer {
    struct pipeline *pipeline;
    const struct explain_options *options;
    ARRAY(struct witness) witnesses;
    struct station *station;
};

static bool can_go_on(const struct station *station, struct error *error)
{
    const struct workspace *workspace = station->site.workspace;
    if (workspace_stopped(workspace))
        return error_set(error, "%s",
                         workspace->failed ? workspace->failure.message : "interrupted");
    return !station->site.device.lost ||
           error_set(error, "target %s: %s", station->section->target.name,
                     station->site.device.lost);
}

static struct inquiry open_inquiry(struct bench *bench, const struct prepared_cell *cell)
{
    return (struct inquiry){
        .bench = bench,
        .station = bench->station,
        .arena = bench->arena,
        .test = bench->prepared->task->test,
        .variant = cell->cell->variant,
        .strict = bench->prepared->cells.items[0].trial,
        .trial = cell->trial,
        .explanation = {.name = cell->cell->name},
    };
}

enum finding explain_verdict(struct bench *bench, const struct prepared_cell *cell)
{
    struct inquiry inquiry = open_inquiry(bench, cell);
    inquiry.symptom = SYMPTOM_OTHER_BITS;
    stage_flags(&inquiry, false);
    return inquiry.explanation.verdict;
}

/* The cell's own message, without the commands that end it. */
static const char *message_of(struct arena *arena, const struct result *result)
{
    const char *rerun = strstr(result->output, "Rerun: ");
    return text_shorten(
        arena,
        rerun ? text_copy_bytes(arena, result->output, (size_t)(rerun - result->output))
              : result->output,
        LONGEST_QUOTE);
}

static void remark_on_symptom(struct inquiry *inquiry, const struct prepared_cell *cell)
{
    const struct observation *seen = &inquiry->trial->observation;
    const struct comparison *comparison = &seen->comparison;
    if (inquiry->symptom == SYMPTOM_RAISES || inquiry->symptom == SYMPTOM_ENDS_BADLY) {
        inquiry_remark(inquiry, "Result", "%s", message_of(inquiry->arena, &cell->result));
        return;
    }
    const char *standing = inquiry->symptom == SYMPTOM_OUT_OF_TOLERANCE ? ", beyond the tolerance"
                           : cell->result.code == CODE_PASS             ? ", and the cell passes"
                                                                        : "";
    if (comparison->differing)
        inquiry_remark(inquiry, "Result", "It differs from strict in %llu of %s%s.",
                       (unsigned long long)comparison->differing,
                       layout_count(inquiry->arena, comparison->compared, "value"), standing);
    else
        inquiry_remark(inquiry, "Result", "Its output differs from strict's%s.", standing);
    if (comparison->worst)
        inquiry_remark(inquiry, "Result", "%s", comparison->worst);
}

static void remark_not_deterministic(struct inquiry *inquiry, const char *why)
{
    inquiry->explanation.not_deterministic = true;
    inquiry_remark(inquiry, "Result", "The test is not deterministic: %s", why);
    inquiry_remark(inquiry, "Result",
                   "So no difference can be laid to a flag. Leave lines with a time, a pid or an "
                   "address out with the test's `ignore`; seed its random numbers; run it on one "
                   "thread; look for uninitialised memory.");
}

/* A search by a result that varies would blame flags at random. */
static bool is_repeatable(struct inquiry *inquiry)
{
    struct setting both[] = {setting_of(inquiry->strict), setting_of(inquiry->trial)};
    const struct trial *again = inquiry_observe(inquiry, inquiry->test, both, COUNT_OF(both), 1);
    struct outcome strict = inquiry_judge(inquiry, &again[0].observation);
    struct outcome variant = inquiry_judge(inquiry, &again[1].observation);
    if (strict.is_strict && variant.is_variant)
        return true;
    remark_not_deterministic(inquiry,
                             text_format(inquiry->arena, "two runs of %s differ.",
                                         strict.is_strict ? inquiry->variant->name : "strict"));
    return false;
}

static bool begin_stage(const struct explainer *explainer, struct inquiry *inquiry,
                        const char *stage)
{
    const struct explain_options *options = explainer->options;
    if (workspace_stopped(inquiry->station->site.workspace))
        return false;
    if (options->on_progress)
        options->on_progress(options->context, inquiry->explanation.name, stage);
    return true;
}

static void search(const struct explainer *explainer, struct inquiry *inquiry)
{
    if (!begin_stage(explainer, inquiry, "flags") || !stage_flags(inquiry, true))
        return;
    if (!inquiry->only_flushes && begin_stage(explainer, inquiry, "place")) {
        stage_files(inquiry);
        stage_lines(inquiry);
        stage_functions(inquiry);
    }
    if (inquiry->units.count && begin_stage(explainer, inquiry, "pass"))
        stage_pass(inquiry);
    if (inquiry->explanation.verdict == FINDING_SUSPECT &&
        begin_stage(explainer, inquiry, "sanitizers")) {
        stage_sanitizers(inquiry);
        stage_reproducer(inquiry, explainer->options->save_folder);
    }
    if (begin_stage(explainer, inquiry, "cure"))
        stage_cure(inquiry);
}

static const struct witness *find_dissenter(const struct explainer *explainer,
                                            const struct inquiry *inquiry)
{
    const struct section *section = inquiry->station->section;
    ARRAY_EACH (witness, explainer->witnesses)
        if (witness->test == inquiry->test && witness->section->size == section->size &&
            !digest_equal(&witness->digest, &inquiry->strict->observation.digest))
            return witness;
    return NULL;
}

/* For a cell with strict's bits. Returns false for a strict that there is nothing to say about. */
static bool explain_strict_bits(const struct explainer *explainer, struct inquiry *inquiry,
                                const struct prepared_cell *cell)
{
    const struct prepared_task *prepared = inquiry->bench->prepared;
    const struct result *strict = &prepared->cells.items[0].result;
    bool misses_reference = text_equal(strict->reason, "hash-mismatch");
    bool meets_reference = strict->code == CODE_PASS &&
                           (test_has_reference(inquiry->test) || inquiry->test->reference_output);
    const struct witness *dissenter = meets_reference ? NULL : find_dissenter(explainer, inquiry);

    if (inquiry->variant->expect == EXPECT_EXACT && misses_reference) {
        const struct digest *stored = &prepared->experiment.reference;
        stage_target(inquiry, stored->hex[0] ? stored : NULL, NULL);
    } else if (inquiry->variant->expect == EXPECT_EXACT && dissenter) {
        stage_target(inquiry, &dissenter->digest, dissenter->section->target.name);
    } else {
        inquiry->explanation.verdict = FINDING_SAME;
        inquiry->explanation.has_flags = true;
        if (code_is_failure(cell->result.code))
            inquiry_remark(inquiry, "Result",
                           "It has strict's bits, and is %s for another reason:\n%s",
                           code_name(cell->result.code), message_of(inquiry->arena, &cell->result));
        return inquiry->trial != inquiry->strict || inquiry->explanation.remarks.count;
    }
    return true;
}

static bool has_run(const struct trial *trial)
{
    enum ending ending = trial ? trial->observation.ending : ENDING_NOT_RUN;
    return ending != ENDING_NOT_RUN && ending != ENDING_BUILD_FAILED &&
           ending < ENDING_DOES_NOT_FIT;
}

/* Returns whether there is anything to say. */
static bool explain_cell(const struct explainer *explainer, struct inquiry *inquiry,
                         const struct prepared_cell *cell)
{
    const struct result *result = &cell->result;
    if (!has_run(inquiry->trial) || !has_run(inquiry->strict) ||
        inquiry->strict->observation.ending != ENDING_FINISHED ||
        text_equal(result->reason, "no-baseline")) {
        inquiry_remark(inquiry, "Result", "It is %s, with nothing to compare: %s",
                       code_name(result->code), message_of(inquiry->arena, result));
    } else if (inquiry->strict->observation.baseline_varies) {
        remark_not_deterministic(inquiry,
                                 text_format(inquiry->arena, "two runs of strict differ.\n%s",
                                             inquiry->strict->observation.variation));
    } else if (!inquiry_find_symptom(inquiry->station, inquiry->strict, inquiry->trial,
                                     &inquiry->symptom)) {
        return explain_strict_bits(explainer, inquiry, cell);
    } else if (inquiry->test->nondeterministic) {
        remark_not_deterministic(inquiry, "it has `deterministic: false`.");
    } else if (is_repeatable(inquiry)) {
        remark_on_symptom(inquiry, cell);
        search(explainer, inquiry);
    }
    return true;
}

static bool run_task(struct station *station, struct arena *arena, const struct task *task,
                     bool checks_determinism, struct prepared_task *prepared)
{
    struct error error;
    station_prepare(station, arena, task, prepared);
    prepared->experiment.expects_differences = true;
    prepared->experiment.check_determinism = checks_determinism;
    experiments_run(&station->site, (struct experiment *[]){&prepared->experiment}, 1);
    return !workspace_stopped(station->site.workspace) &&
           (station_judge(station, prepared, &error) ||
            workspace_fail(station->site.workspace, &error));
}

static size_t position_of(const struct plan *plan, const struct task *wanted)
{
    size_t position = 0;
    ARRAY_EACH (section, plan->sections)
        ARRAY_EACH (task, section->tasks) {
            if (task == wanted)
                return position;
            position += task->cells.count;
        }
    return position;
}

static void explain_task(void *context, size_t index)
{
    struct explainer *explainer = context;
    struct station *station = explainer->station;
    const struct task *task = &station->section->tasks.items[index];
    size_t position = position_of(&explainer->pipeline->plan, task);

    struct arena arena = {0};
    struct prepared_task prepared;
    struct bench bench = {.station = station, .arena = &arena, .prepared = &prepared};
    struct error stopped;
    bool ran = run_task(station, &arena, task, true, &prepared);
    for (size_t i = 0; ran && i < prepared.cells.count; i++) {
        const struct prepared_cell *cell = &prepared.cells.items[i];
        if (!cell->cell->selected && !code_is_failure(cell->result.code))
            continue;
        struct inquiry inquiry = open_inquiry(&bench, cell);
        bool has_news = explain_cell(explainer, &inquiry, cell) || prepared.cells.count == 1;
        ran = can_go_on(station, &stopped);
        if (ran && has_news)
            explainer->options->on_explanation(explainer->options->context, position + i,
                                               &inquiry.explanation);
    }
    bench_close(&bench);
    arena_free(&arena);
}

static void witness_task(void *context, size_t index)
{
    struct explainer *explainer = context;
    const struct section *section = explainer->station->section;
    struct task task = section->tasks.items[index];
    task.cells.count = 1;

    struct arena arena = {0};
    struct prepared_task prepared;
    if (run_task(explainer->station, &arena, &task, false, &prepared)) {
        const struct trial *strict = prepared.cells.items[0].trial;
        if (strict && strict->observation.ending == ENDING_FINISHED && !task.test->nondeterministic)
            *ARRAY_ADD(explainer->pipeline->arena, explainer->witnesses) =
                (struct witness){section, task.test, strict->observation.digest};
    }
    arena_free(&arena);
}

/* One station at a time, since two targets may share a serial port. */
bool explain_each_task(struct pipeline *pipeline, struct station **station,
                       void (*visit)(void *, size_t), void *context, struct error *error)
{
    ARRAY_EACH (section, pipeline->plan.sections) {
        if (!section->tasks.count)
            continue;
        *station = ARENA_NEW(pipeline->arena, struct station);
        if (!station_open(pipeline, section, 0, *station, error))
            return false;
        scheduler_map(pipeline->workspace.scheduler, section->tasks.count, visit, context);
        bool finished = can_go_on(*station, error);
        station_close(*station);
        if (!finished)
            return false;
    }
    return true;
}

bool explain_run(struct pipeline *pipeline, const struct explain_options *options,
                 struct error *error)
{
    struct explainer explainer = {.pipeline = pipeline, .options = options};
    bool has_rivals = false;
    ARRAY_EACH (section, pipeline->plan.sections)
        has_rivals = has_rivals || (section > pipeline->plan.sections.items &&
                                    section->suite == section[-1].suite);
    return (!has_rivals ||
            explain_each_task(pipeline, &explainer.station, witness_task, &explainer, error)) &&
           explain_each_task(pipeline, &explainer.station, explain_task, &explainer, error);
}
