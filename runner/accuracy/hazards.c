#include "accuracy/hazards.h"

#include "base/path.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

static const char BIT_CAST[] = "reads the bits of a floating-point value";
static const char MAGIC_NUMBER[] = "has a constant that is made for the precision of one type";
static const char BINARY_INPUT[] = "reads floating-point values from a binary file";
static const char OTHER_DRAWS[] = "draws random numbers, which differ with their type";
static const char SETS_MODE[] = "uses the floating-point environment";

/* Scopes are not followed: a name counts as its latest declaration has it. */
struct search {
    struct arena *arena;
    const struct library_names *library;
    struct table real_types, real_variables;
    struct table declared; /* the names that the user's code gives a meaning of its own */
};

static bool is_real_type(const struct search *search, const struct token *token)
{
    return token_is_one_of(token, "float double") || table_get(&search->real_types, token->text);
}

static bool is_real(const struct search *search, const struct token *token)
{
    return is_real_type(search, token) || table_get(&search->real_variables, token->text);
}

static bool any_real(const struct search *search, const struct token *token,
                     const struct token *end)
{
    while (token < end && !is_real(search, token))
        token++;
    return token < end;
}

static bool is_integer_type(const struct token *token)
{
    const char *text = token->text + (token->text[0] == 'u');
    return token_is_one_of(token, "char short int long unsigned") ||
           (text_starts_with(text, "int") && text_ends_with(text, "_t"));
}

/* `type` starts a list of names, as in `double a, *b = f(x, y), c[3];`. */
static void note_declaration(struct search *search, const struct token *type)
{
    bool holds_reals = is_real_type(search, type);
    struct table *names =
        token_is(type - 1, "typedef") ? &search->real_types : &search->real_variables;
    bool expects_name = true;
    for (const struct token *token = type + 1;
         token->text[0] && !token_is_one_of(token, "; ) >") && !is_real_type(search, token) &&
         !is_integer_type(token);
         token++) {
        if (token_is_one_of(token, "( {")) {
            if (token_is(token, "{") && !token_is(token - 1, "="))
                return;
            token = token_closing(token);
        } else if (expects_name && token->kind == TOKEN_NAME && !token_is(token, "const")) {
            table_put(search->arena, names, token->text, holds_reals ? token : NULL);
            expects_name = false;
        } else {
            expects_name |= token_is(token, ",");
        }
    }
}

static const char *check_union(const struct search *search, const struct token *keyword)
{
    const struct token *body = keyword + (token_is(keyword + 1, "{") ? 1 : 2);
    if (!token_is(body, "{"))
        return NULL;
    bool has_real = false, has_integer = false;
    for (const struct token *token = body, *end = token_closing(body); token < end; token++) {
        has_real |= is_real_type(search, token);
        has_integer |= is_integer_type(token);
    }
    return has_real && has_integer ? "has a union of floating-point and integer members" : NULL;
}

/* `(TYPE *)&name`, where only one of the two is floating-point. */
static bool casts_bits(const struct search *search, const struct token *type)
{
    return token_is(type + 1, "*") && token_is(type + 2, ")") && token_is(type + 3, "&") &&
           !token_is(type, "void") && token_is_one_of(type + 5, "; ) , & | ^ > < + - =") &&
           is_real_type(search, type) != is_real(search, type + 4);
}

/* `memcpy(&to, &from,` likewise. */
static bool copies_bits(const struct search *search, const struct token *call)
{
    return token_is(call + 2, "&") && token_is(call + 4, ",") && token_is(call + 5, "&") &&
           token_is(call + 7, ",") && is_real(search, call + 3) != is_real(search, call + 6);
}

/* `reinterpret_cast<TYPE &>(name)` or `reinterpret_cast<TYPE *>(&name)` likewise. */
static bool reinterprets_bits(const struct search *search, const struct token *keyword)
{
    const struct token *end = keyword;
    while (end->text[0] && !token_is(end, "("))
        end++;
    const struct token *name = end + 1 + token_is(end + 1, "&");
    return (token_is(end - 2, "&") || name > end + 1) && token_is(name + 1, ")") &&
           !token_is_one_of(end - 3, "char void") &&
           any_real(search, keyword, end) != is_real(search, name);
}

/* The wide build runs at another time than strict, and in another process. */
static bool reads_clock(const struct token *call)
{
    for (const struct token *token = call, *end = token_closing(call + 1); token < end; token++)
        if (token_is_one_of(token, "time clock getpid") && token_is(token + 1, "("))
            return true;
    return false;
}

