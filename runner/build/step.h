/* One cached use of the tools: fetch its product, or make it in a fresh folder and store it. */
#ifndef BUILD_STEP_H
#define BUILD_STEP_H

#include "base/process.h"
#include "build/cache.h"

struct step {
    struct builder *builder;
    struct arena *arena; /* the caller's: the product's files and the log end up here */
    struct arena scratch;
    struct hash key;

    bool is_common; /* others may want the same product now: they wait, and then fetch it */
    struct memo *turn;
    const char *folder;
    struct product product;
    const char *log;
    struct digest finished_key;
};

/* Begin; add to the key; unless step_fetch() finds it, run tools and name their files; end. */
void step_begin(struct step *step, struct builder *builder, struct arena *arena, const char *kind);

/* Returns whether there is no more to do: it was found, or the workspace has failed. */
bool step_fetch(struct step *step);

/* Runs a tool that must write `file` in the step's folder. `result` may be NULL. */
bool step_run(struct step *step, struct words command, const char *file,
              struct process_result *result);

/* Gives the step the log of a tool that failed, for a caller that has edited what it said. */
void step_rewrite_log(struct step *step, struct words command, const struct process_result *result);

/* Notes that a tool may have looked for `name` in `folder`. */
void step_seek(struct step *step, const char *folder, const char *name);

/* Makes that file part of the product. */
void step_keep(struct step *step, const char *file);

/* Stores the product, unless there is a log. `artifact` becomes its first file, or has that log. */
bool step_end(struct step *step, struct artifact *artifact);

#endif
