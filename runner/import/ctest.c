#include "import/ctest.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "import/private_folder.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_FILE = 256 << 20,
    LISTING_SECONDS = 600 /* a project may run its tests' executables to list them */
};

static const char *name_of(json_t *object)
{
    return json_string_value(json_object_get(object, "name")) ?: "";
}

static json_t *property(json_t *entry, const char *name)
{
    json_t *properties = json_object_get(entry, "properties");
    for (size_t i = 0; i < json_array_size(properties); i++) {
        json_t *item = json_array_get(properties, i);
        if (text_equal(name_of(item), name))
            return json_object_get(item, "value");
    }
    return NULL;
}

static struct words strings(struct arena *arena, json_t *list)
{
    struct words words = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        words_add(arena, &words,
                  text_copy(arena, json_string_value(json_array_get(list, i)) ?: ""));
    return words;
}

/* The replayed executable has its own copies of the project's libraries, and must not find the
 * build's. */
static const char *without_project(const struct private_folder *folder, const char *list)
{
    struct arena *arena = folder->project->import->arena;
    struct words kept = {0};
    for (char *rest = text_copy(arena, list); rest;) {
        const char *item = strsep(&rest, ":");
        if (item[0] == '/' && !project_has_path(folder->project, item))
            words_add(arena, &kept, item);
    }
    return words_join(arena, kept, ":");
}

/* The last value of a name counts. */
static void set_variable(struct private_folder *folder, const char *variable)
{
    struct arena *arena = folder->project->import->arena;
    size_t length = strcspn(variable, "= ");
    if (!length || variable[length] != '=')
        return;
    const char *name = text_copy_bytes(arena, variable, length + 1), *value = variable + length + 1;
    if (text_equal(name, "LD_LIBRARY_PATH="))
        variable = text_format(arena, "%s%s", name, without_project(folder, value));
    else if (!strchr(value, ':') && !text_equal(name, "PATH="))
        variable = private_folder_word(folder, variable);
    else
        private_folder_refuse_built(folder, value);

    struct words *environment = &folder->test->environment;
    *environment = words_replace(arena, *environment, words_find_prefix(*environment, name) ?: "",
                                 (struct words){0});
    words_add(arena, environment, variable);
}

static void take_environment(struct private_folder *folder, json_t *entry)
{
    struct arena *arena = folder->project->import->arena;
    struct words variables = strings(arena, property(entry, "ENVIRONMENT"));
    ARRAY_EACH (variable, variables)
        set_variable(folder, *variable);

    struct words changes = strings(arena, property(entry, "ENVIRONMENT_MODIFICATION"));
    ARRAY_EACH (change, changes) {
        const char *operation = *change + strcspn(*change, "=");
        if (text_starts_with(operation, "=set:"))
            set_variable(folder, text_format(arena, "%.*s=%s", (int)(operation - *change), *change,
                                             operation + strlen("=set:")));
        else if (!text_starts_with(*change, "LD_LIBRARY_PATH=path_list_") ||
                 *without_project(folder, strchr(operation, ':') ?: ""))
            folder->why_not = text_format(
                arena, "`env` cannot say what its ENVIRONMENT_MODIFICATION does: %s", *change);
    }
}

static const struct recorded_step *executable_in_word(struct import *import, const char *folder,
                                                      const char *word)
{
    const char *written = path_in_word(word), *path = path_join(import->arena, folder, written);
    return strchr(written, '/') && !file_is_folder(path) ? import_find_executable(import, path)
                                                         : NULL;
}

/* Finds the word that names the executable under test, or returns why it cannot. To take a tool for
 * it would leave the real one unvaried. */
static const char *find_program(struct import *import, const char *folder, struct words command,
                                struct imported_test *test, size_t *position)
{
    size_t found = 0;
    bool is_namesake = false;
    for (size_t i = 0; i < command.count && !is_namesake; i++) {
        const struct recorded_step *executable =
            executable_in_word(import, folder, command.items[i]);
        if (!executable)
            continue;
        found++;
        is_namesake = text_equal(path_name(executable->output), test->name);
        test->executable = executable;
        *position = i;
    }
    if (!found)
        return text_format(import->arena,
                           "it runs %s, and names no executable that the recording has",
                           command.items[0]);
    return found == 1 || is_namesake
               ? NULL
               : "it names several of the build's executables, and none has the test's name";
}

