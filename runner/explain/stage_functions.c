/*
 * Which functions. The guilty unit is compiled to assembly twice, as `good` and as `bad`, and both
 * halves are linked. Every symbol is made global and weak, and the chosen functions of the bad half
 * strong, so the linker picks each function from one half, static ones too.
 */
#include "explain/stages.h"

#include "explain/delta.h"
#include "explain/emit.h"
#include "explain/source.h"
#include "report/layout.h"

#include <string.h>

enum {
    MOST_NAMES = 8,
    FIRST_GCC_WITH_MODREF = 11
};

/* A difference may need inlining, and gcc's numbered statics may or may not pair up. */
static const struct method {
    bool inlines, shares_numbered_data;
} methods[] = {{false, true}, {false, false}, {true, true}};

struct function_search {
    struct inquiry *inquiry;
    const struct method *method;
    size_t unit;
    struct setting base;
    struct listing good, bad;
};

/* clang changes the signature of a static function unless it is weak before optimisation. */
static const char *weakened_ir(struct inquiry *inquiry, const struct unit *unit)
{
    const char *cursor = emit_text(
        inquiry, unit, WORDS("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-fno-lto"));
    struct text text = {.arena = inquiry->arena};
    for (const char *line; cursor && (line = text_next_line(inquiry->arena, &cursor));) {
        bool is_function = text_starts_with(line, "define ");
        const char *linkage = is_function    ? line + strlen("define")
                              : *line == '@' ? strstr(line, " = internal ")
                                             : NULL;
        if (!linkage || strstr(line, " available_externally ") || strstr(line, ".text.startup") ||
            strstr(line, "@.") || strstr(line, "@\"")) {
            text_append(&text, "%s\n", line);
            continue;
        }
        linkage += is_function ? 0 : strlen(" =");
        const char *rest = linkage;
        struct words old = WORDS(" internal ", " linkonce_odr ", " weak_odr ", " weak ");
        ARRAY_EACH (word, old)
            rest += text_starts_with(rest, *word) ? strlen(*word) - 1 : 0;
        text_append(&text, "%.*s weak%s\n", (int)(linkage - line), line, rest);
    }
    return text.bytes;
}

/* No function may rely on what another does, or on which variables it reads: that can be swapped.
 */
static struct listing make_half(struct function_search *search, struct setting setting)
{
    struct inquiry *inquiry = search->inquiry;
    struct unit unit = setting.recipe.units.items[search->unit];
    struct words flags = words_copy(inquiry->arena, WORDS("-S", "-fno-lto", "-g0"));
    bool inlines = search->method->inlines;
    if (unit_driver(&unit) == DRIVER_GCC) {
        words_extend(inquiry->arena, &flags,
                     WORDS("-fno-ipa-ra", "-fno-ipa-icf", "-fno-ipa-stack-alignment",
                           "-fno-section-anchors", "-fno-reorder-blocks-and-partition",
                           "-fno-ipa-reference", "-fno-ipa-reference-addressable",
                           "-fno-ipa-pure-const"));
        if (unit.compiler->major >= FIRST_GCC_WITH_MODREF)
            words_add(inquiry->arena, &flags, "-fno-ipa-modref");
        if (!inlines)
            words_extend(inquiry->arena, &flags,
                         WORDS("-fno-inline", "-fno-ipa-cp", "-fno-ipa-sra", "-fno-ipa-vrp"));
    } else if (!inlines && unit_driver(&unit) == DRIVER_CLANG) {
        const char *ir = weakened_ir(inquiry, &unit);
        if (ir)
            unit = emit_unit(inquiry, &unit, ".ll", ir);
        else /* icx shows no IR */
            words_extend(inquiry->arena, &flags,
                         WORDS("-fno-inline", "-fkeep-persistent-storage-variables"));
    } else if (!inlines) {
        words_extend(inquiry->arena, &flags, WORDS("-mllvm", "-inline-threshold=-100000"));
    }
    return listing_parse(inquiry->arena, emit_text(inquiry, &unit, flags));
}

static const char *first_operand(struct arena *arena, const struct listing_line *line)
{
    return text_copy_bytes(arena, line->operands, strcspn(line->operands, ", \t"));
}

/* The linker keeps one COMDAT group of a name, and would run both halves' constructors. */
static const char *second_half_section(struct arena *arena, const struct listing_line *line)
{
    if (strstr(line->operands, ".init_array") || strstr(line->operands, ".fini_array"))
        return ".data";
    const char *group_end = strstr(line->text, ",comdat");
    return group_end ? text_format(arena, "%.*s.second%s", (int)(group_end - line->text),
                                   line->text, group_end)
                     : line->text;
}

