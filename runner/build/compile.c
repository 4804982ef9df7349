/* Sources to objects. */
#include "build/build.h"

#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "build/depfile.h"
#include "build/fortran.h"
#include "build/includes.h"
#include "toolchain/dialect.h"
#include "toolchain/flag_files.h"

#include <string.h>

static const char DEPFILE[] = "headers.d";

/* What is not preprocessed gets no dependency file, and needs none. */
static bool stands_alone(struct step *step, const char *source)
{
    struct text text = {.arena = &step->scratch};
    struct error unreadable;
    return words_contain(WORDS(".s", ".i", ".ii", ".ll"), path_extension(source)) &&
           file_read(source, LARGEST_SOURCE, &text, &unreadable) &&
           !strstr(text_string(&text), ".inc");
}

/* Returns whether the inputs are all known. */
static bool read_headers(struct step *step, const struct unit *unit, struct words folders)
{
    struct arena *scratch = &step->scratch;
    struct text rule = {.arena = scratch};
    struct error missing;
    file_read(path_join(scratch, step->folder, DEPFILE), LARGEST_SOURCE, &rule, &missing);
    struct words headers = depfile_parse(scratch, text_string(&rule));
    if (!headers.count)
        return stands_alone(step, unit->source);
    ARRAY_EACH (header, headers) {
        const char *path = path_join(scratch, step->folder, *header);
        words_add(scratch, &step->product.inputs, path);
    }
    return folders.count && includes_seek(step, unit, folders);
}

static void run_compiler(struct step *step, const struct unit *unit)
{
    struct arena *scratch = &step->scratch;
    const char *name = unit_object_name(scratch, unit);
    struct words plain = unit_command(scratch, unit, name), command = words_copy(scratch, plain);
    const struct dialect *dialect = dialect_of(unit->compiler);
    if (dialect->depfile)
        words_extend(
            scratch, &command,
            WORDS(dialect->depfile, "-MF", DEPFILE, "-MT", "object", dialect->search_list));

    struct process_result result;
    struct words folders = {0};
    bool built = step_run(step, command, name, &result);
    if (!includes_take_folders(&result.errors, &folders))
        folders.count = 0;
    if (!built) {
        step_rewrite_log(step, plain, &result);
        return;
    }
    step_keep(step, name);
    step->product.inputs_unknown = !read_headers(step, unit, folders);
}

/* Of any language but Fortran. */
static bool compile(struct builder *builder, struct arena *arena, const struct unit *unit,
                    struct artifact *object, struct words *inputs)
{
    struct step step;
    step_begin(&step, builder, arena, "compile");
    step.is_common = true; /* several tests may have the same source */
    unit_add_to_key(&step, unit);
    if (!step_fetch(&step))
        run_compiler(&step, unit);
    bool built = step_end(&step, object);
    *inputs = step.product.inputs;
    return built;
}

bool build_compile(struct builder *builder, struct arena *arena, const struct unit *unit,
                   struct artifact *object)
{
    struct words inputs;
    return unit->compiler->language == LANGUAGE_FORTRAN
               ? fortran_compile(builder, arena, unit, 1, object, &(struct compiled){0}, &inputs)
               : compile(builder, arena, unit, object, &inputs);
}

struct recipe_build {
    struct builder *builder;
    struct arena *arena;
    const struct recipe *recipe;
    struct artifact *objects;
    struct compiled *compiled;
    struct words *inputs; /* of each piece */
};

/* One piece for each unit but Fortran's, and a last piece for all of those. */
static void build_piece(void *context, size_t index)
{
    struct recipe_build *build = context;
    const struct unit *units = build->recipe->units.items;
    size_t count = build->recipe->units.count;
    if (index == count)
        fortran_compile(build->builder, build->arena, units, count, build->objects, build->compiled,
                        &build->inputs[index]);
    else if (units[index].compiled)
        build->objects[index] = units[index].compiled->items[0];
    else if (units[index].compiler->language != LANGUAGE_FORTRAN)
        compile(build->builder, build->arena, &units[index], &build->objects[index],
                &build->inputs[index]);
}

bool build_objects(struct builder *builder, struct arena *arena, const struct recipe *recipe,
                   struct objects *objects)
{
    size_t count = recipe->units.count;
    struct recipe_build build = {builder,
                                 arena,
                                 recipe,
                                 ARENA_NEW_ARRAY(arena, struct artifact, count),
                                 ARENA_NEW_ARRAY(arena, struct compiled, count),
                                 ARENA_NEW_ARRAY(arena, struct words, count + 1)};
    for (size_t i = 0; i < count; i++)
        build.compiled[i] = (struct compiled){&build.objects[i], 1};
    scheduler_map(count > 1 ? builder->workspace->scheduler : NULL, count + 1, build_piece, &build);

    *objects = (struct objects){.compiled = build.compiled};
    struct arena scratch = {0};
    struct table listed = {0};
    for (size_t piece = 0; piece <= count; piece++)
        ARRAY_EACH (input, build.inputs[piece])
            if (!table_get(&listed, *input)) {
                table_put(&scratch, &listed, *input, *input);
                words_add(arena, &objects->inputs, *input);
            }
    arena_free(&scratch);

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

static struct words support_flags(struct arena *arena, const struct toolchain *toolchain,
                                  struct words extra_flags)
{
    const struct compiler *compiler = &toolchain->compilers[LANGUAGE_C];
    struct words flags = flag_files_drop_precompiled(arena, compiler->cflags);
    words_extend(arena, &flags, toolchain->strict_flags);

    /* The user's flags are meant for the user's code: its dialect and warnings are not ours. */
    if (dialect_of(compiler)->takes_gnu_c_flags)
        words_extend(arena, &flags,
                     WORDS(toolchain->target->microcontroller ? "-Os" : "-O1", "-std=c11", "-w",
                           "-fno-lto"));
    words_extend(arena, &flags,
                 WORDS("-I", workspace_data_path(arena, "harness"), "-I",
                       workspace_data_path(arena, "fpcmp/include")));
    words_extend(arena, &flags, extra_flags);
    return flags;
}

bool build_support(struct builder *builder, struct arena *arena, const char *source,
                   struct words extra_flags, struct artifact *object)
{
    const struct toolchain *toolchain = builder->toolchain;
    struct arena *lasting = builder->workspace->arena;
    struct unit unit = {.compiler = &toolchain->compilers[LANGUAGE_C],
                        .source = source,
                        .flags = support_flags(arena, toolchain, extra_flags)};
    struct memo *memo =
        cache_enter_memo(builder->cache, text_format(arena, "support %s %s %s",
                                                     words_command(arena, unit.compiler->command),
                                                     words_command(arena, unit.flags), source));
    if (!memo->value) {
        memo->value = ARENA_NEW(lasting, struct artifact);
        build_compile(builder, lasting, &unit, memo->value);
    }
    *object = *(struct artifact *)cache_leave_memo(builder->cache, memo);
    return !object->log;
}
