/*
 * `fprepro record`. The build runs with a library preloaded, which hands each compiler over to the
 * observer. That runs the compiler and leaves a note, and the notes are added to the recording.
 */
#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H

#include "suite/recording.h"

struct recorded_build {
    int exit_status;            /* the command's */
    size_t new_steps;           /* with none, no file is written */
    struct words rewritten;     /* sources that changed during the build, after a compile */
    struct recording recording; /* as the file now has it */
};

/* Fails before the command is run if `path` exists and is no recording, or cannot be written. */
bool recorder_run(struct arena *arena, struct words command, const char *path,
                  struct recorded_build *build, struct error *error);

#endif
