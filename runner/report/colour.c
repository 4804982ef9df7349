#include "report/colour.h"

#include <stdlib.h>
#include <unistd.h>

bool colour_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && !text_equal(getenv("TERM"), "dumb");
}

bool colour_is_wanted(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    return colour_is_terminal(stream) && !(refusal && *refusal);
}

enum colour colour_of_code(enum code code)
{
    return code_is_failure(code) ? COLOUR_RED : code == CODE_PASS ? COLOUR_GREEN : COLOUR_YELLOW;
}

const char *colour_paint(struct arena *arena, bool wanted, enum colour colour, const char *string)
{
    return wanted ? text_format(arena, "\033[%dm%s\033[0m", (int)colour, string) : string;
}
