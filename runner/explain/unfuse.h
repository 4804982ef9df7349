/* Rewrites a fused multiply-add in assembly as a multiplication and an addition. */
#ifndef EXPLAIN_UNFUSE_H
#define EXPLAIN_UNFUSE_H

#include "explain/listing.h"

/* `architecture` is a toolchain's. */
bool unfuse_is_fused(const char *architecture, const struct listing_line *line);

/* The instructions that replace a fused one, or NULL for a form that has no rewriting.
 * `has_wide_registers` says whether the code around it uses AVX-512's. */
const char *unfuse_rewrite(struct arena *arena, const char *architecture,
                           const struct listing_line *line, bool has_wide_registers);

#endif
