/*
 * Lets several builds of one source live in one executable. Left alone, the linker would merge
 * their templates, inline functions and COMMON blocks, and link-time optimisation would erase the
 * difference between them: each a false pass.
 */
#include "build/build.h"

#include "base/file.h"
#include "base/path.h"
#include "build/driver.h"
#include "build/elf_sections.h"
#include "build/plain_object.h"
#include "build/step.h"
#include "toolchain/dialect.h"
#include "toolchain/flags.h"

#include <elf.h>
#include <string.h>

enum {
    LARGEST_OBJECT = 1024 * 1024 * 1024
};

/* By contents, not by flags: a wrapper may add -flto. */
static bool is_intermediate_code(const struct text *object)
{
    struct words sections = WORDS(".gnu.lto_", ".llvm.lto");
    ARRAY_EACH (name, sections)
        if (memmem(text_string(object), object->length, *name, strlen(*name)))
            return true;
    return text_starts_with(text_string(object), "BC\xc0\xde");
}

static struct words finish_lto_flags(struct builder *builder, struct arena *arena,
                                     const struct unit *unit)
{
    /* Under -r, gcc 11 and 12 take the code for a shared library's, whose functions may be
     * replaced, and so inline nothing across files. */
    struct words flags = {0};
    if (dialect_of(unit->compiler)->partial_link_is_shared &&
        text_equal(builder->toolchain->system, "linux"))
        words_add(arena, &flags, "-fPIE");

    /* A specs file would bring in the board's memory layout. */
    words_extend(arena, &flags, flags_without(arena, unit->flags, TRAIT_LAYOUT));
    if (!flags_find(flags, TRAIT_LTO))
        words_add(arena, &flags, "-flto");
    words_extend(arena, &flags, unit->compiler->family->finish_lto);
    return driver_match_lld(builder, arena, unit->compiler, flags);
}

static bool finish_lto(struct builder *builder, struct arena *arena, const struct unit *unit,
                       struct words objects, struct artifact *finished)
{
    struct step step;
    step_begin(&step, builder, arena, "finish LTO");
    struct words flags = finish_lto_flags(builder, &step.scratch, unit);
    struct words command = words_copy(&step.scratch, unit->compiler->command);
    words_extend(&step.scratch, &command, flags);
    words_extend(&step.scratch, &command, objects);
    words_extend(&step.scratch, &command, WORDS("-o", "optimised.o"));

    hash_add_words(&step.key, "command", command);
    driver_hash_linker(builder, &step.key, unit->compiler, flags);
    if (!step_fetch(&step) && step_run(&step, command, "optimised.o", NULL))
        step_keep(&step, "optimised.o");
    return step_end(&step, finished);
}

/* The options that tell the linker its target, as the driver would give them. */
static struct words emulation_options(struct builder *builder, struct arena *arena)
{
    const struct compiler *linker = toolchain_linker(builder->toolchain);
    struct words words = driver_dry_run(builder, linker, DRIVER_LINKS, linker->cflags)->commands;
    struct words options = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (text_equal(word, "-m") && i + 1 < words.count)
            words_extend(arena, &options, WORDS(word, words.items[i + 1]));
        else if (text_starts_with(word, "-melf") || text_starts_with(word, "-maarch64") ||
                 text_equal(word, "-EB") || text_equal(word, "-EL"))
            words_add(arena, &options, word);
    }
    return options;
}

/* A section that the source names may be reached only through the board's linker script, or by
 * its __start_ symbol, and a partial link sees neither. */
static bool has_own_section(struct arena *arena, struct words objects)
{
    static const char USUAL[] = ".text* .rodata* .data* .bss* .srodata* .sdata* .sbss* .tdata* "
                                ".tbss* .ARM.ex* .eh_frame .gcc_except_table* .note* .*_array* "
                                ".ctors* .dtors*";
    ARRAY_EACH (path, objects) {
        struct text contents = {.arena = arena};
        struct error the_linker_will_say;
        file_read(*path, LARGEST_OBJECT, &contents, &the_linker_will_say);
        struct elf_sections sections = elf_sections_read(&contents);
        ARRAY_EACH (section, sections)
            if (section->flags & SHF_ALLOC && !flag_matches(USUAL, section->name))
                return true;
    }
    return false;
}

static struct words join_command(struct step *step, const char *ld, const char *script,
                                 struct words objects)
{
    struct words command = words_copy(&step->scratch, WORDS(ld));
    words_extend(&step->scratch, &command, emulation_options(step->builder, &step->scratch));
    words_extend(&step->scratch, &command,
                 WORDS("-r", "-d", "--force-group-allocation", "--require-defined=fpk_kernel", "-T",
                       script, "-o", "joined.o"));
    /* Here, and not in the last link, so that the packer sees each build's true size. The roots are
     * fpk_kernel and the script's constructors. */
    if (step->builder->toolchain->target->microcontroller &&
        !has_own_section(&step->scratch, objects))
        words_add(&step->scratch, &command, "--gc-sections");
    words_extend(&step->scratch, &command, objects);
    return command;
}

