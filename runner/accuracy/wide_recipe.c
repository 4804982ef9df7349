#include "accuracy/wide_recipe.h"

#include "accuracy/hazards.h"
#include "accuracy/host.h"
#include "accuracy/rewrite.h"
#include "accuracy/watch.h"
#include "base/file.h"
#include "base/path.h"
#include "build/build.h"
#include "build/unit.h"
#include "toolchain/flags.h"

#include <float.h>
#include <string.h>

enum {
    X87_DIGITS = 64,
    QUADRUPLE_DIGITS = 113
};

struct widening {
    struct testbed *host;
    struct arena *arena;
    const struct test *test;
    enum width width;
    struct wide_recipe *made;
};

static bool is_rewritten(const struct test *test)
{
    return !test->wide.is_given || test->wide.rewrites;
}

bool wide_recipe_has_width(const struct test *test, enum width width)
{
    unsigned languages = test_languages(test);
    if (width == WIDTH_ONLY_DOUBLES)
        return is_rewritten(test) && test->kind == TEST_PROGRAM &&
               languages == 1u << LANGUAGE_FORTRAN;
    /* C++'s library has no overloads for a quadruple type. */
    return width == WIDTH_LONG_DOUBLE ||
           (LDBL_MANT_DIG == X87_DIGITS && is_rewritten(test) && !(languages & 1u << LANGUAGE_CXX));
}

static enum fpcmp_type type_of(enum width width)
{
    if (width == WIDTH_QUADRUPLE || LDBL_MANT_DIG == QUADRUPLE_DIGITS)
        return FPCMP_F128;
    if (LDBL_MANT_DIG == X87_DIGITS)
        return sizeof(long double) == fpcmp_types[FPCMP_F80].size ? FPCMP_F80 : FPCMP_F80_IN_12;
    return LDBL_MANT_DIG == DBL_MANT_DIG ? FPCMP_F64 : FPCMP_F64_PAIR;
}

enum fpcmp_type wide_recipe_type(const struct test *test, enum width width)
{
    ARRAY_EACH (flag, test->wide.cflags)
        if (!is_rewritten(test) && (strcasestr(*flag, "float128") || strstr(*flag, "real-16")))
            return FPCMP_F128;
    return type_of(width);
}

static void refuse(struct widening *widening, const char *why)
{
    if (!widening->made->refusal)
        widening->made->refusal = text_copy(widening->arena, why);
}

static const char *describe_hazard(struct arena *arena, const char *hazard)
{
    return text_format(arena, "%s, so a wide build may compute something else", hazard);
}

static const char *type_name(const struct widening *widening, const struct compiler *compiler)
{
    if (widening->width != WIDTH_QUADRUPLE)
        return "long double";
    return compiler->family->driver == DRIVER_GCC ? "_Float128" : "__float128";
}

static struct words header_macros(const struct widening *widening, const struct compiler *compiler)
{
    struct arena *arena = widening->arena;
    return words_copy(
        arena, WORDS(text_format(arena, "-DFPREPRO_WIDE=%s", type_name(widening, compiler)),
                     text_format(arena, "-DFPREPRO_WIDE_SUFFIX=\"%s\"",
                                 widening->width != WIDTH_QUADRUPLE ? "l" : "f128"),
                     text_format(arena, "-DFPREPRO_WIDE_TYPE=%d", (int)type_of(widening->width))));
}

static struct preprocessed preprocess(const struct widening *widening, struct arena *scratch,
                                      const struct unit *unit)
{
    const struct watch *watch = &widening->test->wide.watch;
    struct words flags = header_macros(widening, unit->compiler);
    words_extend(widening->arena, &flags,
                 WORDS("-include", workspace_data_path(scratch, "harness/wide/wide.h")));
    if (watch->function)
        words_extend(widening->arena, &flags, watch_flags(scratch));
    struct preprocessed source = preprocessed_read(&widening->host->builder, scratch, unit, flags);
    const char *watched =
        source.text && watch->function ? watch_insert(scratch, source, watch) : NULL;
    return watched ? preprocessed_of(scratch, watched) : source;
}

/* A hazard does no harm in a function that is never called, which the wide runs will show. */
static void bar_hazards(struct widening *widening, struct arena *scratch,
                        struct rewriting *rewriting)
{
    struct hazards hazards = hazards_in_c(scratch, rewriting->source.tokens, &rewriting->library);
    struct functions functions = functions_find(scratch, rewriting->source.tokens);
    size_t next = 0;
    const struct function *latest = NULL;
    ARRAY_EACH (hazard, hazards) {
        while (next < functions.count && functions.items[next].closing < hazard->token)
            next++;
        const struct function *function = next < functions.count ? &functions.items[next] : NULL;
        const char *message = describe_hazard(widening->arena, hazard->description);
        if (!function || hazard->token < function->opening ||
            token_is_one_of(function->name, "main fpk_kernel")) {
            refuse(widening, message);
        } else if (function != latest &&
                   !text_equal(function->name->text, widening->test->wide.watch.function)) {
            *ARRAY_ADD(scratch, rewriting->barred) = (struct barred_function){function, message};
            words_add(widening->arena, &widening->made->hazards, message);
            latest = function;
        }
    }
}

static void widen_c(struct widening *widening, struct arena *scratch, struct unit *unit)
{
    struct rewriting rewriting = {.source = preprocess(widening, scratch, unit),
                                  .wide_type = type_name(widening, unit->compiler),
                                  .is_cxx = unit->compiler->language == LANGUAGE_CXX};
    struct tokens tokens = rewriting.source.tokens;
    if (!rewriting.source.text) {
        refuse(widening, text_format(scratch, "%s cannot be preprocessed for this machine",
                                     path_name(unit->source)));
        return;
    }
    rewriting.library = library_read(scratch, tokens);
    if (!widening->test->wide.rewrites)
        bar_hazards(widening, scratch, &rewriting);
    for (size_t i = 0; i < tokens.count; i++)
        widening->made->has_float |=
            tokens.items[i].is_users && token_is(&tokens.items[i], "float");
    if (!widening->made->refusal && !preprocessed_replace(&widening->host->builder, widening->arena,
                                                          unit, rewrite_wide(scratch, &rewriting)))
        refuse(widening, "the run was stopped");
}

