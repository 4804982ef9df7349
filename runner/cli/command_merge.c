#include "cli/command.h"
#include "report/merge.h"

static enum status merge_files(struct invocation *invocation, struct error *error)
{
    struct arena *arena = invocation->arena;
    const char *json = invocation->output, *xunit = invocation->xunit_output;
    if (!json && !xunit) {
        error_set(error, "merge needs -o FILE or --xunit-xml-output FILE");
        return STATUS_ERROR;
    }

    struct words paths = invocation->settings.paths;
    struct results_file *files = results_read_all(arena, paths, error);
    struct results merged;
    if (!files || !results_merge(arena, files, paths.count, NULL, &merged, error) ||
        (json && !results_write_json(&merged, json, error)) ||
        (xunit && !results_write_xunit(&merged, xunit, error)))
        return STATUS_ERROR;

    struct console console;
    console_open(&console, stdout, &invocation->console);
    if (!console_end(&console, &merged, error))
        return STATUS_ERROR;
    enum status status = (enum status)results_exit_status(&merged);
    if (status == STATUS_ERROR)
        error_set(error, "the shards are merged, but a shard was cut short or no cell could run");
    return status;
}

const struct command command_merge = {
    .name = "merge",
    .operands = "SHARD.json...",
    .summary = "join the result files of one run's shards",
    .description =
        "Joins the files that `fprepro run --num-shards M --run-shard N -o FILE` wrote, and prints "
        "the summary of the whole run. It refuses a shard that is given twice or is missing, and "
        "shards whose tests, options or compilers differ.\n"
        "It exits with 2 if it refuses, and otherwise as the whole run would have: with 1 if a "
        "cell failed.",
    .examples = "fprepro merge shard-*.json -o all.json\n",
    .fewest_operands = 1,
    .run = merge_files,
};
