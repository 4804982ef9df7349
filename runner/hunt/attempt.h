/* Builds routines in one file under one variant, and runs them on the device. */
#ifndef HUNT_ATTEMPT_H
#define HUNT_ATTEMPT_H

#include "execute/standalone.h"
#include "hunt/ground.h"
#include "hunt/script.h"

enum outcome_kind {
    OUTCOME_UNCHECKED,  /* it has no script, or the ground has stopped */
    OUTCOME_UNLINKABLE, /* the libraries lack something, or the board has no room */
    OUTCOME_RIGHT,
    OUTCOME_WRONG,
    OUTCOME_CRASHED, /* or hung, on the device */
    OUTCOME_COMPILER_CRASHED
};

struct outcome {
    enum outcome_kind kind;
    unsigned sample;    /* the first that went wrong */
    int variable, cell; /* of a wrong value */
    struct value got;
    const char *message; /* of the other failures */
};

/* Writes the subjects' scripts, while other threads run: so none of those may use the arena. */
void attempt_prepare(const struct ground *ground, struct arena *arena, const struct rules *rules,
                     struct subject *subjects, size_t count);

/* Returns an outcome for each. A file that fails as a whole is split, until each crash has cost one
 * routine. Where it fails and none of its parts does, `unexplained`, if given, says how. */
struct outcome *attempt_run(struct ground *ground, struct arena *arena,
                            const struct hunted_variant *hunted, const struct subject *subjects,
                            size_t count, const char **unexplained);

/* A program with one unit: this text, built under the variant. */
struct standalone attempt_program(struct ground *ground, struct arena *arena,
                                  const struct hunted_variant *hunted, const char *text);

#endif
