#include "accuracy/wide_cache.h"

#include "base/file.h"
#include "base/path.h"
#include "build/build.h"
#include "build/unit.h"

#include <string.h>
#include <sys/stat.h>

enum {
    LARGEST_INDEX = 16 * 1024 * 1024
};

/* A folder's listing goes into the key, and its files among the inputs. */
static void add_input(struct step *step, const char *path)
{
    struct stat status;
    hash_add_field(&step->key, "input", path);
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        words_add(step->arena, &step->product.inputs, path);
    struct words names = file_list(step->arena, path);
    ARRAY_EACH (name, names)
        add_input(step, path_join(step->arena, path, *name));
}

/* Of a command, where any word may be the path of a file that is read. */
static void add_words(struct step *step, const char *tag, struct words words)
{
    hash_add_words(&step->key, tag, words);
    ARRAY_EACH (word, words)
        if (**word == '/' && !file_is_folder(*word))
            add_input(step, *word);
}

static struct words link_words(struct arena *arena, const struct recipe *recipe)
{
    struct words words = words_copy(arena, recipe->link_flags);
    words_extend(arena, &words, recipe->linker->ldflags);
    ARRAY_EACH (assembly, recipe->assemblies)
        ARRAY_EACH (input, assembly->inputs)
            if (input->word)
                words_add(arena, &words, input->word);
    return words;
}

static void add_build(struct step *step, const struct recipe *plain, const struct objects *objects)
{
    ARRAY_EACH (unit, plain->units)
        unit_add_to_key(step, unit);
    step->product.inputs = words_copy(step->arena, objects->inputs);
    hash_add_words(&step->key, "inputs", objects->inputs);
    hash_add_field(&step->key, "objects", objects->digest.hex);
    add_words(step, "link", link_words(step->arena, plain));
    /* These two decide what is made of the sources. */
    add_input(step, path_of_self(step->arena));
    add_input(step, workspace_data_path(step->arena, "harness/wide"));
}

static void add_run(struct step *step, const struct test *test)
{
    struct arena *arena = step->arena;
    add_words(step, "command", program_command(arena, test, WORDS("test")));
    hash_add_words(&step->key, "environment", experiment_environment(arena, test));
    const char *input = program_input_path(arena, test);
    if (input)
        add_input(step, input);
    ARRAY_EACH (data, test->data) {
        hash_add_field(&step->key, "data", data->name);
        add_input(step, data->path);
    }
    ARRAY_EACH (output, test->outputs)
        add_words(step, output->name, output->filter);
}

/* Only a link can tell which files it finds in a folder, and they may have been built anew. */
static bool searches_for_libraries(struct arena *arena, const struct recipe *recipe)
{
    struct words words = link_words(arena, recipe);
    ARRAY_EACH (word, words)
        if (text_starts_with(*word, "-L") || strstr(*word, ",-L"))
            return true;
    return false;
}

struct wide_entry wide_cache_entry(struct testbed *host, const struct experiment *served,
                                   const struct recipe *plain, int width)
{
    struct objects objects;
    if (!plain->units.count || searches_for_libraries(served->arena, plain) ||
        !build_objects(&host->builder, served->arena, plain, &objects))
        return (struct wide_entry){0};
    struct step step;
    step_begin(&step, &host->builder, served->arena, "rounded runs");
    const struct wide_build *wide = &served->test->wide;
    hash_add_field(&step.key, "widening",
                   text_format(&step.scratch, "%d %d %d", width, wide->is_given, wide->rewrites));
    hash_add_words(
        &step.key, "watch",
        WORDS(wide->watch.function ?: "", wide->watch.value ?: "", wide->watch.count ?: ""));
    hash_add_field(&step.key, "size", size_name(host->executor.size));
    /* This stands for whatever else a run depends on, such as a file that it opens unasked. */
    hash_add_field(&step.key, "strict", experiment_baseline(served)->observation.digest.hex);
    add_build(&step, plain, &objects);
    add_run(&step, served->test);
    arena_free(&step.scratch);
    return (struct wide_entry){hash_end(&step.key), step.product.inputs};
}

/*
 * The product's first file is an index. It has a byte for `has_float`, and then for each output a
 * byte for its rounding, one for its type, and its name with a NUL. The outputs' files follow.
 */
bool wide_cache_fetch(struct testbed *host, const struct wide_entry *entry,
                      struct rounded_runs *runs)
{
    struct arena *arena = host->workspace->arena, scratch = {0};
    struct product product;
    struct text index = {.arena = arena};
    struct error unreadable;
    bool found = entry->key.hex[0] && cache_fetch(host->cache, &scratch, &entry->key, &product) &&
                 file_read(product.files.items[0].path, LARGEST_INDEX, &index, &unreadable);
    const char *at = found ? index.bytes + 1 : NULL;
    for (size_t i = 1; found && i < product.files.count; i++) {
        struct captured *captured = &runs->values[(enum rounding)at[0]].captured;
        *ARRAY_ADD(arena, captured->outputs) = (struct captured_output){
            at + 2, text_copy(arena, product.files.items[i].path), (enum fpcmp_type)at[1]};
        captured->is_whole = true;
        captured->big_endian = host->toolchain.big_endian;
        at += 2 + strlen(at + 2) + 1;
    }
    runs->has_float = found && index.bytes[0];
    arena_free(&scratch);
    return found;
}

static void store(struct testbed *host, struct arena *scratch, const struct wide_entry *entry,
                  struct rounded_runs *runs)
{
    struct product product = {.inputs = entry->inputs};
    const char *path = path_join(scratch, runs->values[ROUNDING_NEAREST].captured.folder, "index");
    struct text index = {.arena = scratch};
    ARRAY_PUSH(scratch, product.files, (struct artifact){.path = path});
    text_append_bytes(&index, (char[]){(char)runs->has_float}, 1);
    for (enum rounding rounding = 0; rounding < ROUNDINGS; rounding++)
        ARRAY_EACH (output, runs->values[rounding].captured.outputs) {
            text_append_bytes(&index, (char[]){(char)rounding, (char)output->type}, 2);
            text_append_bytes(&index, output->name, strlen(output->name) + 1);
            ARRAY_PUSH(scratch, product.files, (struct artifact){.path = output->path});
        }

    struct error error;
    if (!file_write(path, index.bytes, index.length, &error)) {
        workspace_fail(host->workspace, &error);
        return;
    }
    cache_store(host->cache, scratch, &entry->key, &product);
    const struct artifact *file = product.files.items;
    for (enum rounding rounding = 0; rounding < ROUNDINGS; rounding++)
        ARRAY_EACH (output, runs->values[rounding].captured.outputs)
            output->path = text_copy(host->workspace->arena, (++file)->path);
}

void wide_cache_store(struct testbed *host, const struct wide_entry *entry,
                      struct rounded_runs *runs)
{
    bool is_whole = entry->key.hex[0] && !runs->failure && !workspace_stopped(host->workspace);
    for (enum rounding rounding = 0; rounding < ROUNDINGS; rounding++)
        is_whole &= runs->values[rounding].captured.is_whole &&
                    runs->values[rounding].captured.outputs.count;
    struct arena scratch = {0};
    if (is_whole)
        store(host, &scratch, entry, runs);
    arena_free(&scratch);
}
