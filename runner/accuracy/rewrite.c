#include "accuracy/rewrite.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* What a token becomes. */
struct edit {
    const char *text; /* or NULL to keep it */
    int casts_opened, casts_closed;
    const struct token *last; /* if `text` also replaces the tokens up to this one */
};

struct rewriter {
    struct arena *arena;
    struct tokens tokens;
    const struct library_names *library;
    const char *wide_type;
    bool is_cxx;
    struct edit *edits;
    struct table variables; /* one may be named as a function of the library is, such as y1 */
};

static struct edit *edit_of(struct rewriter *rewriter, const struct token *token)
{
    return &rewriter->edits[token - rewriter->tokens.items];
}

static void widen_type(struct rewriter *rewriter, const struct token *type)
{
    /* `double(x)` needs one word in C++, and _Complex takes no typedef. */
    bool is_complex = token_is_one_of(type - 1, "_Complex __complex__") ||
                      token_is_one_of(type + 1, "_Complex __complex__");
    edit_of(rewriter, type)->text = is_complex ? rewriter->wide_type : "fprepro_wide";
    if (token_is(type - 1, "long"))
        edit_of(rewriter, type - 1)->text = "";
}

/* The first token of `std::name`, `::name` or `name`. NULL for a member, or another namespace's. */
static const struct token *library_name_start(const struct token *name)
{
    if (token_is_one_of(name - 1, ". ->"))
        return NULL;
    if (!token_is(name - 1, "::"))
        return name;
    if (token_is(name - 2, "std"))
        return token_is(name - 3, "::") ? name - 3 : name - 2;
    bool is_qualified =
        (name[-2].kind == TOKEN_NAME && !token_is(name - 2, "return")) || token_is(name - 2, ">");
    return is_qualified ? NULL : name - 1;
}

/* A name that is not called may stand for the function, as in `integrate(sin, 0, 1)`. It is a
 * variable's if it ever stands where that could not. */
static void find_variables(struct rewriter *rewriter)
{
    const struct token *end = rewriter->tokens.items + rewriter->tokens.count;
    for (const struct token *name = rewriter->tokens.items; name < end; name++)
        if (name->is_users && name->kind == TOKEN_NAME && !token_is(name + 1, "(") &&
            !(token_is_one_of(name - 1, "( , = & { ? : return") &&
              token_is_one_of(name + 1, ") , ; } :")))
            table_put(rewriter->arena, &rewriter->variables, name->text, name);
}

static void use_stand_in(struct rewriter *rewriter, const struct token *start,
                         const struct token *name, const char *stand_in)
{
    bool is_libm = table_get(&rewriter->library->libm, stand_in);
    bool is_overloaded = is_libm && text_equal(name->text, stand_in) &&
                         table_get(&rewriter->library->overloads, stand_in);
    if (rewriter->is_cxx && is_overloaded)
        return;
    if (!token_is(name + 1, "(") &&
        (rewriter->is_cxx || table_get(&rewriter->variables, name->text)))
        return;
    for (; start < name; start++)
        edit_of(rewriter, start)->text = "";
    edit_of(rewriter, name)->text = text_format(rewriter->arena, STAND_IN_PREFIX "%s", stand_in);
}

static void cast(struct rewriter *rewriter, const struct token *first, const struct token *last)
{
    edit_of(rewriter, first)->casts_opened++;
    edit_of(rewriter, last)->casts_closed++;
}

static void widen_name(struct rewriter *rewriter, const struct token *name)
{
    const struct library_names *library = rewriter->library;
    const struct token *start = library_name_start(name);
    if (!start)
        return;
    const char *stand_in = library_stand_in(rewriter->arena, library, name->text);
    bool gives_narrow =
        (table_get(&library->givers, name->text) && !table_get(&library->takers, name->text)) ||
        token_is_one_of(name, "__builtin_inf __builtin_inff __builtin_huge_val __builtin_huge_valf "
                              "__builtin_nan __builtin_nanf");
    bool is_declared = start[-1].kind == TOKEN_NAME && !token_is(start - 1, "return");
    if (stand_in)
        use_stand_in(rewriter, start, name, stand_in);
    else if (gives_narrow && token_is(name + 1, "(") && !is_declared)
        cast(rewriter, start, token_closing(name + 1));
}

static void bar(struct rewriter *rewriter, const struct barred_function *barred)
{
    struct text body = {.arena = rewriter->arena};
    text_append(&body, "{ fprepro_barred(\"");
    for (const unsigned char *at = (const unsigned char *)barred->message; *at; at++)
        text_append(&body, isalnum(*at) ? "%c" : "\\%03o", *at);
    text_append(&body, "\"); }");
    *edit_of(rewriter, barred->function->opening) =
        (struct edit){.text = body.bytes, .last = barred->function->closing};
}

const char *rewrite_wide(struct arena *arena, const struct rewriting *rewriting)
{
    struct tokens tokens = rewriting->source.tokens;
    const char *text = rewriting->source.text;
    struct rewriter rewriter = {arena,
                                tokens,
                                &rewriting->library,
                                rewriting->wide_type,
                                rewriting->is_cxx,
                                .edits = ARENA_NEW_ARRAY(arena, struct edit, tokens.count)};
    find_variables(&rewriter);
    const struct token *end = tokens.items + tokens.count;
    for (const struct token *token = tokens.items; token < end; token++) {
        if (!token->is_users)
            continue;
        if (token_is_one_of(token, "float double") && !library_draws(token - 2))
            widen_type(&rewriter, token);
        else if (token->kind == TOKEN_NAME)
            widen_name(&rewriter, token);
        else if (!isnan(token_real_value(token)))
            cast(&rewriter, token, token);
    }
    ARRAY_EACH (barred, rewriting->barred)
        bar(&rewriter, barred);

    struct text wide = {.arena = arena};
    for (const struct token *token = tokens.items; token < end; token++) {
        const struct edit *edit = edit_of(&rewriter, token);
        if (!edit->text && !edit->casts_opened && !edit->casts_closed)
            continue;
        text_append_bytes(&wide, text, (size_t)(token->start - text));
        for (int i = 0; i < edit->casts_opened; i++)
            text_append(&wide, "((fprepro_wide)");
        text_append(&wide, "%s", edit->text ? edit->text : token->text);
        for (int i = 0; i < edit->casts_closed; i++)
            text_append(&wide, ")");
        token = edit->last ?: token;
        text = token->start + strlen(token->text);
    }
    text_append_bytes(&wide, text, strlen(text));
    return text_string(&wide);
}
