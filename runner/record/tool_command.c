#include "record/tool_command.h"

#include "base/file.h"
#include "base/path.h"
#include "record/tools.h"
#include "toolchain/flag_files.h"
#include "toolchain/tool.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct response_limits RESPONSE_FILES = {
    .prefix = "@", .deepest = 16, .largest = 256 << 20};

static const char MAKES_NO_CODE[] = "-M -MM -fsyntax-only -### --version --help* -dumpversion "
                                    "-dumpmachine -print-* --print-* -cc1* -fc1 --precompile";

/* A replay must write nothing where the project is built, then or when its programs run. */
static const char WRITES_A_FILE[] =
    "-MD -MMD -MP -MG -MF?* -MT?* -MQ?* -MJ?* -Wp,-M* --write-*dependencies -*save-temps* "
    "-fdump-*=* -fopt-info*=* -foptimization-record-file=* -ftime-trace* -fdeps-* "
    "-fproc-stat-report* -fcrash-diagnostics-dir=* -fdiagnostics-*-output=* -aux-info=* -time=* "
    "-fmodules-cache-path=* -Wa,-a*=* -Wa,--MD* --coverage -coverage -f*-coverage "
    "-fprofile-arcs -fprofile-*generate* -fprofile-dir=* -fprofile-note=* -fcoverage-mapping "
    "-Wl,-*Map[,=]* -Wl,-*dependency-file[,=]* "
    "-Wl,-*out-implib[,=]* -Wl,-*reproduce[,=]* -Wl,-*why-extract=* -Wl,-*thinlto-cache-dir=* "
    "-Wl,-*print-symbol-counts[,=]* -Wl,-*print-archive-stats=* -Wl,-*time-trace*";
static const char NAMES_A_FILE_TO_WRITE[] =
    "-MF -MT -MQ -MJ -aux-info -dumpdir -dumpbase -dumpbase-ext -*serialize-diagnostics";

static const char LINKER_TAKES_VALUE[] =
    "-[ehlLmoRTuyz] -*soname -*rpath -*rpath-link -*Map -*dependency-file -*out-implib -*reproduce "
    "-*script -*dynamic-list -*wrap -*defsym -*exclude-libs "
    "-undefined --undefined -dynamic-linker --dynamic-linker "
    "-*retain-symbols-file -*just-symbols -*plugin -*plugin-opt -*print-symbol-counts "
    "--library --library-path";

static bool leads_to_launcher(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) && tool_is(real, LAUNCHERS);
}

/* A launcher may stand on the PATH under a compiler's name. */
static const char *find_behind_launcher(struct arena *arena, const char *name)
{
    if (strchr(name, '/') && !leads_to_launcher(name))
        return path_absolute(arena, name);
    struct words folders = tool_search_path(arena, "PATH");
    ARRAY_EACH (folder, folders) {
        const char *path = path_find_program(arena, path_join(arena, *folder, path_name(name)));
        if (path && !leads_to_launcher(path))
            return path;
    }
    return NULL;
}

/* By its first bytes, since an object may have any name. */
static bool is_linker_input(const char *word)
{
    char magic[sizeof "!<arch>"] = "";
    FILE *file = *word == '-' ? NULL : fopen(word, "rbe");
    if (file) {
        if (!fgets(magic, sizeof magic, file))
            *magic = '\0';
        fclose(file);
    }
    return flag_matches("\177ELF* BC\xc0\xde* !<arch> !<thin>", magic) ||
           flag_matches("[!-]*.so [!-]*.so.*", word);
}

/* `value` may be NULL. */
static void add_linker_option(struct arena *arena, struct words *all, const char *option,
                              const char *value)
{
    option = text_equal(option, "--library")        ? "-l"
             : text_equal(option, "--library-path") ? "-L"
                                                    : option;
    if (value && flag_matches("-[lLo]", option))
        words_extend(arena, all, WORDS(option, value));
    else if (value && strchr(value, ','))
        words_extend(arena, all, WORDS("-Xlinker", option, "-Xlinker", value));
    else if (value)
        words_add(arena, all, text_format(arena, "-Wl,%s,%s", option, value));
    else if (flag_matches("-[lL]* -r -shared", option) || is_linker_input(option))
        words_add(arena, all, option);
    else if (strchr(option, ','))
        words_extend(arena, all, WORDS("-Xlinker", option));
    else
        words_add(arena, all, text_format(arena, "-Wl,%s", option));
}

