#include "build/unit.h"

#include "base/path.h"
#include "build/driver.h"
#include "toolchain/flag_files.h"
#include "toolchain/flags.h"
#include "toolchain/tool.h"

enum {
    LONGEST_OBJECT_STEM = 64
};

struct words unit_searched_folders(struct arena *arena, const struct unit *unit)
{
    struct words folders = words_copy(arena, WORDS(path_folder(arena, unit->source)));
    struct flag_list flags = flags_parse(arena, unit->flags);
    ARRAY_EACH (flag, flags)
        if (flag->value && flag->traits & TRAIT_INCLUDE_FOLDER)
            words_add(arena, &folders, flag->value);
    struct words variables = WORDS("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH");
    ARRAY_EACH (variable, variables)
        words_extend(arena, &folders, tool_search_path(arena, *variable));
    return folders;
}

void unit_add_to_key(struct step *step, const struct unit *unit)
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
}

const char *unit_object_name(struct arena *arena, const struct unit *unit)
{
    /* The prefix keeps any name from reading as an option. */
    return text_format(arena, "0-%.*s.o", LONGEST_OBJECT_STEM, path_stem(arena, unit->source));
}

struct words unit_command(struct arena *arena, const struct unit *unit, const char *object)
{
    struct words command = words_copy(arena, unit->compiler->command);
    words_extend(arena, &command, flag_files_drop_depfile(arena, unit->flags));
    words_extend(arena, &command, WORDS("-c", unit->source, "-o", object));
    return command;
}
