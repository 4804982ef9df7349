#include "suite/scan.h"

#include "base/file.h"
#include "base/path.h"
#include "suite/suite.h"

#include <ctype.h>
#include <string.h>

enum {
    SOURCE_SIZE_LIMIT = 256 * 1024 * 1024
};

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (is_word_character(at[length]))
        length++;
    return length;
}

static bool is_word(const char *at, const char *word)
{
    return text_starts_with(at, word) && !is_word_character(at[strlen(word)]);
}

static const char *after(const char *at, const char *closing)
{
    const char *end = strstr(at, closing);
    return end ? end + strlen(closing) : at + strlen(at);
}

/* Stops at `closing` or the end of the line, unless a backslash comes before. */
static const char *skip_escaped(const char *at, char closing)
{
    for (; *at && *at != closing && *at != '\n'; at++)
        if (*at == '\\' && at[1])
            at += text_starts_with(at + 1, "\r\n") ? 2 : 1;
    return at + (*at && *at != '\n');
}

/* The end of the comment, literal, word or other character at `at`. */
static const char *skip_token(struct arena *arena, const char *at)
{
    if (text_starts_with(at, "/*"))
        return after(at + 2, "*/");
    if (text_starts_with(at, "//"))
        return skip_escaped(at, '\n');
    if (*at == '"' || *at == '\'')
        return skip_escaped(at + 1, *at);
    const char *end = at + word_length(at);
    if (end == at)
        return at + 1;
    while (isdigit((unsigned char)*at) && *end == '\'' && is_word_character(end[1])) /* 1'000 */
        end += 1 + word_length(end + 1);
    if (end[-1] == 'R' && *end == '"' && end - at <= 3) /* R"x(...)x" */
        return after(end, text_format(arena, ")%.*s\"", (int)strcspn(end + 1, "(\n"), end + 1));
    return end;
}

/* Which branches of the preprocessor's conditions are open. Only `#if 0` is known to be false. */
struct conditions {
    int depth, dead_from;
};

static void read_directive(struct conditions *conditions, const char *at)
{
    at += strspn(at, " \t");
    if (text_starts_with(at, "if")) {
        conditions->depth++;
        if (!conditions->dead_from && is_word(at, "if") &&
            is_word(at + 2 + strspn(at + 2, " \t"), "0"))
            conditions->dead_from = conditions->depth;
    } else if (text_starts_with(at, "el") || is_word(at, "endif")) {
        if (conditions->dead_from == conditions->depth)
            conditions->dead_from = 0;
        conditions->depth -= is_word(at, "endif") && conditions->depth;
    }
}

/* A definition is the name, a list in parentheses, perhaps words like `noexcept`, and a brace. */
static void scan_c(struct arena *arena, const char *at, struct definitions *found)
{
    struct conditions conditions = {0};
    bool *pending = NULL, in_directive = false, has_list = false;
    int parentheses = 0;
    for (; *at; at = skip_token(arena, at)) {
        if (*at == '\\' && (at[1] == '\n' || text_starts_with(at + 1, "\r\n"))) {
            at = strchr(at, '\n');
        } else if (*at == '\n') {
            in_directive = false;
        } else if (*at == '#' && !in_directive) {
            in_directive = true;
            read_directive(&conditions, at + 1);
        } else if (in_directive || conditions.dead_from) {
            continue;
        } else if (is_word(at, "fpk_kernel") || is_word(at, "main")) {
            pending = *at == 'f' ? &found->kernel : &found->main;
            parentheses = 0;
            has_list = false;
        } else if (pending && (*at == '(' || *at == ')')) {
            parentheses += *at == '(' ? 1 : -1;
            has_list = true;
            if (parentheses < 0)
                pending = NULL;
        } else if (pending && !parentheses && strchr("{;,=}", *at)) {
            *pending |= *at == '{' && has_list;
            pending = NULL;
        }
    }
}

/* One line in lower case, without its comment or its spaces. */
static const char *fortran_code(struct arena *arena, const char *line, bool fixed_form)
{
    struct text code = {.arena = arena};
    char quote = 0;
    if (fixed_form && *line && strchr("cC*", *line))
        return "";
    for (; *line && (quote || *line != '!'); line++) {
        if (*line == quote)
            quote = 0;
        else if (!quote && (*line == '"' || *line == '\''))
            quote = *line;
        if (!isspace((unsigned char)*line))
            text_append(&code, "%c", *line == '"' ? '\'' : tolower((unsigned char)*line));
    }
    return text_string(&code);
}

static void scan_fortran(struct arena *arena, const char *cursor, bool fixed_form,
                         struct definitions *found)
{
    struct text statement = {.arena = arena};
    int interfaces = 0;
    for (const char *line; (line = text_next_line(arena, &cursor));) {
        const char *code = fortran_code(arena, line, fixed_form);
        code += *code == '&';
        bool continued = text_ends_with(code, "&");
        text_append_bytes(&statement, code, strlen(code) - continued);
        if (continued || !*code)
            continue;
        code = text_string(&statement);
        statement = (struct text){.arena = arena};

        const char *subroutine = strstr(code, "subroutine");
        bool assigns = code[strcspn(code, "=(")] == '=' || strstr(code, ")=");
        if (assigns)
            continue;
        if (text_starts_with(code, "interface") || text_equal(code, "abstractinterface"))
            interfaces++;
        else if (text_starts_with(code, "endinterface") && interfaces)
            interfaces--;
        else if (text_starts_with(code, "program") && !code[word_length(code)])
            found->main = true;
        else if (!interfaces && subroutine && subroutine < code + word_length(code) &&
                 (strstr(code, "subroutinefpk_kernel(") || strstr(code, "name='fpk_kernel'")))
            found->kernel = true;
    }
}

bool scan_source(const char *path, struct definitions *found, struct error *error)
{
    struct arena arena = {0};
    struct text source = {.arena = &arena};
    bool read = file_read(path, SOURCE_SIZE_LIMIT, &source, error);
    const char *text = text_string(&source);
    if (text_starts_with(text, "\ufeff"))
        text += strlen("\ufeff");
    if (read && language_of(path) == LANGUAGE_FORTRAN)
        scan_fortran(&arena, text, !strpbrk(path_extension(path), "09"), found);
    else if (read)
        scan_c(&arena, text, found);
    arena_free(&arena);
    return read;
}
