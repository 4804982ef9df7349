/* A compiler may read what an earlier compile made under the project's own flags: preprocessed
 * text, assembly or a precompiled header. No variant would change that, and no edit to a source. */
#ifndef RECORD_RETRACE_H
#define RECORD_RETRACE_H

#include "suite/recording.h"

/* Rewrites the compiles from step `first` on, so that they start from the real sources. */
void retrace_compiles(struct arena *arena, struct recording *recording, size_t first);

#endif
