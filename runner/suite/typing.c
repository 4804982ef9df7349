#include "suite/typing.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <yaml.h>

enum {
    EXCERPT_LIMIT = 200
};

enum likeness {
    LIKE_SPACE,
    LIKE_QUOTE,
    LIKE_MINUS
};

static const struct lookalike {
    const char *character;
    enum likeness like;
    const char *advice;
} lookalikes[] = {
    {"\u00a0", LIKE_SPACE, "it holds a non-breaking space (U+00A0); type an ordinary space"},
    {"\u202f", LIKE_SPACE, "it holds a non-breaking space (U+202F); type an ordinary space"},
    {"\u2009", LIKE_SPACE, "it holds a thin space (U+2009); type an ordinary space"},
    {"\u3000", LIKE_SPACE, "it holds a wide space (U+3000); type an ordinary space"},
    {"\u200b", LIKE_SPACE, "it holds a zero-width space (U+200B); delete that"},
    {"\ufeff", LIKE_SPACE, "it holds a byte order mark (U+FEFF); delete that"},
    {"\u2018", LIKE_QUOTE, "it holds a smart quote (U+2018); type a straight one, '"},
    {"\u2019", LIKE_QUOTE, "it holds a smart quote (U+2019); type a straight one, '"},
    {"\u201c", LIKE_QUOTE, "it holds a smart quote (U+201C); type a straight one, \""},
    {"\u201d", LIKE_QUOTE, "it holds a smart quote (U+201D); type a straight one, \""},
    {"\u201e", LIKE_QUOTE, "it holds a smart quote (U+201E); type a straight one, \""},
    {"\u2010", LIKE_MINUS, "it holds a Unicode hyphen (U+2010); type an ASCII -"},
    {"\u2011", LIKE_MINUS, "it holds a non-breaking hyphen (U+2011); type an ASCII -"},
    {"\u2012", LIKE_MINUS, "it holds a figure dash (U+2012); type an ASCII -"},
    {"\u2013", LIKE_MINUS, "it holds an en dash (U+2013); type an ASCII -"},
    {"\u2014", LIKE_MINUS, "it holds an em dash (U+2014); type an ASCII - or --"},
    {"\u2212", LIKE_MINUS, "it holds a Unicode minus sign (U+2212); type an ASCII -"},
};

static const struct lookalike *lookalike_at(const char *text)
{
    for (size_t i = 0; (unsigned char)*text >= 0x80 && i < COUNT_OF(lookalikes); i++)
        if (text_starts_with(text, lookalikes[i].character))
            return &lookalikes[i];
    return NULL;
}

const char *typing_find_lookalike(const char *text, size_t length)
{
    for (size_t i = 0; i < length && text[i]; i++) {
        const struct lookalike *found = lookalike_at(text + i);
        if (found)
            return found->advice;
    }
    return NULL;
}

const char *typing_check_flag(const char *flag)
{
    for (const char *at = flag; *at; at++) {
        const struct lookalike *found = lookalike_at(at);
        if (found && found->like == LIKE_SPACE && at[strlen(found->character)] == '-')
            return found->advice;
    }
    if (flag[0] != '-' || !flag[1])
        return typing_find_lookalike(flag, 1);
    if (strchr("DUILlBTJi", flag[1]))
        return NULL;
    return typing_find_lookalike(flag, strcspn(flag, strchr(flag, '/') ? "=,/" : ","));
}

const char *typing_check_plain(const char *text)
{
    const struct lookalike *first = lookalike_at(text);
    if (first && first->like == LIKE_SPACE)
        return first->advice;
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        const struct lookalike *last = &lookalikes[i];
        if (!text_ends_with(text, last->character))
            continue;
        if (last->like == LIKE_SPACE)
            return last->advice;
        if (last->like == LIKE_QUOTE && first && first->like == LIKE_QUOTE)
            return first->advice;
    }
    return NULL;
}

const char *typing_excerpt(struct arena *arena, const char *text)
{
    if (strnlen(text, EXCERPT_LIMIT + 1) <= EXCERPT_LIMIT)
        return text;
    return text_format(arena, "%.*s...", EXCERPT_LIMIT, text);
}

