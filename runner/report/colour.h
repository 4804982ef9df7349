/* Colour on a terminal. It only ever repeats what the words say. */
#ifndef REPORT_COLOUR_H
#define REPORT_COLOUR_H

#include "verdict/result.h"

#include <stdio.h>

enum colour {
    COLOUR_RED = 31,
    COLOUR_GREEN = 32,
    COLOUR_YELLOW = 33
};

/* Whether the stream is a terminal that understands escape sequences. */
bool colour_is_terminal(FILE *stream);

/* That, unless NO_COLOR is set. */
bool colour_is_wanted(FILE *stream);

enum colour colour_of_code(enum code code);

/* `string` itself unless `wanted`. */
const char *colour_paint(struct arena *arena, bool wanted, enum colour colour, const char *string);

#endif
