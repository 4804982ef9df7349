#include "build/fortran.h"

#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "build/driver.h"
#include "build/fortran_scan.h"
#include "build/unit.h"
#include "toolchain/dialect.h"
#include "toolchain/flags.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct sources {
    struct source **items;
    size_t count, capacity;
};

struct source {
    const struct unit *unit;
    struct artifact *object;
    struct compiled *compiled;        /* once it is built */
    struct words searched, intrinsic; /* folders */
    struct fortran_scan scan;
    struct sources providers; /* of the modules that it uses */
    struct words inputs;
    bool is_tried, is_built;
    size_t built_before; /* how many were, when it last failed with all their modules */
};

struct compilation {
    struct builder *builder;
    struct arena *arena, scratch;
    struct sources all, built, failed, wave;
};

static bool is_module_file(const char *name)
{
    return text_ends_with(name, ".mod") || text_ends_with(name, ".smod");
}

/* Those in the flags, and those that the driver adds for a response file, a wrapper or itself. */
static void add_folders(struct builder *builder, struct arena *scratch, const struct unit *unit,
                        struct words *searched, struct words *intrinsic)
{
    struct words passed =
        driver_dry_run(builder, unit->compiler, DRIVER_COMPILES, unit->flags)->commands;
    struct words folders = unit_searched_folders(scratch, unit);
    struct words options = WORDS("-I", "-J", "-module-dir", "-isystem", "-iquote", "-idirafter");
    ARRAY_EACH (option, options)
        words_extend(scratch, &folders, flags_values(scratch, passed, *option));
    ARRAY_EACH (folder, folders)
        if (**folder == '/')
            words_add_new(scratch, searched, *folder);
    folders = flags_values(scratch, passed, "-fintrinsic-modules-path");
    ARRAY_EACH (folder, folders)
        words_add_new(scratch, intrinsic, *folder + (**folder == '='));
}

/* Any of them may be used: no compiler says which. Each folder is listed once per run. */
static struct words find_module_files(struct step *step, struct words folders)
{
    struct arena *scratch = &step->scratch, *lasting = step->builder->workspace->arena;
    struct words found = {0};
    ARRAY_EACH (folder, folders) {
        struct memo *memo =
            cache_enter_memo(step->builder->cache, text_format(scratch, "modules %s", *folder));
        if (!memo->value) {
            struct words *paths = memo->value = ARENA_NEW(lasting, struct words);
            struct words names = file_list(scratch, *folder);
            ARRAY_EACH (name, names)
                if (is_module_file(*name))
                    words_add(lasting, paths, path_join(lasting, *folder, *name));
        }
        words_extend(scratch, &found,
                     *(struct words *)cache_leave_memo(step->builder->cache, memo));
    }
    return found;
}

/* The cache puts a digest and a dash before a file's name. */
static const char *module_name(const struct artifact *file)
{
    return strchr(path_name(file->path), '-') + 1;
}

/* The compilers look in their own folder first, so no file of the user's own build is taken for
 * these. Where two sources give the same module, the first serves. */
static void place_modules(struct step *step, struct sources providers)
{
    struct error error;
    ARRAY_EACH (provider, providers)
        for (size_t i = 1; i < (*provider)->compiled->count; i++) {
            const struct artifact *file = &(*provider)->compiled->items[i];
            const char *path = path_join(&step->scratch, step->folder, module_name(file));
            if (!file_exists(path) && symlink(file->path, path) != 0 &&
                !file_copy(file->path, path, &error))
                workspace_fail(step->builder->workspace, &error);
        }
}

static void keep_new_modules(struct step *step)
{
    struct words names = file_list(&step->scratch, step->folder);
    struct stat status;
    ARRAY_EACH (name, names)
        if (is_module_file(*name) &&
            lstat(path_join(&step->scratch, step->folder, *name), &status) == 0 &&
            S_ISREG(status.st_mode))
            step_keep(step, *name);
}

