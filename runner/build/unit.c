#include "build/unit.h"

#include "base/path.h"
#include "build/driver.h"
#include "toolchain/flags.h"
#include "toolchain/tool.h"

enum {
    LONGEST_OBJECT_STEM = 64
};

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

    words_add(scratch, &step->searched, path_folder(scratch, unit->source));
    struct words options = WORDS("-I", "-iquote", "-isystem");
    ARRAY_EACH (option, options)
        words_extend(scratch, &step->searched, flags_values(scratch, unit->flags, *option));
    struct words variables = WORDS("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH");
    ARRAY_EACH (variable, variables)
        words_extend(scratch, &step->searched, tool_search_path(scratch, *variable));
}

const char *unit_object_name(struct arena *arena, const struct unit *unit, size_t number)
{
    return text_format(arena, "%zu-%.*s.o", number, LONGEST_OBJECT_STEM,
                       path_stem(arena, unit->source));
}

struct words unit_command(struct arena *arena, const struct unit *unit, const char *object)
{
    struct words command = words_copy(arena, unit->compiler->command);
    words_extend(arena, &command, unit->flags);
    words_extend(arena, &command, WORDS("-c", unit->source, "-o", object));
    return command;
}
