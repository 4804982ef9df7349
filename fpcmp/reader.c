#include "reader.h"

#include "bytes.h"
#include "filter.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    NEAR_END = 256,  /* how far back a newline is sought, to end the window at */
    WORD_BEFORE = 24 /* how much of a word is shown before a difference in it */
};

static void locate_cursor(struct fpcmp_reader *reader)
{
    size_t size = (size_t)(reader->cursor - reader->located);
    size_t newlines = fpcmp_count_newlines(reader->located, size);
    if (newlines > 0) {
        const char *line = reader->cursor;
        while (line[-1] != '\n')
            line--;
        reader->line += newlines;
        reader->column = (uint64_t)(reader->cursor - line) + 1;
    } else {
        reader->column += size;
    }
    reader->located = reader->cursor;
}

/* Reads land here. The kernel copies faster to an aligned address. */
static char *read_area(struct fpcmp_reader *reader)
{
    char *area = reader->window + FPCMP_HISTORY + FPCMP_LOOKAHEAD;
    return area + (-(uintptr_t)area & (FPCMP_ALIGNMENT - 1));
}

static void fail(struct fpcmp_reader *reader, const char *cause, const char *detail)
{
    if (!*reader->message)
        snprintf(reader->message, FPCMP_MESSAGE_SIZE, "%.300s: %s%s", reader->input.name, cause,
                 detail);
}

static void read_more(struct fpcmp_reader *reader)
{
    size_t room = (size_t)(read_area(reader) + FPCMP_READ_SIZE - reader->end);
    ptrdiff_t count = reader->filter ? fpcmp_filter_read(reader->filter, reader->end, room)
                                     : fpcmp_input_read(&reader->input, reader->end, room);
    if (count < 0 && errno == EISDIR)
        fail(reader, "is a directory (a folder); ", "name a file in it");
    else if (count < 0)
        fail(reader, "cannot read: ", strerror(errno));
    /* Lines are dropped only after a newline, and then the window was used up. */
    if (reader->filter)
        reader->line += fpcmp_filter_take_dropped(reader->filter);
    if (count > 0)
        reader->end += count;
    else
        reader->ended = true;
}

static const char *find_limit(const struct fpcmp_reader *reader)
{
    ptrdiff_t size = reader->end - reader->cursor;
    if (reader->ended)
        return reader->end;
    for (ptrdiff_t back = 0; back < size && back < NEAR_END; back++) {
        if (reader->end[-1 - back] == '\n')
            return reader->end - back;
    }
    return size > FPCMP_LOOKAHEAD ? reader->end - FPCMP_LOOKAHEAD : reader->cursor;
}

static void supply_final_newline(struct fpcmp_reader *reader)
{
    if (reader->as_text && reader->ended && reader->end[-1] != '\n') {
        *reader->end++ = '\n';
        reader->limit = reader->end;
    }
}

static void slide(struct fpcmp_reader *reader)
{
    locate_cursor(reader);
    size_t unread = (size_t)(reader->end - reader->cursor);
    char *cursor = read_area(reader) - unread;
    memmove(cursor - FPCMP_HISTORY, reader->cursor - FPCMP_HISTORY, FPCMP_HISTORY + unread);
    reader->located = reader->cursor = cursor;
    reader->end = cursor + unread;
    do {
        read_more(reader);
        reader->limit = find_limit(reader);
    } while (reader->limit == reader->cursor && !reader->ended);
    memset(reader->end, 0, FPCMP_PADDING);
}

bool fpcmp_reader_refill(struct fpcmp_reader *reader)
{
    if (!reader->ended) {
        slide(reader);
        supply_final_newline(reader);
    }
    return reader->cursor < reader->limit;
}

static bool starts_with(const struct fpcmp_reader *reader, const char *bytes, size_t size)
{
    return reader->line == 1 && (size_t)(reader->end - reader->cursor) >= size &&
           memcmp(reader->cursor, bytes, size) == 0;
}

/* UTF-16 with no mark would be read as one number per digit, which can hide a difference. */
static bool alternates_with_nul(const struct fpcmp_reader *reader)
{
    const char *text = reader->cursor;
    ptrdiff_t size = 0;
    while (size < 32 && text + size < reader->end) {
        if (size > 0 && !text[size] == !text[size - 1])
            return false;
        if (text[size++] == '\n')
            break;
    }
    return size >= 5;
}

bool fpcmp_reader_open(struct fpcmp_reader *reader, const struct fpcmp_input *input,
                       const char *ignore, bool as_text, char message[FPCMP_MESSAGE_SIZE])
{
    reader->input = *input;
    if (!input->name)
        reader->input.name = "input";
    reader->as_text = as_text;
    reader->message = message;
    reader->line = reader->column = 1;
    reader->located = reader->limit = reader->cursor = reader->end = read_area(reader);
    reader->end[-1] = '\n';
    if (ignore) {
        reader->filter = fpcmp_filter_open(input, ignore, message);
        if (!reader->filter)
            return false;
    }

    slide(reader);
    if (starts_with(reader, "\xff\xfe\0\0", 4) || starts_with(reader, "\0\0\xfe\xff", 4))
        fail(reader, "is UTF-32 text; ", "convert it with iconv -f UTF-32 -t UTF-8");
    else if (starts_with(reader, "\xff\xfe", 2) || starts_with(reader, "\xfe\xff", 2))
        fail(reader, "is UTF-16 text; ", "convert it with iconv -f UTF-16 -t UTF-8");
    else if (as_text && alternates_with_nul(reader))
        fail(reader, "looks like UTF-16 text, as every other byte is NUL; ", "convert it to UTF-8");

    const size_t mark = sizeof FPCMP_UTF8_MARK - 1;
    if (as_text && starts_with(reader, FPCMP_UTF8_MARK, mark)) {
        read_area(reader)[mark - 1] = '\n';
        reader->located = reader->cursor += mark;
    }
    supply_final_newline(reader);
    return !*message;
}

void fpcmp_reader_close(struct fpcmp_reader *reader)
{
    fpcmp_filter_close(reader->filter);
}

static void escape(char excerpt[FPCMP_EXCERPT_SIZE], const char *text, const char *end)
{
    static const char named[] = "\n\r\t\\", names[] = "nrt\\";
    const char *last = excerpt + FPCMP_EXCERPT_SIZE - sizeof "\\xff...";
    for (; text < end && excerpt <= last; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte >= ' ' && byte <= '~' && byte != '\\') {
            *excerpt++ = *text;
            continue;
        }
        const char *name = memchr(named, byte, sizeof named - 1);
        excerpt += name ? snprintf(excerpt, sizeof "\\n", "\\%c", names[name - named])
                        : snprintf(excerpt, sizeof "\\xff", "\\x%02x", byte);
    }
    *excerpt = '\0';
    if (text < end)
        memcpy(excerpt, "...", sizeof "...");
}

void fpcmp_reader_place(struct fpcmp_reader *reader, const char *end, struct fpcmp_place *place)
{
    locate_cursor(reader);
    place->line = reader->line;
    place->column = reader->column;
    place->at_end = reader->cursor == reader->end;

    const char *text = reader->cursor;
    if (place->at_end) {
        end = text;
    } else if (!end) {
        /* Escaped bytes are wide, and could crowd out the one that differs. */
        while (reader->cursor - text < WORD_BEFORE && text[-1] > ' ' && text[-1] <= '~')
            text--;
        end = reader->cursor + 1;
        while (end < reader->end && end - text < FPCMP_EXCERPT_SIZE && end[-1] != '\n' &&
               !fpcmp_is_space(*end))
            end++;
    }
    escape(place->text, text, end);
}