static void compile(struct compilation *compilation, struct source *source,
                    struct sources providers)
{
    if (source->unit->compiled) {
        *source->compiled = *source->unit->compiled;
        *source->object = source->compiled->items[0];
        source->is_built = true;
        return;
    }
    struct step step;
    step_begin(&step, compilation->builder, compilation->arena, "compile");
    step.is_common = true;
    struct arena *scratch = &step.scratch;
    unit_add_to_key(&step, source->unit);
    struct words others = find_module_files(&step, source->searched);
    words_extend(scratch, &others, find_module_files(&step, source->intrinsic));
    hash_add_words(&step.key, "module files", others);
    ARRAY_EACH (provider, providers)
        for (size_t i = 1; i < (*provider)->compiled->count; i++)
            hash_add_field(&step.key, "module", path_name((*provider)->compiled->items[i].path));

    if (!step_fetch(&step)) {
        const char *object = unit_object_name(scratch, source->unit);
        place_modules(&step, providers);
        if (step_run(&step, unit_command(scratch, source->unit, object), object, NULL)) {
            step_keep(&step, object);
            keep_new_modules(&step);
        }
        step.product.inputs = source->scan.files;
        step.product.inputs_unknown =
            !source->scan.is_whole || !dialect_of(source->unit->compiler)->dry_run;
        ARRAY_EACH (path, source->scan.sought)
            step_seek(&step, "/", *path);
        words_extend(scratch, &step.product.sought, others);
    }
    source->is_built = step_end(&step, source->object);
    source->inputs = step.product.inputs;
    *source->compiled = (struct compiled){step.product.files.items, step.product.files.count};
    if (source->unit->shared_module)
        source->object->seconds = 0;
}

/* flang also reads the modules that a module uses. */
static struct sources all_providers(const struct compilation *compilation, struct arena *arena,
                                    const struct source *source)
{
    const struct source *first = compilation->all.items[0];
    bool *is_listed = ARENA_NEW_ARRAY(arena, bool, compilation->all.count);
    struct sources found = {0};
    for (size_t next = 0;; source = found.items[next++]) {
        ARRAY_EACH (provider, source->providers)
            if (!is_listed[*provider - first] && (*provider)->is_built) {
                is_listed[*provider - first] = true;
                ARRAY_PUSH(arena, found, *provider);
            }
        if (next == found.count)
            return found;
    }
}

static void compile_in_wave(void *context, size_t index)
{
    struct compilation *compilation = context;
    struct arena arena = {0};
    struct source *source = compilation->wave.items[index];
    compile(compilation, source, all_providers(compilation, &arena, source));
    arena_free(&arena);
}

/* Compiles those whose modules are there. Returns whether there were any. */
static bool run_wave(struct compilation *compilation)
{
    struct arena *scratch = &compilation->scratch;
    compilation->wave.count = 0;
    ARRAY_EACH (source, compilation->all) {
        bool is_ready = !(*source)->is_tried;
        ARRAY_EACH (provider, (*source)->providers)
            is_ready &= (*provider)->is_built;
        if (is_ready)
            ARRAY_PUSH(scratch, compilation->wave, *source);
    }
    size_t count = compilation->wave.count;
    scheduler_map(count > 1 ? compilation->builder->workspace->scheduler : NULL, count,
                  compile_in_wave, compilation);
    ARRAY_EACH (source, compilation->wave) {
        struct sources *list = (*source)->is_built ? &compilation->built : &compilation->failed;
        (*source)->is_tried = true;
        ARRAY_PUSH(scratch, *list, *source);
    }
    return count;
}

/* A macro can hide a module's name from the scan, and a conditional can make it see a circle. So
 * what is left is tried with every module that there is. Returns whether one was built. */
