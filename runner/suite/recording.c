/* What went into what, in a recording. */
#include "suite/recording.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMES = 8
};

/* Two compiles may give the same bytes, so the nearest match of the name decides. */
static struct words keys_of_file(struct arena *arena, const char *path, const char *digest)
{
    return words_copy(arena, WORDS(text_format(arena, "%s %s", digest, path),
                                   text_format(arena, "%s %s", digest, path_name(path)), digest));
}

static const struct recorded_step *find_maker(struct arena *arena, const struct table *made,
                                              const struct recorded_argument *file)
{
    struct words keys = keys_of_file(arena, file->path, file->digest);
    ARRAY_EACH (key, keys)
        if (table_get(made, *key))
            return table_get(made, *key);
    return NULL;
}

void recording_connect(struct arena *arena, struct recording *recording)
{
    struct arena scratch = {0};
    struct table made = {0}, libraries = {0};
    ARRAY_EACH (step, recording->steps)
        if (step->kind == STEP_SHARED_LIBRARY)
            table_put(&scratch, &libraries, step->output, step);

    ARRAY_EACH (step, recording->steps) {
        ARRAY_EACH (argument, step->arguments) {
            if (!argument->path)
                continue;
            /* A program loads the newest build of a library, whichever it was linked with. A
             * library takes only an earlier one, so that no step is made of itself. */
            const struct recorded_step *library =
                step->kind >= STEP_SHARED_LIBRARY ? table_get(&libraries, argument->path) : NULL;
            argument->maker = library && (library < step || step->kind == STEP_EXECUTABLE)
                                  ? library
                                  : find_maker(&scratch, &made, argument);
        }
        if (step->kind == STEP_EXECUTABLE) {
            table_put(arena, &recording->executables, step->output, step);
            continue;
        }
        struct words keys = keys_of_file(&scratch, step->output, step->digest);
        ARRAY_EACH (key, keys)
            table_put(&scratch, &made, *key, step);
    }
    arena_free(&scratch);
}

const char *recording_folder(struct arena *arena, const struct recording *recording)
{
    char real[PATH_MAX];
    const char *folder = path_folder(arena, realpath(recording->path, real) ?: recording->path);
    return text_copy(arena, realpath(folder, real) ?: folder);
}

/* The file alone may be put anywhere. In a copy of the project, most sources have come along. */
bool recording_is_a_copys(const struct recording *recording)
{
    struct arena scratch = {0};
    const char *now = recording_folder(&scratch, recording), *then = recording->home ?: now;
    bool has_moved = !text_equal(then, now);
    while (then[1] && now[1] && text_equal(path_name(then), path_name(now))) {
        then = path_folder(&scratch, then);
        now = path_folder(&scratch, now);
    }
    size_t length = then[1] ? strlen(then) : 0, sources = 0, copies = 0;
    ARRAY_EACH (step, recording->steps)
        if (has_moved && step->source && !strncmp(step->source, then, length) &&
            step->source[length] == '/') {
            sources++;
            copies += file_exists(path_join(&scratch, now, step->source + length + 1));
        }
    arena_free(&scratch);
    return 2 * copies > sources;
}

bool recording_load(struct arena *arena, const char *path, struct recording *recording,
                    struct error *error)
{
    *recording = (struct recording){.path = path};
    if (!recording_read(arena, path, recording, error))
        return false;
    if (recording_is_a_copys(recording))
        return error_set(error,
                         "%s: was made in %s, and names the sources there, but the project has "
                         "been copied or moved; record a clean build here",
                         path, recording->home);
    recording_connect(arena, recording);
    return true;
}

static bool is_executable(const struct recording *recording, const struct recorded_step *step)
{
    return step->kind == STEP_EXECUTABLE &&
           table_get(&recording->executables, step->output) == step;
}

struct recorded_steps recording_executables(struct arena *arena, const struct recording *recording)
{
    struct recorded_steps executables = {0};
    ARRAY_EACH (step, recording->steps)
        if (is_executable(recording, step))
            ARRAY_PUSH(arena, executables, step);
    return executables;
}

static bool path_ends_with(const char *path, const char *end)
{
    size_t length = strlen(path), end_length = strlen(end);
    return length > end_length && path[length - end_length - 1] == '/' && text_ends_with(path, end);
}

const char *recording_executable_name(const struct recording *recording,
                                      const struct recorded_step *executable)
{
    const char *name = path_name(executable->output);
    ARRAY_EACH (other, recording->steps)
        while (other != executable && other->kind == STEP_EXECUTABLE &&
               path_ends_with(other->output, name) && is_executable(recording, other)) {
            const char *slash =
                memrchr(executable->output, '/', (size_t)(name - 1 - executable->output));
            name = slash ? slash + 1 : executable->output;
            if (!slash)
                return name;
        }
    return name;
}

