/*
 * Generated files that lie among a user's own. The first line of each is a comment with a hash of
 * its name and of the rest, so one that was edited, renamed or copied has become the user's.
 */
#ifndef CLI_OWNED_FILE_H
#define CLI_OWNED_FILE_H

#include "base/words.h"

struct owned_file {
    const char *name; /* relative to the folder */
    const char *body; /* in a language whose comments start with # */
};

/* Writes the files, and removes each *.test that an earlier call wrote and this one does not. If a
 * file of the user's is in the way, that is an error, and nothing changes. */
bool owned_files_replace(struct arena *arena, const char *folder, const struct owned_file *files,
                         size_t count, struct error *error);

#endif