/* The module's requests for floats and doubles go to harness/wide/fortran_requests.c instead. */
static const char *bind_to_wide_requests(struct arena *arena, const char *module)
{
    struct text text = {.arena = arena};
    for (const char *line; (line = text_next_line(arena, &module));) {
        const char *name = strstr(line, "'fpk_input_f") ?: strstr(line, "'fpk_output_f");
        if (name)
            text_append(&text, "%.*s &\n'" STAND_IN_PREFIX "%s\n", (int)(name - line), line,
                        name + 1);
        else
            text_append(&text, "%s\n", line);
    }
    return text_string(&text);
}

static void widen_fortran(struct widening *widening, struct arena *scratch, struct unit *unit)
{
    struct arena *arena = widening->arena;
    struct text source = {.arena = scratch};
    struct error error;
    const char *hazard = NULL;
    if (!file_read(unit->source, LARGEST_SOURCE, &source, &error))
        refuse(widening, error.message);
    else if (!unit->shared_module)
        hazard = hazards_in_fortran(scratch, unit->source, text_string(&source),
                                    widening->width == WIDTH_QUADRUPLE);
    else if (!(unit->source = build_store_text(&widening->host->builder, arena, "fpkernel.f90",
                                               bind_to_wide_requests(scratch, source.bytes))))
        refuse(widening, "the run was stopped");
    if (hazard && !widening->test->wide.rewrites)
        refuse(widening, describe_hazard(scratch, hazard));

    int kind = widening->width != WIDTH_QUADRUPLE && LDBL_MANT_DIG == X87_DIGITS ? 10 : 16;
    if (widening->width != WIDTH_ONLY_DOUBLES)
        words_add(arena, &unit->flags, text_format(arena, "-freal-4-real-%d", kind));
    words_add(arena, &unit->flags, text_format(arena, "-freal-8-real-%d", kind));
}

static void widen_unit(void *context, size_t index)
{
    struct widening *widening = context;
    struct unit *unit = &widening->made->recipe.units.items[index];
    enum language language = unit->compiler->language;
    struct arena scratch = {0};
    if (language_of(unit->source) == LANGUAGE_COUNT || widening->made->refusal)
        return;
    if (language == LANGUAGE_CUDA)
        refuse(widening, "a GPU has no type wider than double");
    else if (!host_knows_driver(unit->compiler))
        refuse(widening,
               text_format(&scratch, "%s cannot make a wide build", unit->compiler->family->name));
    else if (language == LANGUAGE_FORTRAN)
        widen_fortran(widening, &scratch, unit);
    else
        widen_c(widening, &scratch, unit);
    /* It runs three times, in a slow type. */
    words_extend(widening->arena, &unit->flags, WORDS("-O1", "-w"));
    arena_free(&scratch);
}

static struct unit fortran_requests(const struct widening *widening)
{
    struct arena *arena = widening->arena;
    const struct compiler *compiler = &widening->host->toolchain.compilers[LANGUAGE_C];
    struct unit unit = {compiler, workspace_data_path(arena, "harness/wide/fortran_requests.c"),
                        .flags = words_copy(arena, compiler->cflags)};
    words_extend(arena, &unit.flags, header_macros(widening, compiler));
    words_extend(arena, &unit.flags, WORDS("-O1", "-w"));
    return unit;
}

struct recipe wide_recipe_strict(const struct testbed *host, struct arena *arena,
                                 const struct test *test, struct words extra_flags)
{
    struct recipe recipe = testbed_cell_recipe(host, arena, test, host->plan->strict);
    ARRAY_EACH (unit, recipe.units) {
        unit->flags = words_copy(arena, unit->flags);
        words_extend(arena, &unit->flags,
                     flags_for_language(arena, extra_flags, unit->compiler->language));
    }
    return recipe;
}

struct recipe wide_recipe_plain(const struct testbed *host, struct arena *arena,
                                const struct test *test, struct words extra_flags)
{
    struct words flags = words_copy(arena, extra_flags);
    words_extend(arena, &flags, flags_resolve_paths(arena, test->wide.cflags, test->folder));
    struct recipe recipe = wide_recipe_strict(host, arena, test, flags);
    words_extend(arena, &recipe.link_flags,
                 flags_resolve_paths(arena, test->wide.ldflags, test->folder));
    return recipe;
}

struct wide_recipe wide_recipe_make(struct testbed *host, struct arena *arena,
                                    const struct test *test, struct recipe plain, enum width width)
{
    struct wide_recipe made = {.recipe = plain, .has_float = !is_rewritten(test)};
    struct widening widening = {host, arena, test, width, &made};
    if (!is_rewritten(test) && test->wide.watch.function)
        watch_recipe(&host->builder, arena, &test->wide.watch, &made.recipe);
    if (!made.recipe.units.count)
        refuse(&widening, "this machine has no compiler for it");
    if (!is_rewritten(test) || made.refusal)
        return made;

    if (type_of(width) == FPCMP_F64)
        refuse(&widening, "this machine has no type wider than double");
    scheduler_map(host->workspace->scheduler, made.recipe.units.count, widen_unit, &widening);
    if (made.recipe.units.items[0].shared_module)
        ARRAY_PUSH(arena, made.recipe.units, fortran_requests(&widening));
    return made;
}
