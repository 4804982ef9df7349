/*
 * A scratch folder in which tests and benchmarks type shell commands, as a user would.
 *
 * The commands find this build's `fprepro` and `fpcmp` first on the PATH, and the source tree in
 * $SOURCE_DIR. All sandboxes of a build share the default work folder, so that the harness and the
 * probes are built once; a test of the cache gives its own --work-dir. Where set-up fails, these
 * functions end the program.
 */
#ifndef SUPPORT_SANDBOX_H
#define SUPPORT_SANDBOX_H

#include "base/words.h"

#include <jansson.h>

struct sandbox {
    struct arena arena; /* for the test's own use too */
    const char *folder;

    /* Of the last command. */
    const char *command;
    int status;         /* as a shell gives it: 128 + N after signal N */
    const char *output; /* standard output and standard error */
    double seconds;

    ARRAY(json_t *) documents;
};

struct sandbox *sandbox_open(void);
void sandbox_close(struct sandbox *sandbox);

const char *sandbox_path(struct sandbox *sandbox, const char *name);

/* These make the file's folders too. A script gets a #!/bin/sh line and is executable. */
void sandbox_write(struct sandbox *sandbox, const char *name, const char *contents);
void sandbox_write_script(struct sandbox *sandbox, const char *name, const char *commands);

const char *sandbox_read(struct sandbox *sandbox, const char *name);

/* Owned by the sandbox. NULL where the file is missing or is no JSON. */
json_t *sandbox_read_json(struct sandbox *sandbox, const char *name);

/* Runs a shell command in the folder, and returns its status. */
int sandbox_run(struct sandbox *sandbox, const char *format, ...) PRINTF_LIKE(2, 3);

bool sandbox_has_program(struct sandbox *sandbox, const char *name);

#endif
