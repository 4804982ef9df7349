/*
 * `run --slurm N`: each task of a job array runs one shard and leaves a result file in the work
 * folder, which the nodes must share with this machine.
 */
#ifndef CLI_SLURM_RUN_H
#define CLI_SLURM_RUN_H

#include "cli/command.h"
#include "pipeline/pipeline.h"

bool slurm_check_options(const struct invocation *invocation, struct error *error);

/* In place of pipeline_run(), and with its promises. A lost task's cells are UNRESOLVED. */
bool slurm_run(const struct invocation *invocation, struct pipeline *pipeline,
               pipeline_listener *listener, void *context, struct results *results,
               struct error *error);

#endif
