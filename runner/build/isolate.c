/*
 * Lets several builds of one source live in one executable. Left alone, the linker would merge
 * their templates, inline functions and COMMON blocks, and link-time optimisation would erase the
 * difference between them: each a false pass.
 */
#include "build/build.h"

#include "base/file.h"
#include "base/path.h"
#include "build/driver.h"
#include "build/step.h"

#include <string.h>

enum {
    LARGEST_OBJECT = 1024 * 1024 * 1024
};

/* What objects need before they can be renamed. Each implies the one before. */
enum need {
    NEED_NOTHING,
    NEED_JOINING,
    NEED_FINISHING
};

static bool mentions(const struct text *object, struct words names)
{
    ARRAY_EACH (name, names)
        if (memmem(text_string(object), object->length, *name, strlen(*name)))
            return true;
    return false;
}

/* By contents, not by flags: a wrapper may add -flto. A board has no fork, so there even C's
 * common symbols must not be shared, and only the linker can make those local. */
static enum need find_need(const struct builder *builder, struct words objects)
{
    struct arena arena = {0};
    enum need need =
        objects.count > 1 || builder->toolchain->target->board ? NEED_JOINING : NEED_NOTHING;
    ARRAY_EACH (path, objects) {
        struct text object = {.arena = &arena};
        struct error the_linker_will_say;
        file_read(*path, LARGEST_OBJECT, &object, &the_linker_will_say);
        if (text_starts_with(text_string(&object), "BC\xc0\xde") ||
            mentions(&object, WORDS(".gnu.lto_", ".llvm.lto")))
            need = NEED_FINISHING;
        else if (need == NEED_NOTHING &&
                 (mentions(&object, WORDS(".group", ".gnu.linkonce", "init_array", "fini_array",
                                          ".ctors", ".dtors")) ||
                  !mentions(&object, WORDS("fpk_kernel"))))
            need = NEED_JOINING;
    }
    arena_free(&arena);
    return need;
}

static struct words finish_lto_flags(struct builder *builder, struct arena *arena,
                                     const struct unit *unit)
{
    /* Under -r, gcc 11 and 12 take the code for a shared library's, whose functions may be
     * replaced, and so inline nothing across files. */
    struct words flags = {0};
    if (unit->compiler->family->driver == DRIVER_GCC &&
        text_equal(builder->toolchain->system, "linux"))
        words_add(arena, &flags, "-fPIE");

    /* A specs file would bring in the board's memory layout. */
    ARRAY_EACH (flag, unit->flags)
        if (!strstr(*flag, "-specs=") && !text_starts_with(*flag, "-static"))
            words_add(arena, &flags, *flag);
    if (!words_find_prefix(flags, "-flto"))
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
    return step_end_with(&step, finished);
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

static struct words join_command(struct step *step, const char *ld, const char *script,
                                 struct words objects)
{
    struct words command = words_copy(&step->scratch, WORDS(ld));
    words_extend(&step->scratch, &command, emulation_options(step->builder, &step->scratch));
    words_extend(&step->scratch, &command,
                 WORDS("-r", "-d", "--force-group-allocation", "--require-defined=fpk_kernel", "-T",
                       script, "-o", "joined.o"));
    words_extend(&step->scratch, &command, objects);
    return command;
}

/* `plain` is an object that was not joined, and so lacks the ends of its empty constructor list. */
static struct words rename_command(struct arena *arena, const char *objcopy, const char *symbol,
                                   const char *plain)
{
    struct words command = words_copy(arena, WORDS(objcopy));
    struct words parts = WORDS("kernel", "init_start", "init_end");
    ARRAY_EACH (part, parts) {
        const char *name = text_format(arena, "%s_%s", symbol, *part);
        if (plain && part != parts.items)
            words_extend(arena, &command,
                         WORDS("--add-symbol", text_format(arena, "%s=.text:0,global", name)));
        else
            words_extend(arena, &command,
                         WORDS("--redefine-sym", text_format(arena, "fpk_%s=%s", *part, name),
                               "--keep-global-symbol", name));
    }
    words_extend(arena, &command, WORDS(plain ? plain : "joined.o", "kernel.o"));
    return command;
}

static bool join_and_rename(struct builder *builder, struct arena *arena, struct words objects,
                            enum need need, const char *symbol, struct artifact *object)
{
    const char *ld = build_find_tool(builder, "ld"), *objcopy = build_find_tool(builder, "objcopy");
    if (!ld || !objcopy) {
        *object = (struct artifact){.log = "the compiler knows of no ld or objcopy for its target; "
                                           "install the target's binutils\n"};
        return false;
    }

    struct step step;
    step_begin(&step, builder, arena, "isolate");
    const char *script = workspace_data_path(&step.scratch, "harness/isolate.ld");
    struct words join = join_command(&step, ld, script, objects);
    struct words rename = rename_command(&step.scratch, objcopy, symbol,
                                         need == NEED_NOTHING ? objects.items[0] : NULL);
    hash_add_words(&step.key, "join", join);
    hash_add_words(&step.key, "rename", rename);
    hash_add_field(&step.key, "script", cache_file_digest(builder->cache, script)->hex);
    driver_hash_program(builder, &step.key, ld);
    driver_hash_program(builder, &step.key, objcopy);

    if (!step_fetch(&step) && (need == NEED_NOTHING || step_run(&step, join, "joined.o", NULL)) &&
        step_run(&step, rename, "kernel.o", NULL))
        step_keep(&step, "kernel.o");
    if (step.log && strstr(step.log, "`fpk_kernel' not defined"))
        step.log = "no source defines `void fpk_kernel(struct fpk *k)`. Include <fpkernel.h> and "
                   "define it, or list a source that has its own main under `program`\n";
    return step_end_with(&step, object);
}

bool build_isolate(struct builder *builder, struct arena *arena, const struct recipe *recipe,
                   const struct objects *objects, const char *symbol, struct artifact *object)
{
    enum need need = find_need(builder, objects->paths);
    if (need != NEED_FINISHING)
        return join_and_rename(builder, arena, objects->paths, need, symbol, object);

    const struct unit *last = &recipe->units.items[recipe->units.count - 1];
    if (!last->compiler->family->finish_lto.count) {
        *object = (struct artifact){.log = "the objects need link-time optimisation, and the "
                                           "compiler's family has no `finish_lto` flags\n"};
        return false;
    }
    if (!finish_lto(builder, arena, last, objects->paths, object))
        return false;
    double seconds = object->seconds;
    bool isolated = join_and_rename(builder, arena, WORDS(object->path), need, symbol, object);
    object->seconds += seconds;
    return isolated;
}
