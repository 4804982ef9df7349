#include "import/llvm.h"

#include "base/file.h"
#include "base/path.h"
#include "import/private_folder.h"
#include "suite/pattern.h"
#include "suite/starter.h"

#include <fpcmp.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LARGEST_SCRIPT = 1 << 20,
    LARGEST_REFERENCE = 256 << 20
};

#define LEFTOVERS                                                                                  \
    "*.test *.reference_output* *.reference_input* *.size *.time *.stripped Output lit.*"

/* One NAME.test. */
struct script {
    struct project *project;
    const char *folder; /* lit's %S */
    struct imported_test test;
};

/* A line of the form `[cd FOLDER ;] WORD... [< FILE]`. */
struct line {
    const char *folder, *input;
    struct words words;
};

static const char *substitute(const struct script *script, const char *word)
{
    struct text text = {.arena = script->project->import->arena};
    for (const char *found; (found = strstr(word, "%S")); word = found + strlen("%S"))
        text_append(&text, "%.*s%s", (int)(found - word), word, script->folder);
    text_append(&text, "%s", word);
    return text_string(&text);
}

/* Returns false where it needs more of a shell, or of lit, than that form. */
static bool read_line(const struct script *script, const char *written, struct line *line)
{
    struct arena *arena = script->project->import->arena;
    struct words words = {0};
    struct error unclosed;
    if (!words_split(arena, &words, written, &unclosed))
        return false;
    *line = (struct line){.folder = script->folder};
    size_t next = 0;
    if (words.count > 3 && text_equal(words.items[0], "cd") && text_equal(words.items[2], ";")) {
        line->folder = path_join(arena, script->folder, substitute(script, words.items[1]));
        next = 3;
    }
    for (; next < words.count; next++) {
        const char *word = words.items[next];
        if (text_equal(word, "<") && next + 1 < words.count)
            line->input = path_join(arena, line->folder, substitute(script, words.items[++next]));
        else if (strpbrk(word, ";|&<>`$*?"))
            return false;
        else
            words_add(arena, &line->words, substitute(script, word));
    }
    return line->words.count > 0;
}

/* Each of these returns why the test cannot be taken, or NULL. */
static const char *take_run(struct script *script, const char *written)
{
    struct import *import = script->project->import;
    struct arena *arena = import->arena;
    struct imported_test *test = &script->test;
    struct line line;
    if (test->executable)
        return "it has several RUN lines, and a test is one run";
    if (!read_line(script, written, &line) || pattern_matches("%[^S]", written))
        return text_format(arena, "its RUN line needs a shell or lit: %s", written);
    test->executable =
        import_find_executable(import, path_join(arena, line.folder, line.words.items[0]));
    if (!test->executable)
        return text_format(arena,
                           "the recording has no executable %s; build it under `fprepro record`",
                           line.words.items[0]);
    if (line.input && !file_exists(line.input))
        return text_format(arena, "its standard input, %s, is missing", line.input);

    struct private_folder folder = private_folder_open(script->project, test, line.folder);
    for (size_t i = 1; i < line.words.count; i++)
        words_add(arena, &test->args, private_folder_word(&folder, line.words.items[i]));
    test->stdin_path = line.input;
    return folder.why_not;
}

static const char *take_reference(struct script *script, const char *path)
{
    struct arena *arena = script->project->import->arena;
    struct imported_test *test = &script->test;
    test->check = CHECK_OUTPUT;
    test->reference_output = path;
    if (suite_is_hashed_output(arena, path)) {
        test->is_exact_only = true;
        test->tolerance = (struct tolerance){0};
        return NULL;
    }

    struct arena scratch = {0};
    struct text contents = {.arena = &scratch};
    struct error error;
    bool is_read = file_read(path, LARGEST_REFERENCE, &contents, &error);
    size_t tail =
        contents.length > sizeof "exit 255\r\n" ? contents.length - sizeof "exit 255\r\n" : 0;
    bool has_status = pattern_matches("exit [0-9]+[[:space:]]*$", text_string(&contents) + tail);
    arena_free(&scratch);
    if (!is_read)
        return text_copy(arena, error.message);
    return has_status
               ? NULL
               : text_format(arena, "its reference, %s, is no hash and does not end with `exit N`",
                             path);
}

