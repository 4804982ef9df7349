#include "accuracy/functions.h"

/* The brace of `NAME(...) {`, or NULL. */
static const struct token *body_after(const struct token *name)
{
    if (name->kind != TOKEN_NAME || !token_is(name + 1, "(") ||
        token_is_one_of(name, "if for while switch catch __attribute__ alignas decltype"))
        return NULL;
    const struct token *next = token_closing(name + 1) + 1;
    while (token_is_one_of(next, "const noexcept override final"))
        next++;
    return token_is(next, "{") ? next : NULL;
}

struct functions functions_find(struct arena *arena, struct tokens tokens)
{
    struct functions functions = {0};
    for (const struct token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        const struct token *opening = token->is_users ? body_after(token) : NULL;
        if (!opening)
            continue;
        struct function function = {token, opening, token_closing(opening)};
        ARRAY_PUSH(arena, functions, function);
        token = function.closing;
    }
    return functions;
}
