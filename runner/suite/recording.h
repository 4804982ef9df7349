/*
 * A project's build, as `fprepro record` saw it: the steps that made each executable.
 *
 * A step knows its inputs by their contents, so it does not matter what moved, copied, archived or
 * removed a file on its way from one step to the next. Paths are absolute.
 */
#ifndef SUITE_RECORDING_H
#define SUITE_RECORDING_H

#include "base/table.h"
#include "suite/suite.h"

#define DEFAULT_RECORDING "fprepro-build.json"

enum step_kind {
    STEP_COMPILE,
    STEP_ARCHIVE,
    STEP_PARTIAL_LINK, /* -r */
    STEP_SHARED_LIBRARY,
    STEP_EXECUTABLE,
    STEP_KINDS
};

/* A word of a link, or a member of an archive. */
struct recorded_argument {
    const char *word;
    const char *path, *digest; /* of the file that it names, or NULL */
    /* The earlier step that made that file, or NULL if it is prebuilt. recording_connect() sets it.
     */
    const struct recorded_step *maker;
};

struct recorded_step {
    enum step_kind kind;
    const char *output, *digest; /* the object of `cc a.c -o app` is called app(a.c) */

    /* All but archives. */
    const char *tool, *folder;
    enum language language; /* of the source, or the one whose run time a link brings */

    /* Compiles. No flag names a file to write, and those of the environment are among them. */
    const char *source, *source_as_typed;
    const char *source_digest; /* when it was compiled; may be NULL */
    struct words flags;

    ARRAY(struct recorded_argument) arguments; /* all but compiles */
};

struct recorded_steps {
    const struct recorded_step **items;
    size_t count, capacity;
};

struct recording {
    const char *path;
    const char *home;                  /* the folder in which the file was written, or NULL */
    ARRAY(struct recorded_step) steps; /* in the order in which they ended */
    struct table executables;          /* the last link of each path */
};

/* Appends a file's steps. After the last file, connect them. */
bool recording_read(struct arena *arena, const char *path, struct recording *recording,
                    struct error *error);
void recording_connect(struct arena *arena, struct recording *recording);

/* Where the file really is now. */
const char *recording_folder(struct arena *arena, const struct recording *recording);

/* Whether the file came along with a copy of its project, and still names the original's sources.
 */
bool recording_is_a_copys(const struct recording *recording);

/* Reads and connects one file, and refuses a copy's. */
bool recording_load(struct arena *arena, const char *path, struct recording *recording,
                    struct error *error);

/* The contents of a file that holds these steps. `home` may be NULL. */
const char *recording_text(struct arena *arena, const char *home, struct recorded_steps steps);

/* The last link of each executable. */
struct recorded_steps recording_executables(struct arena *arena, const struct recording *recording);

/* By its path, which may start at `folder`; by the end of its path, such as its name; or by the
 * contents of a copy. The error says what there is to choose from. */
const struct recorded_step *recording_find_executable(struct arena *arena,
                                                      const struct recording *recording,
                                                      const char *name, const char *folder,
                                                      struct error *error);

/* The shortest end of its path that no other executable's has. */
const char *recording_executable_name(const struct recording *recording,
                                      const struct recorded_step *executable);

/* The names of the first few, for a message. */
const char *recording_list_executables(struct arena *arena, const struct recording *recording,
                                       struct recorded_steps executables);

/* All that goes into some products, each once and after its own inputs, and those themselves. */
struct recorded_steps recording_steps_for(struct arena *arena, struct recorded_steps products);

/* Those of their inputs that no step made. The system's libraries are plain words. */
struct words recording_prebuilt(struct arena *arena, struct recorded_steps steps);

/* A sentence on such files and their cure, or NULL where there are none. */
const char *recording_describe_prebuilt(struct arena *arena, struct words prebuilt);

#endif