/* `fpcmp [-a ABS] [-r REL] [-i] %o REFERENCE`, perhaps after a line that hashes %o. */
static const char *take_verify(struct script *script, const char *written)
{
    struct arena *arena = script->project->import->arena;
    const char *unknown = text_format(
        arena, "its VERIFY line is not one comparison of its output by fpcmp: %s", written);
    struct line line;
    if (!read_line(script, written, &line))
        return unknown;
    const char **word = line.words.items, **end = word + line.words.count,
               *tool = path_name(*word++);
    if (text_equal(tool, "HashProgramOutput.sh") && end - word == 1 && text_equal(*word, "%o"))
        return NULL;
    if (!text_starts_with(tool, "fpcmp") || script->test.reference_output)
        return unknown;

    for (; end - word > 2; word++) {
        if (text_equal(*word, "-i")) {
            script->test.ignore_whitespace = true;
            continue;
        }
        if (!words_contain(WORDS("-a", "-r"), *word) || fpcmp_check_bound(word[1], NULL))
            return unknown;
        script->test.tolerance.bound[text_equal(*word, "-a") ? FPCMP_ABS : FPCMP_REL] = word[1];
        word++;
    }
    if (end - word != 2 || !text_equal(*word, "%o"))
        return unknown;
    return take_reference(script, path_join(arena, line.folder, word[1]));
}

static const char *take_script(struct script *script, const char *path)
{
    struct arena *arena = script->project->import->arena;
    struct text contents = {.arena = arena};
    struct error error;
    if (!file_read(path, LARGEST_SCRIPT, &contents, &error))
        return text_copy(arena, error.message);
    const char *cursor = text_string(&contents), *why_not = NULL;
    for (const char *line; !why_not && (line = text_next_line(arena, &cursor));) {
        const char *rest = text_trim(arena, line + strcspn(line, " "));
        if (text_starts_with(line, "RUN: "))
            why_not = take_run(script, rest);
        else if (text_starts_with(line, "VERIFY: "))
            why_not = take_verify(script, rest);
        else if (text_starts_with(line, "PREPARE: "))
            why_not = text_format(arena, "a command must prepare it: %s", rest);
        else if (*text_trim(arena, line) && !text_starts_with(line, "METRIC: "))
            why_not = text_format(arena, "this line is not understood: %s", line);
    }
    return why_not || script->test.executable ? why_not : "it has no RUN line";
}

/* Most of PolyBench prints half of each byte of its arrays, from which no value can be read. */
static void watch_polybench(struct imported_test *test)
{
    struct arena scratch = {0};
    struct recorded_steps steps =
        recording_steps_for(&scratch, (struct recorded_steps){&test->executable, 1, 1});
    ARRAY_EACH (step, steps) {
        struct text source = {.arena = &scratch};
        struct error unreadable;
        if ((*step)->kind == STEP_COMPILE &&
            words_contain((*step)->flags, "-DPOLYBENCH_DUMP_ARRAYS") &&
            file_read((*step)->source, LARGEST_SCRIPT, &source, &unreadable) &&
            strstr(text_string(&source), "print_element("))
            test->watch = (struct watch){.function = "print_element", .value = "el"};
    }
    arena_free(&scratch);
}

/* A test is named as lit names it, less the extension. */
static void walk(struct import *import, struct project *project, const char *folder,
                 const char *prefix)
{
    struct arena *arena = import->arena;
    struct words entries = file_list(arena, folder);
    ARRAY_EACH (entry, entries) {
        const char *path = path_join(arena, folder, *entry);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode)) {
            walk(import, project, path, text_format(arena, "%s%s/", prefix, *entry));
        } else if (S_ISREG(status.st_mode) && text_equal(path_extension(path), ".test")) {
            struct script script = {
                .project = project,
                .folder = folder,
                .test = {.name = text_format(arena, "%s%s", prefix, path_stem(arena, path)),
                         .check = CHECK_EXIT_STATUS},
            };
            const char *why_not = take_script(&script, path);
            if (!why_not)
                watch_polybench(&script.test);
            /* Some programs write in the Output folder that lit makes. Data brings its folder. */
            *ARRAY_ADD(arena, script.test.data) =
                (struct data_file){path, path_join(arena, "Output", *entry)};
            import_add(import, script.test, why_not);
        }
    }
}

static bool is_small_build(const struct recording *recording)
{
    ARRAY_EACH (step, recording->steps)
        if (words_contain(step->flags, "-DSMALL_PROBLEM_SIZE"))
            return true;
    return false;
}

bool import_llvm(struct import *import, const char *folder, struct error *error)
{
    struct project project = {.import = import,
                              .build_folder = path_absolute(import->arena, folder),
                              .leftovers = LEFTOVERS};
    walk(import, &project, project.build_folder, "");
    import->introduction = is_small_build(import->recording)
                               ? "\n# The build has SMALL_PROBLEM_SIZE, and these are that size's "
                                 "arguments and references.\n"
                                 "defaults: {unsupported: large}\n"
                               : "\n# The build lacks SMALL_PROBLEM_SIZE, so every --size runs the "
                                 "problem as it was built.\n";
    return import->tests.count || import->skipped.count ||
           error_set(error, "%s holds no NAME.test; name a build folder of LLVM's test-suite",
                     folder);
}
