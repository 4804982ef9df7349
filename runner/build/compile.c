/* Sources to objects. */
#include "build/build.h"

#include "base/file.h"
#include "base/path.h"
#include "build/depfile.h"
#include "build/driver.h"
#include "build/step.h"
#include "toolchain/flags.h"
#include "toolchain/tool.h"

#include <string.h>

enum {
    LARGEST_SOURCE = 256 * 1024 * 1024,
    LONGEST_OBJECT_STEM = 64
};

static void add_to_key(struct step *step, const struct unit *unit)
{
    struct arena *scratch = &step->scratch;
    struct builder *builder = step->builder;
    hash_add_field(
        &step->key, "compiler",
        driver_dry_run(builder, unit->compiler, DRIVER_COMPILES, unit->flags)->fingerprint.hex);
    hash_add_words(&step->key, "command", unit->compiler->command);
    hash_add_words(&step->key, "flags", unit->flags);
    hash_add_field(&step->key, unit->source, cache_file_digest(builder->cache, unit->source)->hex);
    words_add(scratch, &step->product.inputs, unit->source);

    words_add(scratch, &step->searched, path_folder(scratch, unit->source));
    struct words options = WORDS("-I", "-iquote", "-isystem");
    ARRAY_EACH (option, options)
        words_extend(scratch, &step->searched, flags_values(scratch, unit->flags, *option));
    struct words variables = WORDS("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH");
    ARRAY_EACH (variable, variables)
        words_extend(scratch, &step->searched, tool_search_path(scratch, *variable));
}

/* Named after the source, for the sake of the linker's messages. */
static const char *object_name(struct arena *arena, const struct unit *unit, size_t number)
{
    return text_format(arena, "%zu-%.*s.o", number, LONGEST_OBJECT_STEM,
                       path_stem(arena, unit->source));
}

static struct words compile_command(struct arena *arena, const struct unit *unit,
                                    const char *object)
{
    struct words command = words_copy(arena, unit->compiler->command);
    words_extend(arena, &command, unit->flags);
    words_extend(arena, &command, WORDS("-c", unit->source, "-o", object));
    return command;
}

/* Whether one of the user's files depends on something that -MD does not list. */
static bool has_unlisted_input(struct step *step, const char *path)
{
    bool is_own = false;
    ARRAY_EACH (folder, step->searched)
        is_own = is_own || text_starts_with(path, *folder);
    struct text text = {.arena = &step->scratch};
    struct error unreadable;
    if (!is_own || !file_read(path, LARGEST_SOURCE, &text, &unreadable))
        return false;
    struct words signs = WORDS("__has_include", ".incbin", "__DATE__", "__TIME");
    ARRAY_EACH (sign, signs)
        if (strstr(text_string(&text), *sign))
            return true;
    return false;
}

static void read_headers(struct step *step, const char *depfile)
{
    struct text rule = {.arena = &step->scratch};
    struct error missing;
    file_read(path_join(&step->scratch, step->folder, depfile), LARGEST_SOURCE, &rule, &missing);
    struct words headers = depfile_parse(&step->scratch, text_string(&rule));
    step->product.inputs_unknown = !headers.count;
    ARRAY_EACH (header, headers) {
        const char *path = path_join(&step->scratch, step->folder, *header);
        words_add(&step->scratch, &step->product.inputs, path);
        step->product.inputs_unknown |= has_unlisted_input(step, path);
    }
}

/* Fortran compilers list what they read only under -cpp, which changes the language. So a build is
 * cached only if it can have read nothing but its sources: no include, and no module file. */
static bool may_read_other_files(struct step *step, const struct unit *unit)
{
    struct text source = {.arena = &step->scratch};
    struct error unreadable;
    if (!file_read(unit->source, LARGEST_SOURCE, &source, &unreadable))
        return true;
    const char *cursor = text_string(&source);
    for (const char *line; (line = text_next_line(&step->scratch, &cursor));)
        if (strncasecmp(line + strspn(line, " \t#!$"), "include", strlen("include")) == 0)
            return true;
    return false;
}

static bool finds_module_files(struct step *step)
{
    ARRAY_EACH (folder, step->searched) {
        struct words names = file_list(&step->scratch, *folder);
        ARRAY_EACH (name, names)
            if (text_ends_with(*name, ".mod") || text_ends_with(*name, ".smod"))
                return true;
    }
    return false;
}

