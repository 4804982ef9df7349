#include "cli/command.h"

#include "accuracy/survey_write.h"
#include "base/file.h"
#include "cli/selection.h"

#include <string.h>

/* Returns whether it was added: its time is shown even where its own cells were not asked for. */
static bool add_pace_variant(struct arena *arena, struct settings *settings)
{
    if ((!settings->variants.count && !settings->has_custom) ||
        words_contain(settings->variants, "all") || words_contain(settings->variants, "exact") ||
        words_contain(settings->variants, SURVEY_PACE_VARIANT))
        return false;
    words_add(arena, &settings->variants, SURVEY_PACE_VARIANT);
    return true;
}

static bool survey_plan(const struct invocation *invocation, struct pipeline *pipeline,
                        bool hides_pace, struct error *error)
{
    struct survey survey;
    if (!selection_check(&pipeline->plan, error) ||
        (invocation->output && !file_check_writable(invocation->output, error)) ||
        !survey_run(pipeline, hides_pace, &survey, error))
        return false;
    fputs(survey_write_table(invocation->arena, &survey), stdout);
    if (!invocation->output)
        return true;
    const char *json = survey_write_json(invocation->arena, &survey);
    return file_write_durably(invocation->output, json, strlen(json), error);
}

static enum status accuracy(struct invocation *invocation, struct error *error)
{
    bool hides_pace = add_pace_variant(invocation->arena, &invocation->settings);
    invocation->settings.lifts_pins = true; /* most are there for want of a tolerance */
    struct pipeline pipeline;
    if (!pipeline_open(invocation->arena, &invocation->settings, &pipeline, error))
        return STATUS_ERROR;
    bool surveyed = survey_plan(invocation, &pipeline, hides_pace, error);
    pipeline_close(&pipeline);
    return surveyed ? STATUS_PASSED : STATUS_ERROR;
}

const struct command command_accuracy = {
    .name = "accuracy",
    .operands = "[PATH...]",
    .summary = "say whether each variant is worse or better than strict",
    .description =
        "Builds each test once more, on this machine and in a wider type, and measures strict and "
        "each variant against that. The table has the correct digits of the worst field beside "
        "strict's, and the run time beside strict's and contract-off's. Where the wide result "
        "cannot be shown to be right, the judgement is unknown, with the reason.\n"
        "It exits with 0 whatever the judgements are.",
    .examples = "fprepro accuracy sum.c --variant ofast\n"
                "fprepro accuracy --repeat 5 -o accuracy.json   # ./fprepro.yaml\n",
    .groups = GROUPS_OF_A_PLAN | GROUP_SHARDS,
    .run = accuracy,
};
