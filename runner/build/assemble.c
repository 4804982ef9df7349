#include "build/assemble.h"

#include "base/archive.h"
#include "base/file.h"
#include "base/path.h"
#include "build/driver.h"
#include "build/step.h"
#include "toolchain/dialect.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct assembler {
    struct builder *builder;
    struct arena *arena;
    const struct recipe *recipe;
    const struct objects *objects;
    struct artifact *made; /* of each assembly */
};

/* All but the members of prebuilt archives. */
static struct words input_words(const struct assembler *assembler, const struct assembly *assembly)
{
    struct words words = {0};
    ARRAY_EACH (input, assembly->inputs)
        if (input->kind != INPUT_MEMBER)
            words_add(assembler->arena, &words,
                      input->kind == INPUT_UNIT ? assembler->objects->paths.items[input->index]
                      : input->kind == INPUT_ASSEMBLY ? assembler->made[input->index].path
                                                      : input->word);
    return words;
}

/* LLVM's own reads the symbols of its intermediate code, unless it is of another version. */
static const char *find_archiver(struct builder *builder)
{
    const struct compiler *compiler = &builder->toolchain->compilers[LANGUAGE_C];
    const char *own = compiler->family->driver == DRIVER_CLANG
                          ? driver_find_program(builder, compiler, "llvm-ar")
                          : NULL;
    char archiver[PATH_MAX], driver[PATH_MAX];
    bool is_own = own && realpath(own, archiver) && realpath(compiler->command.items[0], driver) &&
                  !strncmp(archiver, driver, (size_t)(path_name(driver) - driver));
    return is_own ? own : build_find_tool(builder, "ar") ?: own;
}

/* Writes out those that are prebuilt, and lists all in their order, which decides a link. */
static bool gather_members(struct step *step, const struct assembly *assembly, struct words built,
                           struct words *members, struct error *error)
{
    struct arena *scratch = &step->scratch;
    struct archive original = {0};
    size_t next = 0;
    ARRAY_EACH (input, assembly->inputs) {
        if (input->kind != INPUT_MEMBER && next < built.count) {
            words_add(scratch, members, built.items[next++]);
            continue;
        }
        if (!original.count && !archive_read(scratch, input->word, &original, error))
            return false;
        if (original.count != assembly->inputs.count)
            return error_set(error, "%s has changed since it was recorded", input->word);
        const struct archive_member *member = &original.items[input->index];
        const char *path =
            text_format(scratch, "%s/%zu-%s", step->folder, input->index, path_name(member->name));
        if (!file_write(path, member->bytes, member->length, error))
            return false;
        words_add(scratch, members, path);
    }
    return true;
}

static bool make_archive(const struct assembler *assembler, const struct assembly *assembly,
                         struct artifact *archive)
{
    struct builder *builder = assembler->builder;
    const char *archiver = find_archiver(builder);
    if (!archiver) {
        archive->log = "the compiler has no `ar`; install the target's binutils\n";
        return false;
    }
    struct words built = input_words(assembler, assembly);
    struct step step;
    step_begin(&step, builder, assembler->arena, "archive");
    step.is_common = true;
    driver_hash_program(builder, &step.key, archiver);
    hash_add_words(&step.key, assembly->name, built);
    bool has_prebuilt = built.count < assembly->inputs.count; /* then it is made afresh each time */
    hash_add_field(&step.key, "prebuilt members", has_prebuilt ? "yes" : "no");
    if (!step_fetch(&step)) {
        struct error error;
        struct words command = words_copy(&step.scratch, WORDS(archiver, "qcD", "library.a"));
        step.product.inputs_unknown = has_prebuilt;
        if (!gather_members(&step, assembly, built, &command, &error))
            step.log = text_format(step.arena, "%s; record a clean build\n", error.message);
        else if (step_run(&step, command, "library.a", NULL))
            step_keep(&step, "library.a");
    }
    return step_end(&step, archive);
}

/* Those beside the executable come first, even before LD_LIBRARY_PATH, which may well name the
 * project's own builds of them. */
static struct words find_libraries_beside(struct arena *arena, const struct compiler *linker,
                                          struct words inputs)
{
    struct words words =
        words_copy(arena, WORDS(dialect_linker_flag(arena, linker, "-rpath,$ORIGIN")));
    words_extend(arena, &words, inputs);
    words_add(arena, &words, dialect_linker_flag(arena, linker, "--disable-new-dtags"));
    return words;
}

static bool make_assembly(const struct assembler *assembler, const struct assembly *assembly,
                          struct artifact *made)
{
    struct arena *arena = assembler->arena;
    if (assembly->kind == ASSEMBLY_ARCHIVE)
        return make_archive(assembler, assembly, made);
    if (assembly->kind == ASSEMBLY_MERGED)
        return true;

    struct words inputs = input_words(assembler, assembly);
    if (assembly->kind == ASSEMBLY_OBJECT)
        return build_link_partly(assembler->builder, arena, assembly->linker, inputs, made);
    inputs = find_libraries_beside(arena, assembly->linker, inputs);
    words_add(arena, &inputs,
              dialect_linker_flag(arena, assembly->linker,
                                  text_format(arena, "-soname,%s", assembly->name)));
    return build_link(assembler->builder, arena, assembly->linker, inputs, assembly->flags, made);
}

bool build_assemble(struct builder *builder, struct arena *arena, const struct recipe *recipe,
                    const struct objects *objects, struct assembled *assembled)
{
    size_t count = recipe->assemblies.count;
    *assembled = (struct assembled){.inputs = objects->paths};
    if (!count)
        return true;

    struct assembler assembler = {builder, arena, recipe, objects,
                                  ARENA_NEW_ARRAY(arena, struct artifact, count)};
    for (size_t i = 0; i + 1 < count; i++) {
        const struct assembly *assembly = &recipe->assemblies.items[i];
        if (!make_assembly(&assembler, assembly, &assembler.made[i])) {
            assembled->log = assembler.made[i].log;
            return false;
        }
        if (assembly->kind == ASSEMBLY_SHARED_LIBRARY)
            *ARRAY_ADD(arena, assembled->libraries) =
                (struct library){assembly->name, assembler.made[i]};
    }

    struct words inputs = input_words(&assembler, &recipe->assemblies.items[count - 1]);
    ARRAY_EACH (library, assembled->libraries) /* the linker looks for those that others need */
        words_add_new(arena, &inputs, library->file.path);
    assembled->inputs =
        assembled->libraries.count ? find_libraries_beside(arena, recipe->linker, inputs) : inputs;
    return true;
}