/* `chosen` is NULL for the first half. */
static const char *write_half(struct arena *arena, const struct method *method,
                              const struct listing *listing, const struct words *chosen)
{
    struct words shared = words_copy(arena, listing->functions);
    ARRAY_EACH (object, listing->objects)
        if (method->shares_numbered_data || !strchr(*object, '.'))
            words_add(arena, &shared, *object);
    struct table bindings = {0};
    ARRAY_EACH (symbol, shared)
        if (**symbol != '.')
            table_put(arena, &bindings, *symbol,
                      chosen && words_contain(*chosen, *symbol) ? ".globl" : ".weak");

    struct text text = {.arena = arena};
    ARRAY_EACH (line, listing->lines) {
        const char *symbol = first_operand(arena, line);
        if (words_contain(WORDS(".globl", ".global", ".local", ".weak"), line->word) &&
            table_get(&bindings, symbol))
            continue;
        if (text_equal(line->word, ".comm") && table_get(&bindings, symbol))
            table_put(arena, &bindings, symbol, ".globl"); /* common symbols merge as they are */
        /* Either half may have raised the alignment of an array, and rely on that. */
        const char *label = text_copy_bytes(arena, line->word, strcspn(line->word, ":"));
        if (text_ends_with(line->word, ":") && !line->function && table_get(&bindings, label))
            text_append(&text, ".p2align 6\n");
        bool is_section = chosen && text_equal(line->word, ".section");
        text_append(&text, "%s\n", is_section ? second_half_section(arena, line) : line->text);
    }
    ARRAY_EACH (symbol, shared)
        if (table_get(&bindings, *symbol))
            text_append(&text, "%s %s\n", (const char *)table_get(&bindings, *symbol), *symbol);
    return text_string(&text);
}

static struct words symbols_of(struct function_search *search, const bool *chosen)
{
    struct words symbols = {0};
    for (size_t i = 0; i < search->bad.functions.count; i++)
        if (chosen[i])
            words_add(search->inquiry->arena, &symbols, search->bad.functions.items[i]);
    return symbols;
}

static struct outcome try_mixture(struct function_search *search, const struct listing *second,
                                  const bool *chosen)
{
    struct inquiry *inquiry = search->inquiry;
    struct arena scratch = {0};
    struct words symbols = symbols_of(search, chosen);
    struct setting setting = setting_copy(inquiry->arena, search->base);
    struct unit like = setting.recipe.units.items[search->unit];
    setting.recipe.units.items[search->unit] =
        emit_unit(inquiry, &like, ".s", write_half(&scratch, search->method, &search->good, NULL));
    ARRAY_PUSH(
        inquiry->arena, setting.recipe.units,
        emit_unit(inquiry, &like, ".s", write_half(&scratch, search->method, second, &symbols)));
    arena_free(&scratch);
    return inquiry_try(inquiry, setting);
}

static bool shows(void *context, const bool *chosen)
{
    struct function_search *search = context;
    return try_mixture(search, &search->bad, chosen).shows;
}

static bool try_method(struct function_search *search)
{
    struct inquiry *inquiry = search->inquiry;
    search->good = make_half(search, inquiry->good);
    search->bad = make_half(search, inquiry->bad);
    size_t count = search->bad.functions.count;
    const char *answer = inquiry_try(inquiry, inquiry_narrowed(inquiry)).result;
    if (!count || !search->good.functions.count ||
        !text_equal(
            answer,
            try_mixture(search, &search->bad, delta_uniform(inquiry->arena, count, true)).result))
        return false;

    /* The mixing itself must not be the cause: the same mixture of two good halves is clean. */
    const bool *chosen = delta_minimise(inquiry->arena, count, shows, search);
    struct words symbols = symbols_of(search, chosen);
    if (!symbols.count || (!text_equal(answer, try_mixture(search, &search->bad, chosen).result) &&
                           !try_mixture(search, &search->good, chosen).is_clean))
        return false;
    inquiry->symbols = symbols;
    return true;
}

/* Returns whether the functions may hold code that was inlined into them. */
static bool find_symbols(struct inquiry *inquiry, const struct listing *plain)
{
    if (plain->functions.count == 1) {
        inquiry->symbols = plain->functions;
        return false;
    }
    struct function_search search = {
        .inquiry = inquiry,
        .unit = inquiry->units.items[0],
        .base = emit_untied(inquiry, inquiry_narrowed(inquiry)),
    };
    for (search.method = methods; search.method < methods + COUNT_OF(methods); search.method++)
        if (try_method(&search))
            return search.method->inlines;
    return false;
}

void stage_functions(struct inquiry *inquiry)
{
    struct arena *arena = inquiry->arena;
    struct explanation *explanation = &inquiry->explanation;
    if (!inquiry->units.count)
        return;
    const struct unit *unit = &inquiry->strict->recipe.units.items[inquiry->units.items[0]];
    const struct listing *plain = source_plain_listing(inquiry, inquiry->units.items[0]);
    bool inlines = !inquiry->symbols.count && find_symbols(inquiry, plain);
    ARRAY_EACH (symbol, inquiry->symbols)
        words_add_new(arena, &explanation->functions, source_function_name(inquiry, unit, *symbol));

    if (!explanation->functions.count) {
        inquiry_remark(inquiry, "Place", "In %s. The function could not be told.",
                       explanation->file);
    } else {
        struct place start = listing_start_of(plain, inquiry->symbols.items[0]);
        if (start.file && *start.file == '/' && !explanation->lines.count)
            explanation->file = start.file;
        explanation->function = explanation->functions.items[0];
        inquiry_remark(inquiry, "Place", "%s%s, in %s.",
                       layout_list(arena, explanation->functions, MOST_NAMES),
                       inlines ? ", with what is inlined there" : "", explanation->file);
    }
    if (explanation->sources.count > 1)
        inquiry_remark(inquiry, "Place", "It takes these sources together: %s.",
                       layout_list(arena, explanation->sources, MOST_NAMES));
    if (inquiry->fused_lines)
        inquiry_remark(inquiry, "Place", "%s", inquiry->fused_lines);
}
