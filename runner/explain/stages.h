/* The stages of an inquiry, in their order. Each adds what it could confirm to the explanation. */
#ifndef EXPLAIN_STAGES_H
#define EXPLAIN_STAGES_H

#include "explain/inquiry.h"

/* Settles the flags, the verdict, `good` and `bad`. Where it returns false, no other can follow. */
bool stage_flags(struct inquiry *inquiry, bool in_full);

/* For `bad` with no liberty in its flags: whether a default, a library or the source allows it. */
bool stage_licence(struct inquiry *inquiry);

void stage_files(struct inquiry *inquiry);
void stage_lines(struct inquiry *inquiry);
void stage_functions(struct inquiry *inquiry);
void stage_pass(struct inquiry *inquiry);
void stage_sanitizers(struct inquiry *inquiry);

/* `parent` is where its folder goes; with NULL, in the work folder. */
void stage_reproducer(struct inquiry *inquiry, const char *parent);

void stage_cure(struct inquiry *inquiry);

/* For strict itself, which misses `wanted`, the digest of `whose`. `wanted` may be NULL. */
void stage_target(struct inquiry *inquiry, const struct digest *wanted, const char *whose);

#endif
