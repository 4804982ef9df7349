/* A compiler's assembly output for an ELF target: its functions, and the source of each line. */
#ifndef EXPLAIN_LISTING_H
#define EXPLAIN_LISTING_H

#include "base/words.h"

struct place {
    const char *file; /* NULL where unknown */
    long line;
};

bool place_equal(struct place left, struct place right);

struct listing_line {
    const char *text;
    const char *word;     /* its first: an instruction, a directive or a label */
    const char *operands; /* the rest, without a comment */
    const char *function; /* the symbol that it is in, or NULL */
    struct place place;
};

struct listing {
    ARRAY(struct listing_line) lines;
    struct words functions, objects; /* the symbols that it defines */
};

/* `text` may be NULL, which gives an empty listing. */
struct listing listing_parse(struct arena *arena, const char *text);

bool listing_is_instruction(const struct listing_line *line);

/* Adds the names of its instructions, and those that they mention and it does not define. */
void listing_add_references(struct arena *arena, const struct listing *listing,
                            struct words *names);

/* The functions with code from this line. Exact where nothing is inlined. */
struct words listing_functions_at(struct arena *arena, const struct listing *listing,
                                  struct place place);

/* Where a function's code begins. */
struct place listing_start_of(const struct listing *listing, const char *function);

/* The C string literal that starts at `*cursor`, which moves past it. */
const char *listing_read_string(struct arena *arena, const char **cursor);

#endif
