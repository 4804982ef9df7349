#include "report/layout.h"

#include <string.h>

const char *layout_name(struct arena *arena, const char *name)
{
    struct text text = {.arena = arena};
    for (const char *at = text_printable(arena, name ? name : ""); *at;) {
        size_t length = strcspn(at, "\n\t");
        text_append_bytes(&text, at, length);
        at += length;
        if (*at)
            text_append(&text, "\\x%02x", *at++);
    }
    return text_string(&text);
}

const char *layout_list(struct arena *arena, struct words names, size_t limit)
{
    struct words shown = {.items = names.items, .count = names.count < limit ? names.count : limit};
    const char *list = layout_name(arena, words_join(arena, shown, ", "));
    return names.count > limit ? text_format(arena, "%s and %zu more", list, names.count - limit)
                               : list;
}

const char *layout_count(struct arena *arena, size_t count, const char *noun)
{
    return text_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static int characters(const char *string)
{
    int count = 0;
    for (; *string; string++)
        count += (*string & 0xc0) != 0x80;
    return count;
}

void layout_columns(struct text *text, const char *indent, const char *alignments,
                    struct words fields)
{
    struct arena arena = {0};
    size_t count = strlen(alignments);
    struct column {
        int width;
        bool used;
    } *columns = ARENA_NEW_ARRAY(&arena, struct column, count);

    fields = words_copy(&arena, fields);
    for (size_t i = 0; i < fields.count; i++) {
        struct column *column = &columns[i % count];
        fields.items[i] = layout_name(&arena, fields.items[i]);
        int width = characters(fields.items[i]);
        column->width = width > column->width ? width : column->width;
        column->used |= (i >= count || fields.count == count) && width > 0;
    }

    for (size_t row = 0; row < fields.count; row += count) {
        text_append(text, "%s", indent);
        int owed = 0; /* spaces, written only if something follows them */
        for (size_t i = 0; i < count; i++) {
            if (!columns[i].used)
                continue;
            const char *field = fields.items[row + i];
            int padding = columns[i].width - characters(field);
            owed += alignments[i] == 'r' ? padding : 0;
            if (*field) {
                text_append(text, "%*s%s", owed, "", field);
                owed = 0;
            }
            owed += 2 + (alignments[i] == 'r' ? 0 : padding);
        }
        text_append(text, "\n");
    }
    arena_free(&arena);
}