/* Makes `env` of a leading `cmake -E env`, and returns the number of words that it stands for. */
static size_t take_cmake_env(struct private_folder *folder, struct words words)
{
    if (words.count < 3 || !text_equal(path_name(words.items[0]), "cmake") ||
        !text_equal(words.items[1], "-E") || !text_equal(words.items[2], "env"))
        return 0;
    size_t next = 3;
    for (; next < words.count; next++) {
        const char *word = words.items[next];
        if (!text_equal(word, "--") && (word[0] == '-' || !strchr(word, '=')))
            break;
        if (strstr(word, "{exe}")) /* which only a launcher can hold */
            return 0;
        set_variable(folder, word);
    }
    return next;
}

/* `words` are those before the executable, or all if one holds {exe}. */
static void take_launcher(struct private_folder *folder, struct words words)
{
    struct arena *arena = folder->project->import->arena;
    struct imported_test *test = folder->test;
    size_t next = take_cmake_env(folder, words);
    if (next == words.count)
        return;

    const char *tool = words.items[next];
    if (tool[0] == '-' || (text_equal(path_name(tool), "cmake") && words_contain(words, "chdir"))) {
        folder->why_not = "CMake starts it, in a way that cannot be moved to another folder";
    } else if (text_starts_with(path_name(tool), "qemu-")) {
        words_add(arena, &test->notes,
                  "CTest runs it under qemu. Give that with --target or --run-under.");
    } else {
        words_add(arena, &test->launcher,
                  strchr(tool, '/') ? path_join(arena, folder->original, tool) : tool);
        while (++next < words.count) {
            /* A script stays beside what it imports, and the project's tools stay as they are. */
            const char *word = words.items[next];
            bool stays = (word[0] == '/' && file_exists(word) && !file_is_folder(word)) ||
                         executable_in_word(folder->project->import, folder->original, word);
            words_add(arena, &test->launcher, stays ? word : private_folder_word(folder, word));
        }
    }
}

static void take_verdict(struct arena *arena, json_t *entry, struct imported_test *test)
{
    test->check = CHECK_EXIT_STATUS;
    test->must_fail = json_is_true(property(entry, "WILL_FAIL"));
    test->timeout = json_number_value(property(entry, "TIMEOUT"));
    if (test->timeout > LONGEST_TIMEOUT)
        test->timeout = LONGEST_TIMEOUT;
    if (property(entry, "PASS_REGULAR_EXPRESSION") || property(entry, "FAIL_REGULAR_EXPRESSION")) {
        test->check = CHECK_OUTPUT;
        test->compares_stderr = true;
        test->must_fail = false;
        words_add(arena, &test->notes,
                  "CTest matches its output with a regex, so its output is compared. Bless it once "
                  "CTest passes.");
    }
    if (property(entry, "SKIP_RETURN_CODE") || property(entry, "SKIP_REGULAR_EXPRESSION"))
        words_add(
            arena, &test->notes,
            "It can tell CTest to skip it. Where it would, give it `requires` or `unsupported`.");
}

/* What an earlier test leaves in the build folder came from the project's own executable, and
 * would pass for every variant's. Returns why the test cannot run alone, or NULL. */
static const char *check_needs(struct project *project, const struct table *entries, json_t *entry,
                               const char *folder)
{
    struct arena *arena = project->import->arena;
    if (property(entry, "FIXTURES_REQUIRED"))
        return "it needs a fixture that another test sets up, and here each test runs alone";
    struct words earlier = strings(arena, property(entry, "DEPENDS"));
    ARRAY_EACH (name, earlier) {
        struct words command =
            strings(arena, json_object_get(table_get(entries, *name), "command"));
        ARRAY_EACH (word, command)
            if (executable_in_word(project->import, folder, *word))
                return text_format(
                    arena, "it may read what the test %s writes, and here each test runs alone",
                    *name);
    }
    struct words files = strings(arena, property(entry, "REQUIRED_FILES"));
    ARRAY_EACH (file, files)
        if (!file_exists(path_join(arena, folder, *file)))
            return text_format(arena, "it requires %s, which is missing", *file);
    return NULL;
}

/* `entries` has all the tests, by name. Returns why this one cannot be taken, or NULL. */
static const char *take_test(struct project *project, const struct table *entries, json_t *entry,
                             struct imported_test *test)
{
    struct arena *arena = project->import->arena;
    struct words command = strings(arena, json_object_get(entry, "command"));
    if (json_is_true(property(entry, "DISABLED")))
        return "it is disabled";
    if (!command.count)
        return "CTest finds no executable for it; build it";