static const char *list_some(struct arena *arena, struct words first, size_t count)
{
    first.count = first.count > MOST_NAMES ? MOST_NAMES : first.count;
    const char *list = words_join(arena, first, ", ");
    return count > first.count ? text_format(arena, "%s and %zu more", list, count - first.count)
                               : list;
}

const char *recording_list_executables(struct arena *arena, const struct recording *recording,
                                       struct recorded_steps executables)
{
    struct words names = {0};
    for (size_t i = 0; i < executables.count && i < MOST_NAMES; i++)
        words_add(arena, &names, recording_executable_name(recording, executables.items[i]));
    return list_some(arena, names, executables.count);
}

/* libtool leaves a script in the executable's place. */
static const char *libtools_name(struct arena *arena, const char *path)
{
    return text_format(arena, "%.*s.libs/%s", (int)(path_name(path) - path), path, path_name(path));
}

const struct recorded_step *recording_find_executable(struct arena *arena,
                                                      const struct recording *recording,
                                                      const char *name, const char *folder,
                                                      struct error *error)
{
    const char *path = path_absolute(arena, path_join(arena, folder, name));
    const char *hidden = libtools_name(arena, path);
    const struct recorded_step *found =
        table_get(&recording->executables, path) ?: table_get(&recording->executables, hidden);
    if (found)
        return found;

    struct recorded_steps all = recording_executables(arena, recording), matches = {0};
    const char *hidden_name = libtools_name(arena, name);
    struct words names = {0};
    ARRAY_EACH (executable, all) {
        words_add(arena, &names, path_name((*executable)->output));
        if (path_ends_with((*executable)->output, name) ||
            path_ends_with((*executable)->output, hidden_name))
            ARRAY_PUSH(arena, matches, *executable);
    }
    if (matches.count == 1)
        return matches.items[0];
    struct digest contents = hash_file(path);
    ARRAY_EACH (executable, all)
        if (text_equal((*executable)->digest, contents.hex))
            return *executable;

    const char *nearest = words_nearest(names, path_name(name));
    if (matches.count)
        error_set(error, "%s has several executables named '%s'; choose one of %s", recording->path,
                  name, recording_list_executables(arena, recording, matches));
    else if (nearest && !text_equal(nearest, name))
        error_set(error, "%s has no executable '%s'; did you mean '%s'?", recording->path, name,
                  nearest);
    else if (all.count)
        error_set(error,
                  "%s has no executable '%s', only %s; if it was up to date, record a clean build",
                  recording->path, name, recording_list_executables(arena, recording, all));
    else
        error_set(error, "%s has no executable '%s', nor any other; record a clean build",
                  recording->path, name);
    return NULL;
}

static bool visit(struct arena *arena, struct table *seen, const struct recorded_step *step)
{
    const char *key = text_format(arena, "%p", (const void *)step);
    bool is_new = !table_get(seen, key);
    table_put(arena, seen, key, step);
    return is_new;
}

struct recorded_steps recording_steps_for(struct arena *arena, struct recorded_steps products)
{
    /* With a stack of its own, since the file decides how deep the steps go. */
    struct position {
        const struct recorded_step *step;
        size_t next;
    };
    struct arena scratch = {0};
    ARRAY(struct position) stack = {0};
    struct table seen = {0};
    struct recorded_steps steps = {0};
    ARRAY_EACH (product, products) {
        if (visit(&scratch, &seen, *product))
            ARRAY_PUSH(&scratch, stack, ((struct position){*product, 0}));
        while (stack.count) {
            struct position *top = &stack.items[stack.count - 1];
            if (top->next == top->step->arguments.count) {
                ARRAY_PUSH(arena, steps, top->step);
                stack.count--;
                continue;
            }
            const struct recorded_step *maker = top->step->arguments.items[top->next++].maker;
            if (maker && visit(&scratch, &seen, maker))
                ARRAY_PUSH(&scratch, stack, ((struct position){maker, 0}));
        }
    }
    arena_free(&scratch);
    return steps;
}

struct words recording_prebuilt(struct arena *arena, struct recorded_steps steps)
{
    struct words prebuilt = {0};
    struct table seen = {0};
    ARRAY_EACH (step, steps)
        ARRAY_EACH (argument, (*step)->arguments) {
            if (!argument->path || argument->maker)
                continue;
            const char *name = (*step)->kind == STEP_ARCHIVE
                                   ? text_format(arena, "%s(%s)", (*step)->output, argument->word)
                                   : argument->path;
            if (!table_get(&seen, name))
                words_add(arena, &prebuilt, name);
            table_put(arena, &seen, name, name);
        }
    return prebuilt;
}

const char *recording_describe_prebuilt(struct arena *arena, struct words prebuilt)
{
    if (!prebuilt.count)
        return NULL;
    return text_format(
        arena,
        "these parts are prebuilt, so no variant changes them: %s. The recording did "
        "not see them compiled; where they are the project's own, record a clean "
        "build",
        list_some(arena, prebuilt, prebuilt.count));
}