static const char *check_call(const struct search *search, const struct token *name)
{
    const struct library_names *library = search->library;
    if (token_is_one_of(name, "memcpy __builtin_memcpy memmove"))
        return copies_bits(search, name) ? BIT_CAST : NULL;
    if (token_is_one_of(name, "fread read"))
        return any_real(search, name, token_closing(name + 1)) ? BINARY_INPUT : NULL;
    if (token_is(name, "sizeof"))
        return is_real_type(search, name + 2) && token_is_one_of(name + 4, "= ! < >")
                   ? "chooses by the size of a floating-point type"
                   : NULL;
    if (token_is_one_of(name, "fesetround fesetenv fetestexcept _mm_setcsr"))
        return SETS_MODE;
    if (token_is_one_of(name, "srand srandom srand48 seed") && reads_clock(name))
        return "seeds its random numbers anew in each run";
    if (token_is_one_of(name, "vector_size __vector_size__"))
        return "has a vector of a fixed number of bytes";
    if (token_is_one_of(name, "nextafter nextafterf nexttoward"))
        return "steps to the next value of a type";
    if (table_get(&library->takers, name->text) && !table_get(&library->overloads, name->text) &&
        !table_get(&search->declared, name->text) && !token_is_one_of(name - 1, ". ->") &&
        !library_stand_in(search->arena, library, name->text))
        return text_format(search->arena, "calls %s, which has no wide form", name->text);
    return NULL;
}

static const char *check_name(struct search *search, const struct token *name)
{
    if (is_real_type(search, name) || is_integer_type(name))
        note_declaration(search, name);
    if (name[-1].kind == TOKEN_NAME &&
        !token_is_one_of(name - 1, "return else typedef const static"))
        table_put(search->arena, &search->declared, name->text, name);

    if (token_is(name, "union"))
        return check_union(search, name);
    if (token_is_one_of(name, "_Float16 __fp16 __bf16 _Float32 _Float64 _Float128 __float128") ||
        (table_get(&search->library->types, name->text) &&
         !table_get(&search->declared, name->text)))
        return text_format(search->arena, "uses %s, which is not widened", name->text);
    if (casts_bits(search, name) || token_is_one_of(name, "bit_cast __builtin_bit_cast") ||
        (token_is(name, "reinterpret_cast") && reinterprets_bits(search, name)))
        return BIT_CAST;
    /* Where it names float or double itself, that is not rewritten. */
    if (library_draws(name) && !token_is_one_of(name + 2, "float double >") &&
        !is_integer_type(name + 2))
        return OTHER_DRAWS;
    return token_is(name + 1, "(") ? check_call(search, name) : NULL;
}

/* Adding one of these rounds to a whole number, and multiplying by 2^27 + 1 splits a double. A
 * power of two that scales is harmless. */
static bool is_magic(const struct token *number)
{
    double value = token_real_value(number);
    bool scales = token_is_one_of(number - 1, "* /") || token_is_one_of(number + 1, "* /");
    return value == 0x1.8p52 || value == 0x1.8p23 || value == 0x1p27 + 1 ||
           ((value == 0x1p52 || value == 0x1p23) && !scales) ||
           (token_is_one_of(number, "51 52") && token_is(number - 1, "<") &&
            token_is(number - 2, "<"));
}

struct hazards hazards_in_c(struct arena *arena, struct tokens tokens,
                            const struct library_names *library)
{
    struct search search = {.arena = arena, .library = library};
    struct hazards hazards = {0};
    for (const struct token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        if (!token->is_users)
            continue;
        const char *hazard = token->kind == TOKEN_NAME ? check_name(&search, token)
                             : token->kind == TOKEN_NUMBER && is_magic(token) ? MAGIC_NUMBER
                                                                              : NULL;
        if (hazard)
            *ARRAY_ADD(arena, hazards) = (struct hazard){
                token, text_format(arena, "%s:%d %s", path_name(token->file), token->line, hazard)};
    }
    return hazards;
}

static const struct {
    const char *pattern, *hazard;
    bool only_in_quadruple;
} fortran_hazards[] = {
    {"(^|[^a-z0-9_])(transfer|equivalence) *\\(", BIT_CAST, false},
    {"(^|[^a-z0-9_])(nearest|ieee_next_after) *\\(", "steps to the next value of a type", false},
    {"ieee_set_rounding_mode", SETS_MODE, false},
    {"random_number *\\(", OTHER_DRAWS, true},
    {"\\*\\* *(52|23)([^0-9]|$)|6755399441055744|12582912\\.|134217729", MAGIC_NUMBER, false},
};

const char *hazards_in_fortran(struct arena *arena, const char *path, const char *text,
                               bool is_quadruple)
{
    bool is_fixed_form = !isdigit((unsigned char)path[strlen(path) - 1]);
    for (size_t i = 0; i < COUNT_OF(fortran_hazards); i++) {
        regex_t pattern;
        if ((fortran_hazards[i].only_in_quadruple && !is_quadruple) ||
            regcomp(&pattern, fortran_hazards[i].pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB))
            continue;
        const char *rest = text;
        int number = 0;
        bool found = false;
        for (char *line; !found && (line = text_next_line(arena, &rest)); number++) {
            line[is_fixed_form && strchr("cC*", line[0]) ? 0 : strcspn(line, "!")] = '\0';
            found = regexec(&pattern, line, 0, NULL, 0) == 0;
        }
        regfree(&pattern);
        if (found)
            return text_format(arena, "%s:%d %s", path_name(path), number,
                               fortran_hazards[i].hazard);
    }
    return NULL;
}
