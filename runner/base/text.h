/* Strings. Every result is NUL-terminated and lives in the arena. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"
#include "base/error.h"

#include <stdarg.h>

/* A string being built. Start with `struct text text = {.arena = arena}`. */
struct text {
    struct arena *arena;
    char *bytes;
    size_t length, capacity;
};

void text_append_bytes(struct text *text, const void *bytes, size_t length);
void text_append(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_append_list(struct text *text, const char *format, va_list arguments);

/* The text so far; "" when there is none. */
const char *text_string(const struct text *text);

char *text_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *text_copy(struct arena *arena, const char *string);
char *text_copy_bytes(struct arena *arena, const void *bytes, size_t length);

/* NULL equals only NULL. */
bool text_equal(const char *left, const char *right);
bool text_starts_with(const char *string, const char *prefix);
bool text_ends_with(const char *string, const char *suffix);

/* Without leading and trailing white space. */
char *text_trim(struct arena *arena, const char *string);

/* Returns the line at `*cursor`, without its LF or CRLF, and moves past it; NULL at the end. */
char *text_next_line(struct arena *arena, const char **cursor);

/* Keeps the start and the end of a string longer than `limit` bytes, and says what was cut. */
const char *text_shorten(struct arena *arena, const char *string, size_t limit);

/* Valid UTF-8 for JSON, XML and terminals: other bytes, and control characters but for newline and
 * tab, are written as \xNN. */
const char *text_printable(struct arena *arena, const char *string);

#endif
