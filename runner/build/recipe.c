#include "build/recipe.h"

#include "base/path.h"
#include "suite/recorded_test.h"
#include "toolchain/dialect.h"
#include "toolchain/flags.h"

static enum language source_language(const char *source)
{
    enum language language = language_of(source);
    return language == LANGUAGE_COUNT ? LANGUAGE_C : language;
}

unsigned test_languages(const struct test *test)
{
    if (test->recorded)
        return test->recorded->languages;
    unsigned languages = 0;
    ARRAY_EACH (source, test->sources)
        languages |= 1u << source_language(*source);
    return languages;
}

enum language test_link_language(const struct test *test)
{
    if (test->recorded)
        return test->recorded->executable->language;
    /* Each language's driver can link those before it. */
    unsigned languages = test_languages(test);
    enum language language = LANGUAGE_CUDA;
    while (language > LANGUAGE_C && !(languages & 1u << language))
        language--;
    return language;
}

struct words recipe_test_flags(const struct recipe_basis *basis, struct arena *arena,
                               const struct test *test, enum language language)
{
    struct words flags =
        flags_for_language(arena, flags_resolve_paths(arena, test->cflags, test->folder), language);
    if (test->openmp_threads)
        words_extend(arena, &flags, basis->toolchain->compilers[language].family->openmp);
    if (test->reference_output && !test->recorded && basis->size != SIZE_LARGE)
        words_add(arena, &flags, "-DSMALL_PROBLEM_SIZE");
    return flags;
}

static struct words source_flags(const struct recipe_basis *basis, struct arena *arena,
                                 const struct test *test, const char *source)
{
    enum language language = source_language(source);
    struct words flags = recipe_test_flags(basis, arena, test, language);
    struct words own = flags_resolve_paths(arena, test_file_flags(test, source), test->folder);
    words_extend(arena, &flags, flags_for_language(arena, own, language));
    return flags;
}

/* All but the target's, which a link adds by itself. The variant's come last, so that they win. */
static struct words own_flags(const struct recipe_basis *basis, struct arena *arena,
                              const struct compiler *compiler, struct words test_flags,
                              struct words variant_flags)
{
    struct words flags = words_copy(arena, test_flags);
    words_extend(arena, &flags, variant_flags);
    if (basis->adds_fma && !flags_choose_cpu(compiler->cflags) && !flags_choose_cpu(flags))
        words_extend(arena, &flags, compiler->family->fma);
    return flags;
}

static bool links_with_another(const struct recipe_basis *basis, enum language language)
{
    return language == LANGUAGE_C && basis->toolchain->linker;
}

struct words recipe_program_link_flags(const struct recipe_basis *basis, struct arena *arena,
                                       enum language language, struct words test_flags,
                                       struct words variant_flags)
{
    struct words own =
        own_flags(basis, arena, &basis->toolchain->compilers[language], test_flags, variant_flags);
    return links_with_another(basis, language) ? flags_for_libraries(arena, own)
                                               : flags_for_link(arena, own);
}

struct words recipe_compile_flags(const struct recipe_basis *basis, struct arena *arena,
                                  enum language language, struct words test_flags,
                                  struct words variant_flags)
{
    const struct compiler *compiler = &basis->toolchain->compilers[language];
    struct words flags = words_copy(arena, compiler->cflags);
    words_extend(arena, &flags, own_flags(basis, arena, compiler, test_flags, variant_flags));
    return flags;
}

static struct words link_flags(const struct recipe_basis *basis, struct arena *arena,
                               const struct test *test, struct words own)
{
    enum language language = test_link_language(test);
    bool takes_all = test->kind == TEST_PROGRAM && !links_with_another(basis, language);
    struct words flags = takes_all ? flags_for_link(arena, own) : flags_for_libraries(arena, own);
    words_extend(arena, &flags, flags_resolve_paths(arena, test->ldflags, test->folder));
    if (language == LANGUAGE_FORTRAN && test_languages(test) & 1u << LANGUAGE_CXX)
        words_add(arena, &flags, "-lstdc++");
    if (language == LANGUAGE_FORTRAN && test->kind == TEST_KERNEL)
        words_extend(arena, &flags, basis->toolchain->compilers[language].family->no_main);
    return flags;
}

/* It does no arithmetic, so strict's flags serve every variant. The test's may change its kinds. */
static struct unit kernel_module(const struct recipe_basis *basis, struct arena *arena,
                                 const struct test *test)
{
    return (struct unit){
        .compiler = &basis->toolchain->compilers[LANGUAGE_FORTRAN],
        .source = path_join(arena, basis->harness_folder, "fpkernel.f90"),
        .flags = recipe_compile_flags(basis, arena, LANGUAGE_FORTRAN,
                                      recipe_test_flags(basis, arena, test, LANGUAGE_FORTRAN),
                                      basis->fortran_strict),
        .shared_module = "fpkernel.mod",
    };
}

static struct unit source_unit(const struct recipe_basis *basis, struct arena *arena,
                               const struct test *test, const char *source,
                               const struct words variant_flags[LANGUAGE_COUNT])
{
    enum language language = source_language(source);
    struct unit unit = {
        .compiler = &basis->toolchain->compilers[language],
        .source = source,
        .flags =
            recipe_compile_flags(basis, arena, language, source_flags(basis, arena, test, source),
                                 variant_flags[language]),
    };
    /* So that isolation can drop what the kernel does not use. */
    if (basis->toolchain->target->microcontroller && dialect_of(unit.compiler)->takes_gnu_c_flags)
        words_extend(arena, &unit.flags, WORDS("-ffunction-sections", "-fdata-sections"));
    if (test->kind == TEST_KERNEL && language == LANGUAGE_CXX)
        words_extend(arena, &unit.flags, unit.compiler->family->isolate);
    if (test->kind == TEST_KERNEL && language != LANGUAGE_FORTRAN)
        words_add(arena, &unit.flags, text_format(arena, "-I%s", basis->harness_folder));
    return unit;
}

struct recipe recipe_for_test(const struct recipe_basis *basis, struct arena *arena,
                              const struct test *test,
                              const struct words variant_flags[LANGUAGE_COUNT])
{
    enum language language = test_link_language(test);
    const struct compiler *compiler = &basis->toolchain->compilers[language];
    struct words own =
        own_flags(basis, arena, compiler, recipe_test_flags(basis, arena, test, language),
                  variant_flags[language]);
    struct recipe recipe = {
        .linker = links_with_another(basis, language) ? basis->toolchain->linker : compiler,
        .link_flags = link_flags(basis, arena, test, own),
    };
    if (test->kind == TEST_KERNEL && test_languages(test) & 1u << LANGUAGE_FORTRAN)
        ARRAY_PUSH(arena, recipe.units, kernel_module(basis, arena, test));
    ARRAY_EACH (source, test->sources)
        ARRAY_PUSH(arena, recipe.units, source_unit(basis, arena, test, *source, variant_flags));
    return recipe;
}
