#include "accuracy/library.h"

#include <string.h>

static void add(struct arena *arena, struct table *set, const char *name)
{
    table_put(arena, set, name, name);
}

static bool is_narrow(const struct library_names *library, const struct token *token)
{
    return token->kind == TOKEN_NAME &&
           (token_is(token, "float") ||
            (token_is(token, "double") && !token_is(token - 1, "long")) ||
            table_get(&library->types, token->text));
}

static bool has_narrow(const struct library_names *library, const struct token *token,
                       const struct token *end)
{
    while (token < end && !is_narrow(library, token))
        token++;
    return token < end;
}

static void read_function(struct arena *arena, struct library_names *library,
                          const struct token *first, const struct token *name)
{
    const struct token *end = token_closing(name + 1);
    if (token_is(name - 1, "\"\""))
        return; /* a literal's suffix, such as the `if` of <complex> */
    if (text_starts_with(name->text, STAND_IN_PREFIX)) {
        add(arena, &library->stand_ins, name->text + strlen(STAND_IN_PREFIX));
        if (token_is(end + 1, "__asm__"))
            add(arena, &library->libm, name->text + strlen(STAND_IN_PREFIX));
    } else if (has_narrow(library, name + 1, end)) {
        add(arena, &library->takers, name->text);
    } else if (has_narrow(library, first, name) && !token_is(name - 1, "*")) {
        add(arena, &library->givers, name->text);
    }
    for (const struct token *token = name; token < end; token++)
        if (token_is(token, "long") && token_is(token + 1, "double"))
            add(arena, &library->overloads, name->text);
}

/* Reads one declaration at the level of a file or a namespace. Returns its last token. */
static const struct token *read_declaration(struct arena *arena, struct library_names *library,
                                            const struct token *first)
{
    const struct token *token = first, *function = NULL, *last_name = NULL;
    bool is_typedef = false, is_template = false, is_scope = false;
    for (; token[1].text[0] && !token_is(token, ";") && !token_is(token, "}"); token++) {
        is_typedef |= token_is(token, "typedef");
        is_template |= token_is(token, "template");
        is_scope |= token_is(token, "namespace");
        if (token_is(token, "{")) {
            if (is_scope || token[-1].text[0] == '"')
                return token;
            token = token_closing(token);
            if (!is_typedef)
                break;
        } else if (token_is(token, "(")) {
            if (!function && token[-1].kind == TOKEN_NAME && !token_is(token - 1, "__attribute__"))
                function = token - 1;
            token = token_closing(token);
        } else if (token->kind == TOKEN_NAME && !token_is(token, "__attribute__")) {
            last_name = token;
        }
    }
    if (is_typedef && !function && last_name && has_narrow(library, first, last_name))
        add(arena, &library->types, last_name->text);
    else if (function && !is_typedef && !is_template)
        read_function(arena, library, first, function);
    return token;
}

struct library_names library_read(struct arena *arena, struct tokens tokens)
{
    struct library_names library = {0};
    for (const struct token *token = tokens.items; token < tokens.items + tokens.count; token++)
        if (!token->is_users)
            token = read_declaration(arena, &library, token);
    return library;
}

const char *library_stand_in(struct arena *arena, const struct library_names *library,
                             const char *function)
{
    if (text_starts_with(function, "__builtin_"))
        function += strlen("__builtin_");
    const char *name = table_get(&library->stand_ins, function);
    if (name || !text_ends_with(function, "f"))
        return name;
    return table_get(&library->stand_ins, text_copy_bytes(arena, function, strlen(function) - 1));
}

bool library_draws(const struct token *name)
{
    return token_is(name + 1, "<") &&
           (token_is(name, "generate_canonical") ||
            (text_ends_with(name->text, "_distribution") && !strstr(name->text, "_int_")));
}
