/* Reads the make rule that a compiler writes under -MD. */
#ifndef BUILD_DEPFILE_H
#define BUILD_DEPFILE_H

#include "base/words.h"

/* The prerequisites of the first rule. */
struct words depfile_parse(struct arena *arena, const char *rule);

#endif
