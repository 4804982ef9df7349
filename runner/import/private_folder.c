#include "import/private_folder.h"

#include "base/file.h"
#include "base/path.h"
#include "suite/files.h"
#include "suite/starter.h"
#include "toolchain/flags.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Every run of every variant gets a copy, so a whole folder is taken only within these. */
enum {
    MOST_BYTES = 64 << 20,
    MOST_FILES = 10000,
    DEEPEST = 32
};

#define BUILD_FILES "CMakeFiles CMakeCache.txt Testing _deps .git *.ninja *.mod fprepro-build.json"
#define DULL_FILES ".* CMakeLists.txt *.cmake Makefile compile_commands.json fprepro.yaml"

/* The data in one folder, named from there. */
struct survey {
    struct data_files data;
    uint64_t bytes, files;
    bool is_too_large;
    bool is_whole; /* nothing in it must be left behind */
};

static bool is_elf(const char *path)
{
    char magic[SELFMAG];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* it may be a pipe */
    bool matches =
        file >= 0 && read(file, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
    if (file >= 0)
        close(file);
    return matches;
}

static bool is_left_behind(const struct project *project, const char *path,
                           const struct stat *status)
{
    return flag_matches(BUILD_FILES, path_name(path)) ||
           flag_matches(project->leftovers, path_name(path)) || !suite_can_hold(path) ||
           (!S_ISDIR(status->st_mode) &&
            (!S_ISREG(status->st_mode) || files_role(path) == FILE_PREBUILT || is_elf(path)));
}

/* A subfolder with data becomes one entry, unless something in it must be left behind. Sources come
 * along only that way. Returns whether nothing must. */
static bool walk(const struct project *project, struct survey *survey, const char *folder,
                 const char *prefix, int depth)
{
    struct arena *arena = project->import->arena;
    struct words entries = file_list(arena, folder);
    bool is_whole = true;
    ARRAY_EACH (entry, entries) {
        survey->is_too_large |=
            survey->bytes > MOST_BYTES || ++survey->files > MOST_FILES || depth > DEEPEST;
        if (survey->is_too_large)
            return false;
        struct data_file file = {path_join(arena, folder, *entry),
                                 text_format(arena, "%s%s", prefix, *entry)};
        struct stat status;
        size_t first = survey->data.count;
        if (stat(file.path, &status) != 0 || is_left_behind(project, file.path, &status)) {
            is_whole = false;
            continue;
        }
        if (!S_ISDIR(status.st_mode)) {
            survey->bytes += (uint64_t)status.st_size;
            if (files_role(file.path) == FILE_UNKNOWN && !flag_matches(DULL_FILES, *entry))
                ARRAY_PUSH(arena, survey->data, file);
        } else if (!walk(project, survey, file.path, text_format(arena, "%s/", file.name),
                         depth + 1)) {
            is_whole = false;
        } else if (survey->data.count > first || !file_list(arena, file.path).count) {
            survey->data.count = first;
            ARRAY_PUSH(arena, survey->data, file);
        }
    }
    return is_whole;
}

static const struct survey *survey_of(struct project *project, const char *folder)
{
    struct arena *arena = project->import->arena;
    struct survey *survey = table_get(&project->surveys, folder);
    if (!survey) {
        survey = ARENA_NEW(arena, struct survey);
        survey->is_whole = walk(project, survey, folder, "", 0);
        survey->is_too_large |= survey->bytes > MOST_BYTES;
        table_put(arena, &project->surveys, folder, survey);
    }
    return survey;
}

/* The rest of `path` after `folder`: "" for the folder itself, and NULL where it is not in it. */
static const char *path_within(const char *folder, const char *path)
{
    if (!folder || !path || !text_starts_with(path, folder))
        return NULL;
    path += strlen(folder);
    return *path == '/' ? path + 1 : *path ? NULL : path;
}

bool project_has_path(const struct project *project, const char *path)
{
    path = path_absolute(project->import->arena, path);
    return path_within(project->build_folder, path) || path_within(project->source_folder, path);
}

static void add_data(struct private_folder *folder, const char *path, const char *name)
{
    ARRAY_EACH (data, folder->test->data)
        if (path_within(data->name, name))
            return;
    *ARRAY_ADD(folder->project->import->arena, folder->test->data) = (struct data_file){path, name};
}

/* Whether the private folder will have a folder of this name. */
static bool has_folder(const struct private_folder *folder, const char *name)
{
    ARRAY_EACH (data, folder->test->data)
        if (path_within(data->name, name) || path_within(name, data->name))
            return true;
    return text_equal(name, ".");
}

struct private_folder private_folder_open(struct project *project, struct imported_test *test,
                                          const char *original)
{
    struct arena *arena = project->import->arena;
    struct private_folder folder = {project, test, path_absolute(arena, original), NULL};
    const struct survey *survey = survey_of(project, folder.original);
    if (survey->is_too_large)
        words_add(
            arena, &test->notes,
            "Its working folder is too large to copy. Add the files that it reads to `data`.");
    else
        ARRAY_EACH (data, survey->data)
            ARRAY_PUSH(arena, test->data, *data);
    return folder;
}

/* Its name in the private folder, or NULL where it is not the project's. */
static const char *private_name(const struct private_folder *folder, const char *path)
{
    struct arena *arena = folder->project->import->arena;
    /* As written first, since a link in the working folder may lead out of it. */
    const char *rest = path_within(folder->original, path);
    if (rest && files_inside(arena, rest))
        return files_inside(arena, rest);
    path = path_absolute(arena, path);
    if ((rest = path_within(folder->original, path)))
        return *rest ? rest : ".";
    if ((rest = path_within(folder->project->build_folder, path)))
        return files_inside(arena, path_join(arena, "_build", rest));
    if ((rest = path_within(folder->project->source_folder, path)))
        return files_inside(arena, path_join(arena, "_source", rest));
    return NULL;
}

/* Returns the name of the copy. */
static const char *copy_folder(struct private_folder *folder, const char *path, const char *name)
{
    struct arena *arena = folder->project->import->arena;
    const struct survey *survey = survey_of(folder->project, path_absolute(arena, path));
    if (text_equal(name, "."))
        return name;
    if (survey->is_too_large)
        folder->why_not = text_format(
            arena, "it is given the folder %s, which is too large to copy for each run", path);
    else if (survey->is_whole)
        add_data(folder, path, name);
    else
        ARRAY_EACH (data, survey->data)
            add_data(folder, data->path, path_join(arena, name, data->name));
    return has_folder(folder, name) ? name : ".";
}

/* The recording has no name for a link to a library, or for a copy of one. */
static bool is_built(const struct project *project, const char *path)
{
    path = path_absolute(project->import->arena, path);
    ARRAY_EACH (step, project->import->recording->steps)
        if (text_equal(step->output, path))
            return true;
    return path_within(project->build_folder, path) && is_elf(path);
}

static void refuse_built(struct private_folder *folder, const char *path)
{
    if (is_built(folder->project, path))
        folder->why_not = text_format(
            folder->project->import->arena,
            "it is given %s, which the build made, and which would not be varied", path);
}

void private_folder_refuse_built(struct private_folder *folder, const char *list)
{
    struct arena *arena = folder->project->import->arena;
    for (char *rest = text_copy(arena, list); rest;) {
        const char *item = strsep(&rest, ":;, ");
        if (strchr(item, '/'))
            refuse_built(folder, path_join(arena, folder->original, item));
    }
}

static const char *private_path(struct private_folder *folder, const char *written)
{
    struct arena *arena = folder->project->import->arena;
    const char *path = path_join(arena, folder->original, written),
               *name = private_name(folder, path);
    bool is_bare = !strchr(written, '/') && !text_equal(written, ".."); /* perhaps no path at all */
    bool stays_inside =
        written[0] != '/' && !text_starts_with(written, "..") && !strstr(written, "/..");
    if (!*written || !name ||
        (is_bare && (file_is_folder(path) || is_built(folder->project, path))))
        return written;

    refuse_built(folder, path);
    if (file_is_folder(path)) {
        name = copy_folder(folder, path, name);
    } else if (file_exists(path)) {
        add_data(folder, stays_inside ? path_join(arena, folder->original, name) : path, name);
    } else if (file_is_folder(path_folder(arena, path))) {
        /* A file to write, or the start of several files' names. */
        const char *home = path_folder(arena, name);
        struct words siblings = file_list(arena, path_folder(arena, path));
        ARRAY_EACH (sibling, siblings) {
            const char *other = path_join(arena, path_folder(arena, path), *sibling);
            if (!is_bare && text_starts_with(*sibling, path_name(path)) && file_exists(other) &&
                !file_is_folder(other) && !is_elf(other))
                add_data(folder, other, files_inside(arena, path_join(arena, home, *sibling)));
        }
        if (!has_folder(folder, home))
            return path_name(path);
    }
    if (stays_inside && !text_equal(name, "."))
        return written;
    return text_ends_with(written, "/") ? path_join(arena, name, "") : name;
}

const char *path_in_word(const char *word)
{
    const char *equals = memchr(word, '=', strcspn(word, "/"));
    if (equals)
        return equals + 1;
    return word[0] == '-' && word[1] && word[2] == '/' ? word + 2 : word;
}

const char *private_folder_word(struct private_folder *folder, const char *word)
{
    const char *path = path_in_word(word);
    private_folder_refuse_built(folder, path);
    return text_format(folder->project->import->arena, "%.*s%s", (int)(path - word), word,
                       private_path(folder, path));
}
