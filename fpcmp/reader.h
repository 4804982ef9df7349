/*
 * A sliding window over one input.
 *
 * While cursor < limit, whatever starts at the cursor lies wholly in the window: a newline, the end
 * of the input or FPCMP_LOOKAHEAD bytes follow it. FPCMP_HISTORY bytes before the cursor can be
 * read, and FPCMP_PADDING NULs follow `end`. So parsers check no lengths.
 */
#ifndef FPCMP_READER_H
#define FPCMP_READER_H

#include "fpcmp.h"

enum {
    FPCMP_HISTORY = 64,
    FPCMP_LOOKAHEAD = 2 * FPCMP_MAX_NUMBER_LENGTH + 128, /* two numbers around a comma */
    FPCMP_READ_SIZE = 65536,
    FPCMP_PADDING = 128,
    FPCMP_ALIGNMENT = 64
};

struct fpcmp_reader {
    const char *cursor, *limit;
    char *end;
    const char *located; /* `line` and `column` are this byte's */
    uint64_t line, column;
    struct fpcmp_input input;
    struct fpcmp_filter *filter; /* owned; NULL if no line is ignored */
    bool as_text;                /* drop a byte order mark, and supply a final newline */
    bool ended;
    char *message; /* borrowed; a failure is written here, and then reads as the end */
    char
        window[FPCMP_HISTORY + FPCMP_LOOKAHEAD + FPCMP_ALIGNMENT + FPCMP_READ_SIZE + FPCMP_PADDING];
};

/* Takes a zeroed reader and makes the first read. Close it even if this fails. */
bool fpcmp_reader_open(struct fpcmp_reader *reader, const struct fpcmp_input *input,
                       const char *ignore, bool as_text, char message[FPCMP_MESSAGE_SIZE]);
void fpcmp_reader_close(struct fpcmp_reader *reader);

bool fpcmp_reader_refill(struct fpcmp_reader *reader);

/* Returns false at the end, where the cursor shows a NUL. It may move the window's contents. */
static inline bool fpcmp_reader_ready(struct fpcmp_reader *reader)
{
    return reader->cursor < reader->limit || fpcmp_reader_refill(reader);
}

/* Describes the cursor's place, with the text up to `end`; if that is NULL, with the word there. */
void fpcmp_reader_place(struct fpcmp_reader *reader, const char *end, struct fpcmp_place *place);

#endif