static bool try_the_rest(struct compilation *compilation)
{
    bool any_failed = false;
    ARRAY_EACH (source, compilation->failed)
        any_failed |= !(*source)->is_built;
    struct sources rest = any_failed ? compilation->failed : compilation->all; /* the cause first */
    ARRAY_EACH (item, rest) {
        struct source *source = *item;
        if (source->is_built ||
            (source->is_tried && source->built_before == compilation->built.count))
            continue;
        if (!source->is_tried)
            ARRAY_PUSH(&compilation->scratch, compilation->failed, source);
        source->is_tried = true;
        source->built_before = compilation->built.count;
        compile(compilation, source, compilation->built);
        if (source->is_built) {
            ARRAY_PUSH(&compilation->scratch, compilation->built, source);
            return true;
        }
    }
    return false;
}

static size_t closeness(const struct unit *user, const struct unit *definer)
{
    size_t shared = 0;
    while (user->source[shared] && user->source[shared] == definer->source[shared])
        shared++;
    const char *slash = memrchr(user->source, '/', shared);
    return (slash ? (size_t)(slash - user->source) : 0) +
           (words_equal(user->flags, definer->flags) ? PATH_MAX : 0);
}

/* Two libraries may each have a module of one name. The one with the user's own flags serves, or
 * else the one in the nearest folder. */
static struct source *choose_definer(const struct source *user, const struct sources *definers)
{
    struct source *best = definers->items[0];
    for (size_t i = 1; i < definers->count; i++)
        if (closeness(user->unit, definers->items[i]->unit) > closeness(user->unit, best->unit))
            best = definers->items[i];
    return best;
}

static void find_providers(struct compilation *compilation)
{
    struct arena *scratch = &compilation->scratch;
    struct table definers = {0};
    ARRAY_EACH (source, compilation->all)
        ARRAY_EACH (name, (*source)->scan.defines) {
            struct sources *list =
                table_get(&definers, *name) ?: ARENA_NEW(scratch, struct sources);
            ARRAY_PUSH(scratch, *list, *source);
            table_put(scratch, &definers, *name, list);
        }
    ARRAY_EACH (source, compilation->all)
        ARRAY_EACH (name, (*source)->scan.uses)
            if (table_get(&definers, *name) && !words_contain((*source)->scan.defines, *name))
                ARRAY_PUSH(scratch, (*source)->providers,
                           choose_definer(*source, table_get(&definers, *name)));
}

bool fortran_compile(struct builder *builder, struct arena *arena, const struct unit *units,
                     size_t count, struct artifact *objects, struct compiled *compiled,
                     struct words *inputs)
{
    struct compilation compilation = {.builder = builder, .arena = arena};
    struct arena *scratch = &compilation.scratch;
    struct source *source = NULL;
    for (size_t i = 0; i < count; i++) {
        if (units[i].compiler->language != LANGUAGE_FORTRAN)
            continue;
        source = source ? source + 1 : ARENA_NEW_ARRAY(scratch, struct source, count - i);
        *source =
            (struct source){.unit = &units[i], .object = &objects[i], .compiled = &compiled[i]};
        add_folders(builder, scratch, &units[i], &source->searched, &source->intrinsic);
        struct words folders = words_copy(scratch, source->searched);
        words_extend(scratch, &folders, source->intrinsic);
        source->scan = fortran_scan(scratch, units[i].source, folders);
        ARRAY_PUSH(scratch, compilation.all, source);
    }
    find_providers(&compilation);
    while (run_wave(&compilation) || try_the_rest(&compilation))
        continue;

    const char *log = NULL; /* of the first to fail, for which the others may have waited */
    ARRAY_EACH (failed, compilation.failed)
        log = log ?: (*failed)->object->log;
    *inputs = (struct words){0};
    ARRAY_EACH (item, compilation.all) {
        if (!(*item)->is_built)
            *(*item)->object = (struct artifact){.log = log};
        else if (!(*item)->unit->shared_module)
            words_extend(arena, inputs, (*item)->inputs);
    }
    arena_free(scratch);
    return !log;
}
