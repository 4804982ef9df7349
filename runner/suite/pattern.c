#include "suite/pattern.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIZE_LIMIT = 2000, /* items, once regcomp() has written the repeats out */
    GROUP_LIMIT = 20,
    EMPTY_LIMIT = 24 /* items in a row that can match nothing; regcomp() tries every subset */
};

/* What a part of a pattern grows to. */
struct cost {
    size_t size;
    bool optional;  /* it can match without taking a character */
    size_t anchors; /* ^, $ and word boundaries */
};

struct translator {
    const char *at;
    struct text posix;
    struct error *error;
};

static bool read_choices(struct translator *translator, int depth, struct cost *cost);

static void copy(struct translator *translator, size_t length)
{
    text_append_bytes(&translator->posix, translator->at, length);
    translator->at += length;
}

static bool replace_escape(struct translator *translator, bool in_brackets)
{
    static const struct {
        const char *escape, *outside, *inside;
    } escapes[] = {{"\\d", "[0-9]", "0-9"},
                   {"\\D", "[^0-9]", NULL},
                   {"\\t", "\t", "\t"},
                   {"\\s", "[[:space:]]", "[:space:]"},
                   {"\\w", "[[:alnum:]_]", "[:alnum:]_"}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        const char *spelt = in_brackets ? escapes[i].inside : escapes[i].outside;
        if (spelt && text_starts_with(translator->at, escapes[i].escape)) {
            text_append(&translator->posix, "%s", spelt);
            translator->at += 2;
            return true;
        }
    }
    return false;
}

static void read_brackets(struct translator *translator)
{
    copy(translator, translator->at[1] == '^' ? 2 : 1);
    if (*translator->at == ']')
        copy(translator, 1);
    while (*translator->at && *translator->at != ']') {
        const char *at = translator->at, *end = NULL;
        if (at[0] == '[' && at[1] && strchr(":.=", at[1]))
            end = strstr(at + 2, (char[]){at[1], ']', 0});
        if (!replace_escape(translator, true))
            copy(translator, end ? (size_t)(end + 2 - at) : 1);
    }
    copy(translator, *translator->at != 0);
}

static bool read_item(struct translator *translator, int depth, struct cost *cost)
{
    const char *at = translator->at;
    *cost = (struct cost){.size = 1};
    if (*at == '(') {
        if (depth == GROUP_LIMIT)
            return error_set(translator->error, "groups nest deeper than the limit of %d",
                             GROUP_LIMIT);
        copy(translator, 1);
        if (text_starts_with(translator->at, "?:"))
            translator->at += 2;
        if (!read_choices(translator, depth + 1, cost))
            return false;
        cost->size++;
        copy(translator, *translator->at == ')');
    } else if (*at == '[') {
        read_brackets(translator);
    } else if (*at == ')') {
        return error_set(translator->error, "a ) has no ( before it; write \\) for the character");
    } else if (*at != '\\' || !at[1]) {
        cost->anchors = cost->optional = *at == '^' || *at == '$';
        copy(translator, 1);
    } else if (!replace_escape(translator, false)) {
        if (isalnum((unsigned char)at[1]) && !strchr("SWbB", at[1]))
            return error_set(translator->error, "\\%c is not supported; spell out what it matches",
                             at[1]);
        cost->anchors = cost->optional = strchr("bB<>`'", at[1]);
        copy(translator, 2);
    }
    return true;
}

static bool read_repeat(struct translator *translator, struct cost *cost)
{
    const char *at = translator->at;
    if (!*at || !strchr("*+?{", *at))
        return true;
    size_t length = 1, least = *at == '+', copies = 1 + least;
    if (*at == '{') {
        char *end;
        least = copies = strtoul(at + 1, &end, 10);
        if (*end == ',')
            copies = end[1] == '}' ? least + 1 : strtoul(end + 1, &end, 10);
        length = 1 + strspn(at + 1, "0123456789,");
        if (at[length++] != '}')
            return error_set(translator->error, "a { starts no count; write \\{ for the character");
    }
    copy(translator, length);
    /* A lazy repeat matches the same lines. */
    translator->at += *translator->at == '?';
    if (*translator->at && strchr("*+?{", *translator->at))
        return error_set(translator->error, "one repeat follows another; remove one");
    if (cost->optional && *at != '?')
        return error_set(translator->error, "what it repeats can be empty; simplify it");
    cost->size = least > SIZE_LIMIT || copies > SIZE_LIMIT ? SIZE_LIMIT + 1
                                                           : cost->size * (copies ? copies : 1);
    cost->optional |= least == 0;
    return true;
}

static bool read_choices(struct translator *translator, int depth, struct cost *cost)
{
    size_t empty_run = 0;
    bool all_optional = true;
    *cost = (struct cost){0};
    while (*translator->at && !(depth && *translator->at == ')')) {
        struct cost item = {.size = 1};
        if (*translator->at == '|') {
            copy(translator, 1);
            cost->optional |= all_optional;
            all_optional = true;
        } else if (read_item(translator, depth, &item) && read_repeat(translator, &item)) {
            all_optional &= item.optional;
        } else {
            return false;
        }
        cost->size += item.size;
        cost->anchors += item.anchors;
        empty_run = item.optional ? empty_run + 1 + 3 * item.anchors : 0;
        if (cost->size > SIZE_LIMIT || empty_run > EMPTY_LIMIT)
            return error_set(translator->error,
                             "it passes the limit of %d items with its repeats written out, or of "
                             "%d optional ones in a row; simplify it",
                             SIZE_LIMIT, EMPTY_LIMIT);
    }
    cost->optional |= all_optional;
    return true;
}

const char *pattern_prepare(struct arena *arena, const char *written, struct error *error)
{
    struct translator translator = {written, {.arena = arena}, error};
    struct cost cost;
    if (!read_choices(&translator, 0, &cost))
        return NULL;

    regex_t compiled;
    int status = regcomp(&compiled, text_string(&translator.posix), REG_EXTENDED | REG_NOSUB);
    if (status != 0) {
        char reason[128];
        regerror(status, &compiled, reason, sizeof reason);
        error_set(error, "%s; put \\ before any of ()[]{}*+? that is meant as a character", reason);
        return NULL;
    }
    regfree(&compiled);
    return text_string(&translator.posix);
}

bool pattern_matches(const char *pattern, const char *text)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
}