static struct words rename_command(struct arena *arena, const char *objcopy, const char *symbol)
{
    struct words command = words_copy(arena, WORDS(objcopy));
    struct words parts = WORDS("kernel", "init_start", "init_end");
    ARRAY_EACH (part, parts) {
        const char *name = text_format(arena, "%s_%s", symbol, *part);
        words_extend(arena, &command,
                     WORDS("--redefine-sym", text_format(arena, "fpk_%s=%s", *part, name),
                           "--keep-global-symbol", name));
    }
    words_extend(arena, &command, WORDS("joined.o", "kernel.o"));
    return command;
}

static bool join_and_rename(struct builder *builder, struct arena *arena, struct words objects,
                            const char *symbol, struct artifact *object)
{
    const struct compiler *linker = toolchain_linker(builder->toolchain);
    const char *ld = driver_find_program(builder, linker, "ld");
    const char *objcopy = driver_find_program(builder, linker, "objcopy");
    if (!ld || !objcopy) {
        *object = (struct artifact){.log = "the compiler knows of no ld or objcopy for its target; "
                                           "install the target's binutils\n"};
        return false;
    }

    struct step step;
    step_begin(&step, builder, arena, "isolate");
    const char *script = workspace_data_path(&step.scratch, "harness/isolate.ld");
    struct words join = join_command(&step, ld, script, objects);
    struct words rename = rename_command(&step.scratch, objcopy, symbol);
    hash_add_words(&step.key, "join", join);
    hash_add_words(&step.key, "rename", rename);
    hash_add_field(&step.key, "script", cache_file_digest(builder->cache, script)->hex);
    driver_hash_program(builder, &step.key, ld);
    driver_hash_program(builder, &step.key, objcopy);

    if (!step_fetch(&step) && step_run(&step, join, "joined.o", NULL) &&
        step_run(&step, rename, "kernel.o", NULL))
        step_keep(&step, "kernel.o");
    if (step.log && strstr(step.log, "`fpk_kernel' not defined"))
        step.log = "no source defines `void fpk_kernel(struct fpk *k)`. Include <fpkernel.h> and "
                   "define it, or list a source that has its own main under `program`\n";
    return step_end(&step, object);
}

static bool store_renamed(struct builder *builder, struct arena *arena, const struct text *renamed,
                          struct artifact *object)
{
    struct step step;
    step_begin(&step, builder, arena, "isolate a plain object");
    hash_add_bytes(&step.key, renamed->bytes, renamed->length);
    if (!step_fetch(&step)) {
        struct error error;
        if (!file_write(path_join(&step.scratch, step.folder, "kernel.o"), renamed->bytes,
                        renamed->length, &error))
            workspace_fail(builder->workspace, &error);
        step_keep(&step, "kernel.o");
    }
    return step_end(&step, object);
}

static bool finish_and_join(struct builder *builder, struct arena *arena,
                            const struct recipe *recipe, const struct objects *objects,
                            const char *symbol, struct artifact *object)
{
    const struct unit *last = &recipe->units.items[recipe->units.count - 1];
    if (!last->compiler->family->finish_lto.count) {
        *object = (struct artifact){.log = "the objects need link-time optimisation, and the "
                                           "compiler's family has no `finish_lto` flags\n"};
        return false;
    }
    if (!finish_lto(builder, arena, last, objects->paths, object))
        return false;
    double seconds = object->seconds;
    bool isolated = join_and_rename(builder, arena, WORDS(object->path), symbol, object);
    object->seconds += seconds;
    return isolated;
}

bool build_isolate(struct builder *builder, struct arena *arena, const struct recipe *recipe,
                   const struct objects *objects, const char *symbol, struct artifact *object)
{
    struct arena scratch = {0};
    struct text contents = {.arena = &scratch};
    bool needs_finishing = false;
    ARRAY_EACH (path, objects->paths) {
        struct error the_linker_will_say;
        contents = (struct text){.arena = &scratch};
        file_read(*path, LARGEST_OBJECT, &contents, &the_linker_will_say);
        needs_finishing = needs_finishing || is_intermediate_code(&contents);
    }

    bool isolated;
    if (needs_finishing)
        isolated = finish_and_join(builder, arena, recipe, objects, symbol, object);
    else if (objects->paths.count == 1 && plain_object_rename(&contents, symbol))
        isolated = store_renamed(builder, arena, &contents, object);
    else
        isolated = join_and_rename(builder, arena, objects->paths, symbol, object);
    arena_free(&scratch);
    return isolated;
}
