/* File names. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/text.h"

/* `name` itself where it is absolute. */
const char *path_join(struct arena *arena, const char *folder, const char *name);

/* From the current folder, without `.` and `..`. The file need not exist, and if it is a symbolic
 * link it keeps its name. */
const char *path_absolute(struct arena *arena, const char *path);

/* For "a/b.c": "a", "b.c", "b" and ".c". A name with no folder is in "."; no extension is "". */
const char *path_folder(struct arena *arena, const char *path);
const char *path_name(const char *path);
const char *path_stem(struct arena *arena, const char *path);
const char *path_extension(const char *path);

/* The absolute path of the program that a shell would run, or NULL. */
const char *path_find_program(struct arena *arena, const char *name);

/* The running executable. */
const char *path_of_self(struct arena *arena);

#endif