/* The first `length` bytes of the source, in UTF-8. */
static const char *decode(struct arena *arena, const yaml_parser_t *yaml, struct text source,
                          size_t length)
{
    if (yaml->encoding != YAML_UTF16LE_ENCODING && yaml->encoding != YAML_UTF16BE_ENCODING)
        return text_copy_bytes(arena, text_string(&source), length);
    size_t room = 2 * length;
    char *decoded = arena_allocate(arena, room + 1), *end = decoded;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &source.bytes, &length, &end, &room);
        iconv_close(converter);
    }
    return decoded;
}

/* Moves to the start of line `wanted`, or of the last line, and returns its number. */
static int seek_line(const char **text, size_t wanted)
{
    size_t line = 1;
    for (; line < wanted; line++) {
        const char *end = strpbrk(*text, "\r\n");
        if (!end)
            break;
        *text = end + (text_starts_with(end, "\r\n") ? 2 : 1);
    }
    return (int)line;
}

static const char *line_text(struct arena *arena, const char *text, size_t line)
{
    if (text_starts_with(text, "\ufeff"))
        text += strlen("\ufeff");
    seek_line(&text, line);
    return text_copy_bytes(arena, text, strcspn(text, "\r\n"));
}

static const char *advise(const char *problem, const char *line)
{
    static const struct {
        const char *in_problem, *in_line, *advice;
    } causes[] = {
        {"", "<<<<<<<", "resolve the merge conflict"},
        {"", "=======", "resolve the merge conflict"},
        {"", "```", "remove the Markdown fence"},
        {"alphabetic or numeric", "*", "put a value that starts with * in quotes, as in \"*.c\""},
        {"alphabetic or numeric", "&", "put a value that starts with ! or & in quotes"},
        {"escape", "\\", "use single quotes, in which a backslash is plain text"},
        {"hexdecimal", "\\", "use single quotes, in which a backslash is plain text"},
        {"", "{exe}", "put the command in quotes"},
        {"", "{{", "put the expression in quotes"},
        {"", ": !", "put a value that starts with ! in quotes"},
        {"end of stream", "", "close the quote"},
        {"',' or", "", "close the bracket, and put values that hold any of ,:[]{} in quotes"},
        {"mapping values", "",
         "line the key up with its neighbours, and put a value that holds `: ` in quotes"},
        {"expected key", ": [", "put text that starts with [ in quotes"},
        {"expected ':'", "", "write `key: value`, with a space after the colon"},
        {"cannot start any token", "", "put a value that starts with @, % or ` in quotes"},
    };
    if (memchr(line, '\t', strspn(line, " \t-")) || strstr(problem, "tab character"))
        return "it is indented with a tab, which YAML forbids; use spaces";
    const char *lookalike = typing_find_lookalike(line, strcspn(line, "#"));
    if (lookalike)
        return lookalike;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strstr(problem, causes[i].in_problem) && strstr(line, causes[i].in_line))
            return causes[i].advice;
    return "check the indentation and the quotes";
}

const char *typing_explain_yaml(struct arena *arena, const yaml_parser_t *yaml, struct text source,
                                int *line)
{
    const char *problem = yaml->problem ? yaml->problem : "out of memory";
    if (yaml->error == YAML_READER_ERROR) {
        size_t offset = yaml->problem_offset < source.length ? yaml->problem_offset : source.length;
        const char *before = decode(arena, yaml, source, offset);
        *line = seek_line(&before, SIZE_MAX);
        return text_format(arena, "%s after `%s`; save the file as plain text in UTF-8", problem,
                           typing_excerpt(arena, before));
    }

    /* What is left open is noticed only later, so blame the line where it starts. */
    bool left_open =
        yaml->context && (strstr(yaml->context, "simple key") || strstr(yaml->context, "a flow ") ||
                          strstr(problem, "end of stream"));
    const char *text = decode(arena, yaml, source, source.length);
    size_t number = (left_open ? yaml->context_mark.line : yaml->problem_mark.line) + 1;

    /* A key with no true space after its colon runs on into the next line. */
    const char *above = line_text(arena, text, number - 1), *colon = strchr(above, ':');
    if (number > 1 && colon && lookalike_at(colon + 1))
        number--;
    const char *offending = line_text(arena, text, number);
    *line = (int)number;
    return text_format(arena, "bad YAML (%s) in `%s`; %s", problem,
                       typing_excerpt(arena, text_trim(arena, offending)),
                       advise(problem, offending));
}
