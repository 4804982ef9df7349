#include "base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static char *make_room(struct text *text, size_t length)
{
    text->bytes =
        arena_reserve(text->arena, text->bytes, &text->capacity, text->length + length + 1, 1);
    char *room = text->bytes + text->length;
    text->length += length;
    room[length] = '\0';
    return room;
}

void text_append_bytes(struct text *text, const void *bytes, size_t length)
{
    char *room = make_room(text, length);
    if (length)
        memcpy(room, bytes, length);
}

void text_append_list(struct text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char usual[512]; /* so that most texts are formatted only once */
    int measured = vsnprintf(usual, sizeof usual, format, arguments);
    size_t length = measured < 0 ? 0 : (size_t)measured;
    if (length < sizeof usual)
        text_append_bytes(text, usual, length);
    else
        vsnprintf(make_room(text, length), length + 1, format, again);
    va_end(again);
}

void text_append(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_append_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

char *text_format(struct arena *arena, const char *format, ...)
{
    struct text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&text, format, arguments);
    va_end(arguments);
    return text.bytes;
}

char *text_copy_bytes(struct arena *arena, const void *bytes, size_t length)
{
    struct text text = {.arena = arena};
    text_append_bytes(&text, bytes, length);
    return text.bytes;
}

char *text_copy(struct arena *arena, const char *string)
{
    return text_copy_bytes(arena, string, strlen(string));
}

bool text_equal(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

bool text_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

char *text_trim(struct arena *arena, const char *string)
{
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length && isspace((unsigned char)string[length - 1]))
        length--;
    return text_copy_bytes(arena, string, length);
}

char *text_next_line(struct arena *arena, const char **cursor)
{
    const char *start = *cursor;
    if (!*start)
        return NULL;
    size_t length = strcspn(start, "\n");
    *cursor = start + length + (start[length] == '\n');
    return text_copy_bytes(arena, start, length - (length && start[length - 1] == '\r'));
}

const char *text_shorten(struct arena *arena, const char *string, size_t limit)
{
    size_t length = strlen(string);
    if (length <= limit)
        return text_copy(arena, string);
    size_t tail = limit / 4, head = limit - tail;
    return text_format(arena, "%.*s\n[%zu bytes left out]\n%s", (int)head, string, length - limit,
                       string + length - tail);
}

/* The length of the printable character at `bytes`, or 0. The runner keeps the C locale, so that
 * numbers read the same everywhere, which rules out mbrtowc(). */
static size_t printable_length(const unsigned char *bytes)
{
    static const uint32_t smallest[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return isprint(bytes[0]) || bytes[0] == '\n' || bytes[0] == '\t';
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;

    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fu);
    }
    bool banned_in_xml = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code < smallest[length] || code > 0x10ffff || banned_in_xml ? 0 : length;
}

const char *text_printable(struct arena *arena, const char *string)
{
    struct text text = {.arena = arena};
    const unsigned char *start = (const unsigned char *)string, *end = start;
    while (*end) {
        size_t length = printable_length(end);
        end += length;
        if (!length) {
            text_append_bytes(&text, start, (size_t)(end - start));
            text_append(&text, "\\x%02x", *end);
            start = ++end;
        }
    }
    text_append_bytes(&text, start, (size_t)(end - start));
    return text.bytes;
}
