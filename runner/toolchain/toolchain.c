#include "toolchain/toolchain.h"

#include "base/path.h"
#include "toolchain/architecture.h"
#include "toolchain/flags.h"
#include "toolchain/macros.h"
#include "toolchain/sibling.h"
#include "toolchain/tool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const compiler_options[LANGUAGE_COUNT] = {"--cc", "--cxx", "--fc", "--nvcc"};

struct survey {
    struct workspace *workspace;
    const struct suite *suite;
    struct toolchain *toolchain;
    unsigned languages;
    struct words macro_names;
    bool failed[LANGUAGE_COUNT];
    struct error errors[LANGUAGE_COUNT];
};

const char *toolchain_package_hint(struct arena *arena, const struct target *target,
                                   const char *tool)
{
    ARRAY_EACH (package, target->packages)
        if (text_equal(package->provides, path_name(tool)))
            return text_format(arena, "; install the Debian package %s", package->name);
    return "";
}

const char *toolchain_all_packages_hint(struct arena *arena, const struct target *target)
{
    struct words names = {0};
    ARRAY_EACH (package, target->packages)
        words_add_new(arena, &names, package->name);
    return names.count ? text_format(arena, "\nThis target needs the Debian packages %s.",
                                     words_join(arena, names, ", "))
                       : "";
}

const char *compiler_label(struct arena *arena, const struct compiler *compiler)
{
    return text_format(arena, "%s-%ld", compiler->family->name, compiler->major);
}

