/* A compile of C or C++, as text that can be edited and then compiled in its place. */
#ifndef ACCURACY_PREPROCESSED_H
#define ACCURACY_PREPROCESSED_H

#include "accuracy/tokens.h"
#include "build/builder.h"

struct preprocessed {
    const char *text; /* NULL where the preprocessor failed */
    struct tokens tokens;
};

struct preprocessed preprocessed_read(struct builder *builder, struct arena *arena,
                                      const struct unit *unit, struct words extra_flags);

struct preprocessed preprocessed_of(struct arena *arena, const char *text);

/* Makes `text` the unit's source. Returns false after failing the workspace. */
bool preprocessed_replace(struct builder *builder, struct arena *arena, struct unit *unit,
                          const char *text);

#endif