/* A source that uses a module compiles only after the one that defines it, and a glob gives them in
 * any order. So those that fail are tried again, for as long as another succeeds. */
static void compile_in_module_order(struct step *step, const struct unit *const *units,
                                    size_t count)
{
    struct arena *scratch = &step->scratch;
    bool *done = ARENA_NEW_ARRAY(scratch, bool, count);
    for (size_t left = count, before = count + 1; left && left < before;) {
        struct text logs = {.arena = step->arena};
        before = left;
        for (size_t i = 0; i < count; i++) {
            if (done[i])
                continue;
            const char *object = object_name(scratch, units[i], i);
            done[i] = step_run(step, compile_command(scratch, units[i], object), object, NULL);
            left -= done[i];
            if (!done[i])
                text_append(&logs, "%s", step->log);
        }
        step->log = logs.bytes;
    }
}

/* All of a recipe's Fortran is one step, in one folder, because its sources share module files. */
static bool build_fortran(struct step *step, const struct unit *const *units, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_to_key(step, units[i]);
    bool has_modules = finds_module_files(step);
    hash_add_field(&step->key, "module files", has_modules ? "yes" : "no");
    if (!step_fetch(step)) {
        compile_in_module_order(step, units, count);
        for (size_t i = 0; i < count; i++) {
            step_keep(step, object_name(&step->scratch, units[i], i));
            step->product.inputs_unknown |= has_modules || may_read_other_files(step, units[i]);
        }
    }
    return step_end(step);
}

bool build_compile(struct builder *builder, struct arena *arena, const struct unit *unit,
                   struct artifact *object)
{
    struct step step;
    step_begin(&step, builder, arena, "compile");
    if (unit->compiler->language == LANGUAGE_FORTRAN) {
        bool built = build_fortran(&step, &unit, 1);
        *object = built ? step.product.files.items[0] : (struct artifact){.log = step.log};
        return built;
    }

    add_to_key(&step, unit);
    if (!step_fetch(&step)) {
        const char *name = object_name(&step.scratch, unit, 0);
        struct words command = compile_command(&step.scratch, unit, name);
        if (unit->compiler->family->driver != DRIVER_OTHER)
            words_extend(&step.scratch, &command,
                         WORDS("-MD", "-MF", "headers.d", "-MT", "object"));
        if (step_run(&step, command, name, NULL)) {
            step_keep(&step, name);
            read_headers(&step, "headers.d");
        }
    }
    return step_end_with(&step, object);
}

struct recipe_build {
    struct builder *builder;
    struct arena *arena;
    const struct recipe *recipe;
    struct artifact *objects;
    ARRAY(const struct unit *) fortran;
};

/* The first Fortran unit's turn builds them all. */
static void build_unit(void *context, size_t index)
{
    struct recipe_build *build = context;
    const struct unit *units = build->recipe->units.items, *unit = &units[index];
    if (unit->compiler->language != LANGUAGE_FORTRAN) {
        build_compile(build->builder, build->arena, unit, &build->objects[index]);
    } else if (unit == build->fortran.items[0]) {
        struct step step;
        step_begin(&step, build->builder, build->arena, "compile");
        bool built = build_fortran(&step, build->fortran.items, build->fortran.count);
        build->objects[index].log = step.log;
        for (size_t i = 0; built && i < build->fortran.count; i++) {
            struct artifact *object = &build->objects[build->fortran.items[i] - units];
            *object = step.product.files.items[i];
            object->seconds /= (double)build->fortran.count;
        }
    }
}

bool build_objects(struct builder *builder, struct arena *arena, const struct recipe *recipe,
                   struct objects *objects)
{
    size_t count = recipe->units.count;
    struct recipe_build build = {
        builder, arena, recipe, ARENA_NEW_ARRAY(arena, struct artifact, count), {0}};
    ARRAY_EACH (unit, recipe->units)
        if (unit->compiler->language == LANGUAGE_FORTRAN)
            ARRAY_PUSH(arena, build.fortran, unit);
    scheduler_map(builder->workspace->scheduler, count, build_unit, &build);

    *objects = (struct objects){0};
    struct hash hash = hash_begin();
    for (const struct artifact *object = build.objects; object < build.objects + count; object++) {
        objects->log = objects->log ? objects->log : object->log;
        objects->seconds += object->seconds;
        words_add(arena, &objects->paths, object->path);
        hash_add_field(&hash, "object", object->digest.hex);
    }
    objects->digest = hash_end(&hash);
    return !objects->log;
}