/* `pending` is an option of the linker whose value is still to come. */
static void add_for_linker(struct arena *arena, struct words *all, struct words pieces,
                           const char **pending)
{
    struct words expanded = flag_files_expand_within(arena, pieces, RESPONSE_FILES);
    ARRAY_EACH (piece, expanded) {
        const char *option = *pending;
        size_t length = strcspn(*piece, "=");
        *pending = NULL;
        if (option)
            add_linker_option(arena, all, option, *piece);
        else if (flag_matches(LINKER_TAKES_VALUE, *piece))
            *pending = *piece;
        else if (flag_matches("-*script=* -*dynamic-list=* -*symbols-file=* --library*=*", *piece))
            add_linker_option(arena, all, text_copy_bytes(arena, *piece, length),
                              *piece + length + 1);
        else
            add_linker_option(arena, all, *piece, NULL);
    }
}

static struct words separate_linker_options(struct arena *arena, struct words words)
{
    struct words all = {0};
    const char *pending = NULL;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        struct words pieces = {0};
        if (text_equal(word, "-Xlinker") && i + 1 < words.count)
            words_add(arena, &pieces, words.items[++i]);
        else if (text_starts_with(word, "-Wl,"))
            for (char *rest = text_copy(arena, word + strlen("-Wl,")); rest;)
                words_add(arena, &pieces, strsep(&rest, ","));
        else
            words_add(arena, &all, word);
        add_for_linker(arena, &all, pieces, &pending);
    }
    return all;
}

/* Into the one spelling that the table of flags knows. */
static struct words respell_includes(struct arena *arena, struct words words)
{
    struct words all = {0};
    ARRAY_EACH (word, words)
        if (flag_matches("-include[!-]*", *word))
            words_extend(arena, &all, WORDS("-include", *word + strlen("-include")));
        else
            words_add(arena, &all, text_equal(*word, "--include") ? "-include" : *word);
    return all;
}

static struct words drop_outputs(struct arena *arena, struct words words, const char **output)
{
    struct words kept = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *next = i + 1 < words.count ? words.items[i + 1] : NULL;
        if (next && flag_matches("-o --output", word))
            *output = words.items[++i];
        else if (flag_matches("-o?*", word) && file_exists(word + 2))
            *output = word + 2;
        else if (flag_matches(NAMES_A_FILE_TO_WRITE, word))
            i++;
        else if (flag_matches(WRITES_A_FILE, word))
            continue;
        else if (next && flags_takes_value(word))
            words_extend(arena, &kept, WORDS(word, words.items[++i]));
        else
            words_add(arena, &kept, word);
    }
    return kept;
}

/* No other variable is kept, since any may hold a secret. */
static void add_environment(struct arena *arena, struct words *words, enum language language)
{
    const struct {
        const char *variable, *flag;
    } paths[] = {
        {"CPATH", "-I"},
        {language == LANGUAGE_CXX ? "CPLUS_INCLUDE_PATH" : "C_INCLUDE_PATH", "-isystem"},
        {"LIBRARY_PATH", "-L"},
        {"COMPILER_PATH", "-B"},
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct words folders = tool_search_path(arena, paths[i].variable);
        ARRAY_EACH (folder, folders)
            words_extend(arena, words, WORDS(paths[i].flag, *folder));
    }
}

enum language tool_language(const char *tool)
{
    static const char *const drivers[LANGUAGE_COUNT] = {C_DRIVERS, CXX_DRIVERS, FORTRAN_DRIVERS,
                                                        CUDA_DRIVERS};
    char real[PATH_MAX];
    const char *names[] = {tool, realpath(tool, real) ?: tool};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (enum language language = 0; language < LANGUAGE_COUNT; language++)
            if (tool_is(names[i], drivers[language]))
                return language;
    return LANGUAGE_C;
}

bool tool_command_has(const struct tool_command *command, const char *patterns)
{
    ARRAY_EACH (flag, command->flags)
        if (flag_matches(patterns, flag->words.items[0]))
            return true;
    return false;
}

bool tool_command_read(struct arena *arena, const char *program, struct words arguments,
                       struct tool_command *command)
{
    size_t first = 0;
    while (first + 1 < arguments.count && tool_is(arguments.items[first], LAUNCHERS))
        first++;
    *command = (struct tool_command){
        .tool = find_behind_launcher(arena, first ? arguments.items[first]
                                                  : path_absolute(arena, program))};
    if (!command->tool)
        return false;
    command->language = tool_language(command->tool);

    first++;
    struct words given = {arguments.items + first, arguments.count - first, 0};
    struct words words = flag_files_expand_within(arena, words_copy(arena, given), RESPONSE_FILES);
    if (tool_is(command->tool, LINKERS)) {
        struct words pieces = words;
        words = words_copy(arena, WORDS("-nostdlib"));
        add_for_linker(arena, &words, pieces, &(const char *){NULL});
    } else if (command->language != LANGUAGE_CUDA) {
        words = separate_linker_options(arena, words);
    }
    words = drop_outputs(arena, respell_includes(arena, words), &command->output);
    add_environment(arena, &words, command->language);
    command->flags = flags_parse(arena, words);
    return !tool_command_has(command, MAKES_NO_CODE);
}
