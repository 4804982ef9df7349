/* What the compiles of every language share. */
#ifndef BUILD_UNIT_H
#define BUILD_UNIT_H

#include "build/step.h"

enum {
    LARGEST_SOURCE = 256 * 1024 * 1024
};

/* The folders that the user has a compile search. */
struct words unit_searched_folders(struct arena *arena, const struct unit *unit);

/* Adds the compiler, the flags and the source. */
void unit_add_to_key(struct step *step, const struct unit *unit);

/* Named after the source, for the sake of the linker's messages. */
const char *unit_object_name(struct arena *arena, const struct unit *unit);

struct words unit_command(struct arena *arena, const struct unit *unit, const char *object);

#endif