bool compiler_is_file(const struct compiler *compiler, const char *path)
{
    struct stat own, other;
    return stat(compiler->command.items[0], &own) == 0 && stat(path, &other) == 0 &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

const struct compiler *toolchain_linker(const struct toolchain *toolchain)
{
    return toolchain->linker ? toolchain->linker : &toolchain->compilers[LANGUAGE_C];
}

static struct words macro_names(struct arena *arena, const struct suite *suite)
{
    struct words names = architecture_macros(arena);
    ARRAY_EACH (family, suite->families) {
        words_add_new(arena, &names, family->macro);
        if (family->version_macro)
            words_add_new(arena, &names, family->version_macro);
        ARRAY_EACH (macro, family->unless)
            words_add_new(arena, &names, *macro);
    }
    return names;
}

static const struct family *find_family(const struct suite *suite, enum language language,
                                        const struct table *macros)
{
    ARRAY_EACH (family, suite->families) {
        bool belongs = family->languages & 1u << language && table_get(macros, family->macro);
        ARRAY_EACH (macro, family->unless)
            belongs = belongs && !table_get(macros, *macro);
        if (belongs)
            return family;
    }
    return NULL;
}

static bool refuse_unknown_family(struct error *error)
{
    return error_set(error,
                     "its macros are those of no known family, so its flags are unknown.\n"
                     "Describe it in the suite file (see fprepro.yaml(5)):\n"
                     "  families:\n"
                     "    mine:\n"
                     "      macro: __MINE__   # one that it defines\n"
                     "      like: gcc         # start from the family that it is closest to\n"
                     "      variants:\n"
                     "        strict: -O0 -its-flag-for-no-fma");
}

static bool query(struct survey *survey, const struct compiler *compiler, struct words flags,
                  struct table *macros, struct error *error)
{
    struct words command = words_copy(survey->workspace->arena, compiler->command);
    words_extend(survey->workspace->arena, &command, flags);
    return macros_query(survey->workspace, command, compiler->language, survey->macro_names, macros,
                        error);
}

/* The first with the version in it, since a wrapper may speak before its compiler. */
static const char *version_line(struct arena *arena, const char *output, long major)
{
    const char *number = text_format(arena, " %ld.", major), *first = NULL;
    for (const char *line; (line = text_next_line(arena, &output));) {
        if (strstr(line, number))
            return line;
        first = first || !*line ? first : line;
    }
    return first;
}

static void read_version(struct workspace *workspace, struct compiler *compiler)
{
    struct arena *arena = workspace->arena;
    struct words command = words_copy(arena, compiler->command);
    words_add(arena, &command, "--version");
    struct process_result result;
    tool_run(workspace, arena, command, workspace->scratch_folder, &result);

    /* nvcc's first lines are a name and a copyright. */
    const char *output = text_string(&result.output), *release = strstr(output, "Cuda compilation");
    compiler->version = version_line(arena, release ? release : output, compiler->major);
    if (!compiler->version)
        compiler->version = text_format(arena, "%s %ld", compiler->family->name, compiler->major);

    /* LLVM prints "Build config: +unoptimized, +assertions". gcc's development branches check
     * themselves by default. */
    compiler->build = strstr(output, "+unoptimized") ? "debug"
                      : strstr(output, "+assertions") || strstr(output, "(experimental)")
                          ? "assertions"
                          : "release";
}

static const struct target_family *find_target_family(const struct target *target,
                                                      const struct family *family)
{
    ARRAY_EACH (entry, target->families)
        if (text_equal(entry->name, family->name))
            return entry;
    return NULL;
}

static bool locate(struct arena *arena, const struct target *target, struct words command,
                   struct compiler *compiler, struct error *error)
{
    const char *path = path_find_program(arena, command.items[0]);
    if (!path)
        return error_set(error, "it is not installed, or is not executable%s",
                         toolchain_package_hint(arena, target, command.items[0]));
    compiler->command = words_copy(arena, command);
    compiler->command.items[0] = path;
    return true;
}

/* `macros` are those under the flags that the compiler will get. */
static bool identify(struct survey *survey, struct compiler *compiler, struct table *macros,
                     struct error *error)
{
    struct arena *arena = survey->workspace->arena;
    const struct target *target = survey->toolchain->target;
    if (!query(survey, compiler, (struct words){0}, macros, error))
        return false;
    const struct family *family = find_family(survey->suite, compiler->language, macros);
    if (!family)
        return refuse_unknown_family(error);

    const char *version = family->version_macro ? table_get(macros, family->version_macro) : NULL;
    compiler->family = family;
    compiler->major = version ? strtol(version, NULL, 10) : 0;
    if (family->version_divisor > 1)
        compiler->major /= family->version_divisor;
    read_version(survey->workspace, compiler);

    const struct target_family *changes = find_target_family(target, family);
    compiler->cflags = flags_for_language(
        arena, changes && changes->cflags.count ? changes->cflags : target->cflags,
        compiler->language);
    compiler->ldflags = words_copy(arena, target->ldflags);
    if (changes && !changes->link.count)
        words_extend(arena, &compiler->ldflags, changes->ldflags);
    return compiler->language != LANGUAGE_C || !compiler->cflags.count ||
           query(survey, compiler, compiler->cflags, macros, error);
}

static bool open_linker(struct survey *survey, struct error *error)
{
    struct arena *arena = survey->workspace->arena;
    struct toolchain *toolchain = survey->toolchain;
    const struct target_family *changes =
        find_target_family(toolchain->target, toolchain->compilers[LANGUAGE_C].family);
    if (!changes || !changes->link.count)
        return true;

    struct compiler *linker = ARENA_NEW(arena, struct compiler);
    struct table macros;
    if (!locate(arena, toolchain->target, changes->link, linker, error) ||
        !identify(survey, linker, &macros, error))
        return error_set(error, "its linker, %s: %s", changes->link.items[0], error->message);
    words_extend(arena, &linker->ldflags, changes->ldflags);
    toolchain->linker = linker;
    return true;
}

static bool open_compiler(struct survey *survey, enum language language, struct error *error)
{
    struct arena *arena = survey->workspace->arena;
    const struct target *target = survey->toolchain->target;
    struct compiler *compiler = &survey->toolchain->compilers[language];
    struct words command = target->compilers[language];
    if (!command.count)
        command = sibling_find(arena, target->compilers[LANGUAGE_C], language);
    if (!command.count) {
        compiler->missing = text_format(
            arena, "no %s compiler was found to go with %s; install one, or name it with %s",
            language_name(language), path_name(target->compilers[LANGUAGE_C].items[0]),
            compiler_options[language]);
        return true;
    }

    /* Only C is needed by every run. A compiler that is there, and broken, is still an error. */
    bool located = locate(arena, target, command, compiler, error);
    struct table macros;
    if (located && identify(survey, compiler, &macros, error)) {
        if (language != LANGUAGE_C)
            return true;
        architecture_describe(arena, &macros, survey->toolchain);
        survey->toolchain->strict_flags =
            family_variant_of(compiler->family, &survey->suite->variants.items[0]).flags;
        if (open_linker(survey, error))
            return true;
    }
    error_set(error, "the %s compiler %s: %s", language_name(language),
              words_command(arena, command), error->message);
    compiler->missing = text_copy(arena, error->message);
    bool named = target->compilers[language].count;
    return language != LANGUAGE_C && (!located || !named);
}

static void survey_language(void *context, size_t language)
{
    struct survey *survey = context;
    survey->toolchain->compilers[language].language = language;
    if (survey->languages & 1u << language)
        survey->failed[language] = !open_compiler(survey, language, &survey->errors[language]);
    else
        survey->toolchain->compilers[language].missing = "no test needs it";
}

bool toolchain_open(struct workspace *workspace, const struct suite *suite,
                    const struct target *target, unsigned languages, struct toolchain *toolchain,
                    struct error *error)
{
    *toolchain = (struct toolchain){.target = target};
    struct survey survey = {
        .workspace = workspace,
        .suite = suite,
        .toolchain = toolchain,
        .languages = languages | 1u << LANGUAGE_C,
        .macro_names = macro_names(workspace->arena, suite),
    };
    scheduler_map(workspace->scheduler, LANGUAGE_COUNT, survey_language, &survey);
    for (size_t language = 0; language < LANGUAGE_COUNT; language++)
        if (survey.failed[language])
            return error_set(error, "target %s: %s%s", target->name,
                             survey.errors[language].message,
                             toolchain_all_packages_hint(workspace->arena, target));
    return true;
}
