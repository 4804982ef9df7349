#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/selection.h"
#include "cli/slurm_options.h"

struct run {
    const struct invocation *invocation;
    struct pipeline pipeline;
    struct console console;
    struct results results;
};

static bool check_outputs(const struct invocation *invocation, struct error *error)
{
    const char *json = invocation->output, *xml = invocation->xunit_output;
    if (json && xml &&
        text_equal(path_absolute(invocation->arena, json), path_absolute(invocation->arena, xml)))
        return error_set(error, "%s: -o and --xunit-xml-output name the same file", json);
    return (!json || file_check_writable(json, error)) && (!xml || file_check_writable(xml, error));
}

static void show_result(void *context, const struct result *result)
{
    struct run *run = context;
    if (!console_show(&run->console, result)) {
        struct error error;
        error_set(&error, "cannot write to standard output");
        workspace_fail(&run->pipeline.workspace, &error);
    }
}

static bool run_on_cluster(struct run *run, struct error *error)
{
    struct slurm_request request =
        slurm_options_request(run->invocation, WORDS("max-failures", "repeat"));
    return slurm_run(&request, &run->pipeline, show_result, run, &run->results, error);
}

/* Each step is tried whatever became of the others, so that nothing is lost. */
static bool deliver_results(struct run *run, struct error *error)
{
    const char *json = run->invocation->output, *xml = run->invocation->xunit_output;
    bool shown = console_end(&run->console, &run->results, error);
    bool wrote_xml = !xml || results_write_xunit(&run->results, xml, error);
    bool wrote_json = !json || results_write_json(&run->results, json, error);
    return shown && wrote_xml && wrote_json;
}

static bool check_bisect_reasons(const struct invocation *invocation, struct error *error)
{
    struct words known = {0};
    for (struct result each = {.reason = REASON_NONE + 1}; each.reason < REASON_FOREIGN;
         each.reason++)
        words_add(invocation->arena, &known, result_reason_name(&each));
    ARRAY_EACH (name, invocation->bisect_on)
        if (!words_contain(known, *name))
            return error_set(error, "--bisect-on %s: there is no such reason; choose from: %s",
                             *name, words_join(invocation->arena, known, ", "));
    return true;
}

/* By default, a failure that says something about the compiler's arithmetic. */
static bool makes_commit_bad(const struct invocation *invocation, const struct result *cell)
{
    if (invocation->bisect_on.count)
        return words_contain(invocation->bisect_on, result_reason_name(cell));
    bool compiler_hung = cell->reason == REASON_TIMEOUT && !cell->code_sha256.hex[0];
    return cell->code != CODE_UNRESOLVED && cell->reason != REASON_BUILD_FAILED && !compiler_hung;
}

/* A commit that fails only in other ways may or may not have the fault that is sought. */
static bool is_untestable(const struct invocation *invocation, const struct results *results)
{
    bool has_failure = false;
    ARRAY_EACH (cell, results->cells) {
        if (code_is_failure(cell->code) && makes_commit_bad(invocation, cell))
            return false;
        has_failure |= code_is_failure(cell->code);
    }
    return has_failure;
}

/* A pass needs a cell that passed: known failures and unsupported cells do not add up to one. */
static enum status conclude_as_one_test(const struct results *results)
{
    static const enum code precedence[] = {CODE_FAIL,    CODE_XPASS, CODE_TIMEOUT, CODE_UNRESOLVED,
                                           CODE_SKIPPED, CODE_PASS,  CODE_XFAIL};
    enum code overall = CODE_UNSUPPORTED;
    for (size_t i = COUNT_OF(precedence); i-- > 0;)
        ARRAY_EACH (cell, results->cells)
            overall = cell->code == precedence[i] ? cell->code : overall;
    printf("Overall: %s\n", code_name(overall));
    if (overall == CODE_XFAIL || overall == CODE_UNSUPPORTED)
        return STATUS_SKIPPED;
    return overall == CODE_PASS ? STATUS_PASSED : STATUS_FAILED;
}

static enum status conclude(const struct run *run, struct error *error)
{
    if (interrupt_requested()) {
        error_set(error, "interrupted; the cells that did not run are SKIPPED");
        return STATUS_ERROR;
    }
    if (!run->pipeline.plan.selected)
        return STATUS_PASSED; /* an empty shard */
    if (run->invocation->bisect && is_untestable(run->invocation, &run->results))
        return STATUS_CANNOT_TEST;
    if (run->invocation->as_one_test)
        return conclude_as_one_test(&run->results);

    enum status status = (enum status)results_exit_status(&run->results);
    if (status == STATUS_ERROR)
        error_set(error, "none of the selected cells can run here; -a shows why");
    return status;
}

static enum status run_and_report(struct run *run, struct error *error)
{
    const struct invocation *invocation = run->invocation;
    const struct plan *plan = &run->pipeline.plan;
    if (!selection_check(plan, error))
        return STATUS_ERROR;

    console_begin(&run->console, stdout, &invocation->console, plan->selected, plan->discovered,
                  invocation->settings.jobs);
    struct error delivery;
    bool ran = invocation->slurm_tasks
                   ? run_on_cluster(run, error)
                   : run_plan(&run->pipeline, show_result, run, &run->results, error);
    if (!deliver_results(run, &delivery)) {
        bool is_news = !ran && !run->console.write_error;
        error_set(error, "%s%s%s", is_news ? error->message : "", is_news ? "\n" : "",
                  delivery.message);
        return STATUS_ERROR;
    }
    if (ran || interrupt_requested())
        return conclude(run, error);
    return invocation->bisect &&
                   (run->pipeline.compiler_unusable || run->pipeline.workspace.harness_unbuilt)
               ? STATUS_CANNOT_TEST
               : STATUS_ERROR;
}

static enum status run_cells(struct invocation *invocation, struct error *error)
{
    struct run run = {.invocation = invocation};
    invocation->bisect |= invocation->bisect_on.count > 0;
    if (!check_outputs(invocation, error) || !check_bisect_reasons(invocation, error) ||
        !slurm_options_check(invocation, error) ||
        !pipeline_open(invocation->arena, &invocation->settings, &run.pipeline, error))
        return STATUS_ERROR;
    enum status status = run_and_report(&run, error);
    pipeline_close(&run.pipeline);
    return status;
}

const struct command command_run = {
    .name = "run",
    .operands = "[PATH...]",
    .summary = "build and run the tests, and judge each cell",
    .description =
        "Builds each test under each variant, runs it on each target, and prints one line for each "
        "of these cells, named SUITE :: TARGET/TEST/VARIANT.\n"
        "A PATH is a suite file, its folder, or a source file, which needs no suite and no "
        "reference. With none, it runs ./fprepro.yaml, or else the bundled suite.\n"
        "It exits with 0 if nothing failed, with 1 if a cell is FAIL, XPASS, UNRESOLVED or "
        "TIMEOUT, and with 2 if the run could not be made, selected no cell that can run, or could "
        "not write its results.",
    .examples = "fprepro run    # ./fprepro.yaml, or else the bundled suite\n"
                "fprepro run --cc gcc --cc clang -s -o results.json\n"
                "fprepro run solver.c --flags '-O2 -ffast-math' --rel 1e-12\n"
                "fprepro run --test gemm --variant ofast -a\n"
                "fprepro run --target aarch64-qemu --size tiny\n",
    .groups = GROUPS_OF_A_PLAN | GROUP_SHARDS | GROUP_CONSOLE,
    .run = run_cells,
};
