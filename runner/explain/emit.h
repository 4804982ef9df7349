/* The texts that a compiler can make of a unit, and units made from such texts once edited. */
#ifndef EXPLAIN_EMIT_H
#define EXPLAIN_EMIT_H

#include "explain/inquiry.h"

/* What the compiler writes to its -o file with `flags` added, such as -S; NULL if it fails. */
const char *emit_text(struct inquiry *inquiry, const struct unit *unit, struct words flags);

/* What it says on standard error while it compiles with `flags` added; NULL if it fails. */
const char *emit_messages(struct inquiry *inquiry, const struct unit *unit, struct words flags);

/* A unit that is compiled as `like` is, from `text`. `extension` says what that is: ".s". */
struct unit emit_unit(struct inquiry *inquiry, const struct unit *like, const char *extension,
                      const char *text);

/* A copy in which no unit needs another to be compiled first, so that any can be replaced. */
struct setting emit_untied(struct inquiry *inquiry, struct setting setting);

/* Fills in the bench's `folder` and `order`. Returns false after failing the workspace. */
bool emit_prepare(struct inquiry *inquiry);

#endif