    const char *original =
        json_string_value(property(entry, "WORKING_DIRECTORY")) ?: project->build_folder;
    original = path_join(arena, project->build_folder, original);
    size_t position = 0;
    const char *why_not = check_needs(project, entries, entry, original)
                              ?: find_program(project->import, original, command, test, &position);
    if (why_not)
        return why_not;

    struct private_folder folder = private_folder_open(project, test, original);
    take_environment(&folder, entry);
    const char *word = command.items[position], *path = path_in_word(word);
    if (path == word) {
        take_launcher(&folder, (struct words){command.items, position, 0});
        while (++position < command.count)
            words_add(arena, &test->args, private_folder_word(&folder, command.items[position]));
    } else {
        command.items[position] = text_format(arena, "%.*s{exe}", (int)(path - word), word);
        take_launcher(&folder, command);
        words_add(arena, &test->notes,
                  "A script runs and checks it, as it is. Nothing keeps that from writing where it "
                  "likes.");
    }
    take_verdict(arena, entry, test);
    return folder.why_not;
}

/* From the nearest CMakeCache.txt, which a project's subfolders lack. */
static void find_project(struct arena *arena, const char *folder, struct project *project)
{
    static const char key[] = "CMAKE_HOME_DIRECTORY:INTERNAL=";
    struct text cache = {.arena = arena};
    struct error absent;
    project->build_folder = folder;
    while (!file_read(path_join(arena, folder, "CMakeCache.txt"), LARGEST_FILE, &cache, &absent)) {
        if (text_equal(folder, "/"))
            return;
        folder = path_folder(arena, folder);
    }
    project->build_folder = folder;
    const char *cursor = text_string(&cache);
    for (const char *line; (line = text_next_line(arena, &cursor));)
        if (text_starts_with(line, key))
            project->source_folder = path_absolute(arena, line + strlen(key));
}

/* CTest writes a log in the folder that it starts in, so it starts in one that only points to the
 * build. */
static json_t *list_tests(struct arena *arena, const char *folder, struct error *error)
{
    const char *scratch = file_make_unique_folder(
        arena, path_join(arena, getenv("TMPDIR") ?: "/tmp", "fprepro-"), error);
    if (!scratch)
        return NULL;
    static const char pointer[] = "subdirs(\"$ENV{FPREPRO_CTEST}\")\n";
    struct process process = {
        .command = WORDS("ctest", "--show-only=json-v1"),
        .environment = WORDS(text_format(arena, "FPREPRO_CTEST=%s", folder)),
        .folder = scratch,
        .timeout = LISTING_SECONDS,
        .separate_errors = true,
        .keep_limit = LARGEST_FILE,
    };
    struct process_result result;
    bool written = file_write(path_join(arena, scratch, "CTestTestfile.cmake"), pointer,
                              strlen(pointer), error);
    bool listed = written && process_run(arena, NULL, &process, &result);
    file_remove(scratch);
    if (!written)
        return NULL;

    json_error_t damage;
    json_t *listing = listed ? json_loads(text_string(&result.output), 0, &damage) : NULL;
    if (!listed)
        error_set(error, "%s: `ctest --show-only=json-v1`, which needs CMake 3.14, %s\n%s", folder,
                  process_describe(arena, &result), text_string(&result.errors));
    else if (!listing)
        error_set(error,
                  "%s: line %d of what `ctest --show-only=json-v1` prints there is no JSON: %s",
                  folder, damage.line, damage.text);
    return listing;
}

bool import_ctest(struct import *import, const char *folder, struct error *error)
{
    struct arena *arena = import->arena;
    if (!file_exists(path_join(arena, folder, "CTestTestfile.cmake")))
        return error_set(
            error, "%s has no CTestTestfile.cmake; name the build folder in which you run ctest",
            folder);
    folder = path_absolute(arena, folder);
    json_t *listing = list_tests(arena, folder, error);
    if (!listing)
        return false;

    struct project project = {.import = import, .leftovers = ""};
    find_project(arena, folder, &project);
    json_t *tests = json_object_get(listing, "tests");
    struct table entries = {0};
    for (size_t i = 0; i < json_array_size(tests); i++)
        table_put(arena, &entries, name_of(json_array_get(tests, i)), json_array_get(tests, i));
    for (size_t i = 0; i < json_array_size(tests); i++) {
        json_t *entry = json_array_get(tests, i);
        struct imported_test test = {.name = text_copy(arena, name_of(entry))};
        const char *why_not = take_test(&project, &entries, entry, &test);
        import_add(import, test, why_not);
    }
    json_decref(listing);
    return true;
}
