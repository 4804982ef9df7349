#include "accuracy/preprocessed.h"

#include "base/file.h"
#include "base/path.h"
#include "build/build.h"
#include "build/unit.h"
#include "toolchain/flag_files.h"
#include "toolchain/flags.h"
#include "toolchain/tool.h"

struct preprocessed preprocessed_read(struct builder *builder, struct arena *arena,
                                      const struct unit *unit, struct words extra_flags)
{
    const char *folder = workspace_new_folder(builder->workspace, arena);
    if (!folder)
        return (struct preprocessed){0};
    struct words command = words_copy(arena, unit->compiler->command);
    words_extend(arena, &command, flag_files_drop_depfile(arena, unit->flags));
    words_extend(arena, &command, extra_flags);
    words_extend(arena, &command, WORDS("-w", "-E", unit->source));
    struct process_result result;
    bool ran =
        tool_run_keeping(builder->workspace, arena, command, folder, LARGEST_SOURCE, &result);
    file_remove(folder);
    return ran ? preprocessed_of(arena, text_string(&result.output)) : (struct preprocessed){0};
}

struct preprocessed preprocessed_of(struct arena *arena, const char *text)
{
    return (struct preprocessed){text,
                                 tokens_read(arena, text, workspace_data_path(arena, "harness/"))};
}

bool preprocessed_replace(struct builder *builder, struct arena *arena, struct unit *unit,
                          const char *text)
{
    const char *name = text_format(arena, "%s.%s", path_stem(arena, unit->source),
                                   unit->compiler->language == LANGUAGE_CXX ? "ii" : "i");
    const char *stored = build_store_text(builder, arena, name, text);
    if (!stored)
        return false;
    unit->source = stored;
    unit->flags = flags_for_code(arena, unit->flags);
    words_add(arena, &unit->flags, "-w");
    return true;
}
