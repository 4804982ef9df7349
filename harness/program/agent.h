/* The agent runs one program's builds on an ssh board, and judges their outputs there. */
#ifndef HARNESS_PROGRAM_AGENT_H
#define HARNESS_PROGRAM_AGENT_H

#include "judge.h"

/* A path that is NULL is not used. */
struct agent {
    struct judge judge;
    const char **executables; /* one for each trial */
    char ***libraries; /* for each trial: pairs of an upload and its name there, then a NULL */
    const char *input_path;
    /* Each data entry is "MODE SIZE NAME", a NUL and its bytes. Size -1 is a folder. */
    const char *data_path;
    char **variables, **arguments; /* NULL-terminated; the arguments start with the command */
    unsigned long runs;
    uint32_t pieces_sent; /* of the current trial's outputs */
};

/* Tells the host that the board cannot go on, with errno's text, and exits. */
void agent_fail(const char *what) __attribute__((noreturn));

/* Writes FOLDER/NAME into a buffer of JUDGE_PATH_SIZE bytes. */
void agent_join(char *path, const char *folder, const char *name);

/* Makes the folder for the next run of a trial. */
void agent_furnish(struct agent *agent, size_t trial, char *folder);

/* For struct judge_machine. */
void agent_run(void *context, size_t trial, struct judge_process *process);
void agent_filter(void *agent, const struct judge_filtering *filtering,
                  struct judge_process *process);
void agent_remove(void *agent, const char *folder);

#endif
