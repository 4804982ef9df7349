#include "explain/listing.h"

#include "base/path.h"
#include "base/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SYMBOL_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

bool place_equal(struct place left, struct place right)
{
    return left.line == right.line && text_equal(left.file, right.file);
}

const char *listing_read_string(struct arena *arena, const char **cursor)
{
    struct text text = {.arena = arena};
    const char *at = *cursor + 1;
    while (*at && *at != '"') {
        char byte = *at++;
        if (byte == '\\' && isdigit((unsigned char)*at)) {
            byte = 0;
            for (int digits = 0; digits < 3 && isdigit((unsigned char)*at); digits++)
                byte = (char)(byte * 8 + *at++ - '0');
        } else if (byte == '\\' && *at) {
            byte = *at++;
        }
        text_append_bytes(&text, &byte, 1);
    }
    *cursor = *at == '"' ? at + 1 : at;
    return text_string(&text);
}

/* .file NUMBER ["FOLDER"] "NAME" */
static void read_file_directive(struct arena *arena, const char *operands, struct table *files)
{
    const char *number = text_copy_bytes(arena, operands, strspn(operands, "0123456789"));
    const char *at = strchr(operands, '"');
    if (!*number || !at)
        return;
    const char *path = listing_read_string(arena, &at);
    at += strspn(at, " \t");
    if (*at == '"')
        path = path_join(arena, path, listing_read_string(arena, &at));
    table_put(arena, files, number, *path == '/' ? path_absolute(arena, path) : path);
}

static struct listing_line split(struct arena *arena, const char *text)
{
    const char *word = text + strspn(text, " \t"), *rest = word + strcspn(word, " \t");
    size_t length = strlen(rest);
    /* On Arm, a # before a digit is a number. */
    const char *comments[] = {" # ", "\t# ", " // ", "\t// ", " @ ", "\t@ "};
    for (size_t i = 0; i < COUNT_OF(comments) && !strchr(rest, '"'); i++) {
        const char *comment = strstr(rest, comments[i]);
        if (comment && (size_t)(comment - rest) < length)
            length = (size_t)(comment - rest);
    }
    return (struct listing_line){
        .text = text,
        .word = text_copy_bytes(arena, word, (size_t)(rest - word)),
        .operands = text_trim(arena, text_copy_bytes(arena, rest, length)),
    };
}

struct listing listing_parse(struct arena *arena, const char *text)
{
    struct listing listing = {0};
    struct table files = {0};
    struct place place = {0};
    const char *function = NULL, *cursor = text ? text : "";
    for (const char *next; (next = text_next_line(arena, &cursor));) {
        struct listing_line line = split(arena, next);
        const char *first = text_copy_bytes(arena, line.operands, strcspn(line.operands, ", \t"));
        const char *rest = line.operands + strlen(first);
        if (text_equal(line.word, ".file")) {
            read_file_directive(arena, line.operands, &files);
        } else if (text_equal(line.word, ".loc")) {
            place = (struct place){table_get(&files, first), strtol(rest, NULL, 10)};
        } else if (text_equal(line.word, ".type") && strstr(rest, "function")) {
            words_add(arena, &listing.functions, function = first);
            place = (struct place){0};
        } else if (text_equal(line.word, ".type")) {
            words_add(arena, &listing.objects, first);
        } else if (text_equal(line.word, ".size") && text_equal(first, function)) {
            function = NULL;
        }
        line.function = function;
        line.place = place.line > 0 ? place : (struct place){0};
        ARRAY_PUSH(arena, listing.lines, line);
    }
    return listing;
}

bool listing_is_instruction(const struct listing_line *line)
{
    return isalpha((unsigned char)line->word[0]) && !text_ends_with(line->word, ":");
}

void listing_add_references(struct arena *arena, const struct listing *listing, struct words *names)
{
    struct table seen = {0};
    ARRAY_EACH (function, listing->functions)
        table_put(arena, &seen, *function, "");
    ARRAY_EACH (line, listing->lines) {
        if (!listing_is_instruction(line))
            continue;
        if (!table_get(&seen, line->word))
            words_add_new(arena, names, line->word);
        table_put(arena, &seen, line->word, "");
        for (const char *at = line->operands; *(at += strcspn(at, SYMBOL_LETTERS));) {
            const char *name = text_copy_bytes(arena, at, strspn(at, SYMBOL_LETTERS));
            at += strlen(name);
            if (!table_get(&seen, name) && !isdigit((unsigned char)*name))
                words_add_new(arena, names, name);
            table_put(arena, &seen, name, "");
        }
    }
}

struct words listing_functions_at(struct arena *arena, const struct listing *listing,
                                  struct place place)
{
    struct words functions = {0};
    ARRAY_EACH (line, listing->lines)
        if (line->function && place_equal(line->place, place))
            words_add_new(arena, &functions, line->function);
    return functions;
}

struct place listing_start_of(const struct listing *listing, const char *function)
{
    ARRAY_EACH (line, listing->lines)
        if (line->place.file && text_equal(line->function, function))
            return line->place;
    return (struct place){0};
}
