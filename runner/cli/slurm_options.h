/* --slurm and --slurm-options, for the commands that can run as a job array. */
#ifndef CLI_SLURM_OPTIONS_H
#define CLI_SLURM_OPTIONS_H

#include "cli/command.h"
#include "run/slurm.h"

bool slurm_options_check(const struct invocation *invocation, struct error *error);

/* The tasks get the given options that plan or judge a cell, and those named in `more`. */
struct slurm_request slurm_options_request(const struct invocation *invocation, struct words more);

#endif
