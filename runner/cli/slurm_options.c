#include "cli/slurm_options.h"

#include "base/path.h"
#include "cli/arguments.h"

bool slurm_options_check(const struct invocation *invocation, struct error *error)
{
    if (!invocation->slurm_tasks)
        return !invocation->slurm_options.count ||
               error_set(error, "--slurm-options needs --slurm N");
    if (invocation->settings.num_shards)
        return error_set(error, "--slurm makes the shards; leave out --num-shards and --run-shard");
    return path_find_program(invocation->arena, "sbatch") ||
           error_set(error, "--slurm: there is no sbatch on the PATH; install the Debian package "
                            "slurm-client, or run on the cluster's login node");
}

struct slurm_request slurm_options_request(const struct invocation *invocation, struct words more)
{
    struct slurm_request request = {
        .tasks = (size_t)invocation->slurm_tasks,
        .sbatch_options = invocation->slurm_options,
        .has_workers = arguments_include(invocation, "workers"),
        .quiet = invocation->console.quiet,
    };
    ARRAY_EACH (given, invocation->given)
        if (given->option->group & GROUPS_OF_A_PLAN || given->option->reruns ||
            words_contain(more, given->option->name))
            option_spell(invocation->arena, &request.run_options, given);
    return request;
}
